"""Holds idle pages and streaming turns on one process, beside a bare FastAPI relay.

    .venv/bin/python -m bench.server [--pages 2000] [--turns 200] [--rate 10] [--rounds 6]

The provider stamps each token with the machine's monotonic clock, and the page reads that clock
again when the token arrives. Rounds alternate between the two servers, and each round connects
all its pages afresh.
"""

import argparse
import asyncio
import json
import random
import re
import resource
import socket
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from websockets.asyncio.client import ClientConnection, connect

from tabwire.protocol import PROTOCOL_VERSION

TURN_SECONDS = 8
DOCS = "A line of documentation about the map. " * 190
HISTORY = [{"kind": "prompt", "text": "An earlier request. " * 50}] * 10


async def provide(port: int, rate: float) -> None:
    def chunk(event: dict[str, object]) -> bytes:
        data = f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
        return b"%x\r\n%s\r\n" % (len(data), data)

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
                writer.write(
                    b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n"
                    b"Transfer-Encoding: chunked\r\n\r\n"
                )
                place = {"type": "response.output_text.delta", "item_id": "m", "output_index": 0}
                for _ in range(int(TURN_SECONDS * rate)):
                    await asyncio.sleep(random.uniform(0.5, 1.5) / rate)
                    writer.write(chunk({**place, "delta": str(time.monotonic())}))
                content = [{"type": "output_text", "text": "Done."}]
                output = [{"type": "message", "role": "assistant", "content": content}]
                writer.write(chunk({"type": "response.completed", "response": {"output": output}}))
                writer.write(b"0\r\n\r\n")
        writer.close()

    await (await asyncio.start_server(answer, "127.0.0.1", port, backlog=2048)).serve_forever()


def relay(port: int, provider: str) -> None:
    """The least that could do the job: no SDK, validation, history, limits or metrics."""
    import httpx2
    import uvicorn
    from fastapi import FastAPI, WebSocket

    app = FastAPI()
    client = httpx2.AsyncClient(limits=httpx2.Limits(max_connections=None), timeout=None)

    @app.websocket("/tabwire/ws")
    async def pass_on(page: WebSocket) -> None:
        await page.accept()
        await page.send_json({"type": "welcome"})
        async for message in page.iter_json():
            if message["type"] == "turn.start":
                async with client.stream("POST", f"{provider}/responses", json=message) as stream:
                    async for line in stream.aiter_lines():
                        if line.startswith("data:") and "delta" in (event := json.loads(line[5:])):
                            await page.send_json({"type": "delta", "text": event["delta"]})
                await page.send_json({"type": "turn.end", "reason": "done"})

    uvicorn.run(app, port=port, log_level="error", ws_per_message_deflate=False)


@dataclass
class Round:
    connected_bytes: int
    finished_bytes: int
    cpu_seconds: float
    delays: list[float]


async def open_page(port: int) -> ClientConnection:
    page = await connect(f"ws://127.0.0.1:{port}/tabwire/ws", proxy=None, ping_interval=None)
    hello = {"type": "hello", "protocol": PROTOCOL_VERSION, "title": "Bench", "url": ""}
    await page.send(json.dumps(hello))
    await page.recv()
    return page


async def take_turn(page: ClientConnection) -> list[float]:
    await asyncio.sleep(random.uniform(0, 2))
    await page.send(json.dumps({"type": "transcript", "turn": "t", "entries": HISTORY}))
    start = {
        "type": "turn.start",
        "turn": "t",
        "settings": {},
        "docs": DOCS,
        "context": "A map.",
        "omittedTurns": 0,
    }
    await page.send(json.dumps(start))
    delays = []
    while (message := json.loads(await page.recv()))["type"] != "turn.end":
        if message["type"] == "delta":
            delays.append(time.monotonic() - float(message["text"]))
    if message["reason"] != "done":
        raise RuntimeError(message)
    return delays


async def play(server: psutil.Process, port: int, page_count: int, turn_count: int) -> Round:
    pages = [await open_page(port) for _ in range(page_count)]
    connected, cpu_before = server.memory_info().rss, sum(server.cpu_times()[:2])
    turns = await asyncio.gather(*map(take_turn, pages[:turn_count]))
    cpu, finished = sum(server.cpu_times()[:2]) - cpu_before, server.memory_info().rss
    await asyncio.gather(*(page.close() for page in pages))
    await asyncio.sleep(1)
    return Round(connected, finished, cpu, [delay for turn in turns for delay in turn])


def start(stack: ExitStack, *arguments: str) -> tuple[psutil.Process, int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, *arguments, "--port", str(port)]
    process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
    stack.callback(process.kill)
    while process.poll() is None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return psutil.Process(process.pid), port
        time.sleep(0.1)
    raise RuntimeError(f"{command} ended early.")


def compare(options: argparse.Namespace) -> None:
    this = str(Path(__file__))
    with ExitStack() as stack:
        _, port = start(stack, this, "--role", "provider", "--rate", str(options.rate))
        provider = ["--base-url", f"http://127.0.0.1:{port}/v1"]
        servers = {
            "tabwire": start(stack, "-m", "tabwire", "--no-open", *provider),
            "relay": start(stack, this, "--role", "relay", *provider),
        }
        empty = {}
        for name, server in servers.items():
            empty[name] = asyncio.run(play(*server, 1, 1)).finished_bytes
        rounds: dict[str, list[Round]] = {name: [] for name in servers}
        for _ in range(options.rounds):
            for name, server in servers.items():
                rounds[name].append(asyncio.run(play(*server, options.pages, options.turns)))

    print(f"{options.pages} pages, {options.turns} turns at {options.rate:g} tokens a second each")
    medians = {}
    for name, played in rounds.items():
        delays = [delay * 1000 for one in played for delay in one.delays]
        medians[name] = statistics.median(delays)
        idle = (played[0].connected_bytes - empty[name]) / options.pages / 1000
        cpu = sum(one.cpu_seconds for one in played) / len(delays) * 1e6
        print(
            f"{name}: {idle:.0f} KB per idle page; token delay {medians[name]:.2f} ms median, "
            f"{statistics.quantiles(delays, n=100)[98]:.1f} ms at the 99th percentile; "
            f"{cpu:.0f} µs of CPU per token; MB after each round:",
            *(round(one.finished_bytes / 1e6) for one in played),
        )
    print(f"Median delay, tabwire over relay: {medians['tabwire'] / medians['relay']:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--turns", type=int, default=200)
    parser.add_argument("--rate", type=float, default=10, help="tokens a second in each turn")
    parser.add_argument("--rounds", type=int, default=6)
    for internal in ("--role", "--port", "--base-url"):
        parser.add_argument(internal, help=argparse.SUPPRESS)
    options = parser.parse_args()

    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (options.pages * 2 + 1024, hard))
    if options.role == "provider":
        asyncio.run(provide(int(options.port), options.rate))
    elif options.role == "relay":
        relay(int(options.port), options.base_url)
    else:
        compare(options)


if __name__ == "__main__":
    main()
