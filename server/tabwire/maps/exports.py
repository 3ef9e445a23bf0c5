"""Asks the studio for the files of each kind of export, and writes them."""

import base64
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from .errors import MapError
from .options import page_size
from .studio import Studio

Format = Literal["png", "svg", "pdf", "html", "style", "recipe", "project"]

_SUFFIXES: dict[str, Format] = {
    ".png": "png",
    ".svg": "svg",
    ".pdf": "pdf",
    ".html": "html",
    ".htm": "html",
    ".json": "style",
    ".recipe": "recipe",
    ".tabwire": "project",
}
_TAKEN_BY = {"size": ["png"], "ratio": ["png"], "page": ["svg", "pdf"], "url": ["style"]}


@dataclass(frozen=True)
class Export:
    files: dict[Path, str]
    """As base64."""
    notes: list[str]

    def write(self) -> list[Path]:
        for path, encoded in self.files.items():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(base64.b64decode(encoded))
            except OSError as error:
                raise MapError(f"Cannot write {path}: {error.strerror}. Choose another.") from None
        return list(self.files)


async def export(studio: Studio, path: Path, chosen: Format | None, **options: Any) -> Export:
    format = chosen or _SUFFIXES.get(path.suffix.lower())
    if format not in get_args(Format):
        raise ValueError(
            f"Cannot tell what to save as {path.name}. End its name in one of "
            f"{', '.join(_SUFFIXES)}, or give a format: {', '.join(get_args(Format))}."
        )
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if format not in _TAKEN_BY[name]:
            raise ValueError(f"{name} is for {' and '.join(_TAKEN_BY[name])}, not for {format}.")

    made = await _files(studio, path, format, given)
    if format != "project" and await studio.call("isBlank"):
        made.notes.append(f"Nothing is drawn in {path.name}. Draw a table before saving.")
    return made


async def _files(
    studio: Studio, path: Path, format: Format | None, given: dict[str, Any]
) -> Export:
    match format:
        case "png":
            sides = zip(("width", "height"), given.pop("size", ()), strict=False)
            url = await studio.call("png", dict(sides, **given))
            return Export({path: url.partition(",")[2]}, [])
        case "svg" | "pdf":
            page = page_size(given["page"]) if given else None
            made = await studio.call("vectors", [format], {"page": page})
            return Export({path: made["files"][0]}, made["notes"])
        case "style":
            made, *others = await studio.call("style", path.name, given.get("url"))
            beside = {_within(path.parent, file["path"]): file["base64"] for file in others}
            return Export({path: made["base64"], **beside}, made["notes"])
        case "project":
            made = await studio.call("project", path.stem)
        case _:
            made = await studio.call("page" if format == "html" else "recipe")
    return Export({path: made["base64"]}, made["notes"])


def _within(folder: Path, name: str) -> Path:
    """These names derive from datasets, which the model's code can name."""
    if not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise MapError(f"{name} lies outside {folder}. Rename its dataset.")
    return folder / name
