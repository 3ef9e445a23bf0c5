"""What all the maps of a process share: a thread with an event loop, and one browser."""

import asyncio
import atexit
import os
import threading
from collections.abc import Coroutine, Mapping
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

from ..errors import CannotRunError, PageClosedError
from ..extras import require
from .studio import Studio

if TYPE_CHECKING:
    from playwright.async_api import Browser

    from ..browser.launch import Launcher

_Result = TypeVar("_Result")
_END_SECONDS = 10


class Shared:
    """With a loop of its own, a map works alike in a script, in a thread and in another loop.

    If the process is killed, Playwright's driver sees its input end, and closes the browser.
    """

    def __init__(self) -> None:
        self.process = os.getpid()
        self._loop = asyncio.new_event_loop()
        self._starting = asyncio.Lock()
        self._opened = AsyncExitStack()
        self._launcher: Launcher | None = None
        self._browser: Browser | None = None
        self._spare: Studio | None = None
        self._settings = WeakKeyDictionary[Studio, object]()
        self._thread = threading.Thread(target=self._loop.run_forever, name="tabwire", daemon=True)
        self._thread.start()
        atexit.register(self._end)

    def start(self, work: Coroutine[Any, Any, _Result]) -> Future[_Result]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def open_studio(
        self, model: Mapping[str, Any], size: tuple[int, int], settings: Mapping[str, Any]
    ) -> Studio:
        """Loading a page costs more than a map does, so a closed map's page serves the next."""
        # The environment holds the provider's settings and the limits.
        wanted = (model, size, settings, dict(os.environ))
        studio = await self._take_spare(wanted) or await self._load(model, size)
        self._settings[studio] = wanted
        return studio

    async def _take_spare(self, wanted: object) -> Studio | None:
        if not self._spare or self._settings[self._spare] != wanted:
            return None
        studio, self._spare = self._spare, None
        try:
            await studio.call("ready")
        except (CannotRunError, PageClosedError):
            await studio.close()
            return None
        return studio

    async def _keep_or_close(self, studio: Studio) -> None:
        unwanted: Studio | None = studio
        if studio.is_reusable:
            with suppress(CannotRunError, PageClosedError):
                await studio.call("clear")
                unwanted, self._spare = self._spare, studio
        if unwanted:
            await unwanted.close()

    async def _load(self, model: Mapping[str, Any], size: tuple[int, int]) -> Studio:
        require("playwright")
        from ..browser.launch import launcher
        from .headless import HeadlessStudio

        studio = HeadlessStudio(model)
        async with self._starting:
            self._launcher = self._launcher or await self._opened.enter_async_context(launcher())
            if not (self._browser and self._browser.is_connected()):
                self._browser = await self._launcher.browser(outlives_interrupt=True)
        return await studio.open(self._browser, size)

    def release(self, studio: Studio) -> Future[None] | None:
        """Does not wait, since the garbage collector may call it on any thread."""
        return self.start(self._keep_or_close(studio)) if self.process == os.getpid() else None

    def refusal(self) -> str | None:
        """Why the caller must not wait for the loop, which would never answer."""
        if self.process != os.getpid():
            return "This map belongs to another process. Make one in this process."
        if threading.current_thread() is self._thread:
            return "on_event cannot call a map. Call it once ask has returned."
        return None

    def _end(self) -> None:
        if self.process == os.getpid():
            with suppress(Exception, KeyboardInterrupt):
                self.start(self._opened.aclose()).result(_END_SECONDS)


_lock = threading.Lock()
_shared: Shared | None = None


def shared() -> Shared:
    """A forked process has none of its parent's threads, so it gets its own."""
    global _shared
    with _lock:
        if not _shared or _shared.process != os.getpid():
            _shared = Shared()
        return _shared
