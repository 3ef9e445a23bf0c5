"""What a release's studio stored opens today, and shows what it showed then."""

import pytest
from playwright.sync_api import expect

from tests.release import seen, storage
from tests.release.pins import PINS, assert_kept, recorded
from tests.support.provider import runs, says, thinks
from tests.support.studio import Studio


@pytest.fixture
def studio(page, serve):
    return Studio(page, serve(api_key="sk-server"))


def test_a_project_file_has_its_rows_style_chat_and_history(pin, studio, provider):
    studio.pick("map.tabwire", (pin / "map.tabwire").read_bytes())
    assert_kept(recorded(pin, "project-seen"), seen.project(studio, provider))
    assert studio.errors == []


def test_the_browsers_storage_has_the_project_and_the_settings(pin, page, server, provider):
    storage.load(
        page, f"{server.url}/healthz", (pin / "studio-storage.json").read_text("utf-8"), provider
    )
    studio = Studio(page, server)
    assert_kept(recorded(pin, "project-seen"), seen.project(studio, provider))
    assert_kept(recorded(pin, "settings-seen"), seen.settings(studio, provider.requests[-1]))
    assert studio.errors == []


def test_its_chat_goes_on_in_each_wire_format(pin, studio, provider):
    studio.pick("map.tabwire", (pin / "map.tabwire").read_bytes())
    expect(studio.chat.get_by_text("It looks right.")).to_be_visible()
    for api in ("messages", "chat", "responses"):
        provider.serves = {api}
        provider.script(thinks("Hm.") + runs("return 7"), says(f"By {api}."))
        studio.shell("session.preferences.update({api: argument})", api)
        studio.say("And now?")
        expect(studio.chat.get_by_text(f"By {api}.")).to_be_visible()
        last = provider.requests[-1]
        assert "It looks right." in last.text and last.pictures and last.outputs[-1] == "7"
    assert len(provider.requests) == 6


def test_a_recipe_draws_the_same_map(pin, studio):
    assert_kept(recorded(pin, "recipe-seen"), seen.recipe(studio, pin))


def test_a_saved_style_draws_the_same_map(pin, studio):
    assert_kept(recorded(pin, "style-seen"), seen.saved_style(studio, pin))


WITH_DRAWINGS = [pytest.param(pin, id=pin.name) for pin in PINS if (pin / "drawn.tabwire").exists()]


@pytest.mark.parametrize("pin", WITH_DRAWINGS)
def test_drawings_open_in_their_projection_and_can_be_changed(pin, studio):
    assert_kept(recorded(pin, "drawn-seen"), seen.drawings(studio, pin))


@pytest.mark.parametrize("pin", WITH_DRAWINGS)
def test_a_recipe_makes_the_same_drawings(pin, studio):
    assert_kept(recorded(pin, "drawn-recipe-seen"), seen.drawing_recipe(studio, pin))
