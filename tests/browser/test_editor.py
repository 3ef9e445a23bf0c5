"""Editing by hand, with a real pointer and real keys."""

import pytest
from playwright.sync_api import expect

from tests.support.editor import (
    HISTORY,
    button,
    enter,
    layer,
    options,
    order,
    retype,
    select,
    show,
    steps,
)
from tests.support.provider import runs, says
from tests.support.server import eventually
from tests.support.studio import count, picture, reached

WATER = "return map.getPaintProperty('water', 'fill-color')"


def test_the_list_searches_selects_and_reorders(studio):
    panel = show(studio, "Layers")
    panel.get_by_role("searchbox").fill("BORD line")
    expect(options(panel)).to_have_text(["country-borders", "state-borders"])
    options(panel).first.click()
    options(panel).last.click(modifiers=["Shift"])
    enter(studio, panel.get_by_role("textbox", name="line-color", exact=True), "f80")
    with steps(studio):
        options(panel).first.locator(".eye").click()
    for name in ("country-borders", "state-borders"):
        assert layer(studio, name)["paint"]["line-color"] == "#f80"
        assert layer(studio, name)["layout"]["visibility"] == "none"

    panel.get_by_role("searchbox").fill("")
    with steps(studio):
        options(panel).nth(2).drag_to(options(panel).first, target_position={"x": 60, "y": 3})
    assert order(studio)[-3:] == ["city-labels", "country-labels", "city-dots"]


def test_the_list_works_by_keys_alone(studio):
    before = order(studio)
    panel = show(studio, "Layers")
    keys = studio.page.keyboard
    panel.get_by_role("searchbox").focus()
    for key in ("Tab", "Tab", "End", "Shift+ArrowUp"):
        keys.press(key)
    with steps(studio, 2):
        keys.press("Alt+ArrowUp")
        keys.press("Alt+ArrowUp")
    assert order(studio)[:4] == ["coastline", "rivers", "water", "land"]
    keys.press("Home")
    with steps(studio):
        keys.press("Control+D")
    expect(panel.get_by_label("Name of the layer")).to_have_value("country-labels-copy")
    with steps(studio):
        keys.press("F2")
        keys.type("twin\n")
    assert layer(studio, "twin") == {**layer(studio, "country-labels"), "id": "twin"}
    with steps(studio, 2):
        keys.press("h")
        keys.press("Delete")
    assert sorted(order(studio)) == sorted(before)


def test_a_table_gets_a_layer_that_is_set_apart_and_can_be_clicked(studio):
    studio.open("wells.csv", "name,lon,lat,dug\nSecret Well,0,28,2020-03-04\n")
    studio.value("""const style = map.getStyle();
        style.layers.find(({id}) => id === "lakes").metadata = {"maputnik:role": "overlay"};
        map.setStyle(style)""")
    panel = show(studio, "Layers")
    button(panel, "Add a layer").click()
    expect(studio.page.get_by_label("Name", exact=True)).to_have_value("wells-circle")
    with steps(studio):
        button(studio.page.get_by_role("dialog"), "Add").click()
    own = panel.get_by_role("group", name="Your data").get_by_role("option")
    expect(own).to_have_text(["wells-circle", "lakes"])

    studio.value("map.jumpTo({center: [0, 28], zoom: 2})")
    select(studio, "country-labels")
    studio.page.locator("main iframe").click()
    card = studio.page.get_by_role("region", name="Under the pointer")
    expect(card.locator("dd")).to_have_text(["Secret Well", "0", "28", "2020-03-04"])
    expect(card.locator(".chips")).to_contain_text("land")
    expect(own.first).to_have_attribute("aria-selected", "true")
    context = studio.shell("session.overview()")["context"]
    assert 'selected these layers ("this" means them): ["wells-circle"]' in context
    assert '["name","lon","lat","dug"]' in context
    assert "Secret" not in context

    # With this, a feature's id is no longer its row.
    studio.value("""const style = map.getStyle();
        style.sources.wells.promoteId = "lat";
        map.setStyle(style)""")
    reached(button(card, "Clear the selection")).click()
    studio.page.locator("main iframe").click()
    expect(card.locator("dd").first).to_have_text("Secret Well")


def test_properties_as_constants_stops_and_expressions(studio):
    panel = select(studio, "coastline")
    button(panel, "About line-width").click()
    expect(panel.locator(".help")).to_have_text("Stroke thickness.")
    enter(studio, panel.get_by_role("spinbutton", name="Zoom of line-width, stop 1"), "12")
    with steps(studio):
        panel.get_by_label("line-join", exact=True).select_option("bevel")
    with steps(studio):
        panel.get_by_role("slider", name="line-opacity").press("ArrowLeft")
    with steps(studio):
        button(panel, "Vary line-opacity with zoom").click()
    with steps(studio):
        button(panel, "Reset line-color").click()
    panel.get_by_role("button", name="properties").click()
    enter(studio, panel.get_by_role("textbox", name="line-dasharray"), "2, 1.5")
    enter(studio, panel.get_by_label("Lowest zoom"), "0.5")

    button(panel, "Edit line-blur as an expression").click()
    editor = panel.get_by_role("textbox", name="line-blur")
    retype(studio, editor, '["+", 1, "x"]')
    expect(panel.locator(".cm-lintRange-error")).to_have_text('"x"')
    expect(button(panel, "Apply")).to_be_disabled()
    retype(studio, editor, '["+", 1, 2]')
    with steps(studio):
        editor.press("Control+Enter")

    zoom = ["interpolate", ["linear"], ["zoom"]]
    coastline = layer(studio, "coastline")
    assert (coastline["minzoom"], coastline["layout"]) == (0.5, {"line-join": "bevel"})
    assert coastline["paint"] == {
        "line-width": [*zoom, 8, 1.2, 12, 0.4],
        "line-opacity": [*zoom, 4, 0.99, 14, 0.99],
        "line-dasharray": [2, 1.5],
        "line-blur": ["+", 1, 2],
    }


def test_filters_as_rules(studio):
    panel = select(studio, "country-labels")
    due = layer(studio, "country-labels")["filter"]
    with steps(studio):
        button(panel, "Add a rule").click()
    with steps(studio):
        panel.get_by_label("Test of rule 2").select_option("is one of")
    enter(studio, panel.get_by_label("Value of rule 2"), "Brazil, China")
    among = ["in", ["get", "name"], ["literal", ["Brazil", "China"]]]
    assert layer(studio, "country-labels")["filter"] == ["all", due, among]


def test_sources_and_json_keep_inline_data(studio):
    studio.value("""const data = {type: "Feature", properties: {depth: 3},
          geometry: {type: "Point", coordinates: [0, 28]}};
        map.addSource("dots", {type: "geojson", data});
        map.addLayer({id: "dots", type: "circle", source: "dots"})""")
    panel = select(studio, "dots")
    button(panel, "Edit the layer as JSON").click()
    editor = panel.get_by_role("textbox", name="The layer as JSON")
    retype(studio, editor, '{"id": "dots", "type": "heatmap", "source": "dots"}')
    with steps(studio):
        button(panel, "Apply").click()
    assert layer(studio, "dots")["type"] == "heatmap"

    show(studio, "Style").locator("summary", has_text="dots").click()
    expect(panel.locator("dd")).to_have_text("depth")
    retype(studio, panel.get_by_role("textbox"), '{"type": "geojson", "attribution": "Me"}')
    with steps(studio):
        button(panel, "Apply").click()
    button(panel, "Edit the style as JSON").click()
    dialog = studio.page.get_by_role("dialog")
    dialog.get_by_role("textbox").click()
    for key in ("Control+Home", "End"):
        studio.page.keyboard.press(key)
    studio.page.keyboard.insert_text('"owner": "me",')
    with steps(studio):
        button(dialog, "Apply").click()
    style = studio.value("const {owner, sources} = map.getStyle(); return {owner, ...sources.dots}")
    assert (style["owner"], style["attribution"]) == ("me", "Me")
    assert style["data"]["properties"] == {"depth": 3}
    with steps(studio):
        panel.get_by_role("button", name="Delete, with its layers (1)").click()
    assert list(studio.style()["sources"]) == ["basemap"]


def test_a_drag_shows_at_once_holds_back_runs_and_is_one_step(studio):
    original = studio.value(WATER)
    panel = select(studio, "water")
    button(panel, "Pick fill-color").click()
    pad = panel.get_by_role("slider", name="Saturation and brightness")
    mouse = studio.page.mouse

    def dark_pixels():
        shown = picture(studio.page.evaluate("studio.png()"))
        return count(shown, lambda *color: max(color) < 60)

    with steps(studio):
        pad.hover()
        mouse.down()
        box = pad.bounding_box()
        mouse.move(box["x"] - 5, box["y"] + box["height"] + 5, steps=8)
        studio.shell("void (window.meanwhile = session.run(argument))", WATER)
        # The last value of a drag may still be waiting for the stage to take the one before.
        eventually(lambda: dark_pixels() > 50_000)
        position = studio.page.evaluate(f"{HISTORY}.position")
        mouse.up()
    assert position == 0
    assert studio.page.evaluate("meanwhile")["value"] == original
    assert studio.value(WATER) == "#000000"
    studio.page.keyboard.press("Control+Z")
    expect(panel.get_by_role("textbox", name="fill-color", exact=True)).to_have_value(original)
    assert studio.value(WATER) == original


def test_a_slider_dropped_where_it_began_changes_nothing_and_frees_the_queue(studio):
    slider = select(studio, "water").get_by_role("slider", name="fill-opacity")
    with steps(studio, 0):
        slider.hover()
        studio.page.mouse.down()
        box = slider.bounding_box()
        studio.page.mouse.move(box["x"] + box["width"] + 9, box["y"])
        studio.page.mouse.up()
    assert "fill-opacity" not in layer(studio, "water")["paint"]


def test_the_palette_changes_a_colour_everywhere(studio):
    ramp = ["step", ["zoom"], "rgb(201, 221, 232)", 9, "white"]
    studio.value(f"map.setPaintProperty('coastline', 'line-color', {ramp})")
    panel = show(studio, "Colours")
    button(panel, "#c9dde8, uses: 4").click()
    field = panel.get_by_role("textbox", name="Colour")
    # The land's colour: passing through it must not take the land along.
    enter(studio, field, "#f7f5ef")
    enter(studio, field, "navy")
    paints = {one["id"]: one["paint"] for one in studio.style()["layers"]}
    assert paints["water"]["fill-color"] == paints["rivers"]["line-color"] == "#000080"
    assert paints["coastline"]["line-color"] == ["step", ["zoom"], "#000080", 9, "white"]
    assert paints["land"]["fill-color"] == "#f7f5ef"


@pytest.mark.slow
def test_the_person_and_the_model_share_one_history(fresh, provider):
    panel = select(fresh, "water")
    enter(fresh, panel.get_by_role("textbox", name="fill-color", exact=True), "#0000ff")
    code = """map.setPaintProperty('water', 'fill-color', '#ff0000');
        annotations.set('t', {type: 'title', text: 'Red seas', color: '#00ff00'})"""
    provider.script(runs(code), says("Red."))
    fresh.say("make this red")
    fresh.chat.get_by_role("button", name="Compare before and after").click()
    request = str(provider.requests[0].input)
    assert 'The person changed: layer "water" fill-color' in request
    assert '["water"]' in provider.requests[0].state

    dialog = fresh.page.get_by_role("dialog")
    for name, color in [("Before", (0, 0, 255)), ("After", (255, 0, 0))]:
        image = picture(dialog.get_by_role("img", name=name).get_attribute("src"))
        assert max(image.getcolors(1 << 20))[1] == color
        assert bool(count(image, lambda *seen: seen == (0, 255, 0))) == (name == "After")
    fresh.page.keyboard.press("Escape")
    assert fresh.value(WATER) == "#ff0000"

    entries = show(fresh, "History").get_by_role("listitem")
    expect(entries).to_contain_text(["The model", "Set fill-color of water", "The beginning"])
    for index, color in [(2, "#c9dde8"), (1, "#0000ff")]:
        entry = entries.nth(index).get_by_role("button").first
        entry.click()
        expect(entry).to_have_attribute("aria-current", "true")
        assert fresh.value(WATER) == color
