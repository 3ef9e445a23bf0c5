"""Projections, measured in the pixels that they draw."""

import json
import math

import pytest
from playwright.sync_api import expect

from tests.support.finished import differing
from tests.support.studio import count, picture

# Longitude, latitude, easting and northing, from PROJ 9.5.1 by way of pyproj's Transformer.
PROJ = {
    "EPSG:27700": [
        (-0.1276, 51.5072, 530043.2, 180358.2),
        (-3.1883, 55.9533, 325897.2, 674001.2),
        (-5.5371, 50.1186, 147247.7, 30272.9),
        (1.2974, 52.6309, 623243.6, 308787.5),
    ],
    "EPSG:3035": [
        (-9.1393, 38.7223, 2665519.2, 1946764.0),
        (24.9384, 60.1699, 5145297.9, 4206148.0),
        (23.7275, 37.9838, 5528419.4, 1764743.3),
        (-6.2603, 53.3498, 3248575.8, 3481177.7),
    ],
    "EPSG:2263": [
        (-74.0445, 40.6892, 971909.0, 190373.7),
        (-73.7781, 40.6413, 1045832.7, 172997.3),
        (-73.9262, 40.8296, 1004673.5, 241531.5),
        (-74.2502, 40.5022, 914668.6, 122341.1),
    ],
}
METRES = {"EPSG:27700": 1, "EPSG:3035": 1, "EPSG:2263": 1200 / 3937}
COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 0, 255)]
PAINT = json.dumps(
    ["match", ["get", "n"], *(x for n, c in enumerate(COLORS) for x in (n, f"rgb{c}")), "black"]
)
COUNTIES = """const codes = "02020 15001 72127 66010 06037 23003 12086 53033".split(" ");
const ds = await datasets.add("c", codes.map((fips) => ({fips}))).join("us-counties");
map.addSource("c", ds.source());
map.addLayer({id: "c", type: "fill", source: "c", "source-layer": "data",
  paint: {"fill-color": "red"}});
tooltips.set("c", ["fips"]);"""


def draw(studio, geometries, kind, paint, *, inline=False):
    features = [
        {"type": "Feature", "properties": {"n": n}, "geometry": geometry}
        for n, geometry in enumerate(geometries)
    ]
    data = json.dumps({"type": "FeatureCollection", "features": features})
    source = (
        f'{{type: "geojson", data: {data}}}' if inline else f'datasets.add("d", {data}).source()'
    )
    part = "" if inline else '"source-layer": "data",'
    studio.value(
        f"""map.addSource("d", {source});
        map.addLayer({{id: "d", type: "{kind}", source: "d", {part} paint: {{{paint}}}}});
        legend.set({{hidden: true}})"""
    )


def png(studio, **options):
    return picture(studio.page.evaluate("options => studio.png(options)", options))


def spots(image, color):
    data, width = image.tobytes(), image.width
    found = (at for at in range(len(data) // 3) if tuple(data[3 * at : 3 * at + 3]) == color)
    return [(at % width + 0.5, at // width + 0.5) for at in found]


def red(*color):
    return color == COLORS[0]


@pytest.mark.parametrize("inline", [False, True])
@pytest.mark.slow
def test_equal_areas_are_equal_in_the_pixels_of_equal_earth(studio, inline):
    def cell(west, south):
        """Forty degrees wide, and so high that it is 1/120 of the sphere."""
        north = math.degrees(math.asin(math.sin(math.radians(south)) + 0.15))
        ring = [[west, south], [west + 40, south], [west + 40, north], [west, north], [west, south]]
        return {"type": "Polygon", "coordinates": [ring]}

    # The second lies across the edge of a map of the Pacific, and the third across 180°.
    cells = [cell(10, -4), cell(-50, 56), cell(160, -50), cell(-120, 25)]
    draw(studio, cells, "fill", f'"fill-color": {PAINT}, "fill-antialias": false', inline=inline)
    for options in ("{}", '{center: "pacific"}'):
        assert studio.run(f'await geo.project("equal-earth", {options})').problems == []
        image = png(studio, width=1400, height=1400, ratio=1)
        areas = [count(image, lambda *color, own=own: color == own) for own in COLORS]
        assert min(areas) > 4000 and max(areas) / min(areas) < 1.03, areas
    across = [x for x, _ in spots(image, COLORS[1])]
    assert min(across) < 400 and max(across) > 1000 and not any(450 < x < 950 for x in across)


@pytest.mark.parametrize("code", PROJ)
def test_places_are_where_proj_puts_them(studio, code):
    places = PROJ[code]
    points = [{"type": "Point", "coordinates": place[:2]} for place in places]
    draw(studio, points, "circle", f'"circle-color": {PAINT}, "circle-radius": 5')
    zoom, pixels = studio.value(
        f"""await geo.project("{code}");
        return [map.getZoom(), {json.dumps(places)}.map(([lon, lat]) => map.project([lon, lat]))]"""
    )
    metres = 40_075_016.686 / (512 * 2**zoom)
    image = png(studio, ratio=1)
    for (*_, east, north), pixel, color in zip(places, pixels, COLORS, strict=True):
        drawn = ((pixel["x"] - pixels[0]["x"]) * metres, (pixels[0]["y"] - pixel["y"]) * metres)
        true = ((east - places[0][2]) * METRES[code], (north - places[0][3]) * METRES[code])
        assert math.dist(drawn, true) < 2
        dot = spots(image, color)
        middle = [sum(values) / len(dot) for values in zip(*dot, strict=True)]
        assert math.dist(middle, (pixel["x"], pixel["y"])) < 1


@pytest.mark.slow
def test_the_usa_has_its_insets_through_undo_reload_and_exports(fresh, context, tmp_path):
    fresh.value(COUNTIES)
    fresh.value(
        """annotations.set("i", {type: "inset", bounds: [-81, 25, -80, 26], place: "top-left"});
        annotations.set("l", {type: "locator", place: "bottom-left"})"""
    )
    mercator = png(fresh)
    report = fresh.run('return geo.project("auto")')
    assert report.value == "albers-usa"
    assert report.changes[0] == "projection: mercator → auto (albers-usa)"
    [problem] = report.problems
    assert "no place for 1 row" in problem
    found = """const places = [[-149.3, 61.15], [-155.5, 19.6], [-66.06, 18.4], [-118.2, 34.4]];
    return places.map((at) => {
      const {x, y} = map.project(at);
      const box = [[x - 1, y - 1], [x + 1, y + 1]];
      return map.queryRenderedFeatures(box, {layers: ["c"]})[0]?.properties.fips;
    })"""
    assert fresh.value(found) == ["02020", "15001", "72127", "06037"]
    hawaii = fresh.value("return map.project([-155.5, 19.6])")
    fresh.click_map(hawaii["x"], hawaii["y"])
    expect(fresh.page.frame_locator("main iframe").get_by_role("tooltip")).to_contain_text("15001")
    albers = png(fresh)

    fresh.shell("session.undo()")
    assert differing(png(fresh), mercator) < 0.002
    fresh.shell("session.redo()")
    assert fresh.run('await geo.project("equal-earth"); throw 1').error
    assert differing(png(fresh), albers) < 0.002
    fresh.reload()
    assert differing(png(fresh), albers) < 0.002

    [note] = fresh.shell("core.call('exportStyle', 's.json').then(({notes}) => notes)")
    assert "cannot carry the projection" in note
    fresh.page.get_by_role("button", name="Export", exact=True).click()
    with fresh.page.expect_download() as download:
        fresh.page.get_by_role("button", name="Save HTML", exact=True).click()
    download.value.save_as(tmp_path / "map.html")
    page = context.new_page()
    page.set_viewport_size({"width": albers.width, "height": albers.height})
    page.goto((tmp_path / "map.html").as_uri())
    expect(page.locator("#map")).to_have_attribute("aria-busy", "false")
    shown = picture(page.screenshot())
    assert count(shown, red) == pytest.approx(count(albers, red), rel=0.1)
    assert differing(shown, albers) < 0.03
    assert fresh.errors == []


def test_insets_and_the_north_arrow_follow_the_map_and_are_undone(studio):
    square = {"type": "Polygon", "coordinates": [[[9, 49], [11, 49], [11, 51], [9, 51], [9, 49]]]}
    far = {"type": "Point", "coordinates": [-170, -50]}
    draw(studio, [square, far], "fill", '"fill-color": "red"', inline=True)
    report = studio.run(
        """await geo.project("+proj=ortho +lat_0=90 +lon_0=100");
        map.jumpTo({center: [10, 70], zoom: 4});
        annotations.set("n", {type: "north", color: "#00f"});
        annotations.set("l", {type: "locator", color: "#f0f", place: "bottom-left"});
        annotations.set("i", {type: "inset", bounds: [8, 48, 12, 52], place: "top-left"})"""
    )
    assert [problem[:50] for problem in report.problems] == [
        'This projection has no place for 1 row of "d". "eq'
    ]
    image = png(studio, ratio=1)
    inset = spots(image, COLORS[0])
    assert len(inset) > 2000 and all(x < 200 and y < 200 for x, y in inset)
    assert count(image, lambda r, g, b: r > 220 and b > 220 and g < 110) > 5
    # Here the pole is to the right, so the arrow lies on its side.
    across, down = zip(*spots(image, COLORS[2]), strict=True)
    assert max(across) - min(across) > 1.5 * (max(down) - min(down))

    studio.value('map.setPaintProperty("d", "fill-color", "#0f0")')
    assert len(spots(studio.pixels(), COLORS[1])) == pytest.approx(len(inset), rel=0.1)
    studio.shell("session.undo().then(() => session.undo())")
    assert studio.value("return [annotations.list(), !!map.getProjection()]") == [[], False]
    [x, y] = studio.value("const {x, y} = map.project([10, 50]); return [x, y]")
    assert studio.pixels().getpixel((x, y)) == COLORS[0]


@pytest.mark.slow
def test_a_choropleth_gets_equal_areas_unless_a_projection_was_chosen(studio):
    def drawn(rows):
        code = f'await geo.draw(datasets.add("t", {json.dumps(rows)}), {{id: "t", color: "v"}})'
        assert studio.run(code).problems == []
        seen = 'return new Set(map.queryRenderedFeatures({layers: ["t"]}).map(({id}) => id)).size'
        assert studio.value(seen) == len(rows)
        return studio.style()["metadata"]["tabwire:projection"].get("plane", {}).get("definition")

    states = [{"state": name, "v": v} for v, name in enumerate(["Alaska", "Maine", "Texas"])]
    world = [{"country": name, "v": v} for v, name in enumerate(["Canada", "Chile", "Australia"])]
    assert drawn(states) == "albers-usa"
    assert "eqearth" in drawn(world)
    # French Guiana and Réunion do not count.
    assert "+lat_0=4" in drawn([{"country": "France", "v": 1}, {"country": "Italy", "v": 2}])
    studio.value('await geo.project("mercator")')
    assert drawn(states) is None


@pytest.mark.parametrize("inline", [False, True])
def test_within_and_distance_pick_the_same_rows_as_in_mercator(studio, inline):
    places = [[10, 50], [11, 50], [10, 51.5], [20, 55], [-5, 40]]
    points = [{"type": "Point", "coordinates": place} for place in places]
    draw(studio, points, "circle", '"circle-radius": 3', inline=inline)
    box = {"type": "Polygon", "coordinates": [[[5, 45], [25, 45], [25, 53], [5, 53], [5, 45]]]}
    near = ["<", ["distance", points[0]], 140_000]

    def shown(code):
        return studio.value(f"""{code};
          map.fitBounds([-10, 35, 25, 60], {{animate: false}});
          await map.once("idle");
          const all = map.queryRenderedFeatures({{layers: ["d"]}});
          return [...new Set(all.map((one) => one.properties.n))].sort()""")

    assert shown(f'map.setFilter("d", ["within", {json.dumps(box)}])') == [0, 1, 2]
    assert shown('await geo.project("equal-earth", {center: 60})') == [0, 1, 2]
    assert studio.value('return map.getFilter("d")') == ["within", box]
    assert shown('await geo.project("mercator")') == [0, 1, 2]
    assert shown(f'await geo.project("EPSG:3035"); map.setFilter("d", {json.dumps(near)})') == [
        0,
        1,
    ]


def test_what_cannot_be_projected_is_named_and_nothing_changes(studio):
    tiles = """map.addSource("photo", {type: "raster", tiles: ["tabwire://none/{z}/{x}/{y}"]});
      map.addLayer({id: "photo", type: "raster", source: "photo", minzoom: 20});"""
    for code, words in {
        'map.setProjection({type: "albers"})': "geo.project",
        'map.setProjection({type: "EPSG:3035"})': "geo.project",
        'map.setStyle({...map.getStyle(), projection: {type: "equalEarth"}})': "geo.project",
        'await geo.project("winkel")': '"equal-earth"',
        'await geo.project("+proj=none")': "cannot be drawn",
        'await geo.project("auto", {centre: 3})': "center",
    }.items():
        assert words in studio.run(code).error.message, code
    studio.value(tiles)
    report = studio.run('return geo.project("equal-earth").catch((error) => error.message)')
    assert '"photo" (raster tiles)' in report.value and report.changes == []

    studio.shell("session.undo()")
    studio.value('await geo.project("equal-earth")')
    assert '"photo" (raster tiles)' in studio.run(tiles).error.message
    studio.value('await geo.project("auto")')
    assert any("drawn in Mercator" in problem for problem in studio.run(tiles).problems)


def test_the_picker_makes_the_same_calls(studio):
    page = studio.page
    page.get_by_role("button", name="Finish").click()
    page.get_by_label("Projection", exact=True).select_option(label="World, centred on the Pacific")
    expect(page.get_by_label("Graticule")).to_be_checked()
    page.get_by_label("Graticule").click()
    expect(page.get_by_label("Graticule")).not_to_be_checked()
    state = """await basemap.use("dark");
      return [map.getCenter().lng, !!map.getLayer("graticule"), !!map.getLayer("outline")]"""
    assert studio.value(state) == [pytest.approx(150, abs=0.1), False, True]
    studio.value('map.setProjection({type: "globe"})')
    expect(page.get_by_label("Projection", exact=True)).to_have_value("globe")
    assert "metadata" not in studio.style()


def test_auto_sees_a_source_that_was_added_in_the_same_frame(studio):
    studio.open("towns.csv", "lon,lat\n2.3,48.9\n5.4,43.3\n-1.6,47.2\n")
    chosen = studio.value(
        """const [real, held] = [requestAnimationFrame, []];
        window.requestAnimationFrame = (callback) => held.push(callback);
        map.addSource("towns", datasets.get("towns").source());
        map.addLayer({id: "towns", type: "circle", source: "towns", "source-layer": "data"});
        return geo.project("auto").finally(() => {
          window.requestAnimationFrame = real;
          for (const callback of held) requestAnimationFrame(callback);
        })"""
    )
    assert chosen.startswith("+proj=laea")
