"""Tells of work that takes long, on standard error."""

import sys
import time
from typing import Any

_QUIET_SECONDS = 2
_QUIET_SECONDS_IN_A_LOG = 10


class Progress:
    """A terminal or a notebook gets one line that is written over. A log gets the first alone."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._began = time.monotonic()
        self._line = ""
        self._share = 0.0
        self._is_in_jupyter = hasattr(sys.stderr, "parent_header")
        self._is_live = sys.stderr.isatty() or self._is_in_jupyter
        self._output: Any = None

    @property
    def is_due(self) -> bool:
        seconds = time.monotonic() - self._began
        if self._is_live:
            return seconds > _QUIET_SECONDS
        return seconds > _QUIET_SECONDS_IN_A_LOG and not self._line

    def show(self, share: float) -> None:
        """`share` is 0 where it is not known."""
        self._share = share or self._share
        done = f" {self._share:.0%}" if self._share else ""
        self._line = f"{self._label}…{done} ({time.monotonic() - self._began:.0f} s)"
        if self._is_in_jupyter:
            self._display({"text/plain": self._line})
            return
        sys.stderr.write(f"\r{self._line}" if self._is_live else f"{self._label}…\n")
        sys.stderr.flush()

    def clear(self) -> None:
        if self._output:
            self._display({"text/plain": ""})
        elif self._line and self._is_live:
            print(f"\r{' ' * len(self._line)}\r", end="", file=sys.stderr, flush=True)

    def _display(self, bundle: dict[str, str]) -> None:
        """On standard error, it would leave a red band above the map for good."""
        from IPython.display import display

        if self._output:
            self._output.update(bundle, raw=True)
        else:
            self._output = display(bundle, raw=True, display_id=True)
