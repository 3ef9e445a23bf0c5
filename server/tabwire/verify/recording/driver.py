"""A driver that keeps each call as a step, and has the untouched copy keep pace with them."""

import asyncio
import re
from contextlib import suppress
from itertools import takewhile
from typing import Any

from playwright.async_api import Error, Frame

from tabwire.browser.driver.calls.errors import PageError
from tabwire.browser.driver.calls.page_call import PageCall, literal, tagged
from tabwire.browser.driver.driver import NO_ANSWER, Driver
from tabwire.browser.driver.events.dialogs import Answer
from tabwire.browser.driver.methods.action import Action
from tabwire.browser.driver.methods.effects import subject_type
from tabwire.browser.driver.session.app import App, Evaluation, ask_hook
from tabwire.protocol import Report

from ..origins import origin
from ..steps import OPENS_ADDRESS, Finding, Step
from ..verdict import proof
from . import findings
from .comparison import Comparison
from .echoes import reads_echo, rests_on_echoes
from .kinds import Kind, kind_of, moves_focus
from .places import Places
from .untouched_copy import UntouchedCopy

_OWN_CODE = ("document", "script", "stylesheet")
_OPENS_CONTEXT = re.compile(r"\bnewContext\(|\bbrowser(\(\))?\.newPage\(")
_TIMEOUT = re.compile(r"(, )?\{timeout: \d+\}")
_TAKES_A_SCRIPT = ("assert", "evaluate", "evaluateAll", "waitForFunction")
_UNWATCHED_EDITS = ("addScriptTag", "addStyleTag", "setContent", "evaluateHandle")
_MANNER = ("timeout", "force", "noWaitAfter", "delay", "position")
"""The options that say how a step is taken, and not which step it is."""


class RecordingDriver(Driver):
    def __init__(self, app: App, places: Places, untouched: UntouchedCopy | None) -> None:
        super().__init__(app)
        self.steps: list[Step] = []
        self.follows_scripts = False
        """Whether a setup has run code in the app, whose edits may still be there."""
        self._places = places
        self._untouched = untouched
        self._comparison = Comparison(untouched, self._is_proven) if untouched else None
        self._code = ""
        app.watches_scripts = True
        if untouched:
            self._listeners.on_event = untouched.on_event

    async def run(self, code: str) -> Report:
        self._code = code
        return await super().run(code)

    def _is_proven(self) -> bool:
        return bool(proof(self.steps, of_last_input=bool(OPENS_ADDRESS.search(self._code))))

    async def close(self) -> None:
        if self._untouched:
            await self._untouched.runner.realm.close()
        await super().close()

    async def _execute(self, action: Action) -> Any:
        # A dialog's listener is recorded as the answer that it gives.
        if action.call.method in ("on", "once", "off") and action.call.argument(0) == "dialog":
            return await super()._execute(action)
        self._places.note(action)
        # The order of the focus is the page's as it loads. The app need not respond to show it.
        kind = "arrange" if not self._untouched and moves_focus(action.call) else kind_of(action)
        step = Step(kind, "", "It was cut off.")
        is_kept = kind != "check" or not action.call.is_tentative
        try:
            await self._begin(action, kind, step)
            if kind == "check":
                result = self._conclude(action.call, await self._find(action, step))
            else:
                result = self._to_result(action, await self._perform_step(action, kind, step))
            step.error = None
            return result
        except (PageError, Error, TimeoutError) as error:
            cause = str(error) if isinstance(error, PageError) else NO_ANSWER
            step.error = None if step.finding else cause
            raise
        finally:
            if (is_kept or step.finding) and not any(step is s for s in reversed(self.steps)):
                self.steps.append(step)

    async def _begin(self, action: Action, kind: Kind, step: Step) -> None:
        call, handles = action.call, self.app.handles
        # A script takes its place as it starts, or one that lingers could act under a later check.
        # An input does, or a wait that it ends could come before it.
        if kind in ("script", "set", "input") or call.method == "expected":
            self.steps.append(step)
        if kind == "set":
            step.kind, step.touched = "script", [f"{call.method}()"]
        step.code = (await action.portable()).written(handles.code_for)
        numbers = [found.get("handle") for found in tagged([call.reference, call.args], "$chain")]
        step.repeats = all(handles.path_to(handles.get(n)) for n in numbers if n) and (
            call.method in _TAKES_A_SCRIPT or not any(tagged(call.args, "$source"))
        )
        # A listener may ask for a body that is gone, and a wait for the load is only a pause.
        is_exchange = subject_type(action).endswith(("Request", "Response"))
        if not is_exchange and call.method != "waitForLoadState":
            step.attempt = _without_manner(await action.portable()).written(handles.code_for)
        if kind in ("input", "read", "script"):
            await self._note_setup_edits(call, step)
        if kind == "input":
            self._places.locate(action, step)
        if not (copy := self._untouched):
            return
        if kind == "input":
            opens_context = bool(_OPENS_CONTEXT.search(self._code))
            for method, args in await self._realm.ask("planned"):
                await copy.earlier.keep(self.app, method, args, opens_context=opens_context)
            await copy.before_input(action)
        elif kind == "revisit" or (kind == "arrange" and OPENS_ADDRESS.search(step.code)):
            await copy.before_load(action, step)

    async def _note_setup_edits(self, call: PageCall, step: Step) -> None:
        if self.follows_scripts and call.tab in self.app.addresses():
            # A frame that has not loaded would be waited for.
            frames = [frame for frame in self.app.tabs[call.tab].frames if frame.url]
            found = await asyncio.gather(*(ask_hook(frame, "edits") for frame in frames))
            step.setup_edits = sorted({what for edits in found for what in edits or ()})

    async def _perform_step(self, action: Action, kind: Kind, step: Step) -> Any:
        result = None
        if kind == "script":
            # Stays if the script never comes back, as when it leaves the page.
            step.touched = ["what it did before it broke off"]
        try:
            result = await self._perform(action)
            step.error = None
        except PageError as error:
            if kind == "script" and "navigation" not in str(error):
                step.touched = []
            raise
        finally:
            if action.call.method in _UNWATCHED_EDITS and subject_type(action):
                place = action.subject if isinstance(action.subject, Frame) else action.tab
                await ask_hook(place, "noteEdit", f"{action.call.method}()")
            await self._repeat_on_copy(action, kind, step, result)
        if isinstance(result, Evaluation):
            step.touched = result.touched
        return result

    async def _repeat_on_copy(self, action: Action, kind: Kind, step: Step, result: Any) -> None:
        """After the call, whether or not it worked."""
        comparison, task = self._comparison, asyncio.current_task()
        if not comparison or (task and task.cancelling()):
            return
        copy = comparison.copy
        on_copy = await copy.repeat(action, result) if kind in ("arrange", "script") else None
        if step.error:
            return
        if kind == "revisit":
            await copy.revisit(action)
        elif action.call.method == "goto":
            comparison.note_opening(result, on_copy)
        elif kind == "input":
            is_needed = copy.follows_input and not proof(self.steps)
            step.responded = is_needed and await comparison.lacks_target(action)
        elif kind in ("wait", "read", "script") and await self._note_echo(action, step, result):
            return
        elif kind == "wait" or action.call.method == "waitForFunction":
            step.responded = await comparison.would_still_wait(action, result)
        elif kind in ("read", "script"):
            await comparison.compare(action, result, on_copy)

    async def _find(self, action: Action, step: Step) -> Finding:
        comparison, question = self._comparison, self._question(action.call, step)
        if action.call.method == "assert":
            finding = await findings.of_check(action, self._checks, comparison, step.touched)
        else:
            finding = await findings.of_expect(action, comparison)
        if finding.counts(action.call):
            # The run may end while the rest is noted, since it does not wait for a plain value.
            step.finding, finding.question, step.error = finding, question, None
            self._places.locate(action, step)
            await self._note_setup_edits(action.call, step)
            is_echo = await self._note_echo(action, step)
            if not comparison or (step.place and step.place.asked):
                tab = self.app.tabs[action.call.tab]
                step.shows_sign_in = bool(await ask_hook(tab, "asksToSignIn"))
            if comparison and finding.held_untouched is False:
                is_telling = not is_echo and await comparison.is_telling(action)
                finding.held_untouched = False if is_telling else None
            # Assertions about values come in rows, with the page as it was.
            if step.code.startswith("await ") or not finding.held:
                with suppress(Error, PageError):
                    step.picture = await self.app.tab(0).screenshot(type="jpeg", caret="initial")
        return finding

    async def _note_echo(self, action: Action, step: Step, result: Any = None) -> bool:
        if (copy := self._untouched) and copy.before_first:
            if findings.is_about_values(action.call):
                step.is_echo = not copy.events and rests_on_echoes(step, self.steps)
            else:
                step.is_echo = await reads_echo(action, step.code, result)
        return step.is_echo

    def _question(self, call: PageCall, step: Step) -> str:
        """The code of an `expect` of a plain value tells neither what it got nor what it wants."""
        if call.method != "expected":
            return _TIMEOUT.sub("", step.code)
        earlier = [it for it in reversed(self.steps) if it is not step]
        since = list(takewhile(lambda it: it.kind != "check", earlier))
        readings = [it.code for it in since if it.kind in ("read", "script")]
        said = call.args[0]
        # With nothing done since the last assertion, another value is another item of a list.
        return str([step.code, said["wanted"], readings[:1] if since else said["seen"]])

    async def _answer(self, action: Action) -> Any:
        if subject_type(action) == "Route" and action.call.method != "fetch":
            with suppress(PageError, ValueError):
                self._record_route(action)
        return await super()._answer(action)

    def _record_route(self, action: Action) -> None:
        if self._untouched:
            self._untouched.routes.note(action)
        request = action.subject.request
        is_own = origin(request.url) == origin(self.app.url)
        replaces = action.call.method == "fulfill" or "url" in (action.call.argument(0) or ())
        if replaces and is_own and request.resource_type in _OWN_CODE:
            code = f"await route.{action.call.method}(…) // for {request.url[:200]}"
            self.steps.append(Step("script", code, touched=["the app's own code"]))

    def _dialog_answered(self, tab: int, answer: Answer) -> None:
        accept, text = answer
        reply = f"{'accept' if accept else 'dismiss'}({literal(text) if text else ''})"
        listener = {"$source": f"(dialog) => dialog.{reply}"}
        call = PageCall(tab=tab, method="once", args=["dialog", listener])
        self.steps.append(Step("wait", call.written()))


def _without_manner(call: PageCall) -> PageCall:
    args = [
        {k: v for k, v in arg.items() if k not in _MANNER} if isinstance(arg, dict) else arg
        for arg in call.args
    ]
    return call.changed(args=[arg for arg in args if arg != {}])
