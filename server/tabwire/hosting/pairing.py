"""Joins a tab to the one program on this machine whose code the person typed into it.

Each side opens a socket and sends the code. From then on the relay passes messages on unread.
"""

import asyncio
import re
import secrets
from contextlib import suppress

from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from .access import Access

WAITING, PAIRED = "waiting", "paired"

# 60 bits, in letters and digits that are not mistaken for each other.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_CODE = re.compile(f"[{_ALPHABET}]{{12}}")
_MOST_WAITING = 64
_CODE_SECONDS = 10
_GONE = (WebSocketDisconnect, RuntimeError, OSError, KeyError)


def new_code() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(12))


class Relay:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._waiting: dict[str, tuple[WebSocket, asyncio.Future[WebSocket]]] = {}

    async def serve(self, socket: WebSocket) -> None:
        """A browser always sends an Origin, so no web page can take a program's place."""
        origin = socket.headers.get("origin")
        access = self._access
        with suppress(*_GONE):
            if access.is_local(socket) and not access.origin_problem(socket):
                await socket.accept()
                code = await asyncio.wait_for(socket.receive_text(), _CODE_SECONDS)
                await (self._join if origin else self._wait)(socket, code)
            await socket.close(WS_1008_POLICY_VIOLATION)

    async def _wait(self, program: WebSocket, code: str) -> None:
        if (
            not _CODE.fullmatch(code)
            or code in self._waiting
            or len(self._waiting) >= _MOST_WAITING
        ):
            return
        arrival = asyncio.get_running_loop().create_future()
        self._waiting[code] = (program, arrival)
        try:
            await program.send_text(WAITING)
            while True:
                text = await program.receive_text()
                if arrival.done():
                    await arrival.result().send_text(text)
        finally:
            if arrival.done():
                await _close(arrival.result())
            else:
                del self._waiting[code]

    async def _join(self, tab: WebSocket, code: str) -> None:
        if code not in self._waiting:
            return
        program, arrival = self._waiting.pop(code)
        arrival.set_result(tab)
        try:
            await tab.send_text(PAIRED)
            while True:
                await program.send_text(await tab.receive_text())
        finally:
            await _close(program)


async def _close(socket: WebSocket) -> None:
    with suppress(*_GONE):
        await socket.close()
