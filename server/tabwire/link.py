"""The server's side of one connected page: its messages, and its one turn in flight.

Turn, run and ask ids are only ever looked up here, so no page can reach another's.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import Any, assert_never

import httpx2

from . import protocol as wire
from . import telemetry
from .api import Api
from .channel import RESTARTING, Channel, FatalError, PageClosedError
from .failures import TurnError
from .limits import Capacity, Limits
from .loop import run_turn
from .model import Model, Turn
from .providers import Grant, Providers
from .quirks import Dialect, dialect_of
from .runs import Runs
from .upload import Upload

Event = wire.TurnEvent | wire.Run | wire.RunResult

_INTERNAL = wire.Failure(
    code="internal", message="The server had a fault, which is in its log. Try again."
)


@dataclass
class Shared:
    """What all the pages of one bridge have in common."""

    instructions: str
    providers: Providers
    limits: Limits
    capacity: Capacity
    pool: Callable[[], httpx2.AsyncClient]
    draining: bool = False


@dataclass
class _Flight:
    turn: str
    task: asyncio.Task[None]
    began: float


class Link:
    def __init__(
        self,
        channel: Channel,
        shared: Shared,
        grant: Grant,
        address: str | None,
        audit: Callable[[wire.Run, wire.Report | None], Awaitable[None]],
    ) -> None:
        self.id = secrets.token_urlsafe(12)
        self.channel = channel
        self.runs = Runs(channel.send, audit)
        self.listeners: dict[str, asyncio.Queue[Event | None]] = {}
        """By turn. None marks the loss of the page."""
        self._shared = shared
        self._grant = grant
        self._address = address
        self._upload: Upload | None = None
        self._upload_expiry: asyncio.TimerHandle | None = None
        self._flight: _Flight | None = None
        self._last_ended: str | None = None
        self._dialect: Dialect | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    async def serve(self, welcome: wire.Welcome) -> None:
        """Ends only by raising PageClosedError or FatalError."""
        try:
            await self.channel.send(welcome)
            while True:
                await self._handle(*await self.channel.receive())
        finally:
            self._take_upload("").discard()
            self.runs.abandon()
            for listener in self.listeners.values():
                listener.put_nowait(None)
            self._land("disconnected")
            for task in self._tasks:
                if not task.cancelling():
                    task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def stop(self, turn: str) -> None:
        if self._upload and self._upload.turn == turn:
            self._take_upload(turn).discard()
        if self._flight and self._flight.turn == turn:
            self._flight.task.cancel()
        elif turn == self._last_ended:
            return
        await self._end(wire.TurnEnd(turn=turn, reason="stopped"))

    async def drain(self, seconds: float) -> None:
        """Lets the turn reach a point from which it resumes at no cost, then closes."""
        if self._flight and seconds:
            await asyncio.wait([self._flight.task], timeout=seconds)
        with suppress(PageClosedError):
            if self._flight:
                self._flight.task.cancel()
                await self._end(wire.TurnEnd(turn=self._flight.turn, reason="draining"))
        await self.channel.close(RESTARTING)

    async def _handle(self, message: wire.PageMessage, size: int) -> None:
        if isinstance(message, wire.RunResult) and self.runs.settle(message, size):
            return
        self.channel.charge(size)
        match message:
            case wire.Transcript():
                self._receive_part(message, size)
            case wire.TurnStart():
                await self._start(message)
            case wire.TurnStop():
                await self.stop(message.turn)
            case wire.Ping():
                await self.channel.send(wire.Pong())
            case wire.ModelsList():
                await self._list_models(message)
            case wire.AskFailed():
                failure = wire.Failure(code="page", message=message.message)
                self._tell(
                    message.id, wire.TurnEnd(turn=message.id, reason="failed", error=failure)
                )
            case wire.RunResult():
                pass
            case wire.Hello():
                raise FatalError("malformed", "The page said hello twice. Reload it.")
            case _:
                assert_never(message)

    def _receive_part(self, part: wire.Transcript, size: int) -> None:
        if not self._upload or self._upload.turn != part.turn:
            self._upload = self._take_upload(part.turn)
        if self._upload_expiry:
            self._upload_expiry.cancel()
        late = TurnError("page", "The conversation took too long to reach the server. Try again.")
        self._upload_expiry = asyncio.get_running_loop().call_later(
            self._shared.limits.stall_seconds, self._upload.discard, late
        )
        self._upload.add(part.entries, size)

    def _take_upload(self, turn: str) -> Upload:
        """What has arrived for this turn. Parts of any other are thrown away."""
        upload, self._upload = self._upload, None
        if self._upload_expiry:
            self._upload_expiry.cancel()
        if upload and upload.turn == turn:
            return upload
        if upload:
            upload.discard()
        return Upload(turn, self._shared.capacity)

    async def _start(self, start: wire.TurnStart) -> None:
        if self._flight and self._flight.turn != start.turn:
            await self.stop(self._flight.turn)
        elif self._flight:
            self._flight.task.cancel()
            self._land("stopped")
        upload = self._take_upload(start.turn)
        try:
            task = self._spawn(lambda: self._fly(start, upload))
        except TurnError as error:
            upload.discard()
            await self._end(wire.TurnEnd(turn=start.turn, reason="failed", error=error.failure))
        else:
            task.add_done_callback(lambda _: upload.discard())
            self._flight = _Flight(start.turn, task, monotonic())
            telemetry.ACTIVE_TURNS.inc()

    async def _fly(self, start: wire.TurnStart, upload: Upload) -> None:
        shared = self._shared

        async def emit(event: wire.TurnEvent) -> None:
            # Stop must hold even if a library below swallowed the cancellation.
            if not self._flight or self._flight.task is not asyncio.current_task():
                raise asyncio.CancelledError
            await self._emit(event)

        async def run(code: str, call_id: str) -> wire.RunResult:
            return await self._run_call(code, call_id, upload)

        try:
            instructions = f"{shared.instructions}\n\n{start.docs}".strip()
            entries = upload.entries()
            turn = Turn(start.turn, instructions, entries, start.context, start.inspect, emit)
            model = self._model(start.settings)
            try:
                reason = await run_turn(turn, model, run, lambda: shared.draining)
            finally:
                self._dialect = model.dialect
            end = wire.TurnEnd(turn=start.turn, reason=reason)
        except TurnError as error:
            end = wire.TurnEnd(turn=start.turn, reason="failed", error=error.failure)
        except PageClosedError:
            raise
        except Exception as error:
            telemetry.log_fault("turn.fault", error)
            end = wire.TurnEnd(turn=start.turn, reason="failed", error=_INTERNAL)
        await self._end(end)

    async def _run_call(self, code: str, call_id: str, upload: Upload) -> wire.RunResult:
        run = wire.Run(id=secrets.token_hex(8), code=code, turn=upload.turn, call_id=call_id)
        self._tell(upload.turn, run)
        try:
            async with asyncio.timeout(self._shared.limits.report_seconds):
                result, size = await self.runs.run(run)
        except TimeoutError:
            message = "The page never reported on the code. Approve or reject it, then continue."
            raise TurnError("page", message) from None
        self._tell(upload.turn, result)
        upload.grow(size)
        return result

    def _api(self, settings: wire.Settings) -> Api:
        endpoint = self._shared.providers.resolve(settings, self._grant)
        return Api(endpoint, self._shared.pool(), self._shared.limits.provider_seconds)

    def _model(self, settings: wire.Settings) -> Model:
        api, limits = self._api(settings), self._shared.limits
        learnt = self._dialect
        if learnt and learnt.issuer == api.endpoint.issuer:
            return Model(api, learnt, limits)
        return Model(api, dialect_of(api.endpoint, limits.context_tokens), limits)

    async def _list_models(self, request: wire.ModelsList) -> None:
        async def answer() -> None:
            try:
                reply = wire.Models(
                    id=request.id, models=await self._api(request.settings).models()
                )
            except TurnError as error:
                reply = wire.Models(id=request.id, models=[], error=error.failure)
            except Exception as error:
                telemetry.log_fault("models.fault", error)
                reply = wire.Models(id=request.id, models=[], error=_INTERNAL)
            await self.channel.send(reply)

        try:
            self._spawn(answer)
        except TurnError as error:
            await self.channel.send(wire.Models(id=request.id, models=[], error=error.failure))

    def _spawn(self, work: Callable[[], Coroutine[Any, Any, None]]) -> asyncio.Task[None]:
        """Starts work that reaches a provider, and so counts as a turn. Raises TurnError."""

        async def quietly() -> None:
            with suppress(PageClosedError):
                await work()

        self._shared.capacity.begin_turn(self._address)
        task = asyncio.create_task(quietly())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: self._shared.capacity.end_turn(self._address))
        return task

    async def _emit(self, event: wire.TurnEvent) -> None:
        self._tell(event.turn, event)
        await self.channel.send(event)

    def _tell(self, turn: str, event: Event) -> None:
        if listener := self.listeners.get(turn):
            listener.put_nowait(event)

    async def _end(self, end: wire.TurnEnd) -> None:
        if self._flight and self._flight.turn == end.turn:
            self._land(end.reason, end.error.code if end.error else "")
        elif end.error:
            telemetry.TURNS.labels(end.reason, end.error.code).inc()
        self._last_ended = end.turn
        await self._emit(end)

    def _land(self, reason: str, code: str = "") -> None:
        if not self._flight:
            return
        seconds, self._flight = monotonic() - self._flight.began, None
        telemetry.ACTIVE_TURNS.dec()
        telemetry.TURNS.labels(reason, code).inc()
        telemetry.TURN_SECONDS.observe(seconds)
        telemetry.log("turn.end", page=self.id, reason=reason, code=code, ms=round(seconds * 1000))
