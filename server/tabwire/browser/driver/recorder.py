"""Keeps the steps of a verification, and has the untouched copy keep pace with them."""

import asyncio
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Error

from .acts import Act
from .app import App
from .errors import PageError
from .kinds import Kind, subject_type
from .page_calls import tagged
from .record import Action
from .untouched import Untouched

_OWN_CODE = ("document", "script", "stylesheet")
_TAKES_A_SCRIPT = ("assert", "evaluate", "evaluateAll", "waitForFunction")


class Recorder:
    def __init__(self, app: App, untouched: Untouched | None) -> None:
        self.steps: list[Action] = []
        self._app = app
        self._untouched = untouched
        self._has_acted = False
        app.watches_scripts = True

    async def begin(self, act: Act, kind: Kind, step: Action) -> None:
        call = act.call
        # A script takes its place as it starts, or one that lingers could act under a later check.
        if kind in ("script", "set") or call.method == "expected":
            self.steps.append(step)
        if kind == "set":
            step.kind, step.touched = "script", [f"{call.method}()"]
        if kind == "input" and self._untouched:
            self._untouched.note_input()
        step.code = (await act.lasting()).written(self._app.handles.spell)
        handles = [found.get("handle") for found in tagged([call.reference, call.args], "$chain")]
        step.repeats = all(
            self._app.handles.path_to(self._app.handles.get(n)) for n in handles if n
        ) and (call.method in _TAKES_A_SCRIPT or not any(tagged(call.args, "$source")))

    async def follow(self, act: Act, kind: Kind, step: Action, result: Any) -> None:
        """After the call, whether or not it worked."""
        untouched, task = self._untouched, asyncio.current_task()
        if not untouched or (task and task.cancelling()):
            return
        method, worked = act.call.method, step.error is None
        on_copy = await untouched.repeat(act, result) if kind in ("arrange", "script") else None
        if not worked:
            return
        if kind == "revisit":
            await untouched.revisit(act)
        elif kind == "input":
            follows_input, self._has_acted = self._has_acted, True
            step.responded = follows_input and await untouched.misses_target(act)
        elif kind == "wait" or method == "waitForFunction":
            step.responded = await untouched.misses_wait(act, result)
        elif kind in ("read", "script"):
            await untouched.compare(act, result, on_copy)
        untouched.is_proven |= step.responded

    async def note_finding(self, step: Action) -> None:
        finding, untouched = step.finding, self._untouched
        assert finding
        if untouched and not finding.held:
            untouched.is_proven = False
        elif untouched and untouched.has_input and finding.reads_page:
            untouched.is_proven |= finding.held_untouched is False
        # Assertions about values come in rows, with the page as it was.
        if step.code.startswith("await ") or not finding.held:
            with suppress(Error, PageError):
                step.picture = await self._app.tab(0).screenshot(type="jpeg", caret="initial")

    def end(self, step: Action) -> None:
        if not any(step is other for other in reversed(self.steps)):
            self.steps.append(step)

    def note_answer(self, act: Act) -> None:
        if subject_type(act) != "Route" or act.call.method == "fetch":
            return
        if self._untouched:
            self._untouched.replays.note(act)
        request = act.subject.request
        is_own = urlsplit(request.url)[:2] == urlsplit(self._app.url)[:2]
        replaces = act.call.method == "fulfill" or "url" in (act.call.argument(0) or ())
        if replaces and is_own and request.resource_type in _OWN_CODE:
            code = f"await route.{act.call.method}(…) // for {request.url[:200]}"
            self.steps.append(Action("script", code, touched=["the app's own code"]))
