"""Real JupyterLab and marimo, served on loopback and open in a browser."""

import json
import subprocess
import sys
from contextlib import contextmanager, suppress

from playwright.sync_api import expect

from tests.support.processes import environment, free_port, listening

_EXECUTE = """(code) => {
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  const [future, printed] = [kernel.requestExecute({ code, store_history: false }), []];
  future.onIOPub = ({ content }) => content.name === "stdout" && printed.push(content.text);
  window.executed = future.done.then(({ content }) => [content.traceback, printed.join("")]);
}"""


class View:
    """One widget: the shell's frame, and the stage's in that."""

    def __init__(self, page, number=0):
        self.page = page
        self.element = page.locator("iframe[title=Map]").nth(number)
        self.shell = self.element.content_frame
        self.stage = self.shell.locator("iframe").content_frame
        self.words = self.stage.locator(".tabwire-overlay")
        error = page.locator(".jp-RenderedText:has-text('Traceback')")
        expect(self.element.or_(error)).to_be_attached(timeout=180_000)
        assert error.all_inner_texts() == []
        expect(self.element).to_have_css("opacity", "1", timeout=180_000)

    def evaluate(self, expression, argument=None):
        """In the shell."""
        return self.element.element_handle().content_frame().evaluate(expression, argument)

    def run(self, code):
        """As the person does in the console."""
        return self.evaluate("(code) => studio.core.session.run(code)", code)

    def at(self, lon, lat):
        """Where a place is in the notebook's page."""
        self.element.scroll_into_view_if_needed()
        x, y = self.run(f"const {{x, y}} = map.project([{lon}, {lat}]); return [x, y]")["value"]
        box = self.shell.locator("iframe").bounding_box()
        return box["x"] + x, box["y"] + y

    def wait_until_taken(self):
        expect(self.shell.locator(".unsent")).to_have_count(0)


class Lab:
    def __init__(self, page, path):
        self.page, self.path = page, path

    def command(self, name):
        self.page.evaluate("(name) => jupyterapp.commands.execute(name).then(() => {})", name)

    def start(self, code):
        """Has the kernel run it, as it would a cell."""
        self.page.evaluate(_EXECUTE, code)

    def finish(self):
        traceback, printed = self.page.evaluate("executed")
        assert not traceback, "\n".join(traceback)
        return printed.strip()

    def value(self, expression):
        self.start(f"import json; print(json.dumps({expression}))")
        return json.loads(self.finish())

    def do(self, code):
        self.start(code)
        return self.finish()


@contextmanager
def _serving(page, provider, folder, arguments):
    """The page can reach only the notebook's server, as if the kernel were on another machine."""
    port, strays = free_port(), []
    url = f"http://127.0.0.1:{port}"
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR", "XDG_CONFIG_HOME"]
    own = {name: str(folder / ".home") for name in [*homes, "XDG_STATE_HOME"]}
    env = environment(provider, OPENAI_API_KEY="sk-the-key", MARIMO_SKIP_UPDATE_CHECK="1", **own)

    def refuse(route):
        strays.append(route.request.url)
        route.abort()

    page.context.route(lambda it: it.startswith("http") and not it.startswith(f"{url}/"), refuse)
    page.on("websocket", lambda it: f":{port}/" in it.url or strays.append(it.url))
    command = [sys.executable, "-m", *arguments, f"--port={port}"]
    with listening(command, port, cwd=folder, env=env) as process:
        try:
            yield url
        finally:
            page.close()
            process.terminate()
            # One that does not end by itself is killed.
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=15)
    assert [it for it in strays if "127.0.0.1" in it or "localhost" in it] == []


@contextmanager
def jupyterlab(page, provider, folder, *cells):
    """With a notebook of these cells, which has yet to be run."""
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [{**blank, "id": f"c{at}", "source": code} for at, code in enumerate(cells)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    path = folder / "map.ipynb"
    path.write_text(json.dumps(notebook))
    arguments = [
        *("jupyterlab", "--no-browser", "--allow-root", "--expose-app-in-browser"),
        *("--ip=127.0.0.1", "--IdentityProvider.token=ours", "--log-level=ERROR"),
        "--LabApp.extension_manager=readonly",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with _serving(page, provider, folder, arguments) as url:
        page.goto(f"{url}/lab/tree/map.ipynb?token=ours")
        status = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
        page.wait_for_function(f"{status} === 'idle'", timeout=180_000)
        page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        yield Lab(page, path)


@contextmanager
def marimo(page, provider, folder, *cells):
    """Runs the cells as an app. marimo works out by itself what each needs and gives."""
    parts = ["import marimo\napp = marimo.App(width='full')"]
    for code in cells:
        body = "".join(f"    {line}\n" for line in code.strip().splitlines())
        parts.append(f"@app.cell\ndef _():\n{body}    return")
    (folder / "map_app.py").write_text("\n\n".join(parts))
    arguments = ["marimo", "-q", "run", "map_app.py", "--headless", "--host=127.0.0.1"]
    with _serving(page, provider, folder, arguments) as url:
        page.goto(url)
        yield
