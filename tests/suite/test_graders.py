"""Each grader of the task suite fails doing nothing and a wrong answer, and passes a right one."""

import pytest

from bench.suite import TASKS
from bench.suite.apps import apps


@pytest.fixture(scope="module")
def app_named(browser):
    with apps(browser) as get:
        yield get


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.id)
def test_the_grader_tells_right_from_wrong(app_named, task):
    app = app_named(task.app)
    app.set(task)
    assert not app.grade(task, []), "It passes doing nothing."
    wrong = app.run(task.wrong)
    assert wrong.ok, wrong.error
    assert not app.grade(task, [wrong]), "It passes the wrong answer."
    app.set(task)
    right = app.run(task.reference)
    assert right.ok, right.error
    assert app.grade(task, [right]), "It fails the reference."
