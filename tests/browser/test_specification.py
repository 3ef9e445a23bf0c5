"""The form, undo and recipes all act on a drawing's one specification."""

import json
import random

import pytest
from playwright.sync_api import expect

from tests.browser.test_first_map import STATES, drop, legend
from tests.support.provider import runs, says

pytestmark = pytest.mark.slow


def square(x):
    return f'"POLYGON(({x} 0,{x + 3} 0,{x + 3} 3,{x} 3,{x} 0))"'


SALES = ["1,500", "4,250", "2,750", "9,100", ""]
SHOPS = "shop,wkt,sales,staff\n" + "".join(
    f'S{at},{square(4 * at)},"{sales}",{17 + at * 37 % 50}\n' for at, sales in enumerate(SALES)
)
MARKS = """const marks = (await geo.shown("shops")).objects().map(({value, color, geometry}) => {
  const {x, y} = map.project(geo.turf.centroid(geometry).geometry.coordinates);
  return {value, color, x, y};
});
return [marks, legend.get()[0]];"""


def values(studio, drawing):
    rows = studio.value(f"return (await geo.shown('{drawing}')).data.rows")
    return {place: value for place, value, _ in rows}


def test_after_random_edits_the_legend_agrees_with_the_pixels(fresh):
    dice = random.Random(29)
    drop(fresh, "shops.csv", SHOPS)
    fresh.value("map.setZoom(map.getZoom() - 0.5)")
    kept = fresh.shell("session.history.steps.length")

    def call():
        option, choices = dice.choice(
            [("color", ["sales", "staff"]), ("ramp", ["blues", "greens"]), ("classes", [2, 4])]
        )
        fresh.value(f"await geo.draw('shops', {json.dumps({option: dice.choice(choices)})})")

    def undo_one():
        ids = fresh.shell("session.stepsInForce.map(({id}) => id)")[kept:]
        revision = {"undoes": dice.sample(ids, min(1, len(ids))), "redoes": []}
        fresh.shell("session.conversation.reviser.queue.revise(argument, 'Undo')", revision)

    def correct():
        change = {"decimal": dice.choice(",.")}
        fresh.shell(
            "core.edit({label: 'x', spared: true}, 'correctDataset', 'shops', argument)", change
        )

    def reload():
        expect(fresh.page.get_by_text("Saved", exact=True)).to_be_visible()
        fresh.reload()

    for act in [call, call, call, *dice.sample([call, undo_one] * 4 + [correct, reload] * 2, 12)]:
        act()
        marks, key = fresh.value(MARKS)
        column = fresh.value(f"return datasets.get('shops').column('{key['title'].lower()}')")
        assert [mark["value"] for mark in marks] == column
        pixels = fresh.pixels()
        for mark in marks:
            seen = "rgba({},{},{},1)".format(*pixels.getpixel((mark["x"], mark["y"])))
            assert seen == mark["color"] and seen in [row["color"] for row in key["rows"]]
    assert fresh.errors == []


def test_the_form_in_the_wrong_order(studio):
    page = studio.page
    form = drop(studio, "states.csv", STATES)
    breaks = form.get_by_label("Breaks", exact=True)
    for typed, stands in [("4,5; 6,5", "4.5, 6.5"), ("few", "4.5, 6.5")]:
        breaks.fill(typed)
        breaks.press("Enter")
        expect(breaks).to_have_value(stands)
    form.get_by_text("Which rows").click()
    form.get_by_label("Only rows by").select_option("rate")
    form.get_by_label("At least").fill("99")
    form.get_by_label("At least").press("Enter")
    expect(page.get_by_text("No located row passes the filter.")).to_be_visible()
    expect(form.get_by_label("At least")).to_have_value("")

    studio.value("datasets.get('states').settle({Californa: 'Nevada'})")
    assert values(studio, "states")["Nevada"] == 7.9
    for name in ("Texas", "California"):
        page.get_by_role("button", name="Matched by hand: 1").click()
        page.get_by_label("Californa").fill(name)
        page.get_by_role("button", name="Match them").click()
        page.wait_for_function(
            "name => studio.core.datasets[0].settled.Californa == name", arg=name
        )
        expect(page.locator(".choices")).to_have_count(int(name == "Texas"))
    assert values(studio, "states")["California"] == 7.9

    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_label("Data layer")).to_have_value("states")
    studio.shell("core.show('data')")
    studio.value("map.removeLayer('states')")
    page.get_by_role("button", name="Draw it").click()
    expect(legend(studio)).to_contain_text("Rate; < 4.5")


def test_the_form_asks_and_leaves_a_copy_alone(studio):
    page = studio.page
    studio.pick(
        "visits.csv", "state,kind,spent\nOhio,a,4.5\nOhio,a,9\nOhio,a,1\nIowa,a,2\nIowa,a,7\n"
    )
    form = page.locator("drawing-form")
    expect(form.get_by_text("the number of its rows")).to_be_visible()
    form.get_by_label("Colour by").select_option("spent")
    form.get_by_role("button", name="The plain mean").click()
    expect(form.get_by_label("Rows in one place")).to_have_value("mean")
    assert values(studio, "visits")["Iowa"] == 4.5

    studio.value(
        "map.addLayer({...map.getStyle().layers.find(({id}) => id == 'visits'), id: 'copy'})"
    )
    color = "return map.getPaintProperty('copy', 'fill-color')"
    before = studio.value(color)
    form.get_by_role("button", name="greens").click()
    expect(form.get_by_role("button", name="greens")).to_have_attribute("aria-pressed", "true")
    assert studio.value(color) == before


def test_points_are_counted_in_areas_whose_file_can_be_removed(studio):
    page = studio.page
    studio.open("nc.csv", SHOPS)
    form = drop(studio, "nc-trees.csv", "lon,lat\n1,1\n2,2\n5,1\n")
    expect(page.get_by_role("button", name="Draw it")).to_be_visible()
    form.get_by_label("Count in areas").select_option("nc")
    expect(legend(studio)).to_have_text("Count; 0; 1; 2")
    page.get_by_role("button", name="Remove nc.csv", exact=True).click()
    expect(legend(studio)).to_have_text("")
    page.get_by_role("button", name="Draw it").click()
    expect(form.get_by_label("Kind of map")).to_have_value("points")


def test_a_slider_that_is_added_under_finish_has_every_period(studio):
    page = studio.page
    drop(studio, "years.csv", "state,year,v\nOhio,2000,1\nIowa,2000,2\nOhio,2020,3\nIowa,2020,4\n")
    page.get_by_role("button", name="Finish").click()
    page.locator("finish-panel").get_by_label("Time slider").select_option("year")
    slider = page.frame_locator("main iframe").get_by_role("slider")
    expect(slider).to_have_attribute("aria-valuetext", "2020")
    slider.press("ArrowLeft")
    expect(slider).to_have_attribute("aria-valuetext", "2000")
    assert values(studio, "years") == {"Ohio": 1, "Iowa": 2}


def test_retry_keeps_a_correction_and_an_edit(fresh, provider):
    fresh.open("shops.csv", SHOPS)
    code = "await datasets.reread('shops', {types: {shop: 'text'}});"
    code += "await geo.draw('shops', {color: 'sales'})"
    provider.script(runs(code), says("One."), runs(code), says("Two."))
    fresh.say("draw")
    expect(fresh.chat.get_by_text("One.")).to_be_visible()
    fresh.idle()
    fresh.shell("core.edit({label: 'x', spared: true}, 'correctDataset', 'shops', {decimal: ','})")
    fresh.shell("core.run('Fade', argument)", "map.setPaintProperty('shops', 'fill-opacity', 0.4)")
    fresh.chat.get_by_role("button", name="Retry this turn").click()
    fresh.chat.get_by_role("button", name="Keep these changes").click()
    expect(fresh.chat.get_by_text("Two.")).to_be_visible()
    assert values(fresh, "shops")["S0"] == 1.5
    assert fresh.value("return map.getPaintProperty('shops', 'fill-opacity')") == 0.4


def test_a_recipe_keeps_its_column_and_drops_its_figures(studio):
    page = studio.page
    drop(studio, "may.csv", "state,jobless\nOhio,5.6\nIowa,3.1\nUtah,2.4\n")
    studio.value("annotations.set('n', {type: 'note', text: 'Ohio leads with 5.6%'})")
    page.get_by_role("button", name="Recipes").click()
    page.get_by_role("button", name="This map's recipe").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save recipe").click()
    page.keyboard.press("Escape")
    recipe = download.value.path().read_text()
    studio.shell("core.edit('Remove', 'removeDataset', 'may')")

    def replay(name, table):
        studio.open(name, table)
        return page.evaluate("text => studio.replay(text)", recipe)

    lacking = replay("june.csv", "state,rate\nOhio,1.5\nIowa,2.5\nUtah,3.5\n")
    assert 'has no column "jobless"' in lacking["failure"]
    wider = replay("july.csv", "state,rate,jobless\nOhio,1.5,7.5\nIowa,2.5,8.5\nUtah,3.5,9.5\n")
    assert values(studio, "may") == {"Ohio": 7.5, "Iowa": 8.5, "Utah": 9.5}
    assert studio.value("return annotations.list()") == []
    assert "Ohio leads" in wider["notes"][0]


def test_the_gallery_takes_an_open_table_of_another_subject(studio):
    page = studio.page
    rows = "fips,obesity\n39001,310\n39003,420\n39005,555\n39007,690\n"

    def run(name, table):
        studio.open(name, table)
        studio.shell("core.show('recipes')")
        page.get_by_role("button", name="Run Unemployment by county").click()
        expect(page.get_by_role("combobox").first.locator(":checked")).to_contain_text(name)
        page.get_by_role("button", name="Run recipe").click()

    run("wrong.csv", rows + "99999,1\n")
    expect(page.locator(".notice.error")).to_contain_text("99999")
    run("weight.csv", rows)
    expect(page.get_by_text("A saved script drew this")).to_be_visible()
    [key] = studio.value("return legend.get()")
    assert key["title"] == "obesity"
    fills = "map.queryRenderedFeatures({layers: ['counties']}).map((it) => it.layer.paint)"
    assert len({str(paint["fill-color"]) for paint in studio.value(f"return {fills}")}) == 4
