"""Each grader of the task suite fails doing nothing and a wrong answer, and passes a right one."""

import shlex
import sys
from dataclasses import replace

import pytest

from bench.suite import TASKS
from bench.suite.apps import apps
from bench.suite.players import McpClient
from tests.support.processes import ROOT

SAMPLE = {"hexagons", "price", "swap"}
"""One task in each app."""


@pytest.fixture(scope="module")
def app_named(browser):
    with apps(browser) as get:
        yield get


@pytest.mark.parametrize(
    "task",
    [pytest.param(task, marks=[] if task.id in SAMPLE else pytest.mark.slow) for task in TASKS],
    ids=lambda task: task.id,
)
def test_the_grader_tells_right_from_wrong(app_named, task):
    app = app_named(task.app)
    app.set(task)
    assert not app.grade(task, []), "It passes doing nothing."
    wrong = app.run(task.wrong)
    assert wrong.ok, wrong.error
    assert not app.grade(task, [wrong], task.answers[1]), "It passes the wrong answer."
    app.set(task)
    right = app.run(task.reference)
    assert right.ok, right.error
    assert app.grade(task, [right], task.answers[0]), "It fails the reference."


@pytest.mark.slow
def test_a_task_can_be_set_for_an_mcp_client(app_named, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    task = replace(TASKS[0], prompts=[TASKS[0].wrong, TASKS[0].reference])
    command = f"{shlex.quote(sys.executable)} -m tests.suite.mcp_client {{config}}"
    app = app_named(task.app)
    app.set(task)
    play = McpClient(command, tmp_path_factory.mktemp("mcp"))(app, task)
    assert len(play.reports) == 2
    assert app.grade(task, play.reports)
