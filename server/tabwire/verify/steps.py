"""What was done to the app and seen in it. Only the Python side writes here."""

import re
from dataclasses import dataclass, field

from ..browser.driver.assertions.result import AssertionResult

ABOUT_ADDRESS = re.compile(r"toHaveURL\(|\.url\(\)|\blocation\.|\.(pathname|href)\b")
ABOUT_SELECTION = re.compile(r"getSelection|selection(Start|End)")
OPENS_ADDRESS = re.compile(r"\.(goto|newTab|newContext)\((?![){])")


@dataclass(frozen=True)
class Place:
    url: str
    status: int = 200
    asked: str | None = None
    """The address that was asked for, if the visit was sent here in its place."""


@dataclass
class Finding(AssertionResult):
    """The result of one `check` or `expect`, and what it proves."""

    reads_page: bool
    held_untouched: bool | None = None
    """Whether it also held on the copy that got no input. None where that tells nothing."""
    question: str = ""
    """Two assertions share it only if one is a retry of the other."""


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
    is_echo: bool = False
    """Whether it only read back what the script itself had entered or focused."""
    shows_sign_in: bool = False
    """Whether its page showed a sign-in form. Asked as it loads, or after a redirect."""
    follows_change: bool = False
    """Whether the last input before this load changed the page or led to a request."""
    repeats: bool = True
    """Whether `code` can stand alone. It cannot if it needs the run's variables or functions."""
    place: Place | None = None
    elsewhere: str = ""
    """The origin that it rests on, if that is not the app's."""
    attempt: str = ""
    """Two steps share it only if one is a retry of the other. Empty if the step may fail."""
    setup_edits: list[str] = field(default_factory=list)
    """What the setup's code had changed in the page that it met."""
