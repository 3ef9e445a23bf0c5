"""How a command tells what happened."""

import sys

WENT_WELL, FAILED, CANNOT_RUN = 0, 1, 2


class CannotRunError(Exception):
    """Its text names the cause and the next step."""


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
