"""Why an element looks as it does."""

from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Frame, Locator

from ..calls.errors import PageError
from ..calls.page_call import Json
from .action import Action

_USUAL = """display position width height margin padding border color background-color font-family
    font-size font-weight line-height opacity visibility overflow z-index"""
_STYLES = """(it, names) => Object.fromEntries(names.map((name) => [name, getComputedStyle(it)
  .getPropertyValue(name.startsWith("--") ? name : name.replace(/[A-Z]/g, "-$&"))]))"""
_HANDED_OVER = 'globalThis[Symbol.for("tabwire.element")]'
_AT_RULES = {
    "layers": "@layer",
    "media": "@media",
    "supports": "@supports",
    "containerQueries": "@container",
    "scopes": "@scope",
}


async def styles(action: Action) -> Any:
    names = [name for it in action.call.args for name in (it if type(it) is list else [it])]
    return await action.subject.evaluate(_STYLES, names or _USUAL.split())


async def rules(action: Action) -> list[Json]:
    """The browser lists them in the cascade's order, the weakest first."""
    matched, sheets = await _matched(action.subject)
    found = [match["rule"] for match in matched["matchedCSSRules"]]
    found = [rule for rule in found if rule["origin"] != "user-agent"]
    if matched.get("inlineStyle", {}).get("cssText"):
        found.append({"style": matched["inlineStyle"]})
    winners = _winners(found)
    return [
        {**_described(rule, sheets), "wins": [name for name, it in winners.items() if it is rule]}
        for rule in found
    ]


def _described(rule: Json, sheets: dict[str, str]) -> Json:
    css = " ".join(rule["style"].get("cssText", "").split())
    if "selectorList" not in rule:
        return {"css": css, "sheet": "the style attribute"}
    within = [f"{word} {it['text']}" for key, word in _AT_RULES.items() for it in rule.get(key, [])]
    selector = rule["selectorList"]["text"]
    for outer in rule.get("nestingSelectors", []):
        selector = selector.replace("&", f":is({outer})")
    described = {"selector": selector, "css": css, "sheet": sheets.get(rule["styleSheetId"])}
    return {**described, "within": within} if within else described


def _winners(rules: list[Json]) -> dict[str, Json]:
    """By each longhand property. Among important ones, an earlier layer is the stronger."""
    winners: dict[str, Json] = {}
    important: set[str] = set()
    for rule in rules:
        # Those with a text are as they were written, and the others as they were understood.
        for declared in (it for it in rule["style"]["cssProperties"] if "text" not in it):
            name = declared["name"]
            if declared.get("important"):
                rival = _layers(winners[name]) if name in important else []
                if not rival or rival == _layers(rule) or "selectorList" not in rule:
                    winners[name] = rule
                important.add(name)
            elif name not in important:
                winners[name] = rule
    return winners


def _layers(rule: Json) -> list[str]:
    return [layer["text"] for layer in rule.get("layers", [])]


async def _matched(locator: Locator) -> tuple[Json, dict[str, str]]:
    """Also gives the name of each style sheet."""
    element = await locator.element_handle()
    frame = await element.owner_frame() or locator.page.main_frame
    session, sheets, worlds = await _session(frame), {}, []
    session.on("Runtime.executionContextCreated", lambda it: worlds.append(it["context"]["id"]))

    def note(event: Json) -> None:
        sheet = event["header"]
        name = "" if sheet["isInline"] else sheet["sourceURL"]
        sheets[sheet["styleSheetId"]] = name or "<style>"

    session.on("CSS.styleSheetAdded", note)
    # Playwright tells no element's id, so the session takes it from a global.
    await element.evaluate(f"(it) => void ({_HANDED_OVER} = it)")
    try:
        for method in ("Runtime.enable", "DOM.enable", "CSS.enable", "DOM.getDocument"):
            await session.send(method)
        for world in worlds:
            job = {"expression": _HANDED_OVER, "contextId": world}
            if found := (await session.send("Runtime.evaluate", job))["result"].get("objectId"):
                node = await session.send("DOM.requestNode", {"objectId": found})
                return await session.send("CSS.getMatchedStylesForNode", node), sheets
        raise PageError("cssRules: the element has left the page.")
    finally:
        with suppress(Error):
            await element.evaluate(f"() => delete {_HANDED_OVER}")
            await element.dispose()
            await session.detach()


async def _session(frame: Frame) -> CDPSession:
    """A frame has one of its own only if it is in another process than its parent."""
    while frame.parent_frame:
        with suppress(Error):
            return await frame.page.context.new_cdp_session(frame)
        frame = frame.parent_frame
    return await frame.page.context.new_cdp_session(frame.page)
