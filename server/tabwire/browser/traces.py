"""Reads a trace that Playwright wrote, learns the secrets in it, and redacts it."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..errors import CannotRunError
from .redaction import Redactor, may_hold_secrets

Json = dict[str, Any]

_BROKEN = (OSError, zipfile.BadZipFile, zlib.error, ValueError, LookupError, TypeError)
_FRAME = "screencast-frame"
# The rest holds bodies, cookies, the page's DOM and the project's source.
_KEPT_EVENTS = ("context-options", "before", "after", "log", "input", "console", "error", _FRAME)
_KEPT_DETAILS = ("selector", "locator", "url", "method", "expression", "viewport", "baseURL")
_KEPT_INPUT = ("value", "text", "key")
_TYPING = ("fill", "type", "keyboardType", "keyboardInsertText")
_STORAGE_KEY = re.compile(r"""Storage(?:\.getItem\(["'`]|\[["'`]|\.)([\w.:-]+)""")


class TraceError(CannotRunError):
    def __init__(self, cause: object) -> None:
        super().__init__(
            f"Playwright's trace could not be read ({str(cause)[:200]}), so what the test did is "
            "unknown. Leave tracing on, and see that the disk has room and Playwright is supported."
        )


class Trace:
    """Raises TraceError if the file is missing, broken or in a format that is not known."""

    def __init__(self, file: Path, redactor: Redactor) -> None:
        """The redactor learns the trace's secrets."""
        self._file = file
        self._redactor = redactor
        with self._opened() as archive:
            self._events: dict[str, list[Json]] = {
                name: [json.loads(line) for line in archive.read(name).splitlines() if line]
                for name in archive.namelist()
                if name.endswith((".trace", ".network"))
            }
            if not self._of("context-options"):
                raise TraceError("it has no header")
            self._exchanges = [event["snapshot"] for event in self._of("resource-snapshot")]
            self._learn_secrets(archive)
            frames = sorted(self._of(_FRAME), key=lambda frame: frame["timestamp"])
            self.picture = _resource(archive, _picture_of(frames[-1])) if frames else None
            self._read()

    def _read(self) -> None:
        """For a subclass. What goes wrong here is a TraceError too."""

    @contextmanager
    def _opened(self) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(self._file) as archive:
                yield archive
        except _BROKEN as error:
            # The error's own text may quote the trace, whose secrets are not known yet.
            raise TraceError(type(error).__name__) from None

    def _learn_secrets(self, archive: zipfile.ZipFile) -> None:
        def body(part: Json) -> bytes | None:
            return _resource(archive, part.get("_file") or f"resources/{part.get('_sha1')}")

        redactor = self._redactor
        for exchange in self._exchanges:
            request, response = exchange["request"], exchange["response"]
            for header in [*request.get("headers", []), *response.get("headers", [])]:
                redactor.headers({header["name"]: header["value"]})
            sent, content = request.get("postData") or {}, response.get("content") or {}
            redactor.scan([request["url"], sent, body(sent)], entered=True)
            if may_hold_secrets(content.get("mimeType", ""), content.get("size", 0)):
                redactor.scan(body(content))
        for events in self._events.values():
            redactor.scan([events, _read_from_storage(events)])
            for typed in _passwords(events):
                redactor.learn_password(typed)

    def redacted(self) -> bytes:
        """A trace of the steps, the logs and the film strip alone."""
        packed, hide = io.BytesIO(), self._redactor.json
        with self._opened() as given, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as made:
            for name, events in self._events.items():
                kept = [_bare(event) for event in events if event["type"] in _KEPT_EVENTS]
                made.writestr(name, "".join(json.dumps(hide(event)) + "\n" for event in kept))
            for name in {*map(_picture_of, self._of(_FRAME))} & {*given.namelist()}:
                made.writestr(name, given.read(name))
        return packed.getvalue()

    def _of(self, kind: str) -> list[Json]:
        return [e for events in self._events.values() for e in events if e["type"] == kind]


def _resource(archive: zipfile.ZipFile, name: str) -> bytes | None:
    """Playwright does not keep every body."""
    with suppress(KeyError):
        return archive.read(name)
    return None


def _passwords(events: list[Json]) -> list[str]:
    """The log shows the element that each call found. The keyboard types into the last of them."""
    typed, texts, is_password = [], {}, False
    for event in events:
        params = event.get("params") or {}
        if event["type"] == "before" and event.get("method") in _TYPING:
            texts[event["callId"]] = params.get("value") or params.get("text") or ""
            if "password" in str(params.get("selector")).lower():
                typed.append(texts[event["callId"]])
        elif event["type"] == "log" and "resolved to" in event["message"]:
            is_password = 'type="password"' in event["message"]
        elif event["type"] == "after" and is_password and event["callId"] in texts:
            typed.append(texts[event["callId"]])
    return typed


def _read_from_storage(events: list[Json]) -> list[Json]:
    """A trace holds no storage, but it has each script beside its result."""
    results = {event["callId"]: event.get("result") for event in events if event["type"] == "after"}
    return [
        {"name": key, "value": ((results.get(call["callId"]) or {}).get("value") or {}).get("s")}
        for call in events
        if call["type"] == "before" and call.get("method") == "evaluateExpression"
        for key in _STORAGE_KEY.findall(str(call["params"].get("expression")))
    ]


def _bare(event: Json) -> Json:
    bare = {k: v for k, v in event.items() if k not in ("result", "attachments", "args")}
    for name in bare.keys() & {"params", "options"}:
        bare[name] = {k: v for k, v in bare[name].items() if k in _KEPT_DETAILS + _KEPT_INPUT}
    return bare


def _picture_of(frame: Json) -> str:
    return str(frame.get("file") or f"resources/{frame.get('sha1')}")
