"""`toHaveScreenshot`. Playwright for Python has no such matcher, but its server does the work."""

import base64
import hashlib
from pathlib import Path

from playwright.async_api import Error, Locator

from ..calls.errors import PageError, cause_of
from ..calls.page_call import Json
from ..methods.action import Action

_OPTIONS = """animations caret clip fullPage mask maskColor maxDiffPixelRatio maxDiffPixels
    omitBackground scale threshold timeout"""


async def compare(action: Action, milliseconds: float, *, at_once: bool) -> str:
    """What was seen instead, or nothing if it holds."""
    how, *args = action.decoded(action.call.args)
    options = args.pop() if args and isinstance(args[-1], dict) else {}
    if unknown := options.keys() - _OPTIONS.split():
        raise ValueError(f'it has no option "{unknown.pop()}"')
    subject, setup = action.subject, action.app.setup
    name = args[0] if args else _name_for(action)
    file = setup.path_of("/".join(name) if isinstance(name, list) else name)
    if file.suffix != ".png":
        raise ValueError("the name must end in .png")
    expected = base64.b64encode(file.read_bytes()).decode() if file.exists() else None
    request = {
        "animations": "disabled",
        "caret": "hide",
        "scale": "css",
        **options,
        "expected": expected,
        "isNot": bool(expected and how["not"]),
        "locator": _address(subject) if isinstance(subject, Locator) else None,
        "mask": [_address(locator) for locator in options.get("mask", [])],
    }
    timeout = request.pop("timeout", milliseconds)
    try:
        channel = action.tab._impl_obj._channel
        taken = await channel._call("expectScreenshot", request, timeout, lambda it: it)
    except Error as error:
        details = getattr(error, "_details", None) or {}
        if not expected or not details:
            raise
        for kind in () if at_once else details.keys() & {"actual", "diff"}:
            _write(setup.named_file(str(file.with_stem(f"{file.stem}-{kind}"))), details[kind])
        return str(details.get("customErrorMessage") or cause_of(error))[:500]
    if not expected:
        _write(setup.named_file(str(file)), taken["actual"])
        raise PageError(
            f"There was no picture to compare with, so this one is saved as {file}. Look at it, "
            "and run again with the same --out.",
            "Error",
        )
    return ""


def _name_for(action: Action) -> str:
    """The same at each run that looks at the same thing, whatever the app's port."""
    tab = action.tab
    looked_at = [tab.url.split("/", 3)[3:], tab.viewport_size, action.call.written()]
    return f"screenshot-{hashlib.sha256(str(looked_at).encode()).hexdigest()[:8]}.png"


def _address(locator: Locator) -> Json:
    return {"frame": locator._impl_obj._frame._channel, "selector": locator._impl_obj._selector}


def _write(file: Path, encoded: str) -> None:
    file.write_bytes(base64.b64decode(encoded))
