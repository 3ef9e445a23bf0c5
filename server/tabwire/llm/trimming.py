"""Chooses how much of a long conversation the model is sent.

Each response records the window of its request, and the next request keeps that window for as long
as it fits. So the start of the input, which providers cache, seldom changes.
"""

import json
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ..protocol import LEFT_OUT_PICTURE, Entry, Kept, PromptEntry, ResponseEntry
from .input import Window, pictures_of
from .quirks import Dialect
from .tool_calls import Item

_TOKENS_PER_PICTURE = 1500
# Cutting deeper than needed leaves room for several more turns.
_REFILL_FROM = 0.7


def estimate_tokens(value: Any) -> int:
    """On the high side for prose, and about right for code, JSON and CJK."""
    if isinstance(value, list):
        return sum(map(estimate_tokens, value))
    if isinstance(value, dict):
        is_picture = value.get("type") == "input_image"
        return _TOKENS_PER_PICTURE if is_picture else 4 + estimate_tokens(list(value.values()))
    return len((value if isinstance(value, str) else json.dumps(value)).encode()) // 3


def last_window(entries: list[Entry], issuer: str, not_sent: int) -> Window:
    """Another model than the last starts from all that the page sent, without the reasoning."""
    responses = [
        (at, entry) for at, entry in enumerate(entries) if isinstance(entry, ResponseEntry)
    ]
    theirs = max((at + 1 for at, entry in responses if entry.issuer != issuer), default=0)
    if not responses or responses[-1][1].issuer != issuer:
        return Window(reasoning_from=theirs, omitted_turns=not_sent)
    at, last = responses[-1]
    starts = _starts(entries)
    skipped = max(0, min((last.omitted_turns or 0) - not_sent, len(starts) - 1))
    kept = last.kept or Kept(pictures=at, reasoning=at)
    pictures_from, reasoning_from = max(at - kept.pictures, 0), max(at - kept.reasoning, theirs)
    return Window(starts[skipped], pictures_from, reasoning_from, not_sent + skipped)


def kept_in(entries: list[Entry], window: Window) -> Kept:
    """Counted back from the end, which stays the same when a page leaves out the start."""
    return Kept(
        pictures=len(entries) - max(window.pictures_from, window.start),
        reasoning=len(entries) - max(window.reasoning_from, window.start),
    )


def trimmed(
    entries: list[Entry], window: Window, written: list[list[Item]], dialect: Dialect, budget: int
) -> Window:
    """Old pictures go first, then the oldest turns, whole. The last turn always stays."""
    shown = {
        index: min(len(pictures), dialect.most_pictures)
        for index in range(max(window.start, window.pictures_from), len(entries))
        if (pictures := pictures_of(entries[index]))
        and LEFT_OUT_PICTURE not in pictures
        and dialect.pictures != "none"
    }
    tokens = estimate_tokens(written)
    if tokens <= budget and sum(shown.values()) <= dialect.most_pictures:
        return window

    starts = [start for start in _starts(entries) if start >= window.start]
    cut = window
    goal = budget * _REFILL_FROM

    def drop_pictures(before: int) -> None:
        nonlocal cut, tokens
        if dropped := [index for index in shown if index < before]:
            tokens -= sum(map(shown.pop, dropped)) * _TOKENS_PER_PICTURE
            cut = replace(cut, pictures_from=before)

    drop_pictures(starts[-1])
    # Measured without their pictures, which have just gone.
    for start, end in pairwise(starts):
        if tokens <= goal:
            break
        turn = written[start - window.start : end - window.start]
        tokens -= estimate_tokens(turn) - _pictures_in(turn) * _TOKENS_PER_PICTURE
        cut = replace(cut, start=end, omitted_turns=cut.omitted_turns + 1)
    if shown and (tokens > budget or sum(shown.values()) > dialect.most_pictures):
        drop_pictures(max(shown))
    if cut != window and dialect.is_claude:
        cut = replace(cut, reasoning_from=len(entries))
    return cut


def _starts(entries: list[Entry]) -> list[int]:
    return [0, *(at for at, entry in enumerate(entries) if at and isinstance(entry, PromptEntry))]


def _pictures_in(value: Any) -> int:
    if isinstance(value, dict):
        return int(value.get("type") == "input_image") or _pictures_in(list(value.values()))
    return sum(map(_pictures_in, value)) if isinstance(value, list) else 0
