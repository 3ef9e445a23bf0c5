"""What the app's tabs said and requested, and which of that went wrong."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any

from playwright.async_api import (
    APIResponse,
    ConsoleMessage,
    Download,
    Error,
    Request,
    Response,
    WebSocket,
)
from playwright.async_api import Page as Tab

from tabwire.background import Tasks
from tabwire.browser.allowed_hosts import admits
from tabwire.browser.redaction import Redactor, may_hold_secrets

Entry = dict[str, Any]

_KEPT = 1000
_TEXT_CHARS = 2000
_STACK_LINES = 6


class RequestEntry(Entry):
    request: Request | None = None
    response: Response | None = None
    began = 0.0


def _spot(frame: Mapping[str, Any]) -> tuple[str, int, int]:
    return frame["url"], frame["lineNumber"], frame["columnNumber"]


def _place(url: str, line: int, column: int) -> str:
    return f"{url}:{line + 1}:{column + 1}"


class ActivityLog:
    def __init__(self, redactor: Redactor, only_hosts: Sequence[str]) -> None:
        self.console: deque[Entry] = deque(maxlen=_KEPT)
        self.requests: deque[RequestEntry] = deque(maxlen=_KEPT)
        self.dialogs: deque[Entry] = deque(maxlen=_KEPT)
        self.problems: deque[str] = deque(maxlen=_KEPT)
        """Those that no report has told yet."""
        self.statuses: dict[str, int] = {}
        """Of the last answer for each address that was loaded as a page."""
        self.takes_downloads: Callable[[], bool] = lambda: False
        self._redactor = redactor
        self._only_hosts = only_hosts
        self._open: dict[Request, RequestEntry] = {}
        self._last_activity = monotonic()
        self._readings = Tasks()
        self._stacks: dict[tuple[str, int, int], list[str]] = {}

    def follow(self, tab: Tab) -> None:
        tab.on("console", self._said)
        tab.on("pageerror", self._threw)
        tab.on("request", self._asked)
        tab.on("response", self._answered)
        tab.on("requestfinished", self._finished)
        tab.on("requestfailed", self._failed)
        tab.on("download", self._offered)
        tab.on("websocket", self._socket_opened)

    def note_stack(self, event: dict[str, Any]) -> None:
        """Takes the debugger's own event, since Playwright keeps only a message's top frame."""
        frames = event.get("stackTrace", {}).get("callFrames", [])[:_STACK_LINES]
        if frames:
            top = _spot(frames[0])
            self._stacks[top] = [f"{f['functionName']} {_place(*_spot(f))}".strip() for f in frames]

    def messages(self) -> list[Entry]:
        return [self._with_stack(**entry) for entry in self.console]

    def explain(self, url: str, failure: str) -> str:
        is_blocked = self._only_hosts and "://" in url and not admits(self._only_hosts, url)
        refused = self._only_hosts and "ERR_PROXY_CONNECTION_FAILED" in failure
        return "blocked by --only-host" if is_blocked or refused else failure

    async def quiet(self, seconds: float, timeout: float) -> None:
        """Waits until no request has been open for that long, or the timeout is over."""
        began = monotonic()
        while (now := monotonic()) < began + timeout:
            # A stream or a long poll never ends, so an old request no longer holds things up.
            busy = any(now - entry.began < timeout for entry in self._open.values())
            if not busy and now - max(began, self._last_activity) >= seconds:
                return
            await asyncio.sleep(0.01)

    async def finish_reading(self) -> None:
        if self._readings:
            await asyncio.wait(self._readings, timeout=2)

    async def read_body(self, response: Response | APIResponse) -> None:
        """For its secrets, which code may later meet without their names."""
        # The browser drops a body when its page is left.
        with suppress(Exception):
            headers = response.headers
            size = int(headers.get("content-length", 0))
            if may_hold_secrets(headers.get("content-type", ""), size):
                self._redactor.scan(await response.body())

    def _with_stack(self, top: tuple[str, int, int] | None = None, **entry: Any) -> Entry:
        if top and top[0]:
            entry["stack"] = self._stacks.get(top) or [_place(*top)]
        return entry

    def _said(self, message: ConsoleMessage) -> None:
        self._redactor.scan(message.text)
        top = _spot(message.location)
        self.console.append({"type": message.type, "text": message.text[:_TEXT_CHARS], "top": top})

    def _threw(self, error: Error) -> None:
        lines = [line.strip() for line in (error.stack or "").splitlines()]
        stack = [line[3:] for line in lines if line.startswith("at ")][:_STACK_LINES]
        text = ": ".join(filter(None, [error.name, error.message]))[:_TEXT_CHARS]
        self.console.append({"type": "uncaught", "text": text, "stack": stack})
        self.problems.append(f"Uncaught {text}" + (f" at {stack[0]}" if stack else ""))

    def _asked(self, request: Request) -> None:
        if request.url.startswith(("data:", "blob:")):
            return
        entry = RequestEntry(method=request.method, url=request.url[:_TEXT_CHARS], status=None)
        entry.request = request
        self._redactor.scan([request.url, request.post_data_buffer], entered=True)
        entry |= {"type": request.resource_type, "headers": self._redactor.headers(request.headers)}
        self.requests.append(entry)
        self._last_activity = entry.began = monotonic()
        self._open[request] = entry

    def _answered(self, response: Response) -> None:
        if not (entry := self._open.get(response.request)):
            return
        entry.response, entry["status"] = response, response.status
        if entry["type"] == "document":
            self.statuses[response.url] = response.status
        if response.status >= 400:
            self.problems.append(f"{entry['method']} {entry['url']} answered {response.status}")
        self._readings.start(self._read_headers(response, entry))

    async def _read_headers(self, response: Response, entry: Entry) -> None:
        """Only these calls give the cookies."""
        with suppress(Exception):
            entry["headers"] = self._redactor.headers(await response.request.all_headers())
            entry["responseHeaders"] = self._redactor.headers(await response.all_headers())

    def _finished(self, request: Request) -> None:
        entry = self._open.get(request)
        if entry and entry.response and request.resource_type in ("document", "fetch", "xhr"):
            self._readings.start(self.read_body(entry.response))
        self._ended(request)

    def _ended(self, request: Request) -> None:
        if entry := self._open.pop(request, None):
            self._last_activity = monotonic()
            entry["ms"] = round((self._last_activity - entry.began) * 1000)

    def _failed(self, request: Request) -> None:
        if entry := self._open.get(request):
            entry["failure"] = self.explain(request.url, request.failure or "failed")
            # The app cancels requests itself, and so does each navigation.
            if "ERR_ABORTED" not in entry["failure"]:
                self.problems.append(f"{entry['method']} {entry['url']} failed: {entry['failure']}")
        self._ended(request)

    def _offered(self, download: Download) -> None:
        if not self.takes_downloads():
            self.problems.append(
                f'The app began to download "{download.suggested_filename[:200]}". To keep it, '
                'first call page.waitForEvent("download"), and then saveAs(name) on what it gives.'
            )

    def _socket_opened(self, socket: WebSocket) -> None:
        entry = RequestEntry(method="GET", url=socket.url, status=None, type="websocket")
        self.requests.append(entry)

        def failed(cause: str) -> None:
            entry["failure"] = self.explain(socket.url, cause)
            self.problems.append(f"The socket {socket.url} failed: {entry['failure']}")

        socket.on("socketerror", failed)
        socket.on("framesent", lambda frame: self._redactor.scan(frame, entered=True))
        socket.on("framereceived", lambda frame: self._redactor.scan(frame))
        self._redactor.scan(socket.url, entered=True)
