"""The run's functions that the app sets off: listeners, the tests of waits, and route handlers."""

import asyncio
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from playwright.async_api import Dialog, Error, Route
from playwright.async_api import Page as Tab

from tabwire.background import Tasks

from ..calls.errors import PageError
from ..methods.action import Action, Callback
from ..methods.dispatch import Operation
from ..sandbox.realm import Realm, RealmLostError
from ..session.app import App

_EVENTS = {"waitForRequest": "request", "waitForResponse": "response"}


@dataclass(eq=False)
class Listener:
    subject: Any
    event: Any
    """For a route, its pattern."""
    function: Callback | None
    remove: Callable[[], Any]
    once: bool = False
    kind: Literal["listener", "wait", "route", "addition"] = "listener"
    run: int = 0


class Listeners:
    def __init__(self, app: App, realm: Realm) -> None:
        self.on_event: Callable[[Any], None] = lambda _: None
        """It is told of all that the run's code is given by an event."""
        self.active: list[Listener] = []
        self.run = 0
        """The number of the run in progress."""
        self._app = app
        self._realm = realm
        self._functions: dict[tuple[int, int], Callback] = {}
        self._tasks = Tasks()
        self.operations: dict[str, Operation] = {
            **dict.fromkeys(("on", "once"), self._listen),
            **dict.fromkeys(("off", "removeAllListeners", "unroute", "unrouteAll"), self._forget),
            **dict.fromkeys(("waitForEvent", *_EVENTS), self._wait),
            "waitForNavigation": self._wait_for_navigation,
            "route": self._route,
        }
        app.log.takes_downloads = lambda: any(it.event == "download" for it in self.active)

    def function(self, number: int) -> Callback:
        """It starts when it is called, whether or not Playwright waits for it."""

        def start(*args: Any, as_url: bool = False, as_test: bool = False) -> asyncio.Task[Any]:
            how = "url" if as_url else "test" if as_test else "call"
            return self._spawn(self._call_back(number, list(args), how))

        return self._functions.setdefault((self._realm.generation, number), start)

    def add(self, listener: Listener) -> Listener:
        listener.run = self.run
        self.active.append(listener)
        return listener

    async def withdraw(self, *, everything: bool) -> bool:
        """Removes the listeners of the present run, or of all. Says whether there were any."""
        chosen = [listener for listener in self.active if everything or listener.run == self.run]
        for listener in chosen:
            await self._remove(listener)
        return any(listener.kind != "wait" for listener in chosen)

    def for_dialog(self, dialog: Dialog) -> list[Listener]:
        """Newest first."""
        owners = (dialog.page, dialog.page and dialog.page.context)
        return [it for it in reversed(self.active) if it.event == "dialog" and it.subject in owners]

    def tell(self, listener: Listener, *args: Any) -> asyncio.Task[None]:
        if listener.once and listener in self.active:
            self.active.remove(listener)
            listener.remove()
        return self._spawn(self._tell(listener, args))

    async def _tell(self, listener: Listener, args: tuple[Any, ...]) -> None:
        assert listener.function
        if args and listener.kind != "wait":
            self.on_event(args[0])
        try:
            await listener.function(*args)
        except PageError as error:
            self._app.log.problems.append(f'The listener for "{listener.event}" threw: {error}')

    async def _call_back(self, number: int, args: list[Any], how: str) -> Any:
        try:
            return await self._realm.call_back(number, args, how)
        except RealmLostError:
            raise PageError("The page that held the function was lost.") from None
        except PageError as error:
            raise PageError(str(error), "Error") from None

    def _spawn(self, work: Any) -> asyncio.Task[Any]:
        task = self._tasks.start(work)
        task.add_done_callback(lambda _: task.cancelled() or task.exception())
        return task

    async def _remove(self, listener: Listener) -> None:
        if listener in self.active:
            self.active.remove(listener)
            with suppress(Error):
                if inspect.isawaitable(removal := listener.remove()):
                    await removal

    def _subscribe(self, subject: Any, event: str, function: Callback, **kind: Any) -> Listener:
        def on_event(*args: Any) -> None:
            self.tell(listener, *args)

        # Dialogs come by way of `for_dialog`, since one that no listener answers needs an answer.
        if event == "dialog":
            return self.add(Listener(subject, event, function, lambda: None, **kind))
        listener = Listener(
            subject, event, function, lambda: subject.remove_listener(event, on_event), **kind
        )
        subject.on(event, on_event)
        return self.add(listener)

    async def _listen(self, action: Action) -> None:
        event, function = str(action.call.args[0]), action.value(1)
        if not callable(function):
            raise ValueError("pass the event's name and a function")
        self._subscribe(action.subject, event, function, once=action.call.method == "once")

    async def _forget(self, action: Action) -> None:
        """With no event or pattern, it takes all listeners, or all routes."""
        method, function = action.call.method, action.value(1)
        kind = "route" if method.startswith("unroute") else "listener"
        wanted = None if method == "unrouteAll" else action.value(0)
        for it in list(self.active):
            is_named = wanted in (None, it.event) and function in (None, it.function)
            if it.subject is action.subject and it.kind == kind and is_named:
                await self._remove(it)

    async def _wait(self, action: Action) -> Any:
        call, subject = action.call, action.subject
        test: Any
        if event := _EVENTS.get(call.method):
            test, options = action.value(0), action.value(1) or {}
        else:
            event, given = str(call.args[0]), action.value(1) or {}
            options = {"predicate": given, **(action.value(2) or {})} if callable(given) else given
            test = options.get("predicate")
            event = "popup" if event == "page" and isinstance(subject, Tab) else event
        arrivals: asyncio.Queue[Any] = asyncio.Queue()
        listener = self._subscribe(subject, event, arrivals.put, kind="wait")
        milliseconds = options.get("timeout", self._app.timeout_ms)
        try:
            async with asyncio.timeout(milliseconds / 1000 or None):
                while not await self._passes(arrival := await arrivals.get(), test):
                    pass
        except TimeoutError:
            message = f'Timeout {milliseconds:g}ms exceeded while waiting for event "{event}"'
            raise PageError(f"{call.method}: {message}") from None
        finally:
            await self._remove(listener)
        return arrival

    async def _passes(self, arrival: Any, test: Any) -> bool:
        # In an attached browser, the person may open a tab too.
        if isinstance(arrival, Tab) and arrival not in self._app.tabs:
            if await arrival.opener() not in self._app.tabs:
                return False
            self._app.adopt(arrival)
        if callable(test):
            return bool(await test(arrival, as_test=True))
        return not test or bool(_anywhere(test).search(arrival.url))

    async def _wait_for_navigation(self, action: Action) -> Any:
        options = action.bound(action.subject.expect_navigation)
        if callable(options.get("url")):
            raise ValueError("for a function, use waitForURL")
        options["url"] = self._app.pattern(action.tab, options.get("url"))
        async with action.subject.expect_navigation(**options) as navigation:
            pass
        return await navigation.value

    async def _route(self, action: Action) -> None:
        options = action.options()
        wanted, function = options["url"], options["handler"]
        if not callable(function):
            raise ValueError("pass a pattern and a function")

        async def handle(route: Route) -> None:
            try:
                if not callable(wanted) or await wanted(route.request.url, as_url=True):
                    self.on_event(route)
                    await function(route, route.request)
                    return
            except PageError as error:
                url = route.request.url[:200]
                self._app.log.problems.append(f"The route's handler threw for {url}: {error}")
            with suppress(Error):
                await route.fallback()

        subject, pattern = action.subject, route_pattern(action)
        remove = partial(subject.unroute, pattern, handle)
        self.add(Listener(subject, wanted, function, remove, kind="route"))
        await subject.route(pattern, handle, times=options.get("times"))


def route_pattern(action: Action) -> Any:
    wanted = action.value(0)
    return "**/*" if callable(wanted) else action.app.pattern(action.app.tabs[0], wanted)


def _anywhere(wanted: str | re.Pattern[str]) -> re.Pattern[str]:
    """Text, or a glob, may be any part of the address."""
    if not isinstance(wanted, str):
        return wanted
    pattern = re.sub(r"(\\\*)+", ".*", re.escape(wanted.strip("*")))
    return re.compile(
        re.sub(r"\\\{([^{}]*,[^{}]*)\\\}", lambda c: f"({c[1].replace(',', '|')})", pattern)
    )
