"""`tabwire.Map` beside GeoPandas with Matplotlib, and a million rows as a frame beside a CSV.

Run it with: .venv/bin/python -m bench.frames [ROUNDS]

CPU time is that of this process and of all that it has started, which a busy machine disturbs less
than the clock. The sides take turns, and the first round is left out.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any

import geopandas
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import psutil
import shapely

import tabwire

dice = np.random.default_rng(0)
cpu_by_process: dict[int, float] = {}


def cpu_seconds() -> float:
    """A process that has ended counts with what it was last seen to have used."""
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            cpu_by_process[process.pid] = sum(process.cpu_times()[:2])
    return time.process_time() + sum(cpu_by_process.values())


def compare(title: str, rounds: int, sides: dict[str, Callable[[], object]]) -> None:
    taken: dict[str, list[tuple[float, float]]] = {name: [] for name in sides}
    for _ in range(rounds + 1):
        for name, work in sides.items():
            cpu, clock = cpu_seconds(), time.perf_counter()
            work()
            clock = time.perf_counter() - clock
            # What a side does after it has returned is its own cost too.
            time.sleep(0.5)
            taken[name].append((cpu_seconds() - cpu, clock))
    print(f"\n| {title} | CPU | Clock |\n| --- | --- | --- |")
    for name, times in taken.items():
        cpu, clock = (median(one[kind] for one in times[1:]) for kind in (0, 1))
        print(f"| {name} | {cpu:.2f} s | {clock:.2f} s |", flush=True)


def districts() -> Any:
    """A thousand neighbours of about 40 points each, the size of France together."""
    box = shapely.box(-2, 43, 8, 50)
    seeds = shapely.multipoints(dice.uniform((-2, 43), (8, 50), (1000, 2)))
    cells = shapely.intersection(shapely.get_parts(shapely.voronoi_polygons(seeds)), box)
    return geopandas.GeoDataFrame(geometry=shapely.segmentize(cells, 0.03), crs=4326)


def choropleths(folder: Path, rounds: int) -> None:
    shapes = districts()

    def fresh() -> Any:
        return shapes.assign(rate=dice.gamma(2, size=len(shapes)))

    def with_matplotlib() -> None:
        axes = fresh().plot(column="rate", legend=True, figsize=(12.8, 8))
        axes.figure.savefig(folder / "matplotlib.png", dpi=100)
        plt.close(axes.figure)

    def draw(m: tabwire.Map, column: str = "rate") -> None:
        m.draw(color=column)
        m.save(folder / "tabwire.png")

    def with_new_values() -> None:
        kept.add(fresh(), "data")
        draw(kept)

    def in_a_new_map() -> None:
        with tabwire.Map(fresh(), progress=False) as m:
            draw(m)

    names = [f"rate_{at}" for at in range(rounds + 1)]
    wide = shapes.assign(**{name: fresh().rate for name in names})
    with tabwire.Map(wide, progress=False) as columns, tabwire.Map(progress=False) as kept:
        sides: dict[str, Callable[[], object]] = {
            "GeoPandas with Matplotlib": with_matplotlib,
            "Another column in the same `Map`": lambda: draw(columns, names.pop()),
            "Another table in the same `Map`": with_new_values,
            "Another `Map`": in_a_new_map,
        }
        compare("A further choropleth, to PNG", rounds, sides)


def rows(folder: Path, rounds: int, count: int = 1_000_000) -> None:
    frame = pd.DataFrame(
        {
            "name": [f"Site {at}" for at in range(count)],
            "lon": dice.uniform(-120, -70, count).round(5),
            "lat": dice.uniform(25, 49, count).round(5),
            "kind": dice.choice(["well", "spring", "river"], count),
            "value": dice.gamma(2, size=count).round(3),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(dice.integers(0, 365, count), "D"),
        }
    )
    frame.to_csv(folder / "rows.csv", index=False)
    tables = {"CSV": folder / "rows.csv", "pandas": frame, "Polars": pl.from_pandas(frame)}
    with tabwire.Map(progress=False) as m:

        def opening(table: Any) -> Callable[[], object]:
            def work() -> None:
                m.clear()
                m.add(table)

            return work

        compare("A million rows", rounds, {name: opening(it) for name, it in tables.items()})


if __name__ == "__main__":
    plt.switch_backend("agg")
    with tempfile.TemporaryDirectory() as temporary:
        for part in (choropleths, rows):
            part(Path(temporary), int(sys.argv[1]) if sys.argv[1:] else 5)
