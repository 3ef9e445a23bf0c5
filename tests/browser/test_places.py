"""Joins by place beside Shapely, and regions beside another source's spellings."""

import json
import math
import random

import pycountry
import pytest
import shapely
from playwright.sync_api import expect
from shapely.affinity import translate
from shapely.geometry import Point, mapping, shape

COUNTRIES = """AR AT AU BR CA CH CL CN CO CZ DE EC EG ES FR GB IN IT JP KR MX MY NG NL NZ PE PL PT
RO SE TH TR UA US VN ZA ZM"""

# ISO lists these under the country too, but they have country shapes of their own, or no land.
ELSEWHERE = """CN-HK CN-MO CN-TW FR-BL FR-CP FR-MF FR-NC FR-PF FR-PM FR-TF FR-WF NL-AW NL-CW NL-SX
US-AS US-GU US-MP US-PR US-UM US-VI"""


def wrapped(geometry):
    """As a file has it whose longitudes jump from 180 to -180."""
    return shapely.transform(geometry, lambda xy: xy - (xy > 180) * 360)


@pytest.fixture
def scene(studio):
    chance = random.Random(2)

    def somewhere():
        return Point(chance.uniform(165, 195), chance.uniform(20, 50))

    def ring():
        middle = somewhere()
        outline = middle.buffer(chance.uniform(2, 5), 3) | translate(middle, 3, 1).buffer(2, 2)
        return outline - middle.buffer(1.2, 2)

    areas, points = [ring() for _ in range(12)], [somewhere() for _ in range(500)]
    tables = {
        "areas": [
            {"area": at, "geometry": mapping(wrapped(area) if at % 2 else area)}
            for at, area in enumerate(areas)
        ],
        "points": [{"n": at, "geometry": mapping(wrapped(it))} for at, it in enumerate(points)],
    }
    studio.value(
        f"for (const table of Object.entries({json.dumps(tables)})) datasets.add(...table)"
    )
    return areas, points


def kilometres(a, b):
    x1, y1, x2, y2 = map(math.radians, (a.x, a.y, b.x, b.y))
    cosine = math.sin(y1) * math.sin(y2) + math.cos(y1) * math.cos(y2) * math.cos(x1 - x2)
    return 6371.0088 * math.acos(min(1, cosine))


def test_within_and_count_agree_with_shapely_across_the_antimeridian(studio, scene):
    areas, points = scene
    inside = [[at for at, area in enumerate(areas) if area.covers(point)] for point in points]
    joined, counted = studio.value("""
      const [points, areas] = ["points", "areas"].map(datasets.get);
      const joined = await points.join(areas, {by: "within"});
      const counted = await geo.count(points.filter(({n}) => n < 40), areas, {value: "n"});
      return [joined.data.rows.join(" "), counted.data.rows]""")
    assert joined == " ".join(f"{n},{found[0]}" for n, found in enumerate(inside) if found)
    held = [[n for n in range(40) if at in inside[n]] for at in range(len(areas))]
    assert counted == [[at, len(own), sum(own)] for at, own in enumerate(held)]
    assert [] in held


def test_nearest_agrees_with_a_search_of_every_point_and_edge(studio, scene):
    areas, points = scene
    to_points, to_areas = studio.value("""
      const points = datasets.get("points"), few = points.filter(({n}) => n < 30);
      const others = [points.filter(({n}) => n >= 30), datasets.get("areas")];
      const joins = await Promise.all(others.map((it) => few.join(it, {by: "nearest"})));
      return joins.map(({data}) => data.rows)""")
    edges = [Point(xy) for area in areas for xy in shapely.get_coordinates(area.segmentize(0.05))]
    for n, point in enumerate(points[:30]):
        km, other = min((kilometres(point, points[at]), at) for at in range(30, 500))
        assert to_points[n] == [n, other, pytest.approx(km)]
        is_inside = any(area.covers(point) for area in areas)
        km = 0 if is_inside else min(kilometres(point, edge) for edge in edges)
        assert to_areas[n][2] == pytest.approx(km, abs=1, rel=0.01)


def test_buffers_dissolve_into_one_area(studio):
    [area] = studio.value("""
      const points = datasets.add("p", [{lon: 10, lat: 0}, {lon: 10.1, lat: 0}]);
      return (await geo.dissolve(await geo.buffer(points, 11.12))).objects()""")
    wanted = Point(10, 0).buffer(0.1) | Point(10.1, 0).buffer(0.1)
    assert area["count"] == 2
    assert shape(area["geometry"]).symmetric_difference(wanted).area < wanted.area / 100


def test_regions_match_as_another_source_spells_and_codes_them(studio):
    shares, wrong, elsewhere = {}, [], ELSEWHERE.split()
    for country in COUNTRIES.split():
        all_levels = pycountry.subdivisions.get(country_code=country)
        wanted = [it for it in all_levels if not it.parent_code and it.code not in elsewhere]
        rows = [{"region": it.name, "iso": it.code} for it in wanted]
        by_name, by_code = studio.value(f"""
          const ds = datasets.add("t", {json.dumps(rows)});
          const pairs = async (on) =>
            (await ds.join("regions", {{on}})).objects().map((r) => [r.iso, r.code]);
          return [await pairs("region"), await pairs("iso")]""")
        wrong += [pair for pair in by_name + by_code if pair[0] != pair[1]]
        missed = {it.code: it.name for it in wanted if [it.code] * 2 not in by_name}
        if min(len(by_name), len(by_code)) < 0.95 * len(wanted):
            shares[country] = (len(wanted), len(by_code), missed)
    assert (wrong, shares) == ([], {})


def test_a_key_that_did_not_match_is_settled_by_hand_and_replayed(studio):
    studio.open("states.csv", "state,n\nHessen,1\nBavria,2\nSachsen,3\nAtlantis,4\n")
    studio.value("""map.addSource("s", (await datasets.get("states").join("regions")).source());
      map.addLayer({id: "s", type: "fill", source: "s", "source-layer": "data"});""")
    studio.page.get_by_role("button", name="Not matched: 2").click()
    dialog = studio.page.get_by_role("dialog")
    dialog.get_by_role("button", name="Bayern, DE").click()
    dialog.get_by_role("button", name="Match them").click()
    expect(studio.page.get_by_role("button", name="Not matched: 1")).to_be_visible()
    codes = "return datasets.list().at(-1).column('code')"
    assert studio.value(codes) == ["DE-HE", "DE-BY", "DE-SN"]
    studio.shell("session.undo()")
    assert studio.value(codes) == ["DE-HE", "DE-SN"]
    studio.value(studio.shell("session.history.steps.at(-1).code"))
    assert studio.value(codes) == ["DE-HE", "DE-BY", "DE-SN"]
