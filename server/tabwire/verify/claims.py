"""Reads and writes the checks file."""

import difflib
import json
import re
import tomllib
from dataclasses import dataclass
from typing import Any

VERSION = 1

_FILE_KEYS = {"version": int, "setup": str, "check": list}
_CHECK_KEYS = {
    "claim": str,
    "script": str,
    "path": str,
    "as_loaded": bool,
    "setup": str,
    "skip": str,
}
_KINDS = {int: "a number", str: "text in quotes", bool: "true or false", list: "written [[check]]"}
# Strings and comments are matched only so that what they hold is passed over.
_TOKENS = re.compile(
    r"""'''.*?'{3,5}|\"\"\"(?:\\.|[^\\])*?"{3,5}|'[^'\n]*'|"(?:\\.|[^"\\\n])*"|\#[^\n]*"""
    r"|^[ \t]*(?:(?P<open>\[+)[ \t]*(?P<table>[\w-]+)|(?P<key>[\w-]+)(?=[ \t]*[=.]))",
    re.DOTALL | re.MULTILINE,
)


class MalformedError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


@dataclass(frozen=True)
class Claim:
    text: str
    line: int = 0
    script: str | None = None
    """Without one, the text is a sentence for a model to carry out."""
    path: str = ""
    as_loaded: bool = False
    setup: str = ""
    skip: str | None = None


def parse(text: str) -> list[Claim]:
    """Raises MalformedError."""
    try:
        file = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        number = re.match(r"line (\d+)", place)
        line = int(number[1]) if number else len(text.splitlines())
        raise MalformedError(line, f"{cause}. A checks file is TOML.") from None

    top, *places = _places(text)
    if file.get("version") != VERSION or file["version"] is True:
        cause = f"The file must begin with: version = {VERSION}"
        raise MalformedError(top.get("version", 1), cause)
    _check_keys(file, _FILE_KEYS, top)
    if not file.get("check"):
        raise MalformedError(
            top["version"], 'There are no checks. Add [[check]] and claim = "...".'
        )
    if len(places) != len(file["check"]):
        raise MalformedError(top.get("check", 1), "Write each check under its own [[check]] line.")
    return [
        _claim(check, lines, file.get("setup", ""))
        for check, lines in zip(file["check"], places, strict=True)
    ]


def written(claims: list[Claim]) -> str:
    """A file that `parse` reads back as these claims."""
    parts = [f"version = {VERSION}\n"]
    for claim in claims:
        values = {key: getattr(claim, "text" if key == "claim" else key) for key in _CHECK_KEYS}
        lines = [f"{key} = {_toml(value)}\n" for key, value in values.items() if value]
        parts.append("".join(["[[check]]\n", *lines]))
    return "\n".join(parts)


def _toml(value: str | bool) -> str:
    is_literal = isinstance(value, str) and not re.search(r"'''|[\x00-\x08\x0b-\x1f\x7f]", value)
    if is_literal and str(value).endswith("\n"):
        return f"'''\n{value}'''"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _places(text: str) -> list[dict[str, int]]:
    """The line of each key: first the file's own, then each check's, with its header under ""."""
    places: list[dict[str, int]] = [{"": 1}]
    for token in _TOKENS.finditer(text):
        line = text.count("\n", 0, token.start()) + 1
        if token["table"] == "check" and token["open"] == "[[":
            places.append({"": line})
        elif token["table"]:
            places[0].setdefault(token["table"], line)
        elif token["key"]:
            places[-1].setdefault(token["key"], line)
    return places


def _check_keys(table: dict[str, Any], known: dict[str, Any], lines: dict[str, int]) -> None:
    for key, value in table.items():
        line = lines.get(key, lines[""])
        if key not in known:
            near = difflib.get_close_matches(key, known, n=1)
            hint = f'Did you mean "{near[0]}"?' if near else f"The keys here: {', '.join(known)}."
            raise MalformedError(line, f'"{key}" is not known. {hint}')
        if type(value) is not known[key]:
            raise MalformedError(line, f'"{key}" must be {_KINDS[known[key]]}.')
        if isinstance(value, str) and not value.strip() and key != "setup":
            raise MalformedError(line, f'"{key}" is empty. Fill it in, or leave it out.')


def _claim(check: dict[str, Any], lines: dict[str, int], setup: str) -> Claim:
    _check_keys(check, _CHECK_KEYS, lines)
    if "claim" not in check:
        raise MalformedError(lines[""], 'This check says nothing. Add claim = "what should hold".')
    if re.match(r"\s*([\w+.-]+:|[/\\]{2})", check.get("path", "")):
        cause = '"path" is resolved against --url. Write it like "/settings".'
        raise MalformedError(lines.get("path", lines[""]), cause)
    others = {key: value for key, value in check.items() if key != "claim"}
    return Claim(check["claim"].strip(), lines[""], **{"setup": setup, **others})
