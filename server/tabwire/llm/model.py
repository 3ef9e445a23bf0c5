"""Gets one whole response out of a provider: builds the request, retries it, and adapts it."""

import asyncio
import hashlib
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import httpx2

from ..background import in_background
from ..errors import TurnError
from ..protocol import CallEntry, Entry, Requested, ResponseEntry, Retry, TurnEvent
from . import app_state, room, trimming
from .api import Api
from .failures import Rejection, explain
from .input import Window, to_input
from .limits import TurnLimits
from .loose_json import Json, text_in
from .printed_calls import with_printed_call
from .prompts import TOOL
from .providers import Endpoint
from .quirks import ChatOnly, Dialect, dialect_of, fallbacks
from .reply import Request
from .tool_calls import Item, calls_in

_LONGEST_WAIT = 120


@dataclass
class Turn:
    """The turn in flight: all that the server ever knows of a conversation."""

    id: str
    instructions: str
    entries: list[Entry]
    context: str
    """The app's state."""
    omitted_turns: int
    """Before `entries`."""
    emit: Callable[[TurnEvent], Awaitable[None]]


@dataclass(frozen=True)
class _Attempt:
    dialect: Dialect
    api: Api
    issuer: str
    window: Window
    tokens: int
    items: list[Item]
    body: Json


class Model:
    def __init__(
        self,
        endpoint: Endpoint,
        pool: httpx2.AsyncClient,
        limits: TurnLimits,
        chat_only: ChatOnly | None = None,
    ) -> None:
        self.endpoint = endpoint
        self.limits = limits
        self._pool = pool
        self._chat_only = chat_only or ChatOnly()
        self.dialect = dialect_of(endpoint, limits.context_tokens)
        if not endpoint.api and endpoint in self._chat_only:
            self.dialect = replace(self.dialect, api="chat")

    def api(self, dialect: Dialect) -> Api:
        return Api(self.endpoint, dialect.api, self._pool, self.limits.provider_seconds)

    async def respond(self, turn: Turn) -> ResponseEntry:
        """Only the request is ever repeated: no code runs until this returns."""
        attempt = await in_background(lambda: self._attempt(turn, self.dialect))
        number = faults = 0
        while True:
            number += 1
            await turn.emit(Requested(turn=turn.id, body=_without_pictures(attempt.body)))
            try:
                entry = await attempt.api.respond(turn.id, attempt.body, turn.emit)
                return self._accept(turn, attempt, entry)
            except Rejection as rejection:
                if plainer := await in_background(
                    partial(self._fall_back, turn, attempt, rejection)
                ):
                    await _wait(turn, number, 0, self._fallback_notice(attempt, plainer))
                    attempt = plainer
                    continue
                error = explain(rejection, self.endpoint)
            except TurnError as raised:
                error = self._with_cause(raised, attempt)
            faults += 1
            await _wait(turn, number, self._backoff(error, faults), error)

    def _attempt(self, turn: Turn, dialect: Dialect) -> _Attempt:
        endpoint, entries = self.endpoint, turn.entries
        # Reasoning can be read only by whoever wrote it, and Claude's only under one instruction.
        author = [endpoint.base_url, endpoint.model]
        if dialect.api != "responses":
            author.append(dialect.api)
        if dialect.is_claude:
            author.append(turn.instructions)
        issuer = _digest(" ".join(author))[:12]
        window = trimming.last_window(entries, issuer, turn.omitted_turns)
        if not dialect.replays_reasoning:
            window = replace(window, reasoning_from=len(entries))

        fixed = trimming.estimate_tokens([turn.instructions, TOOL])
        written = to_input(entries, turn.context, dialect, window)
        cut = trimming.trimmed(
            entries, window, written, dialect, room.input_budget(dialect) - fixed
        )
        if cut != window:
            written = to_input(entries, turn.context, dialect, cut)
        items = list(chain.from_iterable(written))
        effort, cache_key = dialect.effort(endpoint.effort), _digest(turn.instructions)[:32]
        api, tokens = self.api(dialect), fixed + trimming.estimate_tokens(items)
        limit = room.output_limit(dialect, tokens)
        body = api.body(
            Request(endpoint.model, turn.instructions, items, effort, cache_key, limit, dialect)
        )
        return _Attempt(dialect, api, issuer, cut, tokens, items, body)

    def _accept(self, turn: Turn, attempt: _Attempt, entry: ResponseEntry) -> ResponseEntry:
        messages = [item for item in entry.items if item.get("type") == "message"]
        is_empty = not calls_in(entry.items) and not any(text_in(it).strip() for it in messages)
        if attempt.dialect.cuts_input and (usage := entry.usage):
            if room.was_cut(turn.instructions, attempt.items, usage):
                raise TurnError("inputCut", host=self.endpoint.host, read=usage.input_tokens)
            if is_empty and not usage.output_tokens:
                raise TurnError("nothingWritten", host=self.endpoint.host)
        # After a run, some models have nothing to add.
        if is_empty and not isinstance(turn.entries[-1], CallEntry):
            raise TurnError("empty", retries=1)
        if attempt.dialect.prints_calls and not is_empty:
            entry.items = with_printed_call(entry.items)
        entry.issuer, entry.omitted_turns = attempt.issuer, attempt.window.omitted_turns or None
        entry.kept = trimming.kept_in(turn.entries, attempt.window)
        entry.state = app_state.unrecorded(turn.entries, turn.context)
        # Only what led to an answer is kept as a lesson. New reasoning is not stale as the old was.
        self.dialect = replace(attempt.dialect, replays_reasoning=True)
        if not self.endpoint.api and self.dialect.api == "chat":
            self._chat_only.add(self.endpoint)
        return entry

    def _fall_back(self, turn: Turn, last: _Attempt, rejection: Rejection) -> _Attempt | None:
        """An attempt with another request. Each gives something up, so they run out."""
        options = list(room.smaller(last.dialect, rejection, last.tokens))
        if not rejection.overflowed:
            options += fallbacks(last.dialect, rejection, self.endpoint)
        attempts = (self._attempt(turn, dialect) for dialect in options)
        return next((attempt for attempt in attempts if attempt.body != last.body), None)

    def _fallback_notice(self, last: _Attempt, plainer: _Attempt) -> TurnError:
        effort = self.endpoint.effort
        lost_effort = last.dialect.effort(effort) != plainer.dialect.effort(effort)
        if room.output_limit(last.dialect, last.tokens) != room.output_limit(
            plainer.dialect, last.tokens
        ):
            return TurnError("shorter")
        return TurnError("noEffort" if lost_effort else "plainer", effort=effort)

    def _with_cause(self, error: TurnError, attempt: _Attempt) -> TurnError:
        """If the reply ran into a lowered limit, that is forgotten, as the account may change."""
        limit = room.output_limit(attempt.dialect, attempt.tokens)
        usual = dialect_of(self.endpoint).output_tokens
        if error.failure.code != "tokenLimit" or limit == usual:
            return error
        self.dialect = replace(self.dialect, output_tokens=usual, total_tokens=None)
        return TurnError("shortReply", host=self.endpoint.host, limit=limit)

    def _backoff(self, error: TurnError, faults: int) -> float:
        """Raises the error if waiting will not help."""
        if faults > min(self.limits.retries, error.retries) or (error.wait or 0) > _LONGEST_WAIT:
            raise error
        doubled: float = self.limits.retry_seconds * 2 ** (faults - 1) * random.uniform(1, 1.25)
        return error.wait or min(doubled, _LONGEST_WAIT)


async def _wait(turn: Turn, attempt: int, seconds: float, cause: TurnError) -> None:
    words = cause.failure.model_dump(exclude={"code"})
    await turn.emit(Retry(turn=turn.id, attempt=attempt, seconds=round(seconds, 2), **words))
    await asyncio.sleep(seconds)


def _without_pictures(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _without_pictures(inner, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [_without_pictures(inner) for inner in value]
    if name in ("image_url", "url", "data") and isinstance(value, str) and len(value) > 200:
        return f"{value[:60]}… ({len(value):,} characters)"
    return value


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
