"""Sets a task in a real app in a real browser, and grades it."""

import json
from collections.abc import Callable, Coroutine, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Browser
from playwright.sync_api import Page as Tab

from tabwire import Bridge, Event, Page, Report
from tabwire.commands.site import build_site
from tests.support import libraries
from tests.support.apps import example, served
from tests.support.server import eventually

from .task import Seen, Task

_SESSION = """(window.studio?.core.session ?? window.session
  ?? document.querySelector("tabwire-chat").shown)"""

_RESET_STUDIO = """async ({files, change}) => {
  const {queue, conversation} = studio.core.session;
  window.blank ??= queue.state;
  conversation.load([]);
  await queue.load(blank, {steps: [], position: 0});
  await studio.open(Object.entries(files).map(([name, text]) => new File([text], name)));
  if (change) await studio.open([new File([change], "style.json")]);
}"""


@dataclass
class App:
    tab: Tab
    url: str
    bridge: Bridge
    call: Callable[[Coroutine[Any, Any, Any]], Any]

    @property
    def page(self) -> Page:
        return eventually(lambda: self.bridge.pages)[-1]

    def set(self, task: Task) -> None:
        if task.app != "studio":
            self._load_example()
            if task.set_up:
                self.tab.evaluate(f"async () => {{ {task.set_up} }}")
            return
        if not self.bridge.pages:
            self.tab.goto(f"{self.url}/?headless")
            self.tab.evaluate("studio.ready")
        self.tab.evaluate(_RESET_STUDIO, {"files": task.files, "change": None})
        if task.style:
            style = self.value(f"const style = map.getStyle(); {task.style}; return style")
            self.tab.evaluate(_RESET_STUDIO, {"files": task.files, "change": json.dumps(style)})
        if task.set_up:
            self.value(task.set_up)
        # The model is to find the app as it is, and not be told how it came to be so.
        self.tab.evaluate("() => studio.core.session.queue.takeNews()")

    def overview(self) -> dict[str, str]:
        """Its `docs`, and its state as `context`."""
        return dict(self.tab.evaluate(f"{_SESSION}.queue.link.overview()"))

    def docs(self) -> str:
        return self.overview()["docs"]

    def run(self, code: str) -> Report:
        report: Report = self.call(self.page.run(code))
        return report

    def value(self, code: str) -> Any:
        report = self.run(code)
        if report.error:
            raise RuntimeError(f"{report.error.name}: {report.error.message}")
        return report.value

    def ask(self, prompt: str) -> list[Event]:
        async def collect(page: Page) -> list[Event]:
            return [event async for event in page.ask(prompt)]

        events: list[Event] = self.call(collect(self.page))
        return events

    def grade(self, task: Task, reports: list[Report], said: str = "") -> bool:
        returned = json.dumps([report.value for report in reports], ensure_ascii=False)
        try:
            return bool(task.grade(Seen(self.value, returned, said)))
        except (RuntimeError, LookupError):
            # What the grader looks for is no longer there.
            return False

    def _load_example(self) -> None:
        before = set(self.bridge.pages)
        self.tab.goto(self.url)
        eventually(lambda: set(self.bridge.pages) - before)
        self.tab.wait_for_function("window.session ?? document.querySelector('tabwire-chat').shown")
        self.tab.evaluate(
            f"""() => {{
              const {{runner, conversation}} = {_SESSION};
              runner.approval = false;
              conversation.load([]);
            }}"""
        )


@contextmanager
def apps(browser: Browser) -> Iterator[Callable[[str], App]]:
    """Gives each app by its name, started on first use. The environment names the provider."""
    started: dict[str, App] = {}

    def get(name: str) -> App:
        if name not in started:
            path = ""
            if name in libraries.WORDS:
                folder, bridge, path = (
                    Path(stack.enter_context(TemporaryDirectory())),
                    Bridge(),
                    f"/{name}",
                )
                libraries.build(folder, [name])
                asgi = libraries.app_in(folder, bridge)
            elif name == "studio":
                site = build_site()
                asgi, bridge = site.app, site.bridge
            else:
                names = example(name, Path(stack.enter_context(TemporaryDirectory())))
                asgi, bridge = names["app"], names["bridge"]
            url, call = stack.enter_context(served(asgi))
            context = stack.enter_context(
                browser.new_context(viewport={"width": 760, "height": 440})
            )
            started[name] = App(context.new_page(), url + path, bridge, call)
        return started[name]

    with ExitStack() as stack:
        yield get
