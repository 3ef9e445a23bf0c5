"""Runs a site on a socket, and drains it on the way out."""

import asyncio
import errno
import signal
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from types import FrameType
from typing import Protocol

import uvicorn
from starlette.types import ASGIApp

from ..errors import ListenError
from ..protocol import MAX_MESSAGE_BYTES

_STUCK_PEER_MS = 120_000


class Servable(Protocol):
    @property
    def app(self) -> ASGIApp: ...

    def drain(self, seconds: float | None) -> Awaitable[None]: ...


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ListenError(
                f"Port {port} is taken, perhaps by another Tabwire. Stop that, or choose another "
                "with --port. Saved work stays with the port it was made on."
            ) from None
        raise ListenError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Check --host and --port."
        ) from None
    # Connections inherit both options. Without the second, the unsent bytes of a peer that has
    # stopped reading are kept for ever, even once the connection is closed.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):
        listener.setsockopt(socket.IPPROTO_TCP, option, _STUCK_PEER_MS)
    return listener


class Service(uvicorn.Server):
    """Set `should_exit` to end it. Only SIGTERM waits for steps in progress."""

    def __init__(
        self,
        site: Servable,
        listener: socket.socket,
        *,
        on_ready: Callable[[], None] = lambda: None,
    ) -> None:
        config = uvicorn.Config(
            site.app,
            interface="asgi3",
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            # The margin lets the bridge explain itself to a page that is just over the limit.
            ws_max_size=MAX_MESSAGE_BYTES * 5 // 4,
            # Compression would cost more memory than all else that an idle page needs.
            ws_per_message_deflate=False,
            ws_ping_timeout=60,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._site = site
        self._listener = listener
        self._on_ready = on_ready
        self._handles_signals = True
        self._waits_for_steps = False
        host, port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    @asynccontextmanager
    async def in_background(self) -> AsyncIterator[None]:
        """For a command that serves beside its own work, and handles signals itself."""
        self._handles_signals = False
        serving = asyncio.create_task(self.serve())
        try:
            yield
        finally:
            self.should_exit = True
            await serving

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        await super().serve([self._listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Refusing connections first sends reconnecting pages straight to another replica.
        for server in self.servers:
            server.close()
        draining = asyncio.ensure_future(self._site.drain(None if self._waits_for_steps else 0))
        while not draining.done() and not self.force_exit:
            await asyncio.wait([draining], timeout=0.1)
        draining.cancel()
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        if self._handles_signals:
            with super().capture_signals():
                yield
        else:
            yield

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Unlike uvicorn's, does not raise the signal again afterwards: a clean stop exits 0."""
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self._waits_for_steps = sig == signal.SIGTERM
        self.should_exit = True
