"""The files that a command is given to read and write."""

import os
from argparse import Namespace

from ..errors import CannotRunError


def check_files(options: Namespace) -> None:
    """Before a browser starts or a token is spent."""
    for file in options.open:
        if not file.is_file() or not os.access(file, os.R_OK):
            raise CannotRunError(f"Cannot open {file}: it is not a readable file. Check the path.")
    for target in filter(None, (options.png, options.save_style, options.html)):
        folder = next(parent for parent in (target / "_").absolute().parents if parent.exists())
        if target.is_dir() or not os.access(folder, os.W_OK):
            raise CannotRunError(f"Cannot write {target}. Name a file in a writable folder.")
