"""The files that a command is given to read and write."""

import os
from argparse import Namespace
from pathlib import Path
from typing import TypeVar

from ..errors import CannotRunError
from ..maps.exports import Format
from ..maps.paths import files_of, is_address

_Given = TypeVar("_Given", Path, Path | str)
_FLAGS: dict[Format, str] = {
    "png": "png",
    "svg": "svg",
    "pdf": "pdf",
    "style": "save_style",
    "html": "html",
}


def targets_of(options: Namespace) -> dict[Format, Path]:
    return {kind: path for kind, flag in _FLAGS.items() if (path := vars(options).get(flag))}


def path_or_address(text: str) -> Path | str:
    return text if is_address(text) else Path(text)


def distinct(paths: list[_Given]) -> list[_Given]:
    """Each part of a Shapefile opens all of it, and a shell's `roads.*` names them all."""
    return list({it if isinstance(it, str) else tuple(files_of(it)): it for it in paths}.values())


def check_files(options: Namespace) -> None:
    """Before a browser starts or a token is spent."""
    for path in options.open:
        if isinstance(path, Path):
            files_of(path)
        # A driven app gets the files as they are, to upload.
        if not Path(path).is_file() and vars(options).get("url"):
            raise CannotRunError(f"Cannot open {path}: it is not a readable file. Check the path.")
    for target in targets_of(options).values():
        folder = next(parent for parent in (target / "_").absolute().parents if parent.exists())
        if target.is_dir() or not os.access(folder, os.W_OK):
            raise CannotRunError(f"Cannot write {target}. Name a file in a writable folder.")
