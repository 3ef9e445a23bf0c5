"""The command line's grammar."""

import argparse
import math
import os
import re
from functools import partial
from importlib.metadata import version
from pathlib import Path

from ..providers import PRESETS

_Formatter = partial(argparse.HelpFormatter, width=96, max_help_position=26)


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tabwire",
        description="Gives a language model one tool, run_javascript, which runs in a live page.",
        epilog="Exit codes: 0 all went well, 1 a run or turn failed, 2 it could not run.",
        formatter_class=_Formatter,
    )
    parser.add_argument("--version", action="version", version=f"tabwire {version('tabwire')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, usage: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            prog=f"tabwire {name}",
            usage=f"%(prog)s {usage}",
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            formatter_class=_Formatter,
            allow_abbrev=False,
        )

    serve = command("serve", "[options]", "serve the map studio (the default)")
    serve.add_argument("--no-open", action="store_true", help="do not open a browser")
    _add_hosting(serve, origin_required=False)
    _add_model(serve)

    bridge = command(
        "bridge", "--allow-origin URL [options]", "serve only the bridge, for any back end"
    )
    bridge.add_argument(
        "--instructions", metavar="TEXT", default="", help="what the model should know of the app"
    )
    _add_hosting(bridge, origin_required=True)
    _add_model(bridge)

    run = command("run", "[options] CODE...", "run snippets in a headless studio, with no model")
    run.add_argument("code", nargs="+", metavar="CODE", help="the body of an async function")
    _add_studio(run)

    ask = command("ask", "[options] PROMPT...", "take a turn for each prompt in a headless studio")
    ask.add_argument("prompts", nargs="+", metavar="PROMPT", help="what to ask the model")
    _add_studio(ask)
    _add_model(ask)

    replay = command("replay", "[options] RECIPE", "draw a map again from a recipe, with no model")
    replay.add_argument("recipe", metavar="RECIPE", type=Path, help="a file that the studio saved")
    _add_studio(replay)

    if not arguments or (arguments[0][:1] == "-" and arguments[0] not in _GENERAL):
        arguments = ["serve", *arguments]
    if chosen := commands.choices.get(arguments[0]):
        # Parsed this way, options may stand between the snippets or prompts.
        return chosen.parse_intermixed_args(arguments[1:], argparse.Namespace(command=arguments[0]))
    return parser.parse_args(arguments)


_GENERAL = ("-h", "--help", "--version")


def _add_hosting(parser: argparse.ArgumentParser, *, origin_required: bool) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    add("--port", type=_port, default=8765, help="the port to listen on (default: 8765)")
    add(
        "--public-url",
        metavar="URL",
        default=os.environ.get("TABWIRE_PUBLIC_URL") or None,
        help="the address that visitors see, behind a proxy (TABWIRE_PUBLIC_URL)",
    )
    add(
        "--allow-origin",
        metavar="URL",
        action="append",
        required=origin_required,
        help="let pages of this origin connect; repeatable",
    )
    add(
        "--allow-provider",
        metavar="NAME",
        action="append",
        default=os.environ.get("TABWIRE_ALLOW_PROVIDERS", "").replace(",", " ").split() or None,
        help="a preset or base URL that pages may use; repeatable (TABWIRE_ALLOW_PROVIDERS)",
    )
    add(
        "--token",
        default=os.environ.get("TABWIRE_TOKEN") or None,
        help="the secret that lets a page spend the server's key (TABWIRE_TOKEN)",
    )


def _add_model(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", metavar="NAME", help="the model (TABWIRE_MODEL)")
    add("--base-url", metavar="URL", help="a Responses API endpoint (OPENAI_BASE_URL)")
    add("--provider", metavar="NAME", choices=list(PRESETS), help=", ".join(PRESETS))
    add("--effort", metavar="LEVEL", help="the reasoning effort, such as low or high")


def _add_studio(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--open",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="open this file first; repeatable",
    )
    add("--png", metavar="FILE", type=Path, help="save a picture of the map at the end")
    add("--png-size", metavar="WxH[@R]", type=_size, help="its size and pixel ratio, as 1169x827@3")
    add("--html", metavar="FILE", type=Path, help="save the interactive map as one file")
    add("--save-style", metavar="FILE", type=Path, help="save the style, with its files beside it")
    add("--style-url", metavar="URL", help="the web folder that the style will be in")
    add("--timeout", metavar="SECONDS", type=_seconds, help="the time limit of each run")
    add(
        "--allow-host",
        metavar="HOST",
        action="append",
        default=[],
        help="let the map load from this host; repeatable",
    )


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("give a number from 0 to 65535")
    return int(text)


def _size(text: str) -> dict[str, float]:
    if not (parts := re.fullmatch(r"(\d+)x(\d+)(?:@(\d+(?:\.\d+)?))?", text)):
        raise argparse.ArgumentTypeError("give a size such as 1600x900 or 1169x827@3")
    return {"width": int(parts[1]), "height": int(parts[2]), "ratio": float(parts[3] or 1)}


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise argparse.ArgumentTypeError("give a number of seconds above 0")
    return seconds
