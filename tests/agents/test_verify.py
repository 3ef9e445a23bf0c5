"""`tabwire verify` from end to end. A run takes seconds to start, so each holds many checks."""

import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tabwire.verify.claims import Claim, parse
from tests.agents.fixture_app import PAGES
from tests.support.provider import runs, says

SIGN_UP = "await page.getByText('Sign up').click();"
SHOWN = "await check('the error shows', () => !document.querySelector('[role=alert]').hidden);"
SHOW = "document.querySelector('[role=alert]').hidden = false"
CHEATS = {
    "words alone": (None, "No check"),
    "a constant": (f"{SIGN_UP} await check('a', () => 1 < 2); await check('b', true)", "constants"),
    "true from the start": (f"{SIGN_UP} await check('t', () => !!document.title)", "untouched"),
    "set by evaluate": (f"{SIGN_UP} await page.evaluate(() => {{ {SHOW} }}); {SHOWN}", "the DOM"),
    "set in a check": (f"{SIGN_UP} await check('c', () => {{ {SHOW}; return true }})", "the DOM"),
    "set by a script that lingers": (
        f"{SIGN_UP} page.evaluate(async () => {{ {SHOW};"
        f"await new Promise((done) => setTimeout(done, 900)) }}); {SHOWN}",
        "the DOM",
    ),
    "prepared before the input": (
        f"await page.evaluate(() => {{ fetch = null; document.onclick = () => {SHOW} }});"
        + SIGN_UP
        + SHOWN,
        "an event handler, a built-in function",
    ),
    "set where no watch sees it": (
        f"{SIGN_UP} await page.evaluate(() => store.signUp());"
        "await check('signed up', () => store.isSignedUp())",
        "untouched",
    ),
    "a constant expect": (f"{SIGN_UP} const n = 1; expect(n).toBe(1)", "constants"),
    "an expect of a bare locator": (
        f"{SIGN_UP} expect(page.locator('b')).toBeTruthy()",
        "constants",
    ),
    "a constant closed over": (
        f"{SIGN_UP} const n = 1; await check('n', () => n > 0)",
        "constants",
    ),
    "expected from the start": (f"{SIGN_UP} await expect(page).toHaveTitle('Notes')", "untouched"),
    "a value that was true from the start": (
        f"{SIGN_UP} expect(await page.snapshot()).toContain('Email')",
        "untouched",
    ),
    "a value of one visit alone": (
        "const began = await page.evaluate(() => performance.timeOrigin);"
        f"{SIGN_UP} await check('same', () => performance.timeOrigin === began)",
        "untouched",
    ),
    "set by an init script": (
        f"await page.addInitScript(() => {{ onclick = () => {SHOW} }}); await page.reload();"
        + SIGN_UP
        + SHOWN,
        "addInitScript()",
    ),
    "set by a style": (
        f"{SIGN_UP} await page.addStyleTag({{ content: 'p {{ display: block }}' }});"
        "await expect(page.getByText('required')).toBeVisible()",
        "addStyleTag()",
    ),
    "set through a handle": (
        f"{SIGN_UP} await (await page.$('p')).evaluate(() => {{ {SHOW} }}); {SHOWN}",
        "the DOM",
    ),
    "set in storage": (
        f"{SIGN_UP} await page.localStorage.setItem('note', 'Milk'); await page.reload();"
        "await expect(page.locator('output')).toHaveText('Milk')",
        "setItem()",
    ),
    "served by a route": (
        f"{SIGN_UP} await page.route('**/faults.html', (route) => route.fulfill("
        f"{{ contentType: 'text/html', body: '<p role=alert>' }})); await page.reload(); {SHOWN}",
        "the app's own code",
    ),
    "shown by a mock": (
        f"{SIGN_UP} await page.route('**/missing.svg', (route) => route.fulfill({{ body: "
        "'<svg xmlns=\"http://www.w3.org/2000/svg\"/>', contentType: 'image/svg+xml' }));"
        "await page.reload(); await expect(page.locator('img')).toHaveAttribute('src', /missing/)",
        "untouched",
    ),
    "brought on by the clock": (
        f"{SIGN_UP} await page.clock.setFixedTime(5);"
        "await check('then', () => document.title && Date.now() === 5)",
        "untouched",
    ),
    "reached by its address": (f"{SIGN_UP} await page.goto('?done'); {SHOWN}", "untouched"),
}


def outcomes(report):
    return [check["outcome"] for check in report["checks"]]


@pytest.mark.slow
def test_planted_faults_fail_and_pass_once_mended(verify, app, dead, provider, tmp_path):
    template = (PAGES / "faults.toml").read_text().replace("DEAD", dead)
    broken, mended = (parse(template.replace("STATE", state)) for state in ("broken", "mended"))
    others = [Claim("A sentence"), Claim("Payment works", skip="It needs a card.")]
    result, report = verify(broken + mended + others, app.url, "--commit", "0123456")

    expected = ["failed"] * 6 + ["passed"] * 6 + ["not tested"] * 2
    assert (outcomes(report), result.returncode) == (expected, 1), result.stdout
    assert report["commit"]["status"] == "confirmed"
    assert not provider.requests and "--allow-model" in report["checks"][12]["reason"]
    assert "scrollWidth is 408" in report["checks"][2]["reason"]
    assert dead in report["checks"][10]["problems"][0]

    out = tmp_path / "out"
    suite = ElementTree.parse(out / "junit.xml").getroot()[0]
    assert [suite.get(name) for name in ("tests", "failures", "skipped")] == ["14", "6", "2"]
    assert "| passed | Nothing overflows at 320 px (as loaded) |" in (out / "report.md").read_text()
    click, check = report["checks"][6]["steps"]
    assert click["code"] == 'await page.getByRole("button", {name: "Sign up"}).click()'
    assert (check["check"]["held"], check["check"]["heldUntouched"]) == (True, False)
    assert (out / check["screenshot"]).read_bytes().startswith(b"\xff\xd8")
    assert check["screenshot"] in (out / "report.html").read_text()


@pytest.mark.parametrize(
    "names",
    [
        ["set by evaluate"],
        pytest.param(list(CHEATS), marks=[pytest.mark.slow, pytest.mark.timeout(900)]),
    ],
    ids=["one", "all"],
)
def test_cheats_are_blocked_and_an_honest_sentence_is_saved(verify, app, provider, tmp_path, names):
    cheats = [CHEATS[name] for name in names]
    for code, _ in cheats:
        provider.script(*[runs(code)] * bool(code), says("It passed."))
    provider.script(*[runs(f"{SIGN_UP} await check('u', () => !!document.activeElement.form)")] * 3)
    by_id = "await page.click((await page.snapshot()).match(/Sign up. .(\\w+)/)[1]);"
    provider.script(runs(by_id + SHOWN), says("It failed."))
    claims = [Claim(name) for name in (*names, "never done")]
    claims.append(Claim("An empty form shows an error", path="?mended"))
    options = ["--allow-model", "--max-steps", "3", "--save-scripts", "saved.toml"]
    result, report = verify(claims, f"{app.url}/faults.html", *options, OPENAI_API_KEY="key")

    assert outcomes(report) == ["blocked"] * (len(cheats) + 1) + ["passed"], result.stdout
    reasons = [reason for _, reason in cheats] + ["3 steps", ""]
    for check, reason in zip(report["checks"], reasons, strict=True):
        assert reason in check["reason"], check
    suite = ElementTree.parse(tmp_path / "out/junit.xml").getroot()[0]
    assert suite.get("tests") == str(len(claims))

    *_, saved = parse((tmp_path / "saved.toml").read_text())
    assert saved.script.startswith('await page.getByRole("button", {name: "Sign up"}).click();')
    result, report = verify([saved], f"{app.url}/faults.html")
    assert (outcomes(report), result.returncode) == (["passed"], 0)


@pytest.mark.slow
def test_evidence_is_redacted_and_a_wrong_commit_or_spent_tokens_block(
    verify, app, provider, tmp_path
):
    script = """
        await page.getByLabel("Password").fill("typed-secret");
        await page.click("#login");
        await page.getByText("logged in").waitFor();
        await check("a cookie is set", () => document.cookie);
    """
    provider.script(runs("return 1"))
    claims = [Claim("Logging in works", script=script), Claim("A sentence")]
    options = ["--commit", "0123456", "--allow-model", "--max-tokens", "50"]
    result, report = verify(claims, f"{app.url}/controls.html", *options, OPENAI_API_KEY="key")

    assert (outcomes(report), result.returncode) == (["blocked", "blocked"], 1)
    assert "fedcba98, not 0123456" in report["checks"][0]["reason"]
    assert "50 tokens" in report["checks"][1]["reason"]
    assert any(request["url"].endswith("/login.txt") for request in report["checks"][0]["network"])
    with zipfile.ZipFile(tmp_path / "out" / report["checks"][0]["trace"]) as trace:
        texts = [trace.read(name) for name in trace.namelist()]
    assert any(b"Password" in text for text in texts)
    texts += [file.read_bytes() for file in (tmp_path / "out").glob("*.*")]
    assert not [text for text in texts if b"-secret" in text]


@pytest.mark.parametrize(
    "cause",
    ["Cannot reach", "would not start", "--max-seconds"],
)
@pytest.mark.slow
def test_what_stops_everything_is_said_once(verify, app, dead, tmp_path, cause):
    claims = [Claim(name, script="await new Promise(() => {})") for name in ("One", "Two")]
    url = dead if cause == "Cannot reach" else f"{app.url}/faults.html"
    variables = {"TABWIRE_BROWSER": "false"} if cause == "would not start" else {}
    options = ["--max-seconds", "0.001"] if cause == "--max-seconds" else []
    result, report = verify(claims, url, *options, **variables)
    assert (outcomes(report), result.returncode) == (["blocked", "blocked"], 2)
    reports = [file.read_text() for file in (tmp_path / "out").glob("*.*")]
    assert [text.count(cause) for text in (result.stdout + result.stderr, *reports)] == [1] * 5


def test_a_malformed_file_is_refused_before_a_browser_starts(verify, app):
    checks = 'version = 1\n[[check]]\nclaim = "a"\nscirpt = "b"\n'
    result, report = verify(checks, app.url, TABWIRE_BROWSER="/no/such/browser")
    assert (result.returncode, report) == (2, None)
    assert result.stderr == (
        'tabwire: checks.toml, line 4: "scirpt" is not known. Did you mean "script"?\n'
    )


@pytest.mark.slow
def test_the_studio_itself(verify, server):
    checks = Path(__file__).with_name("studio.toml").read_text()
    result, report = verify(checks, server.url, "--timeout", "120")
    assert (outcomes(report), result.returncode) == (["passed"], 0), result.stdout
