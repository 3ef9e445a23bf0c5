"""Carries out a call: by Playwright's own method, unless Tabwire has an operation of that name."""

import inspect
import re
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from playwright.async_api import Error

from . import captures, fetching, heap, inputs, lighthouse, logpoints, navigation, readings, scripts
from .acts import Act
from .api import TYPES, WITHHELD, members, type_of, withheld
from .errors import PageError, cause_of
from .handles import UNDEFINED
from .page_calls import Json

Operation = Callable[[Act], Awaitable[Any]]


def _each(names: str, operation: Operation) -> dict[str, Operation]:
    return dict.fromkeys(names.split(), operation)


_ELEMENTS = {
    **_each("styles cssRules", readings.css),
    "snapshot": readings.snapshot,
    "scroll": inputs.scroll,
}
_ADDED: dict[str, dict[str, Operation]] = {
    "Page": {
        "snapshot": readings.snapshot,
        "scroll": inputs.scroll,
        "console": readings.console,
        "dialogs": readings.dialogs,
        "audit": readings.audit,
        "startVideo": captures.start_video,
        "stopVideo": captures.stop_video,
        "startTrace": captures.start_trace,
        "stopTrace": captures.stop_trace,
        "heap": heap.summarise,
        "lighthouse": lighthouse.audit,
        "logpoints": logpoints.replace,
        "emulate": navigation.emulate,
        **_each("newTab newContext", navigation.open_tab),
    },
    "Locator": _ELEMENTS,
    "ElementHandle": _each("$eval $$eval", scripts.evaluate_within),
    "Download": {"createReadStream": captures.read_download},
    "Browser": {"newContext": navigation.new_context, "newPage": navigation.new_page},
    "BrowserContext": {"newPage": navigation.new_page},
    "Route": {"fetch": fetching.fetch_route},
    "APIRequestContext": _each("get head post put patch delete fetch", fetching.fetch),
    "Clock": _each("install pauseAt setFixedTime setSystemTime", navigation.set_clock),
}
"""By class. They come before those below."""

_REPLACED: dict[str, Operation] = {
    **_each("evaluate evaluateAll", scripts.evaluate),
    "evaluateHandle": scripts.evaluate_handle,
    "waitForFunction": scripts.wait_for_function,
    "addInitScript": scripts.add_init_script,
    **_each("fill type pressSequentially insertText", inputs.enter_text),
    **_each("setInputFiles setFiles drop", inputs.upload),
    "dragTo": inputs.drag,
    "selectOption": inputs.select,
    **_each("goto reload goBack goForward", navigation.go),
    "waitForURL": navigation.wait_for_url,
    "setDefaultTimeout": navigation.set_patience,
    "setViewportSize": navigation.set_size,
    "emulateMedia": navigation.emulate_media,
    "close": navigation.close,
    **_each("$ $$ waitForSelector", readings.select),
    "requests": readings.requests,
    **_each("cookies storageState", readings.logins),
    **_each("screenshot pdf", captures.screenshot),
    **_each("saveAs path", captures.save_download),
    "connectToServer": fetching.connect_to_server,
}
"""For each class of Playwright's that has a method of the name."""

_SELECTING = ("$eval", "$$eval", "clear", "blur", "pressSequentially", "waitForNavigation")
_WAITING = ("waitForRequest", "waitForResponse")
_ALSO = {"Page": (*_SELECTING, *_WAITING), "Frame": _SELECTING}
_FOR_AN_ATTACHED_CONTEXT = {"cookies", "storageState", "addCookies", "newPage", "setDefaultTimeout"}


@cache
def surface() -> Json:
    """What the realm makes its classes from: by class and name, a role and its detail."""

    def of(kind: str) -> Json:
        names = [key.rpartition(".")[2] for key in WITHHELD if not re.match(r"\{|to[A-Z]", key)]
        may_be_asked = kind in ("Page", "BrowserContext", "Browser")
        refused = {name: withheld(kind, name) for name in names if may_be_asked}
        return {
            **{name: ["withheld", reason] for name, reason in refused.items() if reason},
            **{name: [member.role, member.gives] for name, member in members(kind).items()},
            **{name: ["call"] for name in (*_ADDED.get(kind, ()), *_ALSO.get(kind, ()))},
        }

    return {kind: of(kind) for kind in TYPES}


async def perform(act: Act, operation: Operation | None = None) -> Any:
    """Raises PageError."""
    name = act.call.method
    try:
        _spare_the_person(act)
        operation = operation or _ADDED.get(type_of(act.subject), {}).get(name)
        if not operation:
            operation = _REPLACED.get(name, _forward)
            _ = act.method
        result = await operation(act)
    except Error as error:
        hint = " Ids last until the page changes: take a new snapshot." * ("aria-ref" in str(error))
        raise PageError(f"{name}: {cause_of(error)}{hint}") from None
    except (TypeError, ValueError, LookupError, AttributeError, re.error) as error:
        message = f"{name} was given the wrong arguments ({error}). See describe(page)."
        raise PageError(message[:600], "TypeError") from None
    except OSError as error:
        raise PageError(f"{name} could not use {error.filename}: {error.strerror}.") from None
    member = members(type_of(act.subject)).get(name)
    is_void = not member or (member.gives == "None" and name != "finished")
    return UNDEFINED if result is None and is_void else result


async def _forward(act: Act) -> Any:
    result = act.method(**act.bound(act.method))
    return await result if inspect.isawaitable(result) else result


def _spare_the_person(act: Act) -> None:
    """The context of an attached browser also holds the person's own tabs and logins."""
    call, kept = act.call, act.app.browsers.kept
    if not act.app.setup.attach or not kept:
        return
    awaits_tab = call.method == "waitForEvent" and call.argument(0) == "page"
    is_harmless = call.method in _FOR_AN_ATTACHED_CONTEXT or awaits_tab
    clears = act.subject is kept.request and call.method in ("clearCookies", "dispose")
    if (
        clears
        or act.subject in (kept.clock, kept.credentials)
        or (act.subject is kept and not is_harmless)
    ):
        raise PageError(
            f"{call.method} is withheld with --attach: it would reach the person's own tabs. Call "
            "it on `page`, or in a context of your own: const tab = await page.newContext(url).",
            "TypeError",
        )
