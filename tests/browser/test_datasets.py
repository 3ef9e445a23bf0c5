"""Tables in the real studio: the worker, the tiles in the pixels, and the two views."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.studio import VIEWPORT, count, reached

SAMPLES = Path(__file__).parents[2] / "sample_data"


def is_red(red, green, blue):
    return red > 200 and green < 60 and blue < 60


DRAW_CROWD = """map.jumpTo({center: [0, 0], zoom: 0});
map.addSource("crowd", datasets.get("crowd").source());
map.addLayer({id: "crowd", type: "circle", source: "crowd", "source-layer": "data",
  paint: {"circle-color": "red", "circle-radius": 1}})"""


def crowd(rows):
    """Points across the tropics. Only one row in 10,000 has the top value."""
    lines = (
        f"{i * 0.618034 % 1 * 200 - 100:.4f},{i * 0.414214 % 1 * 40 - 20:.4f},{i % 10_000}"
        for i in range(rows)
    )
    return "lon,lat,v\n" + "\n".join(lines)


def view(studio):
    studio.page.get_by_role("button", name="View table").click()
    return studio.page.get_by_role("dialog")


def cells(dialog, row):
    return dialog.locator("tbody tr").nth(row).get_by_role("cell")


def test_a_join_a_place_and_turf_load_in_the_stage_and_draw(studio):
    studio.open("rates.csv", (SAMPLES / "unemployment.csv").read_bytes())
    matched, km = studio.value("""
        const counties = await datasets.get("rates").join("us-counties");
        map.addSource("counties", counties.source());
        map.addLayer({id: "counties", type: "fill", source: "counties", "source-layer": "data",
          paint: {"fill-color": geo.colors(counties, "rate", {ramp: ["blue", "red"]})}});
        map.fitBounds(geo.place("United States").bounds, {animate: false});
        return [counties.matched, geo.turf.distance(geo.place("Paris").center, [2.35, 47.85])]""")
    assert matched > 3200
    assert 110 < km < 113
    assert count(studio.pixels(), is_red) > 2000


@pytest.mark.slow
def test_a_crowd_is_thinned_and_a_later_filter_still_finds_every_rare_row(studio):
    studio.open("crowd.csv", crowd(300_000))
    report = studio.run(DRAW_CROWD)
    assert any("thinned" in problem for problem in report.problems)
    assert count(studio.pixels(), is_red) > 5000
    studio.value("map.setFilter('crowd', ['==', ['get', 'v'], 9999])")
    drawn = "return new Set(map.queryRenderedFeatures({layers: ['crowd']}).map((f) => f.id)).size"
    assert studio.value(drawn) == 30
    assert len(str(studio.style())) < 40_000


def test_the_preview_names_a_doubt_and_reads_the_file_another_way(studio):
    text = "Towns\nname|lat|lon|v\nSão Brás|43,4|3,7|1.234\n"
    studio.open("towns.csv", text.encode("cp1252"))
    dialog = view(studio)
    expect(cells(dialog, 0)).to_have_text(["São Brás", "43.4", "3.7", "1234"])
    expect(dialog.get_by_label("Encoding")).to_have_value("windows-1252")
    expect(dialog.get_by_label("Header line")).to_have_value("2")
    expect(dialog).to_contain_text('Ambiguous in "v"')

    dialog.get_by_label("Numbers").select_option(".")
    dialog.get_by_label("Type of lon").select_option("text")
    expect(cells(dialog, 0)).to_have_text(["São Brás", "43.4", "3,7", "1.234"])
    dialog.get_by_label("Latitude").select_option("v")
    expect(dialog.get_by_role("status")).to_contain_text("Points: 1")
    assert studio.value("return geo.bounds(datasets.get('towns'))") == [3.7, 1.234, 3.7, 1.234]

    dialog.get_by_label("Header line").fill("9")
    dialog.get_by_label("Header line").press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("no rows")
    dialog.get_by_role("button", name="Guess again").click()
    expect(cells(dialog, 0)).to_have_text(["São Brás", "43.4", "3.7", "1234"])


@pytest.mark.parametrize("length", [1000, pytest.param(1_000_000, marks=pytest.mark.slow)])
def test_the_table_reaches_the_last_row_and_sorts(studio, length):
    rows = "".join(f"{i},{i * 7919 % (length + 3) if i else ''}\n" for i in range(length))
    studio.open("rows.csv", "n,v\n" + rows)
    dialog = view(studio)
    table = dialog.get_by_role("region", name="Rows")
    expect(table).to_contain_text("1 missing")
    expect(table.get_by_role("img", name="Histogram").first.locator("path")).to_be_visible()
    table.evaluate("table => table.scrollTo(0, table.scrollHeight)")
    expect(cells(dialog, -1).first).to_have_text(str(length - 1))
    table.press("ArrowUp")
    expect(cells(dialog, -1).first).to_have_text(str(length - 2))
    table.get_by_role("button", name="v", exact=True).click()
    expect(cells(dialog, 0).last).to_have_text("1")
    table.press("End")
    expect(cells(dialog, -1)).to_have_text(["0", ""])
    assert dialog.locator("tbody tr").count() < 40


def test_pasted_cells_become_a_table_and_their_markup_stays_text(studio):
    studio.page.get_by_role("button", name="Paste a table").click()
    studio.page.get_by_role("dialog").get_by_role("textbox").fill("<i>a</i>\tb\n<img src=x>\t2")
    studio.page.get_by_role("button", name="Add the table").click()
    dialog = view(studio)
    expect(cells(dialog, 0)).to_have_text(["<img src=x>", "2"])
    assert dialog.locator("img, i").count() == 0


def test_a_large_workbook_opens_in_the_worker_with_a_choice_of_sheet(studio):
    def sheet(rows):
        body = "".join(
            f'<row r="{i}"><c r="A{i}"><v>{i * 7}</v></c><c r="B{i}"><v>1</v></c></row>'
            for i in range(1, rows + 1)
        )
        return f"<worksheet><sheetData>{body}</sheetData></worksheet>"

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    sizes, file = {"Long": 20_000, "Short": 3}, io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        sheets = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sizes)
        links = "".join(
            f'<Relationship Id="{n}" Type="{kind}/worksheet" Target="{n}.xml"/>' for n in sizes
        )
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{sheets}</sheets></workbook>'
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, rows in sizes.items():
            book.writestr(f"xl/{name}.xml", sheet(rows))
    studio.open("book.xlsx", file.getvalue())
    dialog = view(studio)
    expect(dialog.get_by_role("status")).to_contain_text("20,000 rows")
    dialog.get_by_label("Sheet").select_option("Short")
    expect(dialog.get_by_role("status")).to_contain_text("3 rows")


def test_cancelling_and_a_cut_off_file_leave_the_open_work_untouched(studio):
    studio.open("kept.csv", "a,b\n1,2\n")
    # Cancelled at the first sign of progress, so that the test does not race the reader.
    notes = studio.shell("""(() => {
        const cancel = () => core.notices.find(({kind}) => kind === "busy").action.act();
        core.addEventListener("stage:progress", cancel, {once: true});
        const file = new File(["a,b\\n", "1.5,x\\n".repeat(9e6)], "long.csv");
        return studio.open([file]);
    })()""")
    assert notes == []
    studio.pick("cut.csv", 'a,b\n1,"half')
    expect(studio.page.get_by_role("alert")).to_contain_text("cut off")
    assert studio.value("return datasets.list().map((ds) => ds.id)") == ["kept"]


def test_a_table_that_was_taken_for_prose_can_be_opened_anyway(studio):
    studio.pick("said.csv", "remark\nThe road was closed today.\nWater came up to the door.\n")
    expect(studio.page.get_by_role("alert")).to_contain_text("running text")
    reached(studio.page.get_by_role("button", name="Open anyway")).click()
    dialog = studio.page.get_by_role("dialog")
    expect(cells(dialog, 0)).to_have_text(["remark"])
    studio.value("datasets.add('copy', datasets.get('said').objects())")
    dialog.get_by_label("Header line").fill("1")
    dialog.get_by_label("Header line").press("Enter")
    expect(cells(dialog, 0)).to_have_text(["The road was closed today."])
    expect(dialog).to_contain_text('"copy" keeps the values from before')


def test_every_tab_and_a_new_file_are_in_sight_on_a_phone(studio):
    rail = studio.page.get_by_role("navigation", name="Panels")
    try:
        studio.page.set_viewport_size({"width": 740, "height": 360})
        rail.hover()
        studio.page.mouse.wheel(0, 500)
        expect(rail.get_by_role("button").last).to_be_in_viewport()
        studio.page.set_viewport_size({"width": 360, "height": 740})
        spilling = "rail => [...rail.children].filter((tab) => tab.scrollWidth > tab.clientWidth)"
        assert rail.evaluate(spilling) == []
        for name in "abc":
            studio.shell("studio.open([new File(['x,v\\nA,1'], argument)])", name)
        expect(studio.page.get_by_role("region", name="c", exact=True)).to_be_in_viewport(ratio=0.9)
    finally:
        studio.page.set_viewport_size(VIEWPORT)


def test_a_dataset_describes_itself_in_real_names(studio):
    text, members = studio.value(
        """const ds = datasets.add("made", [{a: 1}]);
        return [describe(ds), Object.getOwnPropertyNames(Object.getPrototypeOf(ds)).slice(1)];"""
    )
    assert text.startswith("Dataset\n  column(name)")
    assert [name for name in members if f"\n  {name}" not in text] == []
    assert "list(" in studio.value("describe(datasets)")
    assert not re.search(r"\w\([a-z](, ?[a-z])*\)$", studio.value("describe(geo)"), re.MULTILINE)


def test_the_person_is_told_the_share_that_is_drawn_until_all_rows_are(studio):
    studio.open("crowd.csv", crowd(120_000))
    studio.value(DRAW_CROWD)
    note = studio.page.frame_locator("main iframe").locator(".map-note")
    expect(note).to_have_text("crowd.csv: about 33% of the rows are drawn at this zoom.")
    assert "about 1 row in 3 is drawn" in studio.shell("session.overview()")["context"]
    studio.value("map.setZoom(7)")
    expect(note).to_be_hidden()


@pytest.mark.slow
def test_squares_that_are_smaller_than_a_pixel_cover_their_ground(studio):
    studio.value(
        """const squares = Array.from({length: 40_000}, (_, at) => {
          const [x, y] = [at % 200 / 20, Math.floor(at / 200) / 20];
          const ring = [[x, y], [x + 0.05, y], [x + 0.05, y + 0.05], [x, y + 0.05], [x, y]];
          return {type: "Polygon", coordinates: [ring]};
        });
        map.addLayer({id: "grid", type: "fill", "source-layer": "data",
          paint: {"fill-color": "red"}, source: datasets.add("grid", squares).source()});"""
    )
    for zoom in (2, 3.5, 4):
        corners = f"""map.jumpTo({{center: [5, 5], zoom: {zoom}}});
        const corners = [[0.3, 9.7], [9.7, 0.3]].map((at) => map.project(at));
        return corners.flatMap(({{x, y}}) => [x, y])"""
        box = studio.value(corners)
        inside = studio.pixels().crop(box)
        assert count(inside, is_red) == inside.width * inside.height > 2500


def test_a_large_export_can_be_cancelled_and_then_holds_every_row(studio):
    studio.open("crowd.csv", crowd(120_000))
    studio.value(DRAW_CROWD)
    page = studio.page
    page.get_by_role("button", name="Export", exact=True).click()
    studio.shell(
        """void core.addEventListener("stage:exporting",
          () => document.querySelector(".said button").click(), {once: true})"""
    )
    page.get_by_role("button", name="Save style").click()
    expect(page.locator(".said")).to_have_text("Cancelled.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save style").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        features = json.loads(archive.read("style-files/data/1-crowd.geojson"))["features"]
    assert [feature["id"] for feature in features] == list(range(120_000))
