"""`--suite`: gives each of a project's own Playwright tests an outcome, with its evidence."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..browser.redaction import Redactor
from ..browser.traces import Json, TraceError
from ..errors import CannotRunError
from .claims import Claim
from .origins import origin, reach
from .project import Project
from .traces import TestTrace, plain
from .verdict import Commit, Outcome, Result, Verdict, Verification, with_mocks

_ADVICE = (
    "Use relative addresses, and leave baseURL out of the config or set it from "
    "process.env.BASE_URL."
)
_SAYS_NOTHING_OF_THE_APP = ("ReferenceError", "Error: browserType.launch", "browserType.launch")


@dataclass
class _Test:
    claim: Claim
    report: Json
    trace: TestTrace | None = None
    """Of its last try. One that was skipped or could not start has none."""
    trace_error: TraceError | None = None

    def read_traces(self, redactor: Redactor) -> None:
        """Those of earlier tries are read for their secrets."""
        try:
            for result in self.report["results"]:
                files = [a.get("path") for a in result["attachments"] if a["name"] == "trace"]
                self.trace = TestTrace(Path(files[0]), redactor) if files and files[0] else None
                if not self.trace and result["status"] == "passed":
                    raise TraceError("none was written")
        except TraceError as error:
            self.trace, self.trace_error = None, error

    @property
    def origins(self) -> set[str]:
        return set(map(origin, self.trace.addresses)) if self.trace else set()


def verify_suite(
    project: Project,
    verification: Verification,
    redactor: Redactor,
    seconds: float,
    options: list[str],
) -> None:
    """Adds a result for each test. Raises CannotRunError if none can start."""
    url = verification.url
    if found := reach(url, redactor):
        verification.commit = Commit(verification.commit.expected, found.strip()[:64])
    with tempfile.TemporaryDirectory(prefix="tabwire-") as scratch:
        report = project.run(url, Path(scratch), seconds, options)
        tests = list(_tests(report, []))
        for test in tests:
            test.read_traces(redactor)
        visited = {place for test in tests for place in test.origins}
        for test in tests:
            verdict = _judge(test, verification, was_visited=origin(url) in visited)
            verification.results.append(_result(test, verdict))
    has_run = any(r.verdict.outcome != "not tested" for r in verification.results)
    if errors := report.get("errors"):
        raise CannotRunError(f"Playwright stopped: {_message(errors[0])}")
    if broken := next((test for test in tests if test.trace_error), None):
        raise CannotRunError(f"{broken.claim.text}: {broken.trace_error}")
    started = [r for r in verification.results if "browserType.launch" not in r.verdict.reason]
    if has_run and started and origin(url) not in visited:
        raise CannotRunError(_elsewhere("The tests", url, visited))


def _judge(judged: _Test, verification: Verification, *, was_visited: bool) -> Verdict:
    test, commit = judged.report, verification.commit
    last = (test["results"] or [{}])[-1]
    if judged.trace_error:
        # The test's own error is left out: it may hold a secret that only the trace would tell.
        outcome: Outcome = "failed" if test["status"] == "unexpected" else "blocked"
        return Verdict(outcome, str(judged.trace_error))
    if test["expectedStatus"] != "passed" and test["status"] != "unexpected":
        return Verdict("not tested", _why_skipped(test))
    if last.get("status") in (None, "skipped", "interrupted"):
        return Verdict("blocked", "It did not run to its end, since the suite stopped before that.")
    if test["status"] == "unexpected":
        errors = last.get("errors") or [{"message": "It passed, but is marked as failing."}]
        reason = " ".join(dict.fromkeys(map(_message, errors[:2])))
        return Verdict(
            "blocked" if reason.startswith(_SAYS_NOTHING_OF_THE_APP) else "failed", reason
        )
    if not was_visited:
        return Verdict("blocked")
    # A test that asks for nothing may share its page with an earlier one.
    if (origins := judged.origins) and origin(verification.url) not in origins:
        return Verdict("blocked", _elsewhere("This test", verification.url, origins))
    if away := judged.trace and judged.trace.elsewhere(origin(verification.url)):
        return Verdict("blocked", f"This test rests on {away}, not on the app at --url. {_ADVICE}")
    if commit.status == "mismatched":
        return Verdict("blocked", commit.mismatch_message)
    flaky = f"It is flaky: it took {len(test['results'])} tries."
    return Verdict("passed", flaky if test["status"] == "flaky" else "")


def _result(test: _Test, verdict: Verdict) -> Result:
    skip = verdict.reason if verdict.outcome == "not tested" else None
    seconds = round(sum(result["duration"] for result in test.report["results"]) / 1000, 2)
    result = Result(replace(test.claim, skip=skip), verdict, seconds=seconds)
    if trace := test.trace:
        result.verdict, result.steps = with_mocks(verdict, trace.mocks), trace.steps
        result.problems, result.console = trace.problems, trace.console
        result.network, result.picture = trace.network, trace.picture
        result.trace = trace.redacted()
    return result


def _tests(suite: Json, titles: list[str]) -> Iterator[_Test]:
    """In the order of their files."""
    for part in sorted(
        [*suite.get("specs", []), *suite.get("suites", [])], key=lambda p: p["line"]
    ):
        names = [*titles, part["title"]]
        yield from _tests(part, names)
        for test in part.get("tests", []):
            project = f" [{test['projectName']}]" if test["projectName"] else ""
            text = " > ".join(filter(None, names)) + project
            yield _Test(Claim(text, part["line"], script=part["file"]), test)


def _why_skipped(test: Json) -> str:
    notes = [note for note in test["annotations"] if note["type"] in ("skip", "fixme", "fail")]
    kind = notes[0]["type"] if notes else "skip"
    return next((note["description"] for note in notes if note.get("description")), "") or (
        f"The suite marks it with test.{kind}."
    )


def _message(error: Json) -> str:
    """Without the log of retries, the excerpt of the source and the stack."""
    text = plain(error.get("message") or error.get("value") or "")
    lines = [line.strip() for line in text.partition("Call log:")[0].splitlines()]
    told = [line for line in lines if line and " |" not in line[:8] and line[:3] != "at "]
    return " ".join(" ".join(line for line in told if line[0] != "|").split())[:1000]


def _elsewhere(who: str, url: str, origins: set[str]) -> str:
    went = f", but went to {', '.join(sorted(origins)[:3])}" if origins else ""
    return f"{who} never visited {url}{went}. {_ADVICE}"
