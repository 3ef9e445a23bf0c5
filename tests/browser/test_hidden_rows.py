"""An export holds what its reader can get to see, and nothing else."""

import base64
import gzip
import io
import json
import random
import re
import zipfile
from xml.etree import ElementTree

import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageFilter
from playwright.sync_api import expect

from tests.browser.test_export import exported
from tests.support.finished import differing, stage
from tests.support.studio import count, picture

CELL = re.compile(r"(?:Name|Note|Code|Kind)\d+x|(?<![\d.])8765\d\d(?!\d)")
ROWS = [
    {
        "name": f"Name{row}x",
        "note": f"Note{row}x",
        "code": f"Code{row}x",
        "kind": f"Kind{row % 5}x",
        "pay": 876500 + row,
        "year": 2001 + row % 3 if row % 7 else None,
        "lon": round(-29.1234 + 22 * (row % 4), 4),
        "lat": round(5.4321 + 20 * (row // 4), 4),
    }
    for row in range(12)
]
CSV = "\n".join(
    ",".join(str(cell or "") for cell in cells) for cells in [ROWS[0], *map(dict.values, ROWS)]
)
POINTS = {
    "type": "FeatureCollection",
    "features": [
        {
            "type": "Feature",
            "id": at,
            "properties": row,
            "geometry": {"type": "Point", "coordinates": [row["lon"], row["lat"]]},
        }
        for at, row in enumerate(ROWS)
    ],
}
VIEW = "map.jumpTo({center: [-6, 28], zoom: 1.6});"
COLORS = [part for at in range(5) for part in (f"Kind{at}x", f"hsl({at * 70},90%,40%)")]
LABELS = {"text-field": ["get", "name"], "text-allow-overlap": True, "text-offset": [0, 1.5]}
LOOKS = [
    ({"paint": {"circle-color": ["match", ["get", "kind"], *COLORS, "#000"]}}, ["kind"]),
    ({"paint": {"circle-radius": ["-", ["get", "pay"], 876496]}}, ["pay"]),
    ({"type": "symbol", "layout": {**LABELS, "text-font": ["Noto Sans Regular"]}}, ["name"]),
    ({"layout": {"visibility": "none"}, "paint": {"circle-blur": ["length", ["get", "code"]]}}, []),
]


def condition(dice):
    """A filter, and the same as a test of a row's number and a zoom."""
    at = dice.randrange(12)
    one, east = ROWS[at], dice.choice([0, 25])
    box = {
        "type": "Polygon",
        "coordinates": [[[-60, 0], [east, 0], [east, 60], [-60, 60], [-60, 0]]],
    }
    return dice.choice(
        [
            (["!=", ["get", "name"], one["name"]], lambda row, _: row != at),
            (["!=", ["get", "code"], one["code"]], lambda row, _: row != at),
            (["!=", ["get", "kind"], one["kind"]], lambda row, _: row % 5 != at % 5),
            (["<=", ["get", "pay"], one["pay"]], lambda row, _: row <= at),
            ([">=", ["id"], at], lambda row, _: row >= at),
            (["within", box], lambda row, _: ROWS[row]["lon"] < east),
            (
                ["step", ["zoom"], ["<", ["id"], at], 5, ["==", ["get", "code"], "Code11x"]],
                lambda row, zoom: row < at if zoom < 5 else row == 11,
            ),
        ]
    )


class RandomMap:
    """A map in the studio, and what it shows, worked out here without the studio's help."""

    def __init__(self, studio, seed):
        dice = random.Random(seed)
        is_table, self.is_timed, is_projected = seed % 3 > 0, seed % 3 == 2, seed % 4 == 3
        studio.open("rows.csv", CSV)
        inline = json.dumps({"type": "geojson", "data": POINTS})
        source = 'datasets.get("rows").source()' if is_table else inline
        code = [VIEW, f'map.addSource("s", {source});', f'map.addSource("spare", {source});']
        self.layers = []
        for at, (look, columns) in enumerate([LOOKS[0], *dice.sample(LOOKS[1:], 2)]):
            filters, tests = zip(*(condition(dice) for _ in range(2)), strict=True)
            layer = {"id": f"l{at}", "type": "circle", "source": "s", "filter": ["all", *filters]}
            layer |= look | ({"source-layer": "data"} if is_table else {})
            tooltip = dice.choice([[], ["note"]])
            code += [f"map.addLayer({json.dumps(layer)});", f"tooltips.set('l{at}', {tooltip});"]
            if columns:
                self.layers.append((tests, columns, tooltip))
        if self.is_timed:
            code.append("timeline.set('s', 'year', {years: 1}); timeline.show(2002);")
        if is_projected:
            code.append(f"await geo.project('equal-earth'); {VIEW}")
        studio.value("\n".join(code))

    def shown(self, zooms, years, with_tooltips=True):
        """The cells that show, and the places."""
        cells, places = set(), set()
        for tests, columns, tooltip in self.layers:
            for at, row in enumerate(ROWS):
                passes = any(all(test(at, zoom) for test in tests) for zoom in zooms)
                if passes and (not self.is_timed or row["year"] in years):
                    cells |= {str(row[name]) for name in columns + tooltip * with_tooltips}
                    places.add((row["lon"], row["lat"]))
        return cells, places


def page_text(html):
    payload = re.search(rb'id="contents">([^<]*)', html)[1]
    files = zipfile.ZipFile(io.BytesIO(base64.b64decode(payload)))
    own = [name for name in files.namelist() if not name.startswith(("fonts/", "basemap/", "mapl"))]
    parts = [(gzip.decompress if name.endswith(".gz") else bytes)(files.read(name)) for name in own]
    return b"\n".join(parts).decode(errors="replace")


def page_of(studio):
    return base64.b64decode(studio.page.evaluate("studio.page()")["base64"])


def style_of(studio):
    files = studio.page.evaluate("studio.style('map.json')")
    own = [file for file in files if not re.search("/(basemap|fonts)/", file["path"])]
    return "\n".join(base64.b64decode(file["base64"]).decode(errors="replace") for file in own)


def held(text):
    places = re.findall(r"(-?\d+\.(?:1234|8766))\d*,\s*(\d+\.4321)", text)
    return set(CELL.findall(text)), {(float(lon), float(lat)) for lon, lat in places}


def assert_same_marks(one, other):
    """A dataset's tiles round a place otherwise than GeoJSON's, which only moves an edge."""
    differs = ImageChops.difference(one, other).convert("L").point(lambda level: 255 * (level > 31))
    assert differs.filter(ImageFilter.MinFilter(3)).getbbox() is None
    assert differing(one, other) < 0.002


def assert_page_is_alike(studio, html, context, tmp_path):
    ours = studio.pixels()
    (tmp_path / "map.html").write_bytes(html)
    page = context.new_page()
    page.set_viewport_size({"width": ours.width, "height": ours.height})
    page.goto((tmp_path / "map.html").as_uri())
    expect(page.locator("#map")).to_have_attribute("aria-busy", "false")
    assert_same_marks(ours, picture(page.screenshot()))
    for part in (".words", ".tabwire-time:visible"):
        theirs = page.locator(part).all_text_contents()
        assert theirs == stage(studio).locator(part).all_text_contents()


SEEDS = [0, 11, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 11))]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_filtered_map_leaves_with_all_that_shows_and_no_more(
    studio, context, tmp_path, seed
):
    drawn = RandomMap(studio, seed)
    reachable = drawn.shown([0, 9], [2001, 2002, 2003])
    html = page_of(studio)
    assert held(page_text(html)) == reachable
    assert_page_is_alike(studio, html, context, tmp_path)

    style = style_of(studio)
    assert held(style) == drawn.shown([0, 9], [2002])

    # A picture has the labels of the moment, and the legend.
    words = set(CELL.findall(stage(studio).locator(".words").text_content()))
    cells, _ = drawn.shown([1], [2002], with_tooltips=False)
    labels = {cell for cell in cells if cell.startswith("Name")}
    assert words == {cell for cell in reachable[0] if cell.startswith("Kind")}
    svg, pdf = map(
        base64.b64decode, studio.page.evaluate("studio.vectors(['svg', 'pdf'])")["files"]
    )
    assert set(CELL.findall(re.sub(r'base64,[^")]*', "", svg.decode()))) == labels | words
    printed = pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()
    assert set(CELL.findall(printed + pdf.decode("latin-1"))) == labels | words
    png = base64.b64decode(studio.page.evaluate("studio.png()").split(",")[1])
    assert not re.search(b"tEXt|iTXt|zTXt|eXIf", png[: png.index(b"IDAT")])

    def marks():
        url = studio.page.evaluate("studio.png({contents: 'data', width: 600, height: 500})")
        clear = Image.open(io.BytesIO(base64.b64decode(url.split(",")[1])))
        return Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear).convert("RGB")

    before = marks()
    studio.open("map.json", style)
    assert_same_marks(before, marks())


def test_in_a_projection_a_page_holds_the_rows_that_within_lets_through(studio, context, tmp_path):
    box = {"type": "Polygon", "coordinates": [[[-60, 0], [0, 0], [0, 30], [-60, 30], [-60, 0]]]}
    layer = {**LOOKS[2][0], "id": "names", "source": "s", "filter": ["within", box]}
    shown = studio.value(f"""map.addSource("s", {{type: "geojson", data: {json.dumps(POINTS)}}});
      map.addLayer({json.dumps(layer)});
      await geo.project("equal-earth", {{center: 60}}); {VIEW}
      await map.once("idle");
      return map.queryRenderedFeatures({{layers: ["names"]}}).map(one => one.properties.name);""")
    html = page_of(studio)
    assert (
        held(page_text(html))[0]
        == set(shown)
        == {row["name"] for row in ROWS if row["lon"] < 0 and row["lat"] < 30}
    )
    assert_page_is_alike(studio, html, context, tmp_path)


def test_a_drawing_its_chart_and_its_recipe_tell_of_no_hidden_row(studio):
    studio.open("rows.csv", CSV)
    studio.value("""await geo.draw("rows", {color: "kind", size: 6, tooltip: ["name"]});
      map.setFilter("rows", ["all", ["!=", ["get", "kind"], "Kind1x"], ["<", ["get", "lat"], 10]]);
      await charts.set("bars", {data: {name: "rows"}, mark: {type: "bar", color: "#0f0"},
        transform: [{filter: "datum.name != 'Name6x'"}],
        encoding: {x: {field: "year", type: "ordinal"}, y: {field: "pay", type: "quantitative"},
          detail: {field: "code"}, description: {field: "note"}}});""")
    shown = {f"{column}{row}x" for column in ("Name", "Kind") for row in (0, 2, 3)}
    assert held(page_text(exported(studio, "Save HTML")))[0] == shown
    style = zipfile.ZipFile(io.BytesIO(exported(studio, "Save style"))).read("style.json")
    assert held(style.decode())[0] == shown

    studio.page.get_by_role("button", name="Recipes").click()
    studio.page.get_by_role("button", name="This map's recipe").click()
    with studio.page.expect_download() as download:
        studio.page.get_by_role("button", name="Save recipe").click()
    studio.page.keyboard.press("Escape")
    # What the code itself spells out, and needs to hide the same rows again.
    assert held(download.value.path().read_text()) == ({"Kind1x", "Name6x"}, set())

    def bars():
        return count(studio.pixels(), lambda *color: color == (0, 255, 0))

    drawn = bars()
    studio.value("charts.remove('bars')")
    studio.open("style.json", style)
    assert bars() == drawn > 1000


def test_a_chart_in_a_style_is_only_shapes_and_text(studio):
    svg = """<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40" onload="window.ran=1">
      <image href="data:," onerror="window.ran=1"/><text y="20" fill="red">Kept</text></svg>"""
    spec = {"usermeta": {"tabwire:picture": {"format": 1, "svg": svg}}}
    settings = {"format": 1, "annotations": [{"id": "c", "type": "chart", "spec": spec}]}
    style = {"version": 8, "sources": {}, "layers": [], "metadata": {"tabwire:publish": settings}}
    studio.open("chart.json", json.dumps(style))
    [drawing] = studio.page.evaluate("studio.vectors(['svg'])")["files"]
    assert b">Kept<" in base64.b64decode(drawing)
    assert "window.ran" not in style_of(studio)


def test_an_opened_style_keeps_its_layers_and_filters_and_loses_the_hidden_rows(studio):
    layers = [
        {"id": "on", "type": "circle", "source": "s", "filter": ["==", "kind", "Kind1x"]},
        {"id": "off", "type": "circle", "source": "s", "filter": ["has", "pay"], **LOOKS[3][0]},
        {"id": "other", "type": "circle", "source": "t", **LOOKS[3][0]},
    ]
    address = (
        f"data:application/json;base64,{base64.b64encode(json.dumps(POINTS).encode()).decode()}"
    )
    sources = {"s": {"type": "geojson", "data": POINTS}, "t": {"type": "geojson", "data": address}}
    studio.open("mine.json", json.dumps({"version": 8, "sources": sources, "layers": layers}))
    text = style_of(studio)
    saved = json.loads(text)
    assert saved["layers"] == layers
    assert [len(source["data"]["features"]) for source in saved["sources"].values()] == [3, 0]
    assert held(text)[0] == {"Kind1x"}


def test_clusters_count_the_same_in_a_page(studio, context, tmp_path):
    source = {"type": "geojson", "data": POINTS, "cluster": True, "clusterRadius": 75}
    source["filter"] = ["!=", ["get", "code"], "Code0x"]
    labels = {**LOOKS[2][0], "source": "s"}
    counts = {**labels["layout"], "text-field": "{point_count}"}
    named = ["all", ["!", ["has", "point_count"]], [">", ["get", "pay"], 876508]]
    layers = [
        {**labels, "id": "counts", "filter": ["has", "point_count"], "layout": counts},
        {**labels, "id": "names", "filter": named},
    ]
    adding = f"for (const layer of {json.dumps(layers)}) map.addLayer(layer);"
    studio.value(f"{VIEW} map.addSource('s', {json.dumps(source)}); {adding}")
    assert studio.value("return map.queryRenderedFeatures({layers: ['counts']}).length") > 0
    html = page_of(studio)
    cells, places = held(page_text(html))
    assert (cells, len(places)) == ({"Name9x", "Name10x", "Name11x"}, 11)
    assert_page_is_alike(studio, html, context, tmp_path)


def test_a_drawing_holds_no_text_that_is_clear_or_off_the_page(studio):
    layer = {**LOOKS[2][0], "id": "names", "source": "s"}
    layer["paint"] = {"text-color": ["match", ["get", "name"], "Name1x", "transparent", "red"]}
    studio.value(f"""{VIEW} map.addSource("s", {{type: "geojson", data: {json.dumps(POINTS)}}});
      map.addLayer({json.dumps(layer)});
      legend.set({{hidden: true}});
      annotations.set("far", {{type: "marker", at: [150, -60], text: "Note0x"}});""")
    [svg] = studio.page.evaluate("studio.vectors(['svg'])")["files"]
    texts = "".join(ElementTree.fromstring(base64.b64decode(svg)).itertext())
    assert set(CELL.findall(texts)) == {row["name"] for row in ROWS} - {"Name1x"}
