"""The run's functions that the app sets off: listeners, the tests of waits, and route handlers."""

import asyncio
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Dialog, Error, Response, Route
from playwright.async_api import Page as Tab

from .acts import Act, Callback
from .app import App
from .errors import PageError
from .navigation import summarised
from .operations import Operation
from .realm import Realm, RealmLostError

_EVENTS = {"waitForRequest": "request", "waitForResponse": "response"}


@dataclass(eq=False)
class Hook:
    subject: Any
    event: str
    function: Callback | None
    remove: Callable[[], Any]
    once: bool = False
    is_wait: bool = False
    run: int = 0


class Listeners:
    def __init__(self, app: App, realm: Realm, heard: Callable[[Any], None]) -> None:
        """`heard` is told of all that the run's code is given by an event."""
        self.hooks: list[Hook] = []
        self.run = 0
        """The number of the run in progress."""
        self._app = app
        self._realm = realm
        self._heard = heard
        self._functions: dict[tuple[int, int], Callback] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self.operations: dict[str, Operation] = {
            **dict.fromkeys(("on", "once"), self._listen),
            **dict.fromkeys(("off", "removeAllListeners", "unroute", "unrouteAll"), self._forget),
            **dict.fromkeys(("waitForEvent", *_EVENTS), self._wait),
            "waitForNavigation": self._wait_for_navigation,
            "route": self._route,
        }
        app.journal.takes_downloads = lambda: any(h.event == "download" for h in self.hooks)

    def function(self, number: int) -> Callback:
        """It starts when it is called, whether or not Playwright waits for it."""

        def start(*args: Any, as_url: bool = False, as_test: bool = False) -> asyncio.Task[Any]:
            how = "url" if as_url else "test" if as_test else "call"
            return self._spawn(self._call_back(number, list(args), how))

        return self._functions.setdefault((self._realm.lives, number), start)

    def add(self, hook: Hook) -> Hook:
        hook.run = self.run
        self.hooks.append(hook)
        return hook

    async def withdraw(self, *, everything: bool) -> bool:
        """Removes the hooks of the present run, or of all. Says whether there were any."""
        chosen = [hook for hook in self.hooks if everything or hook.run == self.run]
        for hook in chosen:
            await self._remove(hook)
        return any(not hook.is_wait for hook in chosen)

    def for_dialog(self, dialog: Dialog) -> list[Hook]:
        """Newest first."""
        owners = (dialog.page, dialog.page and dialog.page.context)
        return [h for h in reversed(self.hooks) if h.event == "dialog" and h.subject in owners]

    def tell(self, hook: Hook, *args: Any) -> asyncio.Task[None]:
        if hook.once and hook in self.hooks:
            self.hooks.remove(hook)
            hook.remove()
        return self._spawn(self._tell(hook, args))

    async def _tell(self, hook: Hook, args: tuple[Any, ...]) -> None:
        assert hook.function
        if args and not hook.is_wait:
            self._heard(args[0])
        try:
            await hook.function(*args)
        except PageError as error:
            self._app.journal.problems.append(f'The listener for "{hook.event}" threw: {error}')

    async def _call_back(self, number: int, args: list[Any], how: str) -> Any:
        try:
            return await self._realm.call_back(number, args, how)
        except RealmLostError:
            raise PageError("The page that held the function was lost.") from None
        except PageError as error:
            raise PageError(str(error), "Error") from None

    def _spawn(self, work: Any) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: task.cancelled() or task.exception())
        return task

    async def _remove(self, hook: Hook) -> None:
        if hook in self.hooks:
            self.hooks.remove(hook)
            with suppress(Error):
                if inspect.isawaitable(removal := hook.remove()):
                    await removal

    def _hook(self, subject: Any, event: str, function: Callback, **kind: bool) -> Hook:
        def hear(*args: Any) -> None:
            self.tell(hook, *args)

        # Dialogs come by way of `for_dialog`, since one that no listener answers needs an answer.
        if event == "dialog":
            return self.add(Hook(subject, event, function, lambda: None, **kind))
        hook = Hook(subject, event, function, lambda: subject.remove_listener(event, hear), **kind)
        subject.on(event, hear)
        return self.add(hook)

    async def _listen(self, act: Act) -> None:
        event, function = str(act.call.args[0]), act.value(1)
        if not callable(function):
            raise ValueError("pass the event's name and a function")
        self._hook(act.subject, event, function, once=act.call.method == "once")

    async def _forget(self, act: Act) -> None:
        method = act.call.method
        wanted = None if method == "unrouteAll" else act.value(0)
        for hook in list(self.hooks):
            if method.startswith("unroute"):
                matches = hook.event == _routing(wanted) if wanted else hook.event[:6] == "route "
            else:
                matches = hook.event == wanted if wanted else " " not in hook.event
            is_it = hook.subject is act.subject and act.value(1) in (None, hook.function)
            if matches and is_it and not hook.is_wait:
                await self._remove(hook)

    async def _wait(self, act: Act) -> Any:
        call, subject = act.call, act.subject
        test: Any
        if event := _EVENTS.get(call.method):
            test, options = act.value(0), act.value(1) or {}
        else:
            event, options = str(call.args[0]), act.value(1) or act.value(2) or {}
            options = (
                {"predicate": options, **(act.value(2) or {})} if callable(options) else options
            )
            test = options.get("predicate")
            event = "popup" if event == "page" and isinstance(subject, Tab) else event
        arrivals: asyncio.Queue[Any] = asyncio.Queue()
        hook = self._hook(subject, event, arrivals.put, is_wait=True)
        milliseconds = options.get("timeout", self._app.patience_ms)
        try:
            async with asyncio.timeout(milliseconds / 1000 or None):
                while not await self._passes(arrival := await arrivals.get(), test):
                    pass
        except TimeoutError:
            message = f'Timeout {milliseconds:g}ms exceeded while waiting for event "{event}"'
            raise PageError(f"{call.method}: {message}") from None
        finally:
            await self._remove(hook)
        return summarised(arrival) if isinstance(arrival, Response) else arrival

    async def _passes(self, arrival: Any, test: Any) -> bool:
        # In an attached browser, the person may open a tab too.
        if isinstance(arrival, Tab) and arrival not in self._app.tabs:
            if await arrival.opener() not in self._app.tabs:
                return False
            self._app.adopt(arrival)
        if callable(test):
            return bool(await test(arrival, as_test=True))
        return not test or bool(_anywhere(test).search(arrival.url))

    async def _wait_for_navigation(self, act: Act) -> Any:
        options = act.bound(act.subject.expect_navigation)
        if callable(options.get("url")):
            raise ValueError("for a function, use waitForURL")
        options["url"] = self._app.pattern(act.tab, options.get("url"))
        async with act.subject.expect_navigation(**options) as navigation:
            pass
        return summarised(await navigation.value)

    async def _route(self, act: Act) -> None:
        options = act.bound(act.method)
        wanted, function = options["url"], options["handler"]
        if not callable(function):
            raise ValueError("pass a pattern and a function")

        async def handle(route: Route) -> None:
            try:
                if not callable(wanted) or await wanted(route.request.url, as_url=True):
                    self._heard(route)
                    await function(route, route.request)
                    return
            except PageError as error:
                url = route.request.url[:200]
                self._app.journal.problems.append(f"The route's handler threw for {url}: {error}")
            with suppress(Error):
                await route.fallback()

        subject, pattern = act.subject, route_pattern(act)
        self.add(
            Hook(subject, _routing(wanted), function, lambda: subject.unroute(pattern, handle))
        )
        await subject.route(pattern, handle, times=options.get("times"))


def route_pattern(act: Act) -> Any:
    wanted = act.value(0)
    return "**/*" if callable(wanted) else act.app.pattern(act.app.tabs[0], wanted)


def _routing(wanted: Any) -> str:
    return f"route {wanted!r}"


def _anywhere(wanted: str | re.Pattern[str]) -> re.Pattern[str]:
    """Text, or a glob, may be any part of the address."""
    if not isinstance(wanted, str):
        return wanted
    pattern = re.sub(r"(\\\*)+", ".*", re.escape(wanted.strip("*")))
    return re.compile(
        re.sub(r"\\\{([^{}]*,[^{}]*)\\\}", lambda c: f"({c[1].replace(',', '|')})", pattern)
    )
