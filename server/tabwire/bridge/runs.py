"""The runs of code that one page has been sent and has yet to report on."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress

from ..errors import PageClosedError
from ..hosting import telemetry
from ..protocol import ContextGet, Report, Run, RunResult, RunStop, Wire

Audit = Callable[[Run, Report | None], Awaitable[None]]
_Answer = tuple[RunResult, int]
_OK, _FAILED, _LOST = map(telemetry.RUNS.labels, ("ok", "failed", "lost"))


class Runs:
    def __init__(self, send: Callable[[Wire], Awaitable[None]], audit: Audit) -> None:
        self._send = send
        self._audit = audit
        self._waiting: dict[str, asyncio.Future[_Answer | None]] = {}

    async def run(self, run: Run) -> _Answer:
        """The page's answer, and its size in bytes."""
        answer = None
        try:
            answer = await self._exchange(run)
        except asyncio.CancelledError:
            # A turn's run ends with its turn.
            if not run.turn:
                with suppress(PageClosedError):
                    await self._send(RunStop(id=run.id))
            raise
        finally:
            report = answer[0].report if answer else None
            (_LOST if not report else _OK if report.ok else _FAILED).inc()
            await self._audit(run, report)
        return answer

    async def context(self) -> Report:
        result, _ = await self._exchange(ContextGet(id=secrets.token_hex(8)))
        return result.report

    async def _exchange(self, message: Run | ContextGet) -> _Answer:
        waiting = self._waiting[message.id] = asyncio.Future()
        try:
            await self._send(message)
            answer = await waiting
        finally:
            del self._waiting[message.id]
        if not answer:
            raise PageClosedError
        return answer

    def settle(self, result: RunResult, size: int) -> bool:
        """False for a result that nothing waits for, as after Stop."""
        waiting = self._waiting.get(result.id)
        if not waiting or waiting.done():
            return False
        waiting.set_result((result, size))
        return True

    def abandon(self) -> None:
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_result(None)
