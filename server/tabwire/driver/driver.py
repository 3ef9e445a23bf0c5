"""Runs code against a visit to the app, and reports what really happened."""

import asyncio
from contextlib import suppress
from typing import Any

from playwright.async_api import Dialog, Error

from ..channel import PageClosedError
from ..protocol import Check, Report, RunError
from .app import App, Evaluation
from .calls import Call
from .checks import Observer, examine, value_of
from .errors import PageError
from .locators import lasting
from .operations import kind_of, perform
from .realm import Realm, RealmLostError, Realms
from .record import Step

_MOST_PICTURES = 4
_MOST_LINES = 20
_DIALOG_SECONDS = 5
_ACTS = {"input", "arrange", "revisit"}
_CUT = "A value from page.evaluate was cut to fit. Compute inside the function, and return less."
_STAYS = "Input and navigation before the failure stay: a driven app cannot roll them back."


class Driver:
    """Runs come one at a time.

    `steps` is kept only when `recording`. `untouched` is a second visit that is given all that the
    first is, except its input.
    """

    def __init__(
        self, app: App, realms: Realms, *, recording: bool = False, untouched: App | None = None
    ) -> None:
        self.app = app
        self.steps: list[Step] = []
        self._recording = app.watches_scripts = recording
        self._realm = Realm(realms)
        self._observer = Observer.of(app, realms)
        self._untouched = Observer.of(untouched, realms) if untouched else None
        self._known = Report(ok=True)
        """What this side has seen of the run in progress."""
        self._kinds: set[str] = set()
        self._unfinished = 0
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
        self._known, self._kinds, self._unfinished = Report(ok=True), set(), 0
        try:
            said = await self._realm.run(
                code, self.app.setup.seconds, self._handle, self.app.addresses
            )
            await self._wind_down(said)
        except (Error, RealmLostError, TimeoutError):
            raise PageClosedError from None
        if not self.app.browsers.are_running():
            raise PageClosedError
        return self._report(said)

    async def _wind_down(self, said: Report) -> None:
        if not said.ok and (self._kinds or self._unfinished):
            await self.app.revive()
        if acted := self._kinds & _ACTS:
            await self.app.settle()
        self._may_have_new_secrets |= bool(self._kinds or self.app.journal.problems)
        # Asking for the cookies is a round trip, which can wait until there is text to redact.
        has_text = self.app.journal.problems or _has_text(said) or _has_text(self._known)
        if self._may_have_new_secrets and (acted or has_text):
            await self.app.learn_secrets()
            self._may_have_new_secrets = False

    def _report(self, said: Report) -> Report:
        known, journal = self._known, self.app.journal
        error = said.error or known.error
        if not said.ok and not error:
            error = RunError(name="Error", message="The run failed.")
        acted = self._kinds & _ACTS
        problems = list(dict.fromkeys([*said.problems, *known.problems, *journal.problems]))
        journal.problems.clear()
        parts = {
            "ok": not error,
            "error": error and error.model_dump(),
            "logs": _bounded([*said.logs, *known.logs]),
            "problems": _bounded(problems),
            "changes": _bounded(known.changes),
            "rolledBack": bool(error) and known.rolled_back and not acted and not known.changes,
            "truncated": said.truncated,
            "ms": said.ms,
            "leftovers": [*known.leftovers, *[_STAYS] * bool(acted)] if error else [],
            "checks": [check.model_dump() for check in known.checks],
        }
        hide = self.app.redactor.json
        value = None if error else hide(said.value, keys=True)
        return Report.model_validate({**hide(parts), "value": value, "pictures": known.pictures})

    async def _handle(self, call: Call) -> Any:
        kind = "check" if call.method == "assert" else kind_of(call)
        self._kinds.add(kind)
        step = Step(kind, await self._written(call) if self._recording else "", "It was cut off.")
        self._unfinished += 1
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
        self._unfinished -= 1
        return result

    async def _perform(self, call: Call, step: Step) -> Any:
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
            return self._attach(result)
        if not isinstance(result, Evaluation):
            return result
        step.touched = result.touched
        report, known = result.report, self._known
        known.logs += report.logs
        known.problems += [*report.problems, *[_CUT] * report.truncated]
        known.changes += report.changes
        known.leftovers += report.leftovers
        known.rolled_back = report.rolled_back
        for picture in report.pictures:
            self._attach(picture)
        return value_of(report)

    async def _repeat_untouched(self, call: Call, step: Step) -> None:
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

    async def _check(self, call: Call, step: Step) -> bool:
        # Checks share the pages that evaluate them, so those that come together take turns.
        async with self._checking:
            self._observer.touched = step.touched
            finding = step.finding = await examine(call, self._observer, self._untouched)
        self._known.checks.append(Check(label=finding.label, ok=finding.held))
        if self._recording:
            with suppress(Error, PageError):
                step.picture = await self.app.tab(0).screenshot(type="jpeg", caret="initial")
        if finding.held:
            return True
        message = f'The check "{finding.label}" is false. Seen: {finding.seen}'
        self._known.error = self._known.error or RunError(name="CheckError", message=message)
        raise PageError(message, "CheckError")

    def _attach(self, picture: str) -> str:
        if len(self._known.pictures) >= _MOST_PICTURES:
            raise PageError(f"A run can attach at most {_MOST_PICTURES} pictures.", "RangeError")
        self._known.pictures.append(picture)
        return f"picture {len(self._known.pictures)} is attached"

    async def _written(self, call: Call) -> str:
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
        info = {
            "type": dialog.type,
            "message": dialog.message,
            "defaultValue": dialog.default_value,
        }
        answer = None
        with suppress(RealmLostError, PageError, TimeoutError):
            answer = await asyncio.wait_for(self._realm.ask("dialog", tab, info), _DIALOG_SECONDS)
        if not isinstance(answer, dict):
            answer = {"accept": dialog.type in ("alert", "beforeunload")}
            fate = "accepted" if answer["accept"] else "dismissed"
            self.app.journal.problems.append(
                f'The {dialog.type} dialog "{dialog.message}" had no listener, and was {fate}. To '
                'answer it, first call page.once("dialog", (dialog) => dialog.accept()).'
            )
        text = None if answer.get("text") is None else str(answer["text"])
        if self._recording:
            reply = Call(
                method="accept" if answer.get("accept") else "dismiss", args=[text] * bool(text)
            )
            listener = {
                "$source": f"(dialog) => {reply.written().replace('await page', 'dialog', 1)}"
            }
            once = Call(tab=tab, method="once", args=["dialog", listener])
            self.steps.append(Step("wait", once.written()))
        await (dialog.accept(text) if answer.get("accept") else dialog.dismiss())


def _has_text(report: Report) -> bool:
    lines = [report.logs, report.problems, report.changes, report.leftovers, report.checks]
    return bool(report.error) or any(lines) or not isinstance(report.value, int | float | None)


def _bounded(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return lines[:_MOST_LINES] + [f"… and {more} more"] * (more > 0)
