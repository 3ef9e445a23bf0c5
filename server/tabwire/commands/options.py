"""The command line's grammar."""

import math
import os
import re
from argparse import ArgumentParser, ArgumentTypeError, HelpFormatter, Namespace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args

from ..hosting.access import names_loopback
from ..llm.presets import PRESETS
from ..maps.options import page_size
from ..protocol import WireFormat
from .files import path_or_address

_Formatter = partial(HelpFormatter, width=96, max_help_position=26)


def parse(arguments: list[str]) -> Namespace:
    parser = ArgumentParser(
        prog="tabwire",
        description="Gives a language model one tool, run_javascript, which runs in a live page.",
        epilog="Exit codes: 0 all went well, 1 a run, turn or check failed, 2 it could not run.",
        formatter_class=_Formatter,
    )
    parser.add_argument("--version", action="version", version=f"tabwire {version('tabwire')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, usage: str, summary: str) -> ArgumentParser:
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
    _add_driving(run)

    ask = command("ask", "[options] PROMPT...", "take a turn for each prompt in a headless studio")
    ask.add_argument("prompts", nargs="+", metavar="PROMPT", help="what to ask the model")
    _add_studio(ask)
    _add_driving(ask)
    _add_model(ask)

    replay = command(
        "replay", "[options] RECIPE [TABLE...]", "draw a map again from a recipe, with no model"
    )
    replay.add_argument("recipe", metavar="RECIPE", type=Path, help="a file that the studio saved")
    replay.add_argument(
        "tables",
        nargs="*",
        metavar="TABLE",
        type=Path,
        help="draw a map of each; {name} in a file to save stands for its name",
    )
    _add_list(replay, "--column", "NAME=YOURS", "your column for one that the recipe names", _pair)
    _add_list(replay, "--text", "ID=TEXT", "another title or credit; empty leaves it out", _pair)
    _add_studio(replay)

    _add_mcp(command("mcp", "[options]", "offer the tool to an MCP client, over stdio"))
    _add_verify(
        command(
            "verify",
            "(CHECKS | --suite PATH) --url URL [options]",
            "check a running app, and write evidence",
        )
    )

    if not arguments or (arguments[0][:1] == "-" and arguments[0] not in _GENERAL):
        arguments = ["serve", *arguments]
    if chosen := commands.choices.get(arguments[0]):
        # Parsed this way, options may stand between the snippets or prompts.
        given = Namespace(command=arguments[0])
        options = chosen.parse_intermixed_args(arguments[1:], given)
        if mistake := _mismatch(options):
            chosen.exit(2, f"tabwire: {mistake}\n")
        return options
    return parser.parse_args(arguments)


_GENERAL = ("-h", "--help", "--version")
_EXPORTS = ("save_style", "style_url", "png_size", "svg", "pdf", "page_size", "html")
_FOR_THE_STUDIO = (*_EXPORTS, "allow_host")
_FOR_AN_APP = ("only_host", "profile", "attach", "headed", "out")

_FOR_CHECKS = ("only_host", "profile", "attach", "open", "allow_model", "save_scripts")


def _mismatch(options: Namespace) -> str | None:
    if options.command == "verify" and bool(options.checks) == bool(options.suite):
        return "Give either a checks file, or --suite with a project's Playwright tests."
    for name in _FOR_CHECKS if vars(options).get("suite") else ():
        if vars(options)[name]:
            flag = name.replace("_", "-")
            return f"--{flag} is for a checks file. A suite keeps to its own Playwright config."
    drives = bool(vars(options).get("url"))
    for name in _FOR_THE_STUDIO if drives else _FOR_AN_APP:
        if vars(options).get(name):
            advice = "is for the studio, so leave it out with --url" if drives else "needs --url"
            return f"--{name.replace('_', '-')} {advice}."
    return None


def _add_hosting(parser: ArgumentParser, *, origin_required: bool) -> None:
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


def model_settings(options: Namespace) -> dict[str, Any]:
    return {
        name: vars(options).get(name) for name in ("model", "base_url", "provider", "effort", "api")
    }


def _add_model(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", metavar="NAME", help="the model (TABWIRE_MODEL)")
    add("--base-url", metavar="URL", help="the provider's address (OPENAI_BASE_URL)")
    add(
        "--provider",
        metavar="NAME",
        choices=list(PRESETS),
        help=f"{', '.join(PRESETS)} (TABWIRE_PROVIDER)",
    )
    add(
        "--api",
        metavar="FORMAT",
        choices=get_args(WireFormat),
        help="responses, chat or messages (TABWIRE_API)",
    )
    add("--effort", metavar="LEVEL", help="the reasoning effort, such as low or high")


def _add_studio(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _add_list(
        parser, "--open", "FILE", "open this file, folder or URL first; repeatable", path_or_address
    )
    add("--png", metavar="FILE", type=Path, help="save a picture of the map at the end")
    add("--png-size", metavar="WxH[@R]", type=_size, help="its size and pixel ratio, as 1169x827@3")
    add("--svg", metavar="FILE", type=Path, help="save the map as paths and text, for editing")
    add("--pdf", metavar="FILE", type=Path, help="save the same with its fonts, for print")
    add("--page-size", metavar="SIZE", type=_page, help="of both, as a4, column or 180x120mm")
    add("--html", metavar="FILE", type=Path, help="save the interactive map as one file")
    add("--save-style", metavar="FILE", type=Path, help="save the style, with its files beside it")
    add("--style-url", metavar="URL", help="the web folder that the style will be in")
    add("--timeout", metavar="SECONDS", type=_seconds, help="the time limit of each run")
    _add_list(parser, "--allow-host", "HOST", "let the map load from this host; repeatable")


def _add_driving(parser: ArgumentParser, *, required: bool = False) -> None:
    add = parser.add_argument
    words = "the app to drive" if required else "the app to drive, in place of the studio"
    add("--url", required=required, help=words)
    _add_list(
        parser, "--only-host", "HOST", "let the driven browser reach only this host; repeatable"
    )
    add("--profile", metavar="NAME", help="keep the driven browser's logins under this name")
    add("--attach", metavar="ADDRESS", help="drive a running Chrome, by its debugging address")
    add("--headed", action="store_true", help="show the driven browser")
    add("--out", metavar="FOLDER", type=Path, help="where videos, traces and evidence go")


def _add_list(parser: ArgumentParser, flag: str, metavar: str, words: str, kind: Any = str) -> None:
    parser.add_argument(flag, metavar=metavar, type=kind, action="append", default=[], help=words)


def _add_runs(parser: ArgumentParser, opening: str) -> None:
    """For the commands that save no map."""
    _add_list(parser, "--open", "FILE", opening, path_or_address)
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=_seconds, help="the time limit of each run"
    )


def _add_mcp(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=_port, default=8765, help="of the studio to pair with (default: 8765)")
    add("--bridge", metavar="URL", type=_local_url, help="pair with your app's tab, by its bridge")
    add("--headless", action="store_true", help="open a studio of its own, in place of pairing")
    _add_runs(parser, "open this file or URL first; repeatable")
    _add_list(
        parser, "--allow-host", "HOST", "let the headless map load from this host; repeatable"
    )
    _add_driving(parser)


def _add_verify(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("checks", metavar="CHECKS", type=Path, nargs="?", help="the checks file")
    add("--suite", metavar="PATH", type=Path, help="run the Playwright tests there instead")
    _add_driving(parser, required=True)
    _add_runs(parser, "let checks upload this file; repeatable")
    add("--commit", metavar="SHA", help="the commit that the app should be running")
    add("--app-commit", metavar="SHA", help="the commit that it runs, if it does not say")
    add("--allow-model", action="store_true", help="send page content to a model, for sentences")
    add("--save-scripts", metavar="FILE", type=Path, help="save passed sentences as scripts")
    add("--max-steps", metavar="N", type=_count, help="model steps for each sentence (default: 24)")
    add(
        "--max-tokens",
        metavar="N",
        type=_count,
        default=1_000_000,
        help="tokens for all sentences (default: 1000000)",
    )
    add(
        "--max-seconds",
        metavar="N",
        type=_seconds,
        default=900,
        help="time for all checks (default: 900)",
    )
    _add_model(parser)


def _local_url(text: str) -> str:
    if not re.match(r"https?://", text) or not names_loopback(text):
        raise ArgumentTypeError("give one on this machine: http://localhost:8000/tabwire")
    return text.rstrip("/")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise ArgumentTypeError("give a whole number above 0")
    return int(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError("give a number from 0 to 65535")
    return int(text)


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise ArgumentTypeError(f"{text!r} needs a name, then = and its value")
    return name, value


def _size(text: str) -> dict[str, Any]:
    if not (parts := re.fullmatch(r"(\d+)x(\d+)(?:@(\d+(?:\.\d+)?))?", text)):
        raise ArgumentTypeError("give a size such as 1600x900 or 1169x827@3")
    return {"size": (int(parts[1]), int(parts[2])), "ratio": float(parts[3] or 1)}


def _page(text: str) -> str:
    try:
        page_size(text)
    except ValueError as error:
        raise ArgumentTypeError(error) from None
    return text


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise ArgumentTypeError("give a number of seconds above 0")
    return seconds
