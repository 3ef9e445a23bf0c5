import os
import re
from collections.abc import Callable, Iterator
from typing import Any

import pytest
from playwright.sync_api import Browser, Playwright, sync_playwright

from tabwire import Limits
from tabwire.browser.program import ARGUMENTS, find_browser
from tabwire.commands.site import build_site
from tests.support.provider import Provider
from tests.support.server import Server

pytest_plugins = ["tests.support.scheduling"]


def pytest_configure() -> None:
    """No test may find the developer's own key, provider or limits."""
    for name in list(os.environ):
        if re.match(
            r"OPENAI_|ANTHROPIC_|TABWIRE_(?!BROWSER)|.*_(API_KEY|BASE_URL|CUSTOM_HEADERS)$", name
        ):
            del os.environ[name]


@pytest.fixture
def provider() -> Iterator[Provider]:
    provider = Provider()
    yield provider
    provider.close()


@pytest.fixture
def serve(provider: Provider) -> Iterator[Callable[..., Server]]:
    """Starts a studio server whose provider is the scripted one. Takes the options of Bridge."""
    servers: list[Server] = []

    def start(port: int = 0, **options: Any) -> Server:
        defaults = {"base_url": provider.url, "model": "scripted"}
        options.setdefault("limits", Limits(retry_seconds=0.01))
        servers.append(Server(build_site(**{**defaults, **options}), port))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(serve: Callable[..., Server]) -> Server:
    """It has no key of its own. For one that has: `serve(api_key="...")`."""
    return serve()


@pytest.fixture(scope="session")
def playwright() -> Iterator[Playwright]:
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def chromium(playwright: Playwright) -> str:
    """The path of the program."""
    return find_browser(playwright.chromium.executable_path)


@pytest.fixture(scope="session")
def browser(playwright: Playwright, chromium: str) -> Iterator[Browser]:
    browser = playwright.chromium.launch(executable_path=chromium, args=ARGUMENTS)
    yield browser
    browser.close()
