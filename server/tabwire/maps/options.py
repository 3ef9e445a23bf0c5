"""The options of a drawing and of an export."""

import base64
import json
import re
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict


class DrawOptions(TypedDict, total=False):
    """Those of `geo.draw`, which checks them. None gives a choice back to it.

    A column is named by its label, which in pandas may also be a number, a tuple or a date.
    """

    kind: (
        Literal["points", "symbols", "choropleth", "categories", "lines", "flows", "bins"]
        | Literal["dots", "spikes", "arrows", "heat", "grid"]
        | None
    )
    color: Hashable
    """A column, or a CSS colour."""
    size: Hashable
    """A column, or pixels where no column has that label."""
    per: float | None
    """How much of `size` one dot stands for."""
    label: Hashable
    borders: Hashable
    """The column of the larger areas, such as states, whose borders are drawn."""
    title: str | None
    """Of the legend."""
    ramp: str | Sequence[str] | None
    """A name such as "blues" or "viridis", or colours."""
    reverse: bool | None
    method: Literal["quantile", "round", "equal", "natural", "categories"] | None
    classes: int | None
    breaks: Sequence[float] | None
    middle: float | None
    """Where a diverging ramp changes hue."""
    filter: Mapping[Any, Any] | None
    """Like {"year": 2020, "kind": ["a", "b"], "mag": {"min": 5}}."""
    time: Hashable
    """The column that a slider moves through."""
    facet: Hashable
    """The column for each of whose values there is a small map."""
    op: Literal["count", "sum", "mean", "median", "min", "max"] | None
    """What becomes of the values of rows in one place."""
    weight: Hashable
    tooltip: Hashable | Sequence[Hashable]
    """Columns, or a sentence such as "{name}: {rate:.1%}"."""
    join: str | None
    """A table's id, or built-in places such as "countries" or "us-counties"."""
    on: Hashable | Sequence[Hashable]
    to: Hashable | Sequence[Hashable]
    country: str | None
    within: str | None
    """The areas in which points are counted."""
    from_: Hashable
    """The column that a flow starts from."""
    drawing: str | None
    """A name for a second drawing of the same table."""
    fit: bool | None


class ThemeOptions(TypedDict, total=False):
    """Those of `theme.set`, which checks them. None gives an option its default back."""

    frame: bool | None
    title: Literal["top", "bottom", "over"] | None
    legend: Literal["top", "bottom", "left", "right", "over"] | None
    align: Literal["left", "center", "right"] | None
    font: str | None
    """Either "sans" or "serif", or the name of a font on this machine."""
    title_font: str | None
    title_size: float | None
    text_size: float | None
    background: str | None
    color: str | None
    accent: str | None
    logo: str | PathLike[str] | None
    """The path of a PNG file."""


def theme_code(options: ThemeOptions) -> str:
    named: dict[str, Any] = {
        re.sub(r"_(.)", lambda found: found[1].upper(), name): value
        for name, value in options.items()
    }
    if logo := options.get("logo"):
        png = Path(logo).read_bytes()
        if not png.startswith(b"\x89PNG"):
            raise ValueError(f"A logo must be a PNG file, and {logo} is not.")
        named["logo"] = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f"theme.set({json.dumps(named, default=as_json)});"


PAGE_NAMES = {"from_": "from", "drawing": "id"}
"""In Python one is a keyword, and the other names the table."""

_ONE_COLUMN = ("color", "size", "label", "borders", "time", "facet", "weight", "from_")
_COLUMNS = ("on", "to", "tooltip")
_OF_GEOPANDAS = {"column": "color", "cmap": "ramp", "scheme": "method", "k": "classes"}

Names = Mapping[Hashable, str]
"""The page's name for each label of a table."""

_PAGES = {
    "a3": "420x297mm",
    "a4": "297x210mm",
    "a5": "210x148mm",
    "letter": "11x8.5in",
    "tabloid": "17x11in",
    "column": "89x89mm",
    "two-columns": "183x120mm",
}
_MILLIMETRES = {"mm": 1, "cm": 10, "in": 25.4}


def page_size(text: str) -> dict[str, float]:
    """In millimetres. Raises ValueError."""
    name = text.lower().removesuffix("-portrait")
    parts = re.fullmatch(r"(\d+\.?\d*)x(\d+\.?\d*)(mm|cm|in)", _PAGES.get(name, name))
    if not parts:
        raise ValueError(
            f"A page is {', '.join(_PAGES)}, a4-portrait and so on, or a size such as 180x120mm "
            "or 7x5in."
        )
    sides = [float(side) * _MILLIMETRES[parts[3]] for side in parts.groups()[:2]]
    if not all(30 <= side <= 1200 for side in sides):
        raise ValueError("Each side of a page is from 30 to 1200 mm.")
    width, height = sides if name == text.lower() else sorted(sides)
    return {"width": width, "height": height}


def name_of(label: Hashable) -> str:
    """The page's name for a column, unless another has taken it."""
    parts = label if isinstance(label, tuple) else ["index" if label is None else label]
    return " ".join(map(str, parts)).strip() if len(parts) != 1 else str(parts[0])


def for_page(options: Mapping[str, Any], names: Names, joined: Names) -> Any:
    """`names` are of the table that is drawn, and `joined` of the one that `to` is about."""
    known = list(DrawOptions.__annotations__)
    plain = {}
    for option, value in options.items():
        if option not in known:
            meant = get_close_matches(_OF_GEOPANDAS.get(option, option), known, 1)
            hint = f" Did you mean {meant[0]}?" if meant else ""
            raise TypeError(f"draw has no option {option}.{hint} It has {', '.join(known)}.")
        own = joined if option == "to" else names
        if option == "filter" and isinstance(value, Mapping):
            value = {_named(label, own): test for label, test in value.items()}
        elif option == "size" and not isinstance(value, tuple):
            is_label = isinstance(value, Integral) and value in own
            value = value if isinstance(value, Real) and not is_label else _named(value, own)
        elif option in _COLUMNS and _is_several(value, own):
            value = [_named(label, own) for label in value]
        elif option in _ONE_COLUMN + _COLUMNS:
            value = _named(value, own)
        plain[PAGE_NAMES.get(option, option)] = value
    return json.loads(json.dumps(plain, default=as_json, allow_nan=False))


def _is_several(value: Any, names: Names) -> bool:
    if isinstance(value, tuple):
        return not all(isinstance(it, Hashable) for it in value) or value not in names
    return not isinstance(value, str) and hasattr(value, "__iter__")


def _named(label: Any, names: Names) -> Any:
    """What can be no label is left for the page to refuse."""
    # False equals 0, which may be a label.
    if label is None or isinstance(label, bool):
        return label
    with suppress(TypeError):
        return names.get(label) or name_of(label)
    return label


def as_json(value: Any) -> Any:
    """For `json.dumps`: options are often computed with NumPy or pandas."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset | range):
        return list(value)
    # A category of `pd.cut` is text in the page, and a period is the time at which it starts.
    if hasattr(value, "closed_left"):
        return str(value)
    if hasattr(type(value), "start_time"):
        return value.start_time
    for method in ("tolist", "to_list"):
        if hasattr(type(value), method):
            return getattr(value, method)()
    raise TypeError(
        f"An option cannot be a {type(value).__name__}. Name a table by its id, and a column by "
        "its name."
    )
