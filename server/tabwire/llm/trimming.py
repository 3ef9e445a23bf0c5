"""Chooses how much of a long conversation fits in the model's context."""

import json
from dataclasses import dataclass

from ..protocol import CallEntry, Entry, PromptEntry, ResponseEntry
from .reports import outcome

_TOKENS_PER_PICTURE = 1500
# Cutting deeper than needed keeps the start of the input, and so the provider's cache, stable for
# several more turns.
_REFILL_FROM = 0.7


@dataclass(frozen=True)
class Window:
    """Both bounds are indexes into the transcript."""

    start: int
    pictures_from: int
    omitted_turns: int
    tokens: int


def estimate_tokens(text: str) -> int:
    """On the high side for prose, and about right for code, JSON and CJK."""
    return len(text.encode()) // 3 + 4


def window(entries: list[Entry], budget: int) -> Window:
    """Old pictures go first, then the oldest turns, whole. The last turn always stays."""
    words = [_words(entry) for entry in entries]
    pictures = [len(pictures_of(entry)) * _TOKENS_PER_PICTURE for entry in entries]
    starts = [0, *(i for i, e in enumerate(entries) if i and isinstance(e, PromptEntry))]
    omitted = pictures_from = tokens = 0

    # Replaying the conversation's growth makes each request repeat the cuts of the one before.
    for turn, (start, end) in enumerate(zip(starts, [*starts[1:], len(entries)], strict=True)):
        tokens += sum(words[start:end]) + sum(pictures[start:end])
        if tokens > budget:
            tokens -= sum(pictures[pictures_from:start])
            pictures_from = start
        if tokens > budget:
            while omitted < turn and tokens > budget * _REFILL_FROM:
                tokens -= sum(words[starts[omitted] : starts[omitted + 1]])
                omitted += 1

    newest = max((index for index, cost in enumerate(pictures) if cost), default=0)
    if tokens > budget and newest > pictures_from:
        tokens -= sum(pictures[pictures_from:newest])
        pictures_from = newest
    return Window(starts[omitted], pictures_from, omitted, tokens)


def pictures_of(entry: Entry | None) -> list[str]:
    if isinstance(entry, PromptEntry):
        return entry.images
    return entry.report.pictures if isinstance(entry, CallEntry) and entry.report else []


def _words(entry: Entry) -> int:
    if isinstance(entry, ResponseEntry):
        return estimate_tokens(json.dumps(entry.items, ensure_ascii=False))
    if isinstance(entry, CallEntry):
        return estimate_tokens(outcome(entry))
    return estimate_tokens(" ".join([entry.text, *entry.notes]))
