"""What a tab keeps over a reload belongs to the user who wrote it."""

import time
from types import SimpleNamespace

import pytest
from fastapi import FastAPI
from playwright.sync_api import expect

from tabwire import Bridge
from tabwire.hosting.tokens import SignedUser
from tests.support.apps import take_turn
from tests.support.provider import says
from tests.support.sheet_app import opened

USERS = {
    "a name": lambda name: name,
    "a row": lambda name: SimpleNamespace(id=name, seen=time.time()),
    "only yes": lambda name: True,
}


def app_of(authorize):
    app = FastAPI()
    app.mount("/tabwire", Bridge(authorize=authorize))
    return app


def sign_in(tab, name):
    tab.page.context.add_cookies([{"name": "user", "value": name, "url": tab.url}])


@pytest.mark.parametrize("kind", USERS)
def test_the_next_user_finds_no_chat_draft_or_key(page, provider, kind):
    provider.script(says("Your salary is 7."), says("Hello."))
    app = app_of(lambda request, _: USERS[kind](request.cookies["user"]))
    with opened(page, "frame", app) as tab:
        tab.js("session.preferences.update({apiKey: 'sk-ada'})")
        chat = take_turn(page)
        chat.get_by_role("textbox").fill("And my bonus")
        tab.reload()
        expect(chat).to_contain_text("Your salary is 7.")
        expect(chat.get_by_role("textbox")).to_have_value("And my bonus")

        sign_in(tab, "eve")
        tab.reload()
        expect(chat.get_by_role("textbox")).to_have_value("")
        stored = tab.js("JSON.stringify({...sessionStorage})")
        assert not any(word in stored for word in ("salary", "bonus", "sk-ada"))
        take_turn(page)
        assert "salary" not in provider.requests[-1].text
        assert "sk-ada" not in provider.requests[-1].headers["authorization"]


def test_a_page_that_is_refused_shows_nothing_and_loses_nothing(page, provider):
    provider.script(says("Your salary is 7."))
    app = app_of(lambda request, _: request.cookies["user"] == "ada" and "ada")
    with opened(page, "expose", app) as tab:
        chat = take_turn(page)
        sign_in(tab, "nobody")
        page.reload()
        expect(chat.get_by_role("alert")).to_contain_text("refused")
        expect(chat.locator(".turn")).to_have_count(0)
        sign_in(tab, "ada")
        tab.reload()
        expect(chat).to_contain_text("Your salary is 7.")


@pytest.mark.parametrize(("name", "turns"), [("ada", 1), ("eve", 0)])
def test_a_reconnection_keeps_the_chat_only_for_the_same_user(page, provider, name, turns):
    provider.script(says("Your salary is 7."))
    app = app_of(lambda request, _: SignedUser(request.cookies["user"], time.time() + 600))
    with opened(page, "expose", app) as tab:
        take_turn(page)
        sign_in(tab, name)
        tab.js("session.socket.reconnect()")
        page.wait_for_function("session.connection.pageId")
        assert tab.js("session.conversation.turns.length") == turns


def test_a_prompt_that_is_being_edited_outlasts_a_reload(page, provider):
    provider.script(says("Done."))
    with opened(page, "expose") as tab:
        chat = take_turn(page)
        box = chat.get_by_role("textbox")
        box.fill("Something else")
        chat.get_by_role("button", name="Edit").click()
        box.fill("Please do it well")
        tab.reload()
        expect(box).to_have_value("Please do it well")
        chat.get_by_role("button", name="Cancel").click()
        expect(box).to_have_value("Something else")
