"""Tells a call that only reads back the script's own input. The copy may lack the field, so the
app's page is asked."""

import json
import re
from contextlib import suppress
from itertools import dropwhile, takewhile
from typing import Any
from urllib.parse import urldefrag

from playwright.async_api import ElementHandle, Error, Frame, Locator

from tabwire.browser.driver.methods.action import Action
from tabwire.browser.driver.session.app import HOOK, Evaluation, ask_hook

from ..steps import ABOUT_ADDRESS, Step

_HEARS = re.compile(r"\.waitFor(Event|Request|Response)\(")


async def reads_echo(action: Action, code: str, result: Any) -> bool:
    subject, ask = action.subject, f"(it, call) => {HOOK}?.readsEcho(call, [it].flat())"
    place = subject if isinstance(subject, Frame) else action.app.tabs[action.call.tab]
    value = result.report.value if isinstance(result, Evaluation) else None
    call = {
        "code": code,
        "result": json.dumps(value, ensure_ascii=False),
        "isRefused": action.app.log.statuses.get(urldefrag(place.url).url, 200) >= 400,
    }
    with suppress(Error):
        if isinstance(subject, Locator):
            return bool(await subject.evaluate_all(ask, call))
        if isinstance(subject, ElementHandle):
            return bool(await subject.evaluate(ask, call))
    return bool(await ask_hook(place, "readsEcho", call))


def rests_on_echoes(step: Step, steps: list[Step]) -> bool:
    """For an assertion about a plain value: whether all of the script's latest readings were."""

    def is_reading(it: Step) -> bool:
        return it.kind in ("read", "script") or bool(_HEARS.search(it.code))

    earlier = dropwhile(lambda it: not is_reading(it), reversed(steps))
    latest = [*filter(is_reading, takewhile(lambda it: it.kind != "input", earlier))]
    return bool(latest) and all(it.is_echo for it in latest) and not ABOUT_ADDRESS.search(step.code)
