"""Connects the chat of a notebook's view to the map's own bridge, with no socket between."""

import asyncio
from collections.abc import Callable

from starlette.types import ASGIApp, Message


class ChatLine:
    """All but its constructor runs on the maps' event loop."""

    def __init__(self, tell: Callable[[str, bytes], None]) -> None:
        self._tell = tell
        self._incoming: asyncio.Queue[Message] = asyncio.Queue()
        self._incoming.put_nowait({"type": "websocket.connect"})

    async def serve(self, bridge: ASGIApp, secret: str) -> None:
        # With no address, it counts as a visitor: a notebook that is served as an app has readers,
        # who must not point the model's requests at this machine.
        headers = [(b"host", b"localhost"), (b"cookie", f"tabwire={secret}".encode())]
        scope = {"type": "websocket", "path": "/ws", "headers": headers, "query_string": b""}
        try:
            await bridge(scope, self._incoming.get, self._send)
        finally:
            self._tell("socket.close", b"")

    async def take(self, text: str) -> None:
        self._incoming.put_nowait({"type": "websocket.receive", "text": text})

    async def close(self) -> None:
        self._incoming.put_nowait({"type": "websocket.disconnect", "code": 1001})

    async def _send(self, message: Message) -> None:
        if message["type"] == "websocket.accept":
            self._tell("socket.open", b"")
        elif message["type"] == "websocket.send":
            self._tell("socket.text", message["text"].encode())
