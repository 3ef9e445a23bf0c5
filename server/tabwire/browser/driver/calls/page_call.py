"""A call of `page` as it comes from run code, and as the JavaScript that would repeat it.

Arguments are JSON. What JSON lacks travels as an object with a key that starts with `$`; the other
end of that is `web/driver/encoding.ts`.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from pydantic import BaseModel, Field

Chain = list[list[Any]]
Json = dict[str, Any]
CodeFor = Callable[[Json], str]
"""Gives the JavaScript for a reference to one of Playwright's objects."""

REF = re.compile(r"(?:\[?ref=|aria-ref=|@)?((?:f\d+)?e\d+)\]?")
PARTS = (
    *("keyboard", "mouse", "touchscreen", "clock", "request"),
    *("localStorage", "sessionStorage", "webmcp", "credentials", "tracing"),
)
"""The members that JavaScript reads without calling them."""


class Script(BaseModel):
    source: str = Field(alias="$source")
    names: list[str] = []
    """The variables that it uses and does not declare."""
    compared: str | None = None
    """If it only compares two things, a function that gives the first."""
    scope: Json = {}
    """The values of those that are the run's own, where the call lets it close over them."""
    derived: bool = False
    """Whether any of those values can have come from the page."""
    callback: int | None = None
    """The number by which the run's realm knows the function."""


class PageCall(BaseModel):
    tab: int = 0
    handle: int | None = None
    """Of the object that the chain starts from, if that is not the tab."""
    chain: Chain = []
    """The steps to a locator or a device, each a name followed by its arguments."""
    method: str
    args: list[Any] = []

    @property
    def reference(self) -> Json:
        return {"$chain": self.chain, "tab": self.tab, "handle": self.handle}

    @property
    def is_tentative(self) -> bool:
        """Whether it is an `expect` within `toPass`, which is tried again if it is false."""
        return self.method in ("expect", "expected") and bool(self.args[0].get("tentative"))

    def argument(self, index: int) -> Any:
        return self.args[index] if index < len(self.args) else None

    def changed(self, **parts: Any) -> "PageCall":
        return self.model_copy(update=parts)

    def written(self, code_for: CodeFor | None = None) -> str:
        code_for = code_for or reference_code
        if self.method == "assert":
            return f"await check({_listed(self.args, code_for)})"
        if self.method == "expected":
            return str(self.args[0]["code"])
        if self.method != "expect":
            return f"await {code_for(self.reference)}.{self.method}({_listed(self.args, code_for)})"
        how, *args = self.args
        subject = [self.reference, *filter(None, [how.get("message")])]
        start = "expect.soft" if how.get("soft") else "expect"
        matcher = f"not.{how['matcher']}" if how["not"] else how["matcher"]
        return f"await {start}({_listed(subject, code_for)}).{matcher}({_listed(args, code_for)})"


def ref_in(step: list[Any]) -> str | None:
    """The snapshot's id that this step of a chain names, if it names one."""
    named = step[0] in ("locator", "getByRef") and len(step) == 2 and REF.fullmatch(str(step[1]))
    return named[1] if named else None


def camel(name: str) -> str:
    return re.sub(r"_(.?)", lambda letter: letter[1].upper(), name)


def reference_code(reference: Json) -> str:
    tab = reference.get("tab")
    return (f"page.tabs()[{tab}]" if tab else "page") + chain_code(reference["$chain"])


def chain_code(chain: Chain, code_for: CodeFor = reference_code) -> str:
    return "".join(
        f".{n}" if n in PARTS else f".{n}({_listed(args, code_for)})" for n, *args in chain
    )


def tagged(value: Any, tag: str) -> Iterator[Json]:
    """All that has this tag, however deep it lies."""
    if isinstance(value, dict) and tag in value:
        yield value
    if isinstance(value, dict) and "$object" in value:
        value = list(value["$object"].values())
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from tagged(item, tag)


def literal(value: Any, code_for: CodeFor = reference_code) -> str:
    match value:
        case {"$source": source, "scope": dict(scope)} if scope:
            values = _listed(list(scope.values()), code_for)
            return f"(({', '.join(scope)}) => {source})({values})"
        case {"$source": source}:
            return str(source)
        case {"$regex": pattern, "flags": flags}:
            return f"/{pattern}/{flags}"
        case {"$chain": _}:
            return code_for(value)
        case {"$bytes": encoded}:
            return f"Uint8Array.from(atob({literal(encoded)}), (c) => c.charCodeAt(0))"
        case {"$new": kind, "of": contents}:
            return f"new {kind}({literal(contents, code_for)})"
        case {"$word": word}:
            return str(word)
        case {"$object": dict(fields)} | dict(fields):
            pairs = (f"{_key(key)}: {literal(item, code_for)}" for key, item in fields.items())
            return "{" + ", ".join(pairs) + "}"
        case list():
            return f"[{_listed(value, code_for)}]"
    return json.dumps(value, ensure_ascii=False)


def _listed(values: list[Any], code_for: CodeFor) -> str:
    return ", ".join(literal(value, code_for) for value in values)


def _key(key: str) -> str:
    if key == "__proto__":
        return f"[{literal(key)}]"
    return key if key.isidentifier() else literal(key)
