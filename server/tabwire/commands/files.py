"""The files that a command is given to read and write."""

import os
from argparse import Namespace
from pathlib import Path

from ..errors import CannotRunError
from ..maps.exports import Format
from ..maps.paths import files_of

_FLAGS: dict[Format, str] = {
    "png": "png",
    "svg": "svg",
    "pdf": "pdf",
    "style": "save_style",
    "html": "html",
}


def targets_of(options: Namespace) -> dict[Format, Path]:
    return {kind: path for kind, flag in _FLAGS.items() if (path := vars(options).get(flag))}


def distinct(paths: list[Path]) -> list[Path]:
    """Each part of a Shapefile opens all of it, and a shell's `roads.*` names them all."""
    return list({tuple(files_of(path)): path for path in paths}.values())


def check_files(options: Namespace) -> None:
    """Before a browser starts or a token is spent."""
    for path in options.open:
        files_of(path)
        # A driven app gets the files as they are, to upload.
        if path.is_dir() and vars(options).get("url"):
            raise CannotRunError(f"Cannot open {path}: it is not a readable file. Check the path.")
    for target in targets_of(options).values():
        folder = next(parent for parent in (target / "_").absolute().parents if parent.exists())
        if target.is_dir() or not os.access(folder, os.W_OK):
            raise CannotRunError(f"Cannot write {target}. Name a file in a writable folder.")
