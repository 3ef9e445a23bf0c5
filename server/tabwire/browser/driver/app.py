"""One visit to the driven app: its tabs, and what is asked of them as a whole."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import urljoin

from playwright.async_api import BrowserContext, CDPSession, Dialog, Error, Locator, Response
from playwright.async_api import Page as Tab
from pydantic import BaseModel

from ...errors import CannotRunError
from ...protocol import Report, well_formed
from ...static_files import STATIC
from ..launch import close_quietly
from .browsers import Browsers
from .errors import PageError, cause_of
from .journal import Journal
from .page_calls import Script
from .redaction import Redactor
from .setup import Setup, is_web_address

HOOK = 'globalThis[Symbol.for("tabwire.driver")]'

_NAVIGATION_MS = 30_000
_RESPONSIVE_SECONDS = 5
# A hidden tab draws no frames.
_TWO_FRAMES = """new Promise((done) => {
  requestAnimationFrame(() => requestAnimationFrame(done));
  setTimeout(done, 100);
})"""


class Evaluation(BaseModel):
    report: Report
    touched: list[str]
    """The kinds of state that the script was seen to set."""


@cache
def built(name: str) -> str:
    return (STATIC / "driver" / name).read_text(encoding="utf-8")


class App:
    def __init__(self, browsers: Browsers, setup: Setup, redactor: Redactor, url: str) -> None:
        self.browsers = browsers
        self.setup = setup
        self.redactor = redactor
        self.url = url
        self.journal = Journal(redactor, setup.only_hosts)
        self.tabs: list[Tab] = []
        """A tab keeps its place when it closes, since run code knows it by that number."""
        self.patience_ms = 10_000.0
        self.watches_scripts = False
        self.answer_dialog: Callable[[int, Dialog], Awaitable[None]] | None = None
        self.recordings: dict[str, Any] = {}
        """The video or trace in progress."""
        self.first_response: Response | None = None
        self._own_contexts: list[BrowserContext] = []
        self._debuggers: dict[Tab, CDPSession] = {}

    async def open(self, context: BrowserContext | None = None) -> None:
        """Loads the app in that context, or in a new one. Raises CannotRunError."""
        tab = await self.new_tab(context or await self.new_context())
        try:
            self.first_response = await tab.goto(self.url, wait_until="domcontentloaded")
        except Error as error:
            cause = self.journal.explain(self.url, cause_of(error).partition(" at http")[0])
            raise CannotRunError(
                self.redactor.text(
                    f"Cannot reach {self.url} ({cause}). Start the app, or check --url."
                )
            ) from None
        # A third party's image or frame can hold this event back for ever.
        with suppress(Error):
            await tab.wait_for_load_state("load", timeout=self.patience_ms)

    async def close(self) -> None:
        for context in self._own_contexts:
            await close_quietly(context)
        for tab in self.tabs:
            await close_quietly(tab)

    async def new_context(self) -> BrowserContext:
        self._own_contexts.append(context := await self.browsers.new_context())
        await context.add_init_script(built("app.js"))
        context.on("page", self._adopt)
        return context

    async def new_tab(self, context: BrowserContext) -> Tab:
        tab = await context.new_page()
        self._adopt(tab)
        if context not in self._own_contexts:
            await tab.add_init_script(built("app.js"))
        await self.debugger(tab)
        return tab

    async def debugger(self, tab: Tab) -> CDPSession:
        """It is kept, because emulation ends with the session that asked for it."""
        if tab not in self._debuggers:
            session = self._debuggers[tab] = await tab.context.new_cdp_session(tab)
            session.on("Runtime.consoleAPICalled", self.journal.note_stack)
            await session.send("Runtime.enable")
        return self._debuggers[tab]

    def tab(self, number: int) -> Tab:
        if number not in self.addresses():
            raise PageError(f"Tab {number} is not open. page.tabs() lists those that are.")
        return self.tabs[number]

    def addresses(self) -> dict[int, str]:
        return {number: tab.url for number, tab in enumerate(self.tabs) if not tab.is_closed()}

    def resolve(self, tab: Tab, target: Any) -> str:
        url = urljoin(tab.url if is_web_address(tab.url) else self.url, str(target or self.url))
        if not is_web_address(url):
            raise PageError(f"Only http and https addresses can be opened, not {url[:100]}.")
        return url

    async def evaluate(
        self, subject: Tab | Locator, script: Script, argument: Any, *, each: bool = False
    ) -> Evaluation:
        job = {"source": script.source, "names": script.names, "argument": argument}
        text = json.dumps({**job, "seconds": self.setup.seconds, "watch": self.watches_scripts})
        if isinstance(subject, Tab):
            answer = await subject.evaluate(f"(job) => {HOOK}?.evaluate(job)", text)
        else:
            evaluate = subject.evaluate_all if each else subject.evaluate
            answer = await evaluate(f"(it, job) => {HOOK}?.evaluate(job, it)", text)
        if answer is None:
            raise PageError("This tab was opened before Tabwire could enter it. Reload it first.")
        return Evaluation.model_validate(well_formed(json.loads(answer)))

    async def docs(self) -> str:
        """Of the objects that the app exposes."""
        with suppress(Error, PageError):
            return self.redactor.text(await self.tab(0).evaluate(f"{HOOK}?.docs()") or "")
        return ""

    async def settle(self, quiet: float = 0.02) -> None:
        """Gives the app the time to draw, and to finish the requests that it has started."""
        with suppress(Error, PageError, TimeoutError):
            await asyncio.wait_for(self.tab(0).evaluate(_TWO_FRAMES), _RESPONSIVE_SECONDS)
        await self.journal.quiet(quiet, patience=2)

    async def learn_secrets(self) -> None:
        await self.journal.read_headers()
        for context in {tab.context for tab in self.tabs}:
            with suppress(Error):
                for cookie in await context.cookies(self._visited(context)):
                    self.redactor.learn_cookie(cookie.get("name", ""), cookie.get("value", ""))

    async def revive(self) -> None:
        """Replaces the first tab if it hangs, crashed or was closed."""
        old = self.tabs[0]
        try:
            await asyncio.wait_for(old.evaluate("0"), _RESPONSIVE_SECONDS)
        except (Error, TimeoutError) as error:
            if "navigation" in str(error) or not self.browsers.are_running():
                return
            await close_quietly(old)
            with suppress(Error):
                await self.new_tab(old.context)
                self.tabs[0] = self.tabs.pop()
                await self.tabs[0].goto(old.url if is_web_address(old.url) else self.url)
            self.journal.problems.append("The app's tab hung or closed, and was opened again.")

    def set_patience(self, milliseconds: float) -> None:
        self.patience_ms = milliseconds
        for tab in self.tabs:
            tab.set_default_timeout(milliseconds)

    def _visited(self, context: BrowserContext) -> list[str]:
        """A kept profile has cookies of many other sites, which are not to be read."""
        if context in self._own_contexts:
            return []
        return [self.url, *filter(is_web_address, self.addresses().values())]

    def _adopt(self, tab: Tab) -> None:
        if tab in self.tabs:
            return
        self.tabs.append(tab)
        self.journal.follow(tab)
        tab.set_default_timeout(self.patience_ms)
        tab.set_default_navigation_timeout(_NAVIGATION_MS)
        tab.on("popup", self._adopt)
        tab.on("dialog", self._asked)

    async def _asked(self, dialog: Dialog) -> None:
        self.journal.dialogs.append({"type": dialog.type, "message": dialog.message})
        with suppress(Error):
            if self.answer_dialog and dialog.page in self.tabs:
                await self.answer_dialog(self.tabs.index(dialog.page), dialog)
            else:
                await dialog.dismiss()
