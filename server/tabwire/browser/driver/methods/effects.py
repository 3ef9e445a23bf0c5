"""What a call does to the app. A method that is not named here is taken to change it."""

from contextlib import suppress
from typing import Literal

from playwright.async_api import Error

from ..calls.api import type_of
from ..calls.errors import PageError
from .action import Action

Effect = Literal["read", "capture", "wait", "script", "check", "answer", "change"]
"""An `answer` is a handler's reply to the app."""

_BY_NAME: dict[Effect, str] = {
    "read": """title content count allTextContents allInnerTexts boundingBox textContent innerText
        innerHTML inputValue getAttribute isVisible isHidden isEnabled isDisabled isChecked
        isEditable ariaSnapshot ariaSnapshotJSON snapshot styles cssRules console consoleMessages
        pageErrors requests dialogs audit cookies storageState getItem items get head tools $ $$
        elementHandle elementHandles contentFrame ownerFrame frameElement opener normalize
        jsonValue getProperty getProperties""",
    "capture": """screenshot pdf startVideo stopVideo startTrace stopTrace heap lighthouse saveAs
        path createReadStream failure cancel highlight hideHighlight requestGC""",
    "wait": """waitFor waitForLoadState waitForTimeout waitForURL waitForResponse waitForRequest
        waitForEvent waitForSelector waitForNavigation waitForElementState bringToFront on once off
        removeAllListeners setDefaultTimeout setDefaultNavigationTimeout addLocatorHandler
        removeLocatorHandler clearConsoleMessages clearPageErrors dispose""",
    "script": "evaluate evaluateAll $eval $$eval waitForFunction",
    "check": "assert expect expected",
}
_EFFECTS = {name: effect for effect, names in _BY_NAME.items() for name in names.split()}
_BY_TYPE: dict[str, Effect] = {
    **dict.fromkeys(("Request", "Response", "APIResponse"), "read"),
    **dict.fromkeys(("Route", "WebSocketRoute", "Dialog"), "answer"),
    "Tracing": "capture",
}


def effect_of(action: Action) -> Effect:
    call, effect = action.call, _EFFECTS.get(action.call.method, "change")
    if effect == "check":
        return effect
    match subject := subject_type(action), call.method:
        case "APIRequestContext", "fetch":
            options = call.argument(1) if isinstance(call.argument(1), dict) else {}
            only_gets = str(options.get("method", "GET")).upper() in ("GET", "HEAD")
            return "read" if only_gets and isinstance(call.argument(0), str) else "change"
        # What a script does in a worker cannot be watched.
        case "Worker", "evaluate":
            return "change"
        case "Download", "delete":
            return "capture"
    return _BY_TYPE.get(subject, effect)


def is_mock(action: Action) -> bool:
    return action.call.method in ("route", "routeWebSocket") or subject_type(action) == "Clock"


def outlasts_its_run(action: Action) -> bool:
    """A handler goes on answering the app between runs, and may read what it is given."""
    is_handlers = bool(action.call.handle) and subject_type(action) in _BY_TYPE
    return is_handlers or action.call.method == "waitForTimeout"


def subject_type(action: Action) -> str:
    """Empty if there is no such subject. The call itself will then say what is wrong."""
    with suppress(Error, PageError, TypeError, ValueError, LookupError, AttributeError):
        return type_of(action.subject)
    return ""
