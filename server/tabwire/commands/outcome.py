"""How a command tells what happened."""

import sys

from ..errors import printable

WENT_WELL, FAILED, CANNOT_RUN = 0, 1, 2


def note(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr, flush=True)
