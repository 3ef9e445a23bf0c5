"""`tabwire run` and `tabwire ask`."""

import asyncio
import os
from argparse import Namespace
from collections.abc import AsyncIterator, Awaitable, Callable
from textwrap import indent
from typing import Protocol

from ..channel import PageClosedError
from ..link import Event
from ..protocol import (
    CallRefused,
    Report,
    Responded,
    ResponseEntry,
    Retry,
    Run,
    RunResult,
    TurnEnd,
    well_formed,
)
from ..reports import worded
from .extras import require
from .outcome import FAILED, WENT_WELL, CannotRunError, note, printable
from .studio import HeadlessStudio, headless_studio

# With these, no other prompt would fare better.
_SET_UP_WRONGLY = ("noKey", "badKey", "noCredit", "badModel", "badUrl", "unreachable")


class Page(Protocol):
    """The studio's page, or a driven app."""

    async def run(self, code: str) -> Report: ...

    def ask(self, prompt: str) -> AsyncIterator[Event]: ...


def run(options: Namespace) -> int:
    return _for_each(options, options.code, _run_snippet)


def ask(options: Namespace) -> int:
    if not all(prompt.strip() for prompt in options.prompts):
        raise CannotRunError("A prompt is empty. Say what the model should do.")
    return _for_each(options, options.prompts, _take_turn)


def _for_each(
    options: Namespace, texts: list[str], carry_out: Callable[[Page, str], Awaitable[bool]]
) -> int:
    # Bytes that are not UTF-8 arrive from the command line as lone surrogates.
    texts = well_formed(texts)
    if options.url:
        require("playwright")
        from .driven import for_each

        return for_each(options, texts, carry_out)

    async def work(studio: HeadlessStudio) -> bool:
        results = [await carry_out(studio.page, text) for text in texts]
        return all(results)

    return in_studio(options, work)


def in_studio(
    options: Namespace,
    work: Callable[[HeadlessStudio], Awaitable[bool]],
    *,
    saves_after_failure: bool = True,
) -> int:
    async def work_and_save() -> int:
        async with headless_studio(options) as studio:
            went_well = await work(studio)
            if went_well or saves_after_failure:
                if options.png:
                    await studio.save_png(options.png, options.png_size)
                if options.save_style:
                    await studio.save_style(options.save_style, options.style_url)
                if options.html:
                    await studio.save_page(options.html)
        return WENT_WELL if went_well else FAILED

    check_files(options)
    try:
        return asyncio.run(work_and_save())
    except PageClosedError:
        raise CannotRunError(
            "The browser closed or crashed, perhaps for lack of memory. Try a smaller step."
        ) from None


def check_files(options: Namespace) -> None:
    """Before a browser starts or a token is spent."""
    for file in options.open:
        if not file.is_file() or not os.access(file, os.R_OK):
            raise CannotRunError(f"Cannot open {file}: it is not a readable file. Check the path.")
    for target in filter(None, (options.png, options.save_style, options.html)):
        folder = next(parent for parent in (target / "_").absolute().parents if parent.exists())
        if target.is_dir() or not os.access(folder, os.W_OK):
            raise CannotRunError(f"Cannot write {target}. Name a file in a writable folder.")


async def _run_snippet(page: Page, code: str) -> bool:
    report = await page.run(code)
    print(report.model_dump_json(), flush=True)
    return report.ok


async def _take_turn(page: Page, prompt: str) -> bool:
    said = ""
    async for event in page.ask(prompt):
        match event:
            case Responded():
                said = _text_of(event.entry)
            case Run():
                _progress("\n".join(filter(None, [said, indent(event.code, "  > ")])))
                said = ""
            case RunResult():
                _progress(f"  < {worded(event.report):.600}")
            case CallRefused():
                _progress(f"  < {event.error}")
            case Retry():
                _progress(f"{event.message} (Retrying in {event.seconds:g} s.)")
            case TurnEnd():
                end = event

    if end.reason == "done":
        print(printable(said), flush=True)
    elif end.error and end.error.code in _SET_UP_WRONGLY:
        raise CannotRunError(printable(end.error.message))
    elif end.reason == "stepCap":
        note("tabwire: The turn reached the step cap. Ask for less, or raise TABWIRE_MAX_STEPS.")
    else:
        _progress(f"tabwire: {end.error.message if end.error else 'The turn was stopped.'}")
    return end.reason == "done"


def _text_of(response: ResponseEntry) -> str:
    messages = [item for item in response.items if item.get("type") == "message"]
    parts = [part for message in messages for part in message.get("content") or []]
    return "\n\n".join(str(p["text"]) for p in parts if isinstance(p, dict) and p.get("text"))


def _progress(text: str) -> None:
    note(printable(text))
