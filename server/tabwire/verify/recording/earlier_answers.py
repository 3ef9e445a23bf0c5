"""Keeps what a script will open or request after its input, as the server gave it before.

The untouched copy is shown these, or it would see what the input has saved on the server.
"""

from contextlib import suppress
from functools import partial
from typing import Any

from playwright.async_api import APIResponse, Error, Request, Response, Route

from tabwire.browser.driver.calls.errors import PageError
from tabwire.browser.driver.calls.page_call import PageCall, literal
from tabwire.browser.driver.methods.action import Action
from tabwire.browser.driver.methods.dispatch import perform
from tabwire.browser.driver.session.app import App
from tabwire.errors import CannotRunError

from ..origins import origin

_Answers = dict[tuple[str, str, bytes | None], dict[str, Any]]

_QUIET_SECONDS = 0.5
_DATA = ("document", "xhr", "fetch")


class EarlierAnswers:
    def __init__(self, copy: App, *, is_faithful: bool) -> None:
        self.is_faithful = is_faithful
        """Whether a new visit with the copy's logins is answered as the copy would be."""
        self.responses: dict[str, APIResponse] = {}
        """By the arguments of `request.get`."""
        self._copy = copy
        self._pages: dict[tuple[str, bool], tuple[str, _Answers]] = {}
        """By address and `has_logins`: where that led, and the answers that made the page."""

    async def keep(self, app: App, method: str, args: list[Any], *, opens_context: bool) -> None:
        """For a `goto` or a `request.get` that the script has yet to make."""
        with suppress(PageError, ValueError, LookupError):
            url = app.resolve(app.tabs[0], args[0])
            if origin(url) != origin(app.url):
                return
            if method == "goto":
                # A new context has none of the copy's logins, and so may get another page.
                for has_logins in (True, False) if opens_context else (True,):
                    await self._keep_page(url, has_logins=has_logins)
            elif literal(args) not in self.responses:
                call = PageCall(chain=[["request"]], method="get", args=[url, *args[1:]])
                self.responses[literal(args)] = await perform(Action(self._copy, call))

    def has(self, url: str) -> bool:
        return (url, True) in self._pages

    async def _keep_page(self, url: str, *, has_logins: bool) -> None:
        copy, key = self._copy, (url, has_logins)
        if key in self._pages or not self.is_faithful:
            return
        visit, answers = App(copy.browsers, copy.setup, copy.redactor, url), _Answers()
        try:
            logins = await copy.tabs[0].context.storage_state(indexed_db=True)
            with suppress(CannotRunError):
                await visit.open(
                    await visit.new_context(storage_state=logins if has_logins else None)
                )
                await visit.settle(_QUIET_SECONDS)
            for entry in list(visit.log.requests):
                if entry.response and entry["type"] in _DATA and "ms" in entry:
                    answers |= await _kept(entry.response)
        finally:
            await visit.close()
        # Playwright routes no request that follows a redirect.
        first = visit.first_response
        self._pages[key] = (first.url if first and first.request.redirected_from else url), answers

    async def prepare(self, goto: Action) -> None:
        """Each page is shown once, since one `goto` can change what the next one gets."""
        tab, (target, *options) = goto.tab, goto.call.args
        has_logins = tab.context is self._copy.tabs[0].context
        kept = self._pages.pop((self._copy.resolve(tab, target), has_logins), None)
        await tab.unroute(_any_address)
        if kept and self.is_faithful:
            url, answers = kept
            goto.call = goto.call.changed(args=[url, *options])
            await tab.route(_any_address, partial(_answer, answers))


def _any_address(_url: str) -> bool:
    """Unlike a glob, it is shared with no route of the script's, so it can be removed alone."""
    return True


async def _answer(answers: _Answers, route: Route, _request: Request) -> None:
    answer = answers.get(_key(route.request))
    with suppress(Error):
        await (route.fulfill(**answer) if answer else route.fallback())


async def _kept(response: Response) -> _Answers:
    """A refusal may be this visit's alone, so the copy must ask for itself."""
    with suppress(Error):
        if response.ok or response.status == 404:
            is_empty = response.headers.get("content-length") == "0"
            answer = {"status": response.status, "headers": response.headers}
            body = b"" if is_empty else await response.body()
            return {_key(response.request): {**answer, "body": body}}
    return {}


def _key(request: Request) -> tuple[str, str, bytes | None]:
    return request.method, request.url, request.post_data_buffer
