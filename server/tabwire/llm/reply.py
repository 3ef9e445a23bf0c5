"""What every wire format shares: a request in Responses' terms, and the reading of its reply."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..protocol import ResponseEntry, Usage, well_formed
from .loose_json import Json
from .quirks import Dialect
from .tool_calls import Item, calls_in

PieceKind = Literal["text", "reasoning", "code"]
Piece = tuple[PieceKind, int, str]
"""A part of a response as it is written: its kind, its item's index, and text or raw arguments."""


@dataclass(frozen=True)
class Request:
    model: str
    instructions: str
    items: list[Item]
    effort: str | None
    cache_key: str
    output_tokens: int | None
    dialect: Dialect


class Reader(ABC):
    """Reads one streamed reply into Responses items. Its format's extras go in `native`."""

    def __init__(self) -> None:
        self.is_whole = False
        """Whether the stream may end here."""
        self.is_over = False
        """Whether nothing more of the reply can follow."""
        self.usage: Usage | None = None

    @abstractmethod
    def feed(self, event: Json) -> Iterator[Piece]:
        """Raises TurnError or Rejection for an event that ends the reply badly."""

    @abstractmethod
    def items(self) -> list[Item]: ...

    def entry(self) -> ResponseEntry:
        """Gives each call string arguments and an id of its own, which the page files it under."""
        items: list[Item] = well_formed(self.items())
        seen = set()
        for number, call in enumerate(calls_in(items)):
            name = str(call.get("call_id") or call.get("id") or "call")
            while name in seen:
                name = f"{name}_{number}"
            seen.add(name)
            call["call_id"] = name
            if not isinstance(call.get("arguments"), str):
                call["arguments"] = json.dumps(call.get("arguments") or {})
        return ResponseEntry(items=items, usage=self.usage)


def message_item(text: str) -> Item:
    part = {"type": "output_text", "text": text, "annotations": []}
    return {"type": "message", "role": "assistant", "status": "completed", "content": [part]}


def reasoning_item(text: str, native: Json) -> Item:
    summary = [{"type": "summary_text", "text": text}]
    return {"type": "reasoning", "summary": summary, "native": native}


def call_item(call_id: str, name: str, arguments: object) -> Item:
    return {"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments}
