"""Every call that `page` offers. Run code can do to the app what is listed here, and no more."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from playwright.async_api import Error, Locator

from . import inputs, navigation, readings
from .app import App
from .errors import PageError, cause_of
from .locators import arguments, follow
from .page_calls import PageCall, snake

Kind = Literal["read", "capture", "wait", "input", "script", "arrange", "revisit"]
"""`arrange` changes the page with no input; `revisit` only loads again what input has led to."""

Operation = Callable[[App, PageCall], Awaitable[Any]]


async def _as_named(app: App, call: PageCall) -> Any:
    tab = app.tab(call.tab)
    positional, options = arguments(tab, call.args)
    return await getattr(follow(tab, call.chain), snake(call.method))(*positional, **options)


async def _fill(app: App, call: PageCall) -> None:
    field = follow(app.tab(call.tab), call.chain)
    if isinstance(field, Locator) and await field.get_attribute("type") == "password":
        app.redactor.learn(str(call.argument(0)), shortest=4)
    await _as_named(app, call)


def _each(names: str, operation: Operation = _as_named) -> dict[str, Operation]:
    return dict.fromkeys(names.split(), operation)


_OPERATIONS: dict[Kind, dict[str, Operation]] = {
    "read": {
        **_each("title content count allTextContents allInnerTexts boundingBox textContent"),
        **_each("innerText innerHTML inputValue getAttribute isVisible isHidden isEnabled"),
        **_each("isDisabled isChecked isEditable ariaSnapshot"),
        **_each("styles cssRules", readings.css),
        "snapshot": readings.snapshot,
        "console": readings.console,
        "requests": readings.requests,
        "dialogs": readings.dialogs,
        "audit": readings.audit,
    },
    "capture": {
        "screenshot": readings.screenshot,
        "startVideo": readings.start_video,
        "stopVideo": readings.stop_video,
        "startTrace": readings.start_trace,
        "stopTrace": readings.stop_trace,
    },
    "wait": {
        **_each("waitFor waitForLoadState waitForTimeout bringToFront"),
        "waitForURL": navigation.wait_for_url,
        "waitForResponse": navigation.wait_for_response,
        "waitForEvent": navigation.wait_for_tab,
        "setDefaultTimeout": navigation.set_patience,
    },
    "input": {
        **_each("click dblclick hover clear press check uncheck setChecked selectOption focus"),
        **_each("blur scrollIntoViewIfNeeded insertText down up move wheel"),
        **_each("fill type pressSequentially", _fill),
        "dragTo": inputs.drag,
        "scroll": inputs.scroll,
        "setInputFiles": inputs.upload,
    },
    "script": {
        **_each("evaluate evaluateAll", readings.evaluate),
        "waitForFunction": readings.wait_for_function,
    },
    "arrange": {
        **_each("emulateMedia close"),
        **_each("newTab newContext", navigation.open_tab),
        **_each("emulate setViewportSize", navigation.emulate),
        "goto": navigation.go,
    },
    "revisit": _each("reload goBack goForward", navigation.go),
}
_KINDS = {name: kind for kind, named in _OPERATIONS.items() for name in named}


def kind_of(call: PageCall) -> Kind:
    if call.method not in _KINDS:
        raise PageError(f"page has no {call.method}(). describe(page) lists what it has.")
    return _KINDS[call.method]


async def perform(app: App, call: PageCall) -> Any:
    """Raises PageError."""
    try:
        return await _OPERATIONS[kind_of(call)][call.method](app, call)
    except Error as error:
        hint = " Ids last until the page changes: take a new snapshot." * ("aria-ref" in str(error))
        raise PageError(f"{call.method}: {cause_of(error)}{hint}") from None
    except (TypeError, ValueError, LookupError, AttributeError, re.error) as error:
        message = f"{call.method} was given the wrong arguments ({error}). See describe(page)."
        raise PageError(message[:600], "TypeError") from None
    except OSError as error:
        raise PageError(
            f"{call.method} could not use {error.filename}: {error.strerror}."
        ) from None
