"""Turns a page's transcript into Responses input that is valid, whatever state it was left in."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from ..protocol import LEFT_OUT_PICTURE, CallEntry, Entry, PromptEntry, ResponseEntry
from . import app_state
from .prompts import NOTICES, PRIMER
from .quirks import Dialect
from .reports import outcome
from .tool_calls import BadCallError, Item, calls_in, code_of, is_answer

# What each wire format takes as the id of a call.
_CALL_IDS = {"responses": r".{1,64}", "chat": r".{1,40}", "messages": r"[\w-]{1,64}"}
_SHORT_CALL_ID = "[a-zA-Z0-9]{9}"
# A small model gives up at its first error unless told to retry, and never if it always is.
_MOST_RETRY_HINTS = 2
_NOT_THE_CODES_FAULT = ("RejectedError", "StoppedError")
_PORTABLE = ("message", "function_call")


@dataclass(frozen=True)
class Window:
    """The part of the transcript that the model is sent. The first three are indexes into it."""

    start: int = 0
    pictures_from: int = 0
    reasoning_from: int = 0
    omitted_turns: int = 0


def to_input(entries: list[Entry], now: str, dialect: Dialect, window: Window) -> list[list[Item]]:
    """The items of each entry in the window. `now` is the app's state.

    What an entry gives depends on no later turn, so each request begins with the one before.
    """
    writer = _Writer(entries, dialect, window)
    written: list[list[Item]] = []
    for index in range(window.start, len(entries)):
        entry, states = entries[index], app_state.states_after(entries, index, now)
        if isinstance(entry, PromptEntry):
            items = list(writer.opening(entry, index, states[:1]))
            states = states[1:]
        else:
            items = list(writer.step(entry, index)) if isinstance(entry, ResponseEntry) else []
        written.append([*items, *writer.state_updates(states)])
    return written


def pictures_of(entry: Entry) -> list[str]:
    if isinstance(entry, PromptEntry):
        return entry.images
    return entry.report.pictures if isinstance(entry, CallEntry) and entry.report else []


class _Writer:
    def __init__(self, entries: list[Entry], dialect: Dialect, window: Window) -> None:
        self._entries = entries
        self._dialect = dialect
        self._window = window
        self._item_ids: set[str] = set()
        self._call_ids: set[str] = set()
        self._spare_ids = (f"call{number:05}" for number in count(1))
        self._retry_hints = 0
        self._told = ""

    def opening(self, entry: PromptEntry, index: int, states: list[str]) -> Iterator[Item]:
        is_first = index == self._window.start
        if is_first and (omitted := self._window.omitted_turns):
            yield {"role": "user", "content": NOTICES["omitted_turns"].format(count=omitted)}
        yield from (told := list(self._tell(states)))
        text = entry.text
        self._retry_hints = 0
        if self._dialect.needs_examples:
            text = NOTICES["request"].format(text=text)
            # They only work next to the request: with the state between, the model prints its code.
            yield from self._examples() if told or is_first else []
        if entry.notes:
            text = NOTICES["hand_edits"].format(notes="; ".join(entry.notes), text=text)
        yield {"role": "user", "content": _content(*self._with_pictures(text, index))}

    def state_updates(self, states: list[str]) -> Iterator[Item]:
        """A small model takes a message within its turn for a request, so it hears at the next."""
        if not self._dialect.needs_examples:
            yield from self._tell(states)

    def _tell(self, states: list[str]) -> Iterator[Item]:
        # The state holds text from files, so it has no more authority than a user's message.
        for state in states:
            if state != self._told:
                yield {"role": "user", "content": app_state.notice(self._told, state)}
                self._told = state

    def _examples(self) -> Iterator[Item]:
        call_id = ""
        for item in PRIMER:
            if item.get("type") == "function_call":
                call_id = self._unique(item["call_id"])
            yield {**item, "call_id": call_id} if "call_id" in item else item

    def step(self, entry: ResponseEntry, index: int) -> Iterator[Item]:
        """A response's items, then one output for each of its calls."""
        results = self._results_after(index)
        outputs: list[Item] = []
        loose_pictures: list[str] = []
        for item in self._replayable(entry, index):
            if item.get("type") == "function_call":
                text, pictures = outcome(None), list[str]()
                if found := results.get(str(item.get("call_id"))):
                    text, pictures = self._with_pictures(self._outcome(found[1]), found[0])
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
        if not calls_in(entry.items) and not is_answer(entry.items):
            yield {"role": "user", "content": NOTICES["go_on"]}

    def _outcome(self, call: CallEntry) -> str:
        error = call.report and call.report.error
        if self._dialect.needs_examples and error and error.name not in _NOT_THE_CODES_FAULT:
            self._retry_hints += 1
            if self._retry_hints <= _MOST_RETRY_HINTS:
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

    def _replayable(self, entry: ResponseEntry, index: int) -> list[Item]:
        """Copies of the items, less the reasoning that this provider would reject."""
        ours = index >= self._window.reasoning_from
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
            if not ours:
                item.pop("native", None)
            name = str(item.get("id"))
            if item["type"] in _PORTABLE and (not intact or name in self._item_ids):
                item.pop("id", None)
            self._item_ids.add(name)
        return items

    def _unique(self, call_id: str) -> str:
        form = _SHORT_CALL_ID if self._dialect.short_call_ids else _CALL_IDS[self._dialect.api]
        while call_id in self._call_ids or not re.fullmatch(form, call_id, re.ASCII):
            call_id = next(self._spare_ids)
        self._call_ids.add(call_id)
        return call_id

    def _with_pictures(self, text: str, index: int) -> tuple[str, list[str]]:
        pictures = pictures_of(self._entries[index])
        if pictures and self._dialect.pictures == "none":
            return f"{text}\n{NOTICES['pictures_unsupported']}", []
        if pictures and (index < self._window.pictures_from or LEFT_OUT_PICTURE in pictures):
            return f"{text}\n{NOTICES['pictures_dropped']}", []
        return text, pictures[: self._dialect.most_pictures]


def _can_replay(item: Item) -> bool:
    """The page may have put anything here, such as an address for the provider to fetch."""
    kind, content = item.get("type"), item.get("content")
    if not isinstance(kind, str) or kind.endswith(("_output", "_reference")):
        return False
    if kind == "reasoning" and not (item.get("encrypted_content") or content or item.get("native")):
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
