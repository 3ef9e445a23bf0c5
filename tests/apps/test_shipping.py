"""Approval, Python functions, short-lived tokens and pairing, in an app's page and in its frame."""

import json
import re
import time

import pytest
from fastapi import FastAPI
from playwright.sync_api import expect

from tabwire import Bridge
from tabwire.hosting.tokens import SignedUser
from tests.agents.client import Client
from tests.support.apps import snippets
from tests.support.provider import runs, says
from tests.support.server import eventually
from tests.support.sheet_app import opened


def test_approval_shows_the_models_sentence_and_folds_the_code(page, provider):
    commented = runs("// Sets the <b>title</b>.\nsheet.title = 'b'")
    provider.script(commented, runs("1"), says("I will count.") + runs("2"), says("Ok."))
    with opened(page, "expose") as tab:
        tab.js("session.conversation.send('Go')")
        card = page.locator(".run.pending")
        expect(card.get_by_role("figure")).to_contain_text("own words:Sets the <b>title</b>.")
        expect(card.locator("code")).to_be_hidden()
        card.get_by_text("The code").click()
        expect(card.locator("code")).to_be_visible()
        assert "// comment" in provider.requests[0].text and tab.js("sheet.title") == "a"
        card.get_by_role("button", name="Approve").click()
        expect(card.locator("details[open] code")).to_have_text("1")
        card.get_by_role("button", name="Reject").click()
        expect(card.get_by_role("figure")).to_contain_text("I will count.")


@pytest.mark.parametrize("where", ["expose", "frame"])
def test_keep_or_discard(page, provider, where):
    post = "await fetch('/app/save', {method: 'POST'}).catch(() => {})"
    edits = [f"sheet.title = 'b'; {post}", "sheet.title", "sheet.title = 'c'"]
    provider.script(*map(runs, edits), says("Ok."))
    with opened(page, f"{where}, approve: 'after'") as tab:
        tab.js("session.conversation.send('Go')")
        card = page.locator(".run.pending", has_text="Keep or discard?")
        expect(card.locator(".changes")).to_have_text("sheet.title: a → b")
        expect(card).to_contain_text("cannot take this back: the request POST /app/save")
        page.frames[-1].evaluate("sheet.note = 'mine'")
        card.get_by_role("button", name="Discard").click()
        expect(card.locator(".changes")).to_have_text("sheet.title: a → c")
        card.get_by_role("button", name="Keep").click()
        expect(page.locator(".prose")).to_have_text("Ok.")
        expect(page.locator(".run .state")).to_have_text(["Discarded", "Ran", "Ran"])
        discarded, read, _ = map(json.loads, provider.requests[-1].outputs)
        assert discarded["leftovers"] == ["the request POST /app/save"] and read == "a"
        assert tab.run("sheet")["value"] == {"title": "c", "note": "mine"}
        assert tab.js("session.history.steps.length") == 1


@pytest.mark.parametrize(("approve", "boxes"), [("true", 1), ("'after'", 0)])
def test_the_settings_offer_only_a_choice_that_counts(page, approve, boxes):
    with opened(page, f"frame, approve: {approve}"):
        page.get_by_role("button", name="Settings").click()
        expect(page.get_by_role("button", name="Save")).to_be_visible()
        assert page.get_by_label("Ask me before each run").count() == boxes


def test_what_cannot_be_taken_back_is_asked_about_first(page):
    with opened(page, "expose: {...expose, mailer: {}}, approve: 'after'") as tab:
        page.get_by_role("textbox").wait_for()
        tab.js("void session.runForAgent('sheet.title = 1')")
        expect(page.locator(".run")).to_contain_text("cannot be taken back: mailer")
        assert tab.js("sheet.title") == "a"


@pytest.mark.parametrize("where", ["expose", "frame"])
def test_the_guides_python_function(page, where):
    names = {}
    exec(next(text for text in snippets("python") if "functions=" in text), names)
    with opened(page, where, names["app"]) as tab:
        assert "refund(order: string, cents: number" in tab.js("session.overview()")["docs"]
        assert tab.run("server.refund('ada-1', 5)")["value"] == "ada-1: 5 cents refunded"
        assert "somebody else's" in tab.run("server.refund('eve-1', 5)")["error"]["message"]
        assert "cents: Input should" in tab.run("server.refund('ada-1', -5)")["error"]["message"]
        report = tab.run("await server.refund('ada-2', 1); sheet.title = 'b'; throw 1")
        assert (report["rolledBack"], report["leftovers"]) == (
            True,
            ["the call of server.refund()"],
        )
        assert names["audit"][-1] == ("ada", "refund", 'server.refund("ada-2", 1)')
        tab.run("window.kept = server.refund")
        assert "only during a run" in page.frames[-1].evaluate("kept('ada-3', 1).catch(String)")


def test_a_page_whose_token_expires_comes_back_with_a_new_one(page):
    tokens = []

    def authorize(_, token):
        tokens.append(token)
        return SignedUser("ada", time.time() + (0 if token == "1" else 600))

    app = FastAPI()
    app.mount("/tabwire", Bridge(authorize=authorize))
    with opened(page, "token: async () => String(window.n = (window.n ?? 0) + 1)", app):
        eventually(lambda: tokens == ["1", "2"])


def test_a_coding_agent_pairs_with_the_apps_own_tab(page):
    with opened(page, "expose, approve: false") as tab:
        page.get_by_role("button", name="Pair an agent").click()
        command = page.locator("form pre").inner_text().split()
        with Client(*command[2:]) as client:
            [code] = re.findall(r"\w{4}-\w{4}-\w{4}", client.error("1")["message"])
            page.get_by_label("Pairing code").fill(code)
            page.get_by_label("Pairing code").press("Enter")
            expect(page.get_by_role("button", name="Agent paired")).to_be_visible()
            assert client.read("sheet.title = 'b'")["changes"] == ["sheet.title: a → b"]
            expect(page.locator(".changes")).to_have_text("sheet.title: a → b")
            tab.reload()
            expect(page.get_by_role("button", name="Agent paired")).to_be_visible()
            page.get_by_role("button", name="Unpair").click()
            assert client.error("1")["name"] in ("NotPairedError", "TabError")
