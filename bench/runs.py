"""What a run costs beyond the bare round trip.

Run it with: .venv/bin/python -m bench.runs
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from statistics import median
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI, WebSocket
from playwright.async_api import async_playwright

from tabwire import Page
from tabwire.browser.program import ARGUMENTS, find_browser
from tabwire.commands.site import build_site
from tabwire.hosting.service import Service, listen
from tests.support.sites import STOCK_MAP, Site

ROUNDS, CALLS = 15, 200

CODE = "return 1 + 1"

ECHOES = """<iframe sandbox="allow-scripts" src="/frame.html"></iframe><script>
const direct = new WebSocket("{relay}/direct");
direct.onmessage = ({{data}}) => direct.send(JSON.stringify(JSON.parse(data)));
onmessage = ({{ports: [port]}}) => {{
  const framed = new WebSocket("{relay}/framed");
  framed.onmessage = ({{data}}) => port.postMessage(JSON.parse(data));
  port.onmessage = ({{data}}) => framed.send(JSON.stringify(data));
}};
for (const url of ["{studio}/?headless", "/app.html"]) open(url, "_blank", "noopener,popup");
</script>"""

FRAME = b"""<script>
const {port1, port2} = new MessageChannel();
port1.onmessage = ({data}) => port1.postMessage(data);
parent.postMessage(null, "*", [port2]);
</script>"""

APP = """<script type="module">
import {{connect}} from "{studio}/tabwire/tabwire.js";
import {{maplibre}} from "{studio}/tabwire/maplibre.js";
connect({{expose: {{map: maplibre(map)}}, approve: false}});
</script>"""

Call = Callable[[], Awaitable[object]]

UNDRIVEN = [
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--disable-popup-blocking",
    "--disable-renderer-backgrounding",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


async def milliseconds(call: Call) -> float:
    times = []
    for _ in range(CALLS):
        start = time.perf_counter()
        await call()
        times.append((time.perf_counter() - start) * 1000)
    return median(times)


async def echo(socket: WebSocket) -> None:
    await socket.send_json({"code": CODE})
    await socket.receive_json()


async def run(page: Page) -> None:
    report = await page.run(CODE)
    if report.value != 2:
        raise RuntimeError(f"The run failed: {report.error}")


async def compare(calls: dict[str, Call]) -> None:
    """Each beside the first, round by round, because a machine's speed drifts."""
    rounds = [[await milliseconds(call) for call in calls.values()] for _ in range(ROUNDS)]
    for column, name in enumerate(calls):
        took = median(times[column] for times in rounds)
        ratio = median(times[column] / times[0] for times in rounds)
        print(f"  {name}: {took:.2f} ms, {ratio:.2f} times")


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
    files, listener, bare = Site(), listen("127.0.0.1", 0), FastAPI()
    site = build_site(allowed_origins=[files.url])
    service = Service(site, listen("127.0.0.1", 0))
    sockets: dict[str, WebSocket] = {}
    finished = asyncio.Event()
    addresses = {"studio": service.url, "relay": f"ws://127.0.0.1:{listener.getsockname()[1]}"}
    files.files["/echoes.html"] = ECHOES.format(**addresses).encode()
    files.files["/frame.html"] = FRAME
    files.files["/app.html"] = STOCK_MAP + APP.format(**addresses).encode()

    @bare.websocket("/{name}")
    async def hold(socket: WebSocket, name: str) -> None:
        await socket.accept()
        sockets[name] = socket
        await finished.wait()

    relay = uvicorn.Server(uvicorn.Config(bare, log_level="error", ws_per_message_deflate=False))
    serving = asyncio.gather(service.serve(), relay.serve([listener]))
    for browser in (undriven, driven):
        earlier = set(site.bridge.pages)
        sockets.clear()
        async with browser(f"{files.url}/echoes.html"):
            while len(pages := set(site.bridge.pages) - earlier) + len(sockets) < 4:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            app, studio = sorted(pages, key=lambda page: page.url.startswith(service.url))
            print(f"In a browser that is {browser.__name__}:")
            await compare(
                {
                    "A bare echo": partial(echo, sockets["direct"]),
                    "A bare echo through a sandboxed frame": partial(echo, sockets["framed"]),
                    "A run on a map in the app's own page": partial(run, app),
                    "A run in the studio's sandboxed frame": partial(run, studio),
                }
            )
    finished.set()
    service.should_exit = relay.should_exit = True
    await serving
    files.close()


if __name__ == "__main__":
    asyncio.run(main())
