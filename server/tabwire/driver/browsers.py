"""Starts or attaches the browsers of one driver, and ends only what it started."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Browser, BrowserContext, BrowserType, Error, Page

from .errors import CannotDriveError
from .fence import NO_DIRECT_UDP, fence
from .logins import keep_session_cookies
from .setup import Setup

_TAB_SECONDS = 2
_CONTEXT: dict[str, Any] = {"viewport": {"width": 1280, "height": 800}, "accept_downloads": False}


@dataclass(frozen=True)
class Browsers:
    app: Browser
    hidden: Browser
    """For the driver's own pages. It is the app's, unless a person sees or keeps that one."""
    kept: BrowserContext | None
    """The named profile, or that of the attached browser."""
    options: dict[str, Any]

    async def new_context(self) -> BrowserContext:
        return await self.app.new_context(**self.options)

    def are_running(self) -> bool:
        return self.app.is_connected() and self.hidden.is_connected()


@asynccontextmanager
async def open_browsers(
    chromium: BrowserType, program: str, arguments: list[str], setup: Setup
) -> AsyncIterator[Browsers]:
    async with AsyncExitStack() as stack:
        fenced: dict[str, Any] = {}
        if setup.only_hosts:
            fenced["proxy"] = stack.enter_context(fence(setup.only_hosts))
        args = [*arguments, *(NO_DIRECT_UDP if fenced else [])]

        async def launch(headless: bool) -> Browser:
            browser = await chromium.launch(
                executable_path=program, args=args, headless=headless, **fenced
            )
            stack.push_async_callback(close_quietly, browser)
            return browser

        try:
            app = hidden = await launch(headless=True)
            kept = None
            if setup.attach:
                app = await _attach(chromium, setup.attach)
                # For a browser that was attached, this only disconnects.
                stack.push_async_callback(close_quietly, app)
                kept = app.contexts[0]
            elif setup.profile:
                kept = await chromium.launch_persistent_context(
                    setup.profile_folder(),
                    executable_path=program,
                    args=args,
                    headless=not setup.headed,
                    **_CONTEXT,
                    **fenced,
                )
                stack.push_async_callback(close_quietly, kept)
                stack.push_async_callback(keep_session_cookies, kept)
                app = kept.browser or hidden
            elif setup.headed:
                app = await launch(headless=False)
        except Error:
            advice = "Set TABWIRE_BROWSER to a working Chromium or Chrome"
            advice += ", and see that no other browser has the profile open" * bool(setup.profile)
            advice += "; --headed also needs a screen" * setup.headed
            raise CannotDriveError(f"{program} would not start. {advice}.") from None
        yield Browsers(app, hidden, kept, {**_CONTEXT, **fenced})


async def _attach(chromium: BrowserType, address: str) -> Browser:
    try:
        url = address if "://" in address else f"http://{address}"
        return await chromium.connect_over_cdp(url, no_defaults=True)
    except Error:
        raise CannotDriveError(
            f"No browser answers at {address}. Start Chrome with --remote-debugging-port=9222 and "
            "a --user-data-dir of its own, then pass --attach 127.0.0.1:9222."
        ) from None


async def close_quietly(opened: Browser | BrowserContext | Page) -> None:
    """After a crash or Ctrl-C there is nothing left to close.

    Chromium can lose the request to close a tab that is just navigating, and never answer it.
    """
    with suppress(Exception):
        await asyncio.wait_for(opened.close(), _TAB_SECONDS if isinstance(opened, Page) else None)
