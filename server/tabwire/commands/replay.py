"""`tabwire replay`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import CannotRunError
from .headless import in_studio
from .outcome import note, printable

if TYPE_CHECKING:
    from .studio import HeadlessStudio


def replay(options: Namespace) -> int:
    text = _read(options.recipe)

    async def work(studio: "HeadlessStudio") -> bool:
        replayed = await studio.replay(text, dict(options.column), dict(options.text))
        for gap in replayed["gaps"]:
            note(printable(f"Not in the recipe: {gap}"))
        for words in replayed["notes"]:
            note(printable(words))
        for step in replayed["steps"]:
            line = {"step": step["step"], "label": step["label"], **step["report"]}
            print(json.dumps(line), flush=True)
        if failure := replayed.get("failure"):
            note(printable(f"tabwire: {failure}"))
        return not failure

    # Half a map must not pass for next month's, so a recipe that stops writes no file.
    return in_studio(options, work, saves_after_failure=False)


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CannotRunError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise CannotRunError(f"{path} is no recipe: it is not UTF-8 text.") from None
