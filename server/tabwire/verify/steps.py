"""What was done to the app and seen in it. Only the Python side writes here."""

from dataclasses import dataclass, field

from ..browser.driver.assertions.result import AssertionResult


@dataclass
class Finding(AssertionResult):
    """The result of one `check` or `expect`, and what it proves."""

    reads_page: bool
    held_untouched: bool | None = None
    """Whether it also held on the copy that got no input. None where there is no such copy."""


@dataclass
class Step:
    kind: str
    """A `Kind` of `recording/kinds.py`."""
    code: str
    """The JavaScript that would repeat it."""
    error: str | None = None
    touched: list[str] = field(default_factory=list)
    """The kinds of state that its script set."""
    finding: Finding | None = None
    picture: bytes | None = None
    responded: bool = False
    """Whether it met something that input had brought about, and that the untouched copy lacks."""
    repeats: bool = True
    """Whether `code` can stand alone. It cannot if it needs the run's variables or functions."""
