"""Decides outcomes. Nothing that a model or a script says is an input here, only what it did."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ..browser.driver.record import Action, Finding
from ..protocol import RunError
from .claims import Claim

Outcome = Literal["passed", "failed", "blocked", "not tested"]
OUTCOMES: tuple[Outcome, ...] = ("passed", "failed", "blocked", "not tested")

_SHORTEST_SHA = 7


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: str = ""


@dataclass
class Result:
    claim: Claim
    verdict: Verdict
    steps: list[Action] = field(default_factory=list)
    seconds: float = 0
    problems: list[str] = field(default_factory=list)
    console: list[dict[str, Any]] = field(default_factory=list)
    network: list[dict[str, Any]] = field(default_factory=list)
    picture: bytes | None = None
    """Of the app at the end."""
    trace: bytes | None = None
    tokens: int = 0


@dataclass(frozen=True)
class Commit:
    expected: str | None = None
    found: str | None = None

    @property
    def status(self) -> Literal["confirmed", "mismatched", "unknown"]:
        if not self.expected or not self.found:
            return "unknown"
        short, long = sorted((self.expected.lower(), self.found.lower()), key=len)
        same = short == long or (len(short) >= _SHORTEST_SHA and long.startswith(short))
        return "confirmed" if same else "mismatched"


@dataclass
class Verification:
    url: str
    results: list[Result] = field(default_factory=list)
    commit: Commit = field(default_factory=Commit)
    blocked: str | None = None
    """What stopped the checks that were left. They do not repeat it."""

    @property
    def outcome(self) -> Outcome:
        """A check that the file itself skips does not count against the others."""
        found = {result.verdict.outcome for result in self.results if not result.claim.skip}
        worst_first: tuple[Outcome, ...] = ("failed", "blocked", "not tested", "passed")
        return next((outcome for outcome in worst_first if outcome in found), "not tested")


def decide(claim: Claim, steps: list[Action], error: RunError | None, commit: Commit) -> Verdict:
    """`error` is what ended a script early. A model may go on after one, so it has none."""
    findings = [step.finding for step in steps if step.finding]
    for index, finding in enumerate(findings):
        later = findings[index + 1 :]
        if not finding.held and not any(f.held and f.label == finding.label for f in later):
            return Verdict("failed", f'"{finding.label}" is false. Seen: {finding.seen}')
    if error:
        place = f" at line {error.line}" if error.line else ""
        reason = f"The script stopped{place}: {error.name}: {error.message}"
        # Any other error is the script's own, and says nothing of the app.
        return Verdict("failed" if error.name == "PageError" else "blocked", reason)
    if lack := _lack_of_proof(claim, steps):
        return Verdict("blocked", lack)
    if commit.status == "mismatched":
        return Verdict("blocked", f"The app runs commit {commit.found}, not {commit.expected}.")
    return Verdict("passed")


def _lack_of_proof(claim: Claim, steps: list[Action]) -> str | None:
    made = [index for index, step in enumerate(steps) if step.finding]
    if not made:
        return "No check was recorded."
    before, after = steps[: made[-1] + 1], steps[made[-1] + 1 :]
    if cheat := next((step for step in before if step.touched), None):
        what = ", ".join(cheat.touched[:3])
        return f"State was set from script, not by real input ({what}): {cheat.code[:200]}"
    if broken := next((s for s in after if s.error and s.kind in ("input", "check")), None):
        return f"A step after the last check did not work: {broken.error}"

    counted: list[tuple[Finding, bool]] = []
    had_input = False
    for step in before:
        had_input = had_input or (step.kind == "input" and not step.error)
        if step.finding and not step.finding.held:
            counted.clear()
        elif step.finding and step.finding.reads_page:
            counted.append((step.finding, had_input))
    if not counted:
        return (
            "The checks are constants: none looks at the page. Pass check() a function that does."
        )
    if claim.as_loaded:
        return "The claim is about the page as loaded, but it got input." if had_input else None
    if not had_input:
        return "No real input came before the checks. If none is meant, set as_loaded = true."
    if not any(follows and finding.held_untouched is False for finding, follows in counted):
        return (
            "Each check also holds on an untouched copy of the page, so the input proved nothing. "
            "Check what the input changes, and remove any data that an earlier run left."
        )
    return None


def as_script(steps: list[Action]) -> str:
    """The steps that a later run needs, without the looking around and the mistakes."""

    def is_needed(step: Action) -> bool:
        if step.finding:
            return step.finding.held
        is_wait = step.code.startswith("await page.waitForFunction")
        return not step.error and (is_wait or step.kind not in ("read", "capture", "script"))

    lines: list[str] = []
    for step in filter(is_needed, steps):
        # Such a wait was begun before the step that ended it, but is recorded after.
        if ".waitForEvent(" in step.code or ".waitForResponse(" in step.code:
            cause = lines.pop() if lines else "undefined"
            both = ", ".join(code.removeprefix("await ") for code in (step.code, cause))
            lines.append(f"await Promise.all([{both}])")
        else:
            lines.append(step.code)
    return "".join(f"{line};\n" for line in lines)
