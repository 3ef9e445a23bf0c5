"""`tabwire.Map`, as a script uses it."""

import asyncio
import io
import json
import os
import signal
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import polars as pl
import psutil
import pyarrow as pa
import pypdfium2
import pytest
from PIL import Image

import tabwire
from tabwire import ChoiceError, Map, MapError, MapWarning
from tabwire.maps.frames import to_arrow
from tabwire.maps.options import PAGE_NAMES, DrawOptions, for_page
from tests.support.processes import ROOT, succeed
from tests.support.provider import Provider, runs, says
from tests.support.server import eventually

RATES = pd.DataFrame({"country": ["France", "Spain", "Italy", "Poland"], "rate": [7.5, 11, 6, 3]})
SHOWN = "return (await geo.shown('data')).objects().map((it) => [it.place, it.value])"


def test_draw_has_the_options_of_the_page() -> None:
    code = "console.log(...Object.keys(require('./web/maps/drawing/options.ts').DRAW_RULES))"
    bundle = succeed(["npx", "esbuild", "--bundle", "--platform=node"], input=code, cwd=ROOT)
    theirs = succeed(["node"], input=bundle)
    assert {PAGE_NAMES.get(name, name) for name in DrawOptions.__annotations__} == {
        *theirs.split()
    }, "Add or remove the option in DrawOptions, in server/tabwire/maps/options.py."


@pytest.mark.slow
def test_a_table_is_drawn_and_saved_in_each_format(m: Map, tmp_path: Path) -> None:
    m.add(RATES)
    drawn = m.draw(color="rate", breaks=np.array([5, 10]), title="Jobless")
    assert (drawn["kind"], drawn["drawn"], drawn["breaks"]) == ("choropleth", 4, [5, 10])

    assert m.save(tmp_path / "new/m.PNG", size=(300, 200), ratio=2) == [tmp_path / "new/m.PNG"]
    assert Image.open(tmp_path / "new/m.PNG").size == (600, 400)
    m.save(tmp_path / "m.pdf", page="100x50mm")
    [page] = pypdfium2.PdfDocument(tmp_path / "m.pdf")
    assert page.get_size() == pytest.approx((283.5, 141.7), abs=0.1)
    assert "Jobless" in page.get_textpage().get_text_range()
    with pytest.warns(MapWarning, match="projection"):
        style, *beside = m.save(tmp_path / "m.json")
    assert drawn["layers"][0] in [one["id"] for one in json.loads(style.read_text())["layers"]]
    assert beside and all(file.is_file() for file in beside)

    with pytest.raises(ValueError, match=r"\.pdf"):
        m.save(tmp_path / "m.jpg")
    with pytest.raises(ValueError, match="page is for svg and pdf"):
        m.save(tmp_path / "m.png", page="a4")


@pytest.mark.slow
def test_a_project_opens_again(m: Map, tmp_path: Path) -> None:
    m.add(RATES)
    m.draw(color="rate")
    before = m.run(SHOWN).value
    for name in ("m.tabwire", "m.html", "m.svg"):
        m.save(tmp_path / name)
    assert zipfile.is_zipfile(tmp_path / "m.tabwire")
    assert "<svg" in (tmp_path / "m.svg").read_text()
    assert "<html" in (tmp_path / "m.html").read_text()
    with Map(tmp_path / "m.tabwire") as again:
        assert again.run(SHOWN).value == before
        assert again.draw(ramp="reds")["color"] == "rate"


@pytest.mark.slow
def test_what_was_asked_is_replayed_with_no_model(m: Map, model: Provider, tmp_path: Path) -> None:
    model.key = "the-key"
    model.script(runs("await geo.draw(datasets.get('data'), {ramp: 'purples'})"), says("Purple."))
    m.add(RATES)
    m.draw(color="rate")
    assert m.ask("Make it purple") == "Purple."
    m.save(tmp_path / "m.recipe")
    assert "France" not in (tmp_path / "m.recipe").read_text()

    m.clear()
    m.add({"june": RATES.assign(rate=[1, 2, 3, 4])})
    m.replay(tmp_path / "m.recipe")
    assert dict(m.run(SHOWN).value)["Poland"] == 4
    assert m.draw()["ramp"] == "purples"

    m.clear()
    m.add(RATES.set_axis(["countries", "rates"], axis=1))
    with pytest.raises(MapError, match='data has no column "country", "rate"') as failed:
        m.replay(tmp_path / "m.recipe")
    assert str(failed.value).endswith('columns={"country": "countries", "rate": "rates"}')
    assert '--column "rate=rates"' in failed.value.for_commands


@pytest.mark.slow
def test_a_table_takes_the_place_of_its_namesake(m: Map, tmp_path: Path) -> None:
    assert [m.add(RATES), m.add(RATES)] == ["data", "data_2"]
    m.draw("data", color="rate")
    with pytest.warns(MapWarning, match='off the map. There is no column "rate"'):
        m.add(RATES.rename(columns={"rate": "urban"}), "data")
    with pytest.warns(MapWarning, match="Nothing is drawn"):
        m.save(tmp_path / "m.recipe")
    m.add(RATES.assign(rate=[1, 2, 3, 4]), "data")
    assert dict(m.run(SHOWN).value)["Poland"] == 4


def test_columns_are_named_by_their_labels() -> None:
    _, frame = to_arrow(pd.DataFrame([[1] * 5], columns=[0, 1929, ("a", "mean"), "Rate", "rate"]))
    given = {"color": 1929, "size": np.int64(1929), "label": False, "weight": "rate"}
    given |= {"on": ("a", "mean"), "tooltip": (0, 1929), "filter": {0: pd.Interval(0, 5)}}
    assert for_page(given, frame.names, {}) == {
        "color": "1929",
        "size": "1929",
        "label": False,
        "weight": "rate_2",
        "on": "a mean",
        "tooltip": ["0", "1929"],
        "filter": {"0": "(0, 5]"},
    }
    assert for_page({"size": 6, "color": 6}, frame.names, {}) == {"size": 6, "color": "6"}


@pytest.mark.slow
@pytest.mark.filterwarnings("error::tabwire.MapWarning")
def test_a_pivot_table_with_gaps_is_drawn_without_warnings(m: Map, tmp_path: Path) -> None:
    rows = pd.DataFrame({"state": ["Ohio", "Utah", "Texas", "Maine"], "year": 1929, "v": 1.5})
    pivot = rows.pivot_table(index="state", columns="year", values="v")
    m.add(pivot)
    assert m.draw(color=1929)["noData"] > 40
    m.save(tmp_path / "m.recipe")
    pd.testing.assert_frame_equal(m.sql("SELECT * FROM data"), pivot)


@pytest.mark.slow
def test_ordered_categories_keep_their_order(m: Map) -> None:
    levels = ["snug", "stretched", "destitute", "unused"]
    cells = [levels[at] for at in (2, 2, 0, 1)]
    table = RATES.assign(level=pd.Categorical(cells, levels, ordered=True))
    enums = pl.DataFrame(
        {"country": [*RATES.country], "level": pl.Series(cells, dtype=pl.Enum(levels))}
    )
    for one in (table, enums, pa.table(table)):
        m.add(one, "data")
        m.draw(color="level")
        assert m.run("return legend.get()[0].rows.map((it) => it.label)").value[:3] == levels[:3]


@pytest.mark.slow
def test_a_moment_and_a_missing_system_are_understood(m: Map) -> None:
    times = pd.date_range("2020-11-01", periods=8, freq="h", tz="America/New_York")
    m.add(pd.DataFrame({"country": "Peru", "at": times, "v": range(8)}))
    for moment in (times[2], times[2].tz_convert("UTC")):
        m.draw(color="v", join="countries", filter={"at": moment})
        assert m.run(SHOWN).value == [["Peru", 2]]
    with pytest.warns(MapWarning, match="crs="):
        m.add(gpd.GeoDataFrame({"v": [1]}, geometry=gpd.points_from_xy([530000], [180000])))


@pytest.mark.slow
def test_a_question_has_choices_and_a_problem_is_a_warning(m: Map) -> None:
    m.add(pd.DataFrame({"place": ["Georgia"], "rate": [1.5]}))
    with pytest.raises(ChoiceError) as asked:
        m.draw(color="rate")
    assert all(choice["label"] in str(asked.value) for choice in asked.value.choices)
    joins = {m.draw(color="rate", **choice["options"])["join"] for choice in asked.value.choices}
    assert len(joins) > 1

    m.add(RATES.replace("Italy", "Atlantis"))
    with pytest.warns(MapWarning, match='1 row. Check "Atlantis"') as warned:
        assert m.draw(color="rate")["unmatched"] == ["Atlantis"]
    assert warned[0].filename == __file__


def test_mistakes_name_their_cause(m: Map, tmp_path: Path) -> None:
    with pytest.raises(MapError, match="no table"):
        m.draw()
    with pytest.raises(TypeError, match="cannot take a list"):
        m.add([1, 2])
    with pytest.raises(MapError, match=r"missing\.csv"):
        m.add(tmp_path / "missing.csv")
    with pytest.raises(MapError, match="DataFrame has no rows"):
        m.add(RATES[:0])
    m.add(RATES)
    with pytest.raises(MapError, match='"rate"'):
        m.draw(color="rates")
    with pytest.raises(TypeError, match=r"mean classes\?.* from_, drawing"):
        m.draw(clases=3)
    with pytest.raises(MapError, match=r"There are: 'data'\. .*color='rate'"):
        m.draw("rate")
    with pytest.raises(TypeError, match="make a table first"):
        m.add({"state": ["Ohio"]})
    with pytest.raises(MapError, match="TypeError") as failed:
        m.run("map.setZoom(9);\nnull.x")
    assert (failed.value.report.error.line, failed.value.report.rolled_back) == (2, True)


def test_it_works_from_threads_and_in_a_running_loop(m: Map) -> None:
    async def in_a_loop() -> int:
        return m.run("return 6").value

    with ThreadPoolExecutor(4) as threads:
        sums = [threads.submit(m.run, f"return {n} + 1") for n in range(4)]
        assert threads.submit(asyncio.run, in_a_loop()).result() == 6
    assert [it.result().value for it in sums] == [1, 2, 3, 4]


@pytest.mark.slow
def test_maps_are_apart_and_a_missing_key_is_named(m: Map) -> None:
    m.add(RATES)
    with Map(provider="anthropic") as other:
        assert other.run("return datasets.list()").value == []
        with pytest.raises(MapError, match=r"api_key=.*ANTHROPIC_API_KEY"):
            other.ask("Draw it")
    with pytest.raises(MapError, match="closed"):
        other.run("1")
    assert m.run("return datasets.list().length").value == 1


SCRIPT = """
import sys, tabwire
first, second = tabwire.Map(), tabwire.Map(timeout=200, allow_hosts=sys.argv[1:])
try:
    second.run(f"map.setZoom(9); await fetch('http://{sys.argv[1]}')")
except KeyboardInterrupt:
    print(second.run("return map.getZoom() < 9").value, flush=True)
input()
"""


@pytest.mark.slow
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_maps_share_a_browser_that_ends_with_the_process(ending: int | None) -> None:
    pipe = subprocess.PIPE
    silent = socket.create_server(("127.0.0.1", 0))
    silent.settimeout(200)
    command = [sys.executable, "-c", SCRIPT, f"127.0.0.1:{silent.getsockname()[1]}"]
    options = {"stdin": pipe, "stdout": pipe, "text": True, "start_new_session": True}
    with silent, subprocess.Popen(command, **options) as script:
        try:
            # The run is now waiting for an answer.
            held, _ = silent.accept()
            [driver] = psutil.Process(script.pid).children()
            assert len(driver.children()) == 1
            started = [driver, *driver.children(recursive=True)]
            # As a terminal does, to the whole group.
            os.killpg(script.pid, signal.SIGINT)
            assert script.stdout.readline() == "True\n"
            held.close()
            if ending:
                script.send_signal(ending)
            script.communicate("\n", timeout=60)
        finally:
            script.kill()
    eventually(lambda: not any(map(is_alive, started)))


@pytest.mark.slow
def test_a_new_map_outlives_a_crash_and_works_in_a_fork() -> None:
    script = """
import contextlib, multiprocessing, psutil, tabwire
def two(): print(tabwire.Map().run("return 2").value, flush=True)
m = tabwire.Map()
[driver] = psutil.Process().children()
for process in driver.children(recursive=True):
    with contextlib.suppress(psutil.NoSuchProcess):
        process.kill()
try:
    m.run("await new Promise(() => {})")
except tabwire.MapError as error:
    print(error, flush=True)
two()
fork = multiprocessing.get_context("fork").Process(target=two)
fork.start()
fork.join()
"""
    crash, *sums = succeed([sys.executable, "-c", script]).splitlines()
    assert "crashed" in crash and sums == ["2", "2"]


def test_long_work_is_told_of(m: Map, monkeypatch: pytest.MonkeyPatch) -> None:
    told = io.StringIO()
    monkeypatch.setattr("sys.stderr", told)
    monkeypatch.setattr("tabwire.maps.progress._QUIET_SECONDS_IN_A_LOG", 0)
    # It ends only once it has been told of.
    m._wait(asyncio.to_thread(eventually, told.getvalue), "Waiting")
    assert told.getvalue() == "Waiting…\n"


def test_a_listener_that_calls_the_map_is_refused(m: Map, model: Provider) -> None:
    model.script(says("One."))
    with pytest.raises(MapError, match="on_event"):
        m.ask("Speak", on_event=lambda _: m.draw())


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_missing_package_is_named(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("tabwire.extras.find_spec", lambda _: None)
    with pytest.raises(MapError, match="pip install playwright"):
        tabwire.Map()


@pytest.mark.slow
def test_a_map_has_nothing_of_a_closed_one(tmp_path: Path) -> None:
    def picture(table: pd.DataFrame) -> tuple[object, bytes]:
        with Map(table) as m:
            m.draw(color="rate")
            return m._studio, Image.open(m.save(tmp_path / "m.png")[0]).tobytes()

    page, first = picture(RATES)
    other = picture(pd.DataFrame({"lon": [100.0, 120], "lat": [20.0, 30], "rate": [1.5, 2]}))
    assert other[0] is page and other[1] != first
    assert picture(RATES) == (page, first)
    with Map() as m:
        m.run("scratch.left = 1")
    with Map() as m:
        assert m.run("return [scratch.left ?? 0, datasets.list().length]").value == [0, 0]
