"""Anthropic's Messages."""

import json
import re
from collections.abc import Iterator
from functools import partial
from math import inf

import anthropic

from ...errors import TurnError
from ...protocol import Usage
from ..loose_json import Json, mapping, number, string, text_in
from ..prompts import NOTICES, TOOL
from ..reply import Piece, PieceKind, Reader, Request, call_item, message_item, reasoning_item
from ..tool_calls import Item

SDK, client = anthropic, partial(anthropic.AsyncAnthropic, open_telemetry=False)
PATH, MODELS_PATH = "/v1/messages", "/v1/models?limit=1000"

_PICTURE = re.compile(r"data:(image/(?:png|jpeg|gif|webp));base64,")
_CACHED = {"type": "ephemeral"}
_DELTAS: dict[str, tuple[PieceKind | None, str]] = {
    "text_delta": ("text", "text"),
    "thinking_delta": ("reasoning", "thinking"),
    "signature_delta": (None, "signature"),
    "input_json_delta": ("code", "partial_json"),
}
_ENDINGS = {"max_tokens": "tokenLimit", "model_context_window_exceeded": "contextFull"}


def body(request: Request) -> Json:
    dialect = request.dialect
    tool = {"name": TOOL["name"], "description": TOOL["description"]}
    system = {"type": "text", "text": request.instructions}
    return {
        "model": request.model,
        "max_tokens": request.output_tokens,
        "tools": [{**tool, "input_schema": TOOL["parameters"], **dialect.supported(strict=True)}],
        # This mark lets a new conversation, or a trimmed one, reuse the instructions.
        "system": [{**system, **dialect.supported(cache_control=_CACHED)}],
        "messages": _messages(request.items),
        "stream": True,
        **dialect.supported(
            # At the top level it marks the last block, so no earlier message ever changes.
            cache_control=_CACHED,
            tool_choice={"type": "auto", "disable_parallel_tool_use": True},
            thinking={"type": "adaptive", "display": "summarized"},
            output_config={"effort": request.effort} if request.effort else None,
        ),
    }


def _messages(items: list[Item]) -> list[Json]:
    """A response is one message, and so are the results of its calls."""
    messages: list[Json] = []
    open_as = None
    for item in items:
        kind = {None: "user", "function_call_output": "result"}.get(item.get("type"), "assistant")
        if not (blocks := _blocks(item)):
            continue
        if kind == "user" or kind != open_as:
            messages.append({"role": "assistant" if kind == "assistant" else "user", "content": []})
        messages[-1]["content"] += blocks
        open_as = kind
    return messages


def _blocks(item: Item) -> list[Json]:
    native = mapping(item, "native")
    match item.get("type"):
        case None:
            return _content(item["content"]) or _text("…")
        case "function_call_output":
            output = item["output"]
            content = output if isinstance(output, str) else _content(output)
            return [{"type": "tool_result", "tool_use_id": item["call_id"], "content": content}]
        case "function_call":
            call = {"id": item["call_id"], "name": string(item, "name") or "unnamed"}
            return [{"type": "tool_use", **call, "input": json.loads(item["arguments"])}]
        case "message":
            return _text(text_in(item))
        case "reasoning" if "data" in native:
            return [{"type": "redacted_thinking", "data": native["data"]}]
        case "reasoning" if "signature" in native:
            thought = text_in(item, "summary")
            return [{"type": "thinking", "thinking": thought, "signature": native["signature"]}]
    return []


def _content(content: str | list[Json]) -> list[Json]:
    if isinstance(content, str):
        return _text(content)
    blocks = []
    for part in content:
        if "text" in part:
            blocks += _text(part["text"])
        elif head := _PICTURE.match(url := part["image_url"]):
            source = {"type": "base64", "media_type": head[1], "data": url[head.end() :]}
            blocks.append({"type": "image", "source": source})
        else:
            blocks += _text(NOTICES["pictures_unsupported"])
    return blocks


def _text(text: str) -> list[Json]:
    """A block of nothing but spaces is refused."""
    return [{"type": "text", "text": text}] if text.strip() else []


class StreamReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._blocks: dict[int, Json] = {}
        self._counts: Json = {}

    def feed(self, event: Json) -> Iterator[Piece]:
        index, delta = number(event, "index"), mapping(event, "delta")
        match event.get("type"):
            case "message_start":
                self._count(mapping(mapping(event, "message"), "usage"))
            case "content_block_start":
                self._blocks[index] = mapping(event, "content_block")
            case "content_block_delta" if string(delta, "type") in _DELTAS:
                kind, field = _DELTAS[delta["type"]]
                block = self._blocks.setdefault(index, {})
                block[field] = string(block, field) + string(delta, field)
                if kind:
                    yield kind, index, string(delta, field)
            case "message_delta":
                self._count(mapping(event, "usage"))
                _check_ending(delta)
            case "message_stop":
                self.is_whole = self.is_over = True

    def items(self) -> list[Item]:
        return list(filter(None, map(_item, self._blocks.values())))

    def _count(self, usage: Json) -> None:
        counts = self._counts = self._counts | {name: n for name, n in usage.items() if n}
        cached = number(counts, "cache_read_input_tokens")
        fresh = number(counts, "input_tokens") + number(counts, "cache_creation_input_tokens")
        output = number(counts, "output_tokens")
        self.usage = Usage(input_tokens=fresh + cached, cached_tokens=cached, output_tokens=output)


def _item(block: Json) -> Item | None:
    match block.get("type"):
        case "text":
            return message_item(string(block, "text"))
        case "thinking":
            return reasoning_item(
                string(block, "thinking"), {"signature": string(block, "signature")}
            )
        case "redacted_thinking":
            return reasoning_item("", {"data": string(block, "data")})
        case "tool_use":
            arguments = block.get("partial_json") or block.get("input")
            return call_item(string(block, "id"), string(block, "name"), arguments)
    return None


def _check_ending(delta: Json) -> None:
    reason = string(delta, "stop_reason")
    if reason == "refusal":
        raise TurnError("refusal", said=string(mapping(delta, "stop_details"), "explanation")[:500])
    if reason == "schema_enforcement_failed":
        raise TurnError("badCall", retries=inf)
    if reason not in ("", "end_turn", "tool_use", "stop_sequence"):
        raise TurnError(_ENDINGS.get(reason, "stoppedEarly"), reason=reason[:60])
