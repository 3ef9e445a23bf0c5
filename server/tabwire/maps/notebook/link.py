"""Keeps a map and its widgets in step.

The hidden studio is the map, so no call of Python's waits for a notebook. Each widget is a second
studio, and the two exchange revisions of the project: see web/studio/notebook/replica.ts.
"""

import base64
import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from ..errors import MapError
from ..shared import Shared
from ..studio import File, Studio

_QUIET_SECONDS = 0.7


@dataclass(frozen=True)
class Selection:
    table: str
    version: str
    rows: list[int]


class Widget(Protocol):
    views: set[str]
    """The ids of those that are live."""

    def tell(self, message: dict[str, Any], body: bytes = b"") -> None: ...

    def show_picture(self, picture: str) -> None: ...

    def hang_up(self) -> None: ...


class Map(Protocol):
    """What a widget uses of its map."""

    _is_closed: bool
    _shared: Shared
    _studio: Studio

    @property
    def _lock(self) -> AbstractContextManager[object]: ...

    @property
    def selection(self) -> Any: ...

    def _call(self, name: str, *arguments: Any, files: Iterable[File] = ()) -> Any: ...


class Link:
    """A widget's messages come on any thread, and wait here for the map's lock."""

    def __init__(self, map: Map) -> None:
        self.map = map
        self.widgets: list[Widget] = []
        self.selection: Selection | None = None
        self._revision = ""
        self._waiting: deque[Callable[[], None]] = deque()
        self._is_working = False
        self._picture_timer: threading.Timer | None = None

    @contextmanager
    def around_call(self) -> Iterator[None]:
        """Python's call sees the edits that have come, and the widgets see what it did."""
        with self._working() as is_outermost:
            while is_outermost and self._waiting:
                self._attempt(self._waiting.popleft())
            try:
                yield
            finally:
                if is_outermost and any(widget.views for widget in self.widgets):
                    self._attempt(self._publish)

    def greet(self, widget: Widget, view: str) -> None:
        self._soon(partial(self._greet, widget, view))

    def offer(self, revision: dict[str, Any], body: bytes) -> None:
        self._soon(partial(self._take, revision, body))

    def picture(self) -> str:
        """As a data URL."""
        return str(self.map._call("png"))

    def close(self) -> None:
        """The widgets stay, as pictures."""
        with self.around_call():
            self._refresh_pictures()
        self._tell({"type": "closed"})
        for widget in self.widgets:
            widget.hang_up()

    @contextmanager
    def _working(self) -> Iterator[bool]:
        with self.map._lock:
            was_working, self._is_working = self._is_working, True
            try:
                yield not was_working
            finally:
                self._is_working = was_working

    def _soon(self, work: Callable[[], None]) -> None:
        def catch_up() -> None:
            with self.around_call():
                pass

        self._waiting.append(work)
        threading.Thread(target=catch_up, name="tabwire-widget", daemon=True).start()

    def _attempt(self, work: Callable[[], None]) -> None:
        try:
            work()
        except MapError as error:
            self._tell({"type": "failed", "message": str(error)})

    def _greet(self, widget: Widget, view: str) -> None:
        if self.map._is_closed:
            widget.tell({"type": "closed"})
            return
        if any(it.views for it in self.widgets):
            self._publish()
        else:
            self._revision = secrets.token_hex(8)
        made = self.map._call("revision", True)
        widget.views.add(view)
        head = {"type": "revision", "id": self._revision, "parent": None, "hosts": made["hosts"]}
        widget.tell({**head, "to": view}, base64.b64decode(made["base64"]))
        self._refresh_pictures_soon()

    def _take(self, revision: dict[str, Any], body: bytes) -> None:
        """One that does not follow the latest is passed over. Its view lays it on that one."""
        if revision["parent"] == self._revision:
            self.map._call("takeRevision", revision["hosts"], files=[File("revision", body)])
            self._announce(revision["id"], revision["hosts"], body)

    def _publish(self) -> None:
        if made := self.map._call("revision", False):
            self._announce(secrets.token_hex(8), made["hosts"], base64.b64decode(made["base64"]))

    def _announce(self, id: str, hosts: list[str], body: bytes) -> None:
        parent, self._revision = self._revision, id
        self._tell({"type": "revision", "id": id, "parent": parent, "hosts": hosts}, body)
        self._refresh_pictures_soon()

    def _tell(self, message: dict[str, Any], body: bytes = b"") -> None:
        for widget in self.widgets:
            if widget.views:
                widget.tell(message, body)

    def _refresh_pictures_soon(self) -> None:
        if self._picture_timer:
            self._picture_timer.cancel()
        self._picture_timer = threading.Timer(_QUIET_SECONDS, self._refresh_pictures)
        self._picture_timer.daemon = True
        self._picture_timer.start()

    def _refresh_pictures(self) -> None:
        """In a notebook that runs unattended none is live, and each stays as its cell made it."""
        with self.map._lock, suppress(MapError):
            if live := [widget for widget in self.widgets if widget.views]:
                picture = self.picture()
                for widget in live:
                    widget.show_picture(picture)
