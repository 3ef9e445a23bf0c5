"""The packages that only some commands need."""

from importlib.util import find_spec

from .outcome import CannotRunError


def require(*packages: str) -> None:
    if missing := " ".join(package for package in packages if not find_spec(package)):
        raise CannotRunError(
            "This command needs more packages. Install Tabwire with its agents extra, or run: "
            f"pip install {missing}"
        )
