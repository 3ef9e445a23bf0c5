"""Gets one whole response out of a provider: builds the request, retries it, and adapts it."""

import asyncio
import hashlib
import json
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any

from ..errors import TurnError
from ..protocol import Entry, Requested, ResponseEntry, Retry, TurnEvent
from .api import Api
from .failures import Rejection, explain
from .input import to_input
from .limits import TurnLimits
from .printed_calls import with_printed_call
from .prompts import TOOL
from .quirks import Dialect, concessions, optional_parameters
from .trimming import Window, estimate_tokens, window

_LONGEST_WAIT = 120
# An address that refuses connections is more often wrong than busy.
_CONNECTION_RETRIES = 2


@dataclass
class Turn:
    """The turn in flight: all that the server ever knows of a conversation."""

    id: str
    instructions: str
    entries: list[Entry]
    context: str
    inspect: bool
    emit: Callable[[TurnEvent], Awaitable[None]]


@dataclass
class Model:
    api: Api
    dialect: Dialect
    limits: TurnLimits

    async def respond(self, turn: Turn) -> ResponseEntry:
        """Only the request is ever repeated: no code runs until this returns."""
        dialect = self.dialect
        attempt = faults = 0
        while True:
            attempt += 1
            body, kept = self._request(turn, dialect)
            if turn.inspect:
                await turn.emit(Requested(turn=turn.id, body=body))
            try:
                entry = await self.api.respond(turn.id, body, turn.emit)
            except Rejection as rejection:
                if plainer := self._concede(turn, dialect, rejection):
                    dialect = plainer
                    message = "The provider rejected part of the request. Sending it without."
                    await self._wait(turn, attempt, 0, message)
                    continue
                error = explain(rejection, self.api.endpoint)
            except TurnError as raised:
                error = raised
            else:
                # Only what led to an answer is kept as a lesson for the next request.
                self.dialect = dialect
                if dialect.prints_calls:
                    entry.items = with_printed_call(entry.items)
                entry.issuer, entry.omitted_turns = dialect.issuer, kept.omitted_turns or None
                return entry
            faults += 1
            await self._wait(turn, attempt, self._backoff(error, faults), error.failure.message)

    def _request(self, turn: Turn, dialect: Dialect) -> tuple[dict[str, Any], Window]:
        fixed = estimate_tokens(turn.instructions + json.dumps(TOOL) + turn.context)
        kept = window(turn.entries, dialect.context_tokens - fixed)
        cache_key = hashlib.sha256(turn.instructions.encode()).hexdigest()[:32]
        body = {
            "model": self.api.endpoint.model,
            "instructions": turn.instructions,
            "tools": [TOOL],
            "input": to_input(turn.entries, turn.context, dialect, kept),
            "store": False,
            "stream": True,
            **optional_parameters(dialect, self.api.endpoint.effort, cache_key),
        }
        return body, replace(kept, tokens=kept.tokens + fixed)

    def _concede(self, turn: Turn, dialect: Dialect, rejection: Rejection) -> Dialect | None:
        """A dialect that gives another request. Each gives something up, so they run out."""
        body, kept = self._request(turn, dialect)
        if rejection.overflowed:
            options = [replace(dialect, context_tokens=kept.tokens * 2 // 3)]
        else:
            options = concessions(dialect, rejection, body)
        return next((d for d in options if self._request(turn, d)[0] != body), None)

    def _backoff(self, error: TurnError, faults: int) -> float:
        """Raises the error if waiting will not help."""
        retries = self.limits.retries
        if error.failure.code == "unreachable":
            retries = min(retries, _CONNECTION_RETRIES)
        if not error.transient or faults > retries or (error.wait or 0) > _LONGEST_WAIT:
            raise error
        doubled: float = self.limits.retry_seconds * 2 ** (faults - 1) * random.uniform(1, 1.25)
        return error.wait or min(doubled, _LONGEST_WAIT)

    async def _wait(self, turn: Turn, attempt: int, seconds: float, message: str) -> None:
        retry = Retry(turn=turn.id, attempt=attempt, seconds=round(seconds, 2), message=message)
        await turn.emit(retry)
        await asyncio.sleep(seconds)
