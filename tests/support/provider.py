"""A scripted provider on loopback, which streams real server-sent events.

provider.script(runs("return 1 + 1"), says("It is 2."))
...
assert provider.requests[1].outputs == ["2"]

Replies are written as Responses items. Add to `provider.serves` for the other wire formats.
"""

import json
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

from tests.support import chat_format, messages_format

Json = dict[str, Any]

_PATHS = {"/v1/responses": "responses", "/v1/chat/completions": "chat", "/v1/messages": "messages"}
_FORMATS = {"chat": chat_format, "messages": messages_format}
_numbers = count(1)
_USAGE = {"input_tokens": 100, "input_tokens_details": {"cached_tokens": 60}, "output_tokens": 20}


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]
    """By lower-case name."""
    text: str

    @property
    def body(self) -> Json:
        return dict(json.loads(self.text))

    @property
    def input(self) -> list[Json]:
        """As the wire format has it."""
        return list(self.body["input" if self.api == "responses" else "messages"])

    @property
    def api(self) -> str | None:
        return _PATHS.get(self.path)

    @property
    def outputs(self) -> list[Any]:
        """What the model reads as the result of each call so far."""
        if self.api in _FORMATS:
            return _FORMATS[self.api].outputs(self.input)
        return [i["output"] for i in self.input if i.get("type") == "function_call_output"]

    @property
    def pictures(self) -> list[str]:
        if self.api in _FORMATS:
            return _FORMATS[self.api].pictures(self.input)
        lists = [item.get("content") or item.get("output") for item in self.input]
        parts = [part for parts in lists if isinstance(parts, list) for part in parts]
        return [part["image_url"] for part in parts if part["type"] == "input_image"]

    @property
    def state(self) -> str:
        """The last that the model was told of the app's state: all of it, or what has changed."""
        texts = [item.get("content") for item in self.input if item.get("role") == "user"]
        texts = [text if isinstance(text, str) else text[0].get("text", "") for text in texts]
        return next(text for text in reversed(texts) if text.startswith("The app's"))


@dataclass(frozen=True)
class Reply:
    """One response. `thinks("...") + says("...") + runs("...")` is one with three items."""

    items: tuple[Json, ...] = ()
    ending: Json | None = None
    """An event in place of `response.completed`."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    raw: bytes | None = None
    """The whole body, in place of events."""
    cut_after: int | None = None
    gate: threading.Event | None = None
    gate_after: int = 0

    def __add__(self, other: "Reply") -> "Reply":
        return replace(other, items=self.items + other.items)

    def cut(self, after: int = -1) -> "Reply":
        """Drops the connection after that many events; by default, just before the last."""
        return replace(self, cut_after=after)

    def held(self, gate: threading.Event, after: int = -1) -> "Reply":
        """Waits for the gate after that many events; by default, just before the last."""
        return replace(self, gate=gate, gate_after=after)

    def incomplete(self, reason: str) -> "Reply":
        response = {"status": "incomplete", "incomplete_details": {"reason": reason}}
        return replace(self, ending={"type": "response.incomplete", "response": response})

    def events(self) -> list[Json]:
        response = {"id": "resp_1", "object": "response", "status": "in_progress", "output": []}
        response |= {"created_at": 0, "model": "scripted"}
        done = {**response, "status": "completed", "output": self.items, "usage": _USAGE}
        return [
            {"type": "response.created", "response": response},
            *(event for pair in enumerate(self.items) for event in _item_events(*pair)),
            self.ending or {"type": "response.completed", "response": done},
        ]


def says(text: str) -> Reply:
    part = {"type": "output_text", "text": text, "annotations": []}
    return _item("message", "msg", role="assistant", status="completed", content=[part])


def refuses(text: str) -> Reply:
    return _item("message", "msg", role="assistant", content=[{"type": "refusal", "refusal": text}])


def thinks(summary: str) -> Reply:
    parts = [{"type": "summary_text", "text": summary}]
    return _item("reasoning", "rs", summary=parts, encrypted_content="ciphertext")


def runs(code: str) -> Reply:
    return calls(json.dumps({"code": code}))


def calls(arguments: str, name: str = "run_javascript", call_id: str | None = None) -> Reply:
    call_id = call_id or f"call_{next(_numbers)}"
    call = {"name": name, "call_id": call_id, "arguments": arguments}
    return _item("function_call", "fc", status="completed", **call)


def fails(
    status: int,
    message: str = "Failed.",
    code: str | None = None,
    headers: dict[str, str] | None = None,
) -> Reply:
    body = json.dumps({"error": {"message": message, "code": code}}).encode()
    headers = {"Content-Type": "application/json", **(headers or {})}
    return Reply(status=status, headers=headers, raw=body)


def breaks(message: str, code: str) -> Reply:
    """An error inside the stream."""
    error = {"code": code, "message": message}
    return Reply(ending={"type": "response.failed", "response": {"error": error}})


def _item(kind: str, prefix: str, **fields: Any) -> Reply:
    return Reply(({"type": kind, "id": f"{prefix}_{next(_numbers)}", **fields},))


def _item_events(index: int, item: Json) -> Iterator[Json]:
    place = {"output_index": index, "item_id": item["id"]}
    if item["type"] == "function_call":
        name, text, empty = "function_call_arguments", item["arguments"], "arguments"
    elif item["type"] == "reasoning":
        name, text, empty = "reasoning_summary_text", item["summary"][0]["text"], "summary"
    else:
        name, text, empty = "output_text", item["content"][0].get("text", ""), "content"
    opened = {**item, empty: type(item[empty])()}
    yield {"type": "response.output_item.added", "output_index": index, "item": opened}
    for start in range(0, len(text), 16):
        yield {"type": f"response.{name}.delta", **place, "delta": text[start : start + 16]}
    yield {"type": "response.output_item.done", "output_index": index, "item": item}


Script = Reply | Callable[[Request], Reply]


class Provider(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests: list[Request] = []
        """Those for a reply, in a format that it serves."""
        self.paths: list[str] = []
        self.serves = {"responses"}
        self.flavour = ""
        """Whose ways it has in Chat Completions."""
        self.models = ["scripted", "scripted-mini"]
        self.key: str | None = None
        """If set, any other key gets a 401 that echoes it."""
        self.otherwise: Script = fails(400, "The script has no more replies.")
        self.queue: deque[Script] = deque()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def script(self, *replies: Script) -> None:
        """Queues one reply for each coming request. A function is given the request."""
        self.queue.extend(replies)

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def chunks(self, request: Request, reply: Reply) -> list[bytes]:
        if reply.raw:
            return [reply.raw]
        if other := _FORMATS.get(request.api):
            return other.chunks(reply, request, self.flavour)
        return [sse(event) for event in reply.events()]

    def reply_to(self, request: Request) -> Reply:
        self.paths.append(request.path)
        if request.api in self.serves:
            self.requests.append(request)
        given = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self.key and given != self.key:
            return fails(401, f"Incorrect API key provided: {given}", "invalid_api_key")
        if request.path.partition("?")[0] == "/v1/models":
            listing = json.dumps(
                {"data": [{"id": m} if isinstance(m, str) else m for m in self.models]}
            )
            headers = {"Content-Type": "application/json", "Access-Control-Allow-Origin": "*"}
            return Reply(headers=headers, raw=listing.encode())
        if request.api not in self.serves:
            return fails(404, "Not found.")
        other = _FORMATS.get(request.api)
        if flaw := other.flaw(request, self.flavour) if other else history_flaw(request.input):
            return fails(400, flaw)
        script = self.queue.popleft() if self.queue else self.otherwise
        return script(request) if callable(script) else script


def history_flaw(items: list[Json]) -> str | None:
    """Why a strict provider would reject this input."""
    called = [i["call_id"] for i in items if i.get("type") == "function_call"]
    answered = [i["call_id"] for i in items if i.get("type") == "function_call_output"]
    ids = [item["id"] for item in items if "id" in item]
    if any(item.get("role") == "developer" or "native" in item for item in items):
        return "Unknown parameter, or data in the developer's role."
    if called != answered:
        return f"Calls {called} have outputs {answered}."
    if len(set(called)) < len(called) or len(set(ids)) < len(ids):
        return "An id is used twice."
    for item, following in zip(items, [*items[1:], {}], strict=True):
        if item.get("type") == "reasoning" and "type" not in following:
            return "A thought lacks what followed it."
    return None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Provider

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        self.do_POST()

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length or (self.command == "POST" and not body):
            raise ConnectionError("The server was killed while it sent this request.")
        text = body.decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, text)
        reply = self.server.reply_to(request)
        self.send_response(reply.status)
        for name, value in {"Content-Type": "text/event-stream", **reply.headers}.items():
            self.send_header(name, value)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

        chunks = self.server.chunks(request, reply)
        for number, chunk in enumerate(chunks[: reply.cut_after]):
            if reply.gate and number == reply.gate_after % len(chunks):
                reply.gate.wait(120)
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        if reply.cut_after is None:
            self.wfile.write(b"0\r\n\r\n")
        else:
            self.close_connection = True

    def log_message(self, format: str, *args: Any) -> None:
        pass


def sse(event: Json) -> bytes:
    return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
