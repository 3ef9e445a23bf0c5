"""The errors that people see. Each text names the cause and the next step."""

from .protocol import Failure, FailureCode


class CannotRunError(Exception):
    """Ends a command: a file, the browser, the app or the model is not there."""


class ListenError(CannotRunError):
    """The port is not to be had."""


class TurnError(Exception):
    """Ends a turn, unless it is `transient` and a retry succeeds."""

    def __init__(
        self, code: FailureCode, message: str, *, transient: bool = False, wait: float | None = None
    ) -> None:
        super().__init__(message)
        self.failure = Failure(code=code, message=message)
        self.transient = transient
        self.wait = wait


class PageClosedError(ConnectionError):
    """The page went away. Code that was sent to it may or may not have run."""

    def __init__(self) -> None:
        super().__init__("The page closed or lost its connection.")
