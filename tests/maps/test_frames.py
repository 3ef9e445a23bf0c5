"""Random tables of each kind go into a map, and come out of `sql` as they were."""

import datetime as dt
import random
import subprocess
import sys
from decimal import Decimal
from typing import Any

import geopandas as gpd
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import shapely
from geopandas.testing import assert_geodataframe_equal
from polars.testing import assert_frame_equal

from tabwire import Map, MapWarning

pytestmark = pytest.mark.filterwarnings("ignore::tabwire.MapWarning")

WORDS = ["01001", "NA", "null", "", " x ", "1,5", "2024-01-02", "Zürich", "東京", "😀", "a\n'\"b"]
ZONES = ["UTC", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe"]
NAMES = ["a", "Rate (%)", 'say "b"', "2020", "名", "select", "__proto__", "f.g", "h", "1999"]
SEEDS = [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 25))]


def moment(dice: random.Random) -> dt.datetime:
    # The first is in the hour that New York has twice.
    start = dice.choice([dt.datetime(2024, 11, 3, 5), dt.datetime(1931, 5, 1)])
    return start + dt.timedelta(microseconds=dice.randrange(dice.choice([7200, 10**9]) * 10**6))


KINDS = [
    (pa.int8(), lambda dice: dice.randint(-128, 127)),
    (pa.int64(), lambda dice: dice.choice([-9999, -9999, 1, 2, 3, 2**52])),
    (pa.int64(), lambda dice: dice.randint(-(2**63), 2**63 - 1)),
    (pa.uint64(), lambda dice: dice.randrange(2**64)),
    (pa.float64(), lambda dice: dice.gauss(0, 10 ** dice.randint(-8, 20))),
    (pa.float64(), lambda dice: float(dice.randrange(9))),
    (pa.float32(), lambda dice: dice.random()),
    (pa.bool_(), lambda dice: dice.random() < 0.5),
    (pa.string(), lambda dice: dice.choice(WORDS)),
    (pa.dictionary(pa.int32(), pa.string()), lambda dice: dice.choice(WORDS)),
    (pa.date32(), lambda dice: moment(dice).date()),
    (pa.timestamp("ns"), moment),
    (pa.timestamp("us"), moment),
    *((pa.timestamp("us", zone), moment) for zone in ZONES),
    (pa.duration("us"), lambda dice: dt.timedelta(microseconds=dice.randrange(10**12))),
]
BEYOND_PANDAS = [
    (pa.decimal128(20, 3), lambda dice: Decimal(dice.randint(-(10**7), 10**7)) / 1000),
    (pa.decimal128(30, 3), lambda dice: Decimal(dice.randrange(10**25)) / 1000),
    (pa.time64("us"), lambda dice: moment(dice).time()),
    (pa.string_view(), lambda dice: dice.choice(WORDS)),
]


def random_table(dice: random.Random, kinds: list[Any]) -> pa.Table:
    rows = dice.choice([1, 3, 40, 200])
    columns = {}
    for at, (type, cell) in enumerate(dice.sample(kinds, len(kinds))):
        gaps = dice.choice([0, 0, 0.3, 0.3, 1])
        cells = [None if dice.random() < gaps else cell(dice) for _ in range(rows)]
        columns[NAMES[at] if at < len(NAMES) else f"c{at}"] = pa.array(cells, type)
    table = pa.table(columns)
    return pa.concat_tables([table[: rows // 3], table[rows // 3 :]])


def random_frame(dice: random.Random) -> pd.DataFrame:
    table = random_table(dice, [kind for kind in KINDS if kind[0] != pa.date32()])
    nullable = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
    frame = table.to_pandas(types_mapper=(nullable | {pa.bool_(): pd.BooleanDtype()}).get)
    frame = frame.rename(columns={"1999": 1999})
    match dice.randrange(4):
        case 0:
            return frame.set_index("a")
        case 1:
            return frame.set_index(["a", "名"])
        case 2:
            return frame.set_axis([f"{row:05}" for row in range(len(frame))])
    return frame


def there_and_back(m: Map, table: Any) -> Any:
    m.add(table, "t")
    return m.sql("SELECT * FROM t")


@pytest.mark.parametrize("seed", SEEDS)
def test_pandas(m: Map, seed: int) -> None:
    frame = random_frame(random.Random(seed))
    pd.testing.assert_frame_equal(there_and_back(m, frame), frame, check_exact=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_geopandas(m: Map, seed: int) -> None:
    dice = random.Random(seed)
    frame = random_frame(dice)

    def shape() -> Any:
        point = shapely.Point(dice.uniform(-2, 1), dice.uniform(51, 54))
        ring = point.buffer(0.2, quad_segs=2).difference(point.buffer(0.1, quad_segs=2))
        two = shapely.MultiPolygon([ring, shapely.box(5, 50, 6, 51)])
        return dice.choice([point, ring, two, ring.boundary] if seed % 2 else [point])

    shapes = gpd.GeoSeries([shape(), *(dice.choice([shape(), None]) for _ in frame.index[1:])])
    frame.insert(2, "outline", shapes.array)
    crs = dice.choice([4326, 3857, 27700, "ESRI:54009"])
    located = gpd.GeoDataFrame(frame, geometry="outline", crs=4326).to_crs(crs)

    back = there_and_back(m, located)
    assert back.crs == located.crs and list(back) == list(located)
    near = back.geometry.geom_equals_exact(located.geometry, 1e-9 if crs == 4326 else 0.01, False)
    assert (near.array == located.geometry.notna().array).all()
    back["outline"] = located["outline"].array
    assert_geodataframe_equal(back, located)
    west, south, *_ = m.run("return geo.bounds(datasets.get('t'))").value
    assert [west, south] == pytest.approx(list(shapes.total_bounds[:2]), abs=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_polars(m: Map, seed: int) -> None:
    frame = pl.DataFrame(random_table(random.Random(seed), KINDS + BEYOND_PANDAS))
    frame = frame.with_columns(size=pl.lit("large", pl.Enum(["small", "large"])))
    assert_frame_equal(there_and_back(m, frame), frame, check_exact=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_arrow(m: Map, seed: int) -> None:
    table = random_table(random.Random(seed), KINDS + BEYOND_PANDAS)
    back = there_and_back(m, table)
    assert back.schema == table.schema
    assert back.to_pydict() == table.to_pydict()


def test_the_page_has_the_types_and_the_local_days(m: Map) -> None:
    late = pd.to_datetime(["2024-05-01 23:30"]).tz_localize("America/Los_Angeles")
    m.add(pd.DataFrame({"fips": ["01001"], "n": [-9999], "ok": [True], "at": late}))
    row = m.run("return datasets.get('data').objects()[0]").value
    assert row == {"fips": "01001", "n": -9999, "ok": True, "at": late[0].timestamp() * 1000}
    assert m.sql('SELECT day("at") AS d FROM data').d.tolist() == [1]


def test_a_computed_column_has_its_own_type(m: Map) -> None:
    m.add(pd.DataFrame({"k": ["a", "a"], "n": [1, 3], "lon": [0.0, 1], "lat": [5.0, 6]}))
    back = m.sql("SELECT count(*) AS k, avg(n) AS n, max(lon) AS lon FROM data")
    pd.testing.assert_frame_equal(back, pd.DataFrame({"k": [2], "n": [2.0], "lon": [1.0]}))
    nothing = m.sql("FROM data WHERE n > 5")
    assert (list(nothing), len(nothing)) == (["k", "n", "lon", "lat"], 0)
    assert m.sql("SELECT geometry FROM data").geometry.y.tolist() == [5, 6]


def test_what_pandas_and_polars_alone_have_comes_back(m: Map) -> None:
    frame = pd.DataFrame(
        {
            "band": pd.cut([1, 9], 2),
            "day": [dt.date(2020, 1, 1), None],
            "price": [Decimal("1.1"), None],
            "long": [Decimal("12345678901234567890.1"), None],
            "flag": [True, None],
            "month": pd.period_range("2020-01", periods=2, freq="M"),
            "at": pd.to_datetime(["2020-01-01T00:00-03:30", None]),
        }
    )
    pd.testing.assert_frame_equal(there_and_back(m, frame), frame, check_exact=True)
    other = pl.DataFrame({"nothing": [None], "wide": pl.Series([2**100], dtype=pl.Int128)})
    assert_frame_equal(there_and_back(m, other.lazy()), other)


def test_infinity_is_missing_and_says_so(m: Map) -> None:
    with pytest.warns(MapWarning, match='"v".*: 1, the first in row 2'):
        back = there_and_back(m, pl.DataFrame({"v": [1.5, float("-inf")]}))
    assert back["v"].to_list() == [1.5, None]


@pytest.mark.slow
def test_arrow_shapes_are_read_in_their_system(m: Map) -> None:
    london = gpd.GeoDataFrame(geometry=[shapely.Point(530000, 180000)], crs=27700)
    for encoding in ("WKB", "geoarrow"):
        back = there_and_back(m, pa.table(london.to_arrow(geometry_encoding=encoding)))
        [point] = gpd.GeoDataFrame.from_arrow(back).geometry
        assert (point.x, point.y) == pytest.approx((-0.1283, 51.504), abs=1e-3)
    m.add(london.set_crs(None, allow_override=True), "t", crs="EPSG:27700")
    assert m.sql("FROM t").distance(london)[0] < 0.01


@pytest.mark.slow
def test_pandas_needs_no_pyarrow_and_the_import_needs_nothing() -> None:
    script = """
import sys, tabwire
assert not {"pandas", "polars", "pyarrow", "numpy", "arro3", "playwright"} & set(sys.modules)
sys.modules["pyarrow"] = None
import pandas as pd
frame = pd.DataFrame({"k": ["01", None], "t": pd.to_datetime(["2024-01-01", None], utc=True)})
pd.testing.assert_frame_equal(tabwire.Map(frame).sql("FROM data"), frame)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
