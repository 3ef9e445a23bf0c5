"""What a call means for a verdict. A change that is not named here is taken to set state."""

import re
from typing import Literal

from tabwire.browser.driver.calls.page_call import PageCall
from tabwire.browser.driver.methods.action import Action
from tabwire.browser.driver.methods.effects import effect_of, subject_type

Kind = Literal["read", "capture", "wait", "input", "script", "arrange", "revisit", "check", "set"]
"""`arrange` changes the page with no input; `revisit` only loads again what input has led to;
`set` changes the app's state as no person could."""

_CHANGES: dict[Kind, str] = {
    "input": """click dblclick hover tap clear press check uncheck setChecked selectOption focus
        blur scrollIntoViewIfNeeded selectText insertText down up move wheel fill type
        pressSequentially dragTo scroll setInputFiles setFiles drop""",
    "arrange": """goto close newTab newContext newPage emulate emulateMedia setViewportSize route
        unroute unrouteAll grantPermissions clearPermissions setGeolocation setOffline
        setExtraHTTPHeaders setHTTPCredentials clearCookies""",
    "revisit": "reload goBack goForward",
}
_KINDS = {name: kind for kind, names in _CHANGES.items() for name in names.split()}
_BY_TYPE: dict[str, Kind] = {"Clock": "arrange", "WebStorage": "set"}


def moves_focus(call: PageCall) -> bool:
    is_tab = call.method == "press" and call.argument(0) in ("Tab", "Shift+Tab")
    return is_tab or call.method == "focus"


def is_press(call: PageCall) -> bool:
    """Whether it is a click or a key after which the browser does not scroll by itself."""
    is_key = call.chain == [["keyboard"]] and call.method == "press"
    scrolls = re.search(r"(Arrow\w+|Page\w+|Home|End|Space|Tab| )$", str(call.argument(0)))
    return call.method in ("click", "dblclick") or (is_key and not scrolls)


def kind_of(action: Action) -> Kind:
    effect = effect_of(action)
    if effect != "change" and effect != "answer":
        return effect
    return _BY_TYPE.get(subject_type(action)) or _KINDS.get(action.call.method, "set")
