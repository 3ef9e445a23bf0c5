"""A call of `page` as it comes from run code, and as the JavaScript that would repeat it."""

import json
import re
from typing import Any

from pydantic import BaseModel, Field

Chain = list[list[Any]]

REF = re.compile(r"(?:\[?ref=|aria-ref=|@)?((?:f\d+)?e\d+)\]?")
DEVICES = ("keyboard", "mouse")


class Script(BaseModel):
    source: str = Field(alias="$source")
    names: list[str] = []
    """The variables that it uses and does not declare."""


class PageCall(BaseModel):
    tab: int = 0
    chain: Chain = []
    """The steps from the tab to a locator or a device, each a name followed by its arguments."""
    method: str
    args: list[Any] = []

    def argument(self, index: int) -> Any:
        return self.args[index] if index < len(self.args) else None

    def written(self) -> str:
        if self.method == "assert":
            return f"await check({_listed(self.args)})"
        tab = f"page.tabs()[{self.tab}]" if self.tab else "page"
        return f"await {tab}{followed(self.chain)}.{self.method}({_listed(self.args)})"


def ref_in(step: list[Any]) -> str | None:
    """The snapshot's id that this step of a chain names, if it names one."""
    named = step[0] in ("locator", "getByRef") and len(step) == 2 and REF.fullmatch(str(step[1]))
    return named[1] if named else None


def snake(name: str) -> str:
    return re.sub(r"[A-Z]+", lambda capitals: f"_{capitals[0].lower()}", name)


def followed(chain: Chain) -> str:
    return "".join(f".{n}" if n in DEVICES else f".{n}({_listed(args)})" for n, *args in chain)


def _listed(values: list[Any]) -> str:
    return ", ".join(map(_literal, values))


def _literal(value: Any) -> str:
    match value:
        case {"$source": source}:
            return str(source)
        case {"$regex": pattern, "flags": flags}:
            return f"/{pattern}/{flags}"
        case {"$chain": chain}:
            return f"page{followed(chain)}"
        case {"$bytes": encoded}:
            return f"Uint8Array.from(atob({_literal(encoded)}), (c) => c.charCodeAt(0))"
        case dict():
            names = {key: key if key.isidentifier() else _literal(key) for key in value}
            return "{" + ", ".join(f"{names[k]}: {_literal(v)}" for k, v in value.items()) + "}"
        case list():
            return f"[{_listed(value)}]"
    return json.dumps(value, ensure_ascii=False)
