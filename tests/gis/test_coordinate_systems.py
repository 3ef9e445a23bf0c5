"""EPSG's systems, each at one place in its area, against native PROJ without grids.

With SWEEP=1 it takes every one, and otherwise every 15th and one of each method. The place is
off the middle, where a wrong method is often right; ALONG=0.5 puts it there.
"""

import json
import math
import os
import warnings

import pytest
from pyproj import CRS, Geod, Transformer
from pyproj.database import query_crs_info
from pyproj.exceptions import CRSError, ProjError

pytestmark = [pytest.mark.slow, pytest.mark.timeout(3600)]

#: These were once misread or refused.
REPORTED = {"2048", "27200", "5514", "2065", "3388", "9354", "3001", "3002", "5330", "5331", "7415"}
REPORTED |= {"5513", "8044", "8045", "8352", "9000", "9311"}
FORMS = {
    "code": lambda crs: crs.srs,
    "gdal": lambda crs: crs.to_wkt("WKT1_GDAL"),
    "esri": lambda crs: crs.to_wkt("WKT1_ESRI"),
}


def swept():
    step = int(os.environ.get("SWEEP", "15"))
    methods = set()
    kinds = ["PROJECTED_CRS", "GEOGRAPHIC_2D_CRS", "COMPOUND_CRS"]
    for at, info in enumerate(query_crs_info("EPSG", kinds)):
        if at % step == 0 or info.code in REPORTED or info.projection_method_name not in methods:
            methods.add(info.projection_method_name)
            yield info


@pytest.fixture(scope="module")
def cases():
    """Each system that PROJ can convert, with a place in it and in degrees."""
    found, along = [], float(os.environ.get("ALONG", "0.7"))
    for info in swept():
        west, south, east, north = info.area_of_use.bounds
        lon = (west + along * (east - west + 360 * (east < west)) + 180) % 360 - 180
        crs = CRS(f"EPSG:{info.code}")
        try:
            transformer = Transformer.from_crs(crs.to_2d(), 4326, always_xy=True)
        except ProjError:
            continue
        place = transformer.transform(lon, south + along * (north - south), direction="INVERSE")
        degrees = transformer.transform(*place)
        if math.isfinite(sum(degrees)):
            found.append((crs, place, degrees))
    return found


@pytest.mark.parametrize("form", FORMS)
def test_a_place_is_within_ten_metres_or_refused_by_name(reader, cases, form, tmp_path):
    written = {}
    for crs, place, degrees in cases:
        try:
            with warnings.catch_warnings(action="ignore"):
                text = FORMS[form](crs)
        except CRSError:
            continue
        point = {"type": "Feature", "geometry": {"type": "Point", "coordinates": place}}
        layer = {"type": "FeatureCollection", "features": [{**point, "properties": {"n": 1}}]}
        path = tmp_path / f"{crs.srs[5:]}.geojson"
        path.write_text(json.dumps({**layer, "crs": {"properties": {"name": text}}}))
        written[path] = degrees

    wrong, refused = {}, {}
    for (path, degrees), result in zip(written.items(), reader.read([*written]), strict=True):
        [table] = result["tables"]
        [shape], notes = table["shapes"], " ".join(table["notes"])
        if shape:
            metres = Geod(ellps="WGS84").inv(*degrees, *shape["coordinates"])[2]
            if metres > 10:
                wrong[path.stem] = (round(metres), notes)
        elif "cannot be converted" in notes or path.stem in notes:
            refused[path.stem] = notes
        else:
            wrong[path.stem] = (None, notes)
    print(f"{form}: {len(written)} systems, {len(refused)} refused, {len(wrong)} wrong", *refused)
    assert not wrong
    assert len(refused) < len(written) / 100
    assert not REPORTED & set(refused)
