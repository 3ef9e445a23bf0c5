"""The `tabwire` command."""

import os
import sys
from argparse import Namespace

from pydantic import ValidationError

from ..errors import CannotRunError
from ..extras import require
from . import headless, mcp, replay, serve
from .options import parse
from .outcome import CANNOT_RUN, note


def _verify(options: Namespace) -> int:
    require("playwright")
    from .verify import verify

    return verify(options)


_INTERRUPTED = 130
_COMMANDS = {
    "serve": serve.studio,
    "bridge": serve.bridge,
    "mcp": mcp.serve,
    "verify": _verify,
    "run": headless.run,
    "ask": headless.ask,
    "replay": replay.replay,
}


def main() -> int:
    options = parse(sys.argv[1:])
    try:
        return _COMMANDS[options.command](options)
    except CannotRunError as error:
        note(f"tabwire: {error}")
    except ValidationError as error:
        first = error.errors()[0]
        note(f"tabwire: TABWIRE_{str(first['loc'][0]).upper()} is not valid. {first['msg']}.")
    except BrokenPipeError:
        # The reader has had enough, as `head` has. Python's last flush would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return _INTERRUPTED
    return CANNOT_RUN
