"""The logins of a named profile or an attached browser."""

import time
from contextlib import suppress
from typing import Any

from playwright.async_api import BrowserContext

_KEPT_SECONDS = 30 * 24 * 3600
_STORAGE = """({
  origin,
  localStorage: Object.entries(localStorage).map(([name, value]) => ({ name, value })),
})"""


async def keep_session_cookies(profile: BrowserContext) -> None:
    """Most logins are such cookies, which the browser would drop as it closes."""
    # After a crash or Ctrl-C there is no browser to ask.
    with suppress(Exception):
        expires = time.time() + _KEPT_SECONDS
        cookies = await profile.cookies()
        persistent: list[Any] = [{**c, "expires": expires} for c in cookies if c["expires"] < 0]
        await profile.add_cookies(persistent)


async def copy_logins(kept: BrowserContext, url: str) -> dict[str, Any]:
    """The cookies and that origin's local storage, as the `storage_state` of a new context.

    Playwright's own call knows only the origins that it has seen in a tab.
    """
    async with await kept.new_page() as tab:
        await tab.route("**/*", lambda route: route.fulfill(content_type="text/html", body=""))
        await tab.goto(url)
        return {"cookies": await kept.cookies(), "origins": [await tab.evaluate(_STORAGE)]}
