"""pandas and GeoPandas to Arrow and back. Their own way needs pyarrow, which may be absent."""

import json
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from arro3.core import Array, ChunkedArray, DataType, Field, Schema, Table

from .options import name_of

_DEGREES = "EPSG:4326"


@dataclass(frozen=True)
class Layout:
    """Of a DataFrame, by the names that its columns have in the page."""

    labels: dict[str, Hashable]
    dtypes: dict[str, Any]
    """For a column of objects, what pandas infers that they are."""
    index: list[str]
    shapes: str | None
    crs: Any
    levels: list[Hashable]
    """The names of the levels of its labels, as `pivot_table` gives them."""


def from_pandas(data: Any) -> tuple[Table, Layout]:
    if isinstance(data, pd.Series):
        unnamed = "geometry" if data.dtype.name == "geometry" else "value"
        data = data.to_frame(unnamed if data.name is None else data.name)
    labels: dict[str, Hashable] = {}

    def named(label: Hashable) -> str:
        name = wanted = name_of(label)
        # SQL takes two names that differ only in case for one.
        for number in range(2, len(labels) + 2):
            if name.lower() not in map(str.lower, labels):
                break
            name = f"{wanted}_{number}"
        labels[name] = label
        return name

    own = {named(label): data.iloc[:, at] for at, label in enumerate(data.columns)}
    is_counting = data.index.names == [None] and data.index.equals(pd.RangeIndex(len(data)))
    levels = [] if is_counting else map(data.index.get_level_values, range(data.index.nlevels))
    index = {named(level.name): pd.Series(level) for level in levels}
    columns = index | own

    geometries = [name for name, column in own.items() if column.dtype.name == "geometry"]
    active = getattr(data, "active_geometry_name", None)
    shapes = max(geometries, key=lambda name: labels[name] == active, default=None)
    crs = columns[shapes].array.crs if shapes else None
    arrays, fields = [], []
    for name, column in columns.items():
        arrays.append(_wkb(column) if name == shapes else _array(column))
        described = {"crs": "OGC:CRS84"} if crs else {}
        marks = (
            {"name": "geoarrow.wkb", "metadata": json.dumps(described)} if name == shapes else {}
        )
        metadata = {f"ARROW:extension:{key}": value for key, value in marks.items()}
        fields.append(Field(name, arrays[-1].type, metadata=metadata))
    dtypes = {name: _dtype_of(column) for name, column in columns.items()}
    layout = Layout(labels, dtypes, list(index), shapes, crs, list(data.columns.names))
    return Table.from_arrays(arrays, schema=Schema(fields)), layout


def to_pandas(
    columns: Mapping[str, ChunkedArray],
    origins: Mapping[str, Layout],
    layouts: Sequence[Layout],
    shapes: str | None,
) -> Any:
    """`origins` has the table of each column that has kept its type, and `layouts` all tables."""
    series = {name: _series(column) for name, column in columns.items()}
    for name, origin in origins.items():
        series[name] = _as_dtype(series[name], origin.dtypes[name])
    labels = {name: label for one in reversed(layouts) for name, label in one.labels.items()}
    result: Any = pd.DataFrame(series)
    if shapes and find_spec("geopandas"):
        import geopandas

        crs = next((one.crs for one in layouts if one.shapes), _DEGREES)
        result[shapes] = geopandas.GeoSeries.from_wkb(series[shapes], crs=crs and _DEGREES)
        result = geopandas.GeoDataFrame(result, geometry=shapes)
        result = result.to_crs(crs) if crs else result
    if layouts and layouts[0].index and set(layouts[0].index) <= series.keys():
        result = result.set_index(layouts[0].index)
        result.index.names = [labels[name] for name in layouts[0].index]
    result.columns = pd.Index([labels.get(name, name) for name in result.columns])
    is_own = layouts and any(name in layouts[0].labels for name in series.keys() - layouts[0].index)
    if is_own and result.columns.nlevels == len(layouts[0].levels):
        result.columns.names = layouts[0].levels
    return result


def _wkb(column: Any) -> Array:
    """In degrees by GeoPandas's own PROJ, so that the way back ends where this began."""
    shapes = column.array.to_crs(_DEGREES) if column.array.crs else column.array
    from shapely import to_wkb

    return Array(to_wkb(np.asarray(shapes)).tolist(), DataType.binary())


def _array(column: Any) -> Any:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _array(pd.Series(column.to_numpy(object, na_value=None), dtype=object))
    if isinstance(dtype, pd.ArrowDtype):
        return ChunkedArray(column.array.__arrow_array__())
    if isinstance(dtype, pd.PeriodDtype):
        return _array(column.dt.to_timestamp())
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return Array.from_numpy(np.ascontiguousarray(column, dtype.newbyteorder("=")))
    if dtype.kind in "mM":
        return _times(column)
    if isinstance(sort := _dtype_of(column), str) and sort in _SORTS:
        with suppress(ValueError, TypeError, OverflowError):
            if (typed := _SORTS[sort](column)).dtype != object:
                return _array(typed)
    cells = column.to_numpy(object, na_value=None).tolist()
    if dtype.kind in "biuf":
        return Array(cells, Array.from_numpy(np.empty(0, column.dropna().to_numpy().dtype)).type)
    if not isinstance(dtype, pd.StringDtype):
        cells = [cell if cell is None else str(cell) for cell in cells]
    return Array(cells, DataType.large_string())


def _dtype_of(column: Any) -> Any:
    return pd.api.types.infer_dtype(column) if column.dtype == object else column.dtype


def _exact_floats(column: Any) -> Any:
    """Decimals that a float would round stay as they are, and so become text."""
    is_exact = all(Decimal(repr(float(cell))) == cell for cell in column.dropna())
    return pd.to_numeric(column) if is_exact else column


_SORTS: dict[str, Any] = {
    "boolean": lambda column: column.astype("boolean"),
    "integer": lambda column: column.astype("Int64"),
    "floating": pd.to_numeric,
    "mixed-integer-float": pd.to_numeric,
    "decimal": _exact_floats,
    "date": pd.to_datetime,
    "datetime": pd.to_datetime,
    "timedelta": pd.to_timedelta,
}


_OBJECTS: dict[str, Any] = {"date": pd.Timestamp.date, "decimal": lambda cell: Decimal(str(cell))}


def _times(column: Any) -> Array:
    counts, unit = column.array.asi8, column.dt.unit
    if column.hasnans:
        cells = counts.astype(object)
        cells[column.isna().to_numpy()] = None
        array = Array(cells.tolist(), DataType.int64())
    else:
        array = Array.from_numpy(np.ascontiguousarray(counts))
    if column.dtype.kind == "m":
        return array.cast(DataType.duration(unit))
    return array.cast(DataType.timestamp(unit, tz=_zone_name(column.dt.tz)))


def _zone_name(zone: Any) -> str | None:
    if zone is None:
        return None
    if (offset := zone.utcoffset(None)) is not None:
        hours, minutes = divmod(abs(int(offset.total_seconds())) // 60, 60)
        return f"{'-' if offset.days < 0 else '+'}{hours:02}:{minutes:02}"
    # dateutil knows only the file that it read.
    return str(getattr(zone, "_filename", zone)).rpartition("zoneinfo/")[2]


def _series(column: ChunkedArray) -> Any:
    type = column.type
    if DataType.is_date(type):
        return _series(column.cast(DataType.timestamp("us")))
    if DataType.is_timestamp(type) or DataType.is_duration(type):
        counts = _series(column.cast(DataType.int64()))
        times = counts.to_numpy("int64", na_value=np.iinfo("int64").min)
        if DataType.is_duration(type):
            return pd.Series(times.view(f"m8[{type.time_unit}]"))
        clocks = pd.Series(times.view(f"M8[{type.time_unit}]"))
        return clocks.dt.tz_localize("UTC").dt.tz_convert(type.tz) if type.tz else clocks
    is_whole, is_flag = DataType.is_integer(type), DataType.is_boolean(type)
    if (is_whole or is_flag or DataType.is_floating(type)) and not column.null_count:
        return pd.Series(column.to_numpy(), copy=True)
    floats = "float64" if DataType.is_floating(type) else None
    whole = "UInt64" if DataType.is_unsigned_integer(type) else "Int64"
    return pd.Series(
        column.to_pylist(), dtype=whole if is_whole else "boolean" if is_flag else floats
    )


def _as_dtype(series: Any, dtype: Any) -> Any:
    if isinstance(dtype, str):
        convert = _OBJECTS.get(dtype, lambda cell: cell)
        cells = [None if pd.isna(cell) else convert(cell) for cell in series.tolist()]
        return pd.Series(cells, dtype=object)
    if isinstance(dtype, pd.CategoricalDtype):
        # Categories such as those of `pd.cut` went in as text.
        known = {key: at for at, one in enumerate(dtype.categories) for key in (str(one), one)}
        codes = [-1 if pd.isna(cell) else known.get(cell) for cell in series.tolist()]
        return series if None in codes else pd.Series(pd.Categorical.from_codes(codes, dtype=dtype))
    # NumPy's own integers and booleans cannot hold what a join has left missing.
    if isinstance(dtype, np.dtype) and dtype.kind in "biu" and series.hasnans:
        return series
    with suppress(ValueError, TypeError):
        return series.astype(dtype)
    return series
