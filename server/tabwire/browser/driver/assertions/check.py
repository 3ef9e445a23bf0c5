"""Evaluates a `check` where run code has no say in the answer."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import Any

from playwright.async_api import Error, Locator

from tabwire.protocol import Report, RunError

from ..calls.errors import PageError
from ..calls.handles import UNDEFINED
from ..calls.page_call import Json, PageCall, Script, literal, tagged
from ..methods.action import Action
from ..methods.dispatch import host_for, perform
from ..methods.effects import effect_of
from ..methods.scripts import is_true
from ..sandbox.realm import Realm, RealmLostError
from ..session.app import App, Evaluation
from .expect import mismatch
from .result import AssertionResult

BetweenTries = Callable[[Script, list[Any], bool], Awaitable[None]]
"""Called before the first try of a check and after each, with whether it held."""

_SHADOWED = "The app's own"
_NO_CLOSURE = (
    "The function is sent as source, without the run's variables: pass them as its argument, "
    "as in page.evaluate((n) => n + 1, n)."
)

_TIMEOUT_SECONDS = 2
_POLL_SECONDS = 0.1
_OF_THE_REALM = {"page", "expect", "$remote"}
_APP_GLOBALS = {"document", "window", "location", "localStorage", "sessionStorage"}
_WAITS_FOR_ITS_ELEMENT = {
    *("boundingBox", "textContent", "innerText", "innerHTML", "inputValue", "getAttribute"),
    *("isEnabled", "isDisabled", "isChecked", "isEditable", "styles", "cssRules", "evaluate"),
    *("ariaSnapshot", "elementHandle"),
}


class CheckRunner:
    """Looks at one visit. A function that uses `page` runs in a realm of its own."""

    def __init__(self, app: App) -> None:
        self.app = app
        self.realm = Realm(app.browsers.realms, host_for(app, self._read, lambda _: False))
        self.touched: list[str] = []

    async def evaluate(self, script: Script, args: list[Any]) -> Report:
        try:
            if _OF_THE_REALM.intersection(script.names):
                return await self._evaluate_in_realm(script, args)
            evaluation = await self.app.evaluate(self.app.tab(0), script, args)
        except (Error, PageError) as error:
            name = type(error).__name__ if isinstance(error, PageError) else "PageError"
            return Report(ok=False, error=RunError(name=name, message=str(error)[:200]))
        self.touched += evaluation.touched
        return evaluation.report

    async def _evaluate_in_realm(self, script: Script, args: list[Any]) -> Report:
        closed = {"$source": f"({script.source}\n)", "scope": script.scope}
        numbers = [found.get("handle") for found in tagged([script.scope, args], "$chain")]
        handles = {number: self.app.handles.get(number) for number in numbers if number}

        def code_for(reference: Json) -> str:
            place = list(handles).index(reference["handle"]) if reference.get("handle") else None
            return f"$remote({json.dumps(reference)}, {json.dumps(place)})"

        code = f"return $validated(await {literal(closed, code_for)}(...{literal(args, code_for)}))"
        return await self.realm.run(code, self.app.setup.seconds, list(handles.values()))

    async def _read(self, call: PageCall) -> Any:
        action = Action(self.app, call)
        if call.method == "expected":
            return None
        if call.method == "expect":
            if seen := await mismatch(action, at_once=True):
                raise PageError(f"{call.written()} is false. Seen: {seen}", "ExpectError")
            return UNDEFINED
        if effect_of(action) not in ("read", "script"):
            message = f"A check only looks: call {call.method}() before it, not in it."
            raise PageError(message, "SyntaxError")
        if await lacks_element(action):
            raise PageError(f"No element matches in {call.written().removeprefix('await ')}.")
        result = await perform(action)
        if isinstance(result, Evaluation):
            self.touched += result.touched
            return value_of(result.report, result.undefined)
        return result


async def lacks_element(action: Action) -> bool:
    """The check as a whole is what waits, so that a missing element is false at once."""
    try:
        waits = action.call.method in _WAITS_FOR_ITS_ELEMENT and isinstance(action.subject, Locator)
        return waits and await action.subject.count() == 0
    except (Error, TypeError, ValueError, AttributeError):
        # The call itself will say what is wrong with it.
        return False


def value_of(report: Report, undefined: bool = False) -> Any:
    """Throws what the script threw."""
    if not report.error:
        return UNDEFINED if undefined else report.value
    hint = f". {_NO_CLOSURE}" if report.error.name == "ReferenceError" else ""
    undone = " The app was rolled back." if report.rolled_back else ""
    raise PageError(report.error.message + hint + undone, report.error.name)


class Checks:
    def __init__(self, app: App, realm: Realm) -> None:
        """`realm` is where the run's code lives."""
        self.runner = CheckRunner(app)
        self._app = app
        self._realm = realm
        self._lock = asyncio.Lock()

    async def evaluate(
        self, call: PageCall, touched: list[str], between_tries: BetweenTries | None = None
    ) -> AssertionResult:
        """Raises PageError for a function that cannot be evaluated, which says nothing of the app.

        Adds the kinds of state that the function sets to `touched`, if scripts are watched.
        """
        script, args = with_all_names(call), call.args[2:3]
        # Checks share the pages that evaluate them, so those that come together take turns.
        async with self._lock:
            self.runner.touched = touched
            await self._app.settle()
            report = await self._poll(script, args, between_tries)
            error, held, seen = report.error, is_true(report.value), _describe(report)
            if error and error.name in ("ReferenceError", "SyntaxError", "TimeoutError"):
                raise PageError(error.message, error.name)
            self._app.log.problems += [p for p in report.problems if p.startswith(_SHADOWED)]
            if not held and report.ok and (compared := script.compared):
                left = script.model_copy(update={"source": compared})
                value = _describe(await self.runner.evaluate(left, args))
                seen = f"{compared.partition('=>')[2].strip()} is {value}"
        return AssertionResult(str(call.argument(0))[:200], script.source, held, seen)

    async def _poll(self, script: Script, args: list[Any], between: BetweenTries | None) -> Report:
        deadline = monotonic() + _TIMEOUT_SECONDS
        is_outside = _OF_THE_REALM.intersection(script.names)
        if between:
            await between(script, args, False)
        while True:
            if script.scope:
                script.scope = await self._scope_now(script)
            report = await self.runner.evaluate(script, args)
            held = is_true(report.value)
            if between:
                await between(script, args, held)
            is_unsound = report.error and report.error.name == "SyntaxError" and is_outside
            is_void = self.runner.touched and not self._app.may_set_state
            if held or is_unsound or is_void or monotonic() > deadline:
                return report
            await asyncio.sleep(_POLL_SECONDS)

    async def _scope_now(self, script: Script) -> Json:
        """A listener may have added to what the function closes over."""
        with suppress(RealmLostError, PageError):
            scope = await self._realm.ask("scopeOf", script.callback)
            if isinstance(scope, dict) and scope.keys() == script.scope.keys():
                return scope
        return script.scope


def with_all_names(call: PageCall) -> Script:
    """Also those that are used by the functions that it closes over."""
    given, args = Script.model_validate(call.argument(1)), call.args[2:3]
    scripts = [given, *map(Script.model_validate, tagged(given.scope, "$source"))]
    names = {name for script in scripts for name in script.names if name not in script.scope}
    if any(tagged([given.scope, args], "$chain")):
        names.add("$remote")
    is_mixed = names & _OF_THE_REALM and names & _APP_GLOBALS
    if is_mixed and not any(re.search(r"\.(evaluate|\$+eval)", s.source) for s in scripts):
        raise PageError(
            "A check that uses `page` runs outside the app. Split it in two, or reach the app's "
            "globals through page.evaluate(() => ...).",
            "SyntaxError",
        )
    return given.model_copy(update={"names": sorted(names)})


def _describe(report: Report) -> str:
    if report.error:
        return f"{report.error.name}: {report.error.message}"[:500]
    return json.dumps(report.value, ensure_ascii=False)[:500]
