"""What a run costs beyond the bare round trip, and what the guard costs a long loop.

Run it with: .venv/bin/python -m bench.runs
"""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from statistics import median

import uvicorn
from fastapi import FastAPI, WebSocket
from playwright.async_api import async_playwright

from tabwire import Page
from tabwire.commands.browser import ARGUMENTS, find_browser
from tabwire.service import Service, listen
from tabwire.site import build_site

ROUNDS, CALLS = 15, 200

ECHO = """url => new Promise((open) => {
  const socket = Object.assign(new WebSocket(url), {onopen: open});
  socket.onmessage = ({data}) => socket.send(JSON.stringify(JSON.parse(data)));
})"""

ROWS = """scratch.rows = Array.from({length: 1e6}, (_, i) => [`k${i * 7919 % 500}`, i / 3]);
return scratch.rows.length"""

LOOPS = {
    "group-by": """const sums = new Map();
        for (const [key, value] of rows) sums.set(key, (sums.get(key) ?? 0) + value);""",
    "plain sum": "let sum = 0; for (let i = 0; i < rows.length; i++) sum += rows[i][1];",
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


async def main() -> None:
    sockets: asyncio.Queue[WebSocket] = asyncio.Queue()
    finished = asyncio.Event()
    bare = FastAPI()

    @bare.websocket("/")
    async def hold(socket: WebSocket) -> None:
        await socket.accept()
        await sockets.put(socket)
        await finished.wait()

    site, listener = build_site(), listen("127.0.0.1", 0)
    service = Service(site, listen("127.0.0.1", 0), on_ready=lambda: None)
    relay = uvicorn.Server(uvicorn.Config(bare, log_level="error", ws_per_message_deflate=False))
    serving = asyncio.gather(service.serve(), relay.serve([listener]))
    async with async_playwright() as playwright:
        program = find_browser(playwright.chromium.executable_path)
        browser = await playwright.chromium.launch(executable_path=program, args=ARGUMENTS)
        tab, echoing = await browser.new_page(), await browser.new_page()
        await tab.goto(f"{service.url}/?headless")
        await tab.evaluate("studio.ready")
        await echoing.goto(f"{service.url}/healthz")
        await echoing.evaluate(ECHO, f"ws://127.0.0.1:{listener.getsockname()[1]}/")
        page, socket = site.bridge.pages[0], await sockets.get()

        async def echo() -> None:
            await socket.send_json({"code": "return 1 + 1"})
            await socket.receive_json()

        pairs = [
            (await milliseconds(lambda: page.run("return 1 + 1")), await milliseconds(echo))
            for _ in range(ROUNDS)
        ]
        run, echoed = (median(column) for column in zip(*pairs, strict=True))
        print(f"A trivial run: {run:.2f} ms beside {echoed:.2f} ms: {run / echoed:.1f} times")
        await page.run(ROWS)
        for name, loop in LOOPS.items():
            print(f"The guard on a million rows, {name}: ", end="")
            await guard_cost(page, loop)
        await browser.close()
    finished.set()
    service.should_exit = relay.should_exit = True
    await serving


if __name__ == "__main__":
    asyncio.run(main())
