"""The server's side of one connected page: passes each of its messages to where it belongs.

Turn, run and ask ids are only ever looked up in a page's own connection, so none reaches another's.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar, assert_never

from .. import protocol as wire
from ..errors import PageClosedError, TurnError
from ..llm.listing import list_models
from .models import Models, failure_of
from .runs import Audit, Runs
from .socket import RESTARTING, FatalError, PageSocket
from .turns import Turns

_Result = TypeVar("_Result")

TakeCall = Callable[[wire.FunctionCall, int, str | None], Awaitable[None]]
"""Takes the call, its size in bytes, and the turn in flight."""


class Connection:
    def __init__(self, socket: PageSocket, models: Models, audit: Audit) -> None:
        self.id = secrets.token_urlsafe(12)
        self.socket = socket
        self.runs = Runs(socket.send, audit)
        self.turns = Turns(self.id, socket, self.runs, models)
        self._models = models
        self._loop = asyncio.get_running_loop()

    async def reach(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        """Awaits, from any event loop, work that touches this connection. Only its own loop may."""
        return await (work if self.is_on_its_loop else asyncio.wrap_future(self.submit(work)))

    def submit(self, work: Coroutine[Any, Any, _Result]) -> Future[_Result]:
        """Starts the work on this connection's loop, from another thread."""
        if not self._loop.is_running():
            work.close()
            raise PageClosedError
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    @property
    def is_on_its_loop(self) -> bool:
        try:
            return asyncio.get_running_loop() is self._loop
        except RuntimeError:
            return False

    async def serve(self, welcome: wire.Welcome, take_call: TakeCall) -> None:
        """Ends only by raising PageClosedError or FatalError."""
        try:
            await self.socket.send(welcome)
            while True:
                message, size = await self.socket.receive()
                if isinstance(message, wire.FunctionCall):
                    await take_call(message, size, self.turns.current)
                else:
                    await self._handle(message, size)
        finally:
            self.runs.abandon()
            self.turns.abandon()
            await self._models.close()

    async def drain(self, seconds: float) -> None:
        await self.turns.drain(seconds)
        await self.socket.close(RESTARTING)

    async def _handle(self, message: wire.PageMessage, size: int) -> None:
        if isinstance(message, wire.RunResult) and self.runs.settle(message, size):
            return
        self.socket.charge(size)
        match message:
            case wire.Transcript():
                await self.turns.uploads.receive(message, size)
            case wire.TurnStart():
                await self.turns.start(message)
            case wire.TurnStop():
                await self.turns.stop(message.turn)
            case wire.Ping():
                await self.socket.send(wire.Pong())
            case wire.ModelsList():
                await self._list_models(message)
            case wire.AskFailed():
                failure = wire.Failure(code="page", message=message.message)
                end = wire.TurnEnd(turn=message.id, reason="failed", error=failure)
                self.turns.tell(message.id, end)
            case wire.RunResult() | wire.FunctionCall():
                pass
            case wire.Hello():
                raise FatalError("malformed", "The page said hello twice. Reload it.")
            case _:
                assert_never(message)

    async def _list_models(self, request: wire.ModelsList) -> None:
        def refusal(error: Exception) -> wire.Models:
            return wire.Models(id=request.id, models=[], error=failure_of(error, "models.fault"))

        async def answer() -> None:
            try:
                listing = await list_models(request.id, self._models.model(request.settings))
            except Exception as error:
                listing = refusal(error)
            await self.socket.send(listing)

        try:
            self._models.spawn(answer)
        except TurnError as error:
            await self.socket.send(refusal(error))
