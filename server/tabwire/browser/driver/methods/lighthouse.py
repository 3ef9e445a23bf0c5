"""`page.lighthouse()`. Lighthouse runs in Node, and all that it asks of the browser passes here.

So it has the visit's logins and allowed hosts, and the browser needs no debugging port.
"""

import asyncio
import json
import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

import playwright
from playwright.async_api import CDPSession, Error
from playwright.async_api import Page as Tab

from tabwire.background import Tasks
from tabwire.browser.launch import close_quietly

from ..calls.errors import PageError
from ..calls.page_call import Json
from ..session.setup import is_web_address
from .action import Action

_RUNNER = Path(__file__).with_name("lighthouse.mjs")
_CHOICES = {"device": ("mobile", "desktop"), "mode": ("navigation", "snapshot")}
_CATEGORIES = ["performance", "accessibility", "best-practices", "seo"]
_METRICS = {
    "fcp": "first-contentful-paint",
    "lcp": "largest-contentful-paint",
    "tbt": "total-blocking-time",
    "cls": "cumulative-layout-shift",
}
_LONGEST_LINE = 1 << 28
_FINDINGS_EACH = 4
_GOOD = 0.9


async def audit(action: Action) -> Json:
    app, options = action.app, _options(action.value(0) or {})
    if not is_web_address(url := action.tab.url):
        raise PageError("Lighthouse needs an http or https page. Call page.goto() first.")
    job = {**options, "url": url, "package": str(await asyncio.to_thread(_package))}
    if options["mode"] == "snapshot":
        report = await _run(action.tab, job)
    else:
        # In a tab of its own, since it loads the page again and emulates another device.
        tab = await action.tab.context.new_page()
        try:
            report = await _run(tab, job)
        finally:
            await close_quietly(tab)
    await app.learn_secrets()
    if fault := report["result"].get("runtimeError"):
        raise PageError(f"lighthouse: {fault['message']}")
    file = app.setup.new_file("lighthouse", ".html")
    file.write_text(app.redactor.file(report["html"]), encoding="utf-8")
    return {**summary(report["result"]), "file": str(file)}


def summary(result: Json) -> Json:
    """For each category, the failed audits that cost it the most."""
    audits, categories = result["audits"], result["categories"]
    findings = []
    for name, category in categories.items():
        failed = [
            (reference["weight"], _savings(audit), audit)
            for reference in category["auditRefs"]
            if (audit := audits[reference["id"]])["score"] is not None
            and audit["score"] < _GOOD
            and reference.get("group") not in ("metrics", "hidden")
        ]
        failed.sort(key=lambda found: (-found[0], -found[1]))
        findings += [_finding(name, audit) for *_, audit in failed[:_FINDINGS_EACH]]
        if (more := len(failed) - _FINDINGS_EACH) > 0:
            findings.append({"category": name, "more": [a["id"] for *_, a in failed[-more:]]})
    metrics = {short: audits.get(name, {}).get("numericValue") for short, name in _METRICS.items()}
    return {
        "scores": {
            name: None if category["score"] is None else round(category["score"] * 100)
            for name, category in categories.items()
        },
        "metrics": {
            short: round(value, 3) if short == "cls" else round(value)
            for short, value in metrics.items()
            if value is not None
        },
        "findings": findings,
        **({"warnings": result["runWarnings"]} if result["runWarnings"] else {}),
    }


def _savings(audit: Json) -> float:
    return float(sum((audit.get("metricSavings") or {}).values()))


def _finding(category: str, audit: Json) -> Json:
    items = (audit.get("details") or {}).get("items")
    places = [
        (item.get("node") or {}).get("selector") or item.get("url") or item.get("description")
        for item in (items if isinstance(items, list) else [])
    ]
    parts = {
        "category": category,
        "id": audit["id"],
        "title": audit["title"],
        "value": audit.get("displayValue"),
        "where": [place[:200] for place in places if isinstance(place, str)][:3],
    }
    return {name: part for name, part in parts.items() if part}


def _options(given: Json) -> Json:
    categories = given.get("categories") or given.get("onlyCategories") or _CATEGORIES
    if unknown := given.keys() - {*_CHOICES, "categories", "onlyCategories"}:
        raise ValueError(f"it takes device, mode and categories, not {unknown.pop()}")
    if not isinstance(categories, list) or not set(categories) <= set(_CATEGORIES):
        raise ValueError(f"categories is a list of {', '.join(_CATEGORIES)}")
    options = {name: given.get(name, choices[0]) for name, choices in _CHOICES.items()}
    for name, choices in _CHOICES.items():
        if options[name] not in choices:
            raise ValueError(f"{name} is {' or '.join(choices)}")
    if options["mode"] == "snapshot":
        # With no load there is nothing to time, and the score would be 0.
        categories = [name for name in categories if name != "performance"] or categories
    return {**options, "categories": categories}


def _package() -> Path:
    """The project's own, or else a global one. A client may start us with few folders on PATH."""
    places = [folder / "node_modules/lighthouse" for folder in (Path.cwd(), *Path.cwd().parents)]
    if command := shutil.which("lighthouse"):
        places += Path(command).resolve().parents
    with suppress(OSError, subprocess.SubprocessError):
        asked = [shutil.which("npm") or "npm", "root", "--global"]
        root = subprocess.check_output(asked, stdin=subprocess.DEVNULL, text=True, timeout=30)
        places.append(Path(root.strip(), "lighthouse"))
    for place in places:
        if place.name == "lighthouse" and (place / "core/index.js").is_file():
            return place
    raise PageError(
        "Lighthouse is not installed. Ask the person to run: npm install --global lighthouse "
        f"(or --save-dev, in {Path.cwd()}), and call again. page.audit() and page.trace() need "
        "no install."
    )


def _node() -> str:
    """Playwright brings a recent one, and Lighthouse needs that."""
    own = shutil.which("node", path=Path(playwright.__file__).with_name("driver"))
    return os.environ.get("PLAYWRIGHT_NODEJS_PATH") or own or "node"


async def _run(tab: Tab, job: Json) -> Json:
    session = await tab.context.new_cdp_session(tab)
    pipe = asyncio.subprocess.PIPE
    node = await asyncio.create_subprocess_exec(
        *(_node(), _RUNNER, json.dumps(job)),
        stdin=pipe,
        stdout=pipe,
        stderr=asyncio.subprocess.DEVNULL,
        limit=_LONGEST_LINE,
    )
    try:
        return await _relay(node, session)
    finally:
        with suppress(ProcessLookupError):
            node.kill()
        await node.wait()
        with suppress(Error):
            await session.detach()


async def _relay(node: asyncio.subprocess.Process, session: CDPSession) -> Json:
    requests = Tasks()

    def write(message: Any) -> None:
        if node.stdin and not node.stdin.is_closing():
            node.stdin.write(json.dumps(message).encode() + b"\n")

    async def pass_on(request: Json) -> None:
        try:
            result = await session.send(request["method"], request.get("params"))
            write({"id": request["id"], "result": result})
        except Error as error:
            write({"id": request["id"], "error": error.message})

    session.on("event", write)
    try:
        while node.stdout and (line := await node.stdout.readline()):
            message: Json = json.loads(line)
            if "failure" in message:
                raise PageError(f"lighthouse: {message['failure']}"[:600])
            if "method" not in message:
                return message
            requests.start(pass_on(message))
    finally:
        session.remove_listener("event", write)
        for request in requests:
            request.cancel()
    raise PageError("lighthouse: it ended without a report. Install its latest version.")
