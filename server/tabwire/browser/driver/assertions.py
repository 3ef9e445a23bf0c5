"""`expect` of a locator, a page or a response, by Playwright's own matchers."""

import re
from typing import Any

from playwright.async_api import expect

from .acts import Act
from .api import members, type_of, withheld
from .errors import PageError
from .navigation import comes_to
from .spelling import in_javascript

_PATIENCE_MS = 5000


async def mismatch(act: Act, *, at_once: bool = False) -> str | None:
    """What was seen instead, or None if it holds."""
    how, *args = act.call.args
    name, is_negated = str(how["matcher"]), bool(how["not"])
    assertions = expect(act.subject)
    known = members(type_of(assertions))
    if name not in known:
        message = f"expect({type_of(act.subject)}) has no {name}. It has {', '.join(known)}."
        raise PageError(withheld("", name) or message, "TypeError")
    matcher = getattr(assertions, "not_" * is_negated + known[name].attribute)
    options: dict[str, Any] = act.bound(matcher, args)
    if name != "toBeOK":
        given = options.get("timeout", how.get("timeout", _PATIENCE_MS))
        options["timeout"] = 1 if at_once else given
    if name == "toHaveAttribute":
        options.setdefault("value", re.compile("^"))
    if name == "toHaveURL":
        wanted = options["url_or_reg_exp"] = act.app.pattern(act.tab, options["url_or_reg_exp"])
        if callable(wanted):
            holds = await comes_to(act.tab, wanted, options["timeout"], not is_negated)
            return None if holds else act.tab.url
    try:
        await matcher(**options)
    except AssertionError as error:
        if name == "toBeOK":
            return f"{act.subject.status} {act.subject.status_text}"
        seen = str(error).partition("Actual value: ")[2].partition("Call log:")[0]
        seen = re.sub(r"^None\s+(?=\S)(Error: )?", "", seen.partition("Aria snapshot:")[0].strip())
        return in_javascript(seen)[:500] or '""'
    return None
