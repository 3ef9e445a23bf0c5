"""docs/reference.md is the promise, so nothing may be public without being on it."""

import inspect
import re

import pytest

import tabwire
from tests.support.apps import snippets
from tests.support.processes import ROOT

PROMISE = (ROOT / "docs/reference.md").read_text()
IN_THE_PAGE, _, IN_PYTHON = PROMISE.partition("\n## In Python")


def undocumented(names, text):
    assert names
    return set(names) - set(re.findall(r"`(?:await )?(\w+)", text))


def test_python_exports_only_what_is_promised():
    members = [name for name in dir(tabwire.Bridge) + dir(tabwire.Page) if name[0] != "_"]
    arguments = inspect.signature(tabwire.Bridge).parameters
    assert not undocumented([*tabwire.__all__, *members, *arguments], IN_PYTHON)


@pytest.mark.parametrize("name", sorted(set(tabwire.__all__) - {"Event"}))
def test_a_public_name_has_an_example(name):
    """`Event` is a union, whose docstring only an editor can see."""
    assert "Example:" in getattr(tabwire, name).__doc__


@pytest.mark.parametrize("file", ["public.ts", "options.ts", "tool.ts"])
def test_the_session_and_its_options_have_only_what_is_promised(file):
    interfaces = (ROOT / "web/library/client" / file).read_text()
    members = re.findall(r"^  (?:readonly )?(\w+)\??[(:]", interfaces, re.MULTILINE)
    assert not undocumented(members, IN_THE_PAGE)


def test_the_guide_shows_the_real_headers_of_a_frame():
    [shown] = snippets("http")
    headers = dict(line.split(": ", 1) for line in shown.splitlines())
    assert headers == tabwire.isolation_headers("https://app.example/assets/")


def test_each_file_that_the_architecture_names_is_there():
    paths = re.findall(
        r"`([\w./-]+/[\w.-]*|\w+\.(?:py|toml))`", (ROOT / "docs/architecture.md").read_text()
    )
    places = [ROOT, ROOT / "server/tabwire", ROOT / "server/tabwire/static/studio"]
    assert len(paths) > 30
    assert [path for path in paths if not any((place / path).exists() for place in places)] == []
