"""The objects of Playwright's that run code has been handed, and results on their way to it."""

import base64
import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from playwright.async_api import BrowserContext, Error, Frame
from playwright.async_api import Page as Tab

from .api import TYPES, members, type_of
from .errors import PageError
from .page_call import Json, chain_code, reference_code

UNDEFINED = object()

_KEPT = 10_000
# Numbers are not repeated among visits, so that one visit's handle can be asked of another.
_NUMBERS = count(1)


@dataclass(frozen=True)
class LoggedRequest:
    """An entry of the network log. Run code gets its fields, with `postData()` and `response()`."""

    request: Any
    fields: Json


@dataclass(frozen=True)
class Bytes:
    """A Buffer that a run's result shows as these words."""

    contents: bytes
    words: str


class Handles:
    def __init__(self, tabs: list[Tab], contexts: Callable[[], list[BrowserContext]]) -> None:
        self.borrow: Callable[[int], Any] | None = None
        """Finds what stands here for a handle of another visit."""
        self._tabs = tabs
        self._contexts = contexts
        self._objects: dict[int, Any] = {}
        self._numbers: dict[Any, int] = {}

    def get(self, number: int) -> Any:
        if number in self._objects:
            return self._objects[number]
        if self.borrow:
            return self.borrow(number)
        raise PageError("That object is too old, and was let go. Ask for it again.")

    def code_for(self, reference: Json) -> str:
        """What no later visit could find again is named by its class, as in `download`."""
        if not reference.get("handle"):
            return reference_code(reference)
        subject = self._objects.get(reference["handle"])
        name = type_of(subject)
        start = self.path_to(subject) or name[0].lower() + name[1:]
        return start + chain_code(reference["$chain"], self.code_for)

    def path_to(self, subject: Any) -> str | None:
        if type_of(subject) == "Browser":
            return "browser"
        for number, tab in enumerate(self._tabs):
            page = reference_code({"$chain": [], "tab": number})
            if subject is tab.context:
                return f"{page}.context()"
            if isinstance(subject, Frame) and subject in tab.frames:
                return f"{page}.frames()[{tab.frames.index(subject)}]"
        return None

    def packed(self, value: Any) -> Json:
        """The value, with the present state of each tab and of each object that those lead to."""
        met: list[Any] = list(self._tabs)
        packet = {"value": self._encoded(value, met)}
        # The list grows while it is walked.
        objects = [
            {**self._reference(subject), "values": self._values(subject, met)} for subject in met
        ]
        return {**packet, "objects": objects}

    def _values(self, subject: Any, met: list[Any]) -> Json:
        values = {}
        for name, member in members(type_of(subject)).items():
            if member.role == "value":
                try:
                    value = getattr(subject, member.attribute)
                    values[name] = self._encoded(value() if callable(value) else value, met)
                except (Error, ValueError) as error:
                    values[name] = {"$throws": str(error)[:300]}
        return values

    def _encoded(self, value: Any, met: list[Any]) -> Any:
        match value:
            case float() if not math.isfinite(value):
                return {"$word": str(value).replace("inf", "Infinity").replace("nan", "NaN")}
            case None | str() | int() | float():
                return value
            case bytes():
                return {"$bytes": base64.b64encode(value).decode()}
            case Bytes(contents, words):
                return {**self._encoded(contents, met), "words": words}
            case LoggedRequest(request, fields):
                return {"$request": self._encoded(request, met), "fields": fields}
            case Error():
                return {"$error": {"name": value.name, "message": value.message, **_stack(value)}}
            case list() | tuple():
                return [self._encoded(item, met) for item in value if self._is_ours(item)]
            case dict():
                fields = {key: self._encoded(item, met) for key, item in value.items()}
                return {"$object": fields} if any(key[:1] == "$" for key in fields) else fields
        if value is UNDEFINED:
            return {"$word": "undefined"}
        if type_of(value) not in TYPES:
            return value.isoformat() if hasattr(value, "isoformat") else str(value)
        if not self._is_ours(value):
            return None
        if value not in met:
            met.append(value)
        return self._reference(value)

    def _is_ours(self, value: Any) -> bool:
        """A browser that is attached or shared also has tabs that are none of this visit's."""
        if isinstance(value, BrowserContext):
            return value in self._contexts()
        tab = value.page if isinstance(value, Frame) else value
        return not isinstance(tab, Tab) or tab in self._tabs

    def _reference(self, subject: Any) -> Json:
        if isinstance(subject, Tab):
            return {"$chain": [], "type": "Page", "tab": self._tabs.index(subject)}
        number = self._numbers[subject] = self._numbers.pop(subject, 0) or next(_NUMBERS)
        self._objects[number] = subject
        if len(self._numbers) > _KEPT:
            del self._objects[self._numbers.pop(next(iter(self._numbers)))]
        return {"$chain": [], "type": type_of(subject), "handle": number}


def _stack(error: Error) -> Json:
    return {"stack": error.stack} if error.stack else {}
