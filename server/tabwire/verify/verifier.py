"""Takes each claim to a fresh visit of the app, and gathers the evidence."""

import asyncio
import json
import tempfile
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
from ..browser.driver.session.app import App
from ..browser.driver.session.browsers import Browsers
from ..browser.driver.session.logins import copy_logins
from ..browser.driver.session.setup import Setup
from ..browser.redaction import Redactor
from ..errors import CannotRunError, PageClosedError
from ..llm.model import Model
from ..protocol import Responded, Run, RunError, RunResult, TurnEnd
from .claims import Claim
from .recording.driver import RecordingDriver
from .recording.untouched_copy import UntouchedCopy
from .traces import Trace, TraceError
from .verdict import DOWN, Commit, Result, Verdict, Verification, decide, with_mocks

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
        app = await self._visit(claim, stack)
        untouched = None
        if not claim.as_loaded:
            loaded = monotonic()
            untouched = UntouchedCopy(
                app, await self._visit(claim, stack), lag=monotonic() - loaded
            )
        await self._note_commit(app)
        await app.settle(_QUIET_SECONDS)

        driver = RecordingDriver(app, untouched)
        result.steps = driver.steps
        stack.push_async_callback(driver.close)
        await app.tabs[0].context.tracing.start(title=claim.text, screenshots=True)
        stack.push_async_callback(self._gather, app, result)

        error: RunError | None = None
        if claim.script:
            report = await driver.run(claim.script)
            result.problems, error = report.problems, report.error
        elif self.model:
            await self._ask(self.model, driver, result)
        return with_mocks(decide(claim, driver.steps, error, self.verification.commit), app.mocks)

    async def _visit(self, claim: Claim, stack: AsyncExitStack) -> App:
        app = App(self.browsers, self.setup, self.redactor, urljoin(self.setup.url, claim.path))
        stack.push_async_callback(app.close)
        await app.open()
        if app.first_response and (status := app.first_response.status) in DOWN:
            raise CannotRunError(f"{app.url} answered {status}. Start the app, or check --url.")
        if claim.setup.strip():
            await self._set_up(app, claim, stack)
        return app

    async def _set_up(self, app: App, claim: Claim, stack: AsyncExitStack) -> None:
        def is_elsewhere() -> bool:
            return _path_of(app.tabs[0].url) != _path_of(app.url)

        # An app may send a visitor to its login page from script, after it has loaded.
        await app.settle(_QUIET_SECONDS)
        was_sent_away = bool(claim.path) and is_elsewhere()
        driver = Driver(app)
        # It stays, to answer for the routes that the setup makes.
        stack.push_async_callback(driver.close)
        report = await driver.run(claim.setup)
        if report.ok and was_sent_away and is_elsewhere():
            report = await driver.run(f"await page.goto({json.dumps(app.url)})")
        if report.error:
            raise BlockedError(f"The setup failed: {report.error.message}")

    async def _note_commit(self, app: App) -> None:
        known = self.verification.commit
        found = app.first_response and app.first_response.headers.get("x-commit-sha")
        with suppress(Error, PageError):
            found = found or await app.tab(0).evaluate(_COMMIT_IN_PAGE)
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
            with tempfile.TemporaryDirectory() as folder:
                await app.tabs[0].context.tracing.stop(path=Path(folder, "trace.zip"))
                trace = Trace(Path(folder, "trace.zip"), self.redactor)
                result.trace = trace.redacted()
        except (Error, TraceError) as error:
            cause = str(error if isinstance(error, TraceError) else TraceError(error))
            result.problems = [*result.problems, cause]
            if result.verdict.outcome == "passed":
                result.verdict = Verdict("blocked", cause)


def _path_of(url: str) -> tuple[str, str]:
    """Some apps keep their path after the #."""
    address = urlsplit(url)
    return address.path.rstrip("/"), address.fragment
