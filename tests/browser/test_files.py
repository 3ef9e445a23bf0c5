"""Each reader in the real worker, and the parts of the table view that put a reading right."""

import io
import subprocess
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.studio import reached

ROOT = Path(__file__).parents[2]
LONDON = pytest.approx([-0.1277, 51.5074], abs=1e-4)
FIRST_POINTS = """return Object.fromEntries(
  datasets.list().map((ds) => [ds.id, ds.objects()[0].geometry?.coordinates ?? null]))"""

_MAKE = """
import { writeFileSync } from "node:fs";
import * as make from "./tests/web/tables/gis-files.ts";
const grid = [[530034, 180381], [325899, 674002]], degrees = [[-0.1277, 51.5074], [0, 0]];
make.geoPackage(grid, 27700).then((gpkg) => {
  const files = { "a.gpkg": gpkg, "b.fgb": make.flatGeobuf(grid, 27700), "c.kml": make.kml(degrees),
    "d.parquet": make.geoParquet(grid, 27700), "e.shp": make.shp(degrees), "e.dbf": make.dbf() };
  for (const [name, file] of Object.entries(files)) writeFileSync(name, file);
});
"""


@pytest.fixture
def gis_folder(tmp_path):
    """The files that the unit tests make, by the same code."""
    script, folder = tmp_path / "make.cjs", tmp_path / "maps"
    folder.mkdir()
    bundle = ["npx", "esbuild", "--bundle", "--platform=node", f"--outfile={script}"]
    subprocess.run([*bundle, "--log-level=error"], input=_MAKE, text=True, cwd=ROOT, check=True)
    subprocess.run(["node", script], cwd=folder, check=True)
    return folder


def test_a_folder_of_every_format_opens_in_the_worker_as_one_step(studio, gis_folder):
    (gis_folder / "f.html").write_text("<table><tr><th>lon<th>lat<tr><td>-0.1277<td>51.5074")
    ewkb = "0101000020346C000000000000E42C204100000000E8040641"
    (gis_folder / "g.csv").write_text(f"k,geom\nA,{ewkb}")
    with studio.page.expect_file_chooser() as chooser:
        studio.page.get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(gis_folder)
    expect(studio.page.locator(".dataset")).to_have_count(7)
    assert studio.value(FIRST_POINTS) == dict.fromkeys("abcdefg", LONDON)
    studio.shell("session.undo()")
    expect(studio.page.locator(".dataset")).to_have_count(0)


def test_the_table_view_takes_a_system_keeps_footnotes_and_saves_a_workbook(studio):
    text = "<b>Wells</b>\nname,easting,northing,depth\n=A1,530034,180381,-999\nB,530040,180390,4 p"
    studio.open("wells.csv", text)
    studio.page.get_by_role("button", name="View table").click()
    dialog = studio.page.get_by_role("dialog")
    expect(dialog).to_contain_text("name their coordinate system")
    captions = dialog.get_by_role("list", name="Titles, footnotes and flags")
    expect(captions.get_by_role("listitem")).to_contain_text(["<b>Wells</b>", 'flag "p" is in'])

    system = dialog.get_by_label("Coordinate system")
    system.fill("british national")
    expect(dialog.locator("datalist option").first).to_have_attribute("value", "EPSG:27700")
    system.fill("EPSG:27700")
    system.press("Enter")
    expect(dialog.get_by_role("status")).to_contain_text("Points: 2")
    assert studio.value(FIRST_POINTS) == {"wells": LONDON}
    dialog.get_by_label("Numbers as written").check()
    expect(dialog.locator("tbody tr").first).to_contain_text("-999")
    dialog.get_by_role("button", name="Close").click()

    studio.page.get_by_role("button", name="Export").click()
    with studio.page.expect_download() as download:
        studio.page.get_by_role("button", name="Excel").click()
    with zipfile.ZipFile(io.BytesIO(Path(download.value.path()).read_bytes())) as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert "=A1" in sheet
    assert "POINT (-0.1277" in sheet
    assert "<f" not in sheet


def test_a_refused_file_is_tried_again_with_options(studio):
    studio.pick("pipes.csv", 'size,n\n"12 inch,1\n6 inch,2\n')
    reached(studio.page.get_by_role("button", name="Try with options")).click()
    studio.page.get_by_label("Quotation marks are plain text").check()
    studio.page.get_by_role("button", name="Try again").click()
    expect(studio.page.get_by_role("dialog").get_by_role("status")).to_contain_text("2 rows")
