"""What differed between the two visits before any input: tokens, times and random ids."""

import re
from dataclasses import dataclass, field
from typing import Any

from tabwire.browser.driver.session.app import App, ask_hook

_WORD = re.compile(r"[\w-]+")
_ESCAPE = re.compile(r"\\[nrt]")


@dataclass(frozen=True)
class Chance:
    ours: set[str] = field(default_factory=set)
    """The words that only the app had."""
    theirs: set[str] = field(default_factory=set)

    @classmethod
    async def between(cls, app: App, copy: App) -> "Chance":
        ours, theirs = await _words_in(app), await _words_in(copy)
        return cls(ours - theirs, theirs - ours)

    def explains(self, value: Any, on_copy: Any) -> bool:
        """Whether two readings differ in these words and in no other."""
        ours, theirs = _words(value), _words(on_copy)
        rest = [word for word in ours if word not in self.ours]
        return ours != rest == [word for word in theirs if word not in self.theirs] != theirs

    def is_named_in(self, code: str) -> bool:
        return any(len(word) > 3 and word in self.ours for word in _words(code))


def _words(value: Any) -> list[str]:
    return _WORD.findall(_ESCAPE.sub(" ", str(value)))


async def _words_in(visit: App) -> set[str]:
    # A frame that has not loaded would be waited for.
    frames = [frame for tab in visit.tabs for frame in tab.frames if frame.url]
    return {word for frame in frames for word in _words(await ask_hook(frame, "contents"))}
