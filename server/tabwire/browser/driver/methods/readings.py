"""The calls that look at the app, where Playwright has none or Tabwire adds to it."""

import re
from collections.abc import Iterable
from typing import Any, TypeVar

from ..calls.handles import LoggedRequest
from ..calls.page_call import ref_in
from ..session.activity_log import Entry
from ..session.app import built
from .action import Action

_Entry = TypeVar("_Entry", bound=Entry)

_AUDIT = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], iframes: false });
  return violations.map(({ id, impact, help, nodes }) => ({
    id, impact, help, count: nodes.length,
    elements: nodes.slice(0, 5).map(({ target }) => target.flat().join(" ")),
  }));
}"""


async def snapshot(action: Action) -> str:
    take = action.subject.aria_snapshot
    return compact(await take(**{**action.bound(take), "mode": "ai"}))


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


async def select(action: Action) -> Any:
    """`$`, `$$` and `waitForSelector`, which also take a snapshot's id."""
    options = action.options()
    if not isinstance(given := options["selector"], str):
        del options["selector"]
        return await given.first.wait_for(**options)
    if ref := ref_in(["locator", given]):
        options["selector"] = f"aria-ref={ref}"
    return await action.method(**options)


async def logins(action: Action) -> Any:
    """`cookies` and `storageState`. A kept profile also has those of other sites, which stay."""
    app = action.app
    options = action.bound(action.method, files="path")
    name = options.pop("path", None)
    found = await action.method(**options)
    cookies = found if isinstance(found, list) else found["cookies"]
    if (kept := app.browsers.kept) and action.subject in (kept, kept.request):
        visited = app.visited(kept)
        ours = {(c.get("name"), c.get("domain")) for c in await kept.cookies(visited)}
        cookies[:] = [cookie for cookie in cookies if (cookie["name"], cookie["domain"]) in ours]
        if isinstance(found, dict):
            found["origins"] = [
                stored
                for stored in found["origins"]
                if any(f"{url}/".startswith(stored["origin"] + "/") for url in visited)
            ]
    for cookie in cookies:
        app.redactor.learn_cookie(cookie["name"], cookie["value"])
    app.redactor.scan(found)
    if name:
        app.setup.save_state(name, found, app.redactor)
    return found


async def console(action: Action) -> list[Entry]:
    return _matching(action, action.app.log.messages(), "type", "text")


async def dialogs(action: Action) -> list[Entry]:
    return _matching(action, action.app.log.dialogs, "type", "message")


async def requests(action: Action) -> list[Any]:
    """With no argument it gives requests, as Playwright does. With a filter, the log's entries."""
    log = action.app.log
    if not action.call.args:
        return [entry.request for entry in log.requests if entry.request]
    if whole := any(isinstance(given, dict) and given.get("headers") for given in action.call.args):
        await log.finish_reading()
    hidden = () if whole else ("headers", "responseHeaders")
    return [
        LoggedRequest(entry.request, {k: v for k, v in entry.items() if k not in hidden})
        for entry in _matching(action, log.requests, "url")
    ]


def _matching(action: Action, entries: Iterable[_Entry], *fields: str) -> list[_Entry]:
    wanted = action.value(0)
    if callable(wanted):
        raise ValueError("filter by text or a RegExp, or call .filter() on the result")
    if not isinstance(wanted, re.Pattern):
        wanted = re.compile(re.escape(wanted if isinstance(wanted, str) else ""))
    return [entry for entry in entries if any(wanted.search(entry[name]) for name in fields)]


async def audit(action: Action) -> Any:
    tab = action.tab
    if not await tab.evaluate("typeof axe === 'object' && 'run' in axe"):
        # Its own `module` and `define` keep an app's module loader from taking it.
        await tab.evaluate(f"() => {{ let module, define; {built('axe.js')}\n}}")
    return await tab.evaluate(_AUDIT)
