"""The errors that people see. Each text names the cause and the next step."""

import re
import tomllib
from pathlib import Path

from .protocol import Failure

_TEXTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A model, or a cell that it quotes, must not send commands to the terminal."""
    return _CONTROL_CHARACTERS.sub("", text)


class CannotRunError(Exception):
    """Ends a command: a file, the browser, the app or the model is not there."""


class ListenError(CannotRunError):
    """The port is not to be had."""


class TurnError(Exception):
    """Ends a turn, unless it has `retries` and one succeeds. `name` is a table of errors.toml."""

    def __init__(
        self, name: str, *, retries: float = 0, wait: float | None = None, **values: object
    ) -> None:
        texts = {}
        for language in ("en", "zh"):
            texts[language] = _TEXTS[name][language].format(**values)
            if said := values.get("said"):
                texts[language] = _TEXTS["said"][language].format(text=texts[language], said=said)
        super().__init__(message := texts.pop("en"))
        self.failure = Failure(code=_TEXTS[name]["code"], message=message, translations=texts)
        self.retries = retries
        """At most. The limits may allow fewer."""
        self.wait = wait


class PageClosedError(ConnectionError):
    """The page went away. Code that was sent to it may or may not have run.

    Example:
        with contextlib.suppress(PageClosedError):
            await page.run("app.refresh()")
    """

    def __init__(self, message: str = "The page closed or lost its connection.") -> None:
        super().__init__(message)
