"""What it costs to reopen a stored project, in this checkout and in another, turn by turn.

Run it with: .venv/bin/python -m bench.reopening OTHER_CHECKOUT [ROUNDS]

Each project draws a table of 110,000 rows. The figure is the CPU time of the browser's processes,
from a new tab to a finished map. A project with no table shows how much of that is the studio's.
"""

import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, BrowserContext, Page

from .browser import chromium
from .datasets import DRAW, choose, write_table
from .reading import OPEN, served

ROOT = Path(__file__).parents[1]
TO_WORKBOOK = """const {readFile, writeFile} = require("@e965/xlsx");
writeFile(readFile(process.argv[1], {dense: true}), process.argv[2], {compression: true});"""
FINISH = """if (!map.getLayer("rows")) throw new Error("The project did not come back.");
map.triggerRepaint();
await map.once("idle");"""


def new_tab(context: BrowserContext, url: str) -> Page:
    page = context.new_page()
    page.goto(url)
    page.wait_for_function("() => window.studio")
    page.evaluate("studio.ready")
    return page


def run(page: Page, code: str) -> None:
    """A run ends when the map is drawn."""
    error = page.evaluate("async (code) => (await studio.core.session.run(code)).error", code)
    assert not error, error


def stored(browser: Browser, url: str, table: Path | None) -> BrowserContext:
    context = browser.new_context(viewport={"width": 1200, "height": 700})
    context.set_default_timeout(300_000)
    with new_tab(context, url) as page:
        if table:
            choose(page, table)
            page.evaluate(OPEN)
        run(page, DRAW if table else 'map.addLayer({id: "rows", type: "background"})')
        # Until the bar is drawn again, it still says that the step before is saved.
        page.wait_for_timeout(3000)
        page.get_by_text("Saved", exact=True).wait_for()
    return context


def reopening(browser: Browser, context: BrowserContext, url: str) -> float:
    system = browser.new_browser_cdp_session()

    def spent() -> dict[int, float]:
        processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
        return {process["id"]: process["cpuTime"] for process in processes}

    before = spent()
    with new_tab(context, url) as page:
        run(page, FINISH)
        return sum(seconds - before.get(pid, 0) for pid, seconds in spent().items())


def main(other: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        table = write_table(Path(folder, "rows.csv"), 110_000)
        workbook = table.with_suffix(".xlsx")
        subprocess.run(["node", "-e", TO_WORKBOOK, table, workbook], cwd=ROOT, check=True)
        urls = [stack.enter_context(served(path)) for path in (ROOT, other)]
        browser = stack.enter_context(chromium())
        for name, file in {"No table": None, "CSV": table, "Workbook": workbook}.items():
            sides = [(stored(browser, url, file), url) for url in urls]
            results = [[reopening(browser, *side) for side in sides] for _ in range(rounds)]
            ours, theirs = (median(pair[side] for pair in results) for side in (0, 1))
            print(f"{name}: {ours:.1f} s here, {theirs:.1f} s there: {ours / theirs:.2f} times")
            for context, _ in sides:
                context.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) > 2 else 3)
