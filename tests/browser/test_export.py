"""What leaves the studio, compared with what the studio shows."""

import base64
import csv
import gzip
import io
import json
import re
import subprocess
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.finished import MARKUP, differing, draw_places, on_screen
from tests.support.server import eventually
from tests.support.sites import ROOT
from tests.support.studio import count, picture

ICONS = """map.addLayer({id: "icons", type: "symbol", source: "places", "source-layer": "data",
  layout: {"icon-image": "square", "icon-size": 3, "icon-offset": [0, 20]},
  paint: {"icon-color": "#f0f"}});"""
TOWER = """map.setProjection({type: "globe"});
map.jumpTo({pitch: 30});
map.addSource("block", {type: "geojson", data: geo.turf.bboxPolygon([-30, 10, -15, 25])});
map.addLayer({id: "block", type: "fill-extrusion", source: "block",
  paint: {"fill-extrusion-height": 1e6, "fill-extrusion-color": "#ff0"}});"""


def exported(studio, button, fields=None):
    page = studio.page
    page.get_by_role("button", name="Export", exact=True).click()
    for label, value in (fields or {}).items():
        page.get_by_role("dialog").get_by_label(label).fill(value)
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    page.keyboard.press("Escape")
    return download.value.path().read_bytes()


def png(studio, **options):
    url = studio.page.evaluate("options => studio.png(options)", options)
    return Image.open(io.BytesIO(base64.b64decode(url.split(",")[1])))


def red(r, g, b):
    return (r, g, b) == (255, 0, 0)


def test_a_png_is_drawn_at_its_size_and_not_stretched(studio):
    draw_places(studio, finished=True)
    small = png(studio).convert("RGB")
    # The live map has buttons, and its credits are links, which shifts what stands above them.
    middle = (0, 0, small.width - 50, small.height // 2)
    eventually(lambda: differing(small.crop(middle), studio.pixels().crop(middle)) < 0.002)
    large = picture(exported(studio, "Save PNG", {"Pixel ratio": "2"}))
    assert large.size == (small.width * 2, small.height * 2)
    assert differing(large.resize(small.size, Image.Resampling.BOX), small) < 0.03

    # Stretching would double the width of a circle's soft edge too.
    x, y = on_screen(studio)[0]
    dot = large.crop((2 * x - 32, 2 * y - 32, 2 * x + 32, 2 * y + 32))
    solid, soft = count(dot, red), count(dot, lambda r, g, b: r - g > 40 and not red(r, g, b))
    assert solid > 2200 > 10 * soft


def test_the_data_alone_is_clear_the_basemap_alone_is_bare_and_too_large_is_refused(studio):
    draw_places(studio, finished=True)
    first = on_screen(studio)[0]
    data = png(studio, contents="data")
    assert data.getpixel(first) == (255, 0, 0, 255)
    assert data.getpixel((first[0], first[1] - 30))[3] == 0
    basemap = png(studio, contents="basemap", width=300, height=300).convert("RGB")
    assert count(basemap, red) == 0 < count(basemap, lambda *color: color == (0xC9, 0xDD, 0xE8))
    with pytest.raises(Exception, match=r"40000 . 400 pixels is more than this graphics card"):
        png(studio, width=10_000, height=100, ratio=4)


def test_the_picture_goes_to_the_clipboard(studio):
    page = studio.page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Export", exact=True).click()
    page.get_by_label("Pixel ratio").fill("1")
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    width = page.evaluate(
        """navigator.clipboard.read().then(([item]) => item.getType("image/png"))
          .then(createImageBitmap).then(image => image.width)"""
    )
    assert width == page.locator("main").bounding_box()["width"]

    page.evaluate(
        """async () => {
          await navigator.clipboard.writeText("mine");
          const press = (name) => [...document.querySelectorAll("export-form button")]
            .find((button) => button.textContent === name).click();
          press("Copy");
          await document.querySelector("export-form").updateComplete;
          press("Cancel");
        }"""
    )
    expect(page.locator(".said")).to_have_text("Cancelled.")
    assert page.evaluate("navigator.clipboard.readText()") == "mine"


@pytest.mark.slow
def test_the_style_is_valid_and_stock_maplibre_draws_the_same(studio, site, context, tmp_path):
    draw_places(studio)
    studio.value(f"{ICONS}{TOWER}legend.set({{hidden: true}}); timeline.set('dots', 'day')")
    studio.value("timeline.show('2024-02-15')")
    saved = exported(studio, "Save style", {"The web folder": f"{site.url}/out"})
    zipfile.ZipFile(io.BytesIO(saved)).extractall(tmp_path)
    text = (tmp_path / "style.json").read_text()
    assert "tabwire://" not in text
    assert studio.server.url not in text
    validator = ROOT / "node_modules/.bin/gl-style-validate"
    subprocess.run([validator, tmp_path / "style.json"], check=True)

    ours = studio.pixels()
    site.folders["/out/"] = tmp_path
    page = context.new_page()
    page.set_viewport_size({"width": ours.width, "height": ours.height})
    page.goto(f"{site.url}/stock.html?style=/out/style.json")
    page.wait_for_function("() => window.drawn")
    stock = picture(page.screenshot())
    # Without the buttons, the slider and the credits.
    middle = (0, 0, ours.width - 50, ours.height - 90)
    assert differing(ours.crop(middle), stock.crop(middle)) < 0.01
    for test in (red, lambda *c: c == (255, 0, 255), lambda r, g, b: r > 150 < g and b < 50):
        assert count(stock, test) == pytest.approx(count(ours, test), rel=0.05)
        assert count(stock, test) > 300
    assert count(stock, lambda *color: color == (0, 0, 255)) == 0


def test_an_edit_survives_export_and_opening_again(studio):
    studio.value("map.setPaintProperty('water', 'fill-color', '#ff0000')")
    [style, *others] = studio.page.evaluate("studio.style('red.json')")
    assert "red-files/basemap/land.geojson" in [file["path"] for file in others]
    edited = studio.style()
    studio.shell("session.undo()")
    studio.open("red.json", base64.b64decode(style["base64"]))
    assert studio.style()["layers"] == edited["layers"]
    assert count(studio.pixels(), red) > 50_000


def test_a_foreign_style_is_saved_as_it_came_apart_from_the_edit(studio):
    style = {"version": 8, "id": "theirs", "metadata": {"x": 1}, "sources": {}}
    style["layers"] = [{"id": "a", "type": "background", "paint": {"background-color": "red"}}]
    studio.open("theirs.json", json.dumps(style))
    studio.value("map.setPaintProperty('a', 'background-color', 'blue')")
    style["layers"][0]["paint"]["background-color"] = "blue"
    assert json.loads(exported(studio, "Save style")) == style


def test_the_html_file_shows_the_same_map_from_disk_with_no_network(studio, context, tmp_path):
    draw_places(studio, finished=True)
    studio.value(ICONS + TOWER)
    html = exported(studio, "Save HTML")
    (tmp_path / "map.html").write_bytes(html)
    payload = re.search(rb'id="contents">([^<]*)', html)[1]
    contents = zipfile.ZipFile(io.BytesIO(base64.b64decode(payload)))
    names = [name for name in contents.namelist() if name.startswith("own/")]
    own = b"".join(gzip.decompress(contents.read(name)) for name in names if name.endswith(".gz"))
    own += b"".join(contents.read(name) for name in names)
    assert b"Alpha" in own
    assert b"private" not in own + contents.read("map.json")

    ours = studio.pixels()
    context.set_offline(True)
    page = context.new_page()
    page.set_viewport_size({"width": ours.width, "height": ours.height})
    heard = []
    page.on("dialog", lambda dialog: heard.append(dialog.message))
    page.on("pageerror", lambda error: heard.append(error))
    page.on("request", lambda r: r.url.startswith("http") and heard.append(r.url))
    page.goto((tmp_path / "map.html").as_uri())
    expect(page.locator("#map")).to_have_attribute("aria-busy", "false")
    assert differing(ours, picture(page.screenshot())) < 0.002

    page.mouse.move(*on_screen(studio)[1])
    expect(page.get_by_role("tooltip").locator("dd")).to_have_text([MARKUP, "b", "2024-02-01"])
    assert page.title() == MARKUP
    assert (heard, page.locator("img").count()) == ([], 0)


def test_a_derived_dataset_leaves_as_csv_and_geojson(studio):
    draw_places(studio)
    studio.value("datasets.add('high', datasets.get('places').filter(row => row.v > 25))")
    text = studio.shell("core.call('exportTable', 'high', 'csv').then(blob => blob.text())")
    [row] = csv.DictReader(io.StringIO(text))
    assert (row["name"], row["day"], row["v"]) == ("'=1+1", "2024-03-01", "30")
    features = json.loads(exported(studio, "GeoJSON"))["features"]
    assert [feature["properties"]["v"] for feature in features] == [10, 20, 30, None]
    assert features[0]["geometry"] == {"type": "Point", "coordinates": [-20, 45]}
