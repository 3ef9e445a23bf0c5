"""Keeps a page open for an MCP client: one call at a time, and a new browser after a crash."""

import asyncio
import tomllib
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import CannotRunError, PageClosedError
from ..protocol import Report, RunError

TEXTS: dict[str, str] = tomllib.loads(Path(__file__).with_name("texts.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Target:
    run: Callable[[str], Awaitable[Report]]
    """Raises PageClosedError."""
    docs: Callable[[], str]
    """Of the exposed objects, as far as they are known."""
    stop: Callable[[], Awaitable[None]] | None = None
    """Makes the run in progress end as a failure, which rolls it back."""


Opener = Callable[[], AbstractAsyncContextManager[Target]]
_Call = tuple[str, asyncio.Future[Report]]


def refusal(name: str, message: str) -> Report:
    return Report(ok=False, error=RunError(name=name, message=message))


async def _stop_if_withdrawn(target: Target, answer: asyncio.Future[Report]) -> None:
    await asyncio.wait([answer])
    if answer.cancelled() and target.stop:
        # The run itself will find that the browser is gone.
        with suppress(Exception):
            await target.stop()


class Supervisor:
    def __init__(self, opener: Opener, *, eager: bool) -> None:
        self._opener = opener
        self._target: Target | None = None
        self._calls: asyncio.Queue[_Call] = asyncio.Queue()
        self._current: _Call | None = None
        self._eager = eager
        self.tried = asyncio.Event()
        """Set once there is no first start to wait for."""

    def docs(self) -> str:
        return self._target.docs() if self._target else ""

    async def run(self, code: str) -> Report:
        answer = asyncio.Future[Report]()
        self._calls.put_nowait((code, answer))
        return await answer

    async def work(self) -> None:
        """Runs until it is cancelled. One task opens, uses and closes each target."""
        if self._eager:
            await self._open_and_serve()
        self.tried.set()
        while True:
            self._current = await self._calls.get()
            await self._open_and_serve()

    async def _open_and_serve(self) -> None:
        try:
            async with self._opener() as self._target:
                self.tried.set()
                with suppress(PageClosedError):
                    await self._serve(self._target)
                self._answer(refusal("BrowserError", TEXTS["crashed"]))
        except PageClosedError:
            self._answer(refusal("BrowserError", TEXTS["crashed"]))
        except CannotRunError as error:
            self._answer(refusal("CannotRunError", str(error)))
        finally:
            self._target = None

    async def _serve(self, target: Target) -> None:
        while True:
            code, answer = self._current = self._current or await self._calls.get()
            # The client may have withdrawn the call while it waited.
            if answer.done():
                self._answer(None)
                continue
            stopping = asyncio.create_task(_stop_if_withdrawn(target, answer))
            try:
                self._answer(await target.run(code))
            finally:
                # A stop that came late must not meet the next run.
                if not answer.cancelled():
                    stopping.cancel()
                await asyncio.wait([stopping])

    def _answer(self, report: Report | None) -> None:
        order, self._current = self._current, None
        if order and report and not order[1].done():
            order[1].set_result(report)
