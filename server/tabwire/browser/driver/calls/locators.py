"""Playwright spells locators in Python, and run code needs them in JavaScript."""

import ast
import re
from typing import Any

from .page_call import Chain, camel, chain_code

_TEXT = r'"(?:\\.|[^"\\])*"'
_ARGUMENTS = rf'\((?:{_TEXT}|\((?:{_TEXT}|[^()"])*\)|[^()"])*\)'
_FINDER = r"(?:get_by_\w+|locator|frame_locator)"
_LOCATOR = re.compile(rf"\b{_FINDER}{_ARGUMENTS}(?:\.[a-z_]+(?:{_ARGUMENTS})?)*")


def in_javascript(message: str) -> str:
    def translated(found: re.Match[str]) -> str:
        return chain_code(chain_in(found[0])).removeprefix(".") or found[0]

    return _LOCATOR.sub(translated, message)


def chain_in(python: str) -> Chain:
    """Empty if it cannot be read."""
    try:
        return _steps_of(ast.parse(python, mode="eval").body)
    except (SyntaxError, ValueError):
        return []


def _steps_of(node: ast.expr) -> Chain:
    match node:
        case ast.Name(id=name):
            return [[camel(name)]]
        case ast.Attribute(value=before, attr=name):
            return [*_steps_of(before), [camel(name)]]
        case ast.Call(func=function, args=args, keywords=keywords):
            *steps, last = _steps_of(function)
            options = {camel(str(word.arg)): _value_of(word.value) for word in keywords}
            return [*steps, [*last, *map(_value_of, args), *([options] if options else [])]]
    raise ValueError


def _value_of(node: ast.expr) -> Any:
    match node:
        case ast.Call(func=ast.Attribute(attr="compile"), args=[pattern, *flags]):
            return {"$regex": ast.literal_eval(pattern), "flags": "i" if flags else ""}
    return ast.literal_eval(node)
