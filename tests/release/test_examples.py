"""The examples in a release's user docs run today, as they were printed."""

import json
import re
import shlex
from contextlib import closing

import pytest

from tabwire.commands.options import parse
from tests.release.embedding import APP
from tests.release.examples import examples_in
from tests.release.pins import PINS, recorded
from tests.support.processes import ROOT, TABWIRE, finished, succeed
from tests.support.sites import Site
from tests.support.studio import Studio

pytestmark = pytest.mark.parametrize(
    "examples",
    [
        pytest.param(recorded(pin, "examples"), id=pin.name)
        for pin in PINS
        if (pin / "examples.json").exists()
    ],
)

RUN_AS_PRINTED = ("your-app.md", "tutorials/own-app.md", "tutorials/coding-agent.md")
OF_THE_STUDIO = ("data.md", "drawing.md", "editor.md", "projections.md", "publishing.md")
TABLES = {
    "wells.csv": "name,easting,northing\nKew,518000,177000\nEly,554000,280000\n",
    "districts.csv": "district,lon,lat,count,population\nA,2.1,48.1,5,900\nB,2.4,48.6,9,700\n",
    "unemployment.csv": "fips,rate,name\n01001,9.7,Autauga\n01003,9.1,Baldwin\n01005,13,Barbour\n",
    "earthquakes.csv": "latitude,longitude,depth\n34.4,-118.6,26.4\n36.1,-117.8,3.2\n",
}


def texts(examples, language, *pages):
    found = [
        one["text"]
        for page in pages or examples
        for one in examples[page]
        if one["language"] == language
    ]
    assert found
    return found


def test_the_guides_still_print_them(examples):
    """tests/apps runs what these pages print today."""
    today = examples_in(ROOT)
    assert [
        one for page in RUN_AS_PRINTED for one in examples[page] if one not in today[page]
    ] == []


def test_each_command_line_and_each_option_is_still_taken(examples, capsys):
    for script in texts(examples, "sh"):
        for line in re.findall(r"\btabwire (\w(?:'[^']*'|\\\n|.)*)", script):
            parse(shlex.split(line.replace("\\\n", ""), comments=True))
    for usage in texts(examples, "text", "commands.md"):
        with pytest.raises(SystemExit):
            parse([usage.split()[2], "--help"])
        options = r"^  (--[\w-]+)"
        offered = re.findall(options, capsys.readouterr().out, re.MULTILINE)
        assert set(re.findall(options, usage, re.MULTILINE)) <= set(offered)


def test_the_studios_code(examples, page, server):
    studio = Studio(page, server)
    for name, contents in TABLES.items():
        studio.open(name, contents)
    for code in texts(examples, "js", *OF_THE_STUDIO, "questions.md"):
        report = studio.run(code)
        assert report.ok, (code, report.error)
        assert report.changes or "show(" in code


@pytest.mark.slow
def test_the_recipe(examples, tmp_path):
    (tmp_path / "rates.recipe").write_text(texts(examples, "js", "recipes.md")[0])
    (tmp_path / "next-month.csv").write_bytes((ROOT / "sample_data/unemployment.csv").read_bytes())
    [command] = texts(examples, "sh", "recipes.md")
    succeed([*TABWIRE, *shlex.split(command)[1:]], cwd=tmp_path)
    assert (tmp_path / "out.png").stat().st_size > 50_000


@pytest.mark.slow
def test_driving_and_verifying(examples, tmp_path):
    with closing(Site()) as site:
        site.files = dict.fromkeys(["/", "/signup"], (APP / "examples.html").read_bytes())
        site.more_headers = {path: [("Content-Type", "text/html")] for path in site.files}
        scripts = texts(examples, "js", "agents.md", "verify.md")
        succeed([*TABWIRE, "run", "--url", site.url, *scripts], cwd=tmp_path)

        [checks] = texts(examples, "toml", "verify.md")
        (tmp_path / "checks.toml").write_text(checks)
        finished([*TABWIRE, "verify", "checks.toml", "--url", site.url], cwd=tmp_path)
    report = json.loads((tmp_path / "tabwire-evidence/report.json").read_text())
    assert [check["outcome"] for check in report["checks"]][:2] == ["passed", "passed"]
