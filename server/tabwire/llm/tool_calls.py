"""Reads the code out of a model's tool call, whole or while it is being written."""

import json
import re
from typing import Any

from ..protocol import CallEntry, Entry, ResponseEntry, well_formed
from .prompts import NOTICES, TOOL

Item = dict[str, Any]

_OPENING = re.compile(r'\s*\{\s*"code"\s*:\s*"')
_WHOLE_CHARACTERS = re.compile(
    r"""(?: [^"\\]+
          | \\["\\/bfnrt]
          | \\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}
          | \\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}
        )++""",
    re.VERBOSE,
)


class BadCallError(Exception):
    """Its text goes back to the model as the call's output."""


def calls_in(items: list[Item]) -> list[Item]:
    return [item for item in items if item.get("type") == "function_call"]


def is_answer(items: list[Item]) -> bool:
    """Whether a response ends its turn. Commentary only says what the model is about to do."""
    phases = [item.get("phase") for item in items if item.get("type") == "message"]
    return not calls_in(items) and phases[-1:] != ["commentary"]


def waiting_calls(entries: list[Entry]) -> list[Item]:
    """The calls that never started, of the response with which the transcript ends."""
    started = set()
    for entry in reversed(entries):
        if isinstance(entry, ResponseEntry):
            return [c for c in calls_in(entry.items) if str(c.get("call_id")) not in started]
        if not isinstance(entry, CallEntry):
            break
        started.add(entry.call_id)
    return []


def code_of(call: Item) -> str:
    if call.get("name") != TOOL["name"]:
        raise BadCallError(NOTICES["unknown_tool"].format(name=json.dumps(call.get("name"))))
    text = str(call.get("arguments"))
    try:
        # Small models put raw line breaks in the string, and their meaning is not in doubt.
        arguments = well_formed(json.loads(text, strict=False))
    except (ValueError, RecursionError) as error:
        notice = NOTICES["broken_arguments"].format(reason=error, tail=text[-80:])
        raise BadCallError(notice) from None
    code = arguments.get("code") if isinstance(arguments, dict) else None
    if not isinstance(code, str):
        raise BadCallError(NOTICES["no_code"])
    return code


class CodeDecoder:
    """Turns fragments of `{"code": "..."}` into fragments of the code, for display only."""

    def __init__(self) -> None:
        self._pending = ""
        self._opened = False

    def feed(self, fragment: str) -> str:
        self._pending += fragment
        if not self._opened:
            opening = _OPENING.match(self._pending)
            if not opening:
                return ""
            self._opened = True
            self._pending = self._pending[opening.end() :]
        whole = _WHOLE_CHARACTERS.match(self._pending)
        if not whole:
            return ""
        self._pending = self._pending[whole.end() :]
        return str(json.loads(f'"{whole.group()}"', strict=False))
