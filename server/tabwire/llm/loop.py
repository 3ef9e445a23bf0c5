"""The model loop: ask the model, run its code, and repeat until it answers."""

from collections.abc import Awaitable, Callable
from typing import Literal

from ..protocol import CallEntry, CallRefused, Responded, ResponseEntry, RunResult
from .model import Model, Turn
from .tool_calls import BadCallError, Item, code_of, is_answer, waiting_calls

RunCode = Callable[[str, str], Awaitable[RunResult]]
"""Takes the code and the id of its call."""


async def run_turn(
    turn: Turn, model: Model, run: RunCode, draining: Callable[[], bool]
) -> Literal["done", "stepCap", "draining"]:
    """Goes on from wherever the transcript ends. To stop it, cancel it. Raises TurnError."""
    steps = 0
    while not _answered(turn):
        for call in waiting_calls(turn.entries):
            if draining():
                return "draining"
            turn.entries.append(await _carry_out(call, turn, run))
        if draining():
            return "draining"
        if steps == model.limits.max_steps:
            return "stepCap"

        response = await model.respond(turn)
        steps += 1
        turn.entries.append(response)
        await turn.emit(Responded(turn=turn.id, entry=response))
    return "done"


def _answered(turn: Turn) -> bool:
    last = turn.entries[-1]
    return isinstance(last, ResponseEntry) and is_answer(last.items)


async def _carry_out(call: Item, turn: Turn, run: RunCode) -> CallEntry:
    call_id = str(call.get("call_id"))
    try:
        code = code_of(call)
    except BadCallError as error:
        await turn.emit(CallRefused(turn=turn.id, call_id=call_id, error=str(error)))
        return CallEntry(call_id=call_id, error=str(error))
    result = await run(code, call_id)
    if result.context is None:
        return CallEntry(call_id=call_id, report=result.report)
    turn.context = result.context
    return CallEntry(call_id=call_id, report=result.report, states=[result.context])
