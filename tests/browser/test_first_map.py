"""From a dropped file to a map, with no model and no code."""

import random

import pytest
from playwright.sync_api import expect

from tests.support.finished import stage
from tests.support.processes import ROOT
from tests.support.studio import count

REAL = ROOT.parent / "shared/data/csv"
STATES = """state,rate,people,party
Texas,4.1,30500000,Red
Florida,3.2,22600000,Red
Ohio,5.6,11800000,Red
Colorado,,5900000,Blue
Californa,7.9,39000000,Blue
Maine,2.4,1400000,Blue
Oregon,6.3,4200000,Blue
"""


def drop(studio, name, text):
    studio.pick(name, text)
    form = studio.page.get_by_role("region", name=name).locator("drawing-form")
    expect(form.get_by_label("Kind of map")).to_be_visible()
    return form


def legend(studio):
    return stage(studio).locator(".words")


def rendered(studio, layer, column):
    features = f"map.queryRenderedFeatures({{layers: ['{layer}']}})"
    return sorted(studio.value(f"return {features}.map((it) => it.properties['{column}'])"))


def test_a_choropleth_and_a_symbol_map_by_mouse(studio):
    form = drop(studio, "states.csv", STATES)
    expect(legend(studio)).to_have_text(
        "Rate; < 3; 3 \N{EN DASH} 4; 4 \N{EN DASH} 5; 5 \N{EN DASH} 6; ≥ 6; No data"
    )
    order = studio.value("return map.getLayersOrder()")
    assert order.index("land") < order.index("states") < order.index("state-borders")

    form.get_by_role("button", name="Not matched: 1").click()
    studio.page.get_by_role("button", name="California").click()
    studio.page.get_by_role("button", name="Match them").click()
    expect(form.get_by_role("button", name="Not matched")).to_have_count(0)
    form.get_by_role("button", name="greens").click()
    expect(form.get_by_role("button", name="greens")).to_have_attribute("aria-pressed", "true")
    assert count(studio.pixels(), lambda red, green, blue: green > red + 40 > blue) > 2000

    form.get_by_label("Breaks", exact=True).fill("3, 6")
    form.get_by_label("Breaks", exact=True).press("Enter")
    expect(form.get_by_role("slider")).to_have_count(2)
    box = form.get_by_role("slider").last.bounding_box()
    low, high = form.get_by_role("slider").last.evaluate("({min, max}) => [+min, +max]")

    def over(value):
        return box["x"] + 7 + (box["width"] - 14) * (value - low) / (high - low), box["y"] + 20

    studio.page.mouse.move(*over(6))
    studio.page.mouse.down()
    studio.page.mouse.move(*over(5), steps=3)
    studio.page.mouse.up()
    expect(legend(studio)).to_contain_text("Rate; < 3; 3 \N{EN DASH} 5; ≥ 5")

    form.get_by_label("Label with").select_option("state")
    expect(studio.page.locator(".dataset")).to_have_count(1)
    form.get_by_label("Colour by").select_option("people")
    expect(form.get_by_text("This looks like a count")).to_be_visible()
    labels = rendered(studio, "states-label", "state")
    assert "Florida" in labels and len(labels) == len(set(labels))

    form.get_by_label("Kind of map").select_option("symbols")
    expect(form.get_by_label("Size by")).to_have_value("people")
    radii = dict(
        studio.value("""return map.queryRenderedFeatures({layers: ["states"]})
          .map(({properties, layer}) => [properties.state, layer.paint["circle-radius"]])""")
    )
    assert (radii["Texas"] / radii["Oregon"]) ** 2 == pytest.approx(30.5 / 4.2)
    form.get_by_role("button", name="Take off the map").click()
    expect(studio.page.get_by_role("button", name="Draw it")).to_be_visible()
    assert list(studio.style()["sources"]) == ["basemap"]


@pytest.mark.parametrize("width", [1200, 390])
@pytest.mark.slow
def test_both_maps_by_keyboard_and_undo(studio, width):
    page = studio.page
    page.set_viewport_size({"width": width, "height": 760})
    form = drop(studio, "states.csv", STATES)

    def tab_to(control):
        for _ in range(80):
            page.keyboard.press("Tab")
            if control.evaluate("(it) => it === document.activeElement"):
                return expect(control).to_be_in_viewport()
        raise AssertionError("The keyboard does not reach it.")

    # From further down, the way would lead through the browser's own controls.
    page.get_by_role("navigation", name="Panels").get_by_role("button", name="Data").focus()
    tab_to(form.get_by_role("slider", name="Break 1"))
    page.keyboard.press("ArrowLeft")
    expect(legend(studio)).to_contain_text("Rate; < 2.9;")
    form.get_by_role("button", name="Not matched").focus()
    tab_to(form.get_by_label("Size by"))
    page.keyboard.press("End")
    expect(form.get_by_label("Kind of map")).to_have_value("symbols")
    assert len(set(rendered(studio, "states", "state"))) == 6
    assert page.evaluate("document.documentElement.scrollWidth") == width

    for _ in range(3):
        studio.shell("session.undo()")
    expect(page.get_by_role("button", name="Draw it")).to_be_visible()
    assert list(studio.style()["sources"]) == ["basemap"]


def test_the_card_asks_for_what_is_missing(studio):
    page = studio.page
    studio.pick("both.csv", "code,n\nCA,1.5\nDE,2\nIN,3\nCO,9\n")
    page.get_by_role("button", name="US states").click()
    expect(legend(studio)).to_contain_text("N;")
    assert "Delaware" in rendered(studio, "both", "name")

    studio.pick("shops.csv", "nr,sales\n10115,5\n80331,700\n")
    card = page.get_by_role("region", name="shops.csv")
    card.get_by_label("The rows are").select_option("postcodes")
    card.get_by_label("In the country").fill("Germany")
    card.get_by_label("In the country").press("Enter")
    expect(card.get_by_label("Size by")).to_have_value("sales")
    assert set(rendered(studio, "shops", "sales")) == {5, 700}


def test_a_later_call_keeps_edits_and_the_form_shows_what_code_made(studio):
    studio.open("states.csv", STATES)
    studio.value("""geo.draw(datasets.get("states").filter((row) => row.people > 5e6));""")
    studio.value("""map.setPaintProperty("states", "fill-opacity", 0.5);
      legend.set("states", {title: "Jobless"});
      await geo.draw(datasets.get("states").filter((row) => row.people > 2e6), {ramp: "blues"})""")
    form = studio.page.locator("drawing-form")
    expect(form.get_by_role("button", name="blues")).to_have_attribute("aria-pressed", "true")
    form.get_by_text("Which rows").click()
    form.get_by_label("Only rows by").select_option("party")
    form.get_by_label("Red", exact=True).click()
    expect(form.get_by_label("Red", exact=True)).to_be_checked()
    expect(legend(studio)).to_contain_text("Jobless")
    assert set(rendered(studio, "states", "state")) == {"Florida", "Ohio", "Texas"}
    assert studio.value("return map.getPaintProperty('states', 'fill-opacity')") == 0.5


@pytest.mark.slow
def test_sizes_follow_a_correction_and_the_drawing_a_reload(fresh):
    drop(fresh, "towns.csv", 'city;total\nLisbon;"1,500"\nMadrid;"4,000"\nRome;"2,250"\n')
    for decimal, largest in ((",", "4"), (".", "4000")):
        fresh.shell(
            "core.edit('Correct', 'correctDataset', 'towns', argument)", {"decimal": decimal}
        )
        expect(legend(fresh)).to_contain_text(f"Total; {largest};")
    expect(fresh.page.get_by_text("Saved", exact=True)).to_be_visible()
    fresh.reload()
    fresh.page.get_by_label("Colour by").select_option("city")
    expect(legend(fresh)).to_contain_text("Lisbon")


def test_no_point_lies_under_the_legend(studio):
    dice = random.Random(3)
    rows = "".join(
        f"{dice.uniform(0, 30)},{dice.uniform(30, 55)},{n % 97 / 7}\n" for n in range(400)
    )
    drop(studio, "all.csv", "lon,lat,level\n" + rows)
    box = stage(studio).get_by_role("button", name="legend").bounding_box()
    frame = studio.page.locator("main iframe").bounding_box()
    spots = studio.value("""return datasets.get("all").objects()
      .map(({lon, lat}) => map.project([lon, lat])).reduce((worst, {x, y}) => [
        Math.min(worst[0], x), Math.max(worst[1], y), Math.min(worst[2], y)], [1e9, 0, 1e9])""")
    assert spots[2] > box["y"] + box["height"] - frame["y"]
    assert spots[0] > 0 and spots[1] < frame["height"]


@pytest.mark.slow
@pytest.mark.skipif(not REAL.is_dir(), reason="The real tables are not beside the checkout.")
@pytest.mark.parametrize("path", sorted(REAL.glob("*.csv")), ids=lambda path: path.stem)
def test_a_real_table_is_a_map_once_it_is_dropped(studio, path):
    drop(studio, path.name, path.read_bytes())
    report = studio.run(f"""const {{layers, drawn}} = await geo.draw({path.stem!r});
      await screenshot();
      const ids = new Set(map.queryRenderedFeatures({{layers}}).map(({{id}}) => id));
      return [ids.size / drawn, drawn / datasets.get({path.stem!r}).length, legend.get().length]""")
    seen, placed, legends = report.value
    assert seen > 0.75 and placed > 0.8 and legends > 0
