"""Tabwire beside Chrome DevTools MCP and Playwright MCP. All code sent to them is scripted.

Run it with: .venv/bin/python -m bench.peers

It installs the peers from npm into a temporary folder.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

from tabwire.commands.browser import ARGUMENTS, find_browser
from tests.support.sites import Site

PEERS = ["chrome-devtools-mcp@1.13", "@playwright/mcp@0.0.86"]
ROUNDS, CALLS = 10, 20

SET_UP = """if (map.getLayer("dots")) map.removeLayer("dots");
if (map.getLayer("new")) map.removeLayer("new");
const point = (coordinates) =>
  ({type: "Feature", properties: {size: 5, kind: "a"}, geometry: {type: "Point", coordinates}});
if (!map.getSource("s")) map.addSource("s", {type: "geojson", data: point([0, 20])});
await map.getSource("s").setData(point([0, 20]));
map.addLayer({id: "dots", type: "circle", source: "s"}); return 1"""
FIRST_EDIT = 'map.setPaintProperty("dots", "circle-color", "red");'
# Put together in the page, since one peer repeats the code in its answer.
IS_CLEAN = 'return "paint " + map.getPaintProperty("dots", "circle-color")'
ADD = 'map.addLayer({{id: "new", type: "circle", source: "s", {}}})'.format
FILL = 'map.getSource("s").setData({{type: "Point", coordinates: {}}})'.format

MISTAKES = {
    "refused": [
        "null.x",
        'map.setPaintProperty("dots", "circle-color", "greenish")',
        'map.setPaintProperty("dots", "circle-size", 3)',
        'map.moveLayer("dot")',
        ADD('"circle-color": "red"'),
    ],
    "silent": [
        ADD('filter: ["has", "sise"]'),
        ADD('filter: ["==", ["get", "size"], "5"]'),
        ADD('paint: {"circle-radius": ["get", "kind"]}'),
        FILL("[45, 120]"),
        FILL("[NaN, 1]"),
    ],
}


@dataclass(frozen=True)
class Server:
    ask: Callable[..., Any]
    listing_bytes: int

    def call(self, tool: str, **arguments: object) -> dict[str, Any]:
        return dict(self.ask("tools/call", name=tool, arguments=arguments))


@contextmanager
def started(command: list[str], folder: str) -> Iterator[Server]:
    env = {**os.environ, "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"}
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        command, cwd=folder, env=env, stderr=subprocess.DEVNULL, **pipes
    ) as child:
        ids = count(1)

        def send(**message: object) -> None:
            assert child.stdin
            child.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            child.stdin.flush()

        def ask(method: str, **params: object) -> Any:
            assert child.stdout
            send(id=(number := next(ids)), method=method, params=params)
            while (answer := json.loads(child.stdout.readline())).get("id") != number:
                pass
            return answer["result"]

        client = {"name": "bench", "version": "1"}
        hello = ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        send(method="notifications/initialized")
        listing = json.dumps(ask("tools/list")["tools"], separators=(",", ":"))
        yield Server(ask, len((listing + hello.get("instructions", "")).encode()))


Script = Callable[[str], dict[str, Any]]


def latency(scripts: dict[str, Script]) -> None:
    times: dict[str, list[float]] = {name: [] for name in scripts}
    for _ in range(ROUNDS):
        for name, script in scripts.items():
            for _ in range(CALLS):
                start = time.perf_counter()
                result = script("return 1 + 1")
                times[name].append((time.perf_counter() - start) * 1000)
                assert not result.get("isError"), result
    for name, values in times.items():
        print(f"A trivial call, {name}: {median(values):.1f} ms")


def mistakes(name: str, script: Script) -> None:
    for kind, codes in MISTAKES.items():
        reported = clean = 0
        for code in codes:
            assert not (result := script(SET_UP)).get("isError"), result
            result = script(f"{FIRST_EDIT} {code}; return 1")
            said = json.dumps(result)
            reported += bool(result.get("isError")) or "problems" in said or "rror" in said
            clean += "paint undefined" in json.dumps(script(IS_CLEAN))
        print(f"{len(codes)} {kind} mistakes, {name}: {reported} reported, {clean} rolled back")


def main() -> None:
    browser = find_browser("")
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, *PEERS], check=True)
        stack.callback((site := Site()).close)
        url, programs = f"{site.url}/stock.html", Path(folder, "node_modules/.bin")
        flags = [*ARGUMENTS, "--no-sandbox", "--disable-background-networking"]
        devtools = [str(programs / "chrome-devtools-mcp"), "--headless", "--isolated"]
        devtools += [
            "--no-usage-statistics",
            "--no-performance-crux",
            f"--executablePath={browser}",
        ]
        devtools += [f"--chromeArg={flag}" for flag in flags]
        playwright = [str(programs / "playwright-mcp"), "--headless", "--isolated", "--no-sandbox"]
        playwright += [f"--executable-path={browser}", "--timeout-settle=0"]
        tabwire = [sys.executable, "-m", "tabwire", "mcp"]
        commands = {
            "Tabwire": [*tabwire, "--url", url],
            "Tabwire's studio": [*tabwire, "--headless"],
            "DevTools": devtools,
            "DevTools --slim": [*devtools, "--slim"],
            "Playwright": playwright,
        }
        servers = {name: stack.enter_context(started(c, folder)) for name, c in commands.items()}
        for name, server in servers.items():
            print(f"Tools and instructions, {name}: {server.listing_bytes:,} bytes")

        ours, studio, _, slim, other = servers.values()
        slim.call("navigate", url=url)
        other.call("browser_navigate", url=url)
        function = "async () => {{ await drawn; {} }}".format
        scripts: dict[str, Script] = {
            "Tabwire's studio": lambda code: studio.call("run_javascript", code=code),
            "DevTools --slim": lambda code: slim.call("evaluate", script=f"({function(code)})()"),
            "Playwright": lambda code: other.call("browser_evaluate", function=function(code)),
        }
        latency(
            {
                "Tabwire": lambda code: ours.call("run_javascript", code=code),
                "Tabwire, in the app by page.evaluate": lambda code: ours.call(
                    "run_javascript", code=f"return page.evaluate(() => {{ {code} }})"
                ),
                **scripts,
            }
        )
        for name, script in scripts.items():
            mistakes(name, script)


if __name__ == "__main__":
    main()
