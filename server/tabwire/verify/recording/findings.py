"""Puts each `check` and `expect` to the untouched copy too, which tells what it proves."""

from typing import Any

from tabwire.browser.driver.assertions.check import Checks, with_all_names
from tabwire.browser.driver.assertions.expect import evaluate_expect
from tabwire.browser.driver.calls.page_call import PageCall, Script
from tabwire.browser.driver.methods.action import Action
from tabwire.browser.driver.methods.scripts import is_true

from ..steps import Finding
from .comparison import Comparison

# A function that names nothing else cannot be looking at the app.
_LANGUAGE = {
    *("Array", "BigInt", "Boolean", "Date", "Error", "Infinity", "JSON", "Map", "Math", "NaN"),
    *("Number", "Object", "Promise", "RegExp", "Set", "String", "Symbol", "console", "crypto"),
    *("isFinite", "isNaN", "parseFloat", "parseInt", "setTimeout", "undefined"),
}


def is_about_values(call: PageCall) -> bool:
    """Whether an assertion sees only values that the run already holds."""
    if call.method != "assert":
        return call.method == "expected"
    return not set(with_all_names(call).names) - _LANGUAGE


async def of_check(
    action: Action, checks: Checks, comparison: Comparison | None, touched: list[str]
) -> Finding:
    """Adds the kinds of state that the check's function sets to `touched`."""
    reads_page, on_copy = False, None

    async def holds_on_copy(script: Script, args: list[Any]) -> bool | None:
        report = await comparison.copy.evaluate(script, args) if comparison else None
        if not report or (report.error and report.error.name == "NotOnCopyError"):
            return None
        return is_true(report.value)

    # The copy is asked before and after each try, so neither the clock nor a count of the calls
    # can tell the two apart.
    async def between_tries(script: Script, args: list[Any], held: bool) -> None:
        nonlocal reads_page, on_copy
        reads_page = bool(set(script.names) - _LANGUAGE)
        on_copy = on_copy or await holds_on_copy(script, args)
        if comparison and held and on_copy is False:
            await comparison.catch_up()
            on_copy = await holds_on_copy(script, args)

    result = await checks.evaluate(action.call, touched, between_tries)
    is_derived = Script.model_validate(action.call.argument(1)).derived
    if is_derived and (not reads_page or on_copy is None):
        reads_page, code = True, action.call.written()
        on_copy = await comparison.would_pass(code, [], None) if comparison else None
    return Finding(**vars(result), reads_page=reads_page, held_untouched=on_copy)


async def of_expect(action: Action, comparison: Comparison | None) -> Finding:
    result = await evaluate_expect(action)
    reads_page, on_copy = True, None
    if action.call.method == "expected":
        # Whether a plain value matched is the run's word, but the server's readings decide what
        # that proves.
        said = action.call.args[0]
        reads_page = bool(said["derived"])
        if comparison and result.held and reads_page:
            received = action.decoded(said["received"])
            on_copy = await comparison.would_pass(said["code"], received, action.value(1))
    elif comparison and result.held:
        on_copy = await comparison.holds(action)
    return Finding(**vars(result), reads_page=reads_page, held_untouched=on_copy)
