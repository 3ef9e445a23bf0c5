"""Secrets are known by their names, and hidden wherever they are repeated."""

import json
import zipfile

import pytest

from tabwire.browser.redaction import Redactor
from tabwire.verify.claims import Claim, parse
from tests.agents.client import Client
from tests.support.provider import runs, says

SIGN_IN = """
await page.getByRole("button", { name: "Sign in" }).click();
await expect(page.locator("output")).toHaveText("Signed in");
"""
SECRET, LONG = "s3cret-value", "nst_0a1b2c3d4e5f6a7b"


def written(result, folder):
    """All that a command printed, and every file that it wrote."""
    texts = [result.stdout.encode(), result.stderr.encode()]
    for file in filter(lambda path: path.is_file(), folder.rglob("*")):
        texts.append(file.read_bytes())
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as packed:
                texts += map(packed.read, packed.namelist())
    return b"\n".join(texts)


@pytest.mark.parametrize(
    "place",
    [
        {"user": {"refreshToken": SECRET}},
        [{"name": "client_secret", "value": SECRET}],
        {"token": {"value": SECRET}},
        {"session": json.dumps({"api_key": SECRET})},
        f"name=a&user%5Bpassword%5D={SECRET}",
        f"_csrf={SECRET}&name=a",
        f"http://app/#state=1&id_token={SECRET}",
        f'Content-Disposition: form-data; name="password"\r\n\r\n{SECRET}\r\n',
        f"<input value='{SECRET}' type=hidden name=__RequestVerificationToken>",
        f'<meta name="csrf-token" content="{SECRET}">',
        f"await request.post('/', {{ data: {{ password_confirmation: '{SECRET}' }} }})",
        f'Expected "{{\\"accessToken\\":\\"{SECRET}\\"}}"',
        f"{{refresh_token: {SECRET}, n: 1}}",
    ],
)
def test_what_has_a_secrets_name_is_hidden_there_and_elsewhere(place):
    redactor = Redactor()
    redactor.scan(place)
    assert SECRET not in str(redactor.json(place))
    assert redactor.text(f"It is {SECRET}.") == "It is [redacted]."


@pytest.mark.parametrize(
    "place",
    [
        {"data": {"tokens": {"access": LONG}}},
        json.dumps({"credentials": [LONG]}),
        [{"name": "auth", "value": json.dumps({"bearer": LONG})}],
    ],
)
def test_what_lies_in_a_group_with_a_secrets_name_is_hidden(place):
    redactor = Redactor()
    redactor.scan([place, {"tokens": {"accent": "#0b6e99ff", "word": "internationalisation"}}])
    assert LONG not in str(redactor.json(place))
    assert redactor.text("#0b6e99ff internationalisation") == "#0b6e99ff internationalisation"


def test_labels_errors_and_other_values_stay():
    redactor = Redactor()
    redactor.scan({"password": "Password", "errors": {"password": "Too short"}, "token": "ETH"})
    kept = {
        "token_type": "bearer-type-1",
        "max_tokens": "100000000",
        "bypass": "route-66-north",
        "token": "ETH",
        "page": 'textbox "Password": Too short',
        "code": 'fetch("/?code=DE", { credentials: "include", token: session.token })',
        "type": 'shown ? "password" : "text"',
    }
    redactor.scan(kept)
    assert redactor.json(kept) == kept


def test_a_long_secret_is_known_by_its_start():
    redactor, token = Redactor(), "a1b2c3d4" * 20
    redactor.scan({"token": token})
    assert redactor.text(f"{token[:60]}… 100 more characters") == "[redacted]… 100 more characters"


def test_an_agent_can_use_secrets_but_reads_none(app):
    with Client("--url", f"{app.url}/account.html") as agent:
        seen = agent.value("""return page.evaluate(() => [
            sessionStorage.idToken, document.querySelector("[name=csrf-token]").content,
            ...[...document.querySelectorAll("[type=hidden]")].map((input) => input.value)])""")
        assert seen == [*["[redacted]"] * 3, "product-12345"]
        seen = agent.value(f"""{SIGN_IN}
            const [sent] = await page.requests("session.json");
            const token = await page.evaluate(() => localStorage.refresh_token);
            return [token.length, token, page.url(), await page.content(), await page.console(),
              sent.postData(), await (await sent.response()).text(), await context.storageState(),
              Object.values(await (await request.get("/keys.json")).json())]""")
        assert seen[:2] == [len("refresh-s3cret-1"), "[redacted]"]
        assert "s3cret-1" not in str(seen) and "posted+" not in str(seen)
        assert "posted s3cret" not in str(seen)


def test_no_file_of_a_verification_holds_a_secret(verify, app, provider, tmp_path):
    script = f"""{SIGN_IN}
        await check("it is kept", () => localStorage.refresh_token);
        expect(await page.locator("[name=csrfmiddlewaretoken]").inputValue()).toBe("");"""
    for password in ("made-up-s3cret", "given-password"):
        fill = f'await page.getByLabel("Password").fill("{password}");'
        provider.script(runs(fill + SIGN_IN), says("Done."))
    claims = [Claim("It signs in", script=script), Claim("Any"), Claim("With given-password")]
    options = ["--allow-model", "--save-scripts", "out/saved.toml"]
    result, report = verify(claims, f"{app.url}/account.html", *options, OPENAI_API_KEY="key")

    assert [check["outcome"] for check in report["checks"]] == ["failed", "passed", "passed"]
    assert b"s3cret" not in written(result, tmp_path / "out")
    _, unsaved, saved = parse((tmp_path / "out/saved.toml").read_text())
    assert not unsaved.script and "stays a sentence" in result.stderr
    assert "given-password" in saved.script
