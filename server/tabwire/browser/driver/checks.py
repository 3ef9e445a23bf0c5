"""Evaluates a `check` where run code has no say in the answer."""

import asyncio
import json
from time import monotonic
from typing import Any

from playwright.async_api import Error, Locator

from ...protocol import Report, RunError
from .app import App, Evaluation
from .errors import PageError
from .locators import follow
from .operations import kind_of, perform
from .page_calls import PageCall, Script
from .readings import is_true
from .realm import Realm, RealmLostError
from .record import Finding

NO_CLOSURE = (
    "The function is sent as source, without the run's variables: pass them as its argument, "
    "as in page.evaluate((n) => n + 1, n) or check(label, (n) => n > 1, n)."
)

_PATIENCE_SECONDS = 2
_POLL_SECONDS = 0.1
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
}


class Observer:
    """Looks at one visit. A function that uses `page` runs in a realm of its own."""

    def __init__(self, app: App) -> None:
        self.app = app
        self.realm = Realm(app.browsers.realms)
        self.touched: list[str] = []

    async def look(self, script: Script, argument: Any) -> Report:
        if "page" in script.names:
            given = "" if argument is None else json.dumps(argument)
            code = f"return page._sound(await ({script.source}\n)({given}))"
            app = self.app
            return await self.realm.run(code, app.setup.seconds, self._read, app.addresses)
        try:
            evaluation = await self.app.evaluate(self.app.tab(0), script, argument)
        except (Error, PageError) as error:
            return Report(ok=False, error=RunError(name="PageError", message=str(error)[:200]))
        self.touched += evaluation.touched
        return evaluation.report

    async def _read(self, call: PageCall) -> Any:
        if kind_of(call) not in ("read", "script"):
            message = f"A check only looks: call {call.method}() before it, not in it."
            raise PageError(message, "SyntaxError")
        if call.method in _WAITS_FOR_ITS_ELEMENT and not await self._exists(call):
            raise PageError(f"No element matches in {call.written().removeprefix('await ')}.")
        result = await perform(self.app, call)
        if isinstance(result, Evaluation):
            self.touched += result.touched
            return value_of(result.report)
        return result

    async def _exists(self, call: PageCall) -> bool:
        """The check as a whole is what waits, so that a missing element is false at once."""
        try:
            subject = follow(self.app.tab(call.tab), call.chain)
            return not isinstance(subject, Locator) or await subject.count() > 0
        except (Error, TypeError, AttributeError):
            # The call itself will say what is wrong with it.
            return True


def value_of(report: Report) -> Any:
    """Throws what the script threw."""
    if not report.error:
        return report.value
    hint = f". {NO_CLOSURE}" if report.error.name == "ReferenceError" else ""
    undone = " The app was rolled back." if report.rolled_back else ""
    raise PageError(report.error.message + hint + undone, report.error.name)


async def examine(call: PageCall, observer: Observer, untouched: Observer | None) -> Finding:
    """Raises PageError for a function that cannot be evaluated, which says nothing of the app."""
    label, argument = str(call.argument(0))[:200], call.argument(2)
    parser = observer.app.browsers.parser
    script, compared = await _outline(parser, Script.model_validate(call.argument(1)))
    await observer.app.settle()

    async def holds_untouched() -> bool:
        return untouched is not None and is_true((await untouched.look(script, argument)).value)

    # The copy is asked before and after each look, so neither the clock nor a count of the calls
    # can tell the two apart.
    deadline = monotonic() + _PATIENCE_SECONDS
    held_untouched = await holds_untouched()
    while True:
        report = await observer.look(script, argument)
        held = is_true(report.value)
        held_untouched = held_untouched or await holds_untouched()
        is_unsound = report.error and report.error.name == "SyntaxError" and "page" in script.names
        if held or is_unsound or observer.touched or monotonic() > deadline:
            break
        await asyncio.sleep(_POLL_SECONDS)

    if report.error and report.error.name in ("ReferenceError", "SyntaxError", "TimeoutError"):
        value_of(report)
    seen = _worded(report)
    if not held and report.ok and compared:
        first = await observer.look(script.model_copy(update={"source": compared}), argument)
        seen = f"{compared.partition('=>')[2].strip()} is {_worded(first)}"
    reads_page = bool(set(script.names) - _LANGUAGE)
    return Finding(
        label, script.source, held, seen, reads_page, held_untouched if untouched else None
    )


async def _outline(realm: Realm, given: Script) -> tuple[Script, str | None]:
    """Run code could lie about the names, so they are worked out again."""
    await realm.open()
    try:
        outline = await realm.ask("outline", given.source)
    except RealmLostError:
        raise PageError("The page that evaluates checks was lost. Try again.") from None
    names = outline["names"]
    if "page" in names and _APP_GLOBALS.intersection(names) and ".evaluate" not in given.source:
        raise PageError(
            "A check that uses `page` runs outside the app. Split it in two, or reach the app's "
            "globals through page.evaluate(() => ...).",
            "SyntaxError",
        )
    return given.model_copy(update={"names": names}), outline.get("compared")


def _worded(report: Report) -> str:
    if report.error:
        return f"{report.error.name}: {report.error.message}"[:500]
    return json.dumps(report.value, ensure_ascii=False)[:500]
