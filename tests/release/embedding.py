"""A small app on the library, served by this Python's bridge with any release's tabwire.js."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from playwright.sync_api import expect

from tabwire import Bridge, isolation_headers
from tests.release import seen, storage
from tests.support.apps import served, take_turn
from tests.support.provider import runs, says, thinks

APP = Path(__file__).with_name("app")
MODES = ("same-page", "isolated")
# These differ from one run to the next.
PASSING = {"id", "call_id", "callId", "issuer", "ms"}
TOLD = ("A basket of fruit.", "2 in the basket", "from plum to plum,pear", "Too ripe")


@dataclass
class App:
    url: str
    bridge: Bridge
    call: Any


@contextmanager
def basket_app(provider, library=None):
    """`library` is a folder with a tabwire.js. By default, the bridge's own is used."""
    bridge = Bridge(base_url=provider.url, model="scripted", api_key="sk-server")
    app = FastAPI()

    @app.get("/app/stage.html")
    def stage(request: Request):
        folders = [f"{request.base_url}{name}/" for name in ("app", "library", "tabwire")]
        return FileResponse(APP / "stage.html", headers=isolation_headers(*folders))

    if library:
        app.mount("/library", StaticFiles(directory=library))
    else:
        # Not a redirect, which the isolated frame would refuse.
        own = 'export * from "/tabwire/tabwire.js";'
        app.get("/library/tabwire.js")(lambda: Response(own, media_type="text/javascript"))
    app.mount("/app", StaticFiles(directory=APP, html=True))
    app.mount("/tabwire", bridge)
    with served(CORSMiddleware(app, allow_origins=["*"])) as (url, call):
        yield App(url, bridge, call)


def turns_of(page):
    return json.loads(page.evaluate(f"JSON.stringify({seen.TURNS})"))


def lasting(value):
    if isinstance(value, dict):
        return {key: lasting(item) for key, item in value.items() if key not in PASSING}
    return [lasting(item) for item in value] if isinstance(value, list) else value


def conversation(page, app, provider, mode):
    """A turn from the chat, a turn from Python, and an undo."""
    page.goto(f"{app.url}/app/?{mode}")
    provider.script(
        thinks("A pear is wanted.") + runs("basket.fruit.push('pear'); await screenshot()"),
        runs("basket.fruit.pop(); throw new RangeError('Too ripe')"),
        says("There is a pear now."),
        says("Two."),
    )
    chat = take_turn(page, approvals=2 * (mode == "same-page"))
    first = turns_of(page)
    [connected] = app.bridge.pages

    async def ask():
        return [event async for event in connected.ask("How many?")]

    events = app.call(ask())
    expect(chat.locator(".turn > footer")).to_have_count(2)
    shown = seen.chat(chat, turns_of(page))
    fruit = "session.run('return basket.fruit').then((report) => report.value)"
    kept = page.evaluate(fruit)
    page.evaluate("session.undo()")
    return {
        "chat": {**shown, "turns": lasting(shown["turns"])},
        "sent": seen.sent(provider.requests[-1], lasting(first)),
        "told": [words for words in TOLD if words in provider.requests[-1].text],
        "streamed": "".join(event.text for event in events if event.type == "delta"),
        "ending": events[-1].reason,
        "fruit": [kept, page.evaluate(fruit)],
    }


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
