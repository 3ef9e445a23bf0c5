"""Choosing a provider, in a small isolated app. Each preset is a scripted provider on loopback."""

from dataclasses import replace

import pytest
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect

from tabwire import Bridge, Limits, isolation_headers
from tabwire.llm.presets import PRESETS
from tests.support.apps import served
from tests.support.provider import Provider, fails, runs, says, thinks

SHELL = """<html lang="en"><tabwire-chat style="height: 560px"></tabwire-chat><div id="app"></div>
<script type="module">
import { connect } from "/tabwire/tabwire.js";
window.session = connect({ frame: { src: "/stage", container: app } });
</script>"""
STAGE = '<script type="module" src="/stage/main.js"></script>'
IN_STAGE = """import { adapt, stage } from "/tabwire/tabwire.js";
const tally = { count: 0 };
const context = () => `The count is ${tally.count}.`;
stage({ expose: { tally: adapt(tally, { context, stateless: true }) } });"""


@pytest.fixture(scope="module")
def hosts():
    hosts = {name: Provider() for name in PRESETS}
    with pytest.MonkeyPatch.context() as patch:
        for name, host in hosts.items():
            host.serves = {PRESETS[name].api or "chat"}
            url = host.url.removesuffix("/v1" if name == "anthropic" else "")
            patch.setitem(PRESETS, name, replace(PRESETS[name], base_url=url))
        yield hosts
    for host in hosts.values():
        host.close()


@pytest.fixture(scope="module")
def url(hosts):
    app = FastAPI()
    app.mount("/tabwire", Bridge(limits=Limits(context_tokens=4000)))
    app.get("/", response_class=HTMLResponse)(lambda: SHELL)

    @app.get("/stage")
    def stage(request: Request):
        folders = (f"{request.base_url}{name}/" for name in ("tabwire", "stage"))
        return HTMLResponse(STAGE, headers=isolation_headers(*folders))

    @app.get("/stage/main.js")
    def script():
        headers = {"Access-Control-Allow-Origin": "*"}
        return Response(IN_STAGE, headers=headers, media_type="text/javascript")

    with served(app) as (url, _):
        yield url


@pytest.fixture
def tab(context, url, hosts):
    for name, host in hosts.items():
        host.models = [PRESETS[name].model] if PRESETS[name].model else []
        host.paths.clear()
        host.requests.clear()

    def open_tab():
        page = context.new_page()
        page.goto(url)
        page.wait_for_function("() => window.session?.connection.pageId")
        return page

    return open_tab


def press(page, name):
    page.get_by_role("button", name=name).click()


def say(page, prompt):
    page.get_by_role("textbox", name="Message").fill(prompt)
    page.keyboard.press("Enter")


def reached(hosts):
    return [name for name, host in hosts.items() if host.paths]


def test_a_pasted_key_suggests_its_provider_and_goes_there_once_confirmed(tab, hosts):
    page = tab()
    press(page, "Add your API key")
    page.keyboard.type("sk-ant-secret")
    expect(page.get_by_label("Provider")).to_have_value("anthropic")
    for passed in ("groq", "anthropic"):
        page.get_by_label("Provider").select_option(passed)
    expect(page.get_by_label("API key")).to_have_value("sk-ant-secret")
    press(page, "Save")
    assert reached(hosts) == []

    hosts["anthropic"].script(thinks("Hm.") + runs("tally.count++"), says("One."))
    say(page, "Count")
    expect(page.locator(".usage")).to_have_text("200 tokens in (120 cached), 40 out")
    assert reached(hosts) == ["anthropic"]
    first, second = hosts["anthropic"].requests
    assert first.body["model"] == PRESETS["anthropic"].model
    assert "sk-ant-secret" in str(first.headers) and second.state.endswith("The count is 1.")


def test_a_key_of_unknown_origin_waits_for_a_provider_and_the_model_is_checked(tab, hosts):
    page = tab()
    press(page, "Add your API key")
    page.get_by_label("API key").fill("0123456789")
    for button in ("Save", "Test the connection"):
        press(page, button)
        expect(page.locator(".sheet .error")).to_contain_text("Choose the provider")
    assert reached(hosts) == []

    page.get_by_label("Provider").select_option("mistral")
    page.get_by_label("Model", exact=True).fill("no-such-model")
    press(page, "Test the connection")
    expect(page.locator(".sheet .error")).to_contain_text('no model "no-such-model"')
    expect(page.locator("#models option")).to_have_attribute("value", PRESETS["mistral"].model)
    assert reached(hosts) == ["mistral"]


def test_a_model_on_this_machine_is_found(tab, hosts):
    page = tab()
    press(page, "Use a model on this machine")
    expect(page.locator(".sheet .error")).to_contain_text("No model is running here")
    press(page, "Cancel")
    hosts["lmstudio"].models = ["small"]
    press(page, "Use a model on this machine")
    expect(page.get_by_label("Model", exact=True)).to_have_value("small")
    press(page, "Save")
    hosts["lmstudio"].script(says("From here."))
    say(page, "Hello")
    expect(page.get_by_text("From here.")).to_be_visible()


def test_a_second_tab_neither_deletes_a_remembered_key_nor_sends_it_elsewhere(tab, hosts):
    first, second = tab(), tab()
    press(second, "Settings")
    press(first, "Settings")
    first.get_by_label("API key").fill("sk-remembered")
    first.get_by_label("Remember the key").check()
    press(first, "Save")
    second.get_by_label("Provider").select_option("groq")
    expect(second.get_by_label("API key")).to_have_value("")
    press(second, "Save")

    for page in (first, tab()):
        page.reload()
        press(page, "Add your API key")
        expect(page.get_by_label("API key")).to_have_value("")
        page.get_by_label("Provider").select_option("openai")
        expect(page.get_by_label("API key")).to_have_value("sk-remembered")
    page.get_by_label("Remember the key").uncheck()
    press(page, "Save")
    assert "sk-remembered" not in page.evaluate("JSON.stringify({...localStorage})")


def test_a_tab_stores_only_the_settings_that_were_changed_in_it(tab):
    def save(page, **fields):
        press(page, "Settings")
        for label, text in fields.items():
            page.get_by_label(label, exact=True).fill(text)
        if "API key" in fields:
            page.get_by_label("Remember the key").check()
        else:
            page.get_by_label("Ask me before each run").check()
        press(page, "Save")
        expect(page.get_by_label("API key")).to_have_count(0)

    second = tab()
    save(second, **{"API key": "sk-old"})
    first = tab()
    save(first, **{"API key": "sk-new", "Model": "newer"})
    save(second)
    for page in (second, tab()):
        page.reload()
        page.wait_for_function("() => window.session?.connection.pageId")
        press(page, "Settings")
        expect(page.get_by_label("API key")).to_have_value("sk-new")
        expect(page.get_by_label("Model", exact=True)).to_have_value("newer")
        expect(page.get_by_label("Ask me before each run")).to_be_checked()


def test_a_providers_error_is_told_in_the_pages_language(tab, hosts):
    page = tab()
    page.evaluate("session.preferences.update({apiKey: 'sk-a'})")
    page.evaluate("document.documentElement.lang = 'zh-CN'")
    hosts["openai"].script(fails(402))
    page.evaluate("session.conversation.send('你好')")
    expect(page.get_by_role("alert")).to_contain_text("余额已用完")


def test_the_page_sends_only_what_the_model_sees_and_the_input_still_only_grows(tab, hosts):
    page, claude = tab(), hosts["anthropic"]
    choices = {"provider": "anthropic", "baseUrl": PRESETS["anthropic"].base_url, "apiKey": "k"}
    page.evaluate("(choices) => session.preferences.update(choices)", choices)
    uploads = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda it: uploads.append(it)))
    page.reload()
    for number in range(12):
        claude.script(thinks("Hm.") + runs("tally.count++"), says(f"Done {number}."))
        pictures = [f"data:image/png;base64,PICTURE{number}="] * (number % 5 == 1)
        prompt = [f"Turn {number}: {'word ' * 150}", pictures]
        page.evaluate("(prompt) => session.conversation.send(...prompt)", prompt)
        expect(page.locator(".turn footer")).to_have_count(number + 1)

    assert len(claude.requests) == 24, "A signature was refused."
    last = [frame for frame in uploads if '"transcript"' in frame][-1]
    assert "Turn 0:" not in last and "PICTURE1=" not in last and "Turn 10:" in last
    omitted = page.evaluate("session.conversation.turns.at(-1).entries.at(-1).omittedTurns")
    assert f"first {omitted} turns" in claude.requests[-1].text
    assert f"Turn {omitted}:" in str(claude.requests[-1].input[2])
