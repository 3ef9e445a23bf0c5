"""Legend, annotations, tooltips, icons and time, on the live map."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.editor import enter, select, show, steps
from tests.support.finished import DRAW, MARKUP, draw_places, on_screen, stage
from tests.support.projects import saved
from tests.support.studio import count, picture


def rgb(color):
    return tuple(int(part) for part in color[5:].split(",")[:3])


def test_the_legend_has_the_breaks_and_colours_that_are_drawn_after_later_edits_too(studio):
    draw_places(studio)
    edit = "['case', ['has', 'v'], ['step', ['get', 'v'], '#d01', 25, '#02e'], '#888']"
    for code, labels, row_of in [
        ("", ["< 15", "15 \N{EN DASH} 25", "≥ 25", "No data"], [0, 1, 2, 3]),
        (
            f"map.setPaintProperty('dots', 'circle-color', {edit})",
            ["< 25", "≥ 25", "No data"],
            [0, 0, 1, 2],
        ),
    ]:
        [legend] = studio.value(f"{code}; return legend.get()")
        assert [row["label"] for row in legend["rows"]] == labels
        pixels = studio.pixels()
        colors = [rgb(row["color"]) for row in legend["rows"]]
        assert [pixels.getpixel(at) for at in on_screen(studio)] == [colors[i] for i in row_of]
        box = stage(studio).get_by_role("button", name="Move legend")
        key = picture(box.screenshot())
        assert all(count(key, lambda *seen, color=color: seen == color) > 40 for color in colors)

    studio.shell("session.undo()")
    expect(stage(studio).locator(".words")).to_contain_text("15 \N{EN DASH} 25")


def test_annotations_are_transactions_that_the_model_sees_and_that_leak_no_cell(studio):
    draw_places(studio)
    before = studio.style()
    failed = studio.run("annotations.set('m', {type: 'marker', at: [10, 200]})")
    assert "at must be [longitude, latitude]" in failed.error.message
    assert "takes an object" in studio.run("legend.set('dots', false)").error.message
    assert studio.run("annotations.set('t', {type: 'title', text: 'T'}); null.x").rolled_back
    assert studio.style() == before

    report = studio.run(
        """const [name] = datasets.get('places').column('name');
        annotations.set(name, {type: 'title', text: name, color: '#ff00ff'});
        await screenshot()"""
    )
    assert report.changes == ["annotation (title) added"]
    assert count(picture(report.pictures[0]), lambda r, g, b: r > 200 > 90 > g and b > 200) > 100
    overview = studio.shell("session.overview()")
    assert "Alpha" not in overview["context"]
    assert len(overview["docs"].encode()) < 10_000
    studio.shell("session.undo()")
    assert studio.style() == before


def test_hand_edits_are_readable_code_in_the_history(studio):
    page = studio.page
    page.get_by_role("button", name="Finish").click()
    page.get_by_label("Title", exact=True).fill('Say "hi"')
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Marker").click()
    grip = stage(studio).get_by_role("button", name="Move marker")
    grip.hover()
    [was] = studio.value("return annotations.list().flatMap(({at}) => at ? [at] : [])")
    box = grip.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 111, box["y"] + 14, steps=3)
    page.mouse.up()
    page.wait_for_function("() => studio.core.session.history.steps.length == 3")

    codes = studio.shell("session.history.steps.map(step => step.code)")
    assert codes[0] == 'annotations.set("title", {"type":"title","text":"Say \\"hi\\""});'
    assert codes[2].startswith('annotations.set("marker", {"at":[')
    moved = f"map.project(annotations.list()[1].at).x - map.project({was}).x"
    assert round(studio.value(f"return {moved}")) == 100


@pytest.mark.slow
def test_quick_presses_in_the_panel_add_up(studio):
    draw_places(studio)
    panel = show(studio, "Finish")
    with steps(studio, 4):
        panel.locator(".columns").evaluate("""(columns) => {
          const [note] = document.querySelectorAll("finish-panel .adding button");
          const [name, lon] = columns.querySelectorAll("input");
          for (const control of [name, lon, note, note]) control.click();
        }""")
    settings = studio.style()["metadata"]["tabwire:publish"]
    assert settings["tooltips"] == [{"layer": "dots", "columns": ["name", "lon"], "readable": True}]
    assert [one["id"] for one in settings["annotations"]] == ["note", "note-2"]


def test_markup_in_a_cell_a_column_or_a_title_is_only_text(studio):
    draw_places(studio, finished=True)
    x, y = on_screen(studio)[1]
    frame = stage(studio)
    frame.locator(".maplibregl-canvas").hover(position={"x": x, "y": y})
    expect(frame.get_by_role("tooltip").locator("dt, dd")).to_have_text(
        [MARKUP, f"{MARKUP}!", "b", "Day", "2024-02-01"]
    )
    expect(frame.locator(".words")).to_contain_text(MARKUP)
    studio.page.get_by_role("button", name="Finish").click()
    expect(studio.page.get_by_label("Title", exact=True)).to_have_value(MARKUP)
    assert frame.locator("img").count() == studio.page.locator("img[src=x]").count() == 0


def test_the_time_slider_narrows_the_rows_and_plays_to_the_end(studio):
    draw_places(studio)
    shown = "return map.queryRenderedFeatures({layers: ['dots']}).map(f => f.id).sort()"
    assert 'Date columns: "day"' in studio.run("timeline.set('dots', 'v')").error.message
    studio.value("timeline.set('dots', 'day')")
    slider = stage(studio).get_by_role("slider", name="Time")
    slider.fill("90")
    studio.shell("core.call('settle')")
    assert studio.value(shown) == [0, 1]
    studio.value("map.setFilter('dots', ['!=', ['get', 'v'], 10])")
    assert studio.value(shown) == [1]
    rules = select(studio, "dots").locator(".rule")
    expect(rules).to_have_count(1)
    enter(studio, rules.get_by_label("Value of rule 1"), "20")
    assert studio.value(shown) == [0]
    studio.shell("session.undo()")

    slider.fill("190")
    stage(studio).get_by_role("button", name="Play").click()
    expect(slider).to_have_value("201")
    studio.value("timeline.remove()")
    assert studio.value(shown) == [1, 2, 3]
    assert studio.value("return map.getFilter('dots')") == ["!=", ["get", "v"], 10]


YEARLY = "lon,lat,year,v\n0,45,2019,1\n20,45,2020,2\n40,45,2021,\n0,45,2021,3\n"


@pytest.mark.slow
def test_a_slider_of_years_is_set_with_its_source_and_comes_back_after_a_reload(fresh):
    fresh.open("places.csv", YEARLY)
    fresh.value(DRAW + "timeline.set('dots', 'year', {years: 1})")
    shown = "return map.queryRenderedFeatures({layers: ['dots']}).map(f => f.id).sort()"
    assert fresh.value(shown) == [2, 3]
    slider, words = stage(fresh).get_by_role("slider"), stage(fresh).locator(".words")
    slider.fill("0")
    expect(slider).to_have_attribute("aria-valuetext", "2019")
    fresh.value("timeline.set('dots', 'year'); timeline.show(2020)")
    fresh.value(
        "map.setPaintProperty('dots', 'circle-color', ['step', ['get', 'v'], 'red', 2, 'tan'])"
    )
    said = words.text_content()
    assert said.endswith("No data")
    saved(fresh)
    fresh.reload()
    expect(slider).to_have_attribute("aria-valuetext", "≤ 2020")
    expect(words).to_have_text(said)
    assert fresh.value(shown) == [0, 1]

    fresh.page.get_by_role("button", name="English / 中文").click()
    expect(words).to_contain_text("无数据")
    fresh.value("legend.set({locale: 'de'})")
    expect(words).to_contain_text("Keine Daten")
    assert "language tag" in fresh.run("legend.set({locale: 'German!'})").error.message
    [problem] = fresh.run(
        "map.setPaintProperty('dots', 'circle-radius', ['+', ['get', 'lat'], ['get', 'year']])"
    ).problems
    assert problem.startswith("The legend cannot explain circle-radius")
    assert fresh.run("map.setPaintProperty('dots', 'circle-blur', 1)").problems == []


def test_maki_icons_are_tinted_and_a_persons_svg_becomes_pixels(studio):
    draw_places(studio)
    svg = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2" onload="alert(1)">
      <rect width="2" height="2" fill="#0ff"/></svg>"""
    studio.open("My Logo.svg", svg)
    layers = [
        {"id": name, "type": "symbol", "source": "places", "source-layer": "data"}
        | {"filter": ["==", ["get", "v"], v], "paint": {"icon-color": "#f0f"}}
        | {"layout": {"icon-image": name, "icon-allow-overlap": True}}
        for name, v in [("square", 10), ("own-my-logo", 20)]
    ]
    report = studio.run(f"for (const layer of {json.dumps(layers)}) map.addLayer(layer)")
    assert report.problems == []
    pixels = studio.pixels()
    assert [pixels.getpixel(at) for at in on_screen(studio)[:2]] == [(255, 0, 255), (0, 255, 255)]
    assert "alert" not in studio.shell("session.history.steps.at(-2).code")
