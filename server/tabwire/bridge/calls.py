"""One page's calls of the app's functions: each is made, audited and answered."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress

from ..background import Tasks
from ..errors import PageClosedError
from ..hosting import telemetry
from ..protocol import MAX_MESSAGE_BYTES, FunctionCall, FunctionResult, Report, RunError, encode
from .functions import CallError, Function
from .page import Page, RunRecord
from .socket import PageSocket

_AT_ONCE = 16
_MOST_WAITING = 1000


class Calls:
    def __init__(
        self,
        functions: dict[str, Function],
        page: Page,
        socket: PageSocket,
        audit: Callable[[RunRecord], Awaitable[None]],
    ) -> None:
        self._functions = functions
        self._page = page
        self._socket = socket
        self._audit = audit
        self._tasks = Tasks()
        self._waiting_bytes = 0
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def take(self, call: FunctionCall, size: int, turn: str | None) -> None:
        """The calls that have yet to end bound a page here, since a loop outruns its rate."""
        is_full = len(self._tasks) >= _MOST_WAITING or self._waiting_bytes > 4 * MAX_MESSAGE_BYTES
        if is_full or call.name not in self._functions:
            self._socket.charge(size)
            cause = "too many calls are waiting. Await each" if is_full else "no such function"
            await self._socket.send(FunctionResult(id=call.id, error=f"Not called: {cause}."))
            return
        self._waiting_bytes += size
        self._tasks.start(self._answer(call, size, turn))

    async def finish(self) -> None:
        """A function is not cut off half way because its page has left."""
        if self._tasks:
            await asyncio.wait(self._tasks)

    async def _answer(self, call: FunctionCall, size: int, turn: str | None) -> None:
        async with self._slots:
            self._waiting_bytes -= size
            if self._socket.closed:
                return
            result = await self._make(call)
        error = RunError(name="ServerError", message=result.error) if result.error else None
        code = f"server.{call.name}({json.dumps(call.args, ensure_ascii=False)[1:-1]})"
        report = Report(ok=not error, value=result.value, error=error)
        await self._audit(RunRecord(self._page, code, report, turn, function=call.name))
        with suppress(PageClosedError):
            await self._socket.send(result)

    async def _make(self, call: FunctionCall) -> FunctionResult:
        try:
            value = await self._functions[call.name].call(self._page, call.args)
            result = FunctionResult(id=call.id, value=value)
            if len(encode(result).encode()) > MAX_MESSAGE_BYTES:
                raise CallError(
                    f"server.{call.name} ran, but its result is too large. Ask for less."
                )
        except CallError as error:
            return FunctionResult(id=call.id, error=str(error))
        except Exception:
            # Its text may hold what neither the page nor the provider should see.
            telemetry.logger.exception("The bridge's function %s raised.", call.name)
            message = f"server.{call.name} had a fault, and may have partly run. Tell the person."
            return FunctionResult(id=call.id, error=message)
        return result
