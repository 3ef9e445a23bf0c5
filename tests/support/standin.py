"""A page without a browser: it speaks the protocol over a real socket and keeps a transcript."""

import json
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tabwire.protocol import PROTOCOL_VERSION
from tests.support.provider import Json

PICTURE = "data:image/png;base64,iVBORw0KGgo="


def socket_url(url: str) -> str:
    return f"{url.replace('http', 'ws', 1)}/tabwire/ws"


class StandIn:
    def __init__(self, url: str, hello: Json | None = None, **options: Any) -> None:
        self.socket = connect(socket_url(url), max_size=None, proxy=None, **options).__enter__()
        self.entries: list[Json] = []
        self.received: list[Json] = []
        self.ran: list[str] = []
        self.context = "layers: water"
        self.execute: Callable[[str], Json] = lambda code: {"value": f"ran {code}"}
        """Gives the fields of the report that differ from a plain success."""
        self.settings: Json = {}
        self.turn = ""
        self._turns = count(1)
        # A refusal can close the socket before the hello is out.
        with suppress(ConnectionClosed):
            fields = {"protocol": PROTOCOL_VERSION, "title": "Stand-in", "url": url}
            self.send("hello", **fields | (hello or {}))
        self.welcome = self.receive()

    def send(self, kind: str, /, **fields: Any) -> None:
        self.socket.send(json.dumps({"type": kind, **fields}))

    def receive(self) -> Json:
        self.received.append(json.loads(self.socket.recv(60)))
        return self.received[-1]

    def all(self, kind: str) -> list[Json]:
        return [message for message in self.received if message["type"] == kind]

    def streamed(self, kind: str) -> str:
        return "".join(delta["text"] for delta in self.all("delta") if delta["kind"] == kind)

    def start(self, prompt: str | None = None, **settings: str) -> None:
        """Without a prompt, resumes."""
        self._begin(f"turn-{next(self._turns)}", prompt, settings)

    def ask(self, prompt: str | None = None, **settings: str) -> Json:
        """Takes a whole turn, and returns its end."""
        self.start(prompt, **settings)
        return self.until("turn.end")

    def until(self, kind: str) -> Json:
        """Acts on each message as a page would, up to one of this type, which is left undone."""
        while (message := self.receive())["type"] != kind:
            assert message["type"] not in ("turn.end", "error"), message
            self.act(message)
        return message

    def act(self, message: Json) -> None:
        match message["type"]:
            case "response":
                self.entries.append(message["entry"])
            case "call.refused":
                refused = {"callId": message["callId"], "error": message["error"]}
                self.entries.append({"kind": "call", **refused})
            case "run":
                self.ran.append(message["code"])
                report = {"ok": True, **self.execute(message["code"])}
                if "turn" in message:
                    call = {"kind": "call", "callId": message["callId"], "report": report}
                    self.entries.append(call)
                    self._record_state()
                self.send("run.result", id=message["id"], report=report, context=self.context)
            case "ask":
                self._begin(message["id"], message["prompt"], {})

    def _begin(self, turn: str, prompt: str | None, settings: Json) -> None:
        self.turn = turn
        if prompt is not None:
            self.entries.append({"kind": "prompt", "text": prompt})
        self._record_state()
        for first in range(0, len(self.entries), 3):
            self.send("transcript", turn=turn, entries=self.entries[first : first + 3])
        fields = {"docs": "`map` is a map.", "context": self.context, "omittedTurns": 0}
        self.send("turn.start", turn=turn, settings=self.settings | settings, **fields)

    def _record_state(self) -> None:
        if self.entries and self.entries[-1]["kind"] != "response":
            self.entries[-1].setdefault("states", []).append(self.context)


Visit = Callable[..., StandIn]
"""The type of the `visit` fixture."""
