import json
import socket

import pytest

from tabwire.verify.claims import written
from tests.agents.fixture_app import FixtureApp
from tests.support.processes import TABWIRE, environment, finished


@pytest.fixture(scope="session")
def app():
    app = FixtureApp()
    yield app
    app.close()


@pytest.fixture
def dead():
    """An address of the test's own at which nothing answers."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def verify(provider, tmp_path):
    def command(checks, url, *options, **variables):
        (tmp_path / "checks.toml").write_text(
            checks if isinstance(checks, str) else written(checks)
        )
        arguments = ["verify", "checks.toml", "--url", url, "--out", "out", *options]
        result = finished(
            [*TABWIRE, *arguments], cwd=tmp_path, env=environment(provider, **variables)
        )
        assert "Traceback" not in result.stderr
        report = tmp_path / "out/report.json"
        return result, json.loads(report.read_text()) if report.exists() else None

    return command
