"""A second visit to the app, which is given all that the first is, except its input.

It does get the browser's echo of that input: the typed text, the focus and the scrolling.
"""

import asyncio
import re
from contextlib import suppress
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import APIResponse, BrowserContext, ConsoleMessage, Error, Frame, Route

from tabwire.browser.driver.assertions.check import CheckRunner
from tabwire.browser.driver.calls.api import type_of
from tabwire.browser.driver.calls.errors import PageError
from tabwire.browser.driver.calls.page_call import Script, literal, ref_in
from tabwire.browser.driver.methods.action import Action
from tabwire.browser.driver.methods.dispatch import perform
from tabwire.browser.driver.methods.effects import effect_of, subject_type
from tabwire.browser.driver.session.app import App, ask_hook
from tabwire.protocol import Report

from ..origins import origin
from ..steps import Step
from .baseline import Baseline
from .chance import Chance
from .earlier_answers import EarlierAnswers
from .kinds import is_press
from .route_replay import RouteReplay

TIMEOUT_MS = 1000
"""On a busy machine, a shorter one would pass for a difference."""

_LONGEST_LAG = 5
_ABOUT_SCROLLING = re.compile(
    r"scroll(X|Y|Top|Left)|page[XY]Offset|Viewport\b|[bB]ounding|ClientRects|FromPoint|Intersection"
)
_LEAVES_ANSWERS = ("goto", "reload", "setViewportSize", "emulateMedia")
_SCROLLS_AT_ONCE = ("hover", "move", "wheel", "scroll", "scrollIntoViewIfNeeded")
_OPENS_A_TAB = ("newTab", "newPage", "newContext")


class NotOnCopyError(PageError):
    """The call is about an object that only the first visit has, so the copy cannot be asked."""


class UntouchedCopy:
    def __init__(self, app: App, visit: App, lag: float) -> None:
        """The copy's `visit` was loaded `lag` seconds after the app."""
        self.app, self.visit = app, visit
        self.runner = CheckRunner(visit)
        self.routes = RouteReplay()
        self.earlier = EarlierAnswers(visit, is_faithful=not app.mocks)
        self.counterparts: dict[Any, Any] = {}
        """For an object of the first visit, the copy's."""
        self.before_first: Baseline | None = None
        """The app before its first input, if there has been any."""
        self.text = ""
        """What the copy showed then."""
        self.chance = Chance()
        self.events: list[Any] = []
        """Those that the script has been given since."""
        self._before_last: Baseline | None = None
        self._lag = lag
        self._listens_from = 0.0
        """The copy's requests count from the first input, or else from the app's last load."""
        self._addresses_left: set[str] = set()
        self._has_new_mock = False
        self._may_be_scrolling = False
        """The browser scrolls smoothly for keys and the focus, and so past the next input."""
        visit.handles.borrow = self._counterpart
        visit.set_timeout(TIMEOUT_MS)

    @property
    def follows_input(self) -> bool:
        """Whether other input came before the last."""
        return self.before_first is not self._before_last

    async def before_input(self, action: Action) -> None:
        call = action.call
        self._may_be_scrolling |= not (is_press(call) or call.method in _SCROLLS_AT_ONCE)
        await ask_hook(action.tab, "drawn")
        await ask_hook(action.tab, "expectInput", is_press(call) and not self._may_be_scrolling)
        now = await Baseline.of(self.app)
        if not self.before_first:
            self.text = (await Baseline.of(self.visit)).text
            if self.text != now.text:
                await self.catch_up()
                now, self.text = await Baseline.of(self.app), (await Baseline.of(self.visit)).text
            self.chance = await Chance.between(self.app, self.visit)
            self.before_first, self._listens_from = now, monotonic()
        self.before_first.states.update(now.states | self.before_first.states)
        self._before_last = now

    async def before_load(self, action: Action, step: Step) -> None:
        """Input that has left no trace is forgotten: two loads may differ with none at all."""
        first, last = self.before_first, self._before_last
        # At a second load, what has changed is the first one's doing.
        self._before_last = None
        if not first or not last:
            return
        step.follows_change = await last.has_sent() or await last.has_changed()
        # An address that the script could not know before the input is that input's result.
        url = action.call.argument(0)
        is_new = url in self.app.addresses().values() and url not in last.addresses.values()
        step.responded = is_new and not self.earlier.has(url)
        has_popup = len(self.app.tabs) > len(self.visit.tabs)
        is_known = step.follows_change or has_popup or self.events
        if not (is_known or await first.has_sent() or await first.has_changed()):
            self.before_first = None

    def on_event(self, event: Any) -> None:
        if isinstance(event, Route):
            self.routes.expect(event := event.request)
        if self.before_first:
            self.events.append(event)

    def lacks(self, event: Any) -> bool:
        log, tabs, kind = self.visit.log, self.visit.tabs, type_of(event)
        if kind in ("Request", "Response"):
            request = event if kind == "Request" else event.request
            sent = (entry for entry in log.requests if entry.began >= self._listens_from)
            made = {(entry["method"], urlsplit(entry["url"])[:3]) for entry in sent}
            return (request.method, urlsplit(request.url)[:3]) not in made
        if isinstance(event, ConsoleMessage | Error):
            text = event.text if isinstance(event, ConsoleMessage) else event.message
            return not any(text[:200] in entry["text"] for entry in log.console)
        if kind in ("Page", "Frame"):
            return event.url not in [frame.url for tab in tabs for frame in tab.frames]
        if kind == "Dialog":
            return not any(entry["message"] == event.message for entry in log.dialogs)
        return kind in ("Download", "FileChooser")

    async def answer_to(self, request: Action, response: APIResponse) -> APIResponse | None:
        """The copy's is the one from before the input. Only a save can have made them differ."""
        is_alike = self.earlier.is_faithful and request.subject is self.app.tabs[0].request
        if is_alike and await self._has_saved():
            self.counterparts[response] = self.earlier.responses.get(literal(request.call.args))
        return self.counterparts.get(response)

    async def _has_saved(self) -> bool:
        return bool(self.before_first and await self.before_first.has_sent(to_save=True))

    async def evaluate(self, script: Script, args: list[Any]) -> Report:
        await self._show_echo(str(script))
        return await self.runner.evaluate(script, args)

    async def catch_up(self) -> None:
        """What the app does by itself, the copy does a little later."""
        await asyncio.sleep(min(self._lag, _LONGEST_LAG))
        await self.visit.settle()

    async def repeat(self, action: Action, result: Any) -> Any:
        """Whatever a script, an address or a mock brings about by itself then shows on both."""
        call, began = action.call, monotonic()
        self._has_new_mock |= subject_type(action) == "Clock"
        is_plain_tab = call.method in _OPENS_A_TAB and not call.args
        if effect_of(action) == "change" and not (call.method in _LEAVES_ANSWERS or is_plain_tab):
            self.earlier.is_faithful = False
        with suppress(PageError, Error):
            mirrored = await self.mirror(action)
            if call.method == "goto":
                self._listens_from, here, target = 0, mirrored.tab, call.argument(0)
                self._addresses_left.add(here.url)
                is_web = target != "about:blank"
                if is_web and self.visit.resolve(here, target) == here.url and await self._stays():
                    return None
                if subject_type(action) == "Page" and target and is_web:
                    await self.earlier.prepare(mirrored)
            answer = await perform(mirrored, self.routes.operations.get(call.method))
            if call.method in ("goto", "reload", "newTab", "newContext"):
                self._lag = monotonic() - began
                self._has_new_mock = self.routes.has_answered = False
            if type_of(result) in ("BrowserContext", "ElementHandle"):
                self.counterparts[result] = answer
            return answer
        return None

    async def revisit(self, action: Action) -> None:
        """Going back is repeated if it leads to a page that `goto` left, and not the input."""
        self._listens_from, here = 0, self.visit.addresses().get(action.call.tab, "")
        if action.call.method == "reload":
            is_repeated = not await self._stays()
        else:
            is_repeated = action.tab.url in self._addresses_left - {here}
            self._addresses_left.add(here)
        if is_repeated:
            await self.repeat(action, None)

    async def _stays(self) -> bool:
        """Whether a reload could show the copy what input has saved, and has no mock to show it."""
        return await self._has_saved() and not (self._has_new_mock or self.routes.has_answered)

    async def mirror(self, action: Action) -> Action:
        """The same call on the copy. Raises NotOnCopyError."""
        call = await action.portable()
        if call.chain and ref_in(call.chain[0]):
            raise NotOnCopyError("The untouched copy has no such id.")
        await self._show_echo(call.written())
        if call.method == "waitForFunction":
            call = call.changed(method="evaluate")
        return Action(self.visit, call, action.callback)

    async def _show_echo(self, code: str) -> None:
        """The copy is scrolled only if the code asks, since an app may load more on scrolling."""
        tabs = zip(self.app.tabs, self.visit.tabs, strict=False) if self.before_first else ()
        pairs = [pair for ours, its in tabs for pair in zip(ours.frames, its.frames, strict=False)]
        scrolls = bool(_ABOUT_SCROLLING.search(code))
        for frame, on_copy in pairs:
            # A frame that has not loaded would be waited for.
            is_alike = frame.url and origin(frame.url) == origin(on_copy.url)
            if is_alike and (echo := await ask_hook(frame, "echo", scrolls)):
                await ask_hook(on_copy, "showEcho", echo)

    def _counterpart(self, number: int) -> Any:
        subject, app, copy = self.app.handles.get(number), self.app, self.visit
        with suppress(LookupError, ValueError):
            if isinstance(subject, Frame):
                tab = copy.tabs[app.tabs.index(subject.page)]
                return tab.frames[subject.page.frames.index(subject)]
            if isinstance(subject, BrowserContext):
                return copy.contexts()[app.contexts().index(subject)]
        if found := subject if type_of(subject) == "Browser" else self.counterparts.get(subject):
            return found
        raise NotOnCopyError("The untouched copy has no such object.")
