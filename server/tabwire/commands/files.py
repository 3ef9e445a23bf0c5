"""The files that a command is given to read and write."""

import os
from argparse import Namespace
from pathlib import Path

from ..errors import CannotRunError

_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_MOST_FILES = 2000


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CannotRunError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CannotRunError(f"{path}, line {line}: This is not UTF-8. Save it as that.") from None


def files_to_open(paths: list[Path]) -> list[list[tuple[Path, str]]]:
    """The files that open together, each with its name: a folder's, or a Shapefile's parts."""
    groups: list[list[tuple[Path, str]]] = []
    for path in paths:
        if path.is_dir():
            folder = path.resolve().name
            groups.append([(file, f"{folder}/{name}") for file, name in _within(path)])
        elif path.suffix.lower() in _SHAPEFILE_PARTS:
            parts = [
                (part.resolve(), part.name)
                for part in sorted(path.parent.iterdir())
                if part.stem == path.stem and part.suffix.lower() in _SHAPEFILE_PARTS
            ]
            if parts not in groups:
                groups.append(parts)
        else:
            groups.append([(path.resolve(), path.name)])
    return groups


def _within(folder: Path) -> list[tuple[Path, str]]:
    files: list[tuple[Path, str]] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        shown = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        files += [(f.resolve(), f.relative_to(folder).as_posix()) for f in shown if f.is_file()]
        if len(files) > _MOST_FILES:
            raise CannotRunError(
                f"{folder} holds more than {_MOST_FILES:,} files. Open only those the map needs."
            )
    if not files:
        raise CannotRunError(f"Cannot open {folder}: the folder holds no file. Check the path.")
    return files


def check_files(options: Namespace) -> None:
    """Before a browser starts or a token is spent."""
    # A driven app gets the files as they are, to upload.
    takes_folders = not getattr(options, "url", None)
    for file in options.open:
        if takes_folders and file.is_dir():
            _within(file)
        elif not file.is_file() or not os.access(file, os.R_OK):
            raise CannotRunError(f"Cannot open {file}: it is not a readable file. Check the path.")
    targets = (options.png, options.svg, options.pdf, options.save_style, options.html)
    for target in filter(None, targets):
        folder = next(parent for parent in (target / "_").absolute().parents if parent.exists())
        if target.is_dir() or not os.access(folder, os.W_OK):
            raise CannotRunError(f"Cannot write {target}. Name a file in a writable folder.")
