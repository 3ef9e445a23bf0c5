"""In the isolated mode, the person sees each call of a Python function before it is made."""

import pytest
from fastapi import FastAPI
from playwright.sync_api import expect

import tabwire
from tests.support.sheet_app import opened


@pytest.fixture
def refunds():
    return []


@pytest.fixture
def tab(page, refunds):
    def refund(order: str, cents: int) -> str:
        """Pays back a part of an order."""
        refunds.append((order, cents))
        return "paid"

    app = FastAPI()
    app.mount("/tabwire", tabwire.Bridge(functions=[refund]))
    with opened(page, "frame, timeout: 0.5", app) as tab:
        page.get_by_role("textbox").wait_for()
        yield tab


def begin(tab, code):
    tab.page.evaluate("(code) => void (window.report = session.runForAgent(code))", code)
    return tab.page.get_by_role("alertdialog")


def test_the_real_arguments_are_shown_and_the_wait_is_not_the_runs_time(tab, refunds):
    question = begin(tab, "// Only looks.\nreturn server.refund('<b>a\\u202e1</b>', 6 * 7)")
    expect(question).to_contain_text("Pays back a part of an order.")
    expect(question.locator("pre")).to_have_text('order: "<b>a\\u{202e}1</b>" cents: 42')
    tab.page.wait_for_timeout(700)
    assert refunds == []
    question.get_by_role("button", name="Approve").click()
    assert tab.js("report")["value"] == "paid"
    assert refunds == [("<b>a\u202e1</b>", 42)]


def test_a_no_holds_for_the_rest_of_the_run_and_leaves_nothing(tab, refunds):
    code = "sheet.title = 'b'; await Promise.all([1, 2].map((n) => server.refund('a', n)))"
    begin(tab, code).get_by_role("button", name="Reject").click()
    report = tab.js("report")
    assert "rejected the call" in report["error"]["message"]
    assert (report["rolledBack"], report["leftovers"], refunds) == (True, [], [])
    assert not tab.js("session.isAsking")


def test_a_call_that_is_not_awaited_is_asked_about_and_made(tab, refunds):
    begin(tab, "server.refund('a', 1); return 1").get_by_role("button", name="Approve").click()
    assert tab.js("report")["ok"]
    assert tab.run("1")["ok"] and refunds == [("a", 1)]


def test_what_the_models_code_left_behind_is_asked_about_in_the_apps_own_run(tab, refunds):
    assert tab.run("server.refund('own', 1)")["value"] == "paid"
    tab.js("session.runForAgent('window.later = () => server.refund(`a`, 9)')")
    tab.js("void session.run('await later()')")
    expect(tab.page.get_by_role("alertdialog")).to_contain_text("cents: 9")
    assert refunds == [("own", 1)]


def test_a_function_that_only_reads_is_not_asked_about(page):
    async def balance(page: tabwire.Page, order: str) -> int:
        return len(order)

    app = FastAPI()
    app.mount("/tabwire", tabwire.Bridge(functions=[tabwire.read_only(balance)]))
    with opened(page, "frame", app) as tab:
        report = tab.js("session.runForAgent('throw await server.balance(`abc`)')")
        assert "3" in report["error"]["message"] and report["leftovers"] == []
