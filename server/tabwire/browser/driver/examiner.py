"""Makes a finding of each `check` and `expect`, and puts the same to the untouched copy."""

import asyncio
from contextlib import suppress

from .acts import Act
from .api import type_of
from .app import App
from .assertions import mismatch
from .checks import Observer, examine
from .errors import PageError
from .operations import perform
from .page_calls import Json, Script
from .realm import Realm, RealmLostError
from .record import Action, Finding
from .untouched import Untouched


class Examiner:
    def __init__(self, app: App, realm: Realm, untouched: Untouched | None) -> None:
        self._observer = Observer(app)
        self._realm = realm
        self._untouched = untouched
        self._checking = asyncio.Lock()

    async def close(self) -> None:
        await self._observer.realm.close()
        if self._untouched:
            await self._untouched.observer.realm.close()

    async def find(self, act: Act, step: Action) -> Finding:
        """Raises PageError where the call itself is at fault."""
        if act.call.method == "assert":
            finding = await self._check(act, step)
        elif act.call.method == "expect":
            finding = await self._expect(act)
        else:
            finding = await self._expected(act)
        is_chance = self._untouched and self._untouched.is_chance(act.call)
        if finding.held and finding.held_untouched is False and is_chance:
            finding.held_untouched = None
        return finding

    async def _check(self, act: Act, step: Action) -> Finding:
        untouched = self._untouched

        async def catch_up() -> None:
            if untouched:
                await untouched.catch_up()

        # Checks share the pages that evaluate them, so those that come together take turns.
        async with self._checking:
            self._observer.touched = step.touched
            copy = untouched.observer if untouched else None
            finding = await examine(
                act.call, self._observer, copy, scope_now=self._scope_now, catch_up=catch_up
            )
        is_derived = Script.model_validate(act.call.argument(1)).derived
        if is_derived and (not finding.reads_page or finding.held_untouched is None):
            finding.reads_page = True
            finding.held_untouched = await untouched.would_pass([], None) if untouched else None
        return finding

    async def _scope_now(self, script: Script) -> Json:
        """A listener may have added to what the function closes over."""
        with suppress(RealmLostError, PageError):
            scope = await self._realm.ask("scopeOf", script.callback)
            if isinstance(scope, dict) and scope.keys() == script.scope.keys():
                return scope
        return script.scope

    async def _expect(self, act: Act) -> Finding:
        async def seen_instead(act: Act) -> str:
            return await mismatch(act) or ""

        untouched = self._untouched
        seen = await perform(act, seen_instead)
        held_untouched = None
        if untouched and type_of(act.subject) != "APIResponse":
            held_untouched = await untouched.holds(act)
            if not seen and held_untouched is False:
                await untouched.catch_up()
                held_untouched = await untouched.holds(act)
        code = act.call.written(act.app.handles.spell).removeprefix("await ")
        label = str(act.call.args[0].get("message") or code)[:200]
        return Finding(label, code, not seen, seen or "as expected", True, held_untouched)

    async def _expected(self, act: Act) -> Finding:
        """Of a value that the run holds. Whether it held is the run's word, but what that proves is
        decided by this side's own readings."""
        said = act.call.args[0]
        held, reads_page = bool(said["held"]), bool(said["derived"])
        held_untouched = None
        if self._untouched and held and reads_page:
            received = act.revived(said["received"])
            held_untouched = await self._untouched.would_pass(received, act.value(1))
        label, code = str(said.get("message") or said["code"])[:200], str(said["code"])
        return Finding(label, code, held, str(said["seen"])[:500], reads_page, held_untouched)
