"""GDAL writes random layers, and Tabwire reads of each what GDAL reads."""

import datetime as dt
import json
import math
import zipfile
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as parquet
import pyogrio
import pytest
import shapely
from pyproj import CRS, Transformer

from tests.gis.layers import CURVES, FIELDS, SHAPES, random_layer

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::RuntimeWarning")]

KINDS = [*SHAPES, *(f"{kind} Z" for kind in SHAPES)]
SIMPLE = [kind for kind in KINDS if "Collection" not in kind]
#: By extension: the driver, its options, and the geometry types that it can hold.
FORMATS = {
    "shp": ("ESRI Shapefile", {}, SIMPLE),
    "gpkg": ("GPKG", {}, [*KINDS, *CURVES]),
    "fgb": ("FlatGeobuf", {"SPATIAL_INDEX": "NO"}, [*KINDS, *CURVES]),
    "indexed.fgb": ("FlatGeobuf", {}, KINDS),
    "geojson": ("GeoJSON", {}, KINDS),
    "geojsons": ("GeoJSONSeq", {}, KINDS),
    "kml": ("LIBKML", {}, KINDS),
    "kmz": ("LIBKML", {}, ["Point", "MultiPolygon"]),
    "gpx": ("GPX", {"GPX_USE_EXTENSIONS": "YES"}, ["Point", "LineString", "MultiLineString"]),
    "csv": ("CSV", {"GEOMETRY": "AS_WKT", "CREATE_CSVT": "YES"}, KINDS),
    # GDAL's wheel has no driver for Parquet, so Arrow writes it, with the library that GDAL uses.
    "parquet": (None, {}, KINDS),
}
GPX_LAYERS = {"Point": "waypoints", "LineString": "routes", "MultiLineString": "tracks"}
CODE_PAGES = {
    "western": ["UTF-8", "CP1252", "ISO-8859-1", "ISO-8859-15", "CP850", "LDID/87", "LDID/2"],
    "central": ["CP1250", "ISO-8859-2", "CP852", "LDID/200", "LDID/100"],
    "cyrillic": ["CP1251", "CP866", "KOI8-R", "ISO-8859-5", "CP855", "LDID/201", "LDID/38"],
    "greek": ["CP1253", "CP737", "ISO-8859-7", "LDID/203"],
    "turkish": ["CP1254", "CP857", "ISO-8859-9", "LDID/202"],
    "baltic": ["CP1257", "CP775", "ISO-8859-13"],
    "hebrew": ["CP1255", "CP862"],
    "arabic": ["CP1256", "ISO-8859-6"],
    "thai": ["CP874", "LDID/124"],
    "japanese": ["CP932", "SHIFT_JIS", "EUC-JP", "LDID/19"],
    "chinese": ["CP936", "GBK", "GB18030", "LDID/77"],
    "traditional": ["CP950", "BIG5", "LDID/79"],
    "korean": ["CP949", "EUC-KR", "LDID/78"],
}


def write(path, table, kind, crs="EPSG:4326", **more):
    """Gives the file to open, and the table that GDAL reads from it."""
    driver, options, _ = FORMATS[path.name.partition(".")[2]]
    if not driver:
        column = {"encoding": "WKB", "crs": CRS(crs).to_json_dict()}
        geo = {"primary_column": "geometry", "columns": {"geometry": column}}
        parquet.write_table(table.replace_schema_metadata({"geo": json.dumps(geo)}), path)
        return path, table
    if driver == "FlatGeobuf":
        table = table.drop_columns("clock")
    if driver == "GPX":
        # GDAL reads these back as 32-bit integers.
        table = table.drop_columns(["int64", "long", "code"])
    declared = "Unknown" if kind in CURVES else kind
    pyogrio.write_arrow(
        table, path, driver=driver, geometry_name="geometry", geometry_type=declared, crs=crs,
        **options, **more,
    )  # fmt: skip
    layer = GPX_LAYERS[kind] if driver == "GPX" else None
    _, read = pyogrio.read_arrow(path, layer=layer, read_geometry=False)
    # Only this call has GDAL turn curves into lines.
    shapes = pyogrio.raw.read(path, layer=layer, columns=[])[2]
    read = read.append_column("geometry", pa.array(shapes, pa.binary()))
    if driver == "ESRI Shapefile":
        with zipfile.ZipFile(path.with_suffix(".zip"), "w") as archive:
            for part in set(path.parent.glob(f"{path.stem}.*")) - {path.with_suffix(".zip")}:
                archive.write(part, part.name)
        path = path.with_suffix(".zip")
    return path, read


def is_same_cell(ours, theirs):
    if theirs in (None, ""):
        return ours is None
    if isinstance(theirs, dt.date) and not isinstance(theirs, dt.datetime):
        theirs = dt.datetime.combine(theirs, dt.time(), dt.UTC)
    if isinstance(theirs, dt.datetime):
        return ours == theirs.timestamp() * 1000
    if isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-7)
    if isinstance(theirs, str) and type(ours) in (int, float):
        # A format with no type for them has a long integer or a time as text.
        if theirs.lstrip("-").isdigit():
            return ours == int(theirs)
        return ours == dt.datetime.fromisoformat(theirs.replace("/", "-")).timestamp() * 1000
    return ours in (theirs, str(theirs))


def outline(shape):
    """The type of each part, and how many holes it has."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return sorted((one.geom_type, shapely.get_num_interior_rings(one)) for one in parts)


def check(result, expected, *, degrees=1e-9, move=None):
    [table] = result["tables"]
    columns = {name.removeprefix("ogr_"): cells for name, cells in table["columns"].items()}
    expected = expected.rename_columns([one.removeprefix("ogr_") for one in expected.column_names])
    assert len(table["shapes"]) == len(expected)
    for name in {"row", "word", *FIELDS} & set(expected.column_names):
        for ours, theirs in zip(columns[name], expected[name].to_pylist(), strict=True):
            assert is_same_cell(ours, theirs), (name, ours, theirs)
    for ours, wkb in zip(table["shapes"], expected["geometry"].to_pylist(), strict=True):
        theirs = shapely.from_wkb(wkb)
        assert (ours is None) == (theirs is None or theirs.is_empty)
        if ours:
            theirs = shapely.transform(theirs, move, interleaved=False) if move else theirs
            shape = shapely.from_geojson(json.dumps(ours))
            assert outline(shape) == outline(theirs)
            assert shapely.hausdorff_distance(shape, theirs) < degrees
            assert shape.area == pytest.approx(theirs.area, rel=0.01)
    assert [note for note in table["notes"] if "No usable location in" not in note] == []


@pytest.mark.parametrize("extension", FORMATS)
def test_every_type_of_geometry_and_field(reader, extension, tmp_path):
    written = {}
    for kind in FORMATS[extension][2]:
        gaps = extension not in ("indexed.fgb", "gpx")
        layer = random_layer((extension, kind), kind, gaps=gaps)
        written[kind] = write(tmp_path / f"{kind}.{extension}", layer, kind)
    results = reader.read([path for path, _ in written.values()])
    for (kind, (_, expected)), result in zip(written.items(), results, strict=True):
        print(kind)
        check(result, expected, degrees=5e-4 if kind in CURVES else 1e-9)


@pytest.mark.parametrize("words", CODE_PAGES)
def test_every_code_page_of_a_shapefile(reader, words, tmp_path):
    layer = random_layer(words, "Point", words=words)
    paths = [
        write(tmp_path / f"{at}.shp", layer, "Point", layer_options={"ENCODING": page})[0]
        for at, page in enumerate(CODE_PAGES[words])
    ]
    for page, result in zip(CODE_PAGES[words], reader.read(paths), strict=True):
        assert result["tables"][0]["columns"]["word"] == layer["word"].to_pylist(), page


@pytest.mark.parametrize("extension", ["shp", "gpkg", "fgb", "geojson", "parquet"])
def test_the_coordinate_system_that_a_file_names(reader, extension, tmp_path):
    systems = ["EPSG:28992", "EPSG:7415", "EPSG:3035", "EPSG:23031", "EPSG:4230", "ESRI:102013"]
    if extension != "geojson":
        systems.append("+proj=laea +lat_0=52 +lon_0=5 +ellps=intl +towgs84=-87,-98,-121 +units=ft")
    for at, crs in enumerate(systems):
        there = Transformer.from_crs(4326, crs, always_xy=True).transform
        layer = random_layer(crs, "MultiPolygon", move=there)
        path, expected = write(tmp_path / f"{at}.{extension}", layer, "MultiPolygon", crs)
        # A .prj has no room for a shift to WGS 84.
        if extension == "shp" and crs[0] == "+":
            assert "No exact shift" in str(reader.read([path]))
            continue
        back = Transformer.from_crs(crs, 4326, always_xy=True).transform
        check(*reader.read([path]), expected, degrees=1e-4, move=back)


def test_the_types_that_only_parquet_has(reader, tmp_path):
    cells = {
        "wide": (pa.decimal128(38, 10), Decimal("-1234567890123456789012345678.0123456789")),
        "price": (pa.decimal128(9, 2), Decimal("-0.07")),
        "nanos": (pa.time64("ns"), dt.time(13, 4, 5, 250000)),
        "micros": (pa.time64("us"), dt.time(0, 0, 10)),
        "unsigned": (pa.uint64(), 2**64 - 1),
        "bytes": (pa.binary(), b"\xff\x00"),
        "list": (pa.list_(pa.string()), ["ä", "b"]),
    }
    table = pa.table({name: pa.array([cell, None], kind) for name, (kind, cell) in cells.items()})
    parquet.write_table(table, tmp_path / "types.parquet")
    [result] = reader.read([tmp_path / "types.parquet"])
    assert result["tables"][0]["columns"] == {
        "wide": ["-1234567890123456789012345678.0123456789", None],
        "price": [-0.07, None],
        "nanos": ["13:04:05.25", None],
        "micros": ["00:00:10", None],
        "unsigned": ["18446744073709551615", None],
        "bytes": ["(2 bytes)", None],
        "list": ['["ä","b"]', None],
    }
