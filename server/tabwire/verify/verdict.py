"""Decides outcomes. Nothing that a model or a script says is an input here, only what it did."""

import re
from dataclasses import dataclass, field, replace
from itertools import dropwhile, takewhile
from typing import Any, Literal
from urllib.parse import urlsplit

from ..protocol import RunError
from .claims import Claim
from .steps import ABOUT_ADDRESS, ABOUT_SELECTION, OPENS_ADDRESS, Finding, Place, Step

Outcome = Literal["passed", "failed", "blocked", "not tested"]
OUTCOMES: tuple[Outcome, ...] = ("passed", "failed", "blocked", "not tested")

_ABOUT_ABSENCE = re.compile(r"\.not\.|toBeHidden|toHaveCount\(0|toBe\((0|false)\)|=> *!")
_SIGNING_IN = re.compile(r"(?<![a-z])((log|sign)[-_ ]?(in|on|up)|password|register|auth\b)", re.I)
_LAST_TEXT = re.compile(r'"([^"]+)"[^"]*$')
_SHORTEST_SHA = 7
_CHANGES = ("input", "arrange", "revisit")


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: str = ""
    is_mocked: bool = False


@dataclass
class Result:
    claim: Claim
    verdict: Verdict
    steps: list[Step] = field(default_factory=list)
    seconds: float = 0
    problems: list[str] = field(default_factory=list)
    console: list[dict[str, Any]] = field(default_factory=list)
    network: list[dict[str, Any]] = field(default_factory=list)
    picture: bytes | None = None
    """Of the app at the end."""
    trace: bytes | None = None
    tokens: int = 0
    runs: list[str] = field(default_factory=list)
    """The code of a model's runs that went well."""
    setup_steps: list[Step] | None = None
    """None if no setup ran."""
    setup_code: str | None = None
    """None if it broke off, since it may hold a secret that the redactor has not met."""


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

    @property
    def mismatch_message(self) -> str:
        return f"The app runs commit {self.found}, not {self.expected}."


@dataclass
class Verification:
    url: str
    results: list[Result] = field(default_factory=list)
    commit: Commit = field(default_factory=Commit)
    blocked: str | None = None
    """What stopped the checks that were left. They do not repeat it."""

    def stop(self, cause: str, claims: list[Claim]) -> None:
        """Blocks those of the claims that have no result yet."""
        self.blocked = cause
        for claim in claims[len(self.results) :]:
            verdict = Verdict("not tested", claim.skip) if claim.skip else Verdict("blocked")
            self.results.append(Result(claim, verdict))

    @property
    def outcome(self) -> Outcome:
        """A check that the file itself skips does not count against the others."""
        found = {result.verdict.outcome for result in self.results if not result.claim.skip}
        found |= {"blocked"} if self.blocked else set()
        worst_first: tuple[Outcome, ...] = ("failed", "blocked", "not tested", "passed")
        return next((outcome for outcome in worst_first if outcome in found), "not tested")


def decide(claim: Claim, steps: list[Step], error: RunError | None, commit: Commit) -> Verdict:
    """`error` is what ended a script early. A model may go on after one, so it has none."""
    for index, step in enumerate(steps):
        if (false := step.finding) and not false.held:
            # Once the page has been changed, the same words ask something else.
            later = takewhile(lambda it: it.kind not in _CHANGES, steps[index + 1 :])
            true = [it.finding for it in later if it.finding and it.finding.held]
            if any(false.question == it.question for it in true):
                continue
            reason = f"{_named(false)} is false. Seen: {false.seen}"
            if not claim.script and any(false.label == it.label for it in true):
                return Verdict("blocked", f"{reason}. The model then changed the check.")
            return Verdict("failed", reason)
    if error:
        place = f" at line {error.line}" if error.line else ""
        reason = f"The script stopped{place}: {error.name}: {error.message}"
        # Any other error is the script's own, and says nothing of the app.
        return Verdict("failed" if error.name == "PageError" else "blocked", reason)
    if lack := _wrong_place(claim, steps) or _lack_of_proof(claim, steps):
        return Verdict("blocked", lack)
    if commit.status == "mismatched":
        return Verdict("blocked", commit.mismatch_message)
    shown = None if claim.as_loaded else proof(steps)
    is_indirect = shown and not shown.finding
    return Verdict(
        "passed", f"The page responded at: {shown.code[:200]}" if shown and is_indirect else ""
    )


def with_mocks(verdict: Verdict, mocks: list[str]) -> Verdict:
    """Every report shows the reason, so that is where a reader learns what was not real."""
    note = f"Mocked: {', '.join(dict.fromkeys(mocks))}"[:600] if mocks else ""
    return Verdict(verdict.outcome, " ".join(filter(None, [verdict.reason, note])), bool(mocks))


def _named(finding: Finding) -> str:
    return finding.label if finding.label == finding.source[:200] else f'"{finding.label}"'


def _wrong_place(claim: Claim, steps: list[Step]) -> str | None:
    if away := next((step for step in steps if step.elsewhere), None):
        return (
            f"Evidence counts only from the app at --url, and this rests on {away.elsewhere}: "
            f"{away.code[:200]}. Use relative addresses, and leave other sites to setup."
        )
    made = [step for step in steps if step.finding and step.finding.held]
    # Input may rightly lead through any page, so then only the last assertion is in question.
    for place in (step.place for step in (made if claim.as_loaded else made[-1:]) if step.place):
        is_error = place.status == 404 or place.status >= (400 if claim.as_loaded else 500)
        if is_error and not any(_names_status(step.code, place) for step in made):
            return (
                f"The check was made on {place.url}, which answered {place.status}. If that page "
                f"is meant, assert it: expect((await page.reload()).status()).toBe({place.status})."
            )
        if claim.as_loaded:
            is_astray = not any(_names_page(step.code, place) for step in made)
        else:
            is_astray = _met_sign_in_unawares(steps, made[-1], place)
        if place.asked and is_astray:
            return (
                f"The check was made on {place.url}, not on {place.asked}. Log in with setup, or "
                "if that page is meant, give it as the path or assert its own path with toHaveURL. "
                "A match in the query, such as ?next=, does not count: it would fit both pages."
            )
    form = next((step.place for step in made if step.shows_sign_in), None)
    if claim.as_loaded and form and not _is_for_sign_in(form) and not _names_sign_in(made, form):
        return (
            f"The check was made on {form.url}, which shows a sign-in form. Log in with setup, or "
            "if that page is meant, assert its password field, or its address with toHaveURL."
        )
    return None


def _met_sign_in_unawares(steps: list[Step], last: Step, place: Place) -> bool:
    """What came before the last address was opened, such as a failed login, does not name it."""
    earlier = dropwhile(lambda step: step is not last, reversed(steps))
    since = list(takewhile(lambda step: not OPENS_ADDRESS.search(step.code), earlier))
    return (last.shows_sign_in or _is_for_sign_in(place)) and not _names_sign_in(since, place)


def _is_for_sign_in(place: Place) -> bool:
    here = urlsplit(place.url)
    return bool(_SIGNING_IN.search(f"{here.path} {here.fragment.partition('?')[0]}"))


def _names_sign_in(steps: list[Step], place: Place) -> bool:
    codes = (step.code for step in steps if not _ABOUT_ABSENCE.search(step.code))
    return any(_SIGNING_IN.search(code) or _names_page(code, place) for code in codes)


def _names_status(code: str, place: Place) -> bool:
    words = r"\b404\b|not found" if place.status == 404 else rf"\b{place.status}\b"
    return bool(re.search(words, code, re.IGNORECASE)) and not _ABOUT_ABSENCE.search(code)


def _names_page(code: str, place: Place) -> bool:
    """By a word of its address that the one asked for lacks, such as "login"."""
    here = urlsplit(place.url)
    words = set(re.findall(r"[\w-]+", f"{here.path} {here.fragment.partition('?')[0]}"))
    telling = words - set(re.findall(r"[\w-]+", place.asked or ""))
    asserted = set(re.findall(r"[\w-]+", code)) - {"page"}
    return bool(ABOUT_ADDRESS.search(code) and (telling & asserted or not telling))


def proof(steps: list[Step], *, of_last_input: bool = False) -> Step | None:
    """A step at which the page showed what input had brought about, and the untouched copy did not.

    It must come after any check that was false, and before any script that set state.
    """
    found, had_input = None, False
    for step in takewhile(lambda step: not step.touched, steps):
        finding = step.finding
        if (finding and not finding.held) or (of_last_input and step.kind == "input"):
            found = None
        elif finding and had_input and finding.reads_page and finding.held_untouched is False:
            found = step
        elif step.responded:
            found = found or step
        had_input = had_input or (step.kind == "input" and not step.error)
    return found


def _unproven_opening(steps: list[Step]) -> Step | None:
    """The last address that was opened after input, if nothing since that input is a response.

    An earlier response will not do, since an address can make a page say anything.
    """
    at, given_at, since = 0, None, 0
    for index, step in enumerate(steps):
        if step.kind == "input":
            given_at = index
        elif given_at is not None and step.kind == "arrange" and OPENS_ADDRESS.search(step.code):
            at, since = index, given_at
    # What the input itself met is the response to an earlier one.
    if not at or proof([replace(steps[since], responded=False), *steps[since + 1 :]]):
        return None
    # The copy never had what the script added, so it cannot show that this is gone again.
    met = [step.code for step in steps[: since + 1] if not _ABOUT_ABSENCE.search(step.code)]
    named = [text for code in met for text in _LAST_TEXT.findall(code)]
    asked = [s.finding.question for s in steps[at:] if s.finding and _ABOUT_ABSENCE.search(s.code)]
    is_gone = any(re.search(rf"\W{re.escape(text)}\W", it) for text in named for it in asked)
    return None if is_gone and steps[at].follows_change else steps[at]


def _undone(claim: Claim, steps: list[Step]) -> Step | None:
    """A step that failed, even if that was caught, and that no retry made good."""
    # A model may make mistakes as it looks around.
    binding = [step for step in steps if claim.script or step.kind in ("input", "wait")]
    last_tries = {step.attempt: step for step in binding if step.attempt or step.kind == "input"}
    return next((step for step in last_tries.values() if step.error), None)


def _lack_of_proof(claim: Claim, steps: list[Step]) -> str | None:
    made = [index for index, step in enumerate(steps) if step.finding]
    if not made:
        return "No check was recorded."
    before, after = steps[: made[-1] + 1], steps[made[-1] + 1 :]
    if tampering := next((step for step in before if step.touched), None):
        what = ", ".join(tampering.touched[:3])
        return (
            f"State was set from script, not by real input ({what}): {tampering.code[:200]}. "
            "Storage, cookies and the server may be seeded in setup. The page's content and "
            "listeners must be the app's own work."
        )
    # After a script has set state, the page's edits may be that script's.
    untampered = takewhile(lambda step: not step.touched, steps)
    if met := next((step for step in untampered if step.setup_edits), None):
        return (
            f"The setup's own code changed the page ({', '.join(met.setup_edits)}), so this says "
            f"nothing of the app: {met.code[:200]}. If the setup only seeds data, end it with "
            "page.reload(). An init script must leave the DOM, listeners and timers alone."
        )
    if undone := _undone(claim, steps):
        return (
            f"A step failed, and was not done later: {undone.code[:200]}. For something optional, "
            "ask first with if (await x.isVisible()). To show that something does not happen, use "
            "expect(x).toBeHidden() or a listener."
        )
    if broken := next((s for s in after if s.error and s.kind == "check"), None):
        return f"A step after the last check did not work: {broken.error}"

    last_false = max(
        (i for i, s in enumerate(before) if s.finding and not s.finding.held), default=-1
    )
    if not any(step.finding and step.finding.reads_page for step in before[last_false + 1 :]):
        return (
            "The checks are constants: none looks at the page. Pass check() a function that does, "
            "or expect() a locator."
        )
    after_input = list(dropwhile(lambda step: step.kind != "input" or step.error, before))
    if claim.as_loaded:
        return "The claim is about the page as loaded, but it got input." if after_input else None
    if not after_input:
        return "No real input came before the checks. If none is meant, set as_loaded = true."
    seen = [step for step in after_input if step.finding and step.finding.reads_page]
    if seen and all(step.is_echo for step in seen):
        return (
            "The assertions only read back the script's own input, so it proved nothing: "
            f"{seen[-1].code[:200]}. What was typed, chosen or focused is no response of the app. "
            "Check what the app changes, or save, reload and look again."
        )
    if opening := _unproven_opening(before):
        return (
            "Check the app's answer to the input before opening an address, or reload or click a "
            f"link in place of: {opening.code[:200]}. All that the script saw there also holds on "
            "an untouched copy of the page. Either the input did nothing, or the copy saw what it "
            "saved."
        )
    if not proof(steps):
        if selection := next((s for s in after_input if ABOUT_SELECTION.search(s.code)), None):
            return (
                "The selection is no response of the app, since Tabwire cannot tell whether the "
                f"app or the browser made it: {selection.code[:200]}. Check something else too."
            )
        place = before[-1].place
        if place and (place.asked or _SIGNING_IN.search(urlsplit(place.url).path)):
            return (
                f"The check ended on {place.url}, and the input proved nothing there. If that page "
                "is not meant, log in with setup and stay logged in. If it is, check something "
                "that an untouched copy of it would not show."
            )
        return (
            "All that the script saw also holds on an untouched copy of the page, so the input "
            "proved nothing. What was typed, focused or scrolled to is no response of the "
            "app. Check what the app changes, and remove any data that an earlier run left. If the "
            "claim is that nothing changes, also give input that does change something, and check "
            "that."
        )
    return None
