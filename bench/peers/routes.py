"""Each peer's way to work the studio, with a count of what its model would write and read."""

import json
import re
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass

from .servers import Server, size

Call = tuple[str, dict[str, object]]

PAUSE = "waitForTimeout(999)"
"""For the studio to save before a reload. Between two calls, a pause is free."""

# The map is in a sandboxed frame, out of a peer's reach. This lends it the studio's own way in.
_INSIDE = """(async () => {{
  await studio.ready;
  const {{error, value}} = await studio.core.session.run({});
  if (error) throw new Error(error.message);
  return value;
}})()"""


def inside(code: str) -> str:
    """`code` ends in the expression that is its result."""
    *statements, last = code.split(";")
    return _INSIDE.format(json.dumps(";".join([*statements, f"return {last}"])))


@dataclass
class Cost:
    calls: int = 0
    written: int = 0
    read: int = 0

    def add(self, call: Call, answer: str) -> str:
        self.calls += 1
        self.written += len(call[0]) + size(call[1])
        self.read += len(answer.encode())
        return answer

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.calls + other.calls, self.written + other.written, self.read + other.read)

    def __str__(self) -> str:
        parts = f"{self.written:,} written, {self.read:,} read"
        return f"{self.calls} calls, {self.written + self.read:,} bytes ({parts})"


class Peer(ABC):
    def __init__(self, server: Server, url: str) -> None:
        self.server = server
        self.url = url
        self.cost = Cost()

    @abstractmethod
    def evaluation(self, code: str) -> Call: ...

    @abstractmethod
    def reloading(self) -> Call: ...

    def free(self, call: Call) -> str:
        return self.server.call(call[0], **call[1])

    def counted(self, call: Call) -> str:
        return self.cost.add(call, self.free(call))

    def reload(self) -> None:
        time.sleep(1)
        self.counted(self.reloading())
        self.free(self.evaluation(inside("0")))

    def open(self) -> None:
        time.sleep(1)
        self.free(self.reloading())
        self.free(self.evaluation(inside("0")))

    def script(self, code: str) -> str:
        """Is charged as if `map` and `datasets` were the page's own globals."""
        return self.cost.add(self.evaluation(code), self.free(self.evaluation(inside(code))))

    def across_reload(self, before: str, after: str) -> str:
        self.script(f"{before};0")
        self.reload()
        return self.script(after)


def _function(code: str) -> str:
    *statements, last = [code] if code.startswith("(async") else code.split(";")
    return f"()=>{{{';'.join(statements)};return {last}}}" if statements else f"()=>{last}"


class Clicker(Peer):
    """It never guesses an element, and never looks while its last look still holds the next one.

    Waiting for the page is free: only the look that succeeds is charged.
    """

    _id: str
    _seen = ""

    @abstractmethod
    def looking(self, line: str) -> Call:
        """The narrowest look that shows the lines which match this expression."""

    @abstractmethod
    def clicking(self, element: str) -> Call: ...

    @abstractmethod
    def filling(self, element: str, text: str, submit: bool) -> list[Call]: ...

    @abstractmethod
    def pressing(self, key: str) -> Call: ...

    def reading(self, role: str, name: str) -> Call:
        """The narrowest look that shows all of an element."""
        return self.looking("")

    def look(self, line: str, call: Call | None = None) -> str:
        call = call or self.looking(line)
        for _ in range(100):
            if self._lines(answer := self.free(call), line):
                self._seen = answer
                return self.cost.add(call, answer)
            time.sleep(0.2)
        raise RuntimeError(f"No line matches {line} in:\n{answer}")

    def element(self, role: str, name: str) -> str:
        line = f'{role} "{name}"'
        lines = self._lines(self._seen, line) or self._lines(self.look(line), line)
        return str(re.findall(self._id, lines[0])[0])

    def click(self, role: str, name: str) -> None:
        self.counted(self.clicking(self.element(role, name)))

    def fill(self, role: str, name: str, text: str, submit: bool = False) -> None:
        for call in self.filling(self.element(role, name), text, submit):
            self.counted(call)

    def press(self, key: str) -> None:
        self.counted(self.pressing(key))

    def reload(self) -> None:
        super().reload()
        self._seen = ""

    def open(self) -> None:
        super().open()
        self._seen = ""

    def _lines(self, answer: str, line: str) -> list[str]:
        return [
            one for one in answer.splitlines() if re.search(self._id, one) and re.search(line, one)
        ]


class Slim(Peer):
    def evaluation(self, code: str) -> Call:
        return "evaluate", {"script": code}

    def reloading(self) -> Call:
        return "navigate", {"url": self.url}


class DevTools(Clicker):
    _id = r"uid=(\w+)"

    def evaluation(self, code: str) -> Call:
        return "evaluate_script", {"pageId": 1, "function": _function(code)}

    def reloading(self) -> Call:
        return "navigate_page", {"pageId": 1, "url": self.url}

    def looking(self, line: str) -> Call:
        # Its short outline leaves out the options of a list that has groups.
        is_in_list = line.startswith("option")
        return "take_snapshot", {"pageId": 1, **({"verbose": True} if is_in_list else {})}

    def clicking(self, element: str) -> Call:
        return "click", {"pageId": 1, "uid": element}

    def filling(self, element: str, text: str, submit: bool) -> list[Call]:
        fill: Call = "fill", {"pageId": 1, "uid": element, "value": text}
        return [fill, self.pressing("Enter")] if submit else [fill]

    def pressing(self, key: str) -> Call:
        return "press_key", {"pageId": 1, "key": key}


class Playwright(Clicker):
    _id = r"\[ref=(\w+)]"

    def evaluation(self, code: str) -> Call:
        return "browser_evaluate", {"function": _function(code)}

    def reloading(self) -> Call:
        return "browser_navigate", {"url": self.url}

    def looking(self, line: str) -> Call:
        return "browser_find", {"regex": line}

    def reading(self, role: str, name: str) -> Call:
        return "browser_snapshot", {"target": self.element(role, name)}

    def clicking(self, element: str) -> Call:
        return "browser_click", {"target": element}

    def filling(self, element: str, text: str, submit: bool) -> list[Call]:
        more = {"submit": True} if submit else {}
        return [("browser_type", {"target": element, "text": text, **more})]

    def pressing(self, key: str) -> Call:
        return "browser_press_key", {"key": key}

    def across_reload(self, before: str, after: str) -> str:
        def flow(first: str, second: str) -> Call:
            steps = f"await p.evaluate(()=>{first});await p.{PAUSE};await p.reload();"
            steps += f"return p.evaluate(()=>{second})"
            return "browser_run_code_unsafe", {"code": f"async p=>{{{steps}}}"}

        return self.cost.add(flow(before, after), self.free(flow(inside(before), inside(after))))
