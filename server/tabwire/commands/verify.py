"""`tabwire verify`. Importing this needs Playwright."""

import asyncio
from argparse import Namespace
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..browser.driver.session.browsers import open_browsers
from ..browser.driver.session.setup import Setup
from ..browser.redaction import Redactor
from ..errors import CannotRunError, printable
from ..hosting.limits import Limits
from ..maps.paths import read_text
from ..verify import claims, evidence, formats
from ..verify.project import Project
from ..verify.saved_scripts import as_script
from ..verify.suite import verify_suite
from ..verify.verdict import Commit, Result, Verification
from ..verify.verifier import Verifier
from .driven import model_for, setup_of
from .files import check_files
from .outcome import CANNOT_RUN, FAILED, WENT_WELL, note


def verify(options: Namespace) -> int:
    project = Project.at(options.suite) if options.suite else None
    wanted = (
        [claims.Claim(f"The tests in {options.suite}", script="-")]
        if project
        else _read(options.checks)
    )
    check_files(options)
    options.out = options.out or Path("tabwire-evidence")
    setup, redactor = setup_of(options), Redactor()
    verification = Verification(setup.url, commit=Commit(options.commit, options.app_commit))
    try:
        options.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(error) from None

    try:
        if project:
            _verify_suite(options, project, redactor, verification)
        else:
            asyncio.run(_verify(options, setup, redactor, wanted, verification))
    except CannotRunError as error:
        verification.stop(str(error), wanted)

    try:
        report = evidence.write(verification, redactor, options.out)
        if options.save_scripts:
            _save_scripts(verification.results, redactor, options.save_scripts)
    except OSError as error:
        raise _unwritable(error) from None
    if report["blocked"]:
        print(printable(f"blocked     {report['blocked']}"))
    print(printable(formats.summary(report)), flush=True)
    note(f"Wrote {options.out / 'report.html'}, report.md, report.json and junit.xml")
    if verification.outcome == "passed":
        return WENT_WELL
    return CANNOT_RUN if verification.blocked and verification.outcome != "failed" else FAILED


async def _verify(
    options: Namespace,
    setup: Setup,
    redactor: Redactor,
    wanted: list[claims.Claim],
    verification: Verification,
) -> None:
    async with AsyncExitStack() as stack:
        model = None
        if options.allow_model and any(not (claim.script or claim.skip) for claim in wanted):
            limits = Limits(max_steps=options.max_steps) if options.max_steps else Limits()
            model = await stack.enter_async_context(model_for(options, limits))
        browsers = await stack.enter_async_context(open_browsers(setup))
        budgets = (options.max_tokens, options.max_seconds)
        verifier = Verifier(browsers, setup, redactor, model, *budgets, verification)
        await verifier.verify(wanted, partial(_tell, redactor))


def _verify_suite(
    options: Namespace, project: Project, redactor: Redactor, verification: Verification
) -> None:
    more = [f"--timeout={max(1, round(options.timeout * 1000))}"] if options.timeout else []
    more += ["--headed"] if options.headed else []
    try:
        verify_suite(project, verification, redactor, options.max_seconds, more)
    finally:
        for result in verification.results:
            _tell(redactor, result)


def _tell(redactor: Redactor, result: Result) -> None:
    claim, verdict = result.claim, result.verdict
    title = formats.marked(claim.text, as_loaded=claim.as_loaded, mocked=verdict.is_mocked)
    text = f"{verdict.outcome:<12}{title}"
    if verdict.reason:
        text += f"\n{'':<12}{verdict.reason}"
    print(printable(redactor.text(text)), flush=True)


def _read(path: Path) -> list[claims.Claim]:
    try:
        return claims.parse(read_text(path))
    except claims.MalformedError as error:
        raise CannotRunError(f"{path}, line {error.line}: {error}") from None


def _save_scripts(results: list[Result], redactor: Redactor, target: Path) -> None:
    """The whole file again, so that it can take the place of the first.

    A redacted script would not run, so one is saved only if it adds no secret to the file.
    """
    saved = [result.claim for result in results]
    given = claims.written(saved)
    for index, result in enumerate(results):
        if result.verdict.outcome == "passed" and not result.claim.script:
            script = as_script(result.steps, result.runs)
            if all(secret in given for secret in redactor.known_in(script)):
                saved[index] = replace(result.claim, script=script)
            else:
                note(
                    f"The check at line {result.claim.line} stays a sentence, since its steps hold "
                    "a password or a token. To save them, write that in the sentence or in setup."
                )
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(claims.written(saved), encoding="utf-8")
    note(f"Wrote {target}")


def _unwritable(error: OSError) -> CannotRunError:
    return CannotRunError(f"Cannot write {error.filename}: {error.strerror}. Choose another place.")
