"""OpenAI's Chat Completions, as Gemini, Groq, Mistral, Together and most gateways serve it."""

import json
from collections.abc import Iterator

import openai

from ...errors import TurnError
from ...protocol import Usage
from ..failures import Rejection
from ..loose_json import Json, mapping, mappings, number, string, text_in
from ..prompts import NOTICES, TOOL
from ..quirks import Dialect
from ..reply import Piece, Reader, Request, call_item, message_item, reasoning_item
from ..tool_calls import Item

SDK, client = openai, openai.AsyncOpenAI
PATH, MODELS_PATH = "/chat/completions", "/models"

_REASONING_FIELDS = ("reasoning_content", "reasoning")
# Google's stand-in for the signature of a call that another model made.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}
_ENDINGS = {"length": "tokenLimit", "model_length": "tokenLimit", "content_filter": "contentFilter"}


def body(request: Request) -> Json:
    dialect = request.dialect
    function = {name: value for name, value in TOOL.items() if name != "type"}
    if "strict" in dialect.unsupported:
        function["parameters"] = {**TOOL["parameters"]}
        del function["strict"], function["parameters"]["additionalProperties"]
    return {
        "model": request.model,
        "tools": [{"type": "function", "function": function}],
        "messages": _messages(request),
        "stream": True,
        **dialect.supported(
            stream_options={"include_usage": True},
            parallel_tool_calls=False,
            prompt_cache_key=request.cache_key,
            reasoning_effort=request.effort,
            **{dialect.output_parameter: request.output_tokens},
            cache_control={"type": "ephemeral"} if dialect.is_claude else None,
        ),
    }


def _messages(request: Request) -> list[Json]:
    dialect = request.dialect
    messages: list[Json] = [
        {"role": "system" if dialect.has_system else "user", "content": request.instructions}
    ]
    said: list[Item] = []
    for item in request.items:
        if item.get("type") not in (None, "function_call_output"):
            said.append(item)
            continue
        messages += filter(None, [_assistant(said, dialect)])
        said = []
        if "output" in item:
            messages.append(
                {"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]}
            )
            continue
        if dialect.alternates and messages[-1]["role"] in ("user", "tool"):
            messages.append({"role": "assistant", "content": NOTICES["noted"]})
        messages.append({"role": "user", "content": _content(item["content"])})
    return messages


def _content(content: str | list[Json]) -> str | list[Json]:
    if isinstance(content, str):
        return content
    return [
        {"type": "image_url", "image_url": {"url": part["image_url"]}}
        if "image_url" in part
        else {"type": "text", "text": part["text"]}
        for part in content
    ]


def _assistant(items: list[Item], dialect: Dialect) -> Json | None:
    text = "\n\n".join(text_in(item) for item in items if item["type"] == "message").strip()
    calls = [_call(item) for item in items if item["type"] == "function_call"]
    if not text and not calls:
        return None
    message: Json = {"role": "assistant", "content": text or None}
    if calls:
        message["tool_calls"] = calls
        if dialect.signs_calls:
            calls[0].setdefault("extra_content", _UNSIGNED)
    if dialect.fills_reasoning:
        message["reasoning_content"] = ""
    for item in items:
        native, thought = mapping(item, "native"), text_in(item, "summary")
        if item["type"] != "function_call":
            message |= {n: native[n] for n in ("reasoning_details", "extra_content") if n in native}
        if native.get("field") in _REASONING_FIELDS:
            message[native["field"]] = thought
        elif native.get("field") == "content":
            chunk: Json = {"type": "thinking", "thinking": [{"type": "text", "text": thought}]}
            chunk |= {"signature": native["signature"]} if "signature" in native else {}
            message["content"] = [chunk, {"type": "text", "text": text}] if text else [chunk]
    return message


def _call(item: Item) -> Json:
    function = {"name": string(item, "name"), "arguments": item["arguments"]}
    call = {"id": item["call_id"], "type": "function", "function": function}
    signed = mapping(item, "native").get("extra_content")
    return {**call, "extra_content": signed} if signed else call


class StreamReader(Reader):
    """Reasoning has the index 0, the text 1, and the calls those after it."""

    def __init__(self) -> None:
        super().__init__()
        self._thought: list[str] = []
        self._text: list[str] = []
        self._refusal = ""
        self._native: Json = {}
        self._calls: list[Item] = []
        self._by_index: dict[int, int] = {}

    def feed(self, event: Json) -> Iterator[Piece]:
        groq = mapping(event, "x_groq")
        if groq.get("error"):
            raise Rejection(None, groq)
        if usage := mapping(event, "usage") or mapping(groq, "usage"):
            self.usage = _usage(usage)
        for choice in mappings(event, "choices")[:1]:
            yield from self._delta(mapping(choice, "delta"))
            if reason := string(choice, "finish_reason"):
                self._finish(reason, choice)

    def items(self) -> list[Item]:
        text = "".join(self._text)
        thoughts = [reasoning_item("".join(self._thought), self._native)] if self._native else []
        messages = [message_item(text)] if text.strip() else []
        return [*thoughts, *messages, *self._calls]

    def _delta(self, delta: Json) -> Iterator[Piece]:
        self._refusal += string(delta, "refusal")
        if field := next((name for name in _REASONING_FIELDS if string(delta, name)), None):
            yield self._think(field, delta[field])
        # Mistral's content is a list when it holds thoughts.
        for chunk in mappings(delta, "content"):
            if chunk.get("type") == "thinking":
                self._native |= {"signature": chunk["signature"]} if chunk.get("signature") else {}
                yield self._think("content", text_in(chunk, "thinking"))
        for detail in mappings(delta, "reasoning_details"):
            _merge(self._native.setdefault("reasoning_details", []), detail)
        if delta.get("extra_content"):
            self._native["extra_content"] = delta["extra_content"]
        self._text.append(text := text_in(delta))
        yield "text", 1, text
        yield from map(self._call, mappings(delta, "tool_calls"))

    def _think(self, field: str, text: str) -> Piece:
        self._native["field"] = field
        self._thought.append(text)
        return "reasoning", 0, text

    def _call(self, piece: Json) -> Piece:
        """Gemini and Mistral send each call whole, and some versions give them all one index."""
        function, index = mapping(piece, "function"), number(piece, "index")
        call_id, name = string(piece, "id"), string(function, "name")
        place = self._by_index.get(index)
        if place is None or (
            name
            and (not call_id or call_id != self._calls[place]["call_id"])
            and self._calls[place]["arguments"].rstrip().endswith("}")
        ):
            place = self._by_index[index] = len(self._calls)
            self._calls.append(call_item(call_id, name, ""))
        call = self._calls[place]
        call["name"] = call["name"] or name
        given = function.get("arguments")
        text = json.dumps(given) if isinstance(given, dict) else string(function, "arguments")
        call["arguments"] += text
        if piece.get("extra_content"):
            call["native"] = {"extra_content": piece["extra_content"]}
        return "code", place + 2, text

    def _finish(self, reason: str, choice: Json) -> None:
        if self._refusal:
            raise TurnError("refusal", said=self._refusal[:500])
        # Gemini adds the filter's name after a colon.
        if ending := _ENDINGS.get(reason.partition(":")[0]):
            raise TurnError(ending)
        if reason not in ("stop", "eos", "tool_calls", "function_call", "end_turn"):
            raise Rejection(None, choice.get("error") or {"message": reason[:100]})
        self.is_whole = True


def _merge(details: list[Json], piece: Json) -> None:
    """OpenRouter streams each detail in pieces, and wants it back whole."""
    last = details[-1] if details else {}
    is_more = all(last.get(name) == piece.get(name) for name in ("type", "index"))
    if not last or not is_more or "data" in piece:
        details.append(dict(piece))
        return
    for name, value in piece.items():
        if name in ("text", "summary"):
            last[name] = string(last, name) + string(piece, name)
        elif value:
            last[name] = value


def _usage(usage: Json) -> Usage:
    read = number(usage, "prompt_tokens")
    cached = number(mapping(usage, "prompt_tokens_details"), "cached_tokens")
    return Usage(
        input_tokens=read,
        cached_tokens=cached
        or number(usage, "prompt_cache_hit_tokens")
        or number(usage, "cached_tokens"),
        # Gemini counts its thinking only in the total.
        output_tokens=max(number(usage, "completion_tokens"), number(usage, "total_tokens") - read),
    )
