"""Puts to the untouched copy what the script asks of the app. A difference is a response."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Error, Locator, Response

from tabwire.browser.driver.assertions.check import lacks_element
from tabwire.browser.driver.assertions.expect import mismatch
from tabwire.browser.driver.calls.api import type_of
from tabwire.browser.driver.calls.errors import PageError
from tabwire.browser.driver.methods.action import Action, Callback
from tabwire.browser.driver.methods.dispatch import perform
from tabwire.browser.driver.methods.effects import subject_type
from tabwire.browser.driver.methods.scripts import is_true
from tabwire.browser.driver.session.app import Evaluation

from ..steps import ABOUT_SELECTION
from .untouched_copy import TIMEOUT_MS, NotOnCopyError, UntouchedCopy

_NEEDS_IT_ENABLED = "click dblclick tap fill clear check uncheck setChecked selectOption"
# These differ after any input at all, if only by the focus, and a script takes them to look around.
_WHOLE_PAGE = ("snapshot", "content", "ariaSnapshot", "ariaSnapshotJSON")
_LOGS = ("console", "consoleMessages", "pageErrors", "requests", "dialogs")
_NONDETERMINISTIC = re.compile(r"\b(Date|performance|random|crypto)\b")
# What input changes with no help from the app, and the copy cannot be given.
_BROWSERS_OWN = re.compile(
    rf":hover|:active|:focus-visible|:user-|{ABOUT_SELECTION.pattern}|userActivation"
    r"|\.files(\?\.)?\[|toHaveScreenshot"
)
_TEXTS = re.compile(r'"([^"]{4,})"|/([^/]{4,})/')
_TRAFFIC = re.compile(r"request|response|\bload\b|domcontentloaded|navigat", re.I)
_ABOUT_TRAFFIC = re.compile(r"(?<!page)\.(status|ok|url|method|headers|postData)\w*\(")
_MISSING = object()


@dataclass
class _Reading:
    value: Any
    on_copy: Any
    is_whole_page: bool = False

    def differs(self, received: list[Any]) -> bool:
        """If an assertion got the text of one member, the other members do not count."""
        if isinstance(self.value, dict) and isinstance(self.on_copy, dict):
            used = [k for k, it in self.value.items() if isinstance(it, str) and [it] == received]
            if used:
                return any(self.value[key] != self.on_copy.get(key) for key in used)
        return self.value != self.on_copy and not self.is_whole_page


class Comparison:
    def __init__(self, copy: UntouchedCopy, is_proven: Callable[[], bool]) -> None:
        """Once a response `is_proven`, only assertions are put to the copy, to spare the time."""
        self.copy = copy
        self._is_proven = is_proven
        self._readings: list[_Reading] = []
        self._random_values: set[str] = set()
        """Those that differed between the visits before any input, such as a random id."""
        self._has_new_traffic = False
        """Whether a wait has given a request or a load that the copy lacks."""
        self._read_traffic_last = False

    async def lacks_target(self, action: Action) -> bool:
        """Whether the element that took this input is one that earlier input brought about."""
        method, args = action.call.method, action.call.args
        is_forced = any(isinstance(given, dict) and given.get("force") for given in args)

        async def is_there() -> bool:
            target = (await self.copy.mirror(action)).subject.first
            if method in _NEEDS_IT_ENABLED.split() and not is_forced:
                return bool(await target.is_visible() and await target.is_enabled())
            needs_to_show = method in ("hover", "dragTo") and not is_forced
            return bool(await (target.is_visible() if needs_to_show else target.count()))

        return isinstance(action.subject, Locator) and await self._differs(action, is_there)

    async def would_still_wait(self, action: Action, result: Any) -> bool:
        """Whether a wait that has ended would still go on at the copy."""
        method = action.call.method
        if method == "waitForSelector":
            await self._note_counterpart(action, result)
        if self._is_proven() or not self.copy.before_first:
            return False
        if method in ("waitForEvent", "waitForRequest", "waitForResponse", "waitForNavigation"):
            is_new = await self._lacks_any([result or action.tab])
            if not _TRAFFIC.search(action.call.args[0] if method == "waitForEvent" else method):
                return is_new
            # A form that is refused is sent too, so only an assertion about this shows a response.
            self._has_new_traffic |= is_new
            self._read_traffic_last = True
            return False

        async def ends() -> bool:
            mirrored = await self.copy.mirror(action)
            if method == "waitForFunction":
                return is_true((await perform(mirrored)).report.value)
            at = 0 if method == "waitFor" else 1
            options = {**(mirrored.call.argument(at) or {}), "timeout": TIMEOUT_MS}
            mirrored.call = mirrored.call.changed(args=[*mirrored.call.args[:at], options])
            await perform(mirrored)
            return True

        is_for_state = method in ("waitFor", "waitForSelector", "waitForURL", "waitForFunction")
        return is_for_state and await self._differs(action, ends)

    def note_opening(self, answer: Any, on_copy: Any) -> None:
        """Takes what `goto` gave in each visit."""
        self._has_new_traffic = False
        has_both = isinstance(answer, Response) and isinstance(on_copy, Response)
        if has_both and self.copy.before_first and answer.status != on_copy.status:
            self._readings.append(_Reading(answer.status, on_copy.status))

    async def holds(self, action: Action) -> bool | None:
        """Whether an `expect` holds on the copy. None if that cannot be known."""

        async def matches() -> bool:
            return not await mismatch(await self.copy.mirror(action), at_once=True)

        return await self._holds(matches)

    async def catch_up(self) -> None:
        if self.copy.before_first and not self._is_proven():
            await self.copy.catch_up()

    async def is_telling(self, action: Action) -> bool:
        """Whether a difference at this call can only be the app's response."""
        code, before = action.call.written(), self.copy.before_first
        if not before or _BROWSERS_OWN.search(code) or any(v in code for v in self._random_values):
            return False
        # The visits can differ before any input, as when a setup's work succeeds only once.
        texts = ("".join(found) for found in _TEXTS.findall(code))
        if any(text in before.text and text not in self.copy.text for text in texts):
            return False
        was_alike = before.text == self.copy.text and not self.copy.chance.is_named_in(code)
        return was_alike or await before.has_changed()

    async def compare(self, action: Action, result: Any, on_copy: Any) -> None:
        """Notes what the copy gives for a reading. A script has been run there already."""
        method, has_input = action.call.method, self.copy.before_first
        if method in ("$", "elementHandle"):
            await self._note_counterpart(action, result)
        if type_of(result) == "APIResponse":
            earlier = await self.copy.answer_to(action, result)
            if earlier and earlier.status != result.status:
                self._readings.append(_Reading(result.status, earlier.status))
        self._read_traffic_last = subject_type(action) in ("Request", "Response")
        is_outside = self._read_traffic_last or subject_type(action) == "APIRequestContext"
        if self._is_proven() or is_outside or method in ("audit", "cookies", "storageState"):
            return
        if isinstance(result, Evaluation):
            if has_input and _NONDETERMINISTIC.search(action.call.written()):
                return
            value = result.report.value
            on_copy = on_copy.report.value if isinstance(on_copy, Evaluation) else _MISSING
        else:
            value = _comparable(method, result)

            async def is_same() -> bool:
                nonlocal on_copy
                on_copy, mirrored = _MISSING, await self.copy.mirror(action)
                if not await lacks_element(mirrored):
                    on_copy = _comparable(method, await perform(mirrored))
                return bool(on_copy == value)

            on_copy = _MISSING
            if await self._holds(is_same) is None:
                return
        is_whole_page = method in _WHOLE_PAGE or (method in _LOGS and not action.call.args)
        if has_input:
            differs = on_copy != value and not self.copy.chance.explains(value, on_copy)
            is_telling = differs and await self.is_telling(action)
            self._readings.append(_Reading(value, on_copy if is_telling else value, is_whole_page))
        elif on_copy not in (value, _MISSING) and len(text := str(value).strip()) > 3:
            self._random_values.add(text)

    async def would_pass(
        self, code: str, received: list[Any], retry: Callback | None
    ) -> bool | None:
        """Whether an assertion about a value of the run's would have held with no input.

        A value that is one of the readings is tried again as the copy gave it. Of any other it is
        only known whether something that the script has read or heard was different there.
        """
        # `page.url()` is answered without a call.
        ours, theirs = self.copy.app.addresses(), self.copy.visit.addresses()
        readings = [_Reading(ours[tab], theirs.get(tab, _MISSING)) for tab in ours] + self._readings
        source = next((r for r in reversed(readings) if [r.value] == received), None)
        if source and retry:
            if source in self._readings:
                self._readings.remove(source)
            if source.on_copy is _MISSING or source.on_copy == source.value:
                return source.on_copy is not _MISSING
            return bool(await retry(source.on_copy, as_test=True))
        differs = any(reading.differs(received) for reading in self._readings)
        if self._read_traffic_last or _ABOUT_TRAFFIC.search(code):
            differs |= self._has_new_traffic
        return False if differs or await self._lacks_any(self.copy.events) else None

    async def _lacks_any(self, events: list[Any]) -> bool:
        async def has_all() -> bool:
            return not any(map(self.copy.lacks, events))

        return await self._holds(has_all) is False

    async def _differs(self, action: Action, probe: Callable[[], Awaitable[bool]]) -> bool:
        return await self._holds(probe) is False and await self.is_telling(action)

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

    async def _note_counterpart(self, action: Action, element: Any) -> None:
        with suppress(PageError):
            mirrored = await self.copy.mirror(action)
            if action.call.method == "waitForSelector":
                mirrored.call = mirrored.call.changed(method="$", args=mirrored.call.args[:1])
            if type_of(element) == "ElementHandle" and not await lacks_element(mirrored):
                self.copy.counterparts[element] = await perform(mirrored)


def _comparable(method: str, result: Any) -> Any:
    """Entries of logs hold times, and handles are each visit's own."""
    if method in (*_LOGS, "$$", "elementHandles"):
        return [None] * len(result)
    return True if type_of(result).endswith(("Handle", "Frame", "Page", "Locator")) else result
