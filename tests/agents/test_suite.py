"""`tabwire verify --suite`, on a project with Playwright tests of its own."""

import json
import re
import zipfile
from xml.etree import ElementTree

import pytest

from tabwire.browser.redaction import Redactor
from tabwire.browser.traces import Trace, TraceError
from tests.agents.fixture_app import FixtureApp
from tests.agents.test_secrets import SIGN_IN, written
from tests.support.processes import ROOT, TABWIRE, finished

LOGS_IN = """
test("logs in", async ({ page }) => {
  await page.route("**/track*", (route) => route.fulfill({ body: "ok" }));
  await page.goto("/controls.html");
  await page.getByLabel("Password").fill("typed-secret");
  await page.click("#login");
  await expect(page.locator("output")).toHaveText("logged in");
});
"""
ASKS = (
    'test("asks", async ({ request }) => { await expect(await request.get("/track")).toBeOK() });'
)


@pytest.fixture
def suite(tmp_path, chromium):
    project = tmp_path / "my c++ app"
    (project / "e2e").mkdir(parents=True)
    (project / "node_modules").symlink_to(ROOT / "node_modules")

    def command(tests, url, *options, path=project, **use):
        config = {"testDir": "e2e", "use": {"launchOptions": {"executablePath": chromium}, **use}}
        (project / "playwright.config.js").write_text(f"module.exports = {json.dumps(config)}")
        start = 'const { test, expect } = require("@playwright/test");\n'
        (project / "e2e/app.spec.js").write_text(start + tests)
        arguments = ["verify", "--suite", project / path, "--url", url, "--out", "out", *options]
        result = finished([*TABWIRE, *arguments], cwd=tmp_path)
        assert "Traceback" not in result.stderr
        report = json.loads((tmp_path / "out/report.json").read_text())
        return result, report, [check["outcome"] for check in report["checks"]]

    return command


def test_each_test_gets_an_outcome_and_redacted_evidence(suite, app, dead, tmp_path):
    others = f"""
        test("needs a third party", async ({{ request }}) => {{ await request.get("{dead}") }});
        test("pays", () => {{ test.skip(true, "It needs a card.") }});
        test("is mistyped", () => {{ pgae.goto("/") }});
    """
    url = f"{app.url}/controls.html"
    result, report, outcomes = suite(LOGS_IN + others, url, "--commit", "fedcba9")
    assert (outcomes, result.returncode) == (["passed", "failed", "not tested", "blocked"], 1)
    assert report["commit"]["status"] == "confirmed"
    login, _, skipped, _ = report["checks"]
    assert login["reason"] == f"Mocked: the answer of {app.url}/track"
    assert skipped["reason"] == "It needs a card."
    assert 'await page.getByLabel("Password").fill("[redacted]");' in [
        step["code"] for step in login["steps"]
    ]

    out = tmp_path / "out"
    assert (out / login["screenshot"]).read_bytes().startswith(b"\xff\xd8")
    assert ElementTree.parse(out / "junit.xml").getroot()[0].get("failures") == "1"
    with zipfile.ZipFile(out / login["trace"]) as trace:
        texts = [trace.read(name) for name in trace.namelist()]
    assert any(b"Password" in text for text in texts)
    texts += [result.stdout.encode(), *(file.read_bytes() for file in out.glob("*.*"))]
    assert not [text for text in texts if b"-secret" in text]


def test_what_a_suite_posts_and_reads_is_redacted(suite, app, tmp_path):
    tests = f"""
        test("posts", async ({{ request }}) => {{
          const post = (password) => request.post("/session.json", {{ data: {{ password }} }});
          await expect(await post("json s3cret")).toBeOK();
          await request.post("/track", {{ form: {{ ["pass" + "word"]: "form-s3cret" }} }});
          expect(Object.values(await (await request.get("/keys.json")).json())).toEqual([]);
        }});
        test("reads", async ({{ page }}) => {{
          await page.goto("/account.html");
          {SIGN_IN}
          expect.soft(await page.evaluate(() => sessionStorage.getItem("idToken"))).toBe("");
          expect.soft(await page.locator("[name=csrf-token]").getAttribute("content")).toBe("");
          expect.soft(page.url()).toBe("");
          await expect(page.locator("[type=hidden]").first()).toHaveValue("", {{ timeout: 500 }});
        }});
    """
    result, _, outcomes = suite(tests, f"{app.url}/account.html")
    assert outcomes == ["failed", "failed"]
    assert 'post("[redacted]")' in (tmp_path / "out/report.md").read_text()
    assert not re.findall(b".{0,80}s3cret.{0,20}", written(result, tmp_path / "out"))


@pytest.mark.parametrize("status", [None, 502, 503, 504])
@pytest.mark.slow
def test_no_test_starts_if_the_app_is_down(suite, app, dead, tmp_path, status):
    app.failures["/down"] = [status]
    mark = tmp_path / "started"
    tests = f"require('fs').writeFileSync({str(mark)!r}, ''); {ASKS}"
    result, report, outcomes = suite(tests, f"{app.url}/down" if status else dead)
    assert (outcomes, result.returncode, mark.exists()) == (["blocked"], 2, False)
    assert str(status or "Cannot reach") in report["blocked"]


@pytest.mark.parametrize("contents", [None, "", "{cut", '{"type": "new-format"}', "[]"])
def test_an_unreadable_trace_is_an_error(tmp_path, contents):
    file = tmp_path / "trace.zip"
    file.write_text("no archive")
    if contents is not None:
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("test.trace", contents)
    with pytest.raises(TraceError, match="could not be read"):
        Trace(file, Redactor())


def test_a_test_whose_trace_is_broken_or_missing_does_not_pass(suite, app):
    tests = f"""
        {ASKS}
        const untraced = test.extend({{ trace: "off" }});
        untraced("has none", () => {{}});
        untraced("has a broken one", () => test.info().attach("trace", {{ path: __filename }}));
    """
    result, report, outcomes = suite(tests, f"{app.url}/controls.html")
    assert (outcomes, result.returncode) == (["passed", "blocked", "blocked"], 2)
    assert "none was written" in report["blocked"]
    assert "BadZipFile" in report["checks"][2]["reason"]


def test_tests_that_go_elsewhere_do_not_pass(suite, app, server):
    result, report, outcomes = suite(ASKS, server.url, baseURL=app.url)
    assert (outcomes, result.returncode) == (["blocked"], 2)
    assert f"never visited {server.url}" in report["blocked"]


@pytest.mark.slow
def test_a_hook_that_visits_the_app_does_not_vouch_for_its_test(suite, app):
    other = FixtureApp()
    app.files["/link.html"] = f"<a href={other.url}/leak.html>Out</a>".encode()
    there, shown = f'"{other.url}/shop.html"', 'await expect(page.locator("body")).toBeVisible();'
    bodies = {
        f"await page.goto({there}); {shown}": "blocked",
        f'await page.goto({there}); await page.click("h1")': "blocked",
        f'await page.goto({there}); const it = await page.title(); expect(it).toContain("shop");'
        f'await page.goto("/link.html"); {shown}': "blocked",
        f"await expect(await request.get({there})).toBeOK()": "blocked",
        f'await page.click("a"); {shown}': "blocked",
        'await page.click("a"); await expect(page).toHaveURL(/leak/)': "passed",
        f"await request.get({there}); {shown}": "passed",
    }
    tests = 'test.beforeEach(({ page }) => page.goto("/link.html"));' + "".join(
        f'\ntest("{number}", async ({{ page, request }}) => {{ {body} }});'
        for number, body in enumerate(bodies)
    )
    try:
        result, _, outcomes = suite(tests, app.url)
    finally:
        other.close()
    assert outcomes == list(bodies.values()), result.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tests", "options", "outcome", "words"),
    [
        (ASKS, [], "passed", "1 passed"),
        (ASKS, ["--commit", "0123456"], "blocked", "not 0123456"),
        (ASKS.replace("test(", "test.only("), [], "blocked", ".only"),
        ("test(", [], "blocked", "SyntaxError"),
        ("", [], "blocked", "No tests found"),
        ("test('a', () => new Promise(() => {}))", ["--max-seconds", "5"], "blocked", "Timed out"),
    ],
)
def test_one_file_of_a_suite(suite, app, tests, options, outcome, words):
    result, report, _ = suite(tests, f"{app.url}/controls.html", *options, path="e2e/app.spec.js")
    assert (report["outcome"], result.returncode == 0) == (outcome, outcome == "passed")
    assert words in result.stdout


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "either a checks file"),
        (["checks.toml", "--suite", "."], "either a checks file"),
        (["--suite", "none"], "does not exist"),
        (["--suite", "."], "npm install"),
        (["--suite", ".", "--profile", "work"], "its own Playwright config"),
    ],
)
@pytest.mark.slow
def test_bad_options_get_one_line(app, tmp_path, arguments, advice):
    result = finished([*TABWIRE, "verify", "--url", app.url, *arguments], cwd=tmp_path)
    [line] = result.stderr.splitlines()
    assert (result.returncode, advice in line) == (2, True)
