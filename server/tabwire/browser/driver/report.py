"""Builds a run's report from what the server saw of it, since the run's own code can lie."""

import base64
from pathlib import Path

from ...protocol import Report, RunError
from ..redaction import Redactor
from .calls.errors import PageError
from .calls.handles import Bytes
from .methods.captures import Capture
from .methods.effects import Effect

_MOST_PICTURES = 4
_MOST_LINES = 20
_CUT = "A value from page.evaluate was cut to fit. Compute inside the function, and return less."
_STAYS = "Input and navigation before the failure stay: a driven app cannot roll them back."


class ReportBuilder:
    def __init__(self) -> None:
        self.seen = Report(ok=True)
        self.effects: set[Effect] = set()
        """Of the calls that the run made."""

    @property
    def acted(self) -> bool:
        return "change" in self.effects

    def attach(self, picture: str) -> str:
        if len(self.seen.pictures) >= _MOST_PICTURES:
            raise PageError(f"A run can attach at most {_MOST_PICTURES} pictures.", "RangeError")
        self.seen.pictures.append(picture)
        return f"picture {len(self.seen.pictures)} is attached"

    def keep(self, capture: Capture) -> Bytes:
        """A picture that is also saved is attached only while there is room."""
        words = []
        if capture.picture and not (capture.file and len(self.seen.pictures) >= _MOST_PICTURES):
            encoded = base64.b64encode(capture.contents).decode()
            words.append(self.attach(f"data:{capture.picture};base64,{encoded}"))
        if capture.file:
            words.append(f"saved as {self.wrote(capture.file)}")
        return Bytes(capture.contents, ", and ".join(words))

    def wrote(self, file: Path) -> str:
        self.seen.logs.append(f"Wrote {file}")
        return str(file)

    def add(self, evaluated: Report) -> None:
        """Takes the report of a function that ran in the app."""
        self.seen.logs += evaluated.logs
        self.seen.problems += evaluated.problems
        if evaluated.truncated:
            self.seen.problems.append(_CUT)
        self.seen.changes += evaluated.changes
        self.seen.leftovers += evaluated.leftovers
        self.seen.rolled_back = evaluated.rolled_back
        for picture in evaluated.pictures:
            self.attach(picture)

    def has_text(self, said: Report) -> bool:
        return any(
            any([r.error, r.logs, r.problems, r.changes, r.leftovers, r.checks])
            or not isinstance(r.value, int | float | None)
            for r in (said, self.seen)
        )

    def report(self, said: Report, problems: list[str], redactor: Redactor) -> Report:
        seen, acted = self.seen, self.acted
        error = said.error or seen.error
        if not said.ok and not error:
            error = RunError(name="Error", message="The run failed.")
        leftovers = [*seen.leftovers, _STAYS] if acted else seen.leftovers
        parts = {
            "ok": not error,
            "error": error and error.model_dump(),
            "logs": _bounded([*said.logs, *seen.logs]),
            "problems": _bounded(list(dict.fromkeys([*said.problems, *seen.problems, *problems]))),
            "changes": _bounded(seen.changes),
            "rolledBack": bool(error) and seen.rolled_back and not acted and not seen.changes,
            "truncated": said.truncated,
            "ms": said.ms,
            "leftovers": leftovers if error else [],
            "checks": [check.model_dump() for check in seen.checks],
        }
        redactor.scan([said.value, parts])
        value = None if error else redactor.json(said.value, keys=True)
        hidden = redactor.json(parts)
        return Report.model_validate({**hidden, "value": value, "pictures": seen.pictures})


def _bounded(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], f"… and {more} more"] if more > 0 else lines
