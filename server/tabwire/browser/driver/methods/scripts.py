"""The calls that take a function to the app."""

import asyncio
import time
from functools import partial
from types import SimpleNamespace
from typing import Any

from playwright.async_api import Error, Worker

from ..calls.errors import PageError
from ..calls.page_call import Script, literal
from ..session.app import HOOK, Evaluation
from .action import Action, refusal

_POLL_SECONDS = 0.1


async def evaluate(action: Action) -> Any:
    script = Script.model_validate(action.call.args[0])
    if isinstance(action.subject, Worker):
        return await action.subject.evaluate(script.source, action.value(1))
    is_for_all = action.call.method == "evaluateAll"
    options = action.value(2) or {}
    return await action.app.evaluate(
        action.subject,
        script,
        action.call.args[1:2],
        each=is_for_all,
        timeout=options.get("timeout"),
    )


async def evaluate_within(action: Action) -> Evaluation:
    """`$eval` and `$$eval` of an element's handle. Those of a page become calls of a locator."""
    selector, script, *args = action.call.args
    element = action.subject
    method = (
        element.eval_on_selector if action.call.method == "$eval" else element.eval_on_selector_all
    )
    found = SimpleNamespace(evaluate=partial(method, selector))
    return await action.app.evaluate(found, Script.model_validate(script), args[:1])


async def evaluate_handle(action: Action) -> Any:
    return await action.method(Script.model_validate(action.call.args[0]).source, action.value(1))


async def wait_for_function(action: Action) -> Evaluation:
    milliseconds = (action.value(2) or {}).get("timeout") or action.app.timeout_ms
    deadline = time.monotonic() + milliseconds / 1000
    while True:
        try:
            seen: Evaluation = await evaluate(action)
            is_void = seen.touched and not action.app.may_set_state
            if is_true(seen.report.value) or is_void or not seen.report.ok:
                return seen
        except Error as error:
            if "navigation" not in error.message:
                raise
        if time.monotonic() > deadline:
            raise PageError(f"waitForFunction: it was still false after {milliseconds:g} ms.")
        await asyncio.sleep(_POLL_SECONDS)


async def add_init_script(action: Action) -> Any:
    match action.call.argument(0):
        case {"$source": source}:
            text = f"({source}\n)({', '.join(map(literal, action.call.args[1:2]))})"
        case {"path": _}:
            raise refusal("path")
        case {"content": str(text)} | str(text):
            pass
        case _:
            raise ValueError("pass a function, or its source")
    if action.app.watches_scripts:
        text = f"{HOOK}.watched(() => void (() => {{\n{text}\n}})(), [], () => {{}})"
    return await action.method(text)


def is_true(value: Any) -> bool:
    """As JavaScript judges the value that this JSON stands for."""
    return value not in (None, False, "", "NaN")
