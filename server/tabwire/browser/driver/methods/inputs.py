"""The kinds of real input that need more than one of Playwright's calls."""

import asyncio
import mimetypes
from pathlib import Path
from typing import Any

from playwright.async_api import FilePayload, Keyboard, Locator

from ..calls.errors import PageError
from ..session.app import App
from .action import Action

_DRAG_STEPS = 12
_FRAME_SECONDS = 0.02
# Longer than the delay that sortable lists commonly ask of a press before it is a drag.
_HOLD_SECONDS = 0.3
_IS_FILE_INPUT = "(it) => (it.control ?? it).type === 'file'"
_IS_PASSWORD = "(it) => (it?.control ?? it)?.type === 'password'"


async def enter_text(action: Action) -> None:
    subject, options = action.subject, action.options()
    if isinstance(subject, Keyboard):
        is_secret = await action.tab.evaluate(f"({_IS_PASSWORD})(document.activeElement)")
    else:
        limit = {"timeout": options.get("timeout")} if isinstance(subject, Locator) else {}
        is_secret = await subject.evaluate(_IS_PASSWORD, **limit)
    if is_secret:
        action.app.redactor.learn_password(str(action.call.argument(0)))
    await action.method(**options)


async def select(action: Action) -> Any:
    """Python has a parameter for each way to name an option, where JavaScript has one."""
    given, options = action.value(0), _options_after_first(action)
    for item in given if isinstance(given, list) else [] if given is None else [given]:
        way = "value" if isinstance(item, str) else "element"
        for name, value in item.items() if isinstance(item, dict) else [(way, item)]:
            options.setdefault(name, []).extend(value if isinstance(value, list) else [value])
    return await action.method(**options)


async def drag(action: Action) -> None:
    """As a hand does it: libraries such as dnd-kit ignore a pointer that jumps to its goal."""
    app, tab, source = action.app, action.tab, action.subject
    options = action.options()
    if isinstance(target := options["target"], str):
        target = action.follow({**action.call.reference, "$chain": [["locator", target]]})
    limit = {name: options[name] for name in ("timeout", "force", "trial") if name in options}
    await target.wait_for(timeout=options.get("timeout"))
    await source.hover(position=options.get("source_position"), **limit)
    if options.get("trial"):
        return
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


async def scroll(action: Action) -> None:
    tab, call = action.tab, action.call
    if isinstance(action.subject, Locator):
        await action.subject.hover()
    else:
        x, y = await tab.evaluate("[innerWidth / 2, innerHeight / 2]")
        await tab.mouse.move(x, y)
    await tab.mouse.wheel(float(call.argument(0) or 0), float(call.argument(1) or 0))
    await action.app.settle(quiet=0.15)


async def upload(action: Action) -> None:
    """A locator may be of a file input, or of whatever opens the file chooser."""
    given, control = action.value(0), action.subject
    options = _options_after_first(action)

    def payloads(files: Any) -> list[FilePayload]:
        return [_file(action.app, file) for file in (files if isinstance(files, list) else [files])]

    if action.call.method == "drop":
        files = {"files": payloads(given["files"])} if "files" in given else {}
        await control.drop({**given, **files}, **options)
        return
    chosen, timeout = payloads(given), options.get("timeout")
    if not isinstance(control, Locator) or await control.evaluate(_IS_FILE_INPUT, timeout=timeout):
        await action.method(chosen, **options)
        return
    async with action.tab.expect_file_chooser(timeout=timeout) as opening:
        await control.click(timeout=timeout)
    await (await opening.value).set_files(chosen)


def _options_after_first(action: Action) -> dict[str, Any]:
    options = action.bound(action.method, [None, *action.call.args[1:]])
    return {name: value for name, value in options.items() if value is not None}


def _file(app: App, file: Any) -> FilePayload:
    if isinstance(file, dict):
        name, data = str(file["name"]), file.get("buffer", file.get("text", ""))
        kind = file.get("mimeType")
    else:
        known = [*app.setup.uploads, *app.setup.written]
        path = next((p for p in known if file in (p.name, str(p))), None)
        # An absolute path that was saved to stands for a file in --out.
        path = path or next((p for p in app.setup.written if p.name == Path(file).name), None)
        if not path:
            offered = ", ".join(p.name for p in app.setup.uploads) or "none"
            raise PageError(
                f"Only files given with --open (now: {offered}), or saved by a run, can be "
                'uploaded by name. Or pass the contents: {name: "a.csv", buffer: "text or bytes"}.'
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
