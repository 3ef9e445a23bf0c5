"""No public name of a release goes, and no caller is asked for more. Names may be added."""

import pytest

from tests.release import embedding, names
from tests.release.pins import recorded
from tests.support.standin import StandIn
from tests.support.studio import Studio


@pytest.fixture
def today(request, provider, server, tmp_path):
    """A way to list each group of names. Only those that need a browser start one."""

    def python():
        with StandIn(server.url).socket:
            return list(names.python(server))

    def studio():
        return Studio(request.getfixturevalue("page"), server).value(names.IN_THE_STUDIO)

    def library():
        page = request.getfixturevalue("page")
        with embedding.basket_app(provider) as app:
            embedding.conversation(page, app, provider, "same-page")
            return page.evaluate(names.IN_AN_APP)

    def driving():
        with embedding.basket_app(provider) as app:
            return names.driving(f"{app.url}/app/form.html")

    return {
        "python": python,
        "commands": names.commands,
        "variables": lambda: names.variables(provider),
        "routes": lambda: names.routes(server),
        "messages": names.messages,
        "npm": lambda: names.npm(tmp_path),
        "studio": studio,
        "library": library,
        "driving": driving,
    }


@pytest.mark.parametrize(
    "group",
    [
        "python",
        "commands",
        "variables",
        "routes",
        "messages",
        "npm",
        "studio",
        "library",
        "driving",
    ],
)
def test_every_public_name_is_still_there(pin, today, group):
    assert names.broken(recorded(pin, "names")[group], set(today[group]())) == []
