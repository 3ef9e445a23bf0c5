"""A realm is a page of the driver's own, apart from the app. This runs code in one."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from ...protocol import Report, Run, RunError, RunResult
from .errors import PageError
from .page_calls import PageCall
from .realm_server import RealmServer

PAGE_DOCS = Path(__file__).with_name("page.txt").read_text(encoding="utf-8").strip()

_GRACE_SECONDS = 3
_START_SECONDS = 60
_AFRESH = "`scratch` is empty again; the app is as it was left."

Handler = Callable[[PageCall], Awaitable[Any]]
Tabs = Callable[[], dict[int, str]]


class RealmLostError(Exception):
    """The page crashed, or its code closed the socket or left."""


class Realm:
    """It opens when first needed, and again after it was lost or closed."""

    def __init__(self, realms: RealmServer) -> None:
        self._realms = realms
        self._page: str | None = None
        self._socket: ServerConnection | None = None
        self._reading: asyncio.Task[None] | None = None
        self._ids = count(1)
        self._waiting: dict[str, asyncio.Future[dict[str, Any]]] = {}
        self._running: tuple[Handler, Tabs] | None = None
        self._calls: set[asyncio.Task[None]] = set()
        self._opening = asyncio.Lock()

    async def open(self) -> None:
        async with self._opening:
            if not self._reading or self._reading.done():
                await self._load()

    async def _load(self) -> None:
        await self.close()
        async with asyncio.timeout(_START_SECONDS):
            self._page, self._socket = await self._realms.open_page()
            self._reading = asyncio.create_task(self._read(self._socket))
            await self.ask("start", PAGE_DOCS)

    async def close(self) -> None:
        page, reading = self._page, self._reading
        self._page = self._socket = self._reading = None
        if reading:
            reading.cancel()
            await asyncio.wait([reading])
        if page:
            await self._realms.close_page(page)

    async def run(self, code: str, seconds: float, handle: Handler, tabs: Tabs) -> Report:
        """The report is the code's own word."""
        await self.open()
        self._running = (handle, tabs)
        try:
            async with asyncio.timeout(seconds + _GRACE_SECONDS):
                run = Run(id=str(next(self._ids)), code=code, timeout=seconds)
                answer = await self._exchange({**run.model_dump(), "tabs": tabs()})
                return RunResult.model_validate(answer).report
        except TimeoutError:
            message = f"The code was still running after {seconds:g} s and was stopped. {_AFRESH}"
            error = RunError(name="TimeoutError", message=message)
        except (RealmLostError, ValueError):
            message = "The code left or broke the page that it runs in. `location` and `document` "
            message += f"are not the app's: use page.goto() and page.evaluate(). {_AFRESH}"
            error = RunError(name="NavigationError", message=message)
        finally:
            self._running = None
            for call in self._calls:
                call.cancel()
        await self.close()
        return Report(ok=False, error=error)

    async def ask(self, method: str, *args: Any) -> Any:
        """Raises RealmLostError, or PageError for what the page threw."""
        answer = await self._exchange({"id": str(next(self._ids)), "method": method, "args": args})
        if "error" in answer:
            raise PageError(str(answer["error"]), "SyntaxError")
        return answer.get("value")

    async def _exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        if not self._socket or not self._reading or self._reading.done():
            raise RealmLostError
        answered = self._waiting[message["id"]] = asyncio.get_running_loop().create_future()
        try:
            await self._socket.send(json.dumps(message))
            answer: dict[str, Any] = await answered
        except ConnectionClosed:
            raise RealmLostError from None
        finally:
            del self._waiting[message["id"]]
        if not answer:
            raise RealmLostError
        return answer

    async def _read(self, socket: ServerConnection) -> None:
        try:
            with suppress(ConnectionClosed, ValueError, LookupError, TypeError, RecursionError):
                async for text in socket:
                    packet = json.loads(text)
                    if "call" in packet:
                        call = asyncio.create_task(self._answer(socket, packet))
                        self._calls.add(call)
                        call.add_done_callback(self._calls.discard)
                    elif (waiting := self._waiting.get(packet["id"])) and not waiting.done():
                        waiting.set_result(packet)
        finally:
            for waiting in self._waiting.values():
                if not waiting.done():
                    waiting.set_result({})

    async def _answer(self, socket: ServerConnection, packet: dict[str, Any]) -> None:
        answer = {"id": packet.get("id")}
        running = self._running
        try:
            if not running:
                raise PageError("`page` works only during a run. Await each of its calls.")
            answer["value"] = await running[0](PageCall.model_validate(packet["call"]))
        except PageError as error:
            answer["error"] = {"name": error.name, "message": str(error)}
        except ValueError:
            answer["error"] = {"name": "TypeError", "message": "The call is malformed."}
        if running:
            answer["tabs"] = running[1]()
        with suppress(ConnectionClosed):
            await socket.send(json.dumps(answer))
