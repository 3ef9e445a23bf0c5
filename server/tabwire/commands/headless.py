"""`tabwire run` and `tabwire ask`."""

import asyncio
import sys
import warnings
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import indent

from .. import protocol as wire
from ..errors import CannotRunError, PageClosedError, printable
from ..extras import require
from ..llm.reports import worded
from ..maps.errors import CRASHED, MapError, MapWarning
from ..maps.map import Map
from ..maps.turns import answer_of, text_of
from .files import check_files, distinct, targets_of
from .options import model_settings
from .outcome import FAILED, WENT_WELL, note

# With these, no other prompt would fare better. Without a code, the map itself has failed.
_SET_UP_WRONGLY = ("", "noKey", "badKey", "noCredit", "badModel", "badUrl", "unreachable")


def run(options: Namespace) -> int:
    if options.url:
        return _in_app(options, options.code)
    with map_for(options) as m:
        results = [_print_report(_report_of(m, code)) for code in options.code]
        save(m, options)
    return WENT_WELL if all(results) else FAILED


def ask(options: Namespace) -> int:
    if not all(prompt.strip() for prompt in options.prompts):
        raise CannotRunError("A prompt is empty. Say what the model should do.")
    if options.url:
        return _in_app(options, options.prompts)
    results: list[bool] = []
    with map_for(options) as m:
        for prompt in options.prompts:
            with _outcome_in(results):
                print(printable(m.ask(prompt, on_event=_Narrator())), flush=True)
        save(m, options)
    return WENT_WELL if all(results) else FAILED


@contextmanager
def map_for(options: Namespace) -> Iterator[Map]:
    """With its files open. Its warnings are the command's notes."""
    check_files(options)
    with (
        warnings.catch_warnings(action="always", category=MapWarning),
        Map(
            timeout=options.timeout,
            allow_hosts=options.allow_host,
            progress=sys.stderr.isatty(),
            **model_settings(options),
        ) as m,
    ):
        warnings.showwarning = lambda message, *_, **__: note(str(message))
        for path in distinct(options.open):
            m.add(path)
        yield m


def save(m: Map, options: Namespace, name: str = "{name}") -> None:
    page = {"page": options.page_size}
    settings = {
        "png": options.png_size,
        "svg": page,
        "pdf": page,
        "style": {"url": options.style_url},
    }
    for kind, target in targets_of(options).items():
        path = str(target).replace("{name}", name)
        note(*(f"Wrote {file}" for file in m.save(path, format=kind, **settings.get(kind) or {})))


def _in_app(options: Namespace, texts: list[str]) -> int:
    check_files(options)
    require("playwright")
    from .driven import driven_app

    results: list[bool] = []

    async def work() -> None:
        async with driven_app(options) as app:
            # Bytes that are not UTF-8 arrive from the command line as lone surrogates.
            for text in wire.well_formed(texts):
                if options.command == "run":
                    results.append(_print_report(await app.run(text)))
                    continue
                with _outcome_in(results):
                    print(printable(await answer_of(app.ask(text), _Narrator())), flush=True)

    try:
        asyncio.run(work())
    except PageClosedError:
        raise CannotRunError(CRASHED) from None
    return WENT_WELL if all(results) else FAILED


def _report_of(m: Map, code: str) -> wire.Report:
    try:
        # The report has its problems.
        with warnings.catch_warnings(action="ignore", category=MapWarning):
            return m.run(code)
    except MapError as error:
        if not error.report:
            raise
        return error.report


def _print_report(report: wire.Report) -> bool:
    print(report.model_dump_json(), flush=True)
    return report.ok


@contextmanager
def _outcome_in(results: list[bool]) -> Iterator[None]:
    """Of a turn. The command goes on after one that has failed."""
    try:
        yield
        results.append(True)
    except MapError as error:
        if error.code in _SET_UP_WRONGLY:
            raise CannotRunError(error.for_commands) from None
        note(f"tabwire: {error}")
        results.append(False)


class _Narrator:
    """Tells of a turn's code and its results."""

    _said = ""

    def __call__(self, event: wire.Event) -> None:
        match event:
            case wire.Responded():
                self._said = text_of(event.entry)
            case wire.Run():
                note("\n".join(filter(None, [self._said, indent(event.code, "  > ")])))
                self._said = ""
            case wire.RunResult():
                note(f"  < {worded(event.report):.600}")
            case wire.CallRefused():
                note(f"  < {event.error}")
            case wire.Retry():
                note(f"{event.message} (Retrying in {event.seconds:g} s.)")
