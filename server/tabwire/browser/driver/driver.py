"""Runs code against a visit to the app, and reports what really happened."""

import asyncio
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.async_api import Dialog, Error

from ...errors import PageClosedError
from ...protocol import Check, Report, RunError
from .acts import Act
from .api import type_of
from .app import App, Evaluation
from .captures import Capture
from .checks import value_of
from .dialogs import Dialogs, listener_code
from .errors import PageError
from .examiner import Examiner
from .handles import UNDEFINED
from .kinds import Kind, is_mock, kind_of, outlasts_its_run, subject_type
from .listeners import Hook, Listeners
from .operations import perform, surface
from .page_calls import PageCall
from .realm import Host, Realm, RealmLostError
from .record import Action
from .recorder import Recorder
from .untouched import Untouched
from .witness import Witness

# These take far longer than a run is given, whatever the code does.
_SLOW_CALL = re.compile(r"\.(lighthouse|heap)\(")
_SLOW_SECONDS = 120
_MOST_PASSED = 30


class Driver:
    """Runs come one at a time. `steps` is kept only when `recording`."""

    def __init__(
        self, app: App, *, recording: bool = False, untouched: Untouched | None = None
    ) -> None:
        self.app = app
        self._recorder = Recorder(app, untouched) if recording else None
        self.steps = self._recorder.steps if self._recorder else []
        host = Host(surface(), self._handle, self._outlasts_run, app.handles.packed)
        self._realm = Realm(app.browsers.realms, host)
        heard = untouched.hear if untouched else lambda _: None
        self._listeners = Listeners(app, self._realm, heard)
        self._dialogs = Dialogs(app, self._listeners)
        self._examiner = Examiner(app, self._realm, untouched)
        self._witness = Witness()
        self._may_have_new_secrets = False
        app.answer_dialog = self._answer_dialog

    async def start(self) -> None:
        """Does ahead of time what the first run would."""
        await self._realm.open()

    async def close(self) -> None:
        await self._examiner.close()
        await self._realm.close()

    async def stop(self) -> None:
        """Ends the run in progress. What it did in the app's own transactions is rolled back."""
        await asyncio.gather(self._realm.stop(), self.app.stop_scripts())

    async def run(self, code: str) -> Report:
        """Raises PageClosedError if the browser is gone."""
        self._witness = Witness()
        self._listeners.run += 1
        seconds = self.app.setup.seconds + _SLOW_SECONDS * bool(_SLOW_CALL.search(code))
        try:
            said = await self._realm.run(code, seconds)
            await self._wind_down(said)
        except (Error, RealmLostError, TimeoutError):
            raise PageClosedError from None
        if not self.app.browsers.are_running():
            raise PageClosedError
        problems = list(self.app.journal.problems)
        self.app.journal.problems.clear()
        return self._witness.report(said, problems, self.app.redactor)

    async def _wind_down(self, said: Report) -> None:
        witness, problems = self._witness, self.app.journal.problems
        if not said.ok and (witness.kinds or witness.unfinished):
            await self.app.revive()
        if not said.ok and await self._listeners.withdraw(everything=not self._realm.is_open):
            problems.append("The run failed, so its listeners and routes were removed.")
        if witness.acted:
            await self.app.settle()
        self._may_have_new_secrets |= bool(witness.kinds or problems or self._listeners.hooks)
        # Asking the browser is a round trip, which can wait until there is text to redact.
        if self._may_have_new_secrets and (witness.acted or problems or witness.has_text(said)):
            await self.app.learn_secrets()
            self._may_have_new_secrets = False

    def _outlasts_run(self, call: PageCall) -> bool:
        if call.method == "waitForTimeout":
            return True
        return bool(call.handle) and outlasts_its_run(Act(self.app, call))

    async def _handle(self, call: PageCall) -> Any:
        act = Act(self.app, call, self._listeners.function)
        kind, recorder, witness = kind_of(act), self._recorder, self._witness
        if kind == "answer":
            return await self._answer(act)
        witness.kinds.add(kind)
        witness.unfinished += 1
        step = Action(kind, "", "It was cut off.")
        is_tentative = kind == "check" and call.method != "assert" and call.args[0].get("tentative")
        # A dialog's listener is recorded as the answer that it gives.
        if call.method in ("on", "once", "off") and call.argument(0) == "dialog":
            recorder = None
        try:
            if recorder:
                await recorder.begin(act, kind, step)
            if kind == "check":
                result = await self._check(act, step, is_tentative=bool(is_tentative))
            else:
                result = await self._perform(act, kind, step)
            step.error = None
        except PageError as error:
            step.error = None if step.finding else str(error)
            raise
        except (Error, TimeoutError):
            step.error = "The browser did not answer. Try again."
            raise PageError(step.error, "BrowserError") from None
        finally:
            if recorder and not (is_tentative and not step.finding):
                recorder.end(step)
        witness.unfinished -= 1
        return result

    async def _answer(self, act: Act) -> Any:
        is_dialog = subject_type(act) == "Dialog"
        if self._recorder:
            with suppress(PageError, ValueError):
                self._recorder.note_answer(act)
        return await perform(act, self._dialogs.answer if is_dialog else None)

    async def _perform(self, act: Act, kind: Kind, step: Action) -> Any:
        result = None
        if kind == "script":
            # Stays if the script never comes back, as when it leaves the page.
            step.touched = ["what it did before it broke off"]
        try:
            result = await perform(act, self._listeners.operations.get(act.call.method))
            step.error = None
        except PageError as error:
            if kind == "script" and "navigation" not in str(error):
                step.touched = []
            raise
        finally:
            if self._recorder:
                await self._recorder.follow(act, kind, step, result)
        if is_mock(act):
            # A route's handler is in the steps. Here its pattern says enough.
            call = act.call.changed(args=act.call.args[:1])
            self.app.mocks.append(call.written(self.app.handles.spell).removeprefix("await "))
        return self._for_the_code(result, step)

    def _for_the_code(self, result: Any, step: Action) -> Any:
        match result:
            case Capture():
                return self._witness.keep(result)
            case Path():
                return self._witness.wrote(result)
            case Evaluation():
                step.touched = result.touched
                self._witness.add(result.report)
                return value_of(result.report, result.undefined)
        if type_of(result) == "Disposable":
            self._listeners.add(Hook(result, "an addition", None, result.close))
        return result

    async def _check(self, act: Act, step: Action, *, is_tentative: bool) -> Any:
        """What is tentative is tried again if it is false, so only its success is kept."""
        finding, seen = await self._examiner.find(act, step), self._witness.seen
        is_check = act.call.method == "assert"
        if finding.held or not is_tentative:
            step.finding = finding
            if is_check or not finding.held or len(seen.checks) < _MOST_PASSED:
                seen.checks.append(Check(label=finding.label, ok=finding.held))
            if self._recorder:
                await self._recorder.note_finding(step)
        if finding.held:
            return True if is_check else UNDEFINED
        named = f'The check "{finding.label}"' if is_check else finding.label
        error = RunError(
            name="CheckError" if is_check else "ExpectError",
            message=f"{named} is false. Seen: {finding.seen}",
        )
        # Code may catch a plain `expect`, as it may in Playwright.
        is_soft = not is_check and not is_tentative and act.call.args[0].get("soft")
        if is_check or is_soft:
            seen.error = seen.error or error
        if is_soft or act.call.method == "expected":
            return UNDEFINED
        raise PageError(error.message, error.name)

    async def _answer_dialog(self, dialog: Dialog) -> None:
        accept, text = await self._dialogs.ask(dialog)
        if self._recorder and dialog.page:
            code = listener_code(self.app.tabs.index(dialog.page), accept, text)
            self.steps.append(Action("wait", code))
        await (dialog.accept(text) if accept else dialog.dismiss())
