"""What a run costs beyond the bare round trip, and what the guard costs a long loop.

Run it with: .venv/bin/python -m bench.runs
"""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from statistics import median
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI, WebSocket
from fastapi.responses import HTMLResponse
from playwright.async_api import async_playwright

from tabwire import Page
from tabwire.commands.browser import ARGUMENTS, find_browser
from tabwire.service import Service, listen
from tabwire.site import build_site

ROUNDS, CALLS = 15, 200

ECHO = """<script>
const socket = new WebSocket(`ws://${location.host}/`);
socket.onmessage = ({data}) => socket.send(JSON.stringify(JSON.parse(data)));
open("STUDIO", "_blank", "noopener");
</script>"""

UNDRIVEN = [
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--disable-popup-blocking",
    "--disable-renderer-backgrounding",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

ROWS = """scratch.rows = Array.from({length: 1e6}, (_, i) => [`k${i * 7919 % 500}`, i / 3]);
return scratch.rows.length"""

LOOPS = {
    "group-by": """const sums = new Map();
        for (const [key, value] of rows) sums.set(key, (sums.get(key) ?? 0) + value);""",
    "plain sum": "let sum = 0; for (let i = 0; i < rows.length; i++) sum += rows[i][1];",
    "sum by for-of": "let sum = 0; for (const row of rows) sum += row[1];",
    "sum of calls": "let sum = 0; for (let i = 0; i < rows.length; i++) sum += Number(rows[i][1]);",
    "callbacks": "rows.filter((row) => row[1] > 9).map((row) => row[1]).reduce((a, b) => a + b);",
}


async def milliseconds(call: Callable[[], Awaitable[object]]) -> float:
    times = []
    for _ in range(CALLS):
        start = time.perf_counter()
        await call()
        times.append((time.perf_counter() - start) * 1000)
    return median(times)


async def guard_cost(page: Page, loop: str) -> None:
    """Code made by a nested `new Function` is not instrumented, so it is the bare loop."""
    body = f"const start = performance.now(); {loop}; return performance.now() - start"
    guarded = f"const {{rows}} = scratch; {body}"
    bare = "return new Function('rows', {} + '//' + Math.random())(scratch.rows)"
    pairs = [
        [(await page.run(code)).value for code in (guarded, bare.format(json.dumps(body)))]
        for _ in range(3 * ROUNDS)
    ]
    with_guard, without = (median(column) for column in zip(*pairs, strict=True))
    print(f"{with_guard:.1f} ms beside {without:.1f} ms: {with_guard / without - 1:+.0%}")


async def guard_costs(page: Page) -> None:
    await page.run(ROWS)
    for name, loop in LOOPS.items():
        print(f"The guard on a million rows, {name}: ", end="")
        await guard_cost(page, loop)


async def run_cost(page: Page, socket: WebSocket) -> None:
    async def echo() -> None:
        await socket.send_json({"code": "return 1 + 1"})
        await socket.receive_json()

    pairs = [
        (await milliseconds(lambda: page.run("return 1 + 1")), await milliseconds(echo))
        for _ in range(ROUNDS)
    ]
    run, echoed = (median(column) for column in zip(*pairs, strict=True))
    print(f"{run:.2f} ms beside {echoed:.2f} ms: {run / echoed:.1f} times")


@asynccontextmanager
async def driven(url: str) -> AsyncIterator[None]:
    """As the commands run it. Playwright hears of each message, which slows the echo too."""
    async with async_playwright() as playwright:
        program = find_browser(playwright.chromium.executable_path)
        async with await playwright.chromium.launch(
            executable_path=program, args=ARGUMENTS
        ) as browser:
            await (await browser.new_page()).goto(url)
            yield


@asynccontextmanager
async def undriven(url: str) -> AsyncIterator[None]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [*ARGUMENTS, *UNDRIVEN, f"--user-data-dir={profile}"]
        browser = await asyncio.create_subprocess_exec(
            find_browser(""), *flags, url, stdout=DEVNULL, stderr=DEVNULL
        )
        try:
            yield
        finally:
            browser.terminate()
            await browser.wait()


async def main() -> None:
    site, listener, bare = build_site(), listen("127.0.0.1", 0), FastAPI()
    service = Service(site, listen("127.0.0.1", 0))
    sockets: asyncio.Queue[WebSocket] = asyncio.Queue()
    finished = asyncio.Event()

    @bare.get("/")
    def echoing_page() -> HTMLResponse:
        return HTMLResponse(ECHO.replace("STUDIO", f"{service.url}/?headless"))

    @bare.websocket("/")
    async def hold(socket: WebSocket) -> None:
        await socket.accept()
        await sockets.put(socket)
        await finished.wait()

    relay = uvicorn.Server(uvicorn.Config(bare, log_level="error", ws_per_message_deflate=False))
    serving = asyncio.gather(service.serve(), relay.serve([listener]))
    for browser in (undriven, driven):
        earlier = set(site.bridge.pages)
        async with browser(f"http://127.0.0.1:{listener.getsockname()[1]}/"):
            while not (pages := set(site.bridge.pages) - earlier):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            await (page := pages.pop()).run("return 'The map is drawn.'")
            print(f"A trivial run, {browser.__name__}: ", end="")
            await run_cost(page, await sockets.get())
            if browser is driven:
                await guard_costs(page)
    finished.set()
    service.should_exit = relay.should_exit = True
    await serving


if __name__ == "__main__":
    asyncio.run(main())
