"""`tabwire run` and `tabwire ask`."""

import asyncio
from argparse import Namespace
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from textwrap import indent
from typing import TYPE_CHECKING, Protocol

from .. import protocol as wire
from ..errors import CannotRunError, PageClosedError
from ..llm.reports import worded
from .extras import require
from .files import check_files
from .outcome import FAILED, WENT_WELL, note, printable

if TYPE_CHECKING:
    from .studio import HeadlessStudio

# With these, no other prompt would fare better.
_SET_UP_WRONGLY = ("noKey", "badKey", "noCredit", "badModel", "badUrl", "unreachable")


class Subject(Protocol):
    """The studio's page, or a driven app."""

    async def run(self, code: str) -> wire.Report: ...

    def ask(self, prompt: str) -> AsyncIterator[wire.Event]: ...


def run(options: Namespace) -> int:
    return _for_each(options, options.code, _run_snippet)


def ask(options: Namespace) -> int:
    if not all(prompt.strip() for prompt in options.prompts):
        raise CannotRunError("A prompt is empty. Say what the model should do.")
    return _for_each(options, options.prompts, _take_turn)


def _for_each(
    options: Namespace, texts: list[str], carry_out: Callable[[Subject, str], Awaitable[bool]]
) -> int:
    async def all_of(subject: Subject) -> bool:
        # Bytes that are not UTF-8 arrive from the command line as lone surrogates.
        results = [await carry_out(subject, text) for text in wire.well_formed(texts)]
        return all(results)

    async def in_app() -> bool:
        from .driven import driven_app

        async with driven_app(options) as app:
            return await all_of(app)

    if options.url:
        return _in_browser(options, in_app)
    return in_studio(options, lambda studio: all_of(studio.page))


def in_studio(
    options: Namespace,
    work: Callable[["HeadlessStudio"], Awaitable[bool]],
    *,
    saves_after_failure: bool = True,
) -> int:
    async def work_and_save() -> bool:
        from .studio import headless_studio

        async with headless_studio(options) as studio:
            went_well = await work(studio)
            if went_well or saves_after_failure:
                await studio.save(options)
        return went_well

    return _in_browser(options, work_and_save)


def _in_browser(options: Namespace, work: Callable[[], Coroutine[None, None, bool]]) -> int:
    check_files(options)
    require("playwright")
    try:
        return WENT_WELL if asyncio.run(work()) else FAILED
    except PageClosedError:
        raise CannotRunError(
            "The browser closed or crashed, perhaps for lack of memory. Try a smaller step."
        ) from None


async def _run_snippet(subject: Subject, code: str) -> bool:
    report = await subject.run(code)
    print(report.model_dump_json(), flush=True)
    return report.ok


async def _take_turn(subject: Subject, prompt: str) -> bool:
    said = ""
    async for event in subject.ask(prompt):
        match event:
            case wire.Responded():
                said = _text_of(event.entry)
            case wire.Run():
                note("\n".join(filter(None, [said, indent(event.code, "  > ")])))
                said = ""
            case wire.RunResult():
                note(f"  < {worded(event.report):.600}")
            case wire.CallRefused():
                note(f"  < {event.error}")
            case wire.Retry():
                note(f"{event.message} (Retrying in {event.seconds:g} s.)")
            case wire.TurnEnd():
                end = event

    if end.reason == "done":
        print(printable(said), flush=True)
    elif end.error and end.error.code in _SET_UP_WRONGLY:
        raise CannotRunError(printable(end.error.message))
    elif end.reason == "stepCap":
        note("tabwire: The turn reached the step cap. Ask for less, or raise TABWIRE_MAX_STEPS.")
    else:
        note(f"tabwire: {end.error.message if end.error else 'The turn was stopped.'}")
    return end.reason == "done"


def _text_of(response: wire.ResponseEntry) -> str:
    messages = [item for item in response.items if item.get("type") == "message"]
    parts = [part for message in messages for part in message.get("content") or []]
    return "\n\n".join(str(p["text"]) for p in parts if isinstance(p, dict) and p.get("text"))
