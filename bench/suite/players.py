"""Who does a task: a model behind a Responses endpoint, or any MCP client."""

import asyncio
import json
import shlex
import socket
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from anyio import wrap_file

from tabwire import Report
from tabwire.llm.loose_json import text_in
from tabwire.mcp.server import ToolServer
from tabwire.mcp.target import TEXTS, Supervisor, Target
from tabwire.protocol import Responded, RunResult, TurnEnd

from .apps import App
from .task import Task


@dataclass
class Play:
    reports: list[Report] = field(default_factory=list)
    responses: int | None = None
    tokens: int | None = None
    """Like `responses`, unknown for an MCP client."""
    said: str = ""


def by_endpoint(app: App, task: Task) -> Play:
    events = [event for prompt in task.prompts for event in app.ask(prompt)]
    for event in events:
        if isinstance(event, TurnEnd) and event.error:
            print(f"{task.id}: {event.error.message}", file=sys.stderr)
    usages = [event.entry.usage for event in events if isinstance(event, Responded)]
    answers = [event.entry.items for event in events if isinstance(event, Responded)]
    return Play(
        [event.report for event in events if isinstance(event, RunResult)],
        len(usages),
        sum(usage.input_tokens + usage.output_tokens for usage in usages if usage),
        "".join(text_in(it) for items in answers[-1:] for it in items if it["type"] == "message"),
    )


class McpClient:
    """Runs `command` for each request, or without one waits for a person to pass it on.

    The client works in `folder`, away from the graders.
    """

    def __init__(self, command: str | None, folder: Path) -> None:
        self._command = command
        self._folder = folder
        self._socket = folder / "socket"
        self.config = folder / "mcp.json"
        pipe = Path(__file__).with_name("pipe.py")
        server = {"command": sys.executable, "args": [str(pipe), str(self._socket)]}
        self.config.write_text(json.dumps({"mcpServers": {"tabwire": server}}))

    def __call__(self, app: App, task: Task) -> Play:
        play = Play()
        offer = self._offered(app, task, app.docs(), play)
        app.call(offer.__aenter__())
        try:
            for prompt in task.prompts:
                play.said = self._ask(prompt)
        finally:
            app.call(offer.__aexit__(None, None, None))
        return play

    def _ask(self, prompt: str) -> str:
        if not self._command:
            return input(f"Ask your client this, and give its answer on one line:\n  {prompt}\n")
        command = self._command.replace("{config}", shlex.quote(str(self.config)))
        return subprocess.check_output(
            command, shell=True, input=prompt, cwd=self._folder, text=True
        )

    @asynccontextmanager
    async def _offered(self, app: App, task: Task, docs: str, play: Play) -> AsyncIterator[None]:
        async def run(code: str) -> Report:
            play.reports.append(report := await app.bridge.pages[-1].run(code))
            return report

        @asynccontextmanager
        async def opener() -> AsyncIterator[Target]:
            yield Target(run, lambda: docs)

        async def serve() -> None:
            introduction = TEXTS["studio"] if task.app == "studio" else ""
            while True:
                client, _ = await asyncio.get_running_loop().sock_accept(listener)
                clients.append(client)
                client.setblocking(True)
                working.append(asyncio.create_task(answer(client, introduction)))

        async def answer(client: socket.socket, introduction: str) -> None:
            with client, client.makefile("r") as reading, client.makefile("w") as writing:
                await ToolServer(supervisor, introduction).serve(
                    wrap_file(reading), wrap_file(writing)
                )

        clients: list[socket.socket] = []
        supervisor = Supervisor(opener, eager=True)
        self._socket.unlink(missing_ok=True)
        with socket.create_server(str(self._socket), family=socket.AF_UNIX) as listener:
            listener.setblocking(False)
            working = [asyncio.create_task(supervisor.work()), asyncio.create_task(serve())]
            try:
                yield
            finally:
                # This frees the thread that waits for the client's next line.
                for client in clients:
                    with suppress(OSError):
                        client.shutdown(socket.SHUT_RDWR)
                for work in working:
                    work.cancel()
                await asyncio.wait(working)
