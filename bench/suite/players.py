"""Who does a task: a model behind a Responses endpoint, or any MCP client."""

import asyncio
import json
import shlex
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tabwire import Report
from tabwire.agents.lines import LONGEST_LINE, Lines
from tabwire.agents.server import ToolServer
from tabwire.agents.target import TEXTS, Keeper, Target
from tabwire.protocol import Responded, RunResult, TurnEnd

from .apps import App
from .task import Task


@dataclass
class Play:
    reports: list[Report] = field(default_factory=list)
    responses: int | None = None
    tokens: int | None = None
    """Like `responses`, unknown for an MCP client."""


def by_endpoint(app: App, task: Task) -> Play:
    events = [event for prompt in task.prompts for event in app.ask(prompt)]
    for event in events:
        if isinstance(event, TurnEnd) and event.error:
            print(f"{task.id}: {event.error.message}", file=sys.stderr)
    usages = [event.entry.usage for event in events if isinstance(event, Responded)]
    return Play(
        [event.report for event in events if isinstance(event, RunResult)],
        len(usages),
        sum(usage.input_tokens + usage.output_tokens for usage in usages if usage),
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
                self._ask(prompt)
        finally:
            app.call(offer.__aexit__(None, None, None))
        return play

    def _ask(self, prompt: str) -> None:
        if not self._command:
            input(f"Ask your client this, and press Enter once it has answered:\n  {prompt}\n")
            return
        command = self._command.replace("{config}", shlex.quote(str(self.config)))
        subprocess.run(
            command, shell=True, input=prompt.encode(), cwd=self._folder, stdout=2, check=True
        )

    @asynccontextmanager
    async def _offered(self, app: App, task: Task, docs: str, play: Play) -> AsyncIterator[None]:
        async def run(code: str) -> Report:
            play.reports.append(report := await app.bridge.pages[-1].run(code))
            return report

        @asynccontextmanager
        async def opener() -> AsyncIterator[Target]:
            yield Target(run, lambda: docs)

        async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            clients.append(writer)
            introduction = TEXTS["studio"] if task.app == "studio" else ""
            await ToolServer(keeper, introduction).serve(Lines(reader, writer))
            writer.close()

        clients: list[asyncio.StreamWriter] = []
        keeper = Keeper(opener, (), eager=True)
        working = asyncio.create_task(keeper.work())
        listener = await asyncio.start_unix_server(serve, self._socket, limit=LONGEST_LINE)
        try:
            yield
        finally:
            listener.close()
            working.cancel()
            for writer in clients:
                writer.close()
