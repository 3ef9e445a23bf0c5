"""The snippets of docs/your-app.md, run as printed, and the mistakes that developers make."""

import gzip
import json
import re

import pytest
from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from playwright.sync_api import expect

from tabwire import Bridge
from tabwire.browser.program import find_browser
from tabwire.static_files import STATIC
from tests.support.apps import served, snippets, take_turn
from tests.support.processes import ROOT
from tests.support.provider import runs, says
from tests.support.server import eventually

IMPORTS = {
    "tabwire": "/tabwire/tabwire.js",
    "tabwire/maplibre": "/tabwire/maplibre.js",
    "redux": "/modules/redux/dist/redux.browser.mjs",
    "zustand/vanilla": "/modules/zustand/esm/vanilla.mjs",
}
SHEET = f"""<!doctype html><script type="importmap">{json.dumps({"imports": IMPORTS})}</script>
<script>var sheet = {{cells: {{B2: "secret"}}, set(cell, value) {{ this.cells[cell] = value }}}}
</script>"""
STOCK_MAP = """<div id="map" style="height:200px"></div><script type="module">
import {Map} from "/modules/maplibre-gl/dist/maplibre-gl.mjs";
const layers = [{id: "paper", type: "background", paint: {"background-color": "white"}}];
window.map = new Map({container: "map", style: {version: 8, sources: {}, layers}});
</script>"""
CHAT = "<tabwire-chat></tabwire-chat>"


def module(code):
    return f'<script type="module">{code}</script>'


def serving(html, python=None, headers=None):
    """The app of the guide's first snippet, or of `python`, with that page at its root."""
    names = {"app": FastAPI()}
    exec(python or snippets("python")[0], names)
    app = names["app"]
    app.mount("/modules", StaticFiles(directory=ROOT / "node_modules"))
    app.get("/")(lambda: HTMLResponse(SHEET + html, headers=headers))
    return served(app), names


def test_ten_lines(page, provider):
    provider.script(runs("sheet.set('A1', 1); null.x"), says("Sorry."))
    with serving(snippets("html")[0])[0] as (url, _):
        page.goto(url)
        chat = take_turn(page, approvals=1)
        first, second = provider.requests
        assert "edit this spreadsheet" in first.text and "set(cell, value)" in first.text
        assert "secret" not in first.text
        report = json.loads(second.outputs[0])
        assert report["rolledBack"] is False and "sheet" in report["leftovers"][0]
        assert page.evaluate("sheet.cells.A1") == 1
        page.reload()
        expect(chat.locator(".prose")).to_have_text("Sorry.")


def test_the_chat_loses_nothing_and_hides_no_failure(page, provider):
    code = """import {adapt, connect} from "tabwire";
        const restore = () => { if (window.broken) throw new Error("No way back") };
        const snapshot = () => ({...sheet.cells});
        const expose = {sheet: adapt(sheet, {snapshot, restore})};
        window.session = connect({expose, approve: false});
    """
    provider.script(runs("sheet.set('A1', 1)"), says("Set."))
    provider.otherwise = says("Seen.")
    with serving(CHAT + module(code))[0] as (url, _):
        page.goto(url)
        chat = take_turn(page)
        page.evaluate("window.broken = true")
        chat.get_by_role("button", name="Undo this turn").click()
        expect(chat.get_by_role("alert")).to_contain_text("No way back")

        page.evaluate("window.broken = false")
        chat.get_by_role("button", name="Undo this turn").click()
        expect(chat.locator(".run.undone")).to_have_count(1)
        assert page.evaluate("[session.canUndo, session.canRedo]") == [False, True]
        page.evaluate("session.run('sheet.set(`A1`, 2)')")
        expect(chat.get_by_role("button", name="Redo this run")).to_have_count(0)
        page.reload()
        expect(chat.locator(".run.undone")).to_have_count(1)

        # Two such pictures are more than the tab's storage holds.
        for turns in (2, 3):
            page.evaluate(
                "session.conversation.send('Look', ['data:image/png;base64,' + 'A'.repeat(3e6)])"
            )
            expect(chat.locator(".turn > footer")).to_have_count(turns)
        chat.get_by_role("button", name="Edit this prompt").last.click()
        expect(chat.get_by_role("button", name="Remove the picture")).to_have_count(1)
        page.reload()
        expect(chat.locator(".prose")).to_have_text(["Set.", "Seen.", "Seen."])

        page.evaluate("session.close()")
        expect(take_turn(page).get_by_role("alert")).to_contain_text("session was closed")


def test_a_page_without_settings_says_where_the_key_belongs(page, monkeypatch, provider):
    monkeypatch.delenv("OPENAI_API_KEY")
    provider.key = "wanted"
    with serving(snippets("html")[0])[0] as (url, _):
        page.goto(url)
        expect(take_turn(page).get_by_role("alert")).to_contain_text("the app's server")


def test_an_adapter_of_ones_own(page, provider):
    provider.script(runs("sheet.set('A1', 1)"), runs("sheet.set('A1', 2); null.x"), says("Ok."))
    with serving(CHAT + module(snippets("js")[0]))[0] as (url, _):
        page.goto(url)
        take_turn(page, approvals=2)
        assert "sheet.A1: unset → 1" in provider.requests[-1].outputs[0]
        assert "2 cells are filled" in provider.requests[-1].state
        assert page.evaluate("sheet.cells.A1") == 1


def test_the_ready_adapters_with_a_stock_maplibre_page(page, provider):
    edits = """sheet.set("A1", 1); redux.dispatch({type: "add"}); zustand.getState().put(5);
        map.setPaintProperty("paper", "background-color", "red");"""
    provider.script(runs(edits + "map.moveLayer('nope')"), runs(edits), says("Ok."))
    with serving(CHAT + STOCK_MAP + module(snippets("js")[1]))[0] as (url, _):
        page.goto(url)
        take_turn(page, approvals=2)
    failed, done = map(json.loads, provider.requests[-1].outputs)
    assert failed["rolledBack"] and "nope" in failed["error"]["message"]
    assert done["changes"] == [
        "sheet.cells.A1: unset → 1",
        "redux.count: 0 → 1",
        "zustand.count: 0 → 5",
        'layer "paper" background-color: white → red',
    ]


def test_a_ui_of_ones_own_and_python_load_no_chat_and_no_map_code(page, provider, capsys):
    provider.script(runs("fetch('/')"), says("No."), says("Tidy."))
    serve, names = serving(module(snippets("js")[2]), snippets("python")[1])
    loaded = []
    page.on("request", lambda request: loaded.extend(re.findall(r"/tabwire/(.*\.js)", request.url)))
    with serve as (url, call):
        page.context.add_cookies([{"name": "user", "value": "ada", "url": url}])
        page.goto(url)
        expect(page).to_have_title("done")
        call(names["tidy_up"]())
    assert "rejected" in provider.requests[1].outputs[0]
    assert "these 1 cells" in provider.requests[2].text
    assert capsys.readouterr().out.endswith("turn.end\n")
    assert names["audit"][0] == ("ada", "fetch('/')")
    scripts = {name: (STATIC / "lib" / name).read_bytes() for name in loaded}
    sizes = {name: len(gzip.compress(script)) for name, script in scripts.items()}
    [parser] = [size for name, size in sizes.items() if name.startswith("chunks/acorn-")]
    assert 10_000 < sum(sizes.values()) - parser < 70_000
    assert not re.search(
        rb"maplibre|fill-color|customElements", b"".join(scripts.values()), re.IGNORECASE
    )


def test_a_policy_without_eval_is_named(page, provider):
    provider.script(runs("1"), says("Oh."))
    policy = {"Content-Security-Policy": "script-src 'self' 'unsafe-inline'"}
    with serving(snippets("html")[0], headers=policy)[0] as (url, _):
        with page.expect_console_message(lambda message: "Use the isolated mode" in message.text):
            page.goto(url)
        expect(take_turn(page, approvals=1).locator(".error")).to_contain_text("'unsafe-eval'")


@pytest.mark.parametrize("mistake", ["origin", "protocol"])
def test_a_refused_page_is_told_how_to_mend_it(page, mistake):
    with serving(CHAT)[0] as (url, _), served(Bridge()) as (other, _):
        page.goto(url)
        if mistake == "protocol":
            page.evaluate(
                """() => {
                  const {send} = WebSocket.prototype;
                  WebSocket.prototype.send = function (text) {
                    send.call(this, text.replace(/"protocol":[0-9]+/, '"protocol":99'));
                  };
                }"""
            )
        bridge = other if mistake == "origin" else "/tabwire"
        page.evaluate("async (url) => void (await import('tabwire')).connect({url})", bridge)
        words = "allowed_origins" if mistake == "origin" else re.compile("protocol.*99", re.I)
        expect(page.get_by_role("alert")).to_contain_text(words)


def test_webmcp_offers_the_same_tool_under_the_same_approval(browser):
    html = CHAT + module(
        "import {connect} from 'tabwire'; window.session = connect({expose: {sheet}, webmcp: true})"
    )
    kind = browser.browser_type
    flags = {
        "executable_path": find_browser(kind.executable_path),
        "args": ["--enable-features=WebMCP"],
    }
    with serving(html)[0] as (url, _), kind.launch(**flags) as flagged:
        page = flagged.new_page()
        page.goto(url)
        if not page.evaluate("Boolean(document.modelContext?.executeTool)"):
            pytest.skip(f"Chromium {flagged.version} has no WebMCP.")
        expect(page.get_by_role("textbox")).to_be_visible()
        page.evaluate(
            """async () => {
              const [tool] = await document.modelContext.getTools();
              window.hints = tool.annotations;
              window.answer = document.modelContext.executeTool(tool, {code: "sheet.cells.B2"});
            }"""
        )
        page.get_by_role("button", name="Approve").click()
        assert json.loads(page.evaluate("answer")) == {"ok": True, "value": "secret"}
        assert page.evaluate("hints")["untrustedContentHint"]
        page.evaluate(
            """async () => {
              const [tool] = await document.modelContext.getTools();
              window.call = new AbortController();
              const code = "sheet.cells.B2 = 0; window.began = true; await new Promise(() => {})";
              document.modelContext.executeTool(tool, {code}, call).catch(() => {});
            }"""
        )
        page.get_by_role("button", name="Approve").click()
        page.wait_for_function("window.began")
        page.evaluate("call.abort()")
        expect(page.locator(".run.failed")).to_contain_text("You stopped this run.")
        page.evaluate("session.close()")
        eventually(lambda: page.evaluate("document.modelContext.getTools().then((t) => !t.length)"))
