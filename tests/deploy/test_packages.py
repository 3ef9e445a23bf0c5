"""Each way of installing Tabwire does the main job, outside the checkout.

Dependencies are borrowed from the tests' own environment. The image's test installs them for real.
"""

import json
import os
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.apps import snippets
from tests.support.places import DRAW, TABLE
from tests.support.processes import ROOT, copy_of_checkout, environment, finished, succeed
from tests.support.provider import Provider, runs, says


@pytest.fixture(scope="module")
def built(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "build", "--no-isolation", "--sdist", "--wheel"]
    succeed([*build, "--outdir", folder, ROOT])
    return folder


def install(folder: Path, requirement: str, path: str) -> Path:
    succeed([sys.executable, "-m", "venv", "--without-pip", folder])
    [packages] = folder.glob("lib/python*/site-packages")
    # A folder named in a .pth file is searched without its own .pth files, so the checkout is not.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [str(folder / "bin/python"), "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    succeed([*pip, "--ignore-installed", requirement], env={**os.environ, "PATH": path})
    return folder / "bin/tabwire"


def do_the_main_job(tabwire: Path, provider: Provider, folder: Path) -> None:
    (folder / "places.csv").write_text(TABLE)
    provider.script(runs(DRAW), says("Drawn."))
    command = [str(tabwire), "ask", "--open", "places.csv", "Draw", "--save-style", "style.json"]
    assert succeed(command, cwd=folder, env=environment(provider)) == "Drawn.\n"
    assert json.loads((folder / "style.json").read_text())["layers"][-1]["id"] == "marks"

    # The README's lines.
    provider.script(runs("await geo.draw(datasets.get('data'), {ramp: 'purples'})"), says("Done."))
    frame = "import pandas\ndf = pandas.DataFrame({'state': ['Ohio', 'Utah'], 'rate': [1.5, 2]})\n"
    script = frame + snippets("python", "../README.md")[0] + "print(tabwire.__file__)"
    python = [tabwire.with_name("python"), "-c", script]
    assert succeed(python, cwd=folder, env=environment(provider)).startswith(str(folder))
    assert (folder / "rates.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("pattern", ["*.whl", "*.tar.gz"])
@pytest.mark.slow
def test_a_built_package_needs_no_node(
    built: Path, provider: Provider, tmp_path: Path, pattern: str
) -> None:
    [package] = built.glob(pattern)
    tabwire = install(tmp_path / "venv", str(package), path=str(tmp_path / "nothing"))
    do_the_main_job(tabwire, provider, tmp_path)


@pytest.mark.timeout(900)
@pytest.mark.slow
def test_a_git_url_builds_the_page(provider: Provider, tmp_path: Path) -> None:
    repository = copy_of_checkout(tmp_path / "repository")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        succeed(["git", *command], cwd=repository)
    tabwire = install(tmp_path / "venv", f"git+{repository.as_uri()}", path=os.environ["PATH"])
    do_the_main_job(tabwire, provider, tmp_path)


def test_a_checkout_without_node_says_so(tmp_path: Path) -> None:
    hook = copy_of_checkout(tmp_path) / "scripts/build_hook.py"
    result = finished([sys.executable, hook], env={**os.environ, "PATH": str(tmp_path)})
    [line] = result.stderr.splitlines()
    assert "needs Node 20.19" in line
