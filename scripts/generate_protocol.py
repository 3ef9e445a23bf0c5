"""Writes the protocol's TypeScript, with the texts that a page gives a model: `make protocol`."""

import json
import subprocess
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from tabwire import protocol
from tabwire.llm import prompts, reports

ROOT = Path(__file__).parent.parent
TARGET = ROOT / "web/library/protocol.generated.ts"
BANNER = (
    "// Generated from server/tabwire's protocol.py and llm/ by `make protocol`. Do not edit.\n"
)
JSON_TYPE = (
    "export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };"
)
UNIONS = ("PageMessage", "ServerMessage", "Entry")
MODEL_TEXTS = {
    "name": prompts.TOOL["name"],
    "description": prompts.DESCRIPTION,
    "parameters": prompts.TOOL["parameters"],
    "notices": {name: prompts.NOTICES[name] for name in ("state", "news", "no_code")},
    "reportParts": reports.PARTS,
}


def typescript() -> str:
    constants = [
        f"export const {name} = {json.dumps(value)};"
        for name, value in vars(protocol).items()
        if name.isupper() and isinstance(value, int | str)
    ]
    compiler = ROOT / "node_modules/json-schema-to-typescript/dist/src/cli.js"
    options = ["--bannerComment=", "--no-additionalProperties", "--style.printWidth=100"]
    types = subprocess.run(
        ["node", compiler, *options],
        input=json.dumps(_schema()),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    texts = f"export const MODEL_TEXTS = {json.dumps(MODEL_TEXTS, indent=2)} as const;"
    return "\n".join([BANNER, *constants, "", texts, "", JSON_TYPE, types])


def _schema() -> dict[str, Any]:
    models: dict[str, Any] = {}
    unions: dict[str, Any] = {}
    for name in UNIONS:
        schema = TypeAdapter(getattr(protocol, name)).json_schema(mode="serialization")
        models |= schema["$defs"]
        unions[name] = {"oneOf": schema["oneOf"]}
    # Transcripts of the first release lack it.
    models["PromptEntry"]["required"].remove("states")
    for model in models.values():
        _tidy(model)
    models["Transcript"]["properties"]["entries"]["items"] = {"$ref": "#/$defs/Entry"}
    return {
        "title": "Message",
        "oneOf": [{"$ref": "#/$defs/PageMessage"}, {"$ref": "#/$defs/ServerMessage"}],
        "$defs": models | unions,
    }


def _tidy(model: dict[str, Any]) -> None:
    """Makes tags required and optional fields absent, not null, as they are on the wire."""
    if "description" in model:
        model["description"] = model["description"].partition("\n\nExample:")[0]
    required = model.setdefault("required", [])
    for name, field in model["properties"].items():
        # With a title, each field would become a type of its own.
        field.pop("title", None)
        field.pop("default", None)
        if "const" in field:
            required.append(name)
        elif name not in required and "anyOf" in field:
            field.update(field.pop("anyOf")[0])
        elif not field.keys() - {"description"}:
            field["tsType"] = "Json"


if __name__ == "__main__":
    TARGET.write_text(typescript())
