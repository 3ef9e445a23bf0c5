"""`--suite`: gives each of a project's own Playwright tests an outcome, with its evidence."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urlsplit

import httpx2

from ..browser.driver.redaction import Redactor
from ..errors import CannotRunError
from .claims import Claim
from .project import Project
from .traces import Json, Trace, plain
from .verdict import DOWN, Commit, Result, Verdict, Verification, with_mocks

_ASKING_SECONDS = 30
_MOST_REDIRECTS = 5
_PAGE_BYTES = 500_000
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SAYS_NOTHING_OF_THE_APP = ("ReferenceError", "Error: browserType.launch", "browserType.launch")


def verify_suite(
    project: Project,
    verification: Verification,
    redactor: Redactor,
    seconds: float,
    options: list[str],
) -> None:
    """Adds a result for each test. Raises CannotRunError if none can start."""
    url = verification.url
    if found := _ask(url, redactor):
        verification.commit = Commit(verification.commit.expected, found.strip()[:64])
    with tempfile.TemporaryDirectory(prefix="tabwire-") as scratch:
        report = project.run(url, Path(scratch), seconds, options)
        tests = [(claim, test, Trace(_trace_of(test))) for claim, test in _tests(report, [])]
        for _, test, trace in tests:
            trace.teach(redactor)
            for earlier in test["results"][:-1]:
                Trace(_trace_of({"results": [earlier]})).teach(redactor)
        visited = {_origin(address) for *_, trace in tests for address in trace.addresses()}
        for claim, test, trace in tests:
            verdict = _judge(test, trace, verification, was_visited=_origin(url) in visited)
            result = _result(claim, test, with_mocks(verdict, trace.mocks()), trace, redactor)
            verification.results.append(result)
    has_run = any(r.verdict.outcome != "not tested" for r in verification.results)
    if errors := report.get("errors"):
        raise CannotRunError(f"Playwright stopped: {_message(errors[0])}")
    started = [r for r in verification.results if "browserType.launch" not in r.verdict.reason]
    if has_run and started and _origin(url) not in visited:
        raise CannotRunError(_elsewhere("The tests", url, visited))


def _judge(test: Json, trace: Trace, verification: Verification, *, was_visited: bool) -> Verdict:
    last, commit = (test["results"] or [{}])[-1], verification.commit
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
    origins = {_origin(address) for address in trace.addresses()}
    if origins and _origin(verification.url) not in origins:
        return Verdict("blocked", _elsewhere("This test", verification.url, origins))
    if commit.status == "mismatched":
        return Verdict("blocked", commit.complaint)
    tries = len(test["results"])
    return Verdict("passed", f"It is flaky: it took {tries} tries." * (test["status"] == "flaky"))


def _result(claim: Claim, test: Json, verdict: Verdict, trace: Trace, redactor: Redactor) -> Result:
    return Result(
        replace(claim, skip=verdict.reason) if verdict.outcome == "not tested" else claim,
        verdict,
        steps=trace.steps(),
        seconds=round(sum(result["duration"] for result in test["results"]) / 1000, 2),
        problems=trace.problems(),
        console=trace.console(),
        network=trace.network(),
        picture=trace.picture(),
        trace=trace.redacted(redactor),
    )


def _tests(suite: Json, titles: list[str]) -> Iterator[tuple[Claim, Json]]:
    """In the order of their files."""
    for part in sorted(
        [*suite.get("specs", []), *suite.get("suites", [])], key=lambda p: p["line"]
    ):
        names = [*titles, part["title"]]
        yield from _tests(part, names)
        for test in part.get("tests", []):
            project = f" [{test['projectName']}]" if test["projectName"] else ""
            text = " > ".join(filter(None, names)) + project
            yield Claim(text, part["line"], script=part["file"]), test


def _trace_of(test: Json) -> Path | None:
    attachments = test["results"][-1]["attachments"] if test["results"] else []
    return next(
        (Path(a["path"]) for a in attachments if a["name"] == "trace" and "path" in a), None
    )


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


def _origin(url: str) -> str:
    address = urlsplit(url)
    host = "localhost" if address.hostname in _LOOPBACK else address.hostname
    return f"{address.scheme}://{host}:{address.port or (443 if address.scheme == 'https' else 80)}"


def _elsewhere(who: str, url: str, origins: set[str]) -> str:
    went = f", but went to {', '.join(sorted(origins)[:3])}" if origins else ""
    return (
        f"{who} never visited {url}{went}. Use relative addresses, and leave baseURL out of the "
        "config or set it from process.env.BASE_URL."
    )


def _ask(url: str, redactor: Redactor) -> str | None:
    """Gives the commit, if the app tells it. Raises CannotRunError if the app is not there."""
    # Only whether it answers matters here, and a development server signs its own certificate.
    is_local = urlsplit(url).hostname in _LOOPBACK
    client = httpx2.Client(verify=False, trust_env=not is_local, timeout=_ASKING_SECONDS)
    try:
        with client:
            request = client.build_request("GET", url, headers={"accept": "text/html, */*"})
            for _ in range(_MOST_REDIRECTS):
                response = client.send(request, stream=True)
                redactor.headers(response.headers)
                if response.status_code in DOWN:
                    status = response.status_code
                    raise CannotRunError(f"{url} answered {status}. Start the app, or check --url.")
                onward = response.next_request
                if not onward or _origin(str(onward.url)) != _origin(url):
                    break
                request = onward
            return response.headers.get("x-commit-sha") or _commit_in(response)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        cause = str(error) or type(error).__name__
        raise CannotRunError(
            f"Cannot reach {url} ({cause}). Start the app, or check --url."
        ) from None


def _commit_in(response: httpx2.Response) -> str | None:
    found: list[str | None] = []

    class Reader(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            if tag == "meta" and ("name", "commit-sha") in attrs:
                found.append(dict(attrs).get("content"))

    reader = Reader()
    for text in response.iter_text() if "html" in response.headers.get("content-type", "") else ():
        reader.feed(text)
        if found or response.num_bytes_downloaded > _PAGE_BYTES:
            break
    return found[0] if found else None
