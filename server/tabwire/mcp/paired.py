"""The tab that the person has open, reached through the relay of whichever Tabwire serves it."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from ..errors import ListenError
from ..hosting.pairing import WAITING, new_code
from ..hosting.service import Servable, Service, listen
from ..protocol import MAX_MESSAGE_BYTES, PROTOCOL_VERSION, Report, Run
from .target import TEXTS, Target, refusal

# Long enough for a tab that was reloaded, or has just been paired, to be heard.
_RETURN_SECONDS = 5
_RETRY_SECONDS = 0.25


@dataclass
class PairedTab:
    port: int
    make_site: Callable[[], Servable]
    seconds: float | None
    bridge: str | None
    """With the address of an app's bridge, the tab is that app's."""

    def __post_init__(self) -> None:
        self._code = new_code()
        self._docs = ""
        self._protocol = PROTOCOL_VERSION
        self._was_told = False
        self._socket: ClientConnection | None = None
        self._paired = asyncio.Event()
        self._answer: asyncio.Future[Report] | None = None
        self._stack = AsyncExitStack()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Target]:
        """Raises ListenError."""
        self._is_hosting = False
        async with self._stack:
            self._socket = await self._connect()
            listening = asyncio.create_task(self._listen())
            try:
                yield Target(self.run, lambda: self._docs, self.stop)
            finally:
                listening.cancel()
                if self._socket:
                    await self._socket.close()

    async def run(self, code: str) -> Report:
        if self._was_told and not self._paired.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._paired.wait(), _RETURN_SECONDS)
        if not self._socket or not self._paired.is_set():
            self._was_told = True
            shown = "-".join(self._code[at : at + 4] for at in (0, 4, 8))
            url = f"http://127.0.0.1:{self.port}"
            text = TEXTS["unpaired_app" if self.bridge else "unpaired"]
            return refusal("NotPairedError", text.format(url=url, code=shown))
        if self._protocol != PROTOCOL_VERSION:
            text = TEXTS["older_tab" if self._protocol < PROTOCOL_VERSION else "newer_tab"]
            return refusal("VersionError", text.format(tab=self._protocol, own=PROTOCOL_VERSION))
        run = Run(id=secrets.token_hex(8), code=code, timeout=self.seconds)
        order = {**run.model_dump(exclude_none=True), "protocol": PROTOCOL_VERSION}
        self._answer = asyncio.Future()
        with suppress(ConnectionClosed):
            await self._socket.send(json.dumps(order))
        return await self._answer

    async def stop(self) -> None:
        if self._socket and self._answer and not self._answer.done():
            await self._socket.send(json.dumps({"type": "run.stop"}))

    async def _listen(self) -> None:
        while True:
            with suppress(ConnectionClosed, ListenError, ValueError, LookupError):
                self._socket = self._socket or await self._connect()
                async for text in self._socket:
                    self._receive(json.loads(text))
            self._paired.clear()
            self._settle(refusal("TabError", TEXTS["tab_left"]))
            if socket := self._socket:
                self._socket = None
                await socket.close()
            await asyncio.sleep(_RETRY_SECONDS)

    def _receive(self, message: dict[str, Any]) -> None:
        if "docs" in message:
            self._docs = str(message["docs"])
            self._protocol = int(message.get("protocol", 1))
            self._paired.set()
        else:
            self._settle(Report.model_validate(message["report"]))

    def _settle(self, report: Report) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(report)

    async def _connect(self) -> ClientConnection:
        """Saved work belongs to the port, so the studio is served there if nothing else is."""
        if not self._is_hosting and not self.bridge:
            with suppress(ListenError):
                listener = listen("127.0.0.1", self.port)
                await self._stack.enter_async_context(
                    Service(self.make_site(), listener).in_background()
                )
                self._is_hosting = True
        bridge = self.bridge or f"http://127.0.0.1:{self.port}/tabwire"
        address = f"{bridge.replace('http', 'ws', 1)}/pair"
        with suppress(OSError, WebSocketException):
            socket = await connect(
                address, proxy=None, compression=None, max_size=MAX_MESSAGE_BYTES * 2
            )
            await socket.send(self._code)
            if await socket.recv() == WAITING:
                return socket
            await socket.close()
        if self.bridge:
            raise ListenError(
                f"No bridge pairs at {self.bridge}. Start the app, and check that its Bridge is "
                "mounted there, is not public, and allows only origins on this machine."
            )
        raise ListenError(
            f"Port {self.port} is held by something other than a local Tabwire studio. Stop "
            "that, or give tabwire mcp another --port."
        )
