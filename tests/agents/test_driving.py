"""`run` and `ask` with `--url`, and the choice of browser."""

import json

import pytest

from tabwire.browser.program import ARGUMENTS
from tabwire.verify.claims import Claim, written
from tests.support.processes import TABWIRE, environment, finished, free_port
from tests.support.provider import runs, says

LOG_IN = "await page.click('#login'); await page.getByText('logged in').waitFor()"
IS_LOGGED_IN = "return page.evaluate(() => document.cookie.includes('csrf'))"


@pytest.fixture
def tabwire(provider, tmp_path):
    def command(*arguments):
        env = environment(provider, XDG_DATA_HOME=str(tmp_path))
        result = finished([*TABWIRE, *arguments], cwd=tmp_path, env=env)
        assert "Traceback" not in result.stderr
        return result

    return command


@pytest.mark.slow
def test_a_named_profile_keeps_a_login_and_ask_drives_the_app(tabwire, app, provider, tmp_path):
    options = ["--url", f"{app.url}/controls.html", "--profile", "work"]
    log_in = f"{LOG_IN}; await page.evaluate(() => (localStorage.token = 'kept'))"
    first = tabwire("run", *options, IS_LOGGED_IN, "null.x", log_in, "--png", "a.png")
    before, thrown, logged_in = map(json.loads, first.stdout.splitlines())
    assert (first.returncode, before["value"], thrown["ok"], logged_in["ok"]) == (
        1,
        False,
        False,
        True,
    )
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")

    provider.script(runs(IS_LOGGED_IN), says("You are."))
    second = tabwire("ask", *options, "Am I logged in?")
    assert (second.returncode, second.stdout) == (0, "You are.\n")
    assert provider.requests[-1].outputs == ["true"]
    assert "getByRole" in provider.requests[0].body["instructions"]

    script = """
        await check("the cookie came along", () => document.cookie.includes("csrf"));
        await check("so did the storage", () => localStorage.token === "kept");
        await check("the setup led back", () => location.pathname === "/private.html");
    """
    setup = (
        "await page.waitForURL('/controls.html'); await page.evaluate('sessionStorage.user = 1')"
    )
    claim = Claim("I am in", script=script, path="/private.html", as_loaded=True, setup=setup)
    (tmp_path / "checks.toml").write_text(written([claim]))
    third = tabwire("verify", "checks.toml", *options)
    assert third.returncode == 0, third.stdout


def test_an_attached_browser_is_left_as_it_was(tabwire, app, playwright, chromium, tmp_path):
    port = free_port()
    arguments = [*ARGUMENTS, f"--remote-debugging-port={port}"]
    launch = playwright.chromium.launch_persistent_context
    with launch(tmp_path / "chrome", executable_path=chromium, args=arguments) as context:
        [own] = context.pages
        own.goto(f"{app.url}/login.txt")
        options = ["--url", f"{app.url}/controls.html", "--attach", f"127.0.0.1:{port}"]
        context.add_cookies([{"name": "bank", "value": "1", "url": "http://bank.test"}])
        result = tabwire(
            "run",
            *options,
            IS_LOGGED_IN,
            "return [page.tabs().length, context.pages().length]",
            "return (await context.cookies()).map(({ name }) => name).sort()",
            "await context.clearCookies()",
            "await page.clock.install()",
        )
        *readings, clearing, clock = map(json.loads, result.stdout.splitlines())
        assert [report["value"] for report in readings] == [True, [1, 1], ["csrf", "sid"]]
        assert all("--attach" in report["error"]["message"] for report in (clearing, clock))
        assert own.evaluate("location.pathname") == "/login.txt"
        assert context.pages == [own]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--url", "index.html"], "not a web address"),
        (["--only-host", "localhost"], "needs --url"),
        (["--url", "{app}", "--only-host", "localhost"], "Add --only-host 127.0.0.1:"),
        (["--url", "{app}", "--save-style", "a.json"], "for the studio"),
    ],
)
def test_bad_options_get_one_line(tabwire, app, arguments, advice):
    result = tabwire("run", "1", *(argument.format(app=app.url) for argument in arguments))
    [line] = result.stderr.splitlines()
    assert result.returncode == 2
    assert advice in line
