"""The tutorials for developers, with their files and commands as printed."""

import json
import shlex
import sys

import pytest
from playwright.sync_api import expect

from tests.agents.client import Client
from tests.support.apps import snippets, take_turn
from tests.support.processes import TABWIRE, finished, free_port, listening
from tests.support.provider import runs, says

OWN_APP, CODING_AGENT = "tutorials/own-app.md", "tutorials/coding-agent.md"
PRINTED = "http://127.0.0.1:8000"


@pytest.fixture
def url(tmp_path):
    (tmp_path / "app.py").write_text(snippets("python", OWN_APP)[0])
    (tmp_path / "index.html").write_text(snippets("html", OWN_APP)[0])
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "app:app", "--port", str(port)]
    with listening(command, port, cwd=tmp_path):
        yield f"http://127.0.0.1:{port}"


def test_a_model_in_your_own_app(page, provider, url):
    provider.script(runs("list.tasks.push('Call Ana'); list.tasks.sort()"), says("Sorted."))
    page.goto(url)
    chat, tasks = take_turn(page, approvals=1), page.locator("main li")
    expect(tasks).to_have_text(["Book the dentist", "Buy stamps", "Call Ana", "Water the plants"])
    page.get_by_label("New task").fill("Mine")
    page.get_by_role("button", name="Add", exact=True).click()
    chat.get_by_role("button", name="Undo this turn").click()
    expect(tasks).to_have_text(["Water the plants", "Book the dentist", "Buy stamps", "Mine"])


@pytest.mark.slow
def test_an_agent_that_checks_its_work(url, tmp_path):
    (tmp_path / "checks.toml").write_text(snippets("toml", CODING_AGENT)[0])
    ran, verified = (
        finished([*TABWIRE, *shlex.split(command.replace(PRINTED, url))[1:]], cwd=tmp_path)
        for command in snippets("sh", CODING_AGENT)
    )
    assert json.loads(ran.stdout)["value"][-1] == "Pay the rent"
    report = json.loads((tmp_path / "tabwire-evidence/report.json").read_text())
    assert [check["outcome"] for check in report["checks"]] == ["passed", "failed"]
    assert verified.returncode == 1 and (tmp_path / "tabwire-evidence/report.html").exists()

    settings = json.loads(snippets("json", CODING_AGENT)[0].replace(PRINTED, url))
    with Client(*settings["mcpServers"]["tabwire"]["args"][1:]) as agent:
        assert "To do" in agent.call("return page.title()")["content"][0]["text"]
