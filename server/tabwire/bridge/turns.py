"""A page's one turn in flight: starts it, stops it, and tells of all that happens in it."""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from time import monotonic

from .. import protocol as wire
from ..errors import PageClosedError, TurnError
from ..hosting import telemetry
from ..llm.loop import run_turn
from ..llm.model import Turn
from .models import Models, failure_of
from .runs import Runs
from .socket import PageSocket
from .upload import Upload, Uploads


@dataclass
class _Active:
    turn: str
    task: asyncio.Task[None]
    began: float


class Turns:
    def __init__(self, page: str, socket: PageSocket, runs: Runs, models: Models) -> None:
        self._page = page
        self._socket = socket
        self._runs = runs
        self._models = models
        self._shared = models.shared
        self._active: _Active | None = None
        self._last_ended: str | None = None
        self.uploads = Uploads(self._shared.capacity, self._shared.limits.stall_seconds)
        self.listeners: dict[str, asyncio.Queue[wire.Event | None]] = {}
        """By turn. None marks the loss of the page."""

    @property
    def current(self) -> str | None:
        return self._active.turn if self._active else None

    async def start(self, start: wire.TurnStart) -> None:
        if self._active and self._active.turn != start.turn:
            await self.stop(self._active.turn)
        elif self._active:
            self._active.task.cancel()
            self._count_end("stopped")
        upload = self.uploads.take(start.turn)
        upload.release_slot()
        try:
            task = self._models.spawn(lambda: self._take(start, upload))
        except TurnError as error:
            upload.discard()
            await self._end(wire.TurnEnd(turn=start.turn, reason="failed", error=error.failure))
        else:
            task.add_done_callback(lambda _: upload.discard())
            self._active = _Active(start.turn, task, monotonic())
            telemetry.ACTIVE_TURNS.inc()

    async def stop(self, turn: str) -> None:
        self.uploads.drop(turn)
        if self._active and self._active.turn == turn:
            self._active.task.cancel()
        elif turn == self._last_ended:
            return
        await self._end(wire.TurnEnd(turn=turn, reason="stopped"))

    async def drain(self, seconds: float) -> None:
        """Lets the turn reach a point from which it resumes at no cost."""
        if self._active and seconds:
            await asyncio.wait([self._active.task], timeout=seconds)
        if self._active:
            self._active.task.cancel()
            with suppress(PageClosedError):
                await self._end(wire.TurnEnd(turn=self._active.turn, reason="draining"))

    def abandon(self) -> None:
        self.uploads.take("").discard()
        # Another thread may add one meanwhile.
        for listener in list(self.listeners.values()):
            listener.put_nowait(None)
        self._count_end("disconnected")

    def tell(self, turn: str, event: wire.Event) -> None:
        if listener := self.listeners.get(turn):
            listener.put_nowait(event)

    async def _take(self, start: wire.TurnStart, upload: Upload) -> None:
        try:
            instructions = f"{self._shared.instructions}\n\n{start.docs}".strip()
            entries, omitted = upload.entries(), start.omitted_turns
            turn = Turn(start.turn, instructions, entries, start.context, omitted, self._emit)
            model, run = self._models.model(start.settings), partial(self._run_call, upload)
            reason = await run_turn(turn, model, run, lambda: self._shared.draining)
            end = wire.TurnEnd(turn=start.turn, reason=reason)
        except PageClosedError:
            raise
        except Exception as error:
            failure = failure_of(error, "turn.fault")
            end = wire.TurnEnd(turn=start.turn, reason="failed", error=failure)
        await self._end(end)

    async def _run_call(self, upload: Upload, code: str, call_id: str) -> wire.RunResult:
        run = wire.Run(id=secrets.token_hex(8), code=code, turn=upload.turn, call_id=call_id)
        self.tell(upload.turn, run)
        try:
            async with asyncio.timeout(self._shared.limits.report_seconds):
                result, size = await self._runs.run(run)
        except TimeoutError:
            raise TurnError("noReport") from None
        self.tell(upload.turn, result)
        upload.grow(size)
        return result

    async def _emit(self, event: wire.TurnEvent) -> None:
        # Stop must hold even if a library below swallowed the cancellation.
        if not self._active or self._active.task is not asyncio.current_task():
            raise asyncio.CancelledError
        telemetry.count(event)
        self.tell(event.turn, event)
        await self._socket.send(event)

    async def _end(self, end: wire.TurnEnd) -> None:
        if self._active and self._active.turn == end.turn:
            self._count_end(end.reason, end.error.code if end.error else "")
        elif end.error:
            telemetry.TURNS.labels(end.reason, end.error.code).inc()
        self._last_ended = end.turn
        self.tell(end.turn, end)
        await self._socket.send(end)

    def _count_end(self, reason: str, code: str = "") -> None:
        if not self._active:
            return
        seconds, self._active = monotonic() - self._active.began, None
        telemetry.ACTIVE_TURNS.dec()
        telemetry.TURNS.labels(reason, code).inc()
        telemetry.TURN_SECONDS.observe(seconds)
        ms = round(seconds * 1000)
        telemetry.log("turn.end", page=self._page, reason=reason, code=code, ms=ms)
