"""One visit to the driven app: its tabs, and what is asked of them as a whole."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from playwright.async_api import (
    APIRequestContext,
    BrowserContext,
    CDPSession,
    Dialog,
    Error,
    Frame,
    JSHandle,
    Locator,
    Response,
)
from playwright.async_api import Page as Tab
from pydantic import BaseModel

from tabwire.browser.launch import close_quietly
from tabwire.browser.redaction import Redactor
from tabwire.errors import CannotRunError
from tabwire.protocol import Report, well_formed
from tabwire.static_files import STATIC

from ..calls.errors import PageError, cause_of
from ..calls.handles import Handles
from ..calls.page_call import Json, Script, literal, tagged
from .activity_log import ActivityLog
from .browsers import Browsers
from .setup import Setup, is_web_address

HOOK = 'globalThis[Symbol.for("tabwire.driver")]'

_NAVIGATION_MS = 30_000
_RESPONSIVE_SECONDS = 5
_SCAN_SECONDS = 2


class Evaluation(BaseModel):
    report: Report
    touched: list[str]
    """The kinds of state that the script was seen to set."""
    undefined: bool = False
    """Whether that is what it gave. The report's JSON can only say null."""


@cache
def built(name: str) -> str:
    return (STATIC / "driver" / name).read_text(encoding="utf-8")


async def ask_hook(
    place: Tab | Frame, name: str, argument: Any = None, seconds: float | None = _RESPONSIVE_SECONDS
) -> Any:
    """Calls a function of `web/driver/app/index.ts`. Gives None if the page hangs or is gone."""
    with suppress(Error, TimeoutError):
        async with asyncio.timeout(seconds):
            return await place.evaluate(f"(it) => {HOOK}?.{name}(it)", argument)
    return None


class App:
    def __init__(self, browsers: Browsers, setup: Setup, redactor: Redactor, url: str) -> None:
        self.browsers = browsers
        self.setup = setup
        self.redactor = redactor
        self.url = url
        self.log = ActivityLog(redactor, setup.only_hosts)
        self.tabs: list[Tab] = []
        """A tab keeps its place when it closes, since run code knows it by that number."""
        self.handles = Handles(self.tabs, self.contexts)
        self.mocks: list[str] = []
        """The calls that have replaced a part of the app's network, or its clock."""
        self.socket_servers: dict[Any, Any] = {}
        """For a socket that is routed, its other end."""
        self.timeout_ms = 10_000.0
        self.watches_scripts = False
        self.fetched: list[str] = []
        """The origins that watched functions have fetched from."""
        self.may_set_state = False
        """Whether a watched function that sets state is still tried again, as in a setup."""
        self.answer_dialog: Callable[[Dialog], Awaitable[None]] | None = None
        self.recordings: dict[str, Any] = {}
        """The video or trace in progress, the logpoints and the heap snapshots."""
        self.trace_copies: list[Path] | None = None
        """While `verify` traces the first context, the files that code wants that trace in."""
        self.first_response: Response | None = None
        self._own_contexts: list[BrowserContext] = []
        self._clients: dict[BrowserContext, APIRequestContext] = {}
        self._debuggers: dict[Tab, CDPSession] = {}

    async def open(self, context: BrowserContext | None = None) -> None:
        """Loads the app in that context, or in a new one. Raises CannotRunError."""
        tab = await self.new_tab(context or await self.new_context())
        try:
            self.first_response = await tab.goto(self.url, wait_until="domcontentloaded")
        except Error as error:
            cause = self.log.explain(self.url, cause_of(error).partition(" at http")[0])
            raise CannotRunError(
                self.redactor.text(
                    f"Cannot reach {self.url} ({cause}). Start the app, or check --url."
                )
            ) from None
        # A third party's image or frame can hold this event back for ever.
        with suppress(Error):
            await tab.wait_for_load_state("load", timeout=self.timeout_ms)

    async def close(self) -> None:
        for client in self._clients.values():
            with suppress(Exception):
                await client.dispose()
        for context in self._own_contexts:
            await close_quietly(context)
        for tab in self.tabs:
            await close_quietly(tab)

    def contexts(self) -> list[BrowserContext]:
        return list(dict.fromkeys([*(tab.context for tab in self.tabs[:1]), *self._own_contexts]))

    async def direct_client(self, context: BrowserContext) -> APIRequestContext:
        """It takes no proxy, so its caller must keep to the allowed hosts."""
        if context not in self._clients:
            self._clients[context] = await self.browsers.playwright.request.new_context()
        return self._clients[context]

    async def new_context(self, **options: Any) -> BrowserContext:
        self._own_contexts.append(context := await self.browsers.new_context(**options))
        await context.add_init_script(built("app.js"))
        context.on("page", self.adopt)
        return context

    async def new_tab(self, context: BrowserContext) -> Tab:
        tab = await context.new_page()
        self.adopt(tab)
        if context not in self._own_contexts:
            await tab.add_init_script(built("app.js"))
        await self.debugger(tab)
        return tab

    async def debugger(self, tab: Tab) -> CDPSession:
        """It is kept, because emulation ends with the session that asked for it."""
        if tab not in self._debuggers:
            session = self._debuggers[tab] = await tab.context.new_cdp_session(tab)
            session.on("Runtime.consoleAPICalled", self.log.note_stack)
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

    def pattern(self, tab: Tab, wanted: Any) -> Any:
        """A pattern that is a path stands for one on the tab's own site."""
        is_path = isinstance(wanted, str) and re.match(r"\.{0,2}/", wanted)
        return self.resolve(tab, wanted) if is_path else wanted

    async def evaluate(
        self,
        subject: Any,
        script: Script,
        args: list[Any],
        *,
        each: bool = False,
        timeout: float | None = None,
    ) -> Evaluation:
        """Arguments and the script's scope go as source, and the handles among them beside it."""
        references = list(tagged([args, script.scope], "$chain"))
        handles = [self._element(reference) for reference in references]

        def code_for(reference: Json) -> str:
            return f"$handles[{references.index(reference)}]"

        job = {
            "source": script.source,
            "names": script.names,
            "scope": {name: literal(value, code_for) for name, value in script.scope.items()},
            "args": literal(args, code_for),
            "seconds": self.setup.seconds,
            "watch": self.watches_scripts,
        }
        given = [json.dumps(job), handles]
        if isinstance(subject, Tab | Frame):
            answer = await subject.evaluate(f"(given) => {HOOK}?.evaluate(...given)", given)
        else:
            evaluate = subject.evaluate_all if each else subject.evaluate
            limit = {"timeout": timeout} if isinstance(subject, Locator) and not each else {}
            source = f"(it, given) => {HOOK}?.evaluate(...given, it)"
            answer = await evaluate(source, given, **limit)
        if answer is None:
            raise PageError("This tab was opened before Tabwire could enter it. Reload it first.")
        seen = Evaluation.model_validate(well_formed(json.loads(answer)))
        self.fetched += filter(is_web_address, seen.touched)
        seen.touched = [what for what in seen.touched if not is_web_address(what)]
        return seen

    async def stop_scripts(self) -> None:
        """Stops the transactions that `evaluate` has begun in the app, which rolls them back."""
        for number in self.addresses():
            await ask_hook(self.tabs[number], "stop")

    async def docs(self) -> str:
        """Of the objects that the app exposes."""
        return self.redactor.text(await ask_hook(self.tabs[0], "docs", seconds=None) or "")

    async def settle(self, quiet: float = 0.02) -> None:
        """Gives the app the time to draw, and to finish the requests that it has started."""
        await ask_hook(self.tabs[0], "drawn")
        await self.log.quiet(quiet, timeout=2)

    async def learn_secrets(self) -> None:
        frames = [frame for tab in self.tabs if not tab.is_closed() for frame in tab.frames]
        await asyncio.gather(
            self.log.finish_reading(),
            *map(self._learn_cookies, {tab.context for tab in self.tabs}),
            # A frame that has not loaded would be waited for.
            *(self._scan_frame(frame) for frame in frames if frame.url),
        )

    async def _learn_cookies(self, context: BrowserContext) -> None:
        with suppress(Error):
            for cookie in await context.cookies(self.visited(context)):
                self.redactor.learn_cookie(cookie.get("name", ""), cookie.get("value", ""))

    async def _scan_frame(self, frame: Frame) -> None:
        with suppress(TypeError, ValueError):
            fields, stored = json.loads(await ask_hook(frame, "fields", seconds=_SCAN_SECONDS))
            self.redactor.scan(fields, entered=True)
            self.redactor.scan([stored, frame.url])

    async def reopen_if_hung(self) -> None:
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
            self.log.problems.append("The app's tab hung or closed, and was opened again.")

    def set_timeout(self, milliseconds: float) -> None:
        self.timeout_ms = milliseconds
        for tab in self.tabs:
            tab.set_default_timeout(milliseconds)

    def visited(self, context: BrowserContext) -> list[str]:
        """A kept profile has cookies of many other sites, which are not to be read."""
        if context in self._own_contexts:
            return []
        return [self.url, *filter(is_web_address, self.addresses().values())]

    def _element(self, reference: Json) -> JSHandle:
        found = reference.get("handle") and self.handles.get(reference["handle"])
        if reference["$chain"] or not isinstance(found, JSHandle):
            raise PageError(
                "A locator or a page cannot go into the app. Use locator.evaluate((element) => …), "
                "or pass await locator.elementHandle().",
                "TypeError",
            )
        return found

    def adopt(self, tab: Tab) -> None:
        if tab in self.tabs:
            return
        self.tabs.append(tab)
        self.log.follow(tab)
        tab.set_default_timeout(self.timeout_ms)
        tab.set_default_navigation_timeout(_NAVIGATION_MS)
        tab.on("popup", self.adopt)
        tab.on("dialog", self._asked)

    async def _asked(self, dialog: Dialog) -> None:
        self.log.dialogs.append({"type": dialog.type, "message": dialog.message})
        with suppress(Error):
            if self.answer_dialog and dialog.page in self.tabs:
                await self.answer_dialog(dialog)
            else:
                await dialog.dismiss()
