"""Reads what a test did from the trace that Playwright wrote of it."""

import math
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from ..browser.traces import Json, Trace
from .origins import origin
from .steps import Finding, Step

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_KEPT = 1000
_INPUT = re.compile(r"(?i)(\w+\.)?(double |dbl)?(click|fill|type|press|(un)?check|select|drag|tap)")


def plain(text: str) -> str:
    return _COLOURS.sub("", text)


class TestTrace(Trace):
    def _read(self) -> None:
        self.addresses = [
            exchange["request"]["url"]
            for exchange in self._exchanges
            if not exchange.get("_wasFulfilled") and exchange["request"]["url"][:4] == "http"
        ]
        """Those that it really asked a server for."""
        self.steps, self.mocks = self._steps(), self._mocks()
        self.console, self.network = self._console(), self._network()
        self.problems = self._problems()

    def elsewhere(self, own: str) -> str | None:
        """Another origin that the test's own body rests on. Its hooks may go anywhere."""
        calls = [e for e in self._events.get("test.trace", []) if e["type"] == "before"]
        ends = {end["callId"]: end["endTime"] for end in self._of("after")}
        hooks = {call.get("title") or call.get("apiName"): call for call in calls}
        first, last = hooks.get("Before Hooks"), hooks.get("After Hooks")
        start = ends.get(first["callId"], 0) if first else 0
        stop = last["startTime"] if last else math.inf
        pages = [event["snapshot"] for event in self._of("frame-snapshot")]
        places = sorted(
            [(page["timestamp"], origin(page["frameUrl"])) for page in pages if page["isMainFrame"]]
            + [
                (exchange["_monotonicTime"], origin(exchange["request"]["url"]))
                for exchange in self._exchanges
                if any(key.startswith("_apiRequest") for key in exchange)
            ]
        )
        gotos = [call for call in self._of("before") if call.get("method") == "goto"]
        opened = {origin(call["params"]["url"]) for call in gotos}
        for call in calls:
            title = call.get("title") or call.get("apiName") or ""
            if title.lower().startswith("expect") and start <= call["startTime"] < stop:
                end = ends.get(call["callId"], stop)
                here = next((place for time, place in reversed(places) if time <= end), own)
                # A link may lead to another site, and its address is the app's work.
                if here != own and (here in opened or "toHaveURL" not in title):
                    return here
        visited = [place for time, place in places if start <= time < stop]
        ends_away = visited and (own not in visited or visited[-1] in opened - {own})
        return visited[-1] if ends_away else None

    def _mocks(self) -> list[str]:
        urls = [e["request"]["url"] for e in self._exchanges if e.get("_wasFulfilled")]
        has_clock = any(call.get("method", "").startswith("clock") for call in self._of("before"))
        answers = [f"the answer of {url.partition('?')[0]}" for url in urls]
        return [*answers, "the clock"] if has_clock else answers

    def _steps(self) -> list[Step]:
        events = self._events.get("test.trace", [])
        ends = {event["callId"]: event for event in events if event["type"] == "after"}
        steps = []
        for call in events:
            if call["type"] != "before" or not call.get("stack"):
                continue
            title = " ".join(
                filter(None, [call.get("title") or call.get("apiName"), call.get("subtitle")])
            )
            place, end = call["stack"][0], ends.get(call["callId"], {})
            code = _line(place["file"], place["line"]) or f"// {title}"
            error = plain(end["error"].get("message", ""))[:1000] if "error" in end else None
            if title.lower().startswith("expect"):
                finding = Finding(title, code, error is None, error or "as expected", True)
                steps.append(Step("check", code, finding=finding))
            elif call.get("method") in ("pw:api", "step"):
                steps.append(Step("input" if _INPUT.match(title) else "arrange", code, error))
        return steps[:_KEPT]

    def _console(self) -> list[Json]:
        said = [{"type": e["messageType"], "text": e["text"][:2000]} for e in self._of("console")]
        thrown = [{"type": "uncaught", "text": text} for text in self._uncaught()]
        return [{**entry, "stack": []} for entry in [*said, *thrown][-_KEPT:]]

    def _network(self) -> list[Json]:
        entries = []
        for exchange in self._exchanges[-_KEPT:]:
            request, response = exchange["request"], exchange["response"]
            status = response["status"] if response["status"] > 0 else None
            entry = {"method": request["method"], "url": request["url"][:2000], "status": status}
            failure = response.get("_failureText")
            entries.append({**entry, "failure": failure} if failure else entry)
        return entries

    def _problems(self) -> list[str]:
        told = [f"Uncaught {text}" for text in self._uncaught()]
        for entry in self.network:
            asked = f"{entry['method']} {entry['url']}"
            if "ERR_ABORTED" not in entry.get("failure", "ERR_ABORTED"):
                told.append(f"{asked} failed: {entry['failure']}")
            elif (entry["status"] or 0) >= 400:
                told.append(f"{asked} answered {entry['status']}")
        return list(dict.fromkeys(told))[:20]

    def _uncaught(self) -> list[str]:
        thrown = [e["params"]["error"] for e in self._of("event") if e.get("method") == "pageError"]
        errors = [error.get("error") or {"message": error.get("value")} for error in thrown]
        return [f"{error.get('name') or 'Error'}: {error['message']}"[:2000] for error in errors]


def _line(file: str, number: int) -> str:
    return "".join(_lines(file)[number - 1 : number]).strip()[:500]


@cache
def _lines(file: str) -> list[str]:
    with suppress(OSError):
        return Path(file).read_text(encoding="utf-8", errors="replace").split("\n")
    return []
