"""Words a Python function's signature as TypeScript, which is how a model reads one best."""

import inspect
import json
import re
from typing import Any

from pydantic import TypeAdapter

Schema = dict[str, Any]

_LIMITS = ("format", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "maxLength")


def declaration(
    name: str, parameters: list[tuple[inspect.Parameter, TypeAdapter[Any]]], result: Schema
) -> str:
    listed = ", ".join(
        f"{parameter.name}{'' if parameter.default is parameter.empty else '?'}: "
        + _type_of(checker.json_schema())
        for parameter, checker in parameters
    )
    return f"{name}({listed}): Promise<{_type_of(result)}>"


def written_docs(docs: str | None) -> str | None:
    """Python gives a dataclass with no docstring its signature for one, with the default values."""
    return None if docs and re.fullmatch(r"\w+\(.*\)", docs, re.DOTALL) else docs


def _type_of(root: Schema) -> str:
    def written(schema: Schema | bool, within: tuple[str, ...]) -> str:
        if not isinstance(schema, dict):
            return "unknown"
        if reference := schema.get("$ref"):
            name = reference.rpartition("/")[2]
            return name if name in within else written(root["$defs"][name], (*within, name))
        notes = [f"{key} {schema[key]}" for key in _LIMITS if key in schema]
        notes += filter(None, [written_docs(schema.get("description"))])
        return shape(schema, within) + (f" /* {', '.join(notes)} */" if notes else "")

    def shape(schema: Schema, within: tuple[str, ...]) -> str:
        match schema:
            case {"const": value}:
                return json.dumps(value)
            case {"enum": values}:
                return " | ".join(map(json.dumps, values))
            case {"anyOf": options} | {"oneOf": options}:
                return " | ".join(written(option, within) for option in options)
            case {"prefixItems": items}:
                return f"[{', '.join(written(item, within) for item in items)}]"
            case {"type": "array"}:
                return f"Array<{written(schema.get('items', True), within)}>"
            case {"properties": fields}:
                required = schema.get("required", [])
                listed = (
                    f"{key}{'' if key in required else '?'}: {written(field, within)}"
                    for key, field in fields.items()
                )
                return "{" + ", ".join(listed) + "}"
            case {"type": "object"}:
                return (
                    f"Record<string, {written(schema.get('additionalProperties', True), within)}>"
                )
            case {"type": "integer"}:
                return "number"
            case _:
                return str(schema.get("type", "unknown"))

    return written(root, ())
