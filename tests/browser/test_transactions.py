"""All or nothing: rollback, undo, and the order of runs."""

import asyncio
import json
import random

import pytest
from playwright.sync_api import expect

from tests.support.studio import count, picture

STATE = """
const style = map.getStyle();
const {"font-faces": fonts, ...rest} = style;
rest.layers = rest.layers.map((layer) => [layer.id, layer.minzoom, layer.metadata,
  map.getLayer(layer.id).minzoom || 0,
  layer.type === "fill" && map.getPaintProperty(layer.id, "fill-color")]);
return JSON.stringify([rest, map.getLayersOrder(), map.getCenter().toArray().map(Math.round),
  map.getZoom().toFixed(3), map.listImages().sort(), map.getMaxZoom(), map.dragPan.isEnabled(),
  datasets.list().map((ds) => [ds.id, ds.data.rows])]);
"""

EDITS = """
map.setPaintProperty("water", "fill-color", "red");
map.removeLayer("rivers");
map.setLayerZoomRange("land", 1, 9);
map.jumpTo({center: [30, 10], zoom: 3});
map.setMaxZoom(5);
map.dragPan.disable();
map.addImage("dot", new ImageData(4, 4));
map.addSource("made", datasets.add("made", [{lon: 30, lat: 10}]).source());
"""

POINT = '{type: "Feature", properties: {}, geometry: {type: "Point", coordinates: [0, 0]}}'


@pytest.mark.parametrize(
    ("ending", "name"),
    [
        ("throw new RangeError('no')", "RangeError"),
        ("while (true) {}", "TimeoutError"),
        ("await check('impossible', () => false)", "CheckError"),
        ("try { await check('swallowed', () => false) } catch {}", "CheckError"),
        ("check('not awaited', () => false); return 1", "CheckError"),
        ("map.setPaintProperty('land', 'fill-color', 'greenish')", "MapLibreError"),
    ],
)
def test_a_failed_run_leaves_nothing_behind(studio, ending, name):
    before = studio.value(STATE)
    report = studio.run(EDITS + ending, timeout=0.5 if name == "TimeoutError" else None)
    assert (report.ok, report.error.name, report.rolled_back) == (False, name, True)
    assert report.error.line == 10
    assert report.changes == report.leftovers == []
    assert studio.value(STATE) == before


def test_the_first_cause_is_reported_with_its_line(studio):
    report = studio.run(
        """const id = "wash";
        map.addLayer({id, type: "background", paint: {"background-color": "greenish"}});
        return map.getLayer(id).type;"""
    )
    assert "greenish" in report.error.message
    assert report.error.line == 2
    report = studio.run("const a = 1;\n\nconst b = ;")
    assert (report.error.name, report.error.line) == ("SyntaxError", 3)


def test_markers_timers_and_handlers_of_a_failed_run_are_removed(studio):
    report = studio.run(
        """scratch.calls = 0;
        const called = () => scratch.calls++;
        new maplibregl.Marker().setLngLat([0, 0]).addTo(map);
        map.addControl(new maplibregl.ScaleControl());
        map.setFeatureState({source: "basemap", sourceLayer: "land", id: 1}, {a: 1});
        document.body.append(document.createElement("aside"));
        window.setInterval(called, 1);
        map.on("ping", called);
        document.addEventListener("ping", called);
        (async () => { await new Promise((resume) => scratch.resume = resume); called(); })();
        throw new Error("no");"""
    )
    assert report.leftovers == ["an element that was added to the page"]
    after = """scratch.resume(); map.fire("ping"); document.dispatchEvent(new Event("ping"));
        await new Promise((done) => setTimeout(done, 20));
        const left = document.querySelectorAll(".maplibregl-marker, .maplibregl-ctrl-scale");
        return [scratch.calls, left.length];"""
    assert studio.value(after) == [0, 0]


def test_changes_say_what_really_differs(studio):
    report = studio.run(
        """map.setPaintProperty("water", "fill-color", "navy");
        map.setPaintProperty("land", "fill-color", map.getPaintProperty("land", "fill-color"));
        map.moveLayer("lakes", "coastline");
        map.removeLayer("rivers");
        map.easeTo({zoom: 2, duration: 100});
        datasets.add("made", [{a: 1}]);"""
    )
    assert report.problems == []
    dataset, camera, *layers = report.changes
    assert '"made" added' in dataset
    assert camera.startswith("camera:") and camera.endswith("→ 2")
    assert layers[0] == 'layer "water" fill-color: #c9dde8 → navy'
    assert " moved (now above " in layers[1]
    assert layers[2:] == ['layer "rivers" removed']
    expect(studio.chat.locator(".changes .removed")).to_have_text('layer "rivers" removed')

    assert studio.run("map.setStyle(map.getStyle())").changes == []
    hide = "for (const id of map.getLayersOrder()) map.setLayoutProperty(id, 'visibility', 'none')"
    (line,) = studio.run(hide).changes
    assert line.startswith("9 layers (") and line.endswith("visibility: unset → none")
    many = """for (let i = 0; i < 60; i++) map.addImage(`i${i}`, new ImageData(1, 1))"""
    assert studio.run(many).changes[-1] == "… and 30 more"


def test_a_lone_move_just_works(studio):
    report = studio.run('map.moveLayer("lakes", "rivers")')
    assert (report.ok, report.value) == (True, None)
    order = studio.value("map.getLayersOrder()")
    assert order.index("lakes") + 1 == order.index("rivers")


def test_metadata_camera_and_unknown_keys_go_through_set_style(studio):
    studio.value(
        """const style = map.getStyle();
        Object.assign(style, {id: "mine", metadata: {a: 1}, center: [5, 6], zoom: 4});
        Object.assign(style.layers[0], {metadata: {b: 2}, note: "kept"});
        delete style.layers.find(({id}) => id === "rivers").minzoom;
        map.setStyle(style, {diff: false});
        map.setPaintProperty("water", "fill-color", "red");"""
    )
    style = studio.style()
    water = style["layers"][0]
    assert (style["id"], style["metadata"]) == ("mine", {"a": 1})
    assert (water["metadata"], water["note"]) == ({"b": 2}, "kept")
    assert water["paint"]["fill-color"] == "red"
    assert studio.value("[map.getZoom(), map.getLayer('rivers').minzoom]") == [4, 0]


def test_data_layers_survive_another_basemap_but_can_be_removed(studio):
    studio.value(
        f"""map.addLayer({{id: "dot", type: "circle", source: {{type: "geojson", data: {POINT}}}}});
        map.setStyle({{version: 8, sources: {{}}, layers: [{{id: "bg", type: "background"}}]}});"""
    )
    assert studio.value("map.getLayersOrder()") == ["bg", "dot"]
    studio.value("const s = map.getStyle(); s.layers.pop(); s.sources = {}; map.setStyle(s)")
    assert studio.value("map.getLayersOrder()") == ["bg"]


def test_a_colour_change_requests_no_data_again(studio, site):
    site.files["/a.json"] = json.dumps({"type": "Point", "coordinates": [0, 0]}).encode()
    studio.shell("session.hosts.allow(argument)", site.host)
    source = f'{{type: "geojson", data: "{site.url}/a.json"}}'
    assert studio.run(f'map.addLayer({{id: "a", type: "circle", source: {source}}})').problems == []
    recolour = """const s = map.getStyle(); s.layers.at(-1).paint = {"circle-color": "red"};
        map.setStyle(s); map.setStyle(s); return s.sources.a.data;"""
    assert studio.value(recolour) == f"{site.url}/a.json"
    studio.shell("session.undo()")
    assert len(site.requests) == 1


def test_inline_rows_are_kept_once_and_edits_to_them_are_seen(studio):
    studio.value(
        f"""const features = Array.from({{length: 100000}}, () => ({POINT}));
        const data = {{type: "FeatureCollection", features}};
        map.addSource("many", {{type: "geojson", data}});"""
    )
    recolour = """const s = map.getStyle(); s.layers[0].paint["fill-color"] = "red";
        let loads = 0; map.on("sourcedataloading", (e) => loads += e.sourceId === "many");
        map.setStyle(s); await check("settled", () => true); return loads;"""
    assert studio.value(recolour) == 0
    steps = studio.shell("session.history.steps.map((s) => JSON.stringify(s.after))")
    assert max(map(len, steps)) < 30_000
    assert len({json.loads(step)["map"]["data"]["many"]["asset"] for step in steps}) == 1
    assert len(studio.shell("session.overview()")["context"]) < 2000

    shorten = "const s = map.getStyle(); s.sources.many.data.features.length = 2; map.setStyle(s)"
    assert studio.run(shorten).changes == ['source "many" changed']
    length = '(await map.getSource("many").getData()).features.length'
    assert studio.value(length) == 2
    studio.shell("session.undo()")
    assert studio.value(length) == 100_000


def test_undo_and_redo_by_button_and_keyboard(studio):
    page = studio.page

    def expect_water(color):
        water = "studio.core.style.layers[0].paint['fill-color']"
        page.wait_for_function(f"color => {water} === color", arg=color)
        assert studio.value("map.getPaintProperty('water', 'fill-color')") == color

    for color in ("red", "blue"):
        studio.value(f"map.setPaintProperty('water', 'fill-color', '{color}')")
    page.get_by_role("button", name="Undo", exact=True).click()
    expect_water("red")
    page.keyboard.press("Control+Shift+Z")
    expect_water("blue")
    page.locator("main iframe").click()
    page.keyboard.press("Control+z")
    expect_water("red")
    studio.chat.get_by_role("button", name="Undo this run", exact=True).click()
    expect_water("#c9dde8")
    studio.chat.get_by_role("button", name="Redo this run").last.click()
    expect_water("blue")


def test_runs_that_arrive_together_never_interleave(studio):
    studio.value("scratch.log = []")
    code = (
        "scratch.log.push({0}); await new Promise((r) => setTimeout(r, 9)); scratch.log.push({0})"
    )
    page = studio.server.page

    async def together():
        await asyncio.gather(*(page.run(code.format(n)) for n in range(3)))

    studio.server.call(together())
    assert studio.value("scratch.log") == [0, 0, 1, 1, 2, 2]


def test_a_screenshot_shows_the_settled_map(studio):
    report = studio.run("map.setPaintProperty('water', 'fill-color', '#f00'); await screenshot()")
    image = picture(report.pictures[0])
    assert count(image, lambda *color: color == (255, 0, 0)) > image.width * image.height / 3


RANDOM_EDITS = [
    "map.setPaintProperty('water', 'fill-color', 'rgb({n}, 0, 0)')",
    "map.moveLayer(map.getLayersOrder().at({n} % 5 + 2))",
    "map.removeLayer(map.getLayersOrder().findLast((id) => id != 'water' && id != 'land'))",
    "map.jumpTo({{center: [{n} - 100, 0], zoom: 1 + {n} / 200}})",
    "map.addImage('i{n}', new ImageData(2, 2))",
    "map.setLayerZoomRange('land', {n} / 1000, 20)",
    "datasets.add('d{n}', [{{lon: {n} % 90, lat: 1, v: {n}}}])",
    "map.addLayer({{id: 'v{n}', type: 'circle', 'source-layer': 'data',"
    " source: datasets.add('v{n}', [{{lon: 0, lat: {n} % 50}}]).source()}})",
    "map.addLayer({{id: 'g{n}', type: 'circle', metadata: {{n: {n}}},"
    " source: {{type: 'geojson', data: {{type: 'Point', coordinates: [{n} % 90, 0]}}}}}})",
    "{{ const s = map.getStyle(); s.metadata = {{n: {n}}}; map.setStyle(s) }}",
]


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.slow
def test_random_edits_failures_undos_and_rebuilds_end_in_the_right_state(studio, seed):
    chance = random.Random(seed)
    moves = ["edit"] * 12 + ["fail"] * 5 + ["undo"] * 6 + ["redo"] * 4 + ["rebuild"]
    chance.shuffle(moves)
    states, position = [studio.value(STATE)], 0
    for number, move in enumerate(["edit", *moves], 1):
        edits = enumerate(chance.sample(RANDOM_EDITS, 3))
        code = ";\n".join(edit.format(n=number * 3 + i) for i, edit in edits) + ";\n"
        if move == "edit":
            report = studio.run(code)
            assert report.ok, report.error
            if report.changes:
                states[position + 1 :] = [studio.value(STATE)]
                position += 1
                assert states[-1] != states[-2]
        elif move == "fail":
            assert not studio.run(code + chance.choice(["null.x", "map.moveLayer('no')"])).ok
        elif move == "rebuild":
            report = studio.run(code + "new Function('for (;;);')()", timeout=0.2)
            assert "rebuilt" in report.error.message
        else:
            studio.shell(f"session.{move}()")
            position = min(max(position + (1 if move == "redo" else -1), 0), len(states) - 1)
        assert studio.value(STATE) == states[position], (number, move)
