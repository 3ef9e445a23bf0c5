"""Starts each MCP server, and talks to it with the least client that the protocol allows."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO, Any

from tabwire.browser.program import ARGUMENTS, find_browser

PACKAGES = ["chrome-devtools-mcp@1.13", "@playwright/mcp@0.0.86"]


def size(value: object) -> int:
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode())


@dataclass(frozen=True)
class Answer:
    text: str
    failed: bool


class Server:
    def __init__(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        self._requests, self._answers = requests, answers
        self._ids = count(1)
        client = {"name": "bench", "version": "1"}
        hello = self._ask(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        self._send(method="notifications/initialized")
        tools = self._ask("tools/list")["tools"]
        self.listing_bytes = size(tools) + len(hello.get("instructions", "").encode())

    def attempt(self, tool: str, /, **arguments: object) -> Answer:
        result = self._ask("tools/call", name=tool, arguments=arguments)
        text = "\n".join(part.get("text", "") for part in result["content"])
        return Answer(text, bool(result.get("isError")))

    def call(self, tool: str, /, **arguments: object) -> str:
        answer = self.attempt(tool, **arguments)
        if answer.failed:
            raise RuntimeError(f"{tool} {arguments} failed: {answer.text}")
        return answer.text

    def _send(self, **message: object) -> None:
        self._requests.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._requests.flush()

    def _ask(self, method: str, **params: object) -> Any:
        self._send(id=(number := next(self._ids)), method=method, params=params)
        while (answer := json.loads(self._answers.readline())).get("id") != number:
            pass
        return answer["result"]


class Servers:
    """Installs the peers from npm into `folder`, where they also keep what they write."""

    def __init__(self, folder: Path) -> None:
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, *PACKAGES], check=True)
        self.folder = folder
        programs, browser = folder / "node_modules/.bin", find_browser("")
        flags = [*ARGUMENTS, "--no-sandbox", "--disable-background-networking"]
        self._commands = {
            "Tabwire": [sys.executable, "-m", "tabwire", "mcp"],
            "DevTools": [
                str(programs / "chrome-devtools-mcp"),
                *["--headless", "--isolated", "--no-usage-statistics", "--no-performance-crux"],
                *[f"--executablePath={browser}", "--viewport=1280x720"],
                *[f"--chromeArg={flag}" for flag in flags],
            ],
            "Playwright": [
                str(programs / "playwright-mcp"),
                *["--headless", "--isolated", "--no-sandbox", f"--executable-path={browser}"],
            ],
        }

    @contextmanager
    def start(self, name: str, *options: str) -> Iterator[Server]:
        with subprocess.Popen(
            [*self._commands[name], *options],
            cwd=self.folder,
            env={**os.environ, "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as child:
            assert child.stdin
            assert child.stdout
            yield Server(child.stdin, child.stdout)
