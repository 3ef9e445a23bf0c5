"""How a command tells what happened."""

import re
import sys

WENT_WELL, FAILED, CANNOT_RUN = 0, 1, 2

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def note(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """A model, or a cell that it quotes, must not send commands to the terminal."""
    return _CONTROL_CHARACTERS.sub("", text)
