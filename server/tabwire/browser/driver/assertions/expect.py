"""`expect`. That of a locator, a page or a response uses Playwright's own matchers."""

import re
from typing import Any

from playwright.async_api import expect

from ..calls.api import members, type_of, withheld
from ..calls.errors import PageError
from ..calls.locators import in_javascript
from ..methods.action import Action
from ..methods.dispatch import perform
from ..methods.navigation import url_matches
from . import screenshot
from .result import AssertionResult

_TIMEOUT_MS = 5000


async def evaluate_expect(action: Action) -> AssertionResult:
    """A plain value was matched where the code runs, and comes here as `expected`."""
    said = action.call.args[0]
    code = action.call.written(action.app.handles.code_for)
    if action.call.method == "expected":
        held, seen = bool(said["held"]), str(said["seen"])[:500]
    else:
        code, seen = code.removeprefix("await "), await mismatch(action)
        held, seen = not seen, seen or "as expected"
    return AssertionResult(str(said.get("message") or code)[:200], code, held, seen)


async def mismatch(action: Action, *, at_once: bool = False) -> str:
    """What was seen instead, or nothing if it holds. Raises PageError."""
    return str(await perform(action, lambda _: _match(action, at_once)))


async def _match(action: Action, at_once: bool) -> str:
    how, *args = action.call.args
    name, is_negated = str(how["matcher"]), bool(how["not"])
    if name == "toHaveScreenshot":
        return await screenshot.compare(action, how.get("timeout", _TIMEOUT_MS), at_once=at_once)
    assertions = expect(action.subject)
    known = members(type_of(assertions))
    if name not in known:
        message = f"expect({type_of(action.subject)}) has no {name}. It has {', '.join(known)}."
        raise PageError(withheld("", name) or message, "TypeError")
    matcher = getattr(assertions, ("not_" if is_negated else "") + known[name].attribute)
    options: dict[str, Any] = action.bound(matcher, args)
    if name != "toBeOK":
        given = options.get("timeout", how.get("timeout", _TIMEOUT_MS))
        options["timeout"] = 1 if at_once else given
    if name == "toHaveAttribute":
        options.setdefault("value", re.compile("^"))
    if name == "toHaveURL":
        wanted = options["url_or_reg_exp"] = action.app.pattern(
            action.tab, options["url_or_reg_exp"]
        )
        if callable(wanted):
            holds = await url_matches(action.tab, wanted, options["timeout"], not is_negated)
            return "" if holds else action.tab.url
    try:
        await matcher(**options)
    except AssertionError as error:
        if name == "toBeOK":
            return f"{action.subject.status} {action.subject.status_text}"
        seen = str(error).partition("Actual value: ")[2].partition("Call log:")[0]
        seen = re.sub(r"^None\s+(?=\S)(Error: )?", "", seen.partition("Aria snapshot:")[0].strip())
        return in_javascript(seen)[:500] or '""'
    return ""
