"""Recovers a call that a local server passed on as text, because the model mangled its tags."""

import json
import re
import secrets

from ..protocol import well_formed
from .loose_json import text_in
from .prompts import TOOL
from .reply import call_item
from .tool_calls import Item, calls_in

_MARKS = r"(?:\s|</?\w+>|```(?:json)?)*+"
_PRINTED = re.compile(rf"{_MARKS}(\{{.*\}}){_MARKS}", re.DOTALL)


def with_printed_call(items: list[Item]) -> list[Item]:
    """Only a last message that is a call and nothing else counts: an answer may quote one."""
    if calls_in(items) or items[-1].get("type") != "message":
        return items
    found = _PRINTED.fullmatch(text_in(items[-1]))
    try:
        printed = found and well_formed(json.loads(found[1], strict=False))
    except (ValueError, RecursionError):
        return items
    if not isinstance(printed, dict) or printed.get("name") != TOOL["name"]:
        return items
    arguments = json.dumps(printed.get("arguments"))
    return [*items[:-1], call_item(f"call_{secrets.token_hex(8)}", TOOL["name"], arguments)]
