"""Playwright's own classes, read by reflection, under the names that JavaScript knows them by."""

import inspect
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from playwright.async_api import Page

from .errors import PageError
from .page_call import PARTS, camel

WITHHELD: dict[str, str] = tomllib.loads(
    Path(__file__).with_name("withheld.toml").read_text(encoding="utf-8")
)
TYPES = (
    *("Page", "Frame", "Locator", "FrameLocator", "ElementHandle", "JSHandle", "Worker"),
    *("Keyboard", "Mouse", "Touchscreen", "Clock", "WebStorage", "WebMCP", "Credentials"),
    *("Browser", "BrowserContext", "APIRequestContext", "APIResponse", "Request", "Response"),
    *("Route", "WebSocket", "WebSocketRoute", "Dialog", "Download", "FileChooser"),
    *("ConsoleMessage", "WebError", "Disposable", "Tracing"),
)
"""Run code is never handed an object of any other class."""

_CAPITALS = re.compile(r"(Url|Html|Json|Http|Cdp|Gc|Har|Css|Js|Ok)(?![a-z])")
_RENAMED = {"query_selector": "$", "query_selector_all": "$$"}
_NOT_IN_JAVASCRIPT = re.compile("_|expect_|eval_on_|not_to_|remove_listener")


@dataclass(frozen=True)
class Member:
    attribute: str
    """Its name in Python."""
    role: Literal["call", "value", "step", "part"]
    """A value is sent along with its object, and a step or a part only lengthens a chain, since
    JavaScript has all three at once, without waiting."""
    gives: str
    """Its return type."""


def type_of(subject: Any) -> str:
    return type(subject).__name__


@cache
def members(kind: str) -> dict[str, Member]:
    found: dict[str, Member] = {}
    # Not every class is exported by name.
    for attribute, member in inspect.getmembers(getattr(inspect.getmodule(Page), kind)):
        if _NOT_IN_JAVASCRIPT.match(attribute):
            continue
        name = _RENAMED.get(attribute) or _CAPITALS.sub(lambda w: w[0].upper(), camel(attribute))
        name = "dispose" if kind == "Disposable" else name
        function = getattr(member, "fget", member)
        signature = inspect.signature(function)
        gives = getattr(signature.return_annotation, "__name__", str(signature.return_annotation))
        if inspect.iscoroutinefunction(function):
            found[name] = Member(attribute, "call", gives)
        elif name in PARTS and gives != "Request":
            found[name] = Member(attribute, "part", gives)
        elif gives in ("Locator", "FrameLocator"):
            found[name] = Member(attribute, "step", gives)
        else:
            is_value = len(signature.parameters) == 1 and name != "connectToServer"
            found[name] = Member(attribute, "value" if is_value else "call", gives)
    return {name: member for name, member in found.items() if not withheld(kind, name)}


def withheld(kind: str, name: str) -> str | None:
    reason = WITHHELD.get(f"{kind}.{name}") or WITHHELD.get(name)
    return reason and f"{name} is withheld: {reason}"


def member_of(subject: Any, name: str, *roles: str) -> Member:
    """Raises PageError."""
    kind = type_of(subject)
    member = members(kind).get(name)
    if not member or member.role not in roles:
        message = withheld(kind, name) or f"{kind} has no {name}(). See describe(page)."
        raise PageError(message, "TypeError")
    return member
