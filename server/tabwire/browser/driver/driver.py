"""Runs code against a visit to the app, and reports what really happened."""

import asyncio
from contextlib import suppress
from typing import Any

from playwright.async_api import Dialog, Error

from ...errors import PageClosedError
from ...protocol import Check, Report, RunError
from .app import App, Evaluation
from .checks import Observer, examine, value_of
from .dialogs import answer_dialog, listener_code
from .errors import PageError
from .locators import lasting
from .operations import kind_of, perform
from .page_calls import PageCall
from .realm import Realm, RealmLostError
from .record import Action
from .witness import Witness


class Driver:
    """Runs come one at a time.

    `steps` is kept only when `recording`. `untouched` is a second visit that is given all that the
    first is, except its input.
    """

    def __init__(self, app: App, *, recording: bool = False, untouched: App | None = None) -> None:
        self.app = app
        self.steps: list[Action] = []
        self._recording = app.watches_scripts = recording
        self._realm = Realm(app.browsers.realms)
        self._observer = Observer(app)
        self._untouched = Observer(untouched) if untouched else None
        self._witness = Witness()
        self._may_have_new_secrets = False
        self._checking = asyncio.Lock()
        app.answer_dialog = self._answer_dialog

    async def start(self) -> None:
        """Does ahead of time what the first run would."""
        await self._realm.open()

    async def close(self) -> None:
        for observer in filter(None, (self._observer, self._untouched)):
            await observer.realm.close()
        await self._realm.close()

    async def run(self, code: str) -> Report:
        """Raises PageClosedError if the browser is gone."""
        self._witness = Witness()
        try:
            said = await self._realm.run(
                code, self.app.setup.seconds, self._handle, self.app.addresses
            )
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
        if witness.acted:
            await self.app.settle()
        self._may_have_new_secrets |= bool(witness.kinds or problems)
        # Asking for the cookies is a round trip, which can wait until there is text to redact.
        if self._may_have_new_secrets and (witness.acted or problems or witness.has_text(said)):
            await self.app.learn_secrets()
            self._may_have_new_secrets = False

    async def _handle(self, call: PageCall) -> Any:
        kind = "check" if call.method == "assert" else kind_of(call)
        self._witness.kinds.add(kind)
        step = Action(kind, await self._written(call) if self._recording else "", "It was cut off.")
        self._witness.unfinished += 1
        # A script takes its place as it starts, or one that lingers could act under a later check.
        if self._recording and kind == "script":
            self.steps.append(step)
        try:
            result = await (self._check if kind == "check" else self._perform)(call, step)
            step.error = None
        except PageError as error:
            step.error = None if step.finding else str(error)
            raise
        except (Error, TimeoutError):
            step.error = "The browser did not answer. Try again."
            raise PageError(step.error, "BrowserError") from None
        finally:
            if self._recording and kind != "script":
                self.steps.append(step)
        self._witness.unfinished -= 1
        return result

    async def _perform(self, call: PageCall, step: Action) -> Any:
        if step.kind == "script":
            # Stays if the script never comes back, as when it leaves the page.
            step.touched = ["what it did before it broke off"]
        try:
            result = await perform(self.app, call)
        except PageError as error:
            if "navigation" not in str(error):
                step.touched = []
            raise
        finally:
            await self._repeat_untouched(call, step)
        if call.method == "screenshot":
            return self._witness.attach(result)
        if not isinstance(result, Evaluation):
            return result
        step.touched = result.touched
        self._witness.add(result.report)
        return value_of(result.report)

    async def _repeat_untouched(self, call: PageCall, step: Action) -> None:
        """Whatever a script or an address brings about by itself then shows on both copies."""
        task = asyncio.current_task()
        if (
            not self._untouched
            or step.kind not in ("arrange", "script")
            or (task and task.cancelling())
        ):
            return
        copy = self._untouched.app
        with suppress(PageError):
            if call.method == "waitForFunction":
                call = call.model_copy(update={"method": "evaluate"})
            if call.method == "goto":
                # Like a reload, this would show the copy what the input has saved on the server.
                tab = copy.tab(call.tab)
                if copy.resolve(tab, call.argument(0)) == tab.url and self._had_input():
                    return
            copy.set_patience(500)
            await perform(copy, call)

    def _had_input(self) -> bool:
        return any(step.kind == "input" for step in self.steps)

    async def _check(self, call: PageCall, step: Action) -> bool:
        # Checks share the pages that evaluate them, so those that come together take turns.
        async with self._checking:
            self._observer.touched = step.touched
            finding = step.finding = await examine(call, self._observer, self._untouched)
        seen = self._witness.seen
        seen.checks.append(Check(label=finding.label, ok=finding.held))
        if self._recording:
            with suppress(Error, PageError):
                step.picture = await self.app.tab(0).screenshot(type="jpeg", caret="initial")
        if finding.held:
            return True
        message = f'The check "{finding.label}" is false. Seen: {finding.seen}'
        seen.error = seen.error or RunError(name="CheckError", message=message)
        raise PageError(message, "CheckError")

    async def _written(self, call: PageCall) -> str:
        with suppress(Error, PageError, LookupError, TypeError, AttributeError):
            tab = self.app.tab(call.tab)
            args = [
                {"$chain": await lasting(tab, given["$chain"])}
                if isinstance(given, dict) and "$chain" in given
                else given
                for given in call.args
            ]
            call = call.model_copy(update={"chain": await lasting(tab, call.chain), "args": args})
        return call.written()

    async def _answer_dialog(self, tab: int, dialog: Dialog) -> None:
        accept, text = await answer_dialog(self._realm, self.app.journal, tab, dialog)
        if self._recording:
            self.steps.append(Action("wait", listener_code(tab, accept, text)))
        await (dialog.accept(text) if accept else dialog.dismiss())
