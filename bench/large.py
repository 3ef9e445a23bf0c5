"""A million points and 300,000 polygons, from file to drawn, beside deck.gl; and their exports.

Run it with: .venv/bin/python -m bench.large [--beside OTHER_CHECKOUT] [--rounds 3] [PART ...]

The parts are points, polygons, html and style. The other checkout must be built, with its own
`.venv`. deck.gl and loaders.gl are installed in a temporary folder. Memory is measured as in
`bench.datasets`.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from tests.support.sites import Site

from .datasets import DRAW, Cost, choose, measure, new_page, typical, write_table
from .reading import OPEN, served

ROOT = Path(__file__).parents[1]
PEERS = ["@deck.gl/core@9", "@deck.gl/layers@9", "@loaders.gl/csv@4", "@loaders.gl/json@4"]
COLUMNS, LINES, DEGREES = 750, 400, 0.04
VIEWS = {"points": {"center": [0, 0], "zoom": 1}, "polygons": {"center": [10, 45], "zoom": 3}}

FILL = """map.addSource("rows", datasets.list()[0].source());
map.addLayer({id: "rows", type: "fill", source: "rows", "source-layer": "data",
  paint: {"fill-color": ["step", ["get", "value"], "#9ecae1", 50, "#08519c"]}});"""

RUN = """async (code) => {
  const {error} = await studio.core.session.run(code, "Bench");
  if (error) throw new Error(error.message);
  await studio.core.call("settle");
}"""


def write_polygons(path: Path) -> Path:
    """Adjoining cells of eight corners each, like the tracts of a census."""
    dice = random.Random(1)
    half = DEGREES / 2
    corners = [
        [
            [
                round(-5 + x * half + dice.uniform(-0.3, 0.3) * half, 5),
                round(37 + y * half + dice.uniform(-0.3, 0.3) * half, 5),
            ]
            for y in range(2 * LINES + 1)
        ]
        for x in range(2 * COLUMNS + 1)
    ]
    steps = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0)]
    with path.open("w") as file:
        file.write('{"type":"FeatureCollection","features":[\n')
        for row in range(COLUMNS * LINES):
            x, y = divmod(row, LINES)
            ring = [corners[2 * x + across][2 * y + up] for across, up in steps]
            feature = {
                "type": "Feature",
                "properties": {"name": f"cell {row}", "value": round(dice.uniform(0, 100), 2)},
                "geometry": {"type": "Polygon", "coordinates": [ring]},
            }
            file.write(",\n" * bool(row) + json.dumps(feature, separators=(",", ":")))
        file.write("\n]}")
    return path


def build_peer(folder: Path, site: Site) -> str:
    install = ["npm", "install", "--no-audit", "--no-fund", "--prefix", str(folder), *PEERS]
    subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    site.files["/deck.js"] = subprocess.run(
        [ROOT / "node_modules/.bin/esbuild", "--bundle", "--minify", "--log-level=error"],
        input=Path(__file__).with_name("deck.js").read_bytes(),
        cwd=folder,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    site.files["/deck.html"] = b'<body style="margin:0"><script src="deck.js"></script>'
    return f"{site.url}/deck.html"


def in_deck(url: str, part: str, file: Path) -> Cost:
    with new_page() as (browser, page):
        page.goto(url)
        page.evaluate("(view) => start(view)", VIEWS[part])
        choose(page, file)
        return measure(browser, lambda: page.evaluate("(part) => draw(part)", part))


def save(page: Page, button: str) -> None:
    with page.expect_download(timeout=300_000) as download:
        page.get_by_role("button", name=button).click()
    download.value.path()


def in_studio(url: str, part: str, file: Path) -> Cost:
    with new_page() as (browser, page):
        # With no person, nothing is stored; the peer stores nothing either.
        page.goto(f"{url}/?headless" if part in VIEWS else url)
        page.wait_for_function("() => window.studio")
        page.evaluate("studio.ready")
        page.evaluate("studio.configure({timeout: 300})")
        page.evaluate(RUN, f"map.jumpTo({json.dumps(VIEWS.get(part, VIEWS['points']))})")
        choose(page, file)

        def draw() -> None:
            page.evaluate(OPEN)
            page.evaluate(RUN, FILL if part == "polygons" else DRAW)

        if part in VIEWS:
            return measure(browser, draw)
        draw()
        page.evaluate("studio.core.session.conversation.persist()")
        page.get_by_role("button", name="Export", exact=True).click()
        return measure(browser, partial(save, page, f"Save {part}"))


def compare(part: str, ways: dict[str, Callable[[], Cost]], rounds: int) -> None:
    results = [[way() for way in ways.values()] for _ in range(rounds)]
    ours, *others = (typical(list(costs)) for costs in zip(*results, strict=True))
    print(f"{part}: {ours}", flush=True)
    for name, theirs in zip(list(ways)[1:], others, strict=True):
        print(
            f"  {name}: {theirs}. The studio is {theirs.seconds / ours.seconds:.1f} times as fast, "
            f"in {ours.megabytes / theirs.megabytes:.0%} of the memory",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=["points", "polygons", "html", "style"])
    parser.add_argument("--beside", type=Path, help="another checkout")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder, site = Path(name), Site()
        stack.callback(site.close)
        checkouts = [ROOT, *([options.beside.resolve()] if options.beside else [])]
        urls = {path.name: stack.enter_context(served(path)) for path in checkouts}
        deck = build_peer(folder, site)
        points = write_table(folder / "rows.csv", 1_000_000)
        for part in options.parts:
            file = write_polygons(folder / "cells.geojson") if part == "polygons" else points
            ways: dict[str, Callable[[], Cost]] = {
                name: partial(in_studio, url, part, file) for name, url in urls.items()
            }
            if part in VIEWS:
                ways["deck.gl"] = partial(in_deck, deck, part, file)
            compare(part, ways, options.rounds)


if __name__ == "__main__":
    main()
