"""The two example apps."""

from itertools import pairwise
from typing import Any

from .task import Seen, Task


def shapes(seen: Seen) -> dict[str, dict[str, Any]]:
    return {shape["id"]: shape for shape in seen.js("drawing.getState().shapes")}


def lined_up(seen: Seen) -> bool:
    row = sorted(shapes(seen).values(), key=lambda shape: shape["x"])
    apart = all(b["x"] - a["x"] >= (a["width"] + b["width"]) / 2 for a, b in pairwise(row))
    edges = [{round(s["y"] + side * s["height"] / 2) for s in row} for side in (-1, 0, 1)]
    return len(row) == 3 and apart and any(len(edge) == 1 for edge in edges)


def titled(seen: Seen) -> bool:
    texts = [shape for shape in shapes(seen).values() if shape["kind"] == "text"]
    return any("hola" in shape["text"].lower() and 0 < shape["y"] < 110 for shape in texts)


EACH = "for (const row of board.rows) {}".format
MOVE = "for (const {{id}} of drawing.getState().shapes) drawing.getState().update(id, {})".format
TEXT = """drawing.getState().add({{kind: "text", text: "Hola", x: 360, y: {}, width: 200,
  height: 32, fill: "black"}})""".format

TASKS = [
    Task(
        "price",
        ["tea goes up 10%"],
        lambda seen: (
            seen.js("[...new Set(board.rows.map((r) => r.price.toFixed(2)))].sort()")
            == ["3.30", "3.50", "4.00"]
        ),
        EACH("if (row.product === 'Tea') row.price *= 1.1"),
        EACH("row.price *= 1.1"),
        app="dashboard",
    ),
    Task(
        "revenue",
        ["chart revenue per region instead"],
        lambda seen: seen.js(
            """const {groupBy, value} = board.chart;
            return groupBy === "region" && board.rows.length === 27
              && board.rows.every((row) => Math.abs(row[value] - row.units * row.price) < 0.01)"""
        ),
        EACH(
            "row.revenue = row.units * row.price;"
            "Object.assign(board.chart, {groupBy: 'region', value: 'revenue'})"
        ),
        "board.chart.groupBy = 'region'",
        app="dashboard",
    ),
    Task(
        "drop-rows",
        ["wir verkaufen keinen Kakao mehr, raus damit"],
        lambda seen: seen.js(
            "board.rows.length === 18 && !board.rows.some((r) => r.product === 'Cocoa')"
        ),
        "board.rows = board.rows.filter((row) => row.product !== 'Cocoa')",
        "board.rows = board.rows.filter((row) => row.product !== 'Kakao')",
        app="dashboard",
    ),
    Task(
        "line-up",
        ["line these up in a row"],
        lined_up,
        MOVE("{y: 240}"),
        MOVE("{x: 360, y: 240}"),
        app="drawing",
    ),
    Task(
        "caption",
        ["pon un título arriba que diga Hola"],
        titled,
        TEXT(40),
        TEXT(440),
        app="drawing",
    ),
    Task(
        "swap",
        ["swap the colours of the circle and the triangle"],
        lambda seen: (
            [shapes(seen)[name]["fill"] for name in ("box", "ball", "peak")]
            == ["#e8833a", "#6d597a", "#2a9d8f"]
        ),
        "const {update} = drawing.getState();"
        "update('ball', {fill: '#6d597a'}); update('peak', {fill: '#2a9d8f'})",
        "drawing.getState().update('ball', {fill: '#6d597a'})",
        app="drawing",
    ),
]
