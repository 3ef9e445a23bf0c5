"""What a release's studio stored opens today, and shows what it showed then."""

import pytest

from tests.release import seen, storage
from tests.release.pins import assert_kept, recorded
from tests.support.studio import Studio


@pytest.fixture
def studio(page, serve):
    return Studio(page, serve(api_key="sk-server"))


def test_a_project_file_has_its_rows_style_chat_and_history(pin, studio, provider):
    studio.pick("map.tabwire", (pin / "map.tabwire").read_bytes())
    assert_kept(recorded(pin, "project-seen"), seen.project(studio, provider))
    assert studio.errors == []


def test_the_browsers_storage_has_the_project_and_the_settings(pin, page, server, provider):
    storage.load(page, f"{server.url}/healthz", (pin / "studio-storage.json").read_text("utf-8"))
    studio = Studio(page, server)
    assert_kept(recorded(pin, "project-seen"), seen.project(studio, provider))
    assert_kept(recorded(pin, "settings-seen"), seen.settings(studio, provider.requests[-1]))
    assert studio.errors == []


def test_a_recipe_draws_the_same_map(pin, studio):
    assert_kept(recorded(pin, "recipe-seen"), seen.recipe(studio, pin))


def test_a_saved_style_draws_the_same_map(pin, studio):
    assert_kept(recorded(pin, "style-seen"), seen.saved_style(studio, pin))
