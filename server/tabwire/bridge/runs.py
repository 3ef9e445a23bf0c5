"""The runs of code that one page has been sent and has yet to report on."""

import asyncio
from collections.abc import Awaitable, Callable

from ..errors import PageClosedError
from ..hosting import telemetry
from ..protocol import Report, Run, RunResult

Audit = Callable[[Run, Report | None], Awaitable[None]]
_Answer = tuple[RunResult, int]
_OK, _FAILED, _LOST = map(telemetry.RUNS.labels, ("ok", "failed", "lost"))


class Runs:
    def __init__(self, send: Callable[[Run], Awaitable[None]], audit: Audit) -> None:
        self._send = send
        self._audit = audit
        self._waiting: dict[str, asyncio.Future[_Answer | None]] = {}

    async def run(self, run: Run) -> _Answer:
        """The page's answer, and its size in bytes."""
        waiting = self._waiting[run.id] = asyncio.Future()
        answer = None
        try:
            await self._send(run)
            answer = await waiting
        finally:
            del self._waiting[run.id]
            report = answer[0].report if answer else None
            (_LOST if not report else _OK if report.ok else _FAILED).inc()
            await self._audit(run, report)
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
