"""A house style that is set by hand, and carried to the next project."""

import base64

import pytest

from tests.support.projects import controller

TABLE = "country,rate\nPeru,3.25\nChile,2\nBolivia,7"


def draw(studio):
    studio.open("rates.csv", TABLE)
    studio.value('await geo.draw("rates")')


@pytest.mark.slow
def test_a_house_style_starts_the_next_map_and_is_in_its_recipe(fresh):
    page = fresh.page
    draw(fresh)
    page.get_by_role("button", name="Finish").click()
    page.get_by_text("Frame and house style").click()
    page.get_by_label("Heading font").select_option("serif")
    page.wait_for_function("() => studio.core.style.metadata['tabwire:theme'].titleFont")
    page.get_by_label("Start new maps in this style").check()

    fresh.reload()
    controller(fresh).evaluate("(all) => all.create()")
    assert fresh.value("return theme.get()") == {"frame": False}
    draw(fresh)
    assert fresh.value("return theme.get()") == {"titleFont": "serif"}
    recipe = base64.b64decode(page.evaluate("studio.recipe()")["base64"]).decode()
    assert 'theme.set({"titleFont":"serif"})' in recipe
