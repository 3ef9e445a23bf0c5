"""Tables to Arrow and back, with no dependency on the packages that make them.

The page knows numbers, dates, booleans and text. So a table's finer types are remembered here, and
a column of a result gets back the type of its namesake wherever that loses nothing.
"""

import json
import sys
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from importlib import import_module
from importlib.util import find_spec
from io import BytesIO
from typing import Any

from arro3.core import Array, ChunkedArray, DataType, Field, Schema, Table
from arro3.io import read_ipc_stream, write_ipc

from .errors import MapError

_PACKAGES = ("pandas", "polars", "pyarrow")
_EXTENSION = "ARROW:extension:"


@dataclass
class Frame:
    """What is remembered of a table that came in. It holds no row."""

    package: str
    schema: Schema
    native: Any = None
    """What that package knows beyond Arrow's types."""
    page_types: Mapping[str, str] = field(default_factory=dict)
    """What the page made of each column."""

    def kind_alone(self) -> "Frame":
        """For a query of other tables, whose columns are not these whatever their names."""
        return Frame(self.package, Schema([]))

    @property
    def names(self) -> dict[Hashable, str]:
        """The page's name for each label. Of columns with one label, the first counts."""
        labels = self.native.labels if self.package == "pandas" and self.native else {}
        return {label: name for name, label in reversed(labels.items())}

    @property
    def is_indexed_by_position(self) -> bool:
        """Whether it came with pandas's default index, which is not sent."""
        return self.package == "pandas" and bool(self.native) and not self.native.index

    @property
    def shapes(self) -> str | None:
        """The name of the column that the page took for shapes."""
        return next((name for name in self.schema.names if name not in self.page_types), None)


def to_arrow(data: Any) -> tuple[bytes, Frame]:
    """The file for the page, and what to remember."""
    native = None
    if _is_of(data, "pandas", "DataFrame") or _is_of(data, "pandas", "Series"):
        from .pandas_frames import from_pandas

        package, (table, native) = "pandas", from_pandas(data)
    elif _is_of(data, "polars", "DataFrame") or _is_of(data, "polars", "LazyFrame"):
        package, (table, native) = "polars", _from_polars(data.lazy().collect())
    elif hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__"):
        is_own = type(data).__module__.startswith("arro3") or not find_spec("pyarrow")
        package, table = "arro3" if is_own else "pyarrow", Table.from_arrow(data)
    else:
        is_cells = isinstance(data, list | tuple | Mapping) or _is_of(data, "numpy", "ndarray")
        hint = " For columns or records, make a table first, as with pandas.DataFrame(data)."
        raise TypeError(
            f"A map cannot take a {type(data).__name__}. Give it a pandas, GeoPandas, Polars or "
            f"Arrow table, a path, or a dict of those by id.{hint if is_cells else ''}"
        )
    if not table.num_rows:
        raise MapError(f"The {type(data).__name__} has no rows, so there is nothing to map.")
    orders = _orders(data, package, native)
    fields = [_for_page(one, orders.get(one.name)) for one in _fields(table.schema)]
    plain = [column.cast(one) for column, one in zip(table.columns, fields, strict=True)]
    file = BytesIO()
    schema = Schema(fields, metadata=table.schema.metadata)
    write_ipc(Table.from_arrays(plain, schema=schema), file, compression=None)
    return file.getvalue(), Frame(package, table.schema, native)


def from_arrow(stream: bytes, frames: Sequence[Frame], *, wants_shapes: bool) -> Any:
    """The result of a query of `frames`, as the first one's kind of table."""
    result = read_ipc_stream(BytesIO(stream)).read_all()
    columns = {
        name: column.cast(DataType.bool()) if DataType.is_int8(column.type) else column
        for name, column in zip(result.column_names, result.columns, strict=True)
    }
    shaped = next((frame for frame in frames if frame.shapes), None)
    shapes = None
    if "geometry" in columns and DataType.is_binary(columns["geometry"].type):
        wkb = columns.pop("geometry")
        if shaped or wants_shapes:
            shapes = shaped.shapes if shaped and shaped.shapes not in columns else None
            columns[shapes := shapes or "geometry"] = wkb
    if shaped and list(columns)[:-1] == list(shaped.page_types) and shapes == shaped.shapes:
        columns = {name: columns[name] for name in shaped.schema.names if name in columns}

    origins = {}
    for name, column in columns.items():
        frame = next((frame for frame in frames if name in frame.page_types), None)
        if not frame or name not in frame.schema.names:
            continue
        own = frame.schema.field(frame.schema.names.index(name)).type
        if (restored := _restored(column, own, frame.page_types[name])) is not None:
            columns[name], origins[name] = restored, frame

    package = frames[0].package if frames else next(filter(find_spec, _PACKAGES), "arro3")
    natives = {name: frame.native for name, frame in origins.items() if frame.package == package}
    if package == "pandas":
        from .pandas_frames import to_pandas

        layouts = [frame.native for frame in frames if frame.package == package and frame.native]
        return to_pandas(columns, natives, layouts, shapes)
    fields = [Field(name, column.type) for name, column in columns.items()]
    if package != "polars":
        fields = [_as_shapes(one) if one.name == shapes else one for one in fields]
    table = Table.from_arrays(list(columns.values()), schema=Schema(fields))
    if package == "polars":
        return _to_polars(table, natives)
    return table if package == "arro3" else import_module("pyarrow").table(table)


def _is_of(data: Any, package: str, name: str) -> bool:
    return package in sys.modules and isinstance(data, getattr(sys.modules[package], name))


def _fields(schema: Schema) -> list[Field]:
    return [schema.field(at) for at in range(len(schema))]


def _orders(data: Any, package: str, native: Any) -> dict[str, Any]:
    """The categories of each column whose type gives them an order."""
    if package == "pandas":
        types = native.dtypes.items()
        return {name: it.categories for name, it in types if getattr(it, "ordered", False)}
    if package == "polars":
        enum = import_module("polars").Enum
        return {name: it.categories for name, it in native.items() if isinstance(it, enum)}
    if not _is_of(data, "pyarrow", "Table"):
        return {}
    return {
        name: column.combine_chunks().dictionary.to_pylist()
        for name, column in zip(data.column_names, data.columns, strict=True)
        if getattr(column.type, "ordered", False)
    }


def _for_page(field: Field, order: Any) -> Field:
    plain = field.with_type(_plain(field.type))
    if order is None:
        return plain
    return plain.with_metadata({"tabwire:order": json.dumps([str(it) for it in order])})


def _plain(type: DataType) -> DataType:
    """Without the encodings that the page's Arrow library does not read."""
    inner = type.value_type
    if DataType.is_string_view(type) or DataType.is_interval(type):
        return DataType.large_string()
    if DataType.is_binary_view(type) or DataType.is_large_binary(type):
        return DataType.binary()
    if DataType.is_struct(type):
        return DataType.struct([one.with_type(_plain(one.type)) for one in type.fields])
    if inner is None or DataType.is_map(type):
        return type
    if DataType.is_dictionary(type) or DataType.is_run_end_encoded(type):
        return _plain(inner)
    return DataType.list(Field("item", _plain(inner)))


def _page_type(type: DataType) -> str:
    if DataType.is_numeric(type):
        return "number"
    if DataType.is_temporal(type):
        return "date"
    return "boolean" if DataType.is_boolean(type) else "text"


def _restored(column: ChunkedArray, own: DataType, page_type: str) -> ChunkedArray | None:
    """None if the query has made something else of the column, as `avg(n) AS n` does."""
    plain = _plain(own)
    if _page_type(column.type) != page_type or DataType.is_binary(plain):
        return None
    if DataType.is_floating(column.type) and DataType.is_integer(plain):
        return None
    if DataType.is_duration(own):
        spans = [None if s is None else timedelta(seconds=s) for s in column.to_pylist()]
        counts = [None if span is None else span // timedelta.resolution for span in spans]
        column = ChunkedArray([Array(counts, DataType.int64())]).cast(DataType.duration("us"))
    # Arrow has no cast between some types, and puts a null for a value that does not fit.
    with suppress(Exception):
        between = column.cast(DataType.timestamp("us")) if DataType.is_date(column.type) else column
        cast = between.cast(plain)
        is_local = DataType.is_timestamp(own) and own.tz and not between.type.tz
        is_same = cast.null_count == column.null_count and (
            is_local
            or DataType.is_time(own)
            or cast.cast(between.type) == between.cast(between.type)
        )
        return cast.cast(own) if is_same else None
    return None


def _as_shapes(wkb: Field) -> Field:
    described = json.dumps({"crs": "OGC:CRS84"})
    return wkb.with_metadata(
        {f"{_EXTENSION}name": "geoarrow.wkb", f"{_EXTENSION}metadata": described}
    )


def _from_polars(frame: Any) -> tuple[Table, Any]:
    """Some of its types are its own, and no other Arrow library takes them."""
    polars = import_module("polars")
    usual = {polars.Null: polars.String, polars.Int128: polars.Decimal(38, 0)}
    return Table.from_arrow(frame.cast(usual)), frame.schema


def _to_polars(table: Table, schemas: Mapping[str, Any]) -> Any:
    polars = import_module("polars")
    result = polars.DataFrame(table)
    for name, schema in schemas.items():
        if schema[name] == polars.Null and result[name].count():
            continue
        # An Enum refuses a word that the query has made.
        with suppress(polars.exceptions.PolarsError):
            result = result.cast({name: schema[name]})
    return result
