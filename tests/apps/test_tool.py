"""`createTool` and `<tabwire-run>`, on a host that serves only files."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tabwire import Report, isolation_headers
from tabwire.llm.reports import worded
from tests.support.processes import ROOT
from tests.support.sites import Site

OBJECTS = b"""import * as tabwire from "/lib/tabwire.js";
Object.assign(window, tabwire, {sheet: {title: "a", note: ""}});
const screenshot = () => document.createElement("canvas").toDataURL();
window.expose = {sheet: adaptData(sheet, {screenshot, context: () => sheet.title})};
window.call = (code, options) => tool.execute({code}, options);
window.show = (card) => document.querySelector("aside").append(
  Object.assign(document.createElement("tabwire-run"), {card}));
if (parent !== window) stage({expose});"""
PAGE = b"""<!doctype html><main></main><aside data-tabwire-chat></aside>
<script type="module" src="/objects.js"></script>"""
FRAME = "frame: {src: '/stage.html', container: document.querySelector('main')}"


@pytest.fixture(scope="module")
def host():
    with closing(Site()) as site:
        site.folders["/lib/"] = ROOT / "server/tabwire/static/lib"
        site.files = dict.fromkeys(["/app.html", "/strict.html", "/stage.html"], PAGE)
        site.files["/objects.js"] = OBJECTS
        site.more_headers["/stage.html"] = list(isolation_headers(f"{site.url}/").items())
        site.more_headers["/strict.html"] = [("Content-Security-Policy", "script-src 'self'")]
        yield site


@pytest.fixture
def start(page, host):
    def with_options(options):
        page.goto(f"{host.url}/app.html")
        page.evaluate(f"void (window.tool = createTool({{{options}}}))")
        return page.evaluate

    return with_options


def test_a_call_is_worded_as_the_server_words_it_and_opens_no_socket(page, start):
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket.url))
    js = start("expose, approve: (code) => code !== 'no', timeout: 20")
    codes = ["6 * 7", "null", "'é\"'", "no", "sheet.title = 'b'; return 0", "console.log(1)", "}"]
    codes += ["sheet.title = 'c'; nope", "await check('x', () => true); await screenshot()", 5]
    codes += ["'x'.repeat(1e6)", "localStorage.a = 1; throw 1"]
    results = [js("(code) => call(code)", code) for code in codes]
    for result in results:
        sent = {k: v for k, v in result["report"].items() if k not in ("facts", "shown")}
        assert result["text"] == worded(Report.model_validate(sent))
    assert [len(result["pictures"]) for result in results].count(1) == 1
    assert (results[0]["text"], js("sheet.title"), sockets) == ("42", "b", [])


def test_a_turn_is_undone_whole_and_the_model_hears_of_it_until_its_next_call(start):
    js = start("expose, approve: false")
    js("call('sheet.title = `b`', {turn: '1'})")
    js("Promise.all(['title', 'note'].map((it) => call(`sheet.${it} = '$&'`, {turn: '2'})))")
    context = js("tool.context()")
    assert "$&" in context and "Since" not in context
    assert js("tool.session.undo('turn')") == {"leftovers": []}
    assert js("sheet") == {"title": "b", "note": ""}
    assert all("The person undid: sheet.note" in js("tool.context()") for _ in range(2))
    js("call('1')")
    assert "undid" not in js("tool.context()")


def test_a_call_ends_at_its_signal_its_deadline_or_the_sessions_end(page, start):
    js = start("expose, approve: (code) => code !== 'ask' || new Promise(() => {})")
    hang = "sheet.title = 'b'; window.began = true; await new Promise(() => {})"

    def ended(result):
        return js(result)["report"]["error"]["name"], js("sheet.title")

    js("window.stop = new AbortController(); void (window.asked = call('ask', stop))")
    js("stop.abort()")
    assert ended("asked") == ("StoppedError", "a")
    for end in ("stop.abort()", "tool.session.close()"):
        js("tool.session.timeout = 0.01")
        assert ended("call('sheet.title = 1; for (;;);')") == ("TimeoutError", "a")
        js("tool.session.timeout = 600; window.began = false; window.stop = new AbortController()")
        js("(code) => void (window.hung = call(code, stop))", hang)
        page.wait_for_function("window.began")
        js(end)
        assert ended("hung") == ("StoppedError", "a")
    assert ended("call('sheet.title = 1')") == ("StoppedError", "a")


def test_a_call_that_is_stopped_while_it_asks_to_be_kept_was_not_discarded(page, start):
    js = start("expose, approve: 'after'")
    js("window.stopper = new AbortController(), show('one')")
    options = "{card: 'one', signal: stopper.signal}"
    js(f"void (window.first = tool.execute({{code: 'sheet.title = `b`'}}, {options}))")
    expect(page.get_by_role("button", name="Discard")).to_be_visible()
    js("stopper.abort()")
    assert js("first.then(({report}) => report.error.name)") == "StoppedError"
    assert js("sheet.title") == "a"


def test_a_card_that_comes_late_asks_shows_and_undoes(page, start):
    js = start("expose")
    dialogs = []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.accept()))
    js("void (window.first = call('sheet.title = `<b>`', {card: 'one'}))")
    page.wait_for_function("tool.session.isAsking")
    js("show('one'), show('never made')")
    page.get_by_role("button", name="Approve").click()
    expect(page.locator(".run .changes")).to_have_text("sheet.title: a → <b>")
    js("call('sheet.note = `n`')")
    assert dialogs == ["Run this code?\n\nsheet.note = `n`"]
    page.get_by_role("button", name="Undo this run").click()
    page.get_by_role("button", name="Keep these changes").click()
    expect(page.locator(".run .state")).to_have_text("Undone")
    assert js("sheet") == {"title": "a", "note": "n"} and len(dialogs) == 1


def test_cards_say_in_the_persons_words_what_waits_and_what_came_of_it(page, start):
    js = start("expose")
    js("sheet.rows = []; show(1), show(2); void call('sheet.rows.push({})', {card: 1})")
    expect(page.get_by_role("button", name="Approve")).to_be_visible()
    js("void call('2', {card: 2})")
    first, second = page.locator("tabwire-run").all()
    expect(second.locator(".state")).to_have_text("Waiting for an earlier call…")
    first.get_by_role("button", name="Approve").click()
    expect(first.locator(".changes")).to_have_text("sheet.rows: added 1 item")
    second.get_by_role("button", name="Reject").click()
    expect(second.locator(".error")).to_have_text("You rejected this code, so it was not run.")


@pytest.mark.parametrize(("place", "is_reported"), [("aside", False), ("main", True)])
def test_what_a_marked_chat_draws_during_a_run_is_no_leftover(page, start, place, is_reported):
    js = start("expose, approve: false")
    js("void (window.run = call('await new Promise((go) => window.go = go); throw 1'))")
    page.wait_for_function("() => Boolean(window.go)")
    js(f"document.querySelector('{place}').append('Streaming'), go()")
    assert bool(js("run")["report"]["leftovers"]) == is_reported


def test_a_policy_without_eval_is_named_at_once_and_the_isolated_mode_works(page, host):
    page.goto(f"{host.url}/strict.html")
    # The debugger lifts the policy until the first await.
    later = "new Promise((go) => setTimeout(go))"
    refusal = page.evaluate(f"{later}.then(() => createTool({{expose}})).catch(String)")
    assert "'unsafe-eval'" in refusal and "isolated mode" in refusal
    page.evaluate(
        f"{later}.then(() => {{ window.tool = createTool({{{FRAME}, approve: false}}) }})"
    )
    assert "a → b" in page.evaluate("call('sheet.title = `b`')")["text"]
    assert "SecurityError" in page.evaluate("call('parent.document.title')")["text"]
