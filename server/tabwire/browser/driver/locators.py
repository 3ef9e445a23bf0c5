"""Turns run code's chains and arguments into Playwright's, admitting only the names listed here."""

import base64
import re
from typing import Any

from playwright.async_api import Page as Tab

from .errors import PageError
from .page_calls import DEVICES, Chain, ref_in, snake
from .spelling import chain_in

_STEPS = re.compile(
    "locator|frameLocator|getBy(Role|Text|Label|Placeholder|AltText|Title|TestId)|filter|nth|and|or"
)
_PROPERTIES = ("first", "last", "contentFrame", *DEVICES)
# No option that names a file, or that runs script or CSS in the app, may be added here.
_OPTIONS = re.compile(
    "name|exact|checked|disabled|expanded|includeHidden|level|pressed|selected|visible|description"
    "|has(Not)?(Text)?|timeout|force|button|clickCount|delay|modifiers|position|steps|state"
    "|waitUntil|value|label|index|depth|boxes|fullPage|clip|colorScheme|reducedMotion|media"
    "|forcedColors|contrast|(source|target)Position"
)
_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}


def follow(tab: Tab, chain: Chain) -> Any:
    subject: Any = tab
    for step in chain:
        name, *args = step
        if ref := ref_in(step):
            subject = subject.locator(f"aria-ref={ref}")
        elif name in _PROPERTIES:
            subject = getattr(subject, snake(name))
        elif _STEPS.fullmatch(name):
            method = f"{name}_" if name in ("and", "or") else snake(name)
            positional, options = arguments(tab, args)
            subject = getattr(subject, method)(*positional, **options)
        else:
            raise PageError(f"A locator has no {name}({', '.join(map(str, args))}).", "TypeError")
    return subject


def arguments(tab: Tab, args: list[Any]) -> tuple[list[Any], dict[str, Any]]:
    """JavaScript's last object of options becomes Python's keywords."""
    values = [revived(tab, value) for value in args if value is not None]
    options = values.pop() if values and isinstance(values[-1], dict) else {}
    for name in options:
        if not _OPTIONS.fullmatch(name):
            raise PageError(f'The option "{name}" is not offered. Leave it out.', "TypeError")
    return values, {snake(name): value for name, value in options.items()}


def revived(tab: Tab, value: Any) -> Any:
    match value:
        case {"$regex": pattern, "flags": flags}:
            return re.compile(pattern, sum(_FLAGS.get(flag, 0) for flag in set(flags)))
        case {"$chain": chain}:
            return follow(tab, chain)
        case {"$bytes": encoded}:
            return base64.b64decode(encoded)
        case {"$source": _}:
            raise PageError("This call takes no function. Pass text or a RegExp.", "TypeError")
        case dict():
            return {key: revived(tab, item) for key, item in value.items()}
    return value


async def lasting(tab: Tab, chain: Chain) -> Chain:
    """A chain that finds the same element in a later visit, when the snapshot's ids are gone."""
    if not chain or not ref_in(chain[0]):
        return chain
    code = str(await follow(tab, chain[:1]).normalize())
    return (chain_in(code) or chain[:1]) + chain[1:]
