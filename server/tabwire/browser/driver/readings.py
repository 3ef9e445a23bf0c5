"""The calls that look at the app, or record it."""

import asyncio
import base64
import json
import re
import time
from collections.abc import Iterable
from typing import Any

from playwright.async_api import Error
from playwright.async_api import Page as Tab

from .app import HOOK, App, Evaluation, built
from .errors import PageError
from .journal import Entry
from .locators import arguments, follow, revived
from .page_calls import PageCall, Script

_POLL_SECONDS = 0.1
_AUDIT = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], iframes: false });
  return violations.map(({ id, impact, help, nodes }) => ({
    id, impact, help, count: nodes.length,
    elements: nodes.slice(0, 5).map(({ target }) => target.flat().join(" ")),
  }));
}"""
_TRACE_CATEGORIES = [
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "loading",
    "blink.user_timing",
    "v8.execute",
]


async def snapshot(app: App, call: PageCall) -> str:
    tab = app.tab(call.tab)
    _, options = arguments(tab, call.args)
    return compact(await follow(tab, call.chain).aria_snapshot(mode="ai", **options))


def compact(outline: str) -> str:
    """Playwright's outline, without its nameless wrappers and its YAML punctuation."""
    lines: list[str] = []
    parents: list[tuple[int, bool]] = []
    for line in outline.splitlines():
        text = line.lstrip()
        indent = len(line) - len(text)
        while parents and parents[-1][0] >= indent:
            parents.pop()
        is_wrapper = re.fullmatch(r"- generic( \[active\])?( \[ref=\w+\])?:", text)
        if not is_wrapper:
            text = re.sub(r"\[ref=(\w+)\]", r"[\1]", text).replace(" [cursor=pointer]", "")
            depth = sum(shown for _, shown in parents)
            lines.append(" " * depth + text.removeprefix("- ").removesuffix(":"))
        parents.append((indent, not is_wrapper))
    return "\n".join(lines)


async def evaluate(app: App, call: PageCall) -> Evaluation:
    subject = follow(app.tab(call.tab), call.chain)
    script = Script.model_validate(call.args[0])
    return await app.evaluate(subject, script, call.argument(1), each=call.method == "evaluateAll")


async def wait_for_function(app: App, call: PageCall) -> Evaluation:
    milliseconds = (call.argument(2) or {}).get("timeout") or app.patience_ms
    deadline = time.monotonic() + milliseconds / 1000
    while True:
        try:
            seen = await evaluate(app, call)
            if is_true(seen.report.value) or seen.touched or not seen.report.ok:
                return seen
        except Error as error:
            if "navigation" not in error.message:
                raise
        if time.monotonic() > deadline:
            raise PageError(f"waitForFunction: it was still false after {milliseconds:g} ms.")
        await asyncio.sleep(_POLL_SECONDS)


def is_true(value: Any) -> bool:
    """As JavaScript judges the value that this JSON stands for."""
    return value not in (None, False, "", "NaN")


async def css(app: App, call: PageCall) -> Any:
    names = [name for given in call.args for name in (given if type(given) is list else [given])]
    element = follow(app.tab(call.tab), call.chain)
    return await element.evaluate(f"(it, names) => {HOOK}.{call.method}(it, names)", names)


async def console(app: App, call: PageCall) -> list[Entry]:
    return _matching(app, call, app.journal.messages(), "type", "text")


async def dialogs(app: App, call: PageCall) -> list[Entry]:
    return _matching(app, call, app.journal.dialogs, "type", "message")


async def requests(app: App, call: PageCall) -> list[Entry]:
    found = _matching(app, call, app.journal.requests, "url")
    if any(isinstance(options, dict) and options.get("headers") for options in call.args):
        await app.journal.read_headers()
        return found
    return [{k: v for k, v in entry.items() if "headers" not in k.lower()} for entry in found]


def _matching(app: App, call: PageCall, entries: Iterable[Entry], *fields: str) -> list[Entry]:
    wanted = revived(app.tab(call.tab), call.argument(0))
    if not isinstance(wanted, re.Pattern):
        wanted = re.compile(re.escape(wanted if isinstance(wanted, str) else ""))
    return [entry for entry in entries if any(wanted.search(entry[name]) for name in fields)]


async def audit(app: App, call: PageCall) -> Any:
    tab = app.tab(call.tab)
    if not await tab.evaluate("typeof axe === 'object' && 'run' in axe"):
        # Its own `module` and `define` keep an app's module loader from taking it.
        await tab.evaluate(f"() => {{ let module, define; {built('axe.js')}\n}}")
    return await tab.evaluate(_AUDIT)


async def screenshot(app: App, call: PageCall) -> str:
    tab = app.tab(call.tab)
    _, options = arguments(tab, call.args)
    # Hiding the caret would edit the page's styles.
    picture = await follow(tab, call.chain).screenshot(scale="css", caret="initial", **options)
    return f"data:image/png;base64,{base64.b64encode(picture).decode()}"


async def start_video(app: App, call: PageCall) -> None:
    path = app.setup.new_file("video", ".mp4")
    await app.tab(call.tab).screencast.start(path=path)
    app.recordings[f"video {call.tab}"] = path


async def stop_video(app: App, call: PageCall) -> str:
    path = app.recordings.pop(f"video {call.tab}", None)
    if not path:
        raise PageError("No video is being made. Call page.startVideo() first.")
    await app.settle()
    await app.tab(call.tab).screencast.stop()
    return str(path)


async def start_trace(app: App, call: PageCall) -> None:
    # A run that was cut off may have left one going.
    if app.recordings.pop("trace", None):
        await app.browsers.app.stop_tracing()
    tab = app.tab(call.tab)
    await app.browsers.app.start_tracing(page=tab, categories=_TRACE_CATEGORIES)
    app.recordings["trace"] = await _now(tab)


async def stop_trace(app: App, call: PageCall) -> Any:
    since = app.recordings.pop("trace")
    await app.settle(quiet=0.5)
    trace = json.loads(await app.browsers.app.stop_tracing())
    await app.learn_secrets()
    for event in trace["traceEvents"]:
        if isinstance(data := event.get("args", {}).get("data"), dict):
            data.pop("headers", None)
    path = app.setup.new_file("performance", ".json")
    path.write_text(app.redactor.text(json.dumps(trace)), encoding="utf-8")
    summary = await app.tab(call.tab).evaluate(f"(since) => {HOOK}.timings(since)", since)
    return {**summary, "file": str(path)}


async def _now(tab: Tab) -> float:
    return float(await tab.evaluate("performance.timeOrigin + performance.now()"))
