"""A studio that is served on a free port, and open in a headless browser.

Importing this needs Playwright.
"""

import asyncio
import json
import secrets
from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, contextmanager
from pathlib import Path
from typing import Any, Self

from playwright.async_api import Browser, Error
from playwright.async_api import Page as Tab
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from ..bridge.app import Bridge
from ..browser.launch import close_quietly
from ..errors import CannotRunError, PageClosedError
from ..hosting.access import Access
from ..hosting.service import Service, listen
from ..hosting.site import site_around
from ..protocol import Event, well_formed
from ..static_files import NOT_BUILT, STATIC
from .studio import File

_START_SECONDS = 120
_USER = "python"
_RUN_NO_CODE = {
    *("ready", "configure", "clear", "progress", "tables", "open", "openAs", "draw", "sql"),
    *("png", "vectors", "page", "style", "recipe", "project", "isBlank"),
}
# Playwright would wrap the studio's plain message in a stack trace.
_CALL = """async (sent) => {
  try {
    const [name, args, files] = JSON.parse(sent);
    const picked = [...document.querySelector("#tabwire-files")?.files ?? []];
    const fileOf = async ([name, url]) =>
      new File([url ? await (await fetch(url)).blob() : picked.shift()], name);
    if (files.length > 0) args.unshift(await Promise.all(files.map(fileOf)));
    const member = window.studio[name];
    const value = await (typeof member === "function" ? member(...args) : member);
    return JSON.stringify({ value }, (_, it) => (typeof it === "string" ? it.toWellFormed() : it));
  } catch (error) {
    return JSON.stringify({ error: String(error?.message ?? error).toWellFormed() });
  }
}"""
_ADD_FILE_INPUT = """() => document.querySelector("#tabwire-files") ?? document.body.append(
  Object.assign(document.createElement("input"),
    { id: "tabwire-files", type: "file", multiple: true, hidden: true })
)"""


class HeadlessStudio:
    _tab: Tab

    def __init__(self, model: Mapping[str, Any]) -> None:
        """`model` has the arguments of Bridge that choose one."""
        if not STATIC.is_dir():
            raise CannotRunError(NOT_BUILT)
        # The cookie keeps the machine's other users from spending the key through this port.
        self.secret = secret = secrets.token_urlsafe(24)
        try:
            self.bridge = Bridge(
                authorize=lambda request, _: request.cookies.get("tabwire") == secret and _USER,
                **model,
            )
        except ValueError as error:
            raise CannotRunError(error) from None
        self.drain = self.bridge.drain
        self._site = site_around(self.bridge, Access([], public=False), True, None, None)
        self._offered: dict[str, bytes] = {}
        self._opened = AsyncExitStack()
        self.is_reusable = True
        """Whether `clear` leaves it as new. Code can leave more behind than that takes away."""

    async def open(self, browser: Browser, size: tuple[int, int] = (1280, 800)) -> Self:
        async with AsyncExitStack() as stack:
            service = Service(self, listen("127.0.0.1", 0))
            await stack.enter_async_context(service.in_background())
            with _as_closed_page():
                context = await browser.new_context(
                    viewport={"width": size[0], "height": size[1]}, accept_downloads=False
                )
                stack.push_async_callback(close_quietly, context)
                await context.add_cookies(
                    [
                        {
                            "name": "tabwire",
                            "value": self.secret,
                            "url": service.url,
                            "httpOnly": True,
                        }
                    ]
                )
                self._tab = await context.new_page()
                await self._load(service.url)
            self._opened = stack.pop_all()
        return self

    async def close(self) -> None:
        await self._opened.aclose()

    async def call(self, name: str, *arguments: Any, files: Sequence[File] = ()) -> Any:
        self.is_reusable &= name in _RUN_NO_CODE
        # A table from memory is fetched at an address that nobody can guess, and is never on disk.
        urls = {f: f"/{secrets.token_urlsafe(24)}" for f in files if isinstance(f.contents, bytes)}
        self._offered |= {
            url: f.contents for f, url in urls.items() if isinstance(f.contents, bytes)
        }
        sent = well_formed([name, arguments, [[file.name, urls.get(file)] for file in files]])
        try:
            with _as_closed_page():
                if paths := [file.contents for file in files if isinstance(file.contents, Path)]:
                    await self._tab.evaluate(_ADD_FILE_INPUT)
                    await self._tab.set_input_files("#tabwire-files", paths)
                answer = json.loads(await self._tab.evaluate(_CALL, json.dumps(sent)))
        finally:
            for url in urls.values():
                del self._offered[url]
        if "error" in answer:
            raise CannotRunError(answer["error"])
        return answer.get("value")

    async def ask(self, prompt: str) -> AsyncGenerator[Event, None]:
        self.is_reusable = False
        page = self.bridge.page(await self.call("ready"), user=_USER)
        async with aclosing(page.ask(well_formed(prompt))) as events:
            async for event in events:
                yield event

    async def app(self, scope: Scope, receive: Receive, send: Send) -> None:
        offered = self._offered.get(scope.get("path", ""))
        app = (
            self._site if offered is None else Response(offered, 200, {"Cache-Control": "no-store"})
        )
        await app(scope, receive, send)

    async def _load(self, url: str) -> None:
        try:
            async with asyncio.timeout(_START_SECONDS):
                await self._tab.goto(f"{url}/?headless&unseen", timeout=0)
                await self.call("ready")
        except TimeoutError:
            raise CannotRunError(
                f"The studio did not start in {_START_SECONDS} seconds. Free some memory, or try "
                "another browser with TABWIRE_BROWSER."
            ) from None


@contextmanager
def _as_closed_page() -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise PageClosedError from error
