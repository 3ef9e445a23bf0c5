"""Words the outcome of a call for the model."""

import json
from typing import Any

from ..protocol import CallEntry, Report
from .prompts import NOTICES

# The page cuts values far shorter. This only bounds a page that does not.
_MAX_CHARS = 40_000

PARTS = ("error", "problems", "changes", "leftovers", "checks", "logs", "truncated")
"""What a model reads of a report, in order. `make protocol` gives the page the same."""


def outcome(call: CallEntry | None) -> str:
    if call is None:
        return NOTICES["not_run"]
    text = worded(call.report) if call.report else call.error or NOTICES["interrupted"]
    return text if len(text) <= _MAX_CHARS else text[:_MAX_CHARS] + NOTICES["clipped"]


def worded(report: Report) -> str:
    """The bare value if there is nothing else to say.

    It is always JSON, so that text in the value cannot pass for another part of the report.
    """
    whole = report.model_dump(include=set(PARTS), exclude_none=True)
    parts: dict[str, Any] = {name: whole[name] for name in PARTS if whole.get(name)}
    if not report.ok:
        parts = {"ok": False, **parts, "rolledBack": report.rolled_back}
    if parts and report.value is not None:
        parts = {"value": report.value, **parts}
    return json.dumps(parts or report.value, ensure_ascii=False, separators=(",", ":"))
