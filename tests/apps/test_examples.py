"""Each example goes through a turn, a rollback and an undo."""

import re

import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.support.apps import example, served, take_turn
from tests.support.provider import runs, says
from tests.support.studio import count, picture


def test_the_dashboard_in_the_same_page(page, provider, tmp_path):
    provider.script(
        runs("board.title = 'Oops'; board.rows.length = 1; throw new Error('no')"),
        runs("for (const row of board.rows) row.revenue = row.units * row.price"),
        says("Added."),
    )
    with served(example("dashboard", tmp_path)["app"]) as (url, _):
        page.goto(url)
        chat = take_turn(page, approvals=2)
        expect(chat.locator(".run").first).to_contain_text("Failed, and rolled back")
        expect(page.locator("h1")).to_have_text("Sales, first quarter")
        expect(page.get_by_role("columnheader", name="revenue")).to_be_visible()
        expect(chat.locator(".changes")).to_contain_text("board.rows[0].revenue: unset → 456")
        assert '"rows":27' in provider.requests[-1].state
        chat.get_by_role("button", name="Undo this turn").click()
        expect(page.get_by_role("columnheader", name="revenue")).to_have_count(0)


def test_the_drawing_editor_in_the_isolated_mode(page, provider, tmp_path):
    def blue(image):
        return count(image, lambda *color: color == (0, 0, 255))

    provider.script(
        runs("drawing.getState().remove('ball'); parent.document.title = 'out'"),
        runs("drawing.getState().update('box', {fill: 'blue'}); await screenshot()"),
        says("Blue."),
    )
    with served(example("drawing", tmp_path)["app"]) as (url, _):
        page.goto(url)
        page.frame_locator("iframe").get_by_role("button", name="Add ellipse").click()
        chat = take_turn(page)
        expect(chat.locator(".run.failed")).to_contain_text("SecurityError")
        assert "ball (ellipse)" in provider.requests[-1].state
        assert blue(picture(provider.requests[-1].pictures[0])) > 10_000
        assert blue(picture(page.screenshot())) > 10_000
        chat.get_by_role("button", name="Undo this turn").click()
        expect(chat.locator(".run.undone")).to_have_count(1)
        assert blue(picture(page.locator("iframe").screenshot())) == 0


@pytest.mark.slow
def test_the_map_of_an_app_with_the_studios_objects(page, provider, tmp_path):
    provider.script(
        runs("annotations.set('title', {type: 'title', text: 'Oops'}); throw new Error('no')"),
        runs("""await geo.draw(datasets.get('shops'), {size: 'sales', color: 'growth'});
                annotations.set('title', {type: 'title', text: 'Bread is back'});
                await show(datasets.get('shops'))"""),
        says("Drawn."),
    )
    with served(example("map", tmp_path)["app"]) as (url, _):
        page.goto(url)
        words = page.locator(".tabwire-overlay")
        expect(words).to_contain_text(re.compile("sales", re.I))
        chat = take_turn(page, approvals=2)
        expect(chat.locator(".run").first).to_contain_text("Failed, and rolled back")
        expect(words).to_contain_text("Bread is back")
        expect(chat.get_by_role("cell", name="Bordeaux")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("button", name="Save as PDF").click()
        [sheet] = pypdfium2.PdfDocument(download.value.path())
        assert "Bread is back" in sheet.get_textpage().get_text_range()
        chat.get_by_role("button", name="Undo this turn").click()
        expect(words).not_to_contain_text("Bread is back")
