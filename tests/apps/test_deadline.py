"""In the app's own page there is no frame to rebuild, so the runtime alone must hold."""

import pytest
from fastapi import FastAPI
from fastapi.responses import HTMLResponse

from tabwire import Bridge
from tests.support.apps import served

APP = """<script type="module">
import { adapt, adaptData, connect } from "/tabwire/tabwire.js";
window.counts = { reads: 0, ticks: 0 };
const meter = {
  get level() {
    for (const until = Date.now() + this.cost; Date.now() < until; );
    return counts.reads++;
  },
  cost: 5,
  tick: () => counts.ticks++,
  start() { setInterval(this.tick, 5) },
};
const notes = { file: new Blob(["one"]), title: "a" };
const cloned = { file: new Blob(["one"]), title: "a" };
window.session = connect({
  timeout: 2,
  expose: {
    meter,
    notes: adaptData(notes),
    cloned: adapt(cloned, {
      snapshot: () => structuredClone(cloned),
      restore: (wanted) => Object.assign(cloned, wanted),
    }),
  },
});
</script>"""

# Timers fire in order, so by its end one of 5 ms that is still there has fired.
PAUSE = "await new Promise((done) => setTimeout(done, 50))"


@pytest.fixture(scope="module")
def url():
    app = FastAPI()
    app.mount("/tabwire", Bridge())
    app.get("/", response_class=HTMLResponse)(lambda: APP)
    with served(app) as (url, _):
        yield url


@pytest.fixture
def run(page, url):
    page.goto(url)
    return lambda code: page.evaluate("(code) => session.run(code)", code)


@pytest.mark.parametrize(
    ("cost", "before"), [(5, ""), (400, "let n = 0; for (let i = 0; i < 1e6 + 1; i++) n += i;")]
)
@pytest.mark.slow
def test_a_loop_over_a_slow_getter_stops_at_the_deadline(page, run, cost, before):
    loop = "let sum = 0; for (let i = 0; i < 3000; i++) sum += meter.level; return sum"
    assert run(f"meter.cost = {cost}; {before} {loop}")["error"]["name"] == "TimeoutError"
    assert page.evaluate("counts.reads") <= 2000 / cost + 1


@pytest.mark.parametrize(
    "callback",
    ["() => meter.tick()", "meter.tick", "(() => meter.tick()).bind(null)", "'counts.ticks++'"],
)
def test_a_failed_run_loses_its_timer_however_it_was_started(page, run, callback):
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    assert not run(f'window["set" + "Interval"]({callback}, 5); throw 1')["ok"]
    later = run(f"const before = counts.ticks; {PAUSE}; return counts.ticks - before")
    assert (later["value"], later["problems"]) == (0, [])


def test_a_timer_that_the_app_starts_is_the_apps_own(run):
    assert not run("meter.start(); throw 1")["ok"]
    assert run(f"const before = counts.ticks; {PAUSE}; return counts.ticks > before")["value"]


def test_clearing_every_timer_stops_neither_the_deadline_nor_the_interface(page, run):
    page.evaluate("void session.subscribe(() => { window.undoable = session.canUndo })")
    clear = "for (let id = setTimeout(() => {}); id > 0; id--) clearTimeout(id);"
    assert run(f"{clear} await new Promise(() => {{}})")["error"]["name"] == "TimeoutError"
    page.evaluate("(code) => session.run('notes.title = 1').then(() => session.run(code))", clear)
    page.wait_for_function("() => window.undoable")


@pytest.mark.parametrize("name", ["notes", "cloned"])
def test_a_blob_is_judged_by_its_bytes(page, run, name):
    assert run(f"{name}.title = 'b'")["changes"] == [f"{name}.title: a → b"]
    assert run(f"{name}.file = new Blob(['one'])")["changes"] == []
    [change] = run(f"{name}.file = new Blob(['two'])")["changes"]
    assert change.startswith(f"{name}.file: ") and change.endswith("→ other contents")
    page.evaluate("session.undo()")
    assert run(f"{name}.file.text()")["value"] == "one"
    assert run(f"{name}.file = new Blob(['six']); throw 1")["rolledBack"]
    assert run(f"{name}.file.text()")["value"] == "one"
