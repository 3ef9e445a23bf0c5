"""The calls that make a picture or a file."""

import asyncio
import json
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabwire.browser.traces import Trace, TraceError

from ..calls.errors import PageError
from ..session.app import App, ask_hook
from .action import Action

_LARGEST_READ = 20_000_000
_TRACE_CATEGORIES = [
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "loading",
    "blink.user_timing",
    "v8.execute",
]


@dataclass(frozen=True)
class Capture:
    contents: bytes
    file: Path | None
    picture: str | None
    """The media type, if it is one."""


async def screenshot(action: Action) -> Capture:
    """Also a PDF, which is always saved."""
    options, setup = action.bound(action.method, files="path"), action.app.setup
    name = options.pop("path", None)
    file = setup.named_file(name) if name else None
    if action.call.method == "pdf":
        file, kind = file or setup.new_file("page", ".pdf"), None
    else:
        suffix = file.suffix.lower()[1:].replace("jpg", "jpeg") if file else ""
        kind = options.get("type") or (suffix if suffix in ("jpeg", "webp") else "png")
        # Hiding the caret would edit the page's styles.
        options = {"scale": "css", "caret": "initial", **options, "type": kind}
    contents = await action.method(**options)
    if file:
        await asyncio.to_thread(file.write_bytes, contents)
    return Capture(contents, file, kind and f"image/{kind}")


async def save_download(action: Action) -> Path:
    download, setup = action.subject, action.app.setup
    if action.call.method == "saveAs":
        file = setup.named_file(action.call.args[0])
    else:
        file = setup.new_file("download", Path(download.suggested_filename).suffix[:12])
    await download.save_as(file)
    return file


async def read_download(action: Action) -> bytes:
    def read(file: Path) -> bytes:
        if file.stat().st_size > _LARGEST_READ:
            raise PageError("The download is too large to read here. Use download.saveAs(name).")
        return file.read_bytes()

    return await asyncio.to_thread(read, await action.subject.path())


async def tracing(action: Action) -> None:
    """Playwright's own, with its file redacted."""
    app, options = action.app, action.bound(action.method, files="path")
    file = app.setup.named_file(options["path"]) if options.get("path") else None
    if app.trace_copies is not None and action.subject is app.tabs[0].context.tracing:
        app.trace_copies += [file] if file else []
    elif file:
        try:
            file.write_bytes(await redacted_trace(app, action.method))
        except TraceError as error:
            raise PageError(str(error)) from None
    else:
        await action.method(**options)


async def redacted_trace(app: App, stop: Callable[..., Awaitable[None]]) -> bytes:
    await app.learn_secrets()
    with tempfile.TemporaryDirectory() as folder:
        await stop(path=Path(folder, "trace.zip"))
        return Trace(Path(folder, "trace.zip"), app.redactor).redacted()


async def start_video(action: Action) -> None:
    path = action.app.setup.new_file("video", ".mp4")
    await action.tab.screencast.start(path=path)
    action.app.recordings[f"video {action.call.tab}"] = path


async def stop_video(action: Action) -> str:
    if not (path := action.app.recordings.pop(f"video {action.call.tab}", None)):
        raise PageError("No video is being made. Call page.startVideo() first.")
    await action.app.settle()
    await action.tab.screencast.stop()
    return str(path)


async def start_trace(action: Action) -> None:
    app, tab = action.app, action.tab
    # A run that was cut off may have left one going.
    if app.recordings.pop("trace", None):
        await app.browsers.app.stop_tracing()
    await app.browsers.app.start_tracing(page=tab, categories=_TRACE_CATEGORIES)
    app.recordings["trace"] = await tab.evaluate("performance.timeOrigin + performance.now()")


async def stop_trace(action: Action) -> Any:
    app, tab = action.app, action.tab
    since = app.recordings.pop("trace")
    await app.settle(quiet=0.5)
    trace = json.loads(await app.browsers.app.stop_tracing())
    await app.learn_secrets()
    for event in trace["traceEvents"]:
        if isinstance(data := event.get("args", {}).get("data"), dict):
            data.pop("headers", None)
    path = app.setup.new_file("performance", ".json")
    path.write_text(app.redactor.file(json.dumps(trace)), encoding="utf-8")
    return {**await ask_hook(tab, "timings", since, seconds=None), "file": str(path)}
