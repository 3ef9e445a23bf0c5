"""The kinds of real input that need more than one of Playwright's calls."""

import asyncio
import mimetypes
from typing import Any

from playwright.async_api import FilePayload, Locator
from playwright.async_api import Page as Tab

from .app import App
from .errors import PageError
from .locators import arguments, follow, revived
from .page_calls import PageCall

_DRAG_STEPS = 12
_FRAME_SECONDS = 0.02
# Longer than the delay that sortable lists commonly ask of a press before it is a drag.
_HOLD_SECONDS = 0.3
_IS_FILE_INPUT = "(it) => (it.control ?? it).type === 'file'"


async def drag(app: App, call: PageCall) -> None:
    """As a hand does it: libraries such as dnd-kit ignore a pointer that jumps to its goal."""
    tab = app.tab(call.tab)
    source = follow(tab, call.chain)
    [target], options = arguments(tab, call.args)
    if isinstance(target, str):
        target = follow(tab, [["locator", target]])
    await target.wait_for()
    await source.hover(position=options.get("source_position"))
    x, y = await _point(source, options.get("source_position"))
    # Measured now: once the drag begins, the target moves aside to make room.
    goal_x, goal_y = await _point(target, options.get("target_position"))
    await tab.mouse.down()
    try:
        await asyncio.sleep(_HOLD_SECONDS)
        for step in range(1, _DRAG_STEPS + 1):
            part = step / _DRAG_STEPS
            await tab.mouse.move(x + (goal_x - x) * part, y + (goal_y - y) * part)
            await asyncio.sleep(_FRAME_SECONDS)
        await app.settle()
    finally:
        await tab.mouse.up()


async def scroll(app: App, call: PageCall) -> None:
    tab = app.tab(call.tab)
    if call.chain:
        await follow(tab, call.chain).hover()
    else:
        x, y = await tab.evaluate("[innerWidth / 2, innerHeight / 2]")
        await tab.mouse.move(x, y)
    await tab.mouse.wheel(float(call.argument(0) or 0), float(call.argument(1) or 0))
    await app.settle(quiet=0.15)


async def upload(app: App, call: PageCall) -> None:
    """Takes a file input, or whatever opens the file chooser."""
    tab = app.tab(call.tab)
    given = call.argument(0)
    files = [_file(app, tab, file) for file in (given if isinstance(given, list) else [given])]
    control = follow(tab, call.chain)
    if await control.evaluate(_IS_FILE_INPUT):
        await control.set_input_files(files)
        return
    async with tab.expect_file_chooser() as opening:
        await control.click()
    await (await opening.value).set_files(files)


def _file(app: App, tab: Tab, file: Any) -> FilePayload:
    if isinstance(file, dict):
        name, data = str(file["name"]), revived(tab, file.get("buffer", file.get("text", "")))
        kind = file.get("mimeType")
    else:
        path = next((p for p in app.setup.uploads if file in (p.name, str(p))), None)
        if not path:
            offered = ", ".join(p.name for p in app.setup.uploads) or "none"
            raise PageError(
                f"Only files given with --open can be uploaded by name (now: {offered}). "
                'Or pass the contents: {name: "a.csv", buffer: "text, or a Uint8Array"}.'
            )
        name, data, kind = path.name, path.read_bytes(), None
    return {
        "name": name,
        "mimeType": str(kind or mimetypes.guess_type(name)[0] or "application/octet-stream"),
        "buffer": data if isinstance(data, bytes) else str(data).encode(),
    }


async def _point(element: Locator, offset: dict[str, float] | None) -> tuple[float, float]:
    box = await element.bounding_box()
    if not box:
        raise PageError("Both ends of a drag must be visible.")
    offset = offset or {"x": box["width"] / 2, "y": box["height"] / 2}
    return box["x"] + offset["x"], box["y"] + offset["y"]
