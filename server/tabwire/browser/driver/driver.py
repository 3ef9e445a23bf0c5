"""Runs code against a visit to the app, and reports what really happened."""

import asyncio
import re
from pathlib import Path
from typing import Any

from playwright.async_api import Dialog, Error

from ...errors import PageClosedError
from ...protocol import Check, Report
from .assertions.check import Checks, value_of
from .assertions.expect import evaluate_expect
from .assertions.result import AssertionResult
from .calls.api import type_of
from .calls.errors import PageError
from .calls.handles import UNDEFINED
from .calls.page_call import PageCall
from .events.dialogs import Answer, Dialogs
from .events.listeners import Listener, Listeners
from .methods.action import Action
from .methods.captures import Capture
from .methods.dispatch import host_for, perform
from .methods.effects import effect_of, is_mock, outlasts_its_run, subject_type
from .report import ReportBuilder
from .sandbox.realm import Realm, RealmLostError
from .session.app import App, Evaluation

NO_ANSWER = "The browser did not answer. Try again."

# These take far longer than a run is given, whatever the code does.
_SLOW_CALL = re.compile(r"\.(lighthouse|heap)\(")
_SLOW_SECONDS = 120
_MOST_PASSED = 30


class Driver:
    """Runs come one at a time. `verify` extends it, to record each call."""

    def __init__(self, app: App) -> None:
        self.app = app
        host = host_for(app, self._handle, lambda call: outlasts_its_run(Action(app, call)))
        self._realm = Realm(app.browsers.realms, host)
        self._listeners = Listeners(app, self._realm)
        self._dialogs = Dialogs(app, self._listeners)
        self._checks = Checks(app, self._realm)
        self._builder = ReportBuilder()
        self._may_have_new_secrets = False
        app.answer_dialog = self._answer_dialog

    async def start(self) -> None:
        """Does ahead of time what the first run would."""
        await self._realm.open()

    async def close(self) -> None:
        await self._checks.runner.realm.close()
        await self._realm.close()

    async def stop(self) -> None:
        """Ends the run in progress. What it did in the app's own transactions is rolled back."""
        await asyncio.gather(self._realm.stop(), self.app.stop_scripts())

    async def run(self, code: str) -> Report:
        """Raises PageClosedError if the browser is gone."""
        self._builder = ReportBuilder()
        self._listeners.run += 1
        seconds = self.app.setup.seconds + (_SLOW_SECONDS if _SLOW_CALL.search(code) else 0)
        try:
            said = await self._realm.run(code, seconds)
            await self._finish_run(said)
        except (Error, RealmLostError, TimeoutError):
            raise PageClosedError from None
        if not self.app.browsers.are_running():
            raise PageClosedError
        problems = list(self.app.log.problems)
        self.app.log.problems.clear()
        return self._builder.report(said, problems, self.app.redactor)

    async def _finish_run(self, said: Report) -> None:
        builder, problems = self._builder, self.app.log.problems
        if not said.ok and builder.effects:
            await self.app.reopen_if_hung()
        if not said.ok and await self._listeners.withdraw(everything=not self._realm.is_open):
            problems.append("The run failed, so its listeners and routes were removed.")
        if builder.acted:
            await self.app.settle()
        self._may_have_new_secrets |= bool(builder.effects or problems or self._listeners.active)
        # Asking the browser is a round trip, which can wait until there is text to redact.
        if self._may_have_new_secrets and (builder.acted or problems or builder.has_text(said)):
            await self.app.learn_secrets()
            self._may_have_new_secrets = False

    async def _handle(self, call: PageCall) -> Any:
        action, builder = Action(self.app, call, self._listeners.function), self._builder
        if (effect := effect_of(action)) == "answer":
            return await self._answer(action)
        builder.effects.add(effect)
        try:
            return await self._execute(action)
        except (Error, TimeoutError):
            raise PageError(NO_ANSWER, "BrowserError") from None

    async def _answer(self, action: Action) -> Any:
        return await perform(
            action, self._dialogs.answer if subject_type(action) == "Dialog" else None
        )

    async def _execute(self, action: Action) -> Any:
        if action.call.method == "assert":
            return self._conclude(action.call, await self._checks.evaluate(action.call, []))
        if action.call.method in ("expect", "expected"):
            return self._conclude(action.call, await evaluate_expect(action))
        return self._to_result(action, await self._perform(action))

    async def _perform(self, action: Action) -> Any:
        return await perform(action, self._listeners.operations.get(action.call.method))

    def _to_result(self, action: Action, result: Any) -> Any:
        if is_mock(action):
            # A route's handler is in the steps. Here its pattern says enough.
            call = action.call.changed(args=action.call.args[:1])
            self.app.mocks.append(call.written(self.app.handles.code_for).removeprefix("await "))
        match result:
            case Capture():
                return self._builder.keep(result)
            case Path():
                return self._builder.wrote(result)
            case Evaluation():
                self._builder.add(result.report)
                return value_of(result.report, result.undefined)
        if type_of(result) == "Disposable":
            self._listeners.add(Listener(result, None, None, result.close, kind="addition"))
        return result

    def _conclude(self, call: PageCall, result: AssertionResult) -> Any:
        seen, is_check = self._builder.seen, call.method == "assert"
        if result.counts(call) and (is_check or not result.held or len(seen.checks) < _MOST_PASSED):
            seen.checks.append(Check(label=result.label, ok=result.held))
        if result.held:
            return True if is_check else UNDEFINED
        error = result.error(call)
        # Code may catch a plain `expect`, as it may in Playwright.
        is_soft = not is_check and not call.is_tentative and call.args[0].get("soft")
        if is_check or is_soft:
            seen.error = seen.error or error
        if is_soft or call.method == "expected":
            return UNDEFINED
        raise PageError(error.message, error.name)

    async def _answer_dialog(self, dialog: Dialog) -> None:
        accept, text = answer = await self._dialogs.ask(dialog)
        if dialog.page:
            self._dialog_answered(self.app.tabs.index(dialog.page), answer)
        await (dialog.accept(text) if accept else dialog.dismiss())

    def _dialog_answered(self, tab: int, answer: Answer) -> None:
        """For a subclass to hear, before the app goes on."""
