"""`tabwire replay`."""

import json
from argparse import Namespace
from typing import TYPE_CHECKING

from .files import read_text
from .headless import in_studio
from .outcome import note

if TYPE_CHECKING:
    from .studio import HeadlessStudio


def replay(options: Namespace) -> int:
    text = read_text(options.recipe)

    async def work(studio: "HeadlessStudio") -> bool:
        replayed = await studio.replay(text, dict(options.column), dict(options.text))
        note(*(f"Not in the recipe: {gap}" for gap in replayed["gaps"]), *replayed["notes"])
        for step in replayed["steps"]:
            line = {"step": step["step"], "label": step["label"], **step["report"]}
            print(json.dumps(line), flush=True)
        if failure := replayed.get("failure"):
            note(f"tabwire: {failure}")
        return not failure

    # Half a map must not pass for next month's, so a recipe that stops writes no file.
    return in_studio(options, work, saves_after_failure=False)
