"""What the page answers, as Python's results, exceptions and warnings."""

import sys
import warnings
from collections.abc import Callable, Iterable
from typing import Any

from ..errors import printable
from ..protocol import Report
from .errors import Choice, ChoiceError, MapError, MapWarning
from .options import PAGE_NAMES

OnStep = Callable[[int, str, Report], object]


def checked(answer: dict[str, Any]) -> Report:
    """The report of a run that went well. `warnings` and `failure` are worded by the page."""
    report = Report.model_validate(answer)
    if not report.error:
        warn(answer.get("warnings", report.problems))
        return report
    if not answer["choices"]:
        failure = answer.get("failure") or f"{report.error.name}: {report.error.message}"
        raise MapError(printable(failure), report=report)
    ours = {theirs: name for name, theirs in PAGE_NAMES.items()}
    choices = [
        Choice(label=it["label"], options={ours.get(k, k): v for k, v in it["options"].items()})
        for it in answer["choices"]
    ]
    lines = [f"  {it['label']}: {it['options']}" for it in choices]
    advice = "Draw again with the options of one of its choices:"
    raise ChoiceError(
        printable("\n".join([f"{answer['question']} {advice}", *lines])), choices, report
    )


def check_replay(done: dict[str, Any], on_step: OnStep | None) -> None:
    warn([*(f"Not in the recipe: {gap}" for gap in done["gaps"]), *done["notes"]])
    report = None
    for step in done["steps"]:
        report = Report.model_validate(step["report"])
        if on_step:
            on_step(step["step"], step["label"], report)
        else:
            warn(step["warnings"])
    if failure := done.get("failure"):
        raise MapError(done["inPython"], report=report, code="recipe", for_commands=failure)


def warn(notes: Iterable[str]) -> None:
    """At the caller's own line, so that Python's filters tell one call from another."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for note in notes:
        warnings.warn(printable(note), MapWarning, stacklevel=level)
