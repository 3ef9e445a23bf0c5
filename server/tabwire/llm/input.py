"""Turns a page's transcript into Responses input that is valid, whatever state it was left in."""

import json
from collections.abc import Iterator
from itertools import count

from ..protocol import CallEntry, Entry, PromptEntry, ResponseEntry
from .prompts import NOTICES, PRIMER
from .quirks import Dialect
from .reports import outcome
from .tool_calls import BadCallError, Item, code_of
from .trimming import Window, pictures_of

_MAX_CALL_ID = 64
# A small model gives up at its first error unless it is urged on, and never if it always is.
_MOST_URGINGS = 2
_NOT_THE_CODES_FAULT = ("RejectedError", "StoppedError")
_PORTABLE = ("message", "function_call")


def to_input(entries: list[Entry], context: str, dialect: Dialect, window: Window) -> list[Item]:
    writer = _Writer(entries, dialect, window.pictures_from)
    items: list[Item] = []
    request = 0
    for index in range(window.start, len(entries)):
        entry = entries[index]
        if isinstance(entry, PromptEntry):
            request = len(items)
            items.append(writer.prompt(entry, index))
        elif isinstance(entry, ResponseEntry):
            items.extend(writer.step(entry, index))

    notices = [NOTICES["state"].format(context=context)] if context else []
    if window.omitted_turns:
        notices.append(NOTICES["omitted_turns"].format(count=window.omitted_turns))
    state = [{"role": dialect.state_role, "content": "\n\n".join(notices)}] if notices else []
    if dialect.needs_examples:
        # They only work next to the request: with the state between, the model prints its code.
        return [*items[:request], *state, *PRIMER, *items[request:]]
    # What changes goes last, so that all before it can stay in the provider's cache.
    return [*items, *state]


class _Writer:
    def __init__(self, entries: list[Entry], dialect: Dialect, pictures_from: int) -> None:
        self._entries = entries
        self._dialect = dialect
        self._pictures_from = pictures_from
        self._item_ids: set[str] = set()
        self._call_ids: set[str] = set()
        self._spare_ids = (f"call_again_{number}" for number in count(1))
        self._urgings = 0

    def prompt(self, entry: PromptEntry, index: int) -> Item:
        text = entry.text
        self._urgings = 0
        if self._dialect.needs_examples:
            text = NOTICES["request"].format(text=text)
        if entry.notes:
            text = NOTICES["hand_edits"].format(notes="; ".join(entry.notes), text=text)
        return {"role": "user", "content": _content(*self._illustrated(text, index))}

    def step(self, entry: ResponseEntry, index: int) -> Iterator[Item]:
        """A response's items, then one output for each of its calls."""
        results = self._results_after(index)
        outputs: list[Item] = []
        loose_pictures: list[str] = []
        for item in self._replayable(entry):
            if item.get("type") == "function_call":
                text, pictures = outcome(None), list[str]()
                if found := results.get(str(item.get("call_id"))):
                    text, pictures = self._illustrated(self._outcome(found[1]), found[0])
                if self._dialect.pictures == "in message":
                    loose_pictures += pictures
                    pictures = []
                item["call_id"] = self._unique(str(item.get("call_id")))
                item["arguments"] = _parsable_arguments(item)
                output = {"call_id": item["call_id"], "output": _content(text, pictures)}
                outputs.append({"type": "function_call_output", **output})
            yield item
        yield from outputs
        if loose_pictures:
            yield {"role": "user", "content": _content(NOTICES["pictures"], loose_pictures)}

    def _outcome(self, call: CallEntry) -> str:
        error = call.report and call.report.error
        if self._dialect.needs_examples and error and error.name not in _NOT_THE_CODES_FAULT:
            self._urgings += 1
            if self._urgings <= _MOST_URGINGS:
                return NOTICES["try_again"].format(outcome=outcome(call))
        return outcome(call)

    def _results_after(self, response: int) -> dict[str, tuple[int, CallEntry]]:
        results = {}
        for index in range(response + 1, len(self._entries)):
            entry = self._entries[index]
            if isinstance(entry, ResponseEntry):
                break
            if isinstance(entry, CallEntry):
                results[entry.call_id] = (index, entry)
        return results

    def _replayable(self, entry: ResponseEntry) -> list[Item]:
        """Copies of the items, less the reasoning that this provider would reject."""
        ours = self._dialect.replays_reasoning and entry.issuer == self._dialect.issuer
        items = [
            dict(item)
            for item in entry.items
            if _can_replay(item) and (ours or item["type"] in _PORTABLE)
        ]
        while items and items[-1]["type"] == "reasoning":
            items.pop()

        # An id ties an item to the reasoning before it, and may appear only once.
        intact = ours and len(items) == len(entry.items)
        for item in items:
            name = str(item.get("id"))
            if item["type"] in _PORTABLE and (not intact or name in self._item_ids):
                item.pop("id", None)
            self._item_ids.add(name)
        return items

    def _unique(self, call_id: str) -> str:
        while call_id in self._call_ids or len(call_id) > _MAX_CALL_ID:
            call_id = next(self._spare_ids)
        self._call_ids.add(call_id)
        return call_id

    def _illustrated(self, text: str, index: int) -> tuple[str, list[str]]:
        pictures = pictures_of(self._entries[index])
        if pictures and self._dialect.pictures == "none":
            return f"{text}\n{NOTICES['pictures_unsupported']}", []
        if pictures and index < self._pictures_from:
            return f"{text}\n{NOTICES['pictures_dropped']}", []
        return text, pictures


def _can_replay(item: Item) -> bool:
    """The page may have put anything here, such as an address for the provider to fetch."""
    kind, content = item.get("type"), item.get("content")
    if not isinstance(kind, str) or kind.endswith(("_output", "_reference")):
        return False
    if kind == "reasoning" and not (item.get("encrypted_content") or content):
        # With `store` off, its id alone refers to nothing.
        return False
    parts = content if isinstance(content, list) else []
    return all(isinstance(p, dict) and str(p.get("type")).endswith("text") for p in parts)


def _content(text: str, pictures: list[str]) -> str | list[Item]:
    if not pictures:
        return text
    images = [{"type": "input_image", "image_url": url, "detail": "auto"} for url in pictures]
    return [{"type": "input_text", "text": text}, *images]


def _parsable_arguments(call: Item) -> str:
    """Local servers parse earlier arguments to fill their chat template, and fail on bad ones."""
    arguments = str(call.get("arguments"))
    try:
        if isinstance(json.loads(arguments), dict):
            return arguments
    except (ValueError, RecursionError):
        pass
    try:
        return json.dumps({"code": code_of(call)})
    except BadCallError:
        return "{}"
