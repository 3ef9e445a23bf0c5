"""Shares the tokens that a provider allows between the input and the reply."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..protocol import Usage
from .failures import Rejection
from .loose_json import string, text_in
from .quirks import Dialect
from .tool_calls import Item

_LEAST_OUTPUT = 1024
_USUAL_OUTPUT = 2048
# What every model that can call tools is able to write.
_SAFE_OUTPUT = 8192
# Each step costs some credit and adds to the input, so a limit that just fits would not last.
_MARGIN = 0.9

_OUTPUT_LIMIT = re.compile(r"max_(completion_|output_)?tokens")
_MOST_OUTPUT = re.compile(r"(?:can only afford |or equal to `?|max_tokens: \d+ > )(\d+)")
# Groq's and OpenAI's tokens a minute, and the contexts of Together and Anthropic.
_SUMS = (
    r"limit (?P<most>\d+), requested (?P<asked>\d+)",
    r"must be <= (?P<most>\d+)\. given: (?P<asked>\d+ `inputs` tokens and \d+)",
    r"exceed context limit: (?P<asked>\d+ \+ \d+) > (?P<most>\d+)",
)

# Tokenizers split text at least here, before they look at their vocabulary.
_PIECE = re.compile(r"[^\w\s]?[^\W\d]+|\d{1,3}|[^\w\s]+")
# Ollama keeps half of its context, which is never under 2,048 tokens.
_LEAST_KEPT = 1000


def input_budget(dialect: Dialect) -> int:
    if dialect.total_tokens is None:
        return dialect.context_tokens
    reserved = _USUAL_OUTPUT if dialect.output_tokens else 0
    return min(dialect.context_tokens, dialect.total_tokens - reserved)


def output_limit(dialect: Dialect, input_tokens: int) -> int | None:
    if dialect.total_tokens is None or dialect.output_tokens is None:
        return dialect.output_tokens
    return min(dialect.output_tokens, max(dialect.total_tokens - input_tokens, _LEAST_OUTPUT))


def smaller(dialect: Dialect, rejection: Rejection, input_tokens: int) -> Iterator[Dialect]:
    """The dialects that ask for less, if it was the request's size that was refused."""
    clues, output = rejection.clues, output_limit(dialect, input_tokens)
    names_limit = _OUTPUT_LIMIT.search(clues)
    if names_limit and (stated := _MOST_OUTPUT.search(clues)):
        most = int(int(stated[1]) * (_MARGIN if rejection.status == 402 else 1))
        if most >= _LEAST_OUTPUT and (not output or most < output):
            yield replace(dialect, output_tokens=most)
    elif rejection.overflowed and (excess := _excess(clues)) > 0:
        total = input_tokens + (output or 0) - excess
        yield replace(dialect, total_tokens=int(total * _MARGIN))
    elif rejection.overflowed:
        yield replace(dialect, context_tokens=input_tokens * 2 // 3)
    if (names_limit or rejection.is_over_rate) and output and output > _SAFE_OUTPUT:
        yield replace(dialect, output_tokens=_SAFE_OUTPUT)


def _excess(clues: str) -> int:
    for form in _SUMS:
        if found := re.search(form, clues):
            return sum(map(int, re.findall(r"\d+", found["asked"]))) - int(found["most"])
    return 0


def was_cut(instructions: str, items: list[Item], usage: Usage) -> bool:
    """Whether the provider counted fewer tokens than any tokenizer could make of the input.

    A chat template may leave out reasoning and the text beside a call, so those do not count.
    """
    texts = [instructions]
    for item in items:
        texts += [string(item, "arguments"), string(item, "output")]
        if item.get("role") == "user":
            texts.append(text_in(item))
    return _LEAST_KEPT <= usage.input_tokens < _MARGIN * len(_PIECE.findall(" ".join(texts)))
