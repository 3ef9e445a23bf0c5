"""A connected page, as an app's own Python sees it."""

import asyncio
import math
import secrets
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..errors import PageClosedError
from ..protocol import Ask, Event, Hello, Report, Run, TurnEnd, well_formed
from .connection import Connection
from .tool import Tool


class Page:
    """Comes from `Bridge.page` or `Bridge.pages`. It can be used from any thread or event loop.

    Example:
        page = bridge.page(page_id, user="ada")
    """

    def __init__(self, connection: Connection, hello: Hello, user: Any) -> None:
        self._connection = connection
        self.id = connection.id
        """New with each connection."""
        self.title = hello.title[:300]
        self.url = hello.url[:2000]
        """Like the title, this is the page's own claim."""
        self.user = user
        """What the bridge's `authorize` returned, or None without one."""

    def __repr__(self) -> str:
        return f"<Page {self.id} {self.title!r}>"

    async def run(self, code: str, *, timeout: float | None = None) -> Report:
        """Runs the body of an async function in the page, for at most `timeout` seconds.

        Code that fails gives a report whose `ok` is false. Cancelling stops the run and rolls it
        back. Raises PageClosedError.

        Example:
            report = await page.run("return document.title", timeout=5)
        """
        if not isinstance(code, str):
            raise TypeError(f"code must be a string of JavaScript, not {type(code).__name__}.")
        if timeout is not None and not 0 < timeout < math.inf:
            raise ValueError(f"timeout must be a number of seconds above 0, not {timeout}.")
        run = Run(id=secrets.token_hex(8), code=well_formed(code), timeout=timeout)
        result, _ = await self._connection.reach(self._connection.runs.run(run))
        return result.report

    def run_sync(self, code: str, *, timeout: float | None = None) -> Report:
        """As `run`, for a thread, such as that of a Flask or Django view.

        Example:
            report = page.run_sync("return document.title", timeout=5)
        """
        if self._connection.is_on_its_loop:
            raise RuntimeError(
                "run_sync would block the server's event loop, on which the page's answer has to "
                "arrive. Use `await page.run(code)` here."
            )
        return self._connection.submit(self.run(code, timeout=timeout)).result()

    async def tool(self) -> Tool:
        """The tool, for one turn of an agent of your own: its calls are undone together.

        Example:
            tool = await page.tool()
            result = await tool("return document.title")
        """
        if self._connection.socket.closed:
            raise PageClosedError
        return Tool(self._connection)

    async def ask(self, prompt: str) -> AsyncGenerator[Event, None]:
        """Takes a turn in the page's conversation, as if the person had typed the prompt.

        The last event has the type `turn.end`. Closing the stream before that stops the turn.
        Raises PageClosedError.

        Example:
            events = [event async for event in page.ask("Sort the table by date")]
        """
        connection, turn = self._connection, secrets.token_hex(8)
        events = connection.turns.listeners[turn] = asyncio.Queue()
        event = None
        try:
            await connection.reach(connection.socket.send(Ask(id=turn, prompt=prompt)))
            while not isinstance(event, TurnEnd):
                event = await connection.reach(events.get())
                if event is None:
                    raise PageClosedError
                yield event
        finally:
            del connection.turns.listeners[turn]
            if not isinstance(event, TurnEnd):
                with suppress(PageClosedError):
                    await connection.reach(connection.turns.stop(turn))


@dataclass(frozen=True)
class RunRecord:
    """What the bridge's `on_run` is given after each run, and each call of a function.

    Example:
        Bridge(on_run=lambda record: print(record.page.user, record.code))
    """

    page: Page
    code: str
    report: Report | None
    """None if the run was stopped or the page left before it reported."""
    turn: str | None
    """None for `Page.run`."""
    function: str | None = None
    """Set if this is no run, but a call that a run made of the bridge's function of this name."""
