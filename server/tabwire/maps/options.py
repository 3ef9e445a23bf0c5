"""The options of a drawing and of an export."""

import base64
import json
import re
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict


class DrawOptions(TypedDict, total=False):
    """Those of `geo.draw`, which checks them. None gives a choice back to it."""

    kind: (
        Literal["points", "symbols", "choropleth", "categories", "lines", "flows", "bins"]
        | Literal["dots", "spikes", "arrows", "heat", "grid"]
        | None
    )
    color: str | Literal[False] | None
    """A column, or a CSS colour."""
    size: str | float | Literal[False] | None
    """A column, or pixels."""
    per: float | None
    """How much of `size` one dot stands for."""
    label: str | Literal[False] | None
    borders: str | Literal[False] | None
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
    filter: Mapping[str, Any] | None
    """Like {"year": 2020, "kind": ["a", "b"], "mag": {"min": 5}}."""
    time: str | Literal[False] | None
    """The column that a slider moves through."""
    facet: str | Literal[False] | None
    """The column for each of whose values there is a small map."""
    op: Literal["count", "sum", "mean", "median", "min", "max"] | None
    """What becomes of the values of rows in one place."""
    weight: str | None
    tooltip: str | Sequence[str] | Literal[False] | None
    """Columns, or a sentence such as "{name}: {rate:.1%}"."""
    join: str | None
    """A table's id, or built-in places such as "countries" or "us-counties"."""
    on: str | Sequence[str] | None
    to: str | Sequence[str] | None
    country: str | None
    within: str | None
    """The areas in which points are counted."""
    from_: str | None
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
    for method in ("tolist", "to_list"):
        if hasattr(type(value), method):
            return getattr(value, method)()
    raise TypeError(
        f"An option cannot be a {type(value).__name__}. Name a table by its id, and a column by "
        "its name."
    )
