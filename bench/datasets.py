"""A table of 8 columns from file to drawn: in the studio, and the plain way on a bare map.

Run it with: .venv/bin/python -m bench.datasets [ROWS]

Each measurement gets a new browser. Memory is the peak of private resident memory over all its
processes, less what it held before the file was chosen; it is read from /proc, so needs Linux.
"""

import random
import re
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, Route

from tabwire.commands.site import build_site
from tests.support.server import Server

from .browser import chromium

MODULES = Path(__file__).parent.parent / "node_modules"
ROUNDS, EDITS = 3, 40

LAYER = """{id: "rows", type: "circle", source: "rows", paint: {"circle-radius": 1.5,
  "circle-color": ["step", ["get", "value"], "#9ecae1", 50, "#08519c"]}}"""

DRAW = f"""map.addSource("rows", datasets.list()[0].source());
map.addLayer({{...{LAYER}, "source-layer": "data"}});"""

EDIT = """const style = map.getStyle();
style.layers.find(({id}) => id === "rows").paint["circle-color"] = "rgb(%d, 0, 0)";
map.setStyle(style);"""

HIDE = """map.setPaintProperty("rows", "circle-color-transition", {duration: 0});
for (const id of map.getLayersOrder()) map.setLayoutProperty(id, "visibility", "none");"""

BARE_PAGE = """<body style="margin: 0"><div id="map" style="height: 100vh"></div>
<script src="papaparse/papaparse.min.js"></script>
<script type="module">
  import {Map} from "./maplibre-gl/dist/maplibre-gl.mjs";
  const layers = [{id: "water", type: "background"}];
  const style = {version: 8, sources: {}, layers};
  const map = new Map({container: "map", style, zoom: 1});
  map.once("idle", () => { window.map = map; window.drawn = true; });
</script>"""

# Papa Parse's own typing would more than double its time, so the numbers are converted by hand.
PLAIN = f"""async () => {{
  const [file] = document.querySelector("#file").files;
  const {{data}} = await new Promise((complete) =>
    Papa.parse(file, {{skipEmptyLines: true, complete}}));
  const features = data.slice(1).map(([id, lon, lat, value, count, kind, day, name]) => ({{
    type: "Feature",
    geometry: {{type: "Point", coordinates: [+lon, +lat]}},
    properties: {{id: +id, value: +value, count: +count, kind, day, name}},
  }}));
  map.addSource("rows", {{type: "geojson", data: {{type: "FeatureCollection", features}}}});
  map.addLayer({LAYER});
  await map.once("idle");
}}"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def write_table(path: Path, rows: int) -> Path:
    """Points in clusters of many sizes, as real ones are."""
    dice = random.Random(1)
    towns = [
        (dice.uniform(-150, 150), dice.uniform(-45, 60), dice.uniform(1, 5)) for _ in range(200)
    ]
    with path.open("w") as file:
        file.write("id,lon,lat,value,count,kind,day,name\n")
        for row in range(rows):
            lon, lat, spread = dice.choice(towns)
            file.write(
                f"{row},{dice.gauss(lon, spread):.5f},{dice.gauss(lat, spread):.5f},"
                f"{dice.uniform(0, 100):.2f},{dice.randrange(1000)},kind {row % 12},"
                f"2024-{row % 12 + 1:02}-{row % 28 + 1:02},site {row}\n"
            )
    return path


def resident_megabytes(pids: list[int]) -> float:
    kilobytes = 0
    for pid in pids:
        with suppress(OSError):
            status = Path(f"/proc/{pid}/status").read_text()
            kilobytes += sum(map(int, re.findall(r"RssAnon:\s+(\d+)", status)))
    return kilobytes / 1024


def measure(browser: Browser, work: Callable[[], object]) -> Cost:
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    pids = [process["id"] for process in processes["processInfo"]]
    samples, done = [resident_megabytes(pids)], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            samples.append(resident_megabytes(pids))

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    done.set()
    return Cost(seconds, max(samples) - samples[0])


@contextmanager
def new_page() -> Iterator[tuple[Browser, Page]]:
    with chromium() as browser:
        yield browser, browser.new_page(viewport={"width": 1200, "height": 700})


def choose(page: Page, table: Path) -> None:
    input_ = "Object.assign(document.createElement('input'), {type: 'file', id: 'file'})"
    page.evaluate(f"document.head.append({input_})")
    page.set_input_files("#file", table)


def serve_bare(route: Route) -> None:
    if path := urlsplit(route.request.url).path.removeprefix("/bare/"):
        route.fulfill(path=MODULES / path)
    else:
        route.fulfill(body=BARE_PAGE, content_type="text/html")


def plain(server: Server, table: Path) -> Cost:
    with new_page() as (browser, page):
        page.context.route("**/bare/**", serve_bare)
        page.goto(f"{server.url}/bare/")
        page.wait_for_function("window.drawn")
        choose(page, table)
        return measure(browser, lambda: page.evaluate(PLAIN))


def studio(server: Server, table: Path) -> tuple[Cost, float]:
    """Also gives the milliseconds of a whole run that edits a colour, with nothing to draw."""
    with new_page() as (browser, page):
        page.goto(f"{server.url}/?headless")
        page.wait_for_function("() => window.studio")
        page.evaluate("studio.ready")
        choose(page, table)

        def run(code: str) -> float:
            start = time.perf_counter()
            report = server.run(code)
            assert report.ok, report.error
            return (time.perf_counter() - start) * 1000

        def draw() -> None:
            page.evaluate("studio.open([...document.querySelector('#file').files])")
            run(DRAW)

        run("map.jumpTo({center: [0, 0], zoom: 1})")
        cost = measure(browser, draw)
        page.set_viewport_size({"width": 32, "height": 32})
        run(HIDE)
        return cost, median(run(EDIT % red) for red in range(EDITS))


def typical(costs: list[Cost]) -> Cost:
    return Cost(median(c.seconds for c in costs), median(c.megabytes for c in costs))


def main(rows: int) -> None:
    server = Server(build_site())
    with tempfile.TemporaryDirectory() as folder:
        sizes = (1000, rows // 10, rows)
        tables = {size: write_table(Path(folder, f"{size}.csv"), size) for size in sizes}
        results: dict[int, list[tuple[Cost, float]]] = {size: [] for size in sizes}
        theirs = []
        for _ in range(ROUNDS):
            for size, table in tables.items():
                results[size].append(studio(server, table))
            if rows <= 1_000_000:
                theirs.append(plain(server, tables[rows]))
    server.stop()

    tenth, ours = (typical([cost for cost, _ in results[size]]) for size in sizes[1:])
    small, large = (median(edit for _, edit in results[size]) for size in (1000, rows))
    print(f"{rows:,} rows in the studio: {ours}")
    if theirs:
        other = typical(theirs)
        print(
            f"The plain way: {other}. The studio is {other.seconds / ours.seconds:.1f} times as "
            f"fast, in {ours.megabytes / other.megabytes:.0%} of the memory"
        )
    print(
        f"A tenth of the rows: {tenth}. Ten times the rows take {ours.seconds / tenth.seconds:.1f} "
        f"times the time and {ours.megabytes / tenth.megabytes:.1f} times the memory"
    )
    print(
        f"A colour edit: {large:.1f} ms beside {small:.1f} ms with 1,000 rows: "
        f"{large / small:.2f} times"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
