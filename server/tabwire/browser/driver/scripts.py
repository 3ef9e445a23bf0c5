"""The calls that take a function to the app."""

import asyncio
import time
from functools import partial
from types import SimpleNamespace
from typing import Any

from playwright.async_api import Error, Worker

from .acts import Act, refusal
from .app import Evaluation
from .errors import PageError
from .page_calls import Script, literal

_POLL_SECONDS = 0.1


async def evaluate(act: Act) -> Any:
    script = Script.model_validate(act.call.args[0])
    if isinstance(act.subject, Worker):
        return await act.subject.evaluate(script.source, act.value(1))
    is_for_all = act.call.method == "evaluateAll"
    options = act.value(2) or {}
    return await act.app.evaluate(
        act.subject, script, act.call.args[1:2], each=is_for_all, timeout=options.get("timeout")
    )


async def evaluate_within(act: Act) -> Evaluation:
    """`$eval` and `$$eval` of an element's handle. Those of a page become calls of a locator."""
    selector, script, *args = act.call.args
    element = act.subject
    method = (
        element.eval_on_selector if act.call.method == "$eval" else element.eval_on_selector_all
    )
    found = SimpleNamespace(evaluate=partial(method, selector))
    return await act.app.evaluate(found, Script.model_validate(script), args[:1])


async def evaluate_handle(act: Act) -> Any:
    return await act.method(Script.model_validate(act.call.args[0]).source, act.value(1))


async def wait_for_function(act: Act) -> Evaluation:
    milliseconds = (act.value(2) or {}).get("timeout") or act.app.patience_ms
    deadline = time.monotonic() + milliseconds / 1000
    while True:
        try:
            seen: Evaluation = await evaluate(act)
            if is_true(seen.report.value) or seen.touched or not seen.report.ok:
                return seen
        except Error as error:
            if "navigation" not in error.message:
                raise
        if time.monotonic() > deadline:
            raise PageError(f"waitForFunction: it was still false after {milliseconds:g} ms.")
        await asyncio.sleep(_POLL_SECONDS)


async def add_init_script(act: Act) -> Any:
    match act.call.argument(0):
        case {"$source": source}:
            text = f"({source}\n)({', '.join(map(literal, act.call.args[1:2]))})"
        case {"path": _}:
            raise refusal("path")
        case {"content": str(text)} | str(text):
            pass
        case _:
            raise ValueError("pass a function, or its source")
    return await act.method(text)


def is_true(value: Any) -> bool:
    """As JavaScript judges the value that this JSON stands for."""
    return value not in (None, False, "", "NaN")
