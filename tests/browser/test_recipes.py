"""Recipes, the gallery and the console. None of it has a model."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.finished import DRAW, PLACES, draw_places, stage
from tests.support.processes import ROOT, TABWIRE, finished
from tests.support.provider import runs, says
from tests.support.server import eventually
from tests.support.studio import VIEWPORT, count, picture, reached

GALLERY = sorted((ROOT / "web/studio/panels/recipes/gallery").glob("*.recipe"))
JUNE = "lat,lon,v,name\n45,0,12,Echo\n45,20,13,Foxtrot\n"
ITALY = """Data,lat,lon,Magnitudo,Profondità (km),Zona
2016-08-24,42.7,13.2,6,8,Accumoli
2016-09-02,44.9,11.2,3.1,25,Mirandola
2016-10-30,38.1,15.6,4.2,120,Messina
"""
RECIPE = """//: tabwire recipe 1
//: title Places
//: input {"id":"may","file":"may.csv","located":true,"columns":{"v":"number"}}

//: step Draw
map.addSource("s", datasets.get("may").source());
map.addLayer({id: "dots", type: "circle", source: "s", "source-layer": "data",
  paint: {"circle-color": "red", "circle-radius": ["get", "v"]}});

//: step Check
await check("two rows or more", () => datasets.get("may").length > 1);
"""


def type_and_run(studio, code):
    page = studio.page
    page.get_by_role("textbox", name="Code").fill(code)
    page.keyboard.press("Control+Enter")
    expect(page.locator("console-panel section pre").first).to_have_text(code)


def test_the_console_completes_and_runs_transactions(studio):
    page = studio.page
    page.get_by_role("button", name="Code", exact=True).click()
    page.get_by_role("textbox", name="Code").press_sequentially("map.setPaintP")
    expect(page.get_by_role("option", name="setPaintProperty")).to_be_visible()
    before = studio.style()
    type_and_run(studio, "map.removeLayer('land'); nothing()")
    expect(page.get_by_role("log").get_by_text("nothing is not defined (line 1)")).to_be_visible()
    assert studio.style() == before
    type_and_run(studio, "map.removeLayer('land'); return 6 * 7")
    expect(page.locator("console-panel .value").first).to_have_text("42")
    assert studio.shell("session.history.steps.map(step => step.by)") == ["person"]


def test_a_saved_recipe_redraws_the_map_from_a_file_of_another_name(studio):
    page = studio.page
    draw_places(studio)
    studio.value("map.addSource('low', datasets.get('places').filter(r => r.v < 15).source())")
    derived = studio.value("return datasets.list().at(-1).id")
    studio.value(
        f"annotations.set('t', {{type: 'title', text: datasets.get('{derived}').length + ' low'}})"
    )
    studio.value("map.removeLayer('lakes')")
    studio.shell("session.undo()")
    assert not studio.run("map.removeLayer('rivers'); null.x").ok
    page.get_by_role("button", name="Code", exact=True).click()
    type_and_run(studio, "await check('has dots', () => map.getLayer('dots'))")
    page.get_by_role("button", name="Recipes").click()
    page.get_by_role("button", name="This map's recipe").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save recipe").click()
    page.keyboard.press("Escape")
    text = download.value.path().read_text()
    assert "has dots" in text
    assert "removeLayer" not in text
    assert "Alpha" not in text

    studio.shell("core.show('data')")
    studio.open("june.csv", JUNE)
    before = studio.style()
    studio.pick(download.value.suggested_filename, text)
    expect(page.get_by_role("dialog")).to_contain_text("This is someone's code")
    expect(page.get_by_label("In place of places.csv")).to_have_value("june")
    assert studio.style() == before
    page.get_by_role("button", name="Run recipe").click()
    expect(page.get_by_text("A saved script drew this, with no model.")).to_be_visible()
    expect(stage(studio).locator(".words")).to_contain_text("2 low")
    names = (
        "return map.queryRenderedFeatures({layers: ['dots']}).map(f => f.properties.name).sort()"
    )
    assert studio.value(names) == ["Echo", "Foxtrot"]
    studio.shell("session.undo('turn')")
    assert studio.style() == before
    assert studio.value("return datasets.get('places').length") == 4


@pytest.mark.slow
def test_a_turn_that_only_checks_is_in_the_recipe(fresh, provider):
    fresh.open("places.csv", PLACES)
    provider.script(runs(DRAW), says("Drawn."), runs("await check('kept', true)"), says("Yes."))
    for prompt, answer in [("Draw them", "Drawn."), ("Are they there?", "Yes.")]:
        fresh.say(prompt)
        expect(fresh.chat.get_by_text(answer)).to_be_visible()
        fresh.idle()
    fresh.chat.get_by_role("button", name="New conversation").click()
    fresh.page.get_by_role("button", name="Recipes").click()
    fresh.page.get_by_role("button", name="This map's recipe").click()
    expect(fresh.page.locator(".steps b")).to_have_text(["Draw them", "Check: kept"])


def open_in_dialog(studio, name, text):
    dialog = studio.page.get_by_role("dialog")
    with studio.page.expect_file_chooser() as chooser:
        dialog.get_by_role("button", name="Open a table").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})
    expect(dialog.get_by_role("combobox").first.locator(":checked")).to_contain_text(name)
    return dialog


def whole_map(studio):
    return studio.shell(
        """session.refresh().then(({map}) => [map.style, map.camera, map.behaviour,
          core.datasets.map(({id, version}) => [id, version]), session.history.steps.length])"""
    )


@pytest.mark.slow
def test_a_gallery_map_is_drawn_from_a_table_of_ones_own(studio):
    page = studio.page
    draw_places(studio)
    studio.value("timeline.set('dots', 'day'); timeline.show('2024-02-15')")
    page.get_by_role("button", name="Recipes").click()
    page.get_by_role("button", name="Show the code of A week of earthquakes").click()

    # It has the sample's name, and no depths.
    dialog = open_in_dialog(
        studio, "earthquakes.csv", "time,lat,lon,mag,place\n2016-08-24,42,13,6,A\n"
    )
    expect(dialog).to_contain_text("earthquakes.csv has no column for “depth”.")
    before = whole_map(studio)
    dialog.get_by_role("button", name="Run recipe").click()
    expect(page.locator(".notice.error")).to_contain_text('has no column "depth"')
    eventually(lambda: whole_map(studio) == before)
    expect(stage(studio).get_by_role("slider")).to_have_attribute("aria-valuetext", "≤ 2024-02-15")

    reached(page.get_by_role("button", name="Back to the recipe")).click()
    open_in_dialog(studio, "terremoti.csv", ITALY)
    expect(dialog.get_by_label("Column for depth")).to_have_value("Profondità (km)")
    dialog.get_by_label("Source line").fill("Fonte: INGV")
    dialog.get_by_role("button", name="Run recipe").click()
    expect(page.locator(".notice")).to_contain_text(["Data: terremoti.csv"])
    expect(page.locator(".notice.error")).to_have_count(0)
    drawn = "map.queryRenderedFeatures({layers: ['quakes']}).map(f => f.properties.mag)"
    assert sorted(set(studio.value(f"return {drawn}"))) == [3.1, 4.2, 6]
    assert studio.value("return map.getZoom()") > 4
    said = stage(studio).locator(".words").text_content()
    assert "Fonte: INGV" in said and "3 events" in said
    assert "U.S." not in said and "A week" not in said


@pytest.mark.slow
def test_a_failing_step_changes_nothing_and_its_error_goes_with_the_next_edit(studio):
    page = studio.page
    draw_places(studio)
    studio.open("june.csv", "lat,lon,v\n45,0,12\n")
    studio.value("map.removeLayer('lakes')")
    studio.shell("session.undo()")
    before = whole_map(studio)
    switch = page.get_by_role("button", name="English / 中文")
    studio.pick("places.recipe", RECIPE)
    page.get_by_role("button", name="Run recipe").click()
    error = page.locator(".notice.error")
    expect(error).to_contain_text('The check "two rows or more" is false.')
    eventually(lambda: whole_map(studio) == before)
    assert studio.shell("session.canRedo")
    key = stage(studio).get_by_role("button", name="Move legend").bounding_box()
    assert error.bounding_box()["y"] + error.bounding_box()["height"] < key["y"]
    switch.click()
    try:
        expect(error).to_contain_text(
            '“Check”停止\N{FULLWIDTH COLON}检查 "two rows or more" 未通过'
        )
        page.get_by_role("button", name="配方", exact=True).click()
        page.get_by_role("button", name="查看一周的地震的代码").click()
        expect(page.get_by_role("dialog").locator("h2, b, p")).not_to_contain_text(
            [re.compile("[a-z]")]
        )
        page.keyboard.press("Escape")
    finally:
        switch.click()
    studio.shell("core.run('Fail', 'null.x')")
    expect(error).to_have_count(1)
    studio.value("map.removeLayer('rivers')")
    expect(error).to_have_count(0)


@pytest.mark.slow
def test_a_view_that_was_written_for_other_data_gives_way(studio):
    studio.open("terremoti.csv", ITALY)
    recipe = RECIPE.replace(
        "//: step Draw", "//: step Look\nmap.jumpTo({center: [-150, 0], zoom: 4});\n//: step Draw"
    )
    recipe += "await check('drawn', () => map.queryRenderedFeatures({layers: ['dots']})[0]);"
    given = {"columns": {"v": "Magnitudo"}}
    replayed = studio.page.evaluate("given => studio.replay(...given)", [recipe, given])
    assert replayed.get("failure") is None
    assert replayed["notes"] == ["The view follows the data, and not the recipe."]


@pytest.mark.slow
def test_on_a_phone_a_recipe_gets_the_screen_and_most_of_the_map_shows(studio):
    page = studio.page
    page.set_viewport_size({"width": 390, "height": 720})
    try:
        frame = page.locator("main iframe")
        page.get_by_role("button", name="Recipes").click()
        page.get_by_role("button", name="Run A week of earthquakes").click()
        expect(page.get_by_text("A saved script drew this")).to_be_visible()
        for least, most in [(600, 0.2), (300, 0.35)]:
            size = frame.bounding_box()
            boxes = stage(studio).locator(".tabwire-grip, .tabwire-time").all()
            covered = sum(
                box["width"] * box["height"] for box in (one.bounding_box() for one in boxes)
            )
            assert size["height"] > least
            assert covered / (size["width"] * size["height"]) < most
            page.get_by_role("navigation").get_by_role("button", name="Chat").click()
            studio.shell("core.call('settle')")
    finally:
        page.set_viewport_size(VIEWPORT)


def test_a_missing_column_stops_a_recipe_and_leaves_the_map(studio):
    studio.open("june.csv", JUNE.replace(",v,", ",value,"))
    studio.value("map.removeLayer('lakes')")
    before = studio.style()
    failure = studio.page.evaluate("text => studio.replay(text)", RECIPE)["failure"]
    assert failure.startswith('Stopped at step 1 of 2, "Draw": june.csv has no column "v".')
    assert studio.style() == before


@pytest.mark.parametrize(
    "recipe",
    [GALLERY[0], *(pytest.param(path, marks=pytest.mark.slow) for path in GALLERY[1:])],
    ids=lambda path: path.stem,
)
def test_each_recipe_of_the_gallery_runs_and_passes_its_checks(studio, recipe):
    replayed = studio.page.evaluate("text => studio.replay(text)", recipe.read_text())
    assert replayed.get("failure") is None
    problems = [text for step in replayed["steps"] for text in step["report"]["problems"]]
    # Four counties of the sample have been merged or renamed since.
    assert [text for text in problems if "left out 4 rows" not in text] == []
    assert studio.value("return legend.get().length") > 0


def test_the_command_replays_with_no_model_and_stops_at_a_false_check(tmp_path):
    (tmp_path / "places.recipe").write_text(RECIPE)

    def replay(table, *more):
        (tmp_path / "june.csv").write_text(table)
        arguments = [
            "places.recipe",
            "--open",
            "june.csv",
            "--png",
            "out.png",
            "--png-size",
            "600x400",
            *more,
        ]
        return finished([*TABWIRE, "replay", *arguments], cwd=tmp_path)

    stopped = replay("\n".join(PLACES.splitlines()[:2]))
    assert stopped.returncode == 1
    assert 'step 2 of 2, "Check": The check "two rows or more" is false.' in stopped.stderr
    assert not (tmp_path / "out.png").exists()

    done = replay(JUNE.replace(",v,", ",value,"), "--column", "v=value")
    assert done.returncode == 0, done.stderr
    assert [json.loads(line)["label"] for line in done.stdout.splitlines()] == ["Draw", "Check"]
    drawn = picture((tmp_path / "out.png").read_bytes())
    assert drawn.size == (600, 400)
    assert count(drawn, lambda *color: color == (255, 0, 0)) > 600
