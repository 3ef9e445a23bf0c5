"""What a long chat costs the page, and what twenty of them at once cost the server.

Run it with: .venv/bin/python -m bench.long_chat

The studio takes 150 turns with a scripted provider. Each recolours the map, and every fifth also
takes a screenshot. The last turn's upload is then sent by twenty pages at once.
"""

import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import mean

import psutil
from playwright.sync_api import CDPSession

from tests.support.provider import Provider, runs, says
from tests.support.standin import StandIn
from tests.support.studio import Studio

from .browser import chromium

TURNS = 150
PAGES = 20
SAMPLE = 10
"""Turns to a figure, which so has two screenshots."""

_NODES = """() => {
  const count = (root) => [...root.childNodes].reduce(
    (sum, node) => sum + 1 + count(node) + (node.shadowRoot ? count(node.shadowRoot) : 0), 0);
  return count(document);
}"""


class Served:
    def __init__(self, process: subprocess.Popen[str], url: str) -> None:
        self.process, self.url = psutil.Process(process.pid), url


@contextmanager
def server_for(provider: Provider) -> Iterator[Served]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--no-open", "--port", str(port), "--base-url", provider.url, "--model", "scripted"]
    command = [sys.executable, "-m", "tabwire", "serve", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            next(process.stdout or iter([]))
            yield Served(process, f"http://127.0.0.1:{port}")
        finally:
            process.terminate()


def cpu_seconds(browser: CDPSession, server: Served) -> float:
    processes = browser.send("SystemInfo.getProcessInfo")["processInfo"]
    return float(sum(p["cpuTime"] for p in processes) + sum(server.process.cpu_times()[:2]))


def long_chat(provider: Provider) -> list[str]:
    """Gives the messages of the largest upload."""
    sent: list[str] = []
    with server_for(provider) as server, chromium() as browser:
        debugger, page = browser.new_browser_cdp_session(), browser.new_page()
        page.on("websocket", lambda it: it.on("framesent", lambda text: sent.append(str(text))))
        studio = Studio(page, server)
        figures, uploads = [], []
        for turn in range(1, TURNS + 1):
            look = "await screenshot();" * (turn % 5 == 0)
            code = f'map.setPaintProperty("water", "fill-color", "hsl({turn}, 60%, 70%)"); {look}'
            provider.script(runs(code), says(f"The water has hue **{turn}** now."))
            sent.clear()
            provider.requests.clear()
            before = cpu_seconds(debugger, server)
            studio.say(f"Give the water hue {turn}")
            studio.chat.locator(".turn").last.get_by_text(f"hue {turn} now").wait_for()
            studio.idle()
            seconds = cpu_seconds(debugger, server) - before
            uploads.append([it for it in sent if it.startswith(('{"type":"tr', '{"type":"tu'))])
            pictures = max(len(request.pictures) for request in provider.requests)
            figures.append((seconds, page.evaluate(_NODES), sum(map(len, uploads[-1])), pictures))

    early, late = figures[15 - SAMPLE // 2 : 15 + SAMPLE // 2], figures[-SAMPLE:]
    for column, name in enumerate(["CPU seconds", "nodes"]):
        one, two = (mean(row[column] for row in rows) for rows in (early, late))
        print(f"{name}: {one:,.2f} around turn 15, {two:,.2f} at the end: {two / one:.2f} times")
    print(f"Largest upload: {max(row[2] for row in figures) / 1e6:.1f} MB")
    print(f"Most pictures in a request: {max(row[3] for row in figures)}")
    return max(uploads, key=lambda upload: sum(map(len, upload)))


def crowd(provider: Provider, upload: list[str]) -> None:
    gate = threading.Event()
    provider.otherwise = says("Done.").held(gate)
    with server_for(provider) as server, ThreadPoolExecutor(PAGES) as pool:
        bystander, *pages = (StandIn(server.url) for _ in range(PAGES + 1))
        provider.script(says("Warm."))
        bystander.ask("Hello")
        provider.requests.clear()
        idle = peak = server.process.memory_info().rss

        def take_turn(page: StandIn) -> str:
            for message in upload:
                page.socket.send(message)
            return str(page.until("turn.end")["reason"])

        endings, delays = pool.map(take_turn, pages), []
        deadline = time.monotonic() + 120
        while len(provider.requests) < PAGES and time.monotonic() < deadline:
            began = time.perf_counter()
            bystander.send("ping")
            bystander.receive()
            delays.append(time.perf_counter() - began)
            peak = max(peak, server.process.memory_info().rss)
            time.sleep(0.02)
        gate.set()
        assert set(endings) == {"done"}
    size = sum(map(len, upload)) / 1e6
    print(
        f"{PAGES} uploads of {size:.1f} MB: the server goes from {idle / 1e6:.0f} to "
        f"{peak / 1e6:.0f} MB, and another page waits at most {max(delays) * 1000:.0f} ms"
    )


if __name__ == "__main__":
    scripted = Provider()
    crowd(scripted, long_chat(scripted))
