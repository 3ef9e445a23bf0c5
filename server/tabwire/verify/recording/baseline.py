"""A visit as it was before an input."""

from dataclasses import dataclass
from time import monotonic

from playwright.async_api import Frame

from tabwire.browser.driver.session.app import App, ask_hook

from ..origins import origin


@dataclass(frozen=True)
class Baseline:
    visit: App
    at: float
    addresses: dict[int, str]
    states: dict[Frame, str]
    """The address, storage and markup of each frame but those of other sites."""
    text: str

    @classmethod
    async def of(cls, visit: App) -> "Baseline":
        own = (origin(visit.url), "about:blank", "about:srcdoc")
        frames = [frame for tab in visit.tabs for frame in tab.frames if origin(frame.url) in own]
        seen = {frame: await ask_hook(frame, "look") or ["", ""] for frame in frames}
        states, text = {f: it[0] for f, it in seen.items()}, "".join(it[1] for it in seen.values())
        return cls(visit, monotonic(), visit.addresses(), states, text)

    async def has_changed(self) -> bool:
        now = await self.of(self.visit)
        return any(now.states.get(frame) != state for frame, state in self.states.items())

    async def has_sent(self, *, to_save: bool = False) -> bool:
        """Whether it has made a request since, or has a socket, which may carry anything."""
        await self.visit.settle()
        return any(
            it["type"] == "websocket"
            or (it.began > self.at and not (to_save and it["method"] == "GET"))
            for it in self.visit.log.requests
        )
