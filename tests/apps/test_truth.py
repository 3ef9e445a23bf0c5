"""A report claims no more than happened, and the person's work stays, in an app's own page."""

import pytest
from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect

from tabwire import Bridge
from tests.support.apps import WAIT, Tab, served, snippets, take_turn
from tests.support.provider import runs, says

APP = """<!doctype html><input aria-label="Note"><tabwire-chat></tabwire-chat>
<script type="importmap">{"imports": {"tabwire": "/tabwire/tabwire.js"}}</script>
<script type="module">
import * as tabwire from "tabwire";
const input = document.querySelector("input");
window.sheet = {
  title: "a",
  note: "",
  rows: Array.from({length: 40}, (_, n) => ({name: `row ${n}`, n})),
  view: {input, format: (n) => `${n}`},
  rename(title) { this.title = String(title) },
  async load() {
    await new Promise((done) => setTimeout(done, 5));
    this.title = await (await fetch("/title")).json();
  },
  later() { setTimeout(() => this.rename("late"), 100) },
  warn() { console.error("No column", {id: "x"}) },
};
input.oninput = () => { sheet.note = input.value };
Object.assign(window, tabwire);
window.session = connect({approve: false, expose: {sheet: adaptData(sheet)}});
</script>"""


@pytest.fixture(scope="module")
def url():
    app = FastAPI()
    app.mount("/tabwire", Bridge())
    app.get("/", response_class=HTMLResponse)(lambda: APP)
    app.api_route("/title", methods=["GET", "PUT"])(lambda: "loaded")
    with served(app) as (url, _):
        yield url


@pytest.fixture
def tab(page, url):
    return Tab(page, url)


def outcome(report):
    return report["rolledBack"], report["leftovers"]


ON_PAGE = "a change on the page that no snapshot holds"
ON_CANVAS = "a change on a canvas that no snapshot holds"
IN_GETTERS = 'a change to what the getters of "thing" give, which no snapshot holds'


def test_state_that_no_snapshot_holds_is_seen_by_the_second_witness(tab):
    tab.js("""{
        const add = (tag) => document.body.appendChild(document.createElement(tag));
        [window.canvas, window.shadow] = [add("canvas"), add("p").attachShadow({mode: "open"})];
        shadow.innerHTML = "<input>" }""")
    for thing, seen in [
        ("{add() { document.body.append('!') }}", ON_PAGE),
        ("{add() { document.querySelector('input').value += '!' }}", ON_PAGE),
        ("{add() { shadow.firstChild.value += '!' }}", ON_PAGE),
        ("((x) => ({add() { canvas.getContext('2d').fillRect(x += 20, 0, 9, 9) }}))(0)", ON_CANVAS),
        ("new class { #n = 0; get n() { return this.#n } add() { this.#n++ } }", IN_GETTERS),
        ("((n) => ({add() { localStorage.n = ++n }}))(0)", 'a write to "n" in localStorage'),
    ]:
        tab.js(f"void session.expose('thing', adaptData({thing}))")
        assert tab.run("thing.add()")["leftovers"] == [f"Cannot be undone: {seen}"]
        assert tab.run("thing.add(); throw 1")["leftovers"] == [seen]
        assert tab.run("thing.add(); sheet.title = 'b'")["leftovers"] == []
        assert tab.js("session.undo()") == {"leftovers": [seen]}
        assert outcome(tab.run("thing; sheet.rename('c'); throw 1")) == (True, [])


def test_a_clock_on_the_page_is_no_change(tab, page):
    tab.js("""{
        const clock = document.body.appendChild(document.createElement("p"));
        window.tick = () => { clock.textContent = window.ticks = (window.ticks ?? 0) + 1 };
        void 0 }""")
    ticks = """async () => {
        await session.run("1");
        const now = performance.now.bind(performance);
        for (let beat = 1; beat < 5; beat++) {
            performance.now = () => now() + beat * 4000;
            await tick();
        }
        return session.run("tick(); sheet.title");
    }"""
    assert page.evaluate(ticks)["leftovers"] == []


def test_what_an_apps_own_chat_draws_during_a_run_is_no_change(tab, page):
    tab.js("""{
        const status = document.body.appendChild(document.createElement("output"));
        void session.subscribe(() => { status.value = `${session.agentRuns.length} runs` }) }""")
    page.evaluate("(code) => void (window.running = session.runForAgent(code))", f"{WAIT}; throw 1")
    expect(page.locator("output")).to_have_text("1 runs")
    page.wait_for_function("() => Boolean(window.resume)")
    assert outcome(tab.finish()) == (True, [])


def test_a_snapshot_of_live_data_is_found_out_and_copied(tab):
    adapter = "{snapshot: () => ({rows: sheet.rows}), restore: (it) => Object.assign(sheet, it)}"
    tab.js(f"void session.expose('sheet', adapt(sheet, {adapter}))")
    report = tab.run("sheet.rows[0].n = 7")
    assert report["changes"] == ["sheet.rows[0].n: 0 → 7"] and "live data" in report["problems"][0]
    assert outcome(tab.run("sheet.rows.pop(); throw 1")) == (True, [])
    tab.js("session.undo()")
    assert tab.js("[sheet.rows.length, sheet.rows[0].n]") == [40, 0]


@pytest.mark.parametrize("member", ["persist", "settle"])
def test_a_failed_state_is_never_saved_by_tabwire(tab, page, member):
    saved = []
    page.on("request", lambda it: it.method == "PUT" and saved.append(it.post_data))
    tab.js(f"""sheet.save = () => fetch("/title", {{method: "PUT", body: sheet.title}});
        void session.expose("sheet", adaptData(sheet, {{{member}: sheet.save}}))""")
    assert outcome(tab.run("sheet.title = 'failed'; throw 1")) == (True, [])
    # The app's own request is replaced by the one that saves the restored state.
    assert outcome(tab.run("sheet.title = 'own'; await sheet.save(); throw 1")) == (True, [])
    tab.run("sheet.title = 'kept'")
    assert tab.js("session.undo()") == {"leftovers": []}
    assert saved == ["a", "own", "a", "kept", "a"]
    if member == "settle":
        return
    tab.run("sheet.title")
    tab.run("sheet.title; throw 1")
    page.get_by_role("textbox", name="Message").wait_for()
    tab.js("session.runner.approval = 'after'")
    for title, choice in [("discarded", "Discard"), ("tried", "Keep")]:
        tab.js(f"""void (window.running = session.runForAgent("sheet.title = '{title}'"))""")
        page.get_by_role("button", name=choice).click()
        tab.js("running")
    assert saved[5:] == ["a", "tried"]


def test_a_peers_edit_stays_however_it_comes(tab):
    for arrival in [
        """window.here = new BroadcastChannel("peers");
           here.onmessage = ({data}) => done(data);
           new BroadcastChannel("peers").postMessage("loaded")""",
        "fetch('/title').then((answer) => answer.json()).then(done)",
        """const poll = new XMLHttpRequest(); poll.open("GET", "/title"); poll.send();
           poll.onload = () => done(JSON.parse(poll.response))""",
    ]:
        tab.js("sheet.note = ''")
        tab.start(f"sheet.title = 'b'; {WAIT}; sheet.rows.pop(); throw 1")
        tab.js(f"new Promise((done) => {{ {arrival} }}).then((note) => {{ sheet.note = note }})")
        assert "sheet.note:  → loaded" in tab.finish()["leftovers"][0]
        assert tab.js("[sheet.title, sheet.note, sheet.rows.length]") == ["a", "loaded", 40]


def test_a_card_names_items_and_folds_counters(tab, page):
    tab.js("sheet.nextId = 1")
    code = "sheet.rows.shift(); sheet.rows[1].n = 9; sheet.nextId++"
    report = page.evaluate("(code) => session.runForAgent(code)", code)
    assert "row " not in str(report["changes"]).replace("rows", "")
    shown = page.locator(".changes li").filter(visible=True)
    expect(shown).to_have_text(["sheet.rows: removed “row 0”", "sheet.rows “row 2”.n: 2 → 9"])


def test_functions_and_nodes_are_kept_by_reference(tab):
    tab.js("void (window.was = {...sheet.view, rename: sheet.rename})")
    code = "sheet.view = {format() {}}; sheet.rename = () => {};"
    same = "[sheet.view.input === was.input, sheet.view.format === was.format]"
    assert tab.run(f"{code} throw 1")["rolledBack"]
    assert tab.js(same) == [True, True] and tab.js("sheet.rename === was.rename")
    assert tab.run(code)["changes"] == [
        "sheet.view.input: [HTMLInputElement] → unset",
        "sheet.view.format: [function] → another",
    ]
    tab.js("session.undo()")
    assert tab.js(same) == [True, True]


@pytest.mark.parametrize("member", ["snapshot", "settle", "watch", "begin"])
def test_a_broken_adapter_costs_only_its_own_object(tab, member):
    adapter = f"{{snapshot: () => 1, restore() {{}}, {member}() {{ throw new Error('oops') }}}}"
    tab.js(f"void session.expose('other', adapt({{}}, {adapter}))")
    report = tab.run("sheet.title = 'b'")
    assert report["changes"] == ["sheet.title: a → b"] and "oops" in report["problems"][0]
    assert outcome(tab.run("sheet.title = 'c'; throw 1")) == (True, [])
    tab.js("session.refresh().then(() => session.undo())")
    assert tab.js("sheet.title") == "a"
    if member in ("snapshot", "begin"):
        assert '"other" stays' in tab.run("other.n = 1; throw 1")["leftovers"][0]


def test_a_run_that_breaks_the_snapshot_is_taken_back_unless_that_could_cost_an_edit(tab, page):
    tab.js(
        """void session.expose("sheet", adapt(sheet, {
          snapshot: () => ({title: sheet.title.trim(), note: sheet.note}),
          restore: (wanted) => Object.assign(sheet, wanted),
          settle: () => new Promise(requestAnimationFrame),
        }))"""
    )
    for code in ("sheet.title = null", "sheet.title = null; throw 1"):
        assert outcome(tab.run(code)) == (True, []) and tab.js("sheet.title") == "a"
    tab.start(f"sheet.title = null; {WAIT}")
    page.get_by_label("Note").fill("mine")
    assert not tab.finish()["rolledBack"] and tab.js("sheet.note") == "mine"


def test_a_restore_that_does_nothing_is_found_out(tab, page):
    tab.js(
        "void session.expose('sheet', adapt(sheet, {snapshot: () => sheet.title, restore() {}}))"
    )
    report = tab.run("sheet.title = 'b'; throw 1")
    assert outcome(report) == (False, ['"sheet" is not as it should be: sheet: a → b'])
    page.get_by_role("textbox", name="Message").wait_for()
    tab.js("session.runner.approval = 'after'")
    tab.js("""void (window.running = session.runForAgent("sheet.title = 'c'"))""")
    page.get_by_role("button", name="Discard").click()
    assert "sheet: b → c" in tab.js("running")["leftovers"][0]


@pytest.mark.parametrize("code", ["sheet.title", "sheet.title = 'b'; sheet.rows.pop()"])
def test_what_the_person_types_while_a_run_waits_stays(tab, page, code):
    tab.start(f"{code}; {WAIT}; throw 1")
    page.get_by_label("Note").press_sequentially("mine")
    [leftover] = tab.finish()["leftovers"]
    assert "the person's work" in leftover and "sheet.note:  → mine" in leftover
    assert tab.js("[sheet.title, sheet.note, sheet.rows.length]") == ["a", "mine", 40]


def test_a_value_that_both_changed_stays_and_each_ones_share_is_named(tab, page):
    tab.js("""{
        const button = document.body.appendChild(document.createElement("button"));
        const draw = () => { button.textContent = `Count ${sheet.count}` };
        [sheet.count, button.onclick] = [0, () => draw(sheet.count++)];
        draw();
        void session.expose("sheet", adaptData(sheet, {settle: draw})) }""")
    again = "This change of the run's was edited again, perhaps by the person, so it cannot be "
    again += "taken back: sheet.count: "

    def around_a_click(before, after=""):
        tab.start(f"{before}; {WAIT}; {after}")
        page.get_by_role("button", name="Count").click()
        return tab.finish()

    report = around_a_click("sheet.count += 5; sheet.title = 'b'", "throw 1")
    theirs, ours = report["leftovers"]
    assert "the person's work" in theirs and theirs.endswith("sheet.count: 5 → 6")
    assert ours == again + "0 → 5" and tab.js("[sheet.count, sheet.title]") == [6, "a"]
    assert not around_a_click("sheet.count += 5", "throw 1")["rolledBack"]

    report = around_a_click("sheet.count += 5; sheet.title = 'b'")
    assert report["changes"][1] == "Meanwhile, perhaps not by this run: sheet.count: 17 → 18"
    assert report["leftovers"] == tab.js("session.undo()")["leftovers"] == [again + "12 → 17"]
    assert tab.js("[sheet.count, sheet.title]") == [18, "a"]

    # What the person changed on the page meanwhile is no leftover of the undo.
    assert around_a_click("sheet.title = 'b'")["leftovers"] == []
    assert tab.js("session.undo()") == {"leftovers": []}


def test_what_the_app_does_for_the_run_later_is_the_runs(tab):
    assert outcome(tab.run("await sheet.load(); throw 1")) == (True, [])
    assert tab.js("sheet.title") == "a"
    assert tab.run("await sheet.load()")["changes"] == ["sheet.title: a → loaded"]
    assert outcome(tab.run("sheet.later(); throw 1")) == (True, [])
    assert tab.run("sheet.later(); check('landed', () => sheet.title === 'late')")["ok"]
    tab.js("session.undo()")
    assert tab.run("sheet.later()")["changes"] == ["sheet.title: loaded → late"]


def test_a_failed_run_that_changed_nothing_restores_nothing(tab):
    restore = "restore() { window.restored = true }"
    tab.js(f"void session.expose('other', adapt({{}}, {{snapshot: () => ({{n: 1}}), {restore}}}))")
    for code in ("other.n", "sheet.title = 'b'"):
        assert outcome(tab.run(f"{code}; throw 1")) == (True, [])
    tab.run("sheet.title = 'b'")
    tab.js("session.undo()")
    assert tab.js("window.restored") is None


def test_requests_storage_and_cookies_are_leftovers(tab):
    report = tab.run(
        """await fetch("/title");
        await fetch("/orders?key=secret", {method: "post"});
        await fetch(new Request("/orders/1", {method: "DELETE"}));
        const request = new XMLHttpRequest(); request.open("PUT", "/put"); request.send();
        navigator.sendBeacon("/beacon");
        document.cookie = "theme=dark; path=/elsewhere";
        localStorage.draft = 1; sessionStorage.setItem("step", 2);
        throw 1"""
    )
    assert report["leftovers"] == [
        "the request POST /orders",
        "the request DELETE /orders/1",
        "the request PUT /put",
        "the request POST /beacon",
        'the cookie "theme"',
        'a write to "draft" in localStorage',
        'a write to "step" in sessionStorage',
    ]
    tab.run("1")
    assert tab.js("[fetch, setTimeout].every((it) => String(it).includes('[native code]'))")


def test_the_lean_parser_still_knows_regular_expressions_and_letters(tab):
    error = tab.run("1;\n/(/.test('')")["error"]
    assert (error["name"], error["line"]) == ("SyntaxError", 2)
    assert tab.run("/(?<a>\\p{L})/v.test('é')")["value"]
    assert tab.run("const größe = 1, 数量 = 2, 𠮷𠮷 = 3; return größe + 数量 + 𠮷𠮷")["value"] == 6
    assert tab.run("1;\nconst a😀 = 1")["error"]["line"] == 2


def test_a_removed_row_and_an_edited_one_are_both_told(tab):
    both = ["sheet.rows: removed 1 item at 3", "sheet.rows[20].n: 21 → 0"]
    edit = "sheet.rows.splice(3, 1); sheet.rows[20].n = 0"
    for code in (edit, f"sheet.rows = structuredClone(sheet.rows); {edit}"):
        assert tab.run(code)["changes"] == both
        tab.js("session.undo()")


def test_an_error_that_a_library_logs_is_a_problem(tab):
    report = tab.run("sheet.warn(); console.error('own')")
    assert report["problems"] == ['The app logged an error: No column {"id":"x"}']
    assert tab.run("sheet.warn(); throw 1")["problems"] == report["problems"]


def test_undo_keeps_later_edits_and_shows_a_conflict_first(tab, page):
    state = "[sheet.title, sheet.note, sheet.rows.length]"
    tab.start(f"sheet.title = 'b'; {WAIT}; sheet.rows.pop()")
    page.get_by_label("Note").fill("during")
    assert tab.finish()["changes"][-1].startswith("Meanwhile, perhaps not by this run: sheet.note")
    tab.js("void sheet.rows.shift()")
    tab.js("session.undo()")
    assert tab.js(state) == ["a", "during", 39]

    question = page.get_by_role("alertdialog")
    tab.run("sheet.title = 'b'; sheet.note = 'run'")
    page.get_by_label("Note").fill("mine")
    for move, choice, wanted in [
        ("undo", "Cancel", ["b", "mine", 39]),
        ("undo", "Keep the edits", ["a", "mine", 39]),
        ("redo", "Overwrite them", ["b", "run", 39]),
    ]:
        before = tab.js(state)
        tab.js(f"void (window.moving = session.{move}())")
        expect(question).to_contain_text("sheet.note: mine → ")
        assert tab.js(state) == before
        question.get_by_role("button", name=choice).click()
        tab.js("moving")
        assert tab.js(state) == wanted


def test_an_undo_says_what_it_left(tab, page):
    code = "sheet.title = 'b'; await fetch('/orders', {method: 'POST'})"
    page.evaluate("(code) => session.runForAgent(code)", code)
    page.get_by_role("button", name="Undo this run").click()
    expect(page.locator(".run.undone")).to_contain_text("Left over: the request POST /orders")


def test_retrying_a_turn_keeps_what_the_person_did_since(page, provider):
    app = FastAPI()
    app.mount("/tabwire", Bridge())
    app.get("/", response_class=HTMLResponse)(lambda: APP)
    provider.script(runs("sheet.title = 'b'"), says("Done."), says("Again."))
    with served(app) as (url, _):
        tab = Tab(page, url)
        chat = take_turn(page)
        page.get_by_label("Note").fill("mine")
        chat.get_by_role("button", name="Retry this turn").click()
        expect(chat.locator(".prose")).to_have_text("Again.")
        assert tab.js("[sheet.title, sheet.note]") == ["a", "mine"]


def test_an_app_with_a_history_of_its_own(tab, page):
    tab.js(
        """void (window.editor = {calls: [], ...Object.fromEntries(
          ["open", "close", "cancel", "undo", "redo"].map((name) => [`${name}Group`, (group) => {
            editor.calls.push(`${name} ${group ?? ""}`.trim());
            if (name === "open") return editor.calls.length;
          }]))})"""
    )
    [snippet] = [text for text in snippets("js") if "openGroup" in text]
    page.add_script_tag(
        type="module", content=snippet.replace("connect({", "window.own = connect({")
    )
    page.wait_for_function("window.own")
    tab.js("void (window.session = own)")
    assert outcome(tab.run("editor; throw 1")) == (True, [])
    tab.run("editor")
    tab.run("1")
    tab.js("session.undo().then(() => session.redo())")
    made = ["open", "cancel 1", "open", "close 3", "open", "close 5", "undo 3", "redo 3"]
    assert tab.js("editor.calls") == made

    tab.js("void session.expose('editor', adapt(editor, {begin() {}, commit() {}, abort() {}}))")
    tab.run("editor")
    assert tab.js("session.history.steps.length") == 1
