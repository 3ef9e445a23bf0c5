"""A second visit to the app, which is given all that the first is, except its input.

It does get the browser's echo of that input. What the first visit shows after input, and this one
does not, is then the app's response.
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

from tabwire.browser.driver.assertions.check import CheckRunner, lacks_element
from tabwire.browser.driver.assertions.expect import mismatch
from tabwire.browser.driver.calls.api import type_of
from tabwire.browser.driver.calls.errors import PageError
from tabwire.browser.driver.calls.page_call import PageCall, Script, ref_in
from tabwire.browser.driver.methods.action import Action, Callback
from tabwire.browser.driver.methods.dispatch import perform
from tabwire.browser.driver.methods.effects import effect_of, subject_type
from tabwire.browser.driver.methods.scripts import is_true
from tabwire.browser.driver.session.activity_log import RequestEntry
from tabwire.browser.driver.session.app import App, Evaluation, ask_hook
from tabwire.protocol import Report

from ..origins import origin
from ..steps import Finding
from .earlier_pages import EarlierPages
from .route_replay import RouteReplay

# On a busy machine, a shorter one would pass for a difference.
_TIMEOUT_MS = 1000
_LONGEST_LAG = 5
_NEEDS_IT_VISIBLE = (
    "click dblclick hover tap fill clear check uncheck setChecked selectOption dragTo"
)
# These differ after any input at all, if only by the focus, and a script takes them to look around.
_WHOLE_PAGE = ("snapshot", "content", "ariaSnapshot", "ariaSnapshotJSON")
_LOGS = ("console", "consoleMessages", "pageErrors", "requests", "dialogs")
_NOT_OF_THE_PAGE = ("APIRequestContext", "APIResponse", "Request", "Response")
_NONDETERMINISTIC = re.compile(r"\b(Date|performance|random|crypto)\b")
# What input changes with no help from the app, and the copy cannot be given.
_BROWSERS_OWN = re.compile(
    r":hover|:active|:focus-visible|:user-|getSelection|selection(Start|End)|userActivation|\.files"
    r"|scroll(X|Y|Top|Left)|page[XY]Offset|toBeInViewport|[bB]ounding|toHaveScreenshot"
)
_TEXTS = re.compile(r'"([^"]{4,})"|/([^/]{4,})/')
_LEAVES_ANSWERS = ("goto", "reload", "setViewportSize", "emulateMedia")
_OPENS_A_TAB = ("newTab", "newPage", "newContext")
_MISSING = object()


class NotOnCopyError(PageError):
    """The call is about an object that only the first visit has, so the copy cannot be asked."""


@dataclass
class _Reading:
    value: Any
    on_copy: Any
    is_whole_page: bool


class UntouchedCopy:
    def __init__(self, app: App, copy: App, lag: float) -> None:
        """The copy was loaded `lag` seconds after the app."""
        self.runner = CheckRunner(copy)
        self.routes = RouteReplay()
        self.has_input = False
        self.is_proven = False
        """Once it is, only checks are put to the copy, which spares the time."""
        self._app = app
        self._copy = copy
        self._lag = lag
        self._counterparts: dict[Any, Any] = {}
        self._readings: list[_Reading] = []
        self._events: list[Any] = []
        self._random_values: set[str] = set()
        """Those that differed between the visits before any input, such as a random id."""
        self._input_at = 0.0
        self._listens_from = 0.0
        """The copy's requests count from the first input, or else from the app's last load."""
        self._addresses_left: set[str] = set()
        self._has_new_mock = False
        self._earlier = EarlierPages(copy)
        self._earlier.is_faithful = not app.mocks
        self._before: dict[Frame, str] = {}
        """The state of each of the app's frames before it could get input."""
        self._text_before = self._text_on_copy = ""
        copy.handles.borrow = self._counterpart
        copy.set_timeout(_TIMEOUT_MS)

    async def before_input(self, destinations: list[str], opens_context: bool) -> None:
        """`destinations` are the addresses that the script has yet to open."""
        for target in destinations:
            with suppress(PageError, ValueError):
                url = self._app.resolve(self._app.tabs[0], target)
                await self._earlier.keep(url, has_logins=True)
                if opens_context:
                    await self._earlier.keep(url, has_logins=False)
        if not self.has_input:
            self.has_input = True
            await self._holds(self._looks_alike)
            self._input_at = self._listens_from = monotonic()
        elif not self.is_proven and len(self._app.tabs) > 1:
            self._before = (await _look(self._app))[0] | self._before

    async def before_load(self) -> None:
        """Input that has left no trace is forgotten: two loads may differ with none at all."""
        if self.has_input and not (self.is_proven or self._events):
            await self._app.settle()
            self.has_input = bool(self._sent()) or await self._has_changed()

    def _sent(self) -> list[RequestEntry]:
        """The app's requests since the input, and its sockets."""
        return [it for it in self._app.log.requests if it.began > self._input_at or not it.began]

    async def _has_changed(self) -> bool:
        now, _ = await _look(self._app)
        has_popup = len(self._app.tabs) > len(self._copy.tabs)
        return has_popup or any(now.get(frame) != state for frame, state in self._before.items())

    async def _looks_alike(self) -> bool:
        self._before, self._text_before = await _look(self._app)
        _, self._text_on_copy = await _look(self._copy)
        return self._text_before == self._text_on_copy

    async def evaluate(self, script: Script, args: list[Any]) -> Report:
        await self._show_echo()
        return await self.runner.evaluate(script, args)

    async def repeat(self, action: Action, result: Any) -> Any:
        """Whatever a script, an address or a mock brings about by itself then shows on both."""
        call, copy, began = action.call, self._copy, monotonic()
        self._has_new_mock |= subject_type(action) == "Clock"
        is_plain_tab = call.method in _OPENS_A_TAB and not call.args
        if effect_of(action) == "change" and not (call.method in _LEAVES_ANSWERS or is_plain_tab):
            self._earlier.is_faithful = False
        # A page that the script opens may need a proof of its own.
        self.is_proven &= call.method not in ("goto", *_OPENS_A_TAB)
        with suppress(PageError, Error):
            mirrored = await self._mirror(action)
            if call.method == "goto":
                self._listens_from, here, target = 0, mirrored.tab, call.argument(0)
                self._addresses_left.add(here.url)
                is_same = target != "about:blank" and copy.resolve(here, target) == here.url
                if is_same and await self._must_stay():
                    return None
                if subject_type(action) == "Page" and target and target != "about:blank":
                    await self._earlier.prepare(mirrored)
            answer = await perform(mirrored, self.routes.operations.get(call.method))
            if call.method in ("goto", "reload", "newTab", "newContext"):
                self._lag = monotonic() - began
                self._has_new_mock = self.routes.has_answered = False
            if type_of(result) in ("BrowserContext", "ElementHandle"):
                self._counterparts[result] = answer
            return answer
        return _MISSING

    async def revisit(self, action: Action) -> None:
        """Going back is repeated if it leads to a page that `goto` left, and not the input."""
        self._listens_from, here = 0, self._copy.addresses().get(action.call.tab, "")
        if action.call.method == "reload":
            is_repeated = not await self._must_stay()
        else:
            is_repeated = action.tab.url in self._addresses_left - {here}
            self._addresses_left.add(here)
        if is_repeated:
            await self.repeat(action, None)

    async def _must_stay(self) -> bool:
        """Whether a reload could show the copy what input has saved, and has no mock to show it."""
        await self._app.settle()
        has_saved = any(it["method"] != "GET" or it["type"] == "websocket" for it in self._sent())
        return self.has_input and has_saved and not (self._has_new_mock or self.routes.has_answered)

    async def lacks_target(self, action: Action) -> bool:
        """Whether the element that took this input is one that earlier input brought about."""
        if self.is_proven or not isinstance(action.subject, Locator):
            return False
        is_forced = any(
            isinstance(given, dict) and given.get("force") for given in action.call.args
        )
        needs_more = action.call.method in _NEEDS_IT_VISIBLE.split() and not is_forced

        async def is_there() -> bool:
            target = (await self._mirror(action)).subject.first
            if not needs_more:
                return bool(await target.count())
            may_be_off = action.call.method in ("hover", "dragTo")
            return bool(await target.is_visible() and (may_be_off or await target.is_enabled()))

        return await self._holds(is_there) is False and await self._is_telling(action.call)

    async def would_still_wait(self, action: Action, result: Any) -> bool:
        """Whether a wait that has ended would still go on at the copy."""
        method = action.call.method
        if method == "waitForSelector":
            await self._note_counterpart(action, result)
        if self.is_proven or not self.has_input:
            return False
        if method in ("waitForEvent", "waitForRequest", "waitForResponse", "waitForNavigation"):
            return await self._lacks_any([result or action.tab])
        if method not in ("waitFor", "waitForSelector", "waitForURL", "waitForFunction"):
            return False

        async def ends() -> bool:
            mirrored = await self._mirror(action)
            if method == "waitForFunction":
                return is_true((await perform(mirrored)).report.value)
            at = 0 if method == "waitFor" else 1
            options = {**(mirrored.call.argument(at) or {}), "timeout": _TIMEOUT_MS}
            mirrored.call = mirrored.call.changed(args=[*mirrored.call.args[:at], options])
            await perform(mirrored)
            return True

        return await self._holds(ends) is False and await self._is_telling(action.call)

    async def holds(self, action: Action) -> bool | None:
        """Whether an `expect` holds on the copy. None if that cannot be known."""

        async def matches() -> bool:
            return not await mismatch(await self._mirror(action), at_once=True)

        return await self._holds(matches)

    async def catch_up(self) -> None:
        """What the app does by itself, the copy does a little later."""
        if self.has_input and not self.is_proven:
            await asyncio.sleep(min(self._lag, _LONGEST_LAG))
            await self._copy.settle()

    async def weigh(self, finding: Finding, call: PageCall) -> None:
        """A difference by chance proves nothing, and a false finding voids an earlier proof."""
        if not finding.held:
            self.is_proven = False
        elif finding.held_untouched is False and not await self._is_telling(call):
            finding.held_untouched = None
        elif finding.reads_page:
            self.is_proven |= finding.held_untouched is False

    async def _is_telling(self, call: PageCall) -> bool:
        """Whether a difference at this call can only be the app's response."""
        code, ours, theirs = call.written(), self._text_before, self._text_on_copy
        # The visits can differ before any input, as when a setup's work succeeds only once.
        texts = ("".join(found) for found in _TEXTS.findall(code))
        if any(text in ours and text not in theirs for text in texts):
            return False
        if not self.has_input or any(value in code for value in self._random_values):
            return False
        is_in_doubt = ours != theirs or _BROWSERS_OWN.search(code)
        return not is_in_doubt or await self._has_changed()

    async def compare(self, action: Action, result: Any, on_copy: Any = None) -> None:
        """Notes what the copy gives for a reading. A script has been run there already."""
        method = action.call.method
        if method in ("$", "elementHandle"):
            await self._note_counterpart(action, result)
        is_outside = subject_type(action) in _NOT_OF_THE_PAGE
        if self.is_proven or is_outside or method in ("audit", "cookies", "storageState"):
            return
        if isinstance(result, Evaluation):
            if self.has_input and _NONDETERMINISTIC.search(action.call.written()):
                return
            value = result.report.value
            on_copy = on_copy.report.value if isinstance(on_copy, Evaluation) else _MISSING
        else:
            value = _comparable(method, result)
            try:
                on_copy = await self._read(action)
                if on_copy != value:
                    await self.catch_up()
                    on_copy = await self._read(action)
            except NotOnCopyError:
                return
        is_whole_page = method in _WHOLE_PAGE or (method in _LOGS and not action.call.args)
        if self.has_input:
            is_telling = on_copy == value or await self._is_telling(action.call)
            self._readings.append(_Reading(value, on_copy if is_telling else value, is_whole_page))
        elif on_copy not in (value, _MISSING) and len(text := str(value).strip()) > 3:
            self._random_values.add(text)

    def on_event(self, event: Any) -> None:
        if isinstance(event, Route):
            self.routes.expect(event.request)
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
        return False if differs or await self._lacks_any(self._events) else None

    def _addresses(self) -> list[_Reading]:
        """`page.url()` is answered without a call."""
        others = self._copy.addresses()
        urls = self._app.addresses().items() if self.has_input else ()
        return [_Reading(url, others.get(number, _MISSING), False) for number, url in urls]

    async def _lacks_any(self, events: list[Any]) -> bool:
        async def has_all() -> bool:
            return not any(map(self._is_missing_on_copy, events))

        return await self._holds(has_all) is False

    def _is_missing_on_copy(self, event: Any) -> bool:
        log, kind = self._copy.log, type_of(event)
        if kind in ("Request", "Response"):
            request = event if kind == "Request" else event.request
            sent = (entry for entry in log.requests if entry.began >= self._listens_from)
            made = {(entry["method"], urlsplit(entry["url"])[:3]) for entry in sent}
            return (request.method, urlsplit(request.url)[:3]) not in made
        if isinstance(event, ConsoleMessage | Error):
            text = event.text if isinstance(event, ConsoleMessage) else event.message
            return not any(text[:200] in entry["text"] for entry in log.console)
        if isinstance(event, Tab | Frame):
            return event.url not in [frame.url for tab in self._copy.tabs for frame in tab.frames]
        if kind == "Dialog":
            return not any(entry["message"] == event.message for entry in log.dialogs)
        return kind in ("Download", "FileChooser")

    async def _holds(self, probe: Callable[[], Awaitable[bool]]) -> bool | None:
        """None if the copy cannot be asked."""
        for is_last in (False, True):
            try:
                if await probe():
                    return True
            except NotOnCopyError:
                return None
            except (PageError, Error):
                pass
            if not is_last:
                await self.catch_up()
        return False

    async def _read(self, action: Action) -> Any:
        try:
            mirrored = await self._mirror(action)
            if not await lacks_element(mirrored):
                return _comparable(action.call.method, await perform(mirrored))
        except NotOnCopyError:
            raise
        except PageError:
            pass
        return _MISSING

    async def _note_counterpart(self, action: Action, element: Any) -> None:
        with suppress(PageError):
            mirrored = await self._mirror(action)
            if action.call.method == "waitForSelector":
                mirrored.call = mirrored.call.changed(method="$", args=mirrored.call.args[:1])
            if type_of(element) == "ElementHandle" and not await lacks_element(mirrored):
                self._counterparts[element] = await perform(mirrored)

    async def _mirror(self, action: Action) -> Action:
        call = await action.portable()
        if call.chain and ref_in(call.chain[0]):
            raise NotOnCopyError("The untouched copy has no such id.")
        await self._show_echo()
        if call.method == "waitForFunction":
            call = call.changed(method="evaluate")
        return Action(self._copy, call, action.callback)

    async def _show_echo(self) -> None:
        tabs = zip(self._app.tabs, self._copy.tabs, strict=False) if self.has_input else ()
        pairs = [pair for ours, its in tabs for pair in zip(ours.frames, its.frames, strict=False)]
        for frame, on_copy in pairs:
            # A frame that has not loaded would be waited for.
            is_alike = frame.url and origin(frame.url) == origin(on_copy.url)
            if is_alike and (echo := await ask_hook(frame, "echo")):
                await ask_hook(on_copy, "showEcho", echo)

    def _counterpart(self, number: int) -> Any:
        subject, app, copy = self._app.handles.get(number), self._app, self._copy
        with suppress(LookupError, ValueError):
            if isinstance(subject, Frame):
                tab = copy.tabs[app.tabs.index(subject.page)]
                return tab.frames[subject.page.frames.index(subject)]
            if isinstance(subject, BrowserContext):
                return copy.contexts()[app.contexts().index(subject)]
        if found := subject if type_of(subject) == "Browser" else self._counterparts.get(subject):
            return found
        raise NotOnCopyError("The untouched copy has no such object.")


async def _look(visit: App) -> tuple[dict[Frame, str], str]:
    """The state of each frame but those of other sites, and the text that they show."""
    own = (origin(visit.url), "about:blank", "about:srcdoc")
    frames = [frame for tab in visit.tabs for frame in tab.frames if origin(frame.url) in own]
    seen = {frame: await ask_hook(frame, "look") or ["", ""] for frame in frames}
    return {frame: it[0] for frame, it in seen.items()}, "".join(it[1] for it in seen.values())


def _comparable(method: str, result: Any) -> Any:
    """Entries of logs hold times, and handles are each visit's own."""
    if method in (*_LOGS, "$$", "elementHandles"):
        return [None] * len(result)
    return True if type_of(result).endswith(("Handle", "Frame", "Page", "Locator")) else result
