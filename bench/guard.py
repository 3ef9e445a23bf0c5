"""What the deadline's guard costs a loop over a million rows.

Run it with: .venv/bin/python -m bench.guard
"""

import json
from statistics import median

from playwright.sync_api import Page

from tabwire.commands.site import build_site
from tests.support.server import Server

from .browser import chromium

ROUNDS = 45

ROWS = """scratch.rows = Array.from({length: 1e6}, (_, i) => [`k${i * 7919 % 500}`, i / 3]);
return scratch.rows.length"""

LOOPS = {
    "group-by": """const sums = new Map();
        for (const [key, value] of rows) sums.set(key, (sums.get(key) ?? 0) + value);""",
    "callbacks": "rows.filter((row) => row[1] > 9).map((row) => row[1]).reduce((a, b) => a + b);",
    "sum by index": "let sum = 0; for (let i = 0; i < rows.length; i++) sum += rows[i][1];",
    "sum by for-of": "let sum = 0; for (const row of rows) sum += row[1];",
    "sum of Number()": "let sum = 0; for (let i = 0; i < 1e6; i++) sum += Number(rows[i][1]);",
    "sum of a method": "let sum = 0; for (let i = 0; i < 1e6; i++) sum += rows[i].at(1);",
}


def run(page: Page, code: str) -> float:
    return float(page.evaluate("(code) => studio.core.session.run(code)", code)["value"])


def compare(page: Page, loop: str) -> str:
    """Code made by a nested `new Function` is not instrumented, so it is the bare loop."""
    body = f"const start = performance.now(); {loop}; return performance.now() - start"
    guarded = f"const {{rows}} = scratch; {body}"
    bare = f"return new Function('rows', {json.dumps(body)} + '//' + Math.random())(scratch.rows)"
    pairs = [(run(page, guarded), run(page, bare)) for _ in range(ROUNDS)]
    with_guard, without = (median(column) for column in zip(*pairs, strict=True))
    ratio = median(first / second for first, second in pairs)
    return f"{with_guard:.1f} ms beside {without:.1f} ms: {ratio - 1:+.0%}"


def main() -> None:
    server = Server(build_site())
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"{server.url}/?headless")
        page.evaluate("studio.ready")
        run(page, ROWS)
        for name, loop in LOOPS.items():
            print(f"The guard, {name}: {compare(page, loop)}")
    server.stop()


if __name__ == "__main__":
    main()
