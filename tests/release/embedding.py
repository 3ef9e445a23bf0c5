"""A small app on the library, served by this Python's bridge."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from playwright.sync_api import expect

from tabwire import Bridge
from tests.release import seen, storage
from tests.support.apps import served, take_turn
from tests.support.provider import runs, says, thinks

APP = Path(__file__).with_name("app")


@dataclass
class App:
    url: str
    bridge: Bridge
    call: Any


@contextmanager
def basket_app(provider):
    bridge = Bridge(base_url=provider.url, model="scripted", api_key="sk-server")
    app = FastAPI()
    app.mount("/app", StaticFiles(directory=APP, html=True))
    app.mount("/tabwire", bridge)
    with served(app) as (url, call):
        yield App(url, bridge, call)


def turns_of(page):
    return json.loads(page.evaluate(f"JSON.stringify({seen.TURNS})"))


def conversation(page, app, provider):
    """A turn from the chat, and a turn from Python."""
    page.goto(f"{app.url}/app/")
    provider.script(
        thinks("A pear is wanted.") + runs("basket.fruit.push('pear'); await screenshot()"),
        runs("basket.fruit.pop(); throw new RangeError('Too ripe')"),
        says("There is a pear now."),
        says("Two."),
    )
    chat = take_turn(page, approvals=2)
    [connected] = app.bridge.pages

    async def ask():
        return [event async for event in connected.ask("How many?")]

    app.call(ask())
    expect(chat.locator(".turn > footer")).to_have_count(2)


def stored_conversation(page, app, provider, text):
    """The conversation that a tab kept over a reload, and how it goes on."""
    storage.load(page, f"{app.url}/app/form.html", text, provider)
    page.goto(f"{app.url}/app/")
    expect(page.get_by_text("Two.")).to_be_visible()
    turns = turns_of(page)
    shown = seen.chat(page.locator("tabwire-chat"), turns)
    provider.script(says("Still here."))
    take_turn(page)
    return {"chat": shown, "sent": seen.sent(provider.requests[-1], turns)}
