"""Gives the untouched copy the answers that the run's route handlers gave the app.

The handlers themselves are not called for it, since a script often counts their calls.
"""

import asyncio
from contextlib import suppress
from typing import Any

from playwright.async_api import Error, Request, Route

from tabwire.browser.driver.calls.page_call import Json
from tabwire.browser.driver.events.listeners import route_pattern
from tabwire.browser.driver.methods.action import Action
from tabwire.browser.driver.methods.dispatch import Operation

_POLL_SECONDS = 0.05
_POLLS = 20


class RouteReplay:
    def __init__(self) -> None:
        self.has_answered = False
        """Whether a handler has answered a GET, as it must for a page that loads to show it."""
        self.operations: dict[str, Operation] = {
            "route": self._route,
            "unroute": lambda action: action.subject.unroute(route_pattern(action)),
            "unrouteAll": lambda action: action.subject.unroute_all(behavior="ignoreErrors"),
        }
        self._answers: dict[tuple[str, str], asyncio.Future[tuple[str, Json]]] = {}

    def expect(self, request: Request) -> None:
        """A request that a handler holds back is held back from the copy too."""
        known = self._answers.get(_key(request))
        if not known or known.done():
            self._answers[_key(request)] = asyncio.Future()

    def note(self, action: Action) -> None:
        request = action.subject.request
        self.expect(request)
        self._answers[_key(request)].set_result((action.method.__name__, action.options()))
        self.has_answered |= request.method == "GET" and action.call.method in ("fulfill", "abort")

    async def _route(self, action: Action) -> None:
        wanted: Any = action.value(0)

        async def handle(route: Route) -> None:
            method, options = "fallback", Json()
            if not callable(wanted) or await wanted(route.request.url, as_url=True):
                for _ in range(_POLLS):
                    if answer := self._answers.get(_key(route.request)):
                        method, options = await answer
                        break
                    await asyncio.sleep(_POLL_SECONDS)
            with suppress(Error):
                await getattr(route, method)(**options)

        await action.subject.route(route_pattern(action), handle, **action.value(2) or {})


def _key(request: Request) -> tuple[str, str]:
    """A query often holds the time."""
    return request.method, request.url.partition("?")[0]
