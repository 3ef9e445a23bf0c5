"""What `--url` opens in place of the studio. Importing this needs Playwright."""

from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from ..browser.driver.conversation import Conversation
from ..browser.driver.driver import Driver
from ..browser.driver.session.app import App
from ..browser.driver.session.browsers import open_browsers
from ..browser.driver.session.setup import Setup
from ..browser.redaction import Redactor
from ..errors import CannotRunError, TurnError
from ..llm.api import connection_pool
from ..llm.failures import bad_key
from ..llm.limits import TurnLimits
from ..llm.model import Model
from ..llm.providers import Grant, Providers, with_environment
from ..protocol import Settings
from .options import model_settings
from .outcome import note


def setup_of(options: Namespace) -> Setup:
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


@asynccontextmanager
async def model_for(options: Namespace, limits: TurnLimits) -> AsyncIterator[Model]:
    """What was not chosen comes from the environment."""
    async with connection_pool() as pool:
        try:
            providers = Providers(with_environment(Settings(**model_settings(options))), None)
            endpoint = providers.resolve(Settings(), Grant(local=True, trusted=True))
            if endpoint.lacks_key:
                raise bad_key(endpoint)
        except (TurnError, ValueError) as error:
            raise CannotRunError(error) from None
        yield Model(endpoint, pool, limits)


@asynccontextmanager
async def driver_for(options: Namespace) -> AsyncIterator[Driver]:
    setup = setup_of(options)
    async with open_browsers(setup) as browsers, AsyncExitStack() as stack:
        app = App(browsers, setup, Redactor(), setup.url)
        stack.push_async_callback(app.close)
        driver = Driver(app)
        stack.push_async_callback(driver.close)
        await app.open(browsers.kept)
        await driver.start()
        yield driver


@asynccontextmanager
async def driven_app(options: Namespace) -> AsyncIterator[Conversation]:
    async with AsyncExitStack() as stack:
        asks = options.command == "ask"
        model = await stack.enter_async_context(model_for(options, TurnLimits())) if asks else None
        driver = await stack.enter_async_context(driver_for(options))
        yield Conversation(driver, model)
        if options.png:
            await driver.app.tab(0).screenshot(path=options.png, type="png")
            note(f"Wrote {options.png}")
