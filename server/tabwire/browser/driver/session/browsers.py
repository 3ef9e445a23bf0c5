"""The browsers of one driver: the app's, and the one that holds the driver's own pages."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Browser, BrowserContext, Playwright

from tabwire.browser.launch import launcher
from tabwire.errors import CannotRunError
from tabwire.static_files import NOT_BUILT, STATIC

from ..calls.page_call import camel
from ..sandbox.server import RealmServer, serve_realms
from .logins import keep_session_cookies
from .setup import Setup


@dataclass(frozen=True)
class Browsers:
    app: Browser
    hidden: Browser
    """For the driver's own pages. It is the app's, unless a person sees or keeps that one."""
    kept: BrowserContext | None
    """The named profile, or that of the attached browser."""
    options: dict[str, Any]
    playwright: Playwright
    realms: RealmServer

    @property
    def devices(self) -> dict[str, Any]:
        named = self.playwright.devices.items()
        return {name: {camel(key): it for key, it in device.items()} for name, device in named}

    async def new_context(self, **options: Any) -> BrowserContext:
        return await self.app.new_context(**{**self.options, **options})

    def are_running(self) -> bool:
        return self.app.is_connected() and self.hidden.is_connected()


@asynccontextmanager
async def open_browsers(setup: Setup) -> AsyncIterator[Browsers]:
    if not (STATIC / "driver").is_dir():
        raise CannotRunError(NOT_BUILT)
    async with launcher(setup.only_hosts) as launch, AsyncExitStack() as stack:
        launch.context_options["accept_downloads"] = True
        app = hidden = await launch.browser()
        kept = None
        if setup.attach:
            app = await launch.attach(setup.attach)
            kept = app.contexts[0]
        elif setup.profile:
            kept = await launch.profile(setup.profile_folder(), headed=setup.headed)
            stack.push_async_callback(keep_session_cookies, kept)
            app = kept.browser or hidden
        elif setup.headed:
            app = await launch.browser(headed=True)
        realms = await stack.enter_async_context(serve_realms(hidden))
        yield Browsers(app, hidden, kept, launch.context_options, launch.playwright, realms)
