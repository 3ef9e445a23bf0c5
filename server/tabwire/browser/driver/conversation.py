"""A conversation about a driven app. No page lasts long enough to own it, so it is kept here."""

import asyncio
from collections.abc import AsyncGenerator

from ...errors import TurnError
from ...llm.loop import run_turn
from ...llm.model import Model, Turn
from ...llm.prompts import INSTRUCTIONS
from ...protocol import Entry, Event, PromptEntry, Run, RunResult, TurnEnd
from .driver import Driver
from .methods.dispatch import PAGE_DOCS


class Conversation:
    def __init__(self, driver: Driver, model: Model | None, instructions: str = "") -> None:
        """With no model, only `run` works."""
        self.run = driver.run
        self._app = driver.app
        self._model = model
        self._instructions = instructions
        self._entries: list[Entry] = []

    async def ask(self, prompt: str) -> AsyncGenerator[Event, None]:
        """Like `Page.ask`. Closing the stream stops the turn. Raises PageClosedError."""
        events: asyncio.Queue[Event | None] = asyncio.Queue()
        turn = asyncio.create_task(self._take_turn(prompt, events))
        turn.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while event := await events.get():
                yield event
                events.task_done()
            await turn
        finally:
            turn.cancel()
            await asyncio.wait([turn])

    async def _take_turn(self, prompt: str, events: asyncio.Queue[Event | None]) -> None:
        async def emit(event: Event) -> None:
            """Waits for the reader, who may end the turn before anything more is spent."""
            events.put_nowait(event)
            await events.join()

        async def run(code: str, call_id: str) -> RunResult:
            await emit(Run(id=call_id, code=code))
            result = RunResult(id="run", report=await self.run(code), context=self._context())
            await emit(result)
            return result

        assert self._model
        exposed = await self._app.docs()
        exposed = exposed and f"# In scope inside page.evaluate and check\n\n{exposed}"
        parts = [INSTRUCTIONS, self._instructions, f"## page\n{PAGE_DOCS}", exposed]
        self._entries.append(PromptEntry(text=prompt))
        instructions = "\n\n".join(filter(None, parts))
        turn = Turn("turn", instructions, self._entries, self._context(), 0, emit)
        try:
            reason = await run_turn(turn, self._model, run, lambda: False)
            end = TurnEnd(turn=turn.id, reason=reason)
        except TurnError as error:
            end = TurnEnd(turn=turn.id, reason="failed", error=error.failure)
        await emit(end)

    def _context(self) -> str:
        lines = [f"Tab {number}: {url[:300]}" for number, url in self._app.addresses().items()]
        return self._app.redactor.text("\n".join(lines))
