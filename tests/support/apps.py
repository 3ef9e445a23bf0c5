"""Other apps on the library: served on loopback, and talked to through their chat."""

import asyncio
import re
import runpy
import shutil
import socket
import threading
from contextlib import contextmanager

import uvicorn
from playwright.sync_api import expect

from tests.support.processes import ROOT, succeed
from tests.support.server import eventually

expect.set_options(timeout=60_000)


@contextmanager
def served(app):
    """Gives the app's address, and a function that awaits on its event loop."""
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))
    loop = asyncio.new_event_loop()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=loop.run_until_complete, args=[server.serve([listener])])
        thread.start()
        try:
            eventually(lambda: server.started)
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            yield url, lambda work: asyncio.run_coroutine_threadsafe(work, loop).result()
        finally:
            server.should_exit = True
            thread.join()
            loop.close()


def example(name, folder):
    """Builds one of the example apps in `folder`, and gives the names of its `app.py`."""
    succeed(["node", "web/build/example.mjs", name, folder / "dist"], cwd=ROOT)
    return runpy.run_path(shutil.copy(ROOT / "web/examples" / name / "app.py", folder))


def snippets(language, page="your-app.md"):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def take_turn(page, approvals=0):
    chat = page.locator("tabwire-chat")
    turns = chat.locator(".turn > footer").count()
    runs = chat.locator(".run").count()
    chat.get_by_role("textbox").fill("Please do it")
    chat.get_by_role("textbox").press("Enter")
    for number in range(runs, runs + approvals):
        chat.locator(".run").nth(number).get_by_role("button", name="Approve").click()
    expect(chat.locator(".turn > footer")).to_have_count(turns + 1)
    return chat


WAIT = "await new Promise((resume) => { window.resume = resume })"
"""For run code: `Tab.start` returns once it is here, and `Tab.finish` lets it go on."""


class Tab:
    """An app's page that has its session in `window.session`."""

    def __init__(self, page, url):
        self.page, self.url = page, url
        self.reload()

    def reload(self):
        self.page.goto(self.url)
        self.page.wait_for_function("window.session?.connection.pageId")

    def js(self, expression):
        return self.page.evaluate(expression)

    def run(self, code):
        return self.page.evaluate("(code) => session.run(code)", code)

    def start(self, code):
        begin = "(code) => { window.resume = null; window.running = session.run(code) }"
        self.page.evaluate(begin, code)
        self.page.wait_for_function("() => Boolean(window.resume)")

    def finish(self):
        return self.page.evaluate("() => (resume(), running)")
