"""Opens realms, the pages where run code lives: each with a socket to here, and no network."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Browser, CDPSession, Error
from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response

from tabwire.browser.allowed_hosts import blocking_proxy
from tabwire.static_files import STATIC

_MAX_MESSAGE_BYTES = 32 * 1024 * 1024


class RealmServer:
    """Serves each driver page at a secret address, which admits one socket.

    The pages are opened past Playwright, which would be sent a copy of every message on their
    sockets, and as hidden targets, which cost a tenth of a window.
    """

    def __init__(self, debugger: CDPSession) -> None:
        self.host = ""
        self.context = ""
        """The id of the browser context that holds the pages."""
        self._debugger = debugger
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
async def serve_realms(browser: Browser) -> AsyncIterator[RealmServer]:
    debugger = await browser.new_browser_cdp_session()
    realms = RealmServer(debugger)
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
        with blocking_proxy([realms.host]) as proxy:
            options = {"proxyServer": proxy["server"], "proxyBypassList": proxy["bypass"]}
            made = await debugger.send(
                "Target.createBrowserContext", {**options, "disposeOnDetach": True}
            )
            realms.context = made["browserContextId"]
            try:
                refusal = {"behavior": "deny", "browserContextId": realms.context}
                await debugger.send("Browser.setDownloadBehavior", refusal)
                yield realms
            finally:
                with suppress(Exception):
                    await debugger.detach()
