"""Takes each claim to a fresh visit of the app, and gathers the evidence."""

import asyncio
import json
from collections.abc import Callable
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from urllib.parse import urljoin, urlsplit

from playwright.async_api import Error

from ..browser.driver.calls.errors import PageError
from ..browser.driver.conversation import Conversation
from ..browser.driver.driver import Driver
from ..browser.driver.methods.captures import redacted_trace
from ..browser.driver.session.app import App
from ..browser.driver.session.browsers import Browsers
from ..browser.driver.session.logins import copy_logins
from ..browser.driver.session.setup import Setup
from ..browser.redaction import Redactor
from ..browser.traces import TraceError
from ..errors import CannotRunError, PageClosedError
from ..llm.model import Model
from ..protocol import Responded, Run, RunError, RunResult, TurnEnd
from .claims import Claim
from .origins import DOWN, origin, reach
from .recording.driver import RecordingDriver
from .recording.places import Places, page_of
from .recording.untouched_copy import UntouchedCopy
from .steps import Step
from .verdict import Commit, Result, Verdict, Verification, decide, with_mocks

_SENTENCE, _AS_LOADED = (
    Path(__file__).with_name(name).read_text(encoding="utf-8").strip()
    for name in ("sentence.txt", "as_loaded.txt")
)
_COMMIT_IN_PAGE = "document.querySelector('meta[name=commit-sha]')?.content"
_QUIET_SECONDS = 0.15
_PICTURE_MS = 5000


class BlockedError(Exception):
    """Stops one check."""


@dataclass
class Verifier:
    browsers: Browsers
    setup: Setup
    redactor: Redactor
    model: Model | None
    max_tokens: int
    max_seconds: float
    verification: Verification

    async def verify(self, claims: list[Claim], tell: Callable[[Result], None]) -> None:
        """Adds a result for each claim that it reaches. Raises CannotRunError to stop all."""
        if kept := self.browsers.kept:
            # Each visit gets the logins, but sees nothing of another visit and leaves nothing.
            logins = await copy_logins(kept, self.setup.url)
            options = {**self.browsers.options, "storage_state": logins}
            self.browsers = replace(self.browsers, options=options)
        deadline = asyncio.get_running_loop().time() + self.max_seconds
        for claim in claims:
            result = Result(claim, Verdict("blocked"))
            self.verification.results.append(result)
            if reason := self._why_not(claim):
                result.verdict = Verdict("not tested", reason)
            else:
                await self._test(result, deadline)
            tell(result)

    def _why_not(self, claim: Claim) -> str | None:
        if claim.skip or claim.script or self.model:
            return claim.skip
        return "A sentence needs a model, which reads the page. Allow that with --allow-model."

    async def _test(self, result: Result, deadline: float) -> None:
        began = monotonic()
        try:
            async with AsyncExitStack() as stack, asyncio.timeout_at(deadline):
                result.verdict = await self._execute(result, stack)
        except BlockedError as error:
            result.verdict = Verdict("blocked", str(error))
        except TimeoutError:
            message = f"The budget of {self.max_seconds:g} s is spent. Raise --max-seconds."
            raise CannotRunError(message) from None
        except (PageClosedError, Error):
            raise CannotRunError("The browser closed or crashed. Try again.") from None
        finally:
            result.seconds = round(monotonic() - began, 2)

    async def _execute(self, result: Result, stack: AsyncExitStack) -> Verdict:
        claim = result.claim
        # The copy loads before any input, or it would show what that has saved on the server.
        app, places = await self._visit(claim, stack)
        if claim.setup.strip():
            result.setup_steps = []
            await self._set_up(app, places, claim, stack, result.setup_steps)
            result.setup_code = claim.setup.strip()
        untouched = None
        if not claim.as_loaded:
            loaded = monotonic()
            copy, copy_places = await self._visit(claim, stack)
            if claim.setup.strip():
                await self._set_up(copy, copy_places, claim, stack, [])
            untouched = UntouchedCopy(app, copy, lag=monotonic() - loaded)
        await self._note_commit(app)
        await app.settle(_QUIET_SECONDS)

        driver = RecordingDriver(app, places, untouched)
        driver.follows_scripts = any(step.kind == "script" for step in result.setup_steps or ())
        result.steps = driver.steps
        stack.push_async_callback(driver.close)
        await app.tabs[0].context.tracing.start(title=claim.text, screenshots=True)
        app.trace_copies = []
        stack.push_async_callback(self._gather, app, result)

        error: RunError | None = None
        if claim.script:
            report = await driver.run(claim.script)
            result.problems, error = report.problems, report.error
        elif self.model:
            await self._ask(self.model, driver, result)
        return with_mocks(decide(claim, driver.steps, error, self.verification.commit), app.mocks)

    async def _visit(self, claim: Claim, stack: AsyncExitStack) -> tuple[App, Places]:
        app = App(self.browsers, self.setup, self.redactor, urljoin(self.setup.url, claim.path))
        stack.push_async_callback(app.close)
        failure = None
        try:
            await app.open()
        except CannotRunError as error:
            failure = str(error).removesuffix(" Start the app, or check --url.")
        status = next(reversed(app.log.statuses.values()), 0) if failure else 0
        status = app.first_response.status if app.first_response else status
        if failure or status in DOWN:
            # One page that will not load stops the others only if the app itself is gone.
            await asyncio.to_thread(reach, self.setup.url, self.redactor)
            raise BlockedError(f"{app.url} answered {status}." if status >= 400 else failure)
        return app, Places(app)

    async def _set_up(
        self, app: App, places: Places, claim: Claim, stack: AsyncExitStack, steps: list[Step]
    ) -> None:
        async def has_left_path() -> bool:
            # An app may send a visitor on from script, after it has loaded.
            await app.settle(_QUIET_SECONDS)
            here, query = app.tabs[0].url, urlsplit(app.url).query
            has_lost_query = query not in urlsplit(here).query
            return bool(claim.path) and (page_of(here) != page_of(app.url) or has_lost_query)

        was_sent_away = await has_left_path()
        driver = RecordingDriver(app, places, None)
        driver.steps, app.may_set_state = steps, True
        # It stays, to answer for the routes that the setup makes.
        stack.push_async_callback(driver.close)
        report = await driver.run(claim.setup)
        if report.ok and await has_left_path():
            places.ask(0, app.url)
            if was_sent_away or places.has_navigated:
                report = await driver.run(f"await page.goto({json.dumps(app.url)})")
        places.seen_elsewhere, app.fetched = "", []
        app.watches_scripts = app.may_set_state = False
        # The script may leave the page where the setup's secrets can be found.
        await app.learn_secrets()
        if report.error:
            raise BlockedError(f"The setup failed: {report.error.message}")

    async def _note_commit(self, app: App) -> None:
        known = self.verification.commit
        first, tab, found = app.first_response, app.tabs[0], None
        if first and origin(first.url) == origin(app.url):
            found = first.headers.get("x-commit-sha")
        if not found and origin(tab.url) == origin(app.url):
            with suppress(Error):
                found = await tab.evaluate(_COMMIT_IN_PAGE)
        # One page from another commit is enough to put the rest in doubt.
        if found and known.status != "mismatched":
            self.verification.commit = Commit(known.expected, str(found).strip()[:64])

    async def _ask(self, model: Model, driver: Driver, result: Result) -> None:
        instructions = f"{_SENTENCE}\n\n{_AS_LOADED}" if result.claim.as_loaded else _SENTENCE
        self._assert_tokens_left()
        async with aclosing(
            Conversation(driver, model, instructions).ask(result.claim.text)
        ) as turn:
            async for event in turn:
                match event:
                    case Responded(entry=entry) if entry.usage:
                        result.tokens += entry.usage.input_tokens + entry.usage.output_tokens
                        self._assert_tokens_left()
                    case Run():
                        code = event.code
                    case RunResult():
                        result.runs += [code] if event.report.ok else []
                        result.problems += event.report.problems
                    case TurnEnd(reason="stepCap"):
                        steps = model.limits.max_steps
                        raise BlockedError(
                            f"The budget of {steps} steps is spent. Raise --max-steps."
                        )
                    case TurnEnd(error=failure) if failure:
                        raise BlockedError(f"The model failed: {failure.message}")

    def _assert_tokens_left(self) -> None:
        if sum(result.tokens for result in self.verification.results) > self.max_tokens:
            raise BlockedError(
                f"The budget of {self.max_tokens} tokens is spent. Raise --max-tokens."
            )

    async def _gather(self, app: App, result: Result) -> None:
        with suppress(Error, PageError):
            result.picture = await app.tab(0).screenshot(type="jpeg", timeout=_PICTURE_MS)
        await app.learn_secrets()
        result.console, result.network = app.log.messages(), list(app.log.requests)
        try:
            result.trace = await redacted_trace(app, app.tabs[0].context.tracing.stop)
            for file in app.trace_copies or ():
                file.write_bytes(result.trace)
        except (Error, TraceError) as error:
            cause = str(error if isinstance(error, TraceError) else TraceError(error))
            result.problems = [*result.problems, cause]
            if result.verdict.outcome == "passed":
                result.verdict = Verdict("blocked", cause)
