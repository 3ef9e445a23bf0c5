"""OpenAI's Responses. It relies on no field that some provider is known to leave out."""

from collections.abc import Iterator

import openai

from ...errors import TurnError
from ...protocol import Usage
from ..failures import Rejection
from ..loose_json import Json, mapping, mappings, number, string
from ..prompts import TOOL
from ..reply import Piece, PieceKind, Reader, Request
from ..tool_calls import Item

SDK, client = openai, openai.AsyncOpenAI
PATH, MODELS_PATH = "/responses", "/models"

_KINDS: dict[str, PieceKind] = {
    "response.output_text.delta": "text",
    "response.reasoning_summary_text.delta": "reasoning",
    "response.reasoning_text.delta": "reasoning",
    "response.function_call_arguments.delta": "code",
}


def body(request: Request) -> Json:
    dialect = request.dialect
    lead = [] if dialect.has_system else [{"role": "user", "content": request.instructions}]
    return {
        "model": request.model,
        "tools": [dialect.supported(**TOOL)],
        "input": [*lead, *request.items],
        "store": False,
        "stream": True,
        **dialect.supported(
            instructions=request.instructions if dialect.has_system else None,
            parallel_tool_calls=False,
            max_output_tokens=request.output_tokens,
            include=["reasoning.encrypted_content"],
            prompt_cache_key=request.cache_key,
            reasoning=dialect.supported(effort=request.effort, summary="auto") or None,
            cache_control={"type": "ephemeral"} if dialect.is_claude else None,
        ),
    }


class StreamReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._indexes: dict[str, int] = {}
        self._opened = 0
        self._streamed: list[tuple[int, Item]] = []
        self._items: list[Item] = []

    def feed(self, event: Json) -> Iterator[Piece]:
        name = string(event, "type")
        response, item = mapping(event, "response"), mapping(event, "item")
        match name:
            case _ if name in _KINDS:
                yield _KINDS[name], self._index(event), string(event, "delta")
            case "response.reasoning_summary_part.added" if event.get("summary_index"):
                yield "reasoning", self._index(event), "\n\n"
            case "response.output_item.added":
                self._indexes[str(item.get("id") or item.get("call_id"))] = self._opened
                self._opened += 1
            case "response.output_item.done" if item:
                self._streamed.append((number(event, "output_index"), item))
            case "response.completed" if response.get("status") not in ("incomplete", "failed"):
                self._complete(response)
            # Azure gives the cause in an `error` event after this one.
            case "response.failed" if not response.get("error"):
                pass
            case "response.completed" | "response.incomplete" | "response.failed":
                raise _unfinished(response, failed="failed" in (name[9:], response.get("status")))
            case "error":
                raise Rejection(None, event)

    def items(self) -> list[Item]:
        return self._items

    def _index(self, event: Json) -> int:
        if isinstance(index := event.get("output_index"), int):
            return index
        return self._indexes.get(str(event.get("item_id")), max(self._opened - 1, 0))

    def _complete(self, response: Json) -> None:
        streamed = [item for _, item in sorted(self._streamed, key=lambda pair: pair[0])]
        self._items = max(streamed, mappings(response, "output"), key=len)
        for part in (part for item in self._items for part in mappings(item, "content")):
            if part.get("type") == "refusal":
                raise TurnError("refusal", said=string(part, "refusal")[:500])
        if usage := mapping(response, "usage"):
            self.usage = Usage(
                input_tokens=number(usage, "input_tokens"),
                cached_tokens=number(mapping(usage, "input_tokens_details"), "cached_tokens"),
                output_tokens=number(usage, "output_tokens"),
            )
        # This is how Ollama ends a call that the token limit cut off.
        if (
            not streamed
            and response.get("output", []) is None
            and number(usage, "output_tokens") > 1
        ):
            raise TurnError("tokenLimit")
        self.is_whole = self.is_over = True


def _unfinished(response: Json, *, failed: bool) -> Exception:
    if failed:
        return Rejection(None, response.get("error"))
    reason = mapping(response, "incomplete_details").get("reason")
    if reason == "content_filter":
        return TurnError("contentFilter")
    if reason in ("max_output_tokens", "max_tokens", None):
        return TurnError("tokenLimit")
    return TurnError("stoppedEarly", reason=str(reason)[:60])
