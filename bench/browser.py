from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

from tabwire.browser.program import ARGUMENTS, find_browser


@contextmanager
def chromium() -> Iterator[Browser]:
    """The browser that the commands would use, started as they start it."""
    with sync_playwright() as playwright:
        program = find_browser(playwright.chromium.executable_path)
        with playwright.chromium.launch(executable_path=program, args=ARGUMENTS) as browser:
            yield browser
