"""A join by place and a group-by over a million rows, beside the loops that a model would write.

Run it with: .venv/bin/python -m bench.questions

The areas are the counties of the United States. The Turf loop is timed on a sample of the points.
"""

import random
import tempfile
from pathlib import Path
from statistics import median

from tabwire.commands.site import build_site
from tests.support.server import Server
from tests.support.studio import Studio

from .browser import chromium

ROWS, SAMPLE, ROUNDS = 1_000_000, 200, 5

SETUP = """const points = datasets.get("points");
const time = async (work) => {
  const start = performance.now();
  return [await work(), performance.now() - start];
};"""

JOIN = f"""{SETUP}
const [joined, ms] = await time(() => points.join("us-counties", {{by: "within"}}));
const areas = (await geo.count(points.filter((_, row) => row < 1), "us-counties")).objects();
const sample = points.filter((_, row) => row < {SAMPLE}).objects();
const {{booleanPointInPolygon}} = geo.turf;
const [found, loop] = await time(() => sample.flatMap(({{lon, lat}}) =>
  areas.find(({{geometry}}) => booleanPointInPolygon([lon, lat], geometry))?.name ?? []));
const agrees = String(found) === String(joined.column("name").slice(0, found.length));
return [areas.length, ms, loop * {ROWS / SAMPLE}, agrees];"""

GROUP = f"""{SETUP}
const byHand = (kinds, values) => {{
  const sums = new Map();
  for (let row = 0; row < kinds.length; row++)
    sums.set(kinds[row], (sums.get(kinds[row]) ?? 0) + values[row]);
  return [...sums].sort();
}};
const [ours, sql] = await time(async () =>
  (await datasets.sql("SELECT kind, sum(value) FROM points GROUP BY 1 ORDER BY 1")).data.rows);
const [columns, reading] = await time(() => ["kind", "value"].map((name) => points.column(name)));
const [theirs, loop] = await time(() => byHand(...columns));
return [sql, reading + loop, loop, String(ours) === String(theirs)];"""


def write_points(path: Path) -> Path:
    dice = random.Random(1)
    rows = (
        f"{dice.uniform(-120, -78):.5f},{dice.uniform(31, 47):.5f},"
        f"kind {dice.randrange(10, 60)},{dice.randrange(1000)}\n"
        for _ in range(ROWS)
    )
    path.write_text("lon,lat,kind,value\n" + "".join(rows))
    return path


def main() -> None:
    server = Server(build_site())
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        studio = Studio(browser.new_page(), server)
        studio.open("points.csv", write_points(Path(folder, "points.csv")).read_bytes())

        areas, ours, turf, agrees = studio.run(JOIN, timeout=300).value
        assert agrees
        print(f"{ROWS:,} points in {areas:,} areas: {ours / 1000:.1f} s")
        print(f"A Turf loop: {turf / 1000:,.0f} s, {turf / ours:,.0f} times as long")

        cold, *warm = (studio.run(GROUP, timeout=300).value for _ in range(ROUNDS + 1))
        assert all(agrees for *_, agrees in warm)
        sql, by_hand, loop = (median(one[at] for one in warm) for at in range(3))
        print(f"A group-by in SQL: {cold[0]:.0f} ms the first time, then {sql:.0f} ms")
        print(
            f"By hand: {by_hand:.0f} ms ({by_hand / sql:.1f} times), of which the loop {loop:.0f}"
        )
    server.stop()


if __name__ == "__main__":
    main()
