"""The one way to start a browser. It ends only what it started. Importing it needs Playwright."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright
from playwright.async_api import Page as Tab

from ..errors import CannotRunError
from .allowed_hosts import NO_DIRECT_UDP, blocking_proxy
from .program import ARGUMENTS, find_browser

_TAB_SECONDS = 2
_Started = TypeVar("_Started", Browser, BrowserContext)


class Launcher:
    def __init__(self, playwright: Playwright, only_hosts: Sequence[str], stack: AsyncExitStack):
        self.playwright = playwright
        self._chromium = chromium = playwright.chromium
        self._stack = stack
        proxy = {"proxy": stack.enter_context(blocking_proxy(only_hosts))} if only_hosts else {}
        self.context_options: dict[str, Any] = {
            "viewport": {"width": 1280, "height": 800},
            "accept_downloads": False,
            **proxy,
        }
        self._options: dict[str, Any] = {
            "executable_path": find_browser(chromium.executable_path),
            "args": [*ARGUMENTS, *(NO_DIRECT_UDP if proxy else [])],
            **proxy,
        }

    async def browser(self, *, headed: bool = False, outlives_interrupt: bool = False) -> Browser:
        starting = self._chromium.launch(
            headless=not headed, handle_sigint=not outlives_interrupt, **self._options
        )
        return await self._started(starting, "", headed)

    async def profile(self, folder: Path, *, headed: bool) -> BrowserContext:
        options = {**self._options, **self.context_options, "headless": not headed}
        advice = ", and see that no other browser has the profile open"
        starting = self._chromium.launch_persistent_context(folder, **options)
        return await self._started(starting, advice, headed)

    async def attach(self, address: str) -> Browser:
        try:
            url = address if "://" in address else f"http://{address}"
            browser = await self._chromium.connect_over_cdp(url, no_defaults=True)
        except Error:
            raise CannotRunError(
                f"No browser answers at {address}. Start Chrome with --remote-debugging-port=9222 "
                "and a --user-data-dir of its own, then pass --attach 127.0.0.1:9222."
            ) from None
        # For a browser that was attached, this only disconnects.
        self._stack.push_async_callback(close_quietly, browser)
        return browser

    async def _started(self, starting: Awaitable[_Started], advice: str, headed: bool) -> _Started:
        try:
            started = await starting
        except Error:
            advice += "; --headed also needs a screen" if headed else ""
            raise CannotRunError(
                f"{self._options['executable_path']} would not start. Set TABWIRE_BROWSER to a "
                f"working Chromium or Chrome{advice}."
            ) from None
        self._stack.push_async_callback(close_quietly, started)
        return started


@asynccontextmanager
async def launcher(only_hosts: Sequence[str] = ()) -> AsyncIterator[Launcher]:
    """Raises CannotRunError, also for an error of Playwright's that leaves the block."""
    try:
        async with async_playwright() as playwright, AsyncExitStack() as stack:
            try:
                yield Launcher(playwright, only_hosts, stack)
            finally:
                # After Ctrl-C Playwright has already gone, leaving futures that complain.
                logging.getLogger("asyncio").setLevel(logging.CRITICAL)
    except Error as error:
        cause = error.message.splitlines()[0]
        raise CannotRunError(f"The browser failed ({cause}). Try again.") from None


async def close_quietly(opened: Browser | BrowserContext | Tab) -> None:
    """After a crash or Ctrl-C there is nothing left to close.

    Chromium can lose the request to close a tab that is just navigating, and never answer it.
    """
    with suppress(Exception):
        await asyncio.wait_for(opened.close(), _TAB_SECONDS if isinstance(opened, Tab) else None)
