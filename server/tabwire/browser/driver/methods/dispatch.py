"""Carries out a call: by Playwright's own method, unless Tabwire has an operation of that name."""

import inspect
import re
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Any

from playwright.async_api import Error

from ..calls.api import TYPES, WITHHELD, members, type_of, withheld
from ..calls.errors import PageError, cause_of
from ..calls.handles import UNDEFINED
from ..calls.page_call import Json, PageCall
from ..sandbox.realm import Host
from ..session.app import App
from . import (
    captures,
    css,
    heap,
    inputs,
    lighthouse,
    logpoints,
    navigation,
    readings,
    requests,
    scripts,
)
from .action import Action

PAGE_DOCS = Path(__file__).with_name("page.txt").read_text(encoding="utf-8").strip()
_STALE_ID = " Ids last until the page changes: take a new snapshot."

Operation = Callable[[Action], Awaitable[Any]]


def _each(names: str, operation: Operation) -> dict[str, Operation]:
    return dict.fromkeys(names.split(), operation)


_SHARED = {"snapshot": readings.snapshot, "scroll": inputs.scroll}
_ADDED: dict[str, dict[str, Operation]] = {
    "Page": {
        **_SHARED,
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
    "Locator": {**_SHARED, "styles": css.styles, "cssRules": css.rules},
    "Tracing": _each("start startChunk stop stopChunk", captures.tracing),
    "ElementHandle": _each("$eval $$eval", scripts.evaluate_within),
    "Download": {"createReadStream": captures.read_download},
    "Browser": {"newContext": navigation.new_context, "newPage": navigation.new_page},
    "BrowserContext": {"newPage": navigation.new_page},
    "Route": {"fetch": requests.fetch_route},
    "APIRequestContext": _each("get head post put patch delete fetch", requests.fetch),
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
    "goto": navigation.goto,
    "waitForURL": navigation.wait_for_url,
    "setDefaultTimeout": navigation.set_timeout,
    "setViewportSize": navigation.set_size,
    "emulateMedia": navigation.emulate_media,
    "close": navigation.close,
    **_each("$ $$ waitForSelector", readings.select),
    "requests": readings.requests,
    **_each("cookies storageState", readings.logins),
    **_each("screenshot pdf", captures.screenshot),
    **_each("saveAs path", captures.save_download),
    "setStorageState": navigation.set_storage_state,
    "connectToServer": requests.connect_to_server,
}
"""For each class of Playwright's that has a method of the name."""

_SELECTING = ("$eval", "$$eval", "clear", "blur", "pressSequentially", "waitForNavigation")
_WAITING = ("waitForRequest", "waitForResponse")
_ALSO = {"Page": (*_SELECTING, *_WAITING), "Frame": _SELECTING}
_FOR_AN_ATTACHED_CONTEXT = {"cookies", "storageState", "addCookies", "newPage", "setDefaultTimeout"}


def host_for(
    app: App, handle: Callable[[PageCall], Awaitable[Any]], outlasts_run: Callable[[PageCall], bool]
) -> Host:
    start = [PAGE_DOCS, _surface(), app.browsers.devices]
    return Host(start, handle, outlasts_run, app.handles.packed)


@cache
def _surface() -> Json:
    """What the realm makes its classes from: by class and name, a role and its detail."""

    def of(kind: str) -> Json:
        names = [key.rpartition(".")[2] for key in WITHHELD if not re.match(r"\{|to[A-Z]", key)]
        may_be_asked = kind in ("Page", "BrowserContext", "Browser", "Tracing")
        refused = {name: withheld(kind, name) for name in names if may_be_asked}
        return {
            **{name: ["withheld", reason] for name, reason in refused.items() if reason},
            **{name: [member.role, member.gives] for name, member in members(kind).items()},
            **{name: ["call"] for name in (*_ADDED.get(kind, ()), *_ALSO.get(kind, ()))},
        }

    return {kind: of(kind) for kind in TYPES}


async def perform(action: Action, operation: Operation | None = None) -> Any:
    """Raises PageError."""
    name = action.call.method
    try:
        _protect_attached_context(action)
        operation = operation or _ADDED.get(type_of(action.subject), {}).get(name)
        if not operation:
            operation = _REPLACED.get(name, _forward)
            _ = action.method
        result = await operation(action)
    except Error as error:
        hint = _STALE_ID if "aria-ref" in str(error) else ""
        raise PageError(f"{name}: {cause_of(error)}{hint}") from None
    except (TypeError, ValueError, LookupError, AttributeError, re.error) as error:
        message = f"{name} was given the wrong arguments ({error}). See describe(page)."
        raise PageError(message[:600], "TypeError") from None
    except OSError as error:
        raise PageError(f"{name} could not use {error.filename}: {error.strerror}.") from None
    member = members(type_of(action.subject)).get(name)
    is_void = not member or (member.gives == "None" and name != "finished")
    return UNDEFINED if result is None and is_void else result


async def _forward(action: Action) -> Any:
    result = action.method(**action.options())
    return await result if inspect.isawaitable(result) else result


def _protect_attached_context(action: Action) -> None:
    """The context of an attached browser also holds the person's own tabs and logins."""
    call, kept = action.call, action.app.browsers.kept
    if not action.app.setup.attach or not kept:
        return
    awaits_tab = call.method == "waitForEvent" and call.argument(0) == "page"
    is_harmless = call.method in _FOR_AN_ATTACHED_CONTEXT or awaits_tab
    clears = action.subject is kept.request and call.method in ("clearCookies", "dispose")
    is_shared = action.subject in (kept.clock, kept.credentials, kept.tracing)
    if clears or is_shared or (action.subject is kept and not is_harmless):
        raise PageError(
            f"{call.method} is withheld with --attach: it would reach the person's own tabs. Call "
            "it on `page`, or in a context of your own: const tab = await page.newContext(url).",
            "TypeError",
        )
