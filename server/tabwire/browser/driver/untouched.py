"""A second visit to the app, which is given all that the first is, except its input.

What the first visit shows after input, and this one does not, is what the input brought about.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, ConsoleMessage, Error, Frame, Locator, Route
from playwright.async_api import Page as Tab

from .acts import Act, Callback
from .api import type_of
from .app import App, Evaluation
from .assertions import mismatch
from .checks import Observer, lacks_element
from .errors import PageError
from .kinds import subject_type
from .operations import perform
from .page_calls import PageCall, ref_in
from .replays import Replays
from .scripts import is_true

_PATIENCE_MS = 500
_LONGEST_LAG = 2
_NEEDS_IT_VISIBLE = (
    "click dblclick hover tap fill clear check uncheck setChecked selectOption dragTo"
)
# These differ after any input at all, if only by the focus, and a script takes them to look around.
_WHOLE_PAGE = ("snapshot", "content", "ariaSnapshot", "ariaSnapshotJSON")
_LOGS = ("console", "consoleMessages", "pageErrors", "requests", "dialogs")
_NEVER_ALIKE = re.compile(r"\b(Date|performance|random|crypto)\b")
_MISSING = object()


class NoTwinError(PageError):
    """The call is about an object that only the first visit has, so the copy cannot be asked."""


@dataclass
class _Reading:
    value: Any
    on_copy: Any
    is_whole_page: bool


class Untouched:
    def __init__(self, app: App, copy: App, lag: float) -> None:
        """The copy was loaded `lag` seconds after the app."""
        self.observer = Observer(copy)
        self.replays = Replays()
        self.has_input = False
        self.is_proven = False
        """Once it is, only checks are put to the copy, which spares the time."""
        self._app = app
        self._copy = copy
        self._lag = lag
        self._twins: dict[Any, Any] = {}
        self._readings: list[_Reading] = []
        self._events: list[Any] = []
        self._own_values: set[str] = set()
        """Those that differed between the visits before any input, such as a random id."""
        self._requests_before = 0
        self._has_new_mock = False
        copy.handles.borrow = self._twin
        copy.set_patience(_PATIENCE_MS)

    def note_input(self) -> None:
        if not self.has_input:
            self._requests_before = len(self._copy.journal.requests)
        self.has_input = True

    async def repeat(self, act: Act, result: Any) -> Any:
        """Whatever a script, an address or a mock brings about by itself then shows on both."""
        call, copy, began = act.call, self._copy, monotonic()
        self._has_new_mock |= subject_type(act) == "Clock"
        with suppress(PageError, Error):
            twin = await self._act(act)
            if call.method == "waitForFunction":
                twin.call = twin.call.changed(method="evaluate")
            if call.method == "goto":
                self._requests_before = 0
                # Like a reload, this would show the copy what the input has saved on the server.
                target = call.argument(0)
                is_same = target != "about:blank" and copy.resolve(twin.tab, target) == twin.tab.url
                if is_same and self.has_input and not await self._is_stale():
                    return None
            answer = await perform(twin, self.replays.operations.get(call.method))
            if call.method in ("goto", "newTab", "newContext"):
                self._lag, self._has_new_mock = monotonic() - began, False
                self.replays.has_answered = False
            if type_of(result) in ("BrowserContext", "ElementHandle"):
                self._twins[result] = answer
            return answer
        return _MISSING

    async def revisit(self, act: Act) -> None:
        """The copy stays, unless it is a mock and not the input that the page may now show."""
        self._requests_before = 0
        if act.call.method == "reload" and (not self.has_input or await self._is_stale()):
            began = monotonic()
            await self.repeat(act, None)
            self._lag, self._has_new_mock = monotonic() - began, False
            self.replays.has_answered = False

    async def misses_target(self, act: Act) -> bool:
        """Whether the element that took this input is one that earlier input brought about."""
        if self.is_proven or not isinstance(act.subject, Locator):
            return False
        is_forced = any(isinstance(given, dict) and given.get("force") for given in act.call.args)
        needs_more = act.call.method in _NEEDS_IT_VISIBLE.split() and not is_forced

        async def is_there() -> bool:
            target = (await self._act(act)).subject.first
            if not needs_more:
                return bool(await target.count())
            may_be_off = act.call.method in ("hover", "dragTo")
            return bool(await target.is_visible() and (may_be_off or await target.is_enabled()))

        return await self._never(is_there)

    async def misses_wait(self, act: Act, result: Any) -> bool:
        """Whether a wait that has ended would still go on at the copy."""
        method = act.call.method
        if method == "waitForSelector":
            await self._note_twin(act, result)
        if self.is_proven or not self.has_input:
            return False
        if method in ("waitForEvent", "waitForRequest", "waitForResponse", "waitForNavigation"):
            return self._is_news(getattr(result, "subject", result) or act.tab)
        if method not in ("waitFor", "waitForSelector", "waitForURL", "waitForFunction"):
            return False

        async def ends() -> bool:
            twin = await self._act(act)
            if method == "waitForFunction":
                twin.call = twin.call.changed(method="evaluate")
                return is_true((await perform(twin)).report.value)
            at = 0 if method == "waitFor" else 1
            options = {**(twin.call.argument(at) or {}), "timeout": 100}
            twin.call = twin.call.changed(args=[*twin.call.args[:at], options])
            await perform(twin)
            return True

        return not self.is_chance(act.call) and await self._never(ends)

    async def holds(self, act: Act) -> bool | None:
        """Whether an `expect` holds on the copy. None if that cannot be known."""

        async def look(twin: Act) -> bool:
            return await mismatch(twin, at_once=True) is None

        try:
            return bool(await perform(await self._act(act), look))
        except NoTwinError:
            return None
        except PageError:
            return False

    async def catch_up(self) -> None:
        """What the app does by itself, the copy does a little later."""
        if self.has_input and not self.is_proven:
            await asyncio.sleep(min(self._lag, _LONGEST_LAG))
            await self._copy.settle()

    def is_chance(self, call: PageCall) -> bool:
        """Whether the call holds a value that would differ on the copy with no input at all."""
        text = call.written()
        return any(value in text for value in self._own_values)

    async def compare(self, act: Act, result: Any, on_copy: Any = None) -> None:
        """Notes what the copy gives for a reading. A script has been run there already."""
        method = act.call.method
        if method in ("$", "elementHandle"):
            await self._note_twin(act, result)
        is_outside = subject_type(act) in (
            "APIRequestContext",
            "APIResponse",
            "Request",
            "Response",
        )
        if self.is_proven or is_outside or method in ("audit", "cookies", "storageState"):
            return
        if isinstance(result, Evaluation):
            if self.has_input and _NEVER_ALIKE.search(act.call.written()):
                return
            value = result.report.value
            on_copy = on_copy.report.value if isinstance(on_copy, Evaluation) else _MISSING
        else:
            value = _comparable(method, result)
            try:
                on_copy = await self._read(act)
                if on_copy != value and self.has_input:
                    await self.catch_up()
                    on_copy = await self._read(act)
            except NoTwinError:
                return
        is_whole_page = method in _WHOLE_PAGE or (method in _LOGS and not act.call.args)
        if self.has_input:
            self._readings.append(_Reading(value, on_copy, is_whole_page))
        elif on_copy not in (value, _MISSING) and len(text := str(value).strip()) > 3:
            self._own_values.add(text)

    def hear(self, event: Any) -> None:
        if isinstance(event, Route):
            self.replays.expect(event.request)
        if self.has_input and not self.is_proven:
            self._events.append(event.request if isinstance(event, Route) else event)

    async def would_pass(self, received: list[Any], retry: Callback | None) -> bool | None:
        """Whether an assertion about a value of the run's would have held with no input.

        A value that is one of the readings is tried again as the copy gave it. Of any other it is
        only known whether something that the script has read or heard was different there.
        """
        readings = [*self._addresses(), *self._readings]
        source = next((r for r in reversed(readings) if [r.value] == received), None)
        if source and retry:
            if source in self._readings:
                self._readings.remove(source)
            if source.on_copy is _MISSING or source.on_copy == source.value:
                return source.on_copy is not _MISSING
            return bool(await retry(source.on_copy, as_test=True))
        differs = any(r.value != r.on_copy and not r.is_whole_page for r in self._readings)
        return False if differs or any(map(self._is_news, self._events)) else None

    def _addresses(self) -> list[_Reading]:
        """`page.url()` is answered without a call."""
        others = self._copy.addresses()
        urls = self._app.addresses().items() if self.has_input else ()
        return [_Reading(url, others.get(number, _MISSING), False) for number, url in urls]

    def _is_news(self, event: Any) -> bool:
        journal, kind = self._copy.journal, type_of(event)
        if kind in ("Request", "Response"):
            request = event if kind == "Request" else event.request
            sent = list(journal.requests)[self._requests_before :]
            made = {(entry["method"], urlsplit(entry["url"])[:3]) for entry in sent}
            return (request.method, urlsplit(request.url)[:3]) not in made
        if isinstance(event, ConsoleMessage | Error):
            text = event.text if isinstance(event, ConsoleMessage) else event.message
            return not any(text[:200] in entry["text"] for entry in journal.console)
        if isinstance(event, Tab | Frame):
            return event.url not in [frame.url for tab in self._copy.tabs for frame in tab.frames]
        if kind == "Dialog":
            return not any(entry["message"] == event.message for entry in journal.dialogs)
        return kind in ("Download", "FileChooser")

    async def _is_stale(self) -> bool:
        await self._app.settle()
        return self._has_new_mock or self.replays.has_answered

    async def _never(self, probe: Callable[[], Awaitable[bool]]) -> bool:
        for is_last in (False, True):
            try:
                if await probe():
                    return False
            except NoTwinError:
                return False
            except (PageError, Error):
                pass
            if not is_last:
                await self.catch_up()
        return True

    async def _read(self, act: Act) -> Any:
        try:
            twin = await self._act(act)
            if not await lacks_element(twin):
                return _comparable(act.call.method, await perform(twin))
        except NoTwinError:
            raise
        except PageError:
            pass
        return _MISSING

    async def _note_twin(self, act: Act, element: Any) -> None:
        with suppress(PageError):
            twin = await self._act(act)
            if act.call.method == "waitForSelector":
                twin.call = twin.call.changed(method="$", args=twin.call.args[:1])
            if type_of(element) == "ElementHandle" and not await lacks_element(twin):
                self._twins[element] = await perform(twin)

    async def _act(self, act: Act) -> Act:
        call = await act.lasting()
        if call.chain and ref_in(call.chain[0]):
            raise NoTwinError("The untouched copy has no such id.")
        return Act(self._copy, call, act.callback)

    def _twin(self, number: int) -> Any:
        subject, app, copy = self._app.handles.get(number), self._app, self._copy
        with suppress(LookupError, ValueError):
            if isinstance(subject, Frame):
                tab = copy.tabs[app.tabs.index(subject.page)]
                return tab.frames[subject.page.frames.index(subject)]
            if isinstance(subject, BrowserContext):
                return copy.contexts()[app.contexts().index(subject)]
        if twin := subject if type_of(subject) == "Browser" else self._twins.get(subject):
            return twin
        raise NoTwinError("The untouched copy has no such object.")


def _comparable(method: str, result: Any) -> Any:
    """Entries of logs hold times, and handles are each visit's own."""
    if method in (*_LOGS, "$$", "elementHandles"):
        return [None] * len(result)
    return True if type_of(result).endswith(("Handle", "Frame", "Page", "Locator")) else result
