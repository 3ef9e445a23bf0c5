"""What `--url` opens in place of the studio. Importing this needs Playwright."""

import asyncio
import logging
from argparse import Namespace
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from playwright.async_api import Error, async_playwright

from ..channel import PageClosedError
from ..driver.app import App
from ..driver.browsers import Browsers, open_browsers
from ..driver.conversation import Conversation, open_model
from ..driver.driver import Driver
from ..driver.errors import CannotDriveError
from ..driver.realm import Realms, open_realms
from ..driver.redaction import Redactor
from ..driver.setup import Setup
from ..failures import TurnError
from ..files import NOT_BUILT, STATIC
from ..limits import Limits
from ..model import Model
from ..protocol import Settings
from .browser import ARGUMENTS, find_browser
from .headless import Page, check_files
from .outcome import FAILED, WENT_WELL, CannotRunError, note


def setup_of(options: Namespace) -> Setup:
    try:
        return Setup(
            options.url,
            seconds=options.timeout or Setup.seconds,
            only_hosts=options.only_host,
            uploads=options.open,
            profile=options.profile,
            attach=options.attach,
            headed=options.headed,
            out=options.out,
        )
    except CannotDriveError as error:
        raise CannotRunError(error) from None


@asynccontextmanager
async def browsers_for(setup: Setup) -> AsyncIterator[tuple[Browsers, Realms]]:
    if not (STATIC / "driver").is_dir():
        raise CannotRunError(NOT_BUILT)
    try:
        async with async_playwright() as playwright:
            chromium = playwright.chromium
            program = find_browser(chromium.executable_path)
            async with (
                open_browsers(chromium, program, ARGUMENTS, setup) as browsers,
                open_realms(browsers.hidden) as realms,
            ):
                try:
                    yield browsers, realms
                finally:
                    # After Ctrl-C Playwright has already gone, leaving futures that complain.
                    logging.getLogger("asyncio").setLevel(logging.CRITICAL)
    except CannotDriveError as error:
        raise CannotRunError(error) from None
    except Error as error:
        cause = error.message.splitlines()[0]
        raise CannotRunError(f"The browser failed ({cause}). Try again.") from None


@asynccontextmanager
async def model_for(options: Namespace, limits: Limits) -> AsyncIterator[Model]:
    chosen = {name: vars(options)[name] for name in ("model", "base_url", "provider", "effort")}
    try:
        async with open_model(Settings(**chosen), limits) as model:
            yield model
    except TurnError as error:
        raise CannotRunError(error) from None


@asynccontextmanager
async def driver_for(options: Namespace) -> AsyncIterator[Driver]:
    setup = setup_of(options)
    async with browsers_for(setup) as (browsers, realms), AsyncExitStack() as stack:
        app = App(browsers, setup, Redactor(), setup.url)
        stack.push_async_callback(app.close)
        driver = Driver(app, realms)
        stack.push_async_callback(driver.close)
        await app.open(browsers.kept)
        await driver.start()
        yield driver


def for_each(
    options: Namespace, texts: list[str], carry_out: Callable[[Page, str], Awaitable[bool]]
) -> int:
    """`run` and `ask`."""

    async def work() -> int:
        async with AsyncExitStack() as stack:
            asks = options.command == "ask"
            model = await stack.enter_async_context(model_for(options, Limits())) if asks else None
            driver = await stack.enter_async_context(driver_for(options))
            page = Conversation(driver, model)
            results = [await carry_out(page, text) for text in texts]
            if options.png:
                await driver.app.tab(0).screenshot(path=options.png, type="png")
                note(f"Wrote {options.png}")
        return WENT_WELL if all(results) else FAILED

    check_files(options)
    try:
        return asyncio.run(work())
    except PageClosedError:
        raise CannotRunError("The browser closed or crashed. Try again.") from None
