"""A studio of a command's own: served on a free port, and open in a headless browser.

Importing this needs Playwright.
"""

import asyncio
import base64
import secrets
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from playwright.async_api import Page as Tab

from ..bridge.page import Page
from ..browser.launch import launcher
from ..errors import CannotRunError
from ..hosting.service import Service, listen
from .files import files_to_open
from .outcome import note
from .site import configured_site

_START_SECONDS = 120
# Playwright would wrap the studio's plain message in a stack trace.
_CALL = """async ([name, ...args]) => {
  try {
    const member = window.studio[name];
    if (name === "open") args = [[...document.querySelector("#tabwire-files").files], ...args];
    return { value: await (typeof member === "function" ? window.studio[name](...args) : member) };
  } catch (error) {
    return { error: String(error?.message ?? error) };
  }
}"""
_ADD_FILE_INPUT = """() => document.body.append(Object.assign(
  document.createElement("input"),
  { id: "tabwire-files", type: "file", multiple: true, hidden: true }
))"""


class HeadlessStudio:
    def __init__(self, tab: Tab, page: Page) -> None:
        self._tab = tab
        self.page = page

    async def docs(self) -> str:
        overview = await self._tab.evaluate("studio.core.session.queue.link.overview()")
        return str(overview["docs"])

    async def stop(self) -> None:
        await self._tab.evaluate("studio.core.session.queue.link.stop()")

    async def open(self, paths: list[Path]) -> None:
        await self._tab.evaluate(_ADD_FILE_INPUT)
        for group in files_to_open(paths):
            await self._tab.set_input_files("#tabwire-files", [file for file, _ in group])
            note(*await _call(self._tab, "open", [name for _, name in group]))

    async def replay(self, recipe: str, columns: dict[str, str], texts: dict[str, str]) -> Any:
        return await _call(self._tab, "replay", recipe, {"columns": columns, "texts": texts})

    async def save(self, options: Namespace) -> None:
        if options.png:
            url = await _call(self._tab, "png", options.png_size or {})
            _write(options.png, url.partition(",")[2])
        if targets := {kind: path for kind in ("svg", "pdf") if (path := vars(options)[kind])}:
            made = await _call(self._tab, "vectors", list(targets), {"page": options.page_size})
            for target, contents in zip(targets.values(), made["files"], strict=True):
                _write(target, contents)
            note(*made["notes"])
        if options.save_style:
            await self._save_style(options.save_style, options.style_url)
        if options.html:
            page = await _call(self._tab, "page")
            _write(options.html, page["base64"])
            note(*page["notes"])

    async def _save_style(self, target: Path, address: str | None) -> None:
        style, *others = await _call(self._tab, "style", target.name, address)
        note(*style["notes"])
        _write(target, style["base64"])
        folder = target.parent.resolve()
        for file in others:
            # These names derive from datasets, which the model's code can name.
            path = (folder / file["path"]).resolve()
            if not path.is_relative_to(folder):
                raise CannotRunError(f"{file['path']} lies outside {folder}. Rename its dataset.")
            _write(path, file["base64"])


@asynccontextmanager
async def headless_studio(options: Namespace) -> AsyncIterator[HeadlessStudio]:
    # The cookie keeps the machine's other users from spending the key through this port.
    secret = secrets.token_urlsafe(24)
    site = configured_site(options, authorize=lambda r, _: r.cookies.get("tabwire") == secret)
    service = Service(site, listen("127.0.0.1", 0))
    async with service.in_background(), launcher() as launch:
        tab = await (await launch.browser()).new_page(**launch.context_options)
        await tab.context.add_cookies(
            [{"name": "tabwire", "value": secret, "url": service.url, "httpOnly": True}]
        )
        page_id = await _load(tab, service.url, options)
        page = next((page for page in site.bridge.pages if page.id == page_id), None)
        if not page:
            raise CannotRunError("The studio lost its connection as it started. Try again.")
        studio = HeadlessStudio(tab, page)
        if options.open:
            await studio.open(options.open)
        yield studio


async def _load(tab: Tab, url: str, options: Namespace) -> str:
    try:
        async with asyncio.timeout(_START_SECONDS):
            await tab.goto(f"{url}/?headless", timeout=0)
            page_id = await _call(tab, "ready")
    except TimeoutError:
        raise CannotRunError(
            f"The studio did not start in {_START_SECONDS} seconds. Free some memory, or try "
            "another browser with TABWIRE_BROWSER."
        ) from None
    timeout = {"timeout": options.timeout} if options.timeout else {}
    await _call(tab, "configure", {"allowHosts": options.allow_host, **timeout})
    return str(page_id)


async def _call(tab: Tab, name: str, *arguments: object) -> Any:
    answer = await tab.evaluate(_CALL, [name, *arguments])
    if "error" in answer:
        raise CannotRunError(answer["error"])
    return answer.get("value")


def _write(path: Path, encoded: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(base64.b64decode(encoded))
    except OSError as error:
        raise CannotRunError(f"Cannot write {path}: {error.strerror}. Choose another.") from None
    note(f"Wrote {path}")
