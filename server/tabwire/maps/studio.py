"""All that a map needs of the page that carries out its calls."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from ..bridge.app import Bridge
from ..protocol import Event


@dataclass(frozen=True)
class File:
    name: str
    """With its folders, if it came in one."""
    contents: Path | bytes


class Studio(Protocol):
    """Its methods run on the maps' own event loop, and raise CannotRunError or PageClosedError."""

    is_reusable: bool
    bridge: Bridge
    secret: str
    """The value of the cookie `tabwire` by which the bridge admits a page."""

    async def call(self, name: str, *arguments: Any, files: Sequence[File] = ()) -> Any:
        """Calls a member of `window.studio` (web/studio/headless.ts), with JSON both ways.

        Any `files` become its first argument.
        """

    def ask(self, prompt: str) -> AsyncGenerator[Event, None]:
        """Takes a turn. Closing the stream stops it."""

    async def close(self) -> None: ...
