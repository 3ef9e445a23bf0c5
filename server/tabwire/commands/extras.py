"""The packages that only some commands need."""

from importlib.util import find_spec

from ..errors import CannotRunError


def require(*packages: str) -> None:
    if missing := " ".join(package for package in packages if not find_spec(package)):
        extra = "agents" if "mcp" in packages else "headless"
        raise CannotRunError(
            f"This command needs more packages. Install Tabwire with its {extra} extra, or run: "
            f"pip install {missing}"
        )
