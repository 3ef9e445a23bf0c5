"""Driver pages: where run code lives, apart from the app, with a socket to here and no network."""

import asyncio
import json
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, CDPSession, Error
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from ..files import STATIC
from ..protocol import Report, RunError
from .calls import Call
from .errors import PageError
from .fence import fence

PAGE_DOCS = Path(__file__).with_name("page.txt").read_text(encoding="utf-8").strip()

_GRACE_SECONDS = 3
_START_SECONDS = 60
_MAX_MESSAGE_BYTES = 32 * 1024 * 1024
_AFRESH = "`scratch` is empty again; the app is as it was left."

Handler = Callable[[Call], Awaitable[Any]]
Tabs = Callable[[], dict[int, str]]


class RealmLostError(Exception):
    """The page crashed, or its code closed the socket or left."""


class Realms:
    """Serves each driver page at a secret address, which admits one socket.

    The pages are opened past Playwright, which would be sent a copy of every message on their
    sockets, and as hidden targets, which cost a tenth of a window.
    """

    def __init__(self, debugger: CDPSession) -> None:
        self.host = ""
        self.context = ""
        """The id of the browser context that holds the pages."""
        self._debugger = debugger
        self.parser = Realm(self)
        """Only ever reads source. No code runs in it, so its answers can be trusted."""
        self._expected: dict[str, asyncio.Future[ServerConnection]] = {}
        self._script = (STATIC / "driver/driver.js").read_text(encoding="utf-8")

    async def open_page(self) -> tuple[str, ServerConnection]:
        """Gives its id and its socket."""
        path = f"/{secrets.token_urlsafe(24)}"
        arrival = self._expected[path] = asyncio.Future[ServerConnection]()
        try:
            return await self._create_target(f"http://{self.host}{path}"), await arrival
        finally:
            self._expected.pop(path, None)

    async def _create_target(self, url: str) -> str:
        place = {"url": url, "browserContextId": self.context, "background": True}
        try:
            made = await self._debugger.send("Target.createTarget", {**place, "hidden": True})
        except Error:
            # Chromium refuses a hidden target while it has no other page.
            made = await self._debugger.send("Target.createTarget", place)
        return str(made["targetId"])

    async def close_page(self, page: str) -> None:
        # After a crash or Ctrl-C there is nothing left to close.
        with suppress(Exception):
            await self._debugger.send("Target.closeTarget", {"targetId": page})

    def respond(self, socket: ServerConnection, request: Request) -> Response | None:
        if request.path not in self._expected:
            return socket.respond(404, "")
        if "upgrade" in request.headers:
            return None
        response = socket.respond(200, f"<!doctype html><script>{self._script}</script>")
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = "text/html; charset=utf-8"
        response.headers["Content-Security-Policy"] = (
            "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; "
            f"connect-src ws://{self.host}{request.path}"
        )
        # The policy does not cover WebRTC.
        response.headers["Connection-Allowlist"] = f'(response-origin "*://{self.host}")'
        return response

    async def admit(self, socket: ServerConnection) -> None:
        arrival = self._expected.pop(socket.request.path if socket.request else "", None)
        if arrival and not arrival.done():
            arrival.set_result(socket)
            await socket.wait_closed()


@asynccontextmanager
async def open_realms(browser: Browser) -> AsyncIterator[Realms]:
    debugger = await browser.new_browser_cdp_session()
    realms = Realms(debugger)
    # The browser opens spare connections and drops them, which would each log a traceback.
    silent = logging.Logger("realms", logging.CRITICAL)
    async with serve(
        realms.admit,
        "127.0.0.1",
        0,
        process_request=realms.respond,
        logger=silent,
        compression=None,
        ping_interval=None,
        close_timeout=0,
        max_size=_MAX_MESSAGE_BYTES,
    ) as server:
        realms.host = f"127.0.0.1:{next(iter(server.sockets)).getsockname()[1]}"
        with fence([realms.host]) as proxy:
            fenced = {"proxyServer": proxy["server"], "proxyBypassList": proxy["bypass"]}
            made = await debugger.send(
                "Target.createBrowserContext", {**fenced, "disposeOnDetach": True}
            )
            realms.context = made["browserContextId"]
            try:
                refusal = {"behavior": "deny", "browserContextId": realms.context}
                await debugger.send("Browser.setDownloadBehavior", refusal)
                yield realms
            finally:
                await realms.parser.close()
                with suppress(Exception):
                    await debugger.detach()


class Realm:
    """One driver page. It opens when first needed, and again after it was lost or closed."""

    def __init__(self, realms: Realms) -> None:
        self._realms = realms
        self._page: str | None = None
        self._socket: ServerConnection | None = None
        self._reading: asyncio.Task[None] | None = None
        self._ids = count(1)
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}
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
                return Report.model_validate(await self.ask("run", code, seconds, tabs()))
        except TimeoutError:
            message = f"The code was still running after {seconds:g} s and was stopped. {_AFRESH}"
            error = RunError(name="TimeoutError", message=message)
        except (RealmLostError, PageError, ValueError):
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
        if not self._socket or not self._reading or self._reading.done():
            raise RealmLostError
        number = next(self._ids)
        answered = self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            await self._socket.send(json.dumps({"id": number, "method": method, "args": args}))
            answer = await answered
        except ConnectionClosed:
            raise RealmLostError from None
        finally:
            del self._waiting[number]
        if not answer:
            raise RealmLostError
        if "error" in answer:
            raise PageError(str(answer["error"]), "SyntaxError")
        return answer.get("value")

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
            answer["value"] = await running[0](Call.model_validate(packet["call"]))
        except PageError as error:
            answer["error"] = {"name": error.name, "message": str(error)}
        except ValueError:
            answer["error"] = {"name": "TypeError", "message": "The call is malformed."}
        if running:
            answer["tabs"] = running[1]()
        with suppress(ConnectionClosed):
            await socket.send(json.dumps(answer))
