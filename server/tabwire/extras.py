"""The packages that only some commands and maps need."""

from importlib.util import find_spec

from .errors import CannotRunError

_PROJECTS = {"arro3": "arro3-io"}
_EXTRAS = {"mcp": "agents", "anywidget": "notebook"}


def require(*packages: str) -> None:
    if missing := " ".join(_PROJECTS.get(it, it) for it in packages if not find_spec(it)):
        extra = next((_EXTRAS[it] for it in packages if it in _EXTRAS), "headless")
        raise CannotRunError(
            f"This needs more packages. Install Tabwire with its {extra} extra, or run: "
            f"pip install {missing}"
        )
