"""All the fixed text that a model reads."""

import json
import tomllib
from pathlib import Path
from typing import Any


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


INSTRUCTIONS = _read("instructions.txt").strip()
DESCRIPTION = _read("description.txt").strip()
"""Of the tool, for somebody else's agent, whose model has not read the instructions."""
TOOL: dict[str, Any] = json.loads(_read("tool.json"))
PRIMER: list[dict[str, Any]] = json.loads(_read("primer.json"))
NOTICES: dict[str, str] = tomllib.loads(_read("notices.toml"))
