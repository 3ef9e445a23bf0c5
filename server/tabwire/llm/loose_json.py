"""Reads a provider's JSON, in which any field may be missing or of another type."""

from typing import Any

Json = dict[str, Any]


def mapping(holder: Json, name: str) -> Json:
    value = holder.get(name)
    return value if isinstance(value, dict) else {}


def mappings(holder: Json, name: str) -> list[Json]:
    values = holder.get(name)
    return (
        [value for value in values if isinstance(value, dict)] if isinstance(values, list) else []
    )


def string(holder: Json, name: str) -> str:
    value = holder.get(name)
    return value if isinstance(value, str) else ""


def number(holder: Json, name: str) -> int:
    value = holder.get(name)
    return max(value, 0) if isinstance(value, int) else 0


def text_in(holder: Json, name: str = "content") -> str:
    """Of a field that is text, or a list of parts."""
    return string(holder, name) or "".join(string(part, "text") for part in mappings(holder, name))
