"""Makes a pin. scripts/pin_release.py runs this, in order, with the release's own Python."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.release import embedding, seen, storage, work
from tests.release.examples import examples_in
from tests.release.verification import verification
from tests.support.processes import ROOT, TABWIRE, succeed
from tests.support.studio import VIEWPORT, Studio

PIN = Path(os.environ["PIN_FOLDER"])


def keep(name, value):
    text = json.dumps(value, indent=1, ensure_ascii=False)
    # One line for each row, stop or pair, which is how a person reads them.
    text = re.sub(r"\[\n[^][{}]*\]", lambda flat: re.sub(r"\n *", " ", flat[0]), text)
    (PIN / f"{name}.json").write_text(text + "\n", encoding="utf-8")


@pytest.fixture
def page(browser):
    with browser.new_context(viewport=VIEWPORT) as context:
        yield context.new_page()


@pytest.fixture
def studio(page, serve):
    return Studio(page, serve(api_key="sk-server"))


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    page.keyboard.press("Escape")
    return download.value.path().read_bytes()


def keep_recipe_and_project(page, name):
    page.get_by_role("button", name="Recipes").click()
    page.get_by_role("button", name="This map's recipe").click()
    (PIN / f"{name}.recipe").write_bytes(downloaded(page, "Save recipe"))
    page.get_by_title("Projects").click()
    # An undone step added a table, so a plain export would leave out the history and the chats.
    page.get_by_label("Include removed data").check()
    (PIN / f"{name}.tabwire").write_bytes(downloaded(page, "Export Untitled map"))


def record_the_examples():
    keep("examples", examples_in(ROOT))


def record_the_drawings(studio):
    work.make_drawings(studio)
    keep_recipe_and_project(studio.page, "drawn")


def record_the_drawings_as_opened(studio):
    keep("drawn-seen", seen.drawings(studio, PIN))


def record_their_recipe_as_run(studio):
    keep("drawn-recipe-seen", seen.drawing_recipe(studio, PIN))


def record_the_stored_work(studio, provider, tmp_path):
    page = studio.page
    work.choose_settings(studio)
    work.make_map(studio, provider)
    for name, contents in work.tables().items():
        (PIN / name).write_bytes(contents)
    keep_recipe_and_project(page, "map")
    expect(page.locator(".saving")).to_have_text("Saved")
    (PIN / "studio-storage.json").write_text(storage.dump(page, provider), encoding="utf-8")

    # The basemap's files beside it are megabytes, and the studio does not need them.
    style = tmp_path / "style.json"
    succeed([*TABWIRE, "run", "--open", PIN / "map.tabwire", "1", "--save-style", style])
    shutil.copy(style, PIN)


def record_the_project_file_as_opened(studio, provider):
    studio.pick("map.tabwire", (PIN / "map.tabwire").read_bytes())
    keep("project-seen", seen.project(studio, provider))


def record_the_storage_as_opened(page, serve, provider):
    server = serve()
    storage.load(
        page, f"{server.url}/healthz", (PIN / "studio-storage.json").read_text("utf-8"), provider
    )
    studio = Studio(page, server)
    assert seen.project(studio, provider) == json.loads((PIN / "project-seen.json").read_bytes())
    keep("settings-seen", seen.settings(studio, provider.requests[-1]))


def record_the_recipe_as_run(studio):
    keep("recipe-seen", seen.recipe(studio, PIN))


def record_the_style_as_opened(studio):
    keep("style-seen", seen.saved_style(studio, PIN))


def record_an_apps_storage(page, provider):
    with embedding.basket_app(provider) as app:
        embedding.conversation(page, app, provider)
        (PIN / "app-storage.json").write_text(storage.dump(page, provider), encoding="utf-8")


def record_the_apps_storage_as_opened(page, provider):
    stored = (PIN / "app-storage.json").read_text("utf-8")
    with embedding.basket_app(provider) as app:
        keep("app-storage-seen", embedding.stored_conversation(page, app, provider, stored))


def record_a_verification(provider, tmp_path):
    checks = shutil.copy(embedding.APP / "checks.toml", PIN)
    with embedding.basket_app(provider) as app:
        keep("checks-seen", verification(checks, app, provider, tmp_path))
