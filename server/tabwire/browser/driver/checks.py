"""Evaluates a `check` where run code has no say in the answer."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any

from playwright.async_api import Error, Locator

from ...protocol import Report, RunError
from .acts import Act
from .app import App, Evaluation
from .assertions import mismatch
from .errors import PageError
from .handles import UNDEFINED
from .kinds import kind_of
from .operations import perform, surface
from .page_calls import Json, PageCall, Script, literal, tagged
from .realm import Host, Realm, RealmLostError
from .record import Finding
from .scripts import is_true

NO_CLOSURE = (
    "The function is sent as source, without the run's variables: pass them as its argument, "
    "as in page.evaluate((n) => n + 1, n)."
)

_PATIENCE_SECONDS = 2
_POLL_SECONDS = 0.1
_OF_THE_REALM = {"page", "expect", "$remote"}
_APP_GLOBALS = {"document", "window", "location", "localStorage", "sessionStorage"}
# A function that names nothing else cannot be looking at the app.
_LANGUAGE = {
    *("Array", "BigInt", "Boolean", "Date", "Error", "Infinity", "JSON", "Map", "Math", "NaN"),
    *("Number", "Object", "Promise", "RegExp", "Set", "String", "Symbol", "console", "crypto"),
    *("isFinite", "isNaN", "parseFloat", "parseInt", "setTimeout", "undefined"),
}
_WAITS_FOR_ITS_ELEMENT = {
    *("boundingBox", "textContent", "innerText", "innerHTML", "inputValue", "getAttribute"),
    *("isEnabled", "isDisabled", "isChecked", "isEditable", "styles", "cssRules", "evaluate"),
    *("ariaSnapshot", "elementHandle"),
}


class Observer:
    """Looks at one visit. A function that uses `page` runs in a realm of its own."""

    def __init__(self, app: App) -> None:
        self.app = app
        host = Host(surface(), self._read, lambda _: False, app.handles.packed)
        self.realm = Realm(app.browsers.realms, host)
        self.touched: list[str] = []

    async def look(self, script: Script, args: list[Any]) -> Report:
        try:
            if _OF_THE_REALM.intersection(script.names):
                return await self._look_from_outside(script, args)
            evaluation = await self.app.evaluate(self.app.tab(0), script, args)
        except (Error, PageError) as error:
            name = type(error).__name__ if isinstance(error, PageError) else "PageError"
            return Report(ok=False, error=RunError(name=name, message=str(error)[:200]))
        self.touched += evaluation.touched
        return evaluation.report

    async def _look_from_outside(self, script: Script, args: list[Any]) -> Report:
        closed = {"$source": f"({script.source}\n)", "scope": script.scope}
        numbers = [found.get("handle") for found in tagged([script.scope, args], "$chain")]
        handles = {number: self.app.handles.get(number) for number in numbers if number}

        def spell(reference: Json) -> str:
            place = list(handles).index(reference["handle"]) if reference.get("handle") else None
            return f"$remote({json.dumps(reference)}, {json.dumps(place)})"

        code = f"return $sound(await {literal(closed, spell)}(...{literal(args, spell)}))"
        return await self.realm.run(code, self.app.setup.seconds, list(handles.values()))

    async def _read(self, call: PageCall) -> Any:
        act = Act(self.app, call)
        if call.method == "expected":
            return None
        if call.method == "expect":
            if seen := await perform(act, _seen_at_once):
                raise PageError(f"{call.written()} is false. Seen: {seen}", "ExpectError")
            return UNDEFINED
        if kind_of(act) not in ("read", "script"):
            message = f"A check only looks: call {call.method}() before it, not in it."
            raise PageError(message, "SyntaxError")
        if await lacks_element(act):
            raise PageError(f"No element matches in {call.written().removeprefix('await ')}.")
        result = await perform(act)
        if isinstance(result, Evaluation):
            self.touched += result.touched
            return value_of(result.report, result.undefined)
        return result


async def _seen_at_once(act: Act) -> str:
    return await mismatch(act, at_once=True) or ""


async def lacks_element(act: Act) -> bool:
    """The check as a whole is what waits, so that a missing element is false at once."""
    try:
        waits = act.call.method in _WAITS_FOR_ITS_ELEMENT and isinstance(act.subject, Locator)
        return waits and await act.subject.count() == 0
    except (Error, TypeError, ValueError, AttributeError):
        # The call itself will say what is wrong with it.
        return False


def value_of(report: Report, undefined: bool = False) -> Any:
    """Throws what the script threw."""
    if not report.error:
        return UNDEFINED if undefined else report.value
    hint = f". {NO_CLOSURE}" if report.error.name == "ReferenceError" else ""
    undone = " The app was rolled back." if report.rolled_back else ""
    raise PageError(report.error.message + hint + undone, report.error.name)


async def examine(
    call: PageCall,
    observer: Observer,
    untouched: Observer | None,
    *,
    scope_now: Callable[[Script], Awaitable[Json]],
    catch_up: Callable[[], Awaitable[None]],
) -> Finding:
    """Raises PageError for a function that cannot be evaluated, which says nothing of the app."""
    label, args = str(call.argument(0))[:200], call.args[2:3]
    parser = observer.app.browsers.parser
    script, compared = await _outline(parser, Script.model_validate(call.argument(1)), args)
    reads_page = bool(set(script.names) - _LANGUAGE)
    await observer.app.settle()

    async def holds_untouched() -> bool | None:
        report = await untouched.look(script, args) if untouched else None
        if not report or (report.error and report.error.name == "NoTwinError"):
            return None
        return is_true(report.value)

    # The copy is asked before and after each look, so neither the clock nor a count of the calls
    # can tell the two apart.
    deadline = monotonic() + _PATIENCE_SECONDS
    held_untouched = await holds_untouched()
    while True:
        if script.scope:
            script.scope = await scope_now(script)
        report = await observer.look(script, args)
        held = is_true(report.value)
        held_untouched = held_untouched or await holds_untouched()
        is_outside = _OF_THE_REALM.intersection(script.names)
        is_unsound = report.error and report.error.name == "SyntaxError" and is_outside
        if held or is_unsound or observer.touched or monotonic() > deadline:
            break
        await asyncio.sleep(_POLL_SECONDS)
    if held and held_untouched is False:
        await catch_up()
        held_untouched = await holds_untouched()

    if report.error and report.error.name in ("ReferenceError", "SyntaxError", "TimeoutError"):
        raise PageError(report.error.message, report.error.name)
    observer.app.journal.problems.extend(
        p for p in report.problems if p.startswith("The app's own")
    )
    seen = _worded(report)
    if not held and report.ok and compared:
        first = await observer.look(script.model_copy(update={"source": compared}), args)
        seen = f"{compared.partition('=>')[2].strip()} is {_worded(first)}"
    return Finding(label, script.source, held, seen, reads_page, held_untouched)


async def _outline(realm: Realm, given: Script, args: list[Any]) -> tuple[Script, str | None]:
    """Run code could lie about the names, so they are worked out again."""
    await realm.open()
    scripts = [given.model_dump(by_alias=True)]
    names: set[str] = set()
    outlines = []
    # The list grows by the functions that each one closes over.
    for script in scripts:
        scope = script.get("scope", {})
        scripts += [found for value in scope.values() for found in tagged(value, "$source", False)]
        try:
            outlines.append(await realm.ask("outline", script["$source"]))
        except RealmLostError:
            raise PageError("The page that evaluates checks was lost. Try again.") from None
        names |= set(outlines[-1]["names"]) - set(scope)
    if any(tagged([given.scope, args], "$chain")):
        names.add("$remote")
    is_mixed = names & _OF_THE_REALM and names & _APP_GLOBALS
    if is_mixed and not any(re.search(r"\.(evaluate|\$+eval)", s["$source"]) for s in scripts):
        raise PageError(
            "A check that uses `page` runs outside the app. Split it in two, or reach the app's "
            "globals through page.evaluate(() => ...).",
            "SyntaxError",
        )
    return given.model_copy(update={"names": sorted(names)}), outlines[0].get("compared")


def _worded(report: Report) -> str:
    if report.error:
        return f"{report.error.name}: {report.error.message}"[:500]
    return json.dumps(report.value, ensure_ascii=False)[:500]
