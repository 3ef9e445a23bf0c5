"""A realm is a page of the driver's own, apart from the app. This runs code in one."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from tabwire.protocol import Report, Run, RunError, RunResult

from ..calls.errors import PageError
from ..calls.page_call import Json, PageCall
from .server import RealmServer

_GRACE_SECONDS = 3
_START_SECONDS = 60
_AFTER_RESET = "`scratch` is empty again; the app is as it was left."


@dataclass(frozen=True)
class Host:
    """What stands behind a realm's `page`."""

    start: list[Any]
    """The arguments of the realm's `start`."""
    handle: Callable[[PageCall], Awaitable[Any]]
    outlasts_run: Callable[[PageCall], bool]
    packed: Callable[[Any], Json]


class RealmLostError(Exception):
    """The page crashed, or its code closed the socket or left."""


class Realm:
    """It opens when first needed, and again after it was lost or closed."""

    def __init__(self, realms: RealmServer, host: Host) -> None:
        self.generation = 0
        """How often it has been opened. The functions of one life are gone in the next."""
        self._host = host
        self._packed = host.packed
        self._realms = realms
        self._page: str | None = None
        self._socket: ServerConnection | None = None
        self._reading: asyncio.Task[None] | None = None
        self._ids = count(1)
        self._waiting: dict[str, asyncio.Future[dict[str, Any]]] = {}
        self._is_running = False
        self._calls: dict[asyncio.Task[Any], bool] = {}
        """With whether each outlasts the run."""
        self._opening = asyncio.Lock()

    @property
    def is_open(self) -> bool:
        return bool(self._reading and not self._reading.done())

    async def open(self) -> None:
        async with self._opening, asyncio.timeout(_START_SECONDS):
            if self.is_open:
                return
            await self.close()
            self._page, self._socket = await self._realms.open_page()
            self._reading = asyncio.create_task(self._read(self._socket))
            self.generation += 1
            await self.ask("start", *self._host.start)

    async def close(self) -> None:
        page, reading = self._page, self._reading
        self._page = self._socket = self._reading = None
        for call in self._calls:
            call.cancel()
        if reading:
            reading.cancel()
            await asyncio.wait([reading])
        if page:
            await self._realms.close_page(page)

    async def run(self, code: str, seconds: float, needs: Any = None) -> Report:
        """The report is the code's own word. `needs` holds the objects that the code refers to."""
        await self.open()
        self._is_running = True
        try:
            async with asyncio.timeout(seconds + _GRACE_SECONDS):
                run = Run(id=str(next(self._ids)), code=code, timeout=seconds)
                answer = await self._exchange({**run.model_dump(), **self._packed(needs)})
                return RunResult.model_validate(answer).report
        except TimeoutError:
            message = (
                f"The code was still running after {seconds:g} s and was stopped. {_AFTER_RESET}"
            )
            error = RunError(name="TimeoutError", message=message)
        except (RealmLostError, ValueError):
            message = "The code left or broke the page that it runs in. `location` and `document` "
            message += f"are not the app's: use page.goto() and page.evaluate(). {_AFTER_RESET}"
            error = RunError(name="NavigationError", message=message)
        finally:
            self._is_running = False
            self._cancel_calls()
        await self.close()
        return Report(ok=False, error=error)

    async def stop(self) -> None:
        """Ends the run. Code that is too busy to hear it loses its page."""
        async with self._opening:
            if not self.is_open:
                return
        try:
            await asyncio.wait_for(self.ask("stop"), _GRACE_SECONDS)
            self._cancel_calls()
        except (TimeoutError, RealmLostError, PageError):
            await self.close()

    async def call_back(self, number: int, args: list[Any], how: str) -> Any:
        """Calls a function of the run's. Raises as `ask` does."""
        return await self._ask({"method": "callBack", "args": [number, how], **self._packed(args)})

    async def ask(self, method: str, *args: Any) -> Any:
        """Raises RealmLostError, or PageError for what the page threw."""
        return await self._ask({"method": method, "args": args})

    def _cancel_calls(self) -> None:
        for call, outlasts in self._calls.items():
            if not outlasts:
                call.cancel()

    async def _ask(self, message: Json) -> Any:
        answer = await self._exchange({"id": str(next(self._ids)), **message})
        if "error" in answer:
            raise PageError(str(answer["error"]), "SyntaxError")
        return answer.get("value")

    async def _exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        if not self._socket or not self.is_open:
            raise RealmLostError
        answered = self._waiting[message["id"]] = asyncio.Future[Json]()
        try:
            await self._socket.send(json.dumps(message))
            return await answered
        except ConnectionClosed:
            raise RealmLostError from None
        finally:
            del self._waiting[message["id"]]

    async def _read(self, socket: ServerConnection) -> None:
        try:
            with suppress(ConnectionClosed, ValueError, LookupError, TypeError, RecursionError):
                async for text in socket:
                    packet = json.loads(text)
                    if "call" in packet:
                        call = asyncio.create_task(self._answer(socket, packet))
                        self._calls[call] = False
                        call.add_done_callback(self._calls.pop)
                    elif (waiting := self._waiting.get(packet["id"])) and not waiting.done():
                        waiting.set_result(packet)
        finally:
            for waiting in self._waiting.values():
                if not waiting.done():
                    waiting.set_exception(RealmLostError())

    async def _answer(self, socket: ServerConnection, packet: dict[str, Any]) -> None:
        answer: Json
        host, task = self._host, asyncio.current_task()
        assert task
        try:
            call = PageCall.model_validate(packet["call"])
            self._calls[task] = host.outlasts_run(call)
            if not self._is_running and not self._calls[task]:
                raise PageError("`page` works only during a run. Await each of its calls.")
            answer = host.packed(await host.handle(call))
        except Exception as error:
            # Whatever went wrong, code that got no answer would wait until its time is up.
            fault = error if isinstance(error, PageError) else _malformed(error)
            answer = {"error": {"name": fault.name, "message": str(fault)}, **self._packed(None)}
        with suppress(ConnectionClosed):
            await socket.send(json.dumps({**answer, "id": packet.get("id")}))


def _malformed(error: Exception) -> PageError:
    cause = f"{type(error).__name__}: {error}"[:300]
    return PageError(f"The call could not be carried out ({cause}).", "TypeError")
