"""The real server, on loopback, in a thread of the test's process."""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from tabwire import Event, Page, Report
from tabwire.commands.site import Site
from tabwire.hosting.service import Service, listen

T = TypeVar("T")


class Server:
    def __init__(self, site: Site, port: int = 0) -> None:
        listener = listen("127.0.0.1", port)
        ready = threading.Event()

        def started() -> None:
            self._loop = asyncio.get_running_loop()
            ready.set()

        self._service = Service(site, listener, on_ready=started)
        self.bridge = site.bridge
        self.port: int = listener.getsockname()[1]
        self.url = self._service.url
        """Without a slash at the end."""
        self._thread = threading.Thread(target=self._service.run, daemon=True)
        self._thread.start()
        assert ready.wait(30), "The server did not start."

    def call(self, work: Coroutine[Any, Any, T]) -> T:
        """Awaits it on the server's event loop."""
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(120)

    @property
    def page(self) -> Page:
        """The page that connected last, once there is one."""
        return eventually(lambda: self.bridge.pages)[-1]

    def run(self, code: str, timeout: float | None = None) -> Report:
        return self.call(self.page.run(code, timeout=timeout))

    def ask(self, prompt: str) -> list[Event]:
        page = self.page

        async def collect() -> list[Event]:
            return [event async for event in page.ask(prompt)]

        return self.call(collect())

    def stop(self) -> None:
        self._service.should_exit = True
        self._thread.join(30)
        assert not self._thread.is_alive(), "The server did not stop."


def eventually(probe: Callable[[], T | None], seconds: float = 60) -> T:
    """The first true value of the probe. The deadline only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "The awaited condition never held."
        time.sleep(0.01)
    return value


Serve = Callable[..., Server]
"""The type of the `serve` fixture."""
