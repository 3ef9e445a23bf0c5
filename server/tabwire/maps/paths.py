"""The files that a map is given to read."""

import os
from pathlib import Path
from typing import TypeGuard

from .errors import MapError
from .studio import File

_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_MOST_FILES = 2000


def is_address(data: object) -> TypeGuard[str]:
    return isinstance(data, str) and data.lower().startswith(("http://", "https://"))


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise MapError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise MapError(f"{path}, line {line}: This is not UTF-8. Save it as that.") from None


def files_of(path: Path) -> list[File]:
    """The files that open together: a folder's, a Shapefile's parts, or just this one."""
    if path.is_dir():
        return [File(f"{path.resolve().name}/{name}", file) for file, name in _within(path)]
    if not path.is_file() or not os.access(path, os.R_OK):
        raise MapError(f"Cannot open {path}: it is not a readable file. Check the path.")
    if path.suffix.lower() not in _SHAPEFILE_PARTS:
        return [File(path.name, path.resolve())]
    return [
        File(part.name, part.resolve())
        for part in sorted(path.parent.iterdir())
        if part.stem == path.stem and part.suffix.lower() in _SHAPEFILE_PARTS
    ]


def _within(folder: Path) -> list[tuple[Path, str]]:
    files: list[tuple[Path, str]] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        shown = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        files += [(f.resolve(), f.relative_to(folder).as_posix()) for f in shown if f.is_file()]
        if len(files) > _MOST_FILES:
            raise MapError(
                f"{folder} holds more than {_MOST_FILES:,} files. Open only those the map needs."
            )
    if not files:
        raise MapError(f"Cannot open {folder}: the folder holds no file. Check the path.")
    return files
