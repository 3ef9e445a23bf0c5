"""What a map raises and warns of."""

from typing import Any, TypedDict

from ..errors import CannotRunError, printable
from ..protocol import Report

CRASHED = "The browser closed or crashed, perhaps for lack of memory. Try a smaller step."


class MapError(CannotRunError):
    """A map could not do what it was asked. The message names the cause.

    Example:
        try:
            m.run("map.setZoom(3); null.x")
        except tabwire.MapError as error:
            print(error.report.error.line)
    """

    def __init__(
        self,
        message: object,
        *,
        report: Report | None = None,
        code: str = "",
        for_commands: str = "",
    ) -> None:
        super().__init__(str(message))
        self.for_commands = printable(for_commands) or str(message)
        """The message, with advice for the command line in place of any for Python."""
        self.report = report
        """Of the run that failed and was rolled back, if that is the cause."""
        self.code = code
        """Why a turn failed, such as "noKey", "rateLimit" or "stepCap"."""


class Choice(TypedDict):
    label: str
    options: dict[str, Any]
    """To pass to `draw`, beside those that it already had."""


class ChoiceError(MapError):
    """The table can be drawn in several ways, and nothing was drawn.

    Example:
        try:
            m.draw(color="rate")
        except tabwire.ChoiceError as error:
            m.draw(color="rate", **error.choices[0]["options"])
    """

    def __init__(
        self, message: object, choices: list[Choice] | None = None, report: Report | None = None
    ) -> None:
        super().__init__(message, report=report)
        self.choices = choices or []


class MapWarning(UserWarning):
    """What went wrong without stopping a map, such as rows that found no place.

    Example:
        warnings.simplefilter("error", tabwire.MapWarning)
    """
