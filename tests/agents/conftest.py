import pytest

from tests.agents.fixture_app import FixtureApp


@pytest.fixture(scope="session")
def app():
    app = FixtureApp()
    yield app
    app.close()
