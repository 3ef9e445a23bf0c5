"""One page's socket, carrying typed messages of bounded size, rate and delay."""

import asyncio
import json
from contextlib import suppress

from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..background import in_background
from ..errors import PageClosedError
from ..hosting.limits import Limits, Rate
from ..protocol import (
    MAX_MESSAGE_BYTES,
    PROTOCOL_VERSION,
    Fatal,
    FatalCode,
    Hello,
    PageMessage,
    Wire,
    decode,
    encode,
)

RESTARTING = 1012
_BURST_SECONDS = 5
_BYTES_PER_MESSAGE = 256 * 1024


class FatalError(Exception):
    """Ends the connection, after telling the page why."""

    def __init__(self, code: FatalCode, message: str) -> None:
        super().__init__(message)
        self.fatal = Fatal(code=code, message=message)


class PageSocket:
    def __init__(self, socket: WebSocket, limits: Limits) -> None:
        self._socket = socket
        self._stall_seconds = limits.stall_seconds
        per_second = limits.max_messages_per_second
        self._rate = Rate(per_second, per_second * _BURST_SECONDS)
        self._reading: asyncio.Timeout | None = None
        self.closed = False

    async def hello(self) -> Hello:
        try:
            text = await self._read(self._stall_seconds)
        except TimeoutError:
            raise FatalError("malformed", "The page did not say hello in time.") from None
        _check_version(text)
        message = _decoded(text)
        if not isinstance(message, Hello):
            raise FatalError("malformed", 'The first message must be "hello".')
        return message

    async def receive(self) -> tuple[PageMessage, int]:
        """The next message, and its size in bytes."""
        text = await self._read(None)
        if len(text) > _BYTES_PER_MESSAGE:
            return await in_background(lambda: (_decoded(text), _size(text)))
        return _decoded(text), _size(text)

    def charge(self, size: int) -> None:
        """Counts a message that the server did not ask for against the page's rate."""
        if not self._rate.allows(1 + size / _BYTES_PER_MESSAGE):
            raise FatalError("rate", "The page sent too many messages. Slow down, and reconnect.")

    async def send(self, message: Wire) -> None:
        """Waits for a slow page, so that nothing queues up for it, and drops one that stalls."""
        if self.closed:
            raise PageClosedError
        try:
            async with asyncio.timeout(self._stall_seconds):
                await self._socket.send({"type": "websocket.send", "text": encode(message)})
        except (WebSocketDisconnect, RuntimeError, OSError):
            self._abandon()
            raise PageClosedError from None

    async def close(self, code: int) -> None:
        if self.closed:
            return
        self._abandon()
        with suppress(WebSocketDisconnect, RuntimeError, OSError):
            async with asyncio.timeout(self._stall_seconds):
                await self._socket.close(code)

    def _abandon(self) -> None:
        self.closed = True
        if self._reading and not self._reading.expired():
            self._reading.reschedule(0)

    async def _read(self, seconds: float | None) -> str:
        if self.closed:
            raise PageClosedError
        try:
            async with asyncio.timeout(seconds) as self._reading:
                frame = await self._socket.receive()
        except TimeoutError:
            if self.closed:
                raise PageClosedError from None
            raise
        finally:
            self._reading = None
        if frame["type"] == "websocket.disconnect":
            self.closed = True
            raise PageClosedError
        text = frame.get("text")
        if not isinstance(text, str):
            raise FatalError("malformed", "Messages must be JSON text, not binary.")
        if _size(text) > MAX_MESSAGE_BYTES:
            limit = MAX_MESSAGE_BYTES >> 20
            raise FatalError("tooLarge", f"A message was over {limit} MB. Send smaller pictures.")
        return text


def _size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode())


def _check_version(text: str) -> None:
    """Looks at nothing else, since the rest of another version's hello may differ."""
    try:
        version = json.loads(text)["protocol"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return
    if isinstance(version, int) and version != PROTOCOL_VERSION:
        older = "page's tabwire.js" if version < PROTOCOL_VERSION else "server's tabwire package"
        raise FatalError(
            "protocol",
            f"The page speaks protocol {version} and the server {PROTOCOL_VERSION}. Reload the "
            f"page; if this stays, upgrade the {older}.",
        )


def _decoded(text: str) -> PageMessage:
    try:
        return decode(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        problem = f"{place}: {first['msg']}" if place else 'it has no known "type"'
    except ValueError:
        problem = "it is not readable JSON"
    raise FatalError("malformed", f"The page sent a malformed message ({problem:.200}). Reload it.")
