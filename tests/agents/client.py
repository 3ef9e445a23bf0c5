"""An MCP client written from the protocol alone: lines of JSON-RPC, and no code of the server's."""

import json
import subprocess
import sys
import tempfile
from contextlib import suppress
from itertools import count

import psutil


class Client:
    def __init__(self, *arguments, **options):
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tabwire", "mcp", *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            **options,
        )
        self._ids = count(1)
        self._answers = {}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
        self.greeting = self.ask("initialize", **hello, clientInfo={"name": "test", "version": "1"})
        self._write({"method": "notifications/initialized"})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process, self._errors:
            self.process.stdin.close()
            try:
                self.process.wait(60)
            finally:
                self.process.kill()
            self._errors.seek(0)
            assert self._errors.read().decode() == ""

    def send(self, method, **params):
        number = next(self._ids)
        self._write({"id": number, "method": method, "params": params})
        return number

    def receive(self, number):
        while number not in self._answers:
            message = json.loads(self.process.stdout.readline())
            self._answers[message.get("id")] = message
        return self._answers.pop(number)["result"]

    def ask(self, method, **params):
        return self.receive(self.send(method, **params))

    def start(self, code):
        return self.send("tools/call", name="run_javascript", arguments={"code": code})

    def cancel(self, number):
        self._write({"method": "notifications/cancelled", "params": {"requestId": number}})

    def call(self, code):
        return self.receive(self.start(code))

    def read(self, code):
        """What the model would read of a run that succeeds."""
        result = self.call(code)
        assert not result.get("isError"), result
        return json.loads(result["content"][0]["text"])

    def value(self, code):
        said = self.read(f"return {{ it: await (async () => {{ {code} }})() }}")
        return said.get("value", said)["it"]

    def error(self, code):
        result = self.call(code)
        assert result["isError"], result
        return json.loads(result["content"][0]["text"])["error"]

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def browsers(self):
        """Their processes, each with its command line."""
        for process in self.descendants():
            with suppress(psutil.NoSuchProcess):
                if "--remote-debugging-pipe" in (line := " ".join(process.cmdline())):
                    yield process, line

    def crash_browser(self):
        for process, _ in self.browsers():
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def _write(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()


def are_gone(processes):
    def is_gone(process):
        try:
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(is_gone, processes))
