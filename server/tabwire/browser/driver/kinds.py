"""What a call means for a verdict. A method that is not named here is taken to set state."""

from contextlib import suppress
from typing import Literal

from playwright.async_api import Error

from .acts import Act
from .api import type_of
from .errors import PageError

Kind = Literal[
    "read", "capture", "wait", "input", "script", "arrange", "revisit", "check", "answer", "set"
]
"""`arrange` changes the page with no input; `revisit` only loads again what input has led to;
`answer` is a handler's reply to the app; `set` changes the app's state as no person could."""

_BY_NAME: dict[Kind, str] = {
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
    "input": """click dblclick hover tap clear press check uncheck setChecked selectOption focus
        blur scrollIntoViewIfNeeded selectText insertText down up move wheel fill type
        pressSequentially dragTo scroll setInputFiles setFiles drop""",
    "script": "evaluate evaluateAll $eval $$eval waitForFunction",
    "arrange": """goto close newTab newContext newPage emulate emulateMedia setViewportSize route
        unroute unrouteAll grantPermissions clearPermissions setGeolocation setOffline
        setExtraHTTPHeaders setHTTPCredentials clearCookies""",
    "revisit": "reload goBack goForward",
    "check": "assert expect expected",
}
_KINDS = {name: kind for kind, names in _BY_NAME.items() for name in names.split()}
_BY_TYPE: dict[str, Kind] = {
    **dict.fromkeys(("Request", "Response", "APIResponse"), "read"),
    **dict.fromkeys(("Route", "WebSocketRoute", "Dialog"), "answer"),
    "Clock": "arrange",
}


def kind_of(act: Act) -> Kind:
    call, subject = act.call, subject_type(act)
    kind = _KINDS.get(call.method, "set")
    if kind == "check":
        return kind
    if subject == "APIRequestContext" and call.method == "fetch":
        options = call.argument(1) if isinstance(call.argument(1), dict) else {}
        only_gets = str(options.get("method", "GET")).upper() in ("GET", "HEAD")
        return "read" if only_gets and isinstance(call.argument(0), str) else "set"
    # The watch over scripts does not reach into a worker.
    if subject == "Worker" and kind == "script":
        return "set"
    if (subject, call.method) == ("WebStorage", "clear"):
        return "set"
    if (subject, call.method) == ("Download", "delete"):
        return "capture"
    return _BY_TYPE.get(subject, kind)


def is_mock(act: Act) -> bool:
    return act.call.method in ("route", "routeWebSocket") or subject_type(act) == "Clock"


def outlasts_its_run(act: Act) -> bool:
    """A handler goes on answering the app between runs, and may read what it is given."""
    return _BY_TYPE.get(subject_type(act)) in ("read", "answer")


def subject_type(act: Act) -> str:
    """Empty if there is no such subject. The call itself will then say what is wrong."""
    with suppress(Error, PageError, TypeError, ValueError, LookupError, AttributeError):
        return type_of(act.subject)
    return ""
