"""The guide's glue for each library, as printed, against the real and minified library."""

import json
import re

import pytest
from playwright.sync_api import expect

from tabwire import Bridge
from tests.support.apps import WAIT, Tab, served, snippets
from tests.support.libraries import app_in, build, glue
from tests.support.processes import ROOT
from tests.support.trials import BUTTON

# By library: its row in the guide's table, and two edits.
LIBRARIES = {
    "yjs": (
        "Yjs",
        "doc.getText('text').delete(1, 3); doc.getMap('cells').set('a', new Y.Array())",
        "doc.getMap('cells').get('a').push([1])",
    ),
    "prosemirror": (
        "ProseMirror",
        "view.dispatch(view.state.tr.insertText('new', 9, 12))",
        "view.dispatch(view.state.tr.addMark(1, 2, view.state.schema.mark('em')))",
    ),
    "tiptap": (
        "Tiptap",
        "editor.chain().insertContentAt({from: 9, to: 12}, 'new').toggleHeading({level: 2}).run()",
        "editor.chain().setTextSelection({from: 1, to: 2}).toggleBold().run()",
    ),
    "pinia": ("Pinia", "cart.add('jam', 4)", "cart.items[0].price = 9"),
    "ag-grid": (
        "AG Grid",
        "grid.applyTransaction({remove: [{price: 0}], add: [{name: 'new', price: 7}]})",
        "grid.applyColumnState({state: [{colId: 'price', sort: 'desc'}]})",
    ),
    "hyperformula": (
        "HyperFormula",
        "hf.setCellContents({sheet: 0, row: 0, col: 0}, [[5], ['=A1*2']])",
        "hf.addSheet('More')",
    ),
    "fabric": (
        "Fabric",
        "canvas.item(1).set({fill: 'red', left: 40}); canvas.add(await canvas.item(1).clone())",
        "canvas.remove(canvas.item(0))",
    ),
    "three": (
        "three.js",
        "scene.children[1].translateX(2).material.color.set('red')",
        "scene.children[1].add(scene.children[0].clone()); scene.remove(scene.children[0])",
    ),
}
WITH_HISTORIES = ["yjs", "prosemirror", "tiptap"]
SHOW_COUNTER = """import {createRoot} from "react-dom/client";
createRoot(document.body.appendChild(document.createElement("div"))).render(<Counter />);"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    counter = snippets("jsx")[0].replace("  useTabwire(", "  window.session = useTabwire(")
    (folder / "react.jsx").write_text(counter + SHOW_COUNTER)
    build(folder, LIBRARIES)
    with served(app_in(folder, Bridge())) as (url, _):
        yield url


@pytest.fixture
def tab(page, site, name):
    return Tab(page, f"{site}/{name}")


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_failure_a_change_and_an_undo_as_the_library_sees_them(tab, name):
    title, first, second = LIBRARIES[name]
    lines = len([line for line in glue(name).splitlines() if line])
    guide = (ROOT / "docs/your-app.md").read_text()
    assert lines <= 15 and re.search(rf"\| \[{title}\]\(\S+\) \| {lines} \|", guide)

    start = tab.js("read()")
    report = tab.run(f"{first}; {second}; throw new Error('no')")
    assert report["error"]["message"] == "no"
    assert (report["rolledBack"], report["leftovers"], report["problems"]) == (True, [], [])
    assert tab.js("read()") == start

    report = tab.run(f"{first}; await new Promise((done) => setTimeout(done)); {second}")
    changed = tab.js("read()")
    assert report["changes"] and changed != start
    tab.js("session.undo()")
    assert tab.js("read()") == start
    tab.js("session.redo()")
    assert tab.js("read()") == changed
    tab.js("session.undo()")

    # An edit during a run that fails, and then an undo.
    tab.start(f"{first}; {WAIT}; {second}; throw 1")
    tab.page.evaluate(BUTTON)
    tab.page.click("#mine")
    assert "stays" in tab.finish()["leftovers"][0]
    edited = tab.js("read()")
    tab.reload()
    tab.run(f"{first}; {second}")
    tab.js("void edit()")
    tab.js("session.undo()")
    undone = tab.js("read()")
    tab.reload()
    tab.js("void edit()")
    assert "MINE" in str(edited)
    assert without_ids(edited) == without_ids(undone) == without_ids(tab.js("read()"))


def without_ids(state):
    return re.sub(r"[0-9a-f-]{36}", "", json.dumps(state), flags=re.IGNORECASE)


@pytest.mark.parametrize("name", WITH_HISTORIES)
def test_a_run_is_one_step_of_the_apps_history_and_the_two_undos_agree(tab, name):
    *_, first, second = LIBRARIES[name]
    start = tab.js("read()")
    tab.run(f"{first}; throw 1")
    tab.js("void ownUndo()")
    tab.js("void ownRedo()")
    assert tab.js("read()") == start

    tab.run(f"{first}; await new Promise((done) => setTimeout(done)); {second}")
    changed = tab.js("read()")
    for move, wanted in [
        ("ownUndo()", start),
        ("session.undo()", start),
        ("session.redo()", changed),
        ("ownRedo()", changed),
        ("session.undo()", start),
        ("ownUndo()", start),
        ("ownRedo()", changed),
        ("session.redo()", changed),
        ("ownUndo()", start),
    ]:
        tab.js(f"Promise.resolve({move}).then(() => {{}})")
        assert tab.js("read()") == wanted, move


@pytest.mark.parametrize("name", ["tiptap"])
def test_typing_is_a_step_of_its_own_and_survives_inside_the_runs_text(tab, page):
    page.locator(".tiptap p").last.click()
    page.keyboard.press("End")
    page.keyboard.type("!")
    tab.run("editor.commands.insertContentAt(14, ' run')")
    page.keyboard.type("?")
    for text in ("world! run", "world!", "world"):
        page.keyboard.press("Control+z")
        expect(page.locator(".tiptap p").last).to_have_text(text)

    tab.start(f"editor.chain().insertContentAt(1, 'ab').focus(2).run(); {WAIT}; throw 1")
    page.keyboard.type("X")
    assert "stays" in tab.finish()["leftovers"][0]
    expect(page.locator(".tiptap p").first).to_contain_text("X")


@pytest.mark.parametrize("name", ["pinia"])
def test_a_pinia_store_is_described_as_code_meets_it(tab):
    docs = tab.js("session.overview()")["docs"]
    assert "items: {name: string, price: number}[]\n  note: string\n  total: (getter)" in docs
    assert docs.index("items:") < docs.index("add(…)") < docs.index("$patch(")
    assert tab.run("cart.order(); throw 1")["leftovers"] == ['a change to the Pinia store "log"']


@pytest.mark.parametrize("name", ["ag-grid"])
def test_a_grid_that_was_taken_for_data_is_not_said_to_be_rolled_back(tab):
    tab.js("""import("/tabwire/tabwire.js").then(({adaptData}) => {
        session.expose("grid", adaptData(api)) })""")
    report = tab.run("grid.applyTransaction({add: [{name: 'new', price: 7}]}); throw 1")
    assert len(tab.js("read()")) == 4
    assert report["leftovers"] == ["a change on the page that no snapshot holds"]


@pytest.mark.parametrize("name", ["react"])
def test_in_react_a_run_reads_its_own_writes(tab, page):
    twice = "counter.setCount(counter.count + 1);" * 2
    assert tab.run(f"{twice} return counter.count")["value"] == 2
    expect(page.locator("output")).to_have_text("Count: 2")
    assert "setCount(" in tab.js("session.overview()")["docs"]


@pytest.mark.parametrize("name", ["pinia"])
def test_maplibre_5_works_and_an_older_one_is_told_so(tab, page):
    make = """async () => {
        const {maplibre} = await import("/tabwire/maplibre.js");
        const layers = ["a", "b"].map((id) => ({id, type: "background"}));
        const container = document.body.appendChild(document.createElement("div"));
        container.style.cssText = "width: 300px; height: 200px";
        window.map = new maplibregl.Map({container, style: {version: 8, sources: {}, layers}});
        try { session.expose("map", maplibre(map)) } catch (error) { return String(error) }
    }"""
    page.add_script_tag(url="/modules/maplibre-gl-4/dist/maplibre-gl.js")
    assert re.match(r"Error: This is MapLibre GL JS 4\.7.*5\.24", page.evaluate(make))
    page.add_script_tag(url="/modules/maplibre-gl-5/dist/maplibre-gl.js")
    assert page.evaluate(make) is None

    paint = "map.setPaintProperty('{}', 'background-color', '{}')".format
    seen = """[map.getZoom(), ...["a", "b"].map((id) =>
        map.getPaintProperty(id, "background-color") ?? null)]"""
    edits = f"{paint('a', 'red')}; map.easeTo({{zoom: 3, duration: 50}})"
    report = tab.run(f"{edits}; map.moveLayer('nope')")
    assert (report["rolledBack"], report["leftovers"]) == (True, [])
    assert tab.js(seen) == [0, None, None]
    assert len(tab.run(edits)["changes"]) == 2
    tab.js(f"void ({paint('b', 'blue')}, map.setZoom(5))")
    tab.js("session.undo()")
    assert tab.js(seen) == [0, None, "blue"]

    tab.js("""void map.addSource("s", {type: "geojson", data: {type: "Point", coordinates: [0, 0]}})
        .setFeatureState({source: "s", id: 1}, {a: "app's", b: "app's"})""")
    states = "[1, 2].map((id) => map.getFeatureState({source: 's', id}))"
    edits = """map.removeFeatureState({source: "s"});
        map.setFeatureState({source: "s", id: 2}, {a: "run's", b: "run's"});
        void new maplibregl.Marker().setLngLat([0, 0]).addTo(map)"""
    apps = {"a": "app's", "b": "app's"}
    assert (tab.run(f"{edits}; null.x")["leftovers"], tab.js(states)) == ([], [apps, {}])
    changes = sorted(tab.run(edits)["changes"])
    assert changes == ["a marker or popup (not saved)", "feature state (not saved)"]
    tab.js("void map.setFeatureState({source: 's', id: 2}, {b: 'later'})")
    markers = "document.querySelectorAll('.maplibregl-marker').length"
    tab.js("session.undo()")
    assert (tab.js(states), tab.js(markers)) == ([apps, {"b": "later"}], 0)
    tab.js("session.redo()")
    assert (tab.js(states), tab.js(markers)) == ([{}, {"a": "run's", "b": "later"}], 1)


@pytest.mark.parametrize("name", ["pinia"])
def test_a_label_that_is_still_fading_in_is_not_said_to_be_blank(tab, page):
    page.add_script_tag(url="/modules/maplibre-gl-5/dist/maplibre-gl.js")
    tab.js("""import("/tabwire/maplibre.js").then(async ({maplibre}) => {
        const container = document.body.appendChild(document.createElement("div"));
        container.style.cssText = "width: 300px; height: 200px";
        const sources = {s: {type: "geojson", data: {type: "Point", coordinates: [0, 0]}}};
        const layers = [{id: "dot", type: "circle", source: "s"}];
        const style = {version: 8, sources, layers};
        const map = new maplibregl.Map({container, style, fadeDuration: 60000});
        await map.once("load");
        map.addImage("box", new ImageData(9, 9));
        session.expose("map", maplibre(map));
    })""")
    layout = "{'icon-image': 'box', 'icon-allow-overlap': true}"
    for name in "ab":
        code = f"map.addLayer({{id: '{name}', type: 'symbol', source: 's', layout: {layout}}})"
        assert tab.run(code)["problems"] == []
