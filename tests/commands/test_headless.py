import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tabwire.browser.program import find_browser
from tabwire.commands.files import distinct
from tabwire.errors import CannotRunError
from tabwire.maps.paths import files_of
from tests.support.places import DRAW, TABLE
from tests.support.processes import TABWIRE, environment, finished
from tests.support.provider import Provider, fails, refuses, runs, says


class Command:
    def __init__(self, provider: Provider, folder: Path) -> None:
        self.provider = provider
        self.folder = folder
        (folder / "places.csv").write_text(TABLE)

    def __call__(self, *arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
        env = environment(self.provider, **variables)
        result = finished([*TABWIRE, *arguments], cwd=self.folder, env=env)
        assert "Traceback" not in result.stderr
        return result


@pytest.fixture
def tabwire(provider: Provider, tmp_path: Path) -> Command:
    return Command(provider, tmp_path)


def test_run_reports_each_snippet_and_saves_the_map(tabwire: Command, tmp_path: Path) -> None:
    snippets = [DRAW, "null.x", "while (true) {}", "return map.getLayer('marks').type"]
    saving = ["--png", "out/map.png", "--save-style", "out/style.json"]
    result = tabwire(
        "run", snippets[0], "--open", "places.csv", *snippets[1:], "--timeout=8", *saving
    )

    drawn, thrown, endless, read = map(json.loads, result.stdout.splitlines())
    assert result.returncode == 1
    assert (drawn["ok"], drawn["value"], drawn["error"]) == (True, 2, None)
    assert any("marks" in change for change in drawn["changes"])
    assert (thrown["error"]["name"], thrown["error"]["line"]) == ("TypeError", 1)
    assert "8" in endless["error"]["message"]
    assert read["value"] == "circle"
    assert (tmp_path / "out/map.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads((tmp_path / "out/style.json").read_text())["layers"][-1]["id"] == "marks"


def test_the_map_loads_only_from_allowed_hosts(tabwire: Command, provider: Provider) -> None:
    other = Provider()
    fetches = [f"return (await fetch('{p.url}/models')).status" for p in (provider, other)]
    result = tabwire("run", *fetches, "--allow-host", f"127.0.0.1:{provider.server_port}")
    other.close()
    allowed, refused = map(json.loads, result.stdout.splitlines())
    assert allowed["value"] == 200
    assert not refused["ok"]


@pytest.mark.slow
def test_a_reader_that_leaves_early_causes_no_traceback(provider: Provider) -> None:
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        result = subprocess.run(
            [*TABWIRE, "run", "1"], stdout=closed, stderr=subprocess.PIPE, env=environment(provider)
        )
    assert (result.returncode, result.stderr) == (2, b"")


def test_ask_holds_one_conversation_and_prints_the_answers(
    tabwire: Command, provider: Provider
) -> None:
    provider.key = "the-key"
    provider.script(says("Drawing.") + runs(DRAW), fails(500), says("Drawn.\x1b[2J"), says("Two."))
    options = ["--open", "places.csv", "--model", "chosen"]
    result = tabwire("ask", *options, "Draw these", "How many?", OPENAI_API_KEY="the-key")

    assert (result.returncode, result.stdout) == (0, "Drawn.[2J\nTwo.\n")
    assert "map.addLayer" in result.stderr
    assert "Retrying" in result.stderr
    last = provider.requests[-1]
    assert last.body["model"] == "chosen"
    assert json.loads(last.outputs[0])["value"] == 2
    assert "marks" in last.state
    assert "Zanzibar" not in last.text
    assert len((last.body["instructions"] + json.dumps(last.body["tools"])).encode()) < 10_000


@pytest.mark.slow
def test_ask_goes_on_after_a_failed_turn(tabwire: Command, provider: Provider) -> None:
    provider.script(refuses("No."), says("Yes."))
    result = tabwire("ask", "One", "Two")
    assert (result.returncode, result.stdout) == (1, "Yes.\n")
    assert "refused" in result.stderr


@pytest.mark.slow
def test_ask_stops_at_a_wrong_key(tabwire: Command, provider: Provider) -> None:
    provider.key = "the-right-key"
    result = tabwire("ask", "One", "Two", OPENAI_API_KEY="the-wrong-key")
    assert (result.returncode, len(provider.requests)) == (2, 1)
    assert "OPENAI_API_KEY" in result.stderr
    assert "the-wrong-key" not in result.stderr


@pytest.mark.parametrize(
    ("arguments", "variables", "advice"),
    [
        (["--open", "missing.csv"], {}, "missing.csv"),
        pytest.param(["--open", "noise.csv"], {}, "noise.csv", marks=pytest.mark.slow),
        pytest.param(["--png", "."], {}, "Cannot write", marks=pytest.mark.slow),
        ([], {"TABWIRE_BROWSER": "/no/such/browser"}, "TABWIRE_BROWSER"),
        ([], {"TABWIRE_BROWSER": sys.executable}, "would not start"),
    ],
)
def test_bad_input_gets_one_line(
    tabwire: Command, arguments: list[str], variables: dict[str, str], advice: str
) -> None:
    (tabwire.folder / "noise.csv").write_bytes(bytes(range(256)) * 8)
    result = tabwire("run", "1", *arguments, **variables)
    assert (result.returncode, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert advice in line


@pytest.mark.slow
def test_a_browser_without_webgl_gets_one_line(tabwire: Command, chromium: str) -> None:
    wrapper = tabwire.folder / "no-webgl"
    wrapper.write_text(f'#!/bin/sh\nexec "{chromium}" "$@" --disable-3d-apis\n')
    wrapper.chmod(0o755)
    result = tabwire("run", "1", TABWIRE_BROWSER=str(wrapper))
    [line] = result.stderr.splitlines()
    assert result.returncode == 2
    assert "WebGL" in line


def test_no_browser_says_how_to_get_one(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("TABWIRE_BROWSER", raising=False)
    monkeypatch.setattr("shutil.which", lambda _: None)
    with pytest.raises(CannotRunError, match="playwright install chromium"):
        find_browser(os.devnull)


@pytest.mark.slow
def test_open_takes_a_folder_and_finds_the_parts_of_a_shapefile(
    tabwire: Command, tmp_path: Path
) -> None:
    for year in ("2023", "2024"):
        (tmp_path / "all" / year).mkdir(parents=True)
        (tmp_path / "all" / year / "sales.csv").write_text(f"k,v\nA,{year}\n")
    listing = "return datasets.list().map((ds) => [ds.id, ds.data.rows[0][1]])"
    result = tabwire("run", listing, "--open", "all")
    assert json.loads(result.stdout)["value"] == [["2023/sales", 2023], ["2024/sales", 2024]]

    for name in ("roads.shp", "roads.DBF", "roads.csv", "roads.old.prj"):
        (tmp_path / name).touch()
    [shapefile] = distinct([tmp_path / "roads.shp", tmp_path / "roads.DBF"])
    assert [file.name for file in files_of(shapefile)] == ["roads.DBF", "roads.shp"]


@pytest.mark.slow
def test_replay_draws_each_table_on_a_clean_map(tabwire: Command, tmp_path: Path) -> None:
    (tmp_path / "r.recipe").write_text(
        "//: tabwire recipe 3\n//: title R\n"
        '//: input {"id":"t","file":"t.csv","columns":{"n":"number"}}\n'
        "//: step Mark\nmap.addSource('s', datasets.get('t').source());\n"
        "return datasets.list().map((ds) => ds.column('n'));"
    )
    tables = {"may": "lon,lat,n\n1,2,5", "bad": "lon,lat,x\n1,2,y", "june": "lon,lat,n\n3,4,6"}
    for name, text in tables.items():
        (tmp_path / f"{name}.csv").write_text(text)
    replay = ["replay", "r.recipe", *(f"{name}.csv" for name in tables), "--png"]

    refused = tabwire(*replay, "one.png")
    assert refused.returncode == 2 and "{name}.png" in refused.stderr
    result = tabwire(*replay, "out/{name}.png")
    steps = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(it["table"], it["value"]) for it in steps] == [("may.csv", [[5]]), ("june.csv", [[6]])]
    assert result.returncode == 1 and "bad.csv" in result.stderr
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["june.png", "may.png"]
