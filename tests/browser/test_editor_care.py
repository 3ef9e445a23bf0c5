"""The editor loses nothing that the person made, and takes nothing that cannot work."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.editor import (
    button,
    enter,
    is_green,
    layer,
    open_text,
    options,
    order,
    pmtiles,
    retype,
    saved,
    select,
    show,
    steps,
    style_over,
    troubles,
)
from tests.support.studio import VIEWPORT, reached

WELLS = "name,lon,lat,dug,kind\nOld,0,28,2019-12-31,a\nNew,30,5,2021-03-04,b\nNone,-30,5,,b\n"
DRAW = """map.addSource("wells", datasets.get("wells").source());
map.addLayer({id: "wells", source: "wells", "source-layer": "data", ...%s})"""
WORLD = {"type": "Polygon", "coordinates": [[[-170, -80], [170, -80], [170, 80], [-170, -80]]]}
ZOOM = ["interpolate", ["linear"], ["zoom"]]


def style_with(name, **paint):
    sources = {name: {"type": "geojson", "data": WORLD}}
    layers = [{"id": name, "type": "line", "source": name, "paint": paint}]
    return {"version": 8, "sources": sources, "layers": layers}


def notices(studio):
    return studio.page.locator(".notices")


def refuse(studio, field, text, cause):
    before = field.input_value()
    with steps(studio, 0):
        field.fill(text)
        field.press("Enter")
        expect(studio.page.get_by_role("alert").filter(has_text=cause)).to_be_visible()
        expect(field).to_have_value(before)


def test_another_look_keeps_changes_to_the_basemap_and_data_under_its_borders(studio):
    studio.value("""map.setPaintProperty("water", "fill-color", "red");
        map.removeLayer("lakes");
        map.addLayer({id: "mine", type: "line", source: "basemap", "source-layer": "countries"});
        const source = {type: "geojson", data: {type: "Point", coordinates: [0, 28]}};
        map.addLayer({id: "areas", type: "circle", source}, "state-borders")""")
    before = order(studio)
    panel = show(studio, "Style")
    for look in ("Minimal", "Dark"):
        with steps(studio):
            button(panel, look).click()
        assert order(studio).index("areas") < order(studio).index("country-borders")
    assert order(studio) == before
    assert layer(studio, "water")["paint"]["fill-color"] == "red"
    assert layer(studio, "land")["paint"]["fill-color"] == "#242a32"

    with steps(studio, 0):
        panel.get_by_role("button", name="Liberty").click()
        expect(studio.page.get_by_role("dialog")).to_contain_text("water, mine, lakes")
        button(studio.page.get_by_role("dialog"), "Cancel").click()
    report = studio.run("await basemap.use('light')")
    assert '["water","mine","lakes"] are gone' in report.problems[0]
    assert order(studio)[5:7] == ["areas", "state-borders"]


def test_layers_that_are_selected_together_keep_their_own_places_and_curves(studio):
    before = order(studio)
    panel = select(studio, "coastline")
    options(panel).filter(has_text="country-borders").click(modifiers=["Control"])
    with steps(studio):
        button(panel, "Move up").click()
    for name in ("coastline", "country-borders"):
        assert order(studio).index(name) == before.index(name) + 1
    enter(studio, panel.get_by_role("spinbutton", name="line-width, stop 2", exact=True), "5")
    assert layer(studio, "coastline")["paint"]["line-width"] == [*ZOOM, 1, 0.4, 8, 5]
    assert layer(studio, "country-borders")["paint"]["line-width"] == [*ZOOM, 1, 0.5, 8, 5]


def test_a_style_takes_its_own_data_with_it_and_leaves_the_persons(studio):
    first = style_with("a") | {"metadata": {"tabwire:publish": {"format": 1}}}
    for style in (first, style_with("b")):
        with steps(studio):
            open_text(studio, json.dumps(style))
    assert saved(studio).keys() == style_with("b").keys()
    assert list(saved(studio)["sources"]) == ["b"]
    studio.shell("session.undo()")
    studio.value(f"""await basemap.use("dark");
        map.addLayer({{id: "own", type: "line", source: {json.dumps(first["sources"]["a"])}}})""")
    assert {"a", "own"} <= set(order(studio))
    with steps(studio):
        open_text(studio, json.dumps(style_with("b")))
    assert order(studio) == ["b", "own"]


def test_a_tile_file_never_costs_the_style_anything(studio):
    style = style_over("https://tiles.example/v3.json?key={key}")
    studio.open("parks.pmtiles", pmtiles("parks"))
    studio.open("style.json", json.dumps(style))
    assert is_green(studio)
    assert saved(studio)["sources"] == style["sources"]

    show(studio, "Data")
    other = pmtiles("a", "b", "c", "d")
    dialog = studio.page.get_by_role("dialog")
    with steps(studio, 0):
        studio.pick("short.pmtiles", other[:-20])
        expect(studio.page.get_by_role("alert")).to_contain_text("short.pmtiles is cut short")
        studio.pick("other.pmtiles", other)
        expect(dialog).to_contain_text("does not hold the tiles of this style")
        button(dialog, "Cancel").click()
    for answer, first in [("Lay it over the map", "park"), ("Replace the basemap", "background")]:
        with steps(studio):
            studio.pick("other.pmtiles", other)
            button(dialog, answer).click()
        assert order(studio)[0] == first
        studio.shell("session.undo()")


def test_a_value_that_cannot_work_is_refused_and_leaves_its_field(studio):
    panel = select(studio, "state-borders")

    def box(name):
        return panel.get_by_role("spinbutton", name=name, exact=True)

    refuse(studio, box("line-width, stop 1"), "-3", "line-width must be at least 0")
    refuse(studio, box("Zoom of line-width, stop 1"), "8", "already a stop at zoom 8")
    refuse(studio, box("line-opacity"), "7", "line-opacity can be at most 1")
    refuse(studio, box("Highest zoom"), "1", "The lowest zoom, 2, is above the highest, 1")
    refuse(studio, box("Lowest zoom"), "99", "Lowest zoom can be at most 24")
    color = panel.get_by_role("textbox", name="line-color", exact=True)
    refuse(studio, color, "reddish", "is no colour")
    refuse(studio, panel.get_by_label("Name of the layer"), "land", "already a layer named land")

    button(panel, "Edit the layer as JSON").click()
    twin = layer(studio, "state-borders") | {"id": "land"}
    retype(studio, panel.get_by_role("textbox", name="The layer as JSON"), json.dumps(twin))
    expect(panel.locator("json-field")).to_contain_text("already a layer named land")
    expect(button(panel, "Apply")).to_be_disabled()

    button(show(studio, "Style"), "Edit the style as JSON").click()
    dialog = studio.page.get_by_role("dialog")
    style = style_with("a", **{"line-color": "x", "line-opacity": [*ZOOM, 1, 5]})
    style["layers"].append({"id": "a", "type": "background", "minzoom": 9, "maxzoom": 3})
    with steps(studio, 0):
        retype(studio, dialog.get_by_role("textbox"), json.dumps(style))
        causes = ["color expected", "duplicate layer id", "maximum value 1", "The lowest zoom"]
        expect(dialog.locator(".error")).to_contain_text(causes)
        studio.page.keyboard.press("Control+Enter")
        expect(button(dialog, "Apply")).to_be_disabled()


def test_typed_json_waits_for_its_layer_and_quick_renames_add_up(studio):
    panel = select(studio, "water")
    button(panel, "Edit the layer as JSON").click()
    editor = panel.get_by_role("textbox", name="The layer as JSON")
    retype(studio, editor, '{"id": "half typed')
    select(studio, "land")
    expect(editor).to_have_count(0)
    select(studio, "water")
    expect(editor).to_have_text('{"id": "half typed')
    button(panel, "Discard").click()

    select(studio, "land")
    studio.shell("void session.hold(() => new Promise((resolve) => window.release = resolve))")
    with steps(studio, 3):
        for name in ("earth", "ground"):
            studio.page.keyboard.press("F2")
            studio.page.keyboard.type(name + "\n")
            expect(options(panel).filter(has_text=name)).to_have_attribute("aria-selected", "true")
        studio.page.keyboard.press("h")
        studio.page.evaluate("release()")
    assert order(studio)[1] == "ground"
    assert layer(studio, "ground")["layout"] == {"visibility": "none"}


def test_after_a_jump_in_the_history_the_legend_is_that_steps(studio):
    studio.open("wells.csv", WELLS)
    paint = '{"circle-color": geo.colors(datasets.get("wells"), "kind")}'
    studio.value(DRAW % f'{{type: "circle", paint: {paint}}}')
    legend = studio.page.frame_locator("main iframe").locator(".tabwire-overlay .words")
    expect(legend).to_have_text("kind; b; a")
    entries = show(studio, "History").get_by_role("listitem")
    for index, words in [(2, ""), (0, "kind; b; a")]:
        entry = entries.nth(index).get_by_role("button").first
        entry.click()
        expect(entry).to_have_attribute("aria-current", "true")
        assert legend.text_content() == words


def test_a_layer_is_filtered_and_labelled_by_a_date(studio):
    studio.open("wells.csv", WELLS)
    studio.value(DRAW % '{type: "symbol", layout: {"text-allow-overlap": true}}')
    labels = """return [...new Set(map.queryRenderedFeatures({layers: ["wells"]})
      .map(({layer}) => String(layer.layout["text-field"])))].sort()"""
    panel = select(studio, "wells")
    with steps(studio):
        panel.get_by_label("Label with").select_option("dug")
    assert studio.value(labels) == ["2019-12-31", "2021-03-04"]
    with steps(studio):
        button(panel, "Add a rule").click()
    enter(studio, panel.get_by_label("Field of rule 1"), "dug")
    with steps(studio):
        panel.get_by_label("Test of rule 1").select_option("is after")
    day = panel.get_by_label("Value of rule 1")
    expect(day).to_have_value("2019-12-31")
    assert studio.value(labels) == ["2021-03-04"]
    with steps(studio):
        day.fill("2021-03-04")
    assert studio.value(labels) == []


@pytest.mark.parametrize("name", ["style.json", "tiles.pmtiles"])
def test_an_address_that_hangs_shows_work_and_can_be_cancelled(studio, site, name):
    site.silent.add("/")
    studio.shell("session.hosts.allow(argument)", site.host)
    with steps(studio, 0):
        open_text(studio, f"{site.url}/{name}")
        expect(notices(studio)).to_contain_text(f"Loading {name}…")
        reached(button(notices(studio), "Cancel")).click()
        expect(notices(studio)).to_have_text("")


def test_the_list_fills_a_laptops_panel_and_notices_are_for_the_person(studio):
    studio.value("""for (let i = 0; i < 30; i++) map.addLayer(
        {id: `copy ${i}`, type: "background", layout: {visibility: "none"}}, "lakes")""")
    panel = show(studio, "Layers")

    def rows():
        heights = [one.bounding_box()["height"] for one in (listbox, options(panel).first)]
        return heights[0] // heights[1] - 1

    listbox = panel.get_by_role("listbox")
    listbox.press("Escape")
    studio.page.set_viewport_size({"width": 1366, "height": 660})
    try:
        assert rows() >= 18
        select(studio, "land")
        assert rows() >= 10
        for _ in range(5):
            panel.get_by_role("separator").press("ArrowDown")
        assert rows() >= 14
    finally:
        for _ in range(5):
            panel.get_by_role("separator").press("ArrowUp")
        studio.page.set_viewport_size(VIEWPORT)
    button(panel, "Move down").click()
    words = "“land” is hidden under “water”. Move it up under Layers to see it."
    expect(notices(studio)).to_have_text(words)


def test_a_key_of_mapbox_is_left_undrawn_reported_and_saved(studio):
    style = style_with("a", **{"line-color": "#0f0", "line-emissive-strength": 1})
    style["sources"]["a"]["dynamic"] = True
    studio.open("style.json", json.dumps(style))
    assert studio.value("return map.queryRenderedFeatures({layers: ['a']}).length") > 0
    assert 'Layer "a" is drawn without "line-emissive-strength"' in troubles(studio)
    assert 'Source "a" is drawn without "dynamic"' in troubles(studio)
    assert saved(studio) == style

    panel = show(studio, "Layers")
    options(panel).click()
    with steps(studio):
        button(panel, "Reset line-color").click()
    enter(studio, panel.get_by_label("Name of the layer"), "b")
    with steps(studio):
        button(panel, "Duplicate the layers").click()
    assert [one["paint"] for one in saved(studio)["layers"]] == [{"line-emissive-strength": 1}] * 2
    assert studio.value("return map.getLayersOrder()") == ["b", "b-copy"]


@pytest.mark.parametrize(
    ("letters", "script"),
    [
        ("서울", "Korean"),
        pytest.param("दल", "Devanagari", marks=pytest.mark.slow),
        pytest.param("กร", "Thai", marks=pytest.mark.slow),
        pytest.param("אב", "Hebrew", marks=pytest.mark.slow),
    ],
)
def test_letters_that_no_font_has_are_a_problem(studio, letters, script):
    """Machines differ in their fonts, so the pixels decide: boxes all look alike."""
    pictures = set()
    for letter in letters:
        studio.shell("session.load(pristine)")
        report = studio.run(f"""map.addLayer({{id: "name", type: "symbol",
          source: {{type: "geojson", data: {{type: "Point", coordinates: [0, 28]}}}},
          layout: {{"text-field": "{letter}", "text-size": 40}}}})""")
        pictures.add(studio.pixels().tobytes())
    has_boxes = len(pictures) == 1
    assert (f"no font for {script} letters" in " ".join(report.problems)) == has_boxes
    assert ("no font" in troubles(studio)) == has_boxes
