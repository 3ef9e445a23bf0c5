"""Reads one streamed response. It relies on no field that some provider is known to leave out."""

import json
from collections import defaultdict
from typing import Any, Literal

from ..errors import TurnError
from ..protocol import Delta, ResponseEntry, Usage, well_formed
from .failures import Rejection, filtered
from .tool_calls import CodeDecoder, Item, calls_in

_KINDS: dict[str, Literal["text", "reasoning", "code"]] = {
    "response.output_text.delta": "text",
    "response.reasoning_summary_text.delta": "reasoning",
    "response.reasoning_text.delta": "reasoning",
    "response.function_call_arguments.delta": "code",
}


class ResponseReader:
    def __init__(self, turn: str) -> None:
        self.entry: ResponseEntry | None = None
        """Set once the response has completed."""
        self._turn = turn
        self._indexes: dict[str, int] = {}
        self._opened = 0
        self._decoders: defaultdict[int, CodeDecoder] = defaultdict(CodeDecoder)
        self._items: list[tuple[int, Item]] = []

    def feed(self, event: dict[str, Any]) -> Delta | None:
        """Raises TurnError or Rejection for an event that ends the response badly."""
        name = str(event.get("type"))
        if kind := _KINDS.get(name):
            return self._delta(kind, event, str(event.get("delta") or ""))
        response, item = _mapping(event, "response"), _mapping(event, "item")
        match name:
            case "response.reasoning_summary_part.added" if event.get("summary_index"):
                return self._delta("reasoning", event, "\n\n")
            case "response.output_item.added":
                self._indexes[str(item.get("id") or item.get("call_id"))] = self._opened
                self._opened += 1
            case "response.output_item.done" if item:
                self._items.append((_count(event, "output_index"), item))
            case "response.completed" if response.get("status") not in ("incomplete", "failed"):
                self.entry = self._completed(response)
            case "response.completed" | "response.incomplete" | "response.failed":
                raise _unfinished(response, failed="failed" in (name[9:], response.get("status")))
            case "error":
                raise Rejection(None, event)
        return None

    def _delta(
        self, kind: Literal["text", "reasoning", "code"], event: dict[str, Any], text: str
    ) -> Delta | None:
        index = event.get("output_index")
        if not isinstance(index, int):
            index = self._indexes.get(str(event.get("item_id")), max(self._opened - 1, 0))
        if kind == "code":
            text = self._decoders[index].feed(text)
        if not text:
            return None
        text = text.encode(errors="replace").decode()
        return Delta(turn=self._turn, kind=kind, index=index, text=text)

    def _completed(self, response: dict[str, Any]) -> ResponseEntry:
        streamed = [item for _, item in sorted(self._items, key=lambda pair: pair[0])]
        listed = [item for item in response.get("output") or [] if isinstance(item, dict)]
        items: list[Item] = well_formed(listed if len(listed) > len(streamed) else streamed)
        _raise_refusal(items)
        if not any(item.get("type") in ("message", "function_call") for item in items):
            # This is how Ollama ends a call that the token limit cut off.
            raise TurnError(
                "tokenLimit",
                "The model ended without an answer, most likely at its token limit. Ask for a "
                "smaller step, or give the model a larger context.",
            )
        _complete_calls(items)
        return ResponseEntry(items=items, usage=_usage(_mapping(response, "usage")))


def _unfinished(response: dict[str, Any], *, failed: bool) -> Exception:
    if failed:
        return Rejection(None, response.get("error"))
    reason = _mapping(response, "incomplete_details").get("reason")
    if reason == "content_filter":
        return filtered()
    if reason in ("max_output_tokens", "max_tokens", None):
        return TurnError(
            "tokenLimit",
            "The model reached its token limit before it finished. Ask for a smaller step, or "
            "lower the reasoning effort.",
        )
    return TurnError("provider", f"The model stopped early ({reason!s:.60}). Try again.")


def _raise_refusal(items: list[Item]) -> None:
    for item in items:
        for part in item.get("content") or []:
            if isinstance(part, dict) and part.get("type") == "refusal":
                said = str(part.get("refusal"))[:500]
                raise TurnError("refusal", f'The model refused: "{said}" Try asking another way.')


def _complete_calls(items: list[Item]) -> None:
    """Gives each call string arguments and an id of its own, which the page files it under."""
    seen = set()
    for number, call in enumerate(calls_in(items)):
        name = str(call.get("call_id") or call.get("id") or "call")
        while name in seen:
            name = f"{name}_{number}"
        seen.add(name)
        call["call_id"] = name
        if not isinstance(call.get("arguments"), str):
            call["arguments"] = json.dumps(call.get("arguments") or {})


def _usage(usage: dict[str, Any]) -> Usage | None:
    if not usage:
        return None
    return Usage(
        input_tokens=_count(usage, "input_tokens"),
        cached_tokens=_count(_mapping(usage, "input_tokens_details"), "cached_tokens"),
        output_tokens=_count(usage, "output_tokens"),
    )


def _mapping(holder: dict[str, Any], name: str) -> dict[str, Any]:
    value = holder.get(name)
    return value if isinstance(value, dict) else {}


def _count(holder: dict[str, Any], name: str) -> int:
    value = holder.get(name)
    return max(value, 0) if isinstance(value, int) else 0
