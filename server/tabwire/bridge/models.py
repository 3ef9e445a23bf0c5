"""One page's way to the providers: with whose key, within what share, and what was learnt."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import httpx2

from ..background import Tasks
from ..errors import PageClosedError, TurnError
from ..hosting import telemetry
from ..hosting.limits import Capacity, Limits
from ..llm.model import Model
from ..llm.providers import Grant, Providers
from ..llm.quirks import ChatOnly
from ..protocol import Failure, Settings


@dataclass
class Shared:
    """What all the pages of one bridge have in common."""

    instructions: str
    providers: Providers
    limits: Limits
    capacity: Capacity
    pool: Callable[[], httpx2.AsyncClient]
    draining: bool = False
    chat_only: ChatOnly = field(default_factory=ChatOnly)


class Models:
    def __init__(self, shared: Shared, grant: Grant, address: str | None) -> None:
        self.shared = shared
        self._grant = grant
        self._address = address
        self._last: Model | None = None
        self._tasks = Tasks()

    def model(self, settings: Settings) -> Model:
        endpoint = self.shared.providers.resolve(settings, self._grant)
        model = Model(endpoint, self.shared.pool(), self.shared.limits, self.shared.chat_only)
        if self._last and self._last.endpoint.identity == endpoint.identity:
            model.dialect = self._last.dialect
        self._last = model
        return model

    def spawn(self, work: Callable[[], Coroutine[Any, Any, None]]) -> asyncio.Task[None]:
        """Starts work that reaches a provider, and so counts as a turn. Raises TurnError."""

        async def quietly() -> None:
            with suppress(PageClosedError):
                await work()

        self.shared.capacity.begin_turn(self._address)
        task = self._tasks.start(quietly())
        task.add_done_callback(lambda _: self.shared.capacity.end_turn(self._address))
        return task

    async def close(self) -> None:
        for task in self._tasks:
            if not task.cancelling():
                task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


def failure_of(error: Exception, log_as: str) -> Failure:
    if isinstance(error, TurnError):
        return error.failure
    telemetry.log_fault(log_as, error)
    return TurnError("internal").failure
