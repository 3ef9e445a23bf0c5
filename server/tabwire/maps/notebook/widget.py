"""The kernel's end of a widget. web/studio/notebook/messages.ts has the messages."""

import secrets
from array import array
from collections import defaultdict
from typing import Any
from weakref import WeakSet

import anywidget
import traitlets
from IPython.display import DisplayHandle, display

from ...static_files import STATIC
from .chat import ChatLine
from .link import Link, Selection

_ASSETS = (STATIC / "studio/assets").resolve()
_open: "WeakSet[MapWidget]" = WeakSet()


class MapWidget(anywidget.AnyWidget):
    """A notebook may save its traits, so they hold no key and no table."""

    _esm = (_ASSETS / "widget.js").read_text("utf-8")

    name = traitlets.Unicode().tag(sync=True)
    build = traitlets.Unicode(str((_ASSETS / "widget.js").stat().st_mtime_ns)).tag(sync=True)
    size = traitlets.List(traitlets.Int()).tag(sync=True)
    height = traitlets.Int().tag(sync=True)
    chat = traitlets.Bool().tag(sync=True)
    picture = traitlets.Unicode().tag(sync=True)
    selections = traitlets.Int().tag(sync=True)
    """Counts the changes of the selection, for `observe`."""

    def __init__(self, link: Link, *, size: tuple[int, int], height: int, chat: bool) -> None:
        traits = {"size": list(size), "height": height, "chat": chat, "picture": link.picture()}
        super().__init__(name=secrets.token_hex(8), **traits)
        self.views: set[str] = set()
        self._link = link
        # Not the trait, which the page can set.
        self._has_chat = chat
        self._pieces: defaultdict[str, list[bytes]] = defaultdict(list)
        self._lines: dict[str, ChatLine] = {}
        self._output: DisplayHandle | None = None
        self.on_msg(lambda _, message, buffers: self._receive(message, b"".join(buffers)))
        link.widgets.append(self)
        _open.add(self)
        # When marimo runs a cell again it closes only the comm, and each old map would live on.
        for old in [it for it in _open if getattr(it.comm, "_closed", False)]:
            old.close()

    def close(self) -> None:
        if self in _open:
            _open.remove(self)
            self.hang_up()
            self._link.widgets = [it for it in self._link.widgets if it is not self]
        super().close()

    @property
    def selection(self) -> Any:
        """That of its map."""
        return self._link.map.selection

    def tell(self, message: dict[str, Any], body: bytes = b"") -> None:
        self.send(message, [body] if body else [])

    def show_picture(self, picture: str) -> None:
        if picture != self.picture:
            self.picture = picture
            if self._output:
                self._output.update(self._picture_output(), raw=True)

    def hang_up(self) -> None:
        for view in list(self.views):
            self._leave(view)

    def _ipython_display_(self) -> None:
        """With no kernel, JupyterLab shows nothing of a widget's output, so there are two."""
        bundle, _ = self._repr_mimebundle_() or ({}, {})
        display({**bundle, "text/plain": ""}, raw=True)
        self._output = display(self._picture_output(), raw=True, display_id=self.name)

    def _picture_output(self) -> dict[str, str]:
        """The widget hides it by its class."""
        image = f'<img class="tabwire-picture-{self.name}" alt="Map" src="{self.picture}">'
        png = self.picture.partition(",")[2]
        return {"text/html": image, "image/png": png, "text/plain": repr(self._link.map)}

    def _receive(self, message: dict[str, Any], piece: bytes) -> None:
        view, start = message["view"], self._link.map._shared.start
        self._pieces[view].append(piece)
        if message["type"] == "piece":
            return
        body = b"".join(self._pieces.pop(view))
        match message["type"]:
            case "asset":
                self._send_asset(view, message["path"])
            case "hello":
                self._link.greet(self, view)
            case "bye":
                self._leave(view)
            case "revision":
                self._link.offer(message, body)
            case "selection":
                rows = array("I", body).tolist()
                self._link.selection = Selection(message["table"], message["version"], rows)
            case "socket.open" if self._has_chat:
                self._open_line(view, message["line"])
            case "socket.text" if line := self._lines.get(view):
                start(line.take(body.decode()))
            case "socket.close":
                self._close_line(view)

    def _send_asset(self, view: str, path: str) -> None:
        """Run code can ask for any path."""
        try:
            file = (_ASSETS / path).resolve()
            body = file.read_bytes() if file.is_relative_to(_ASSETS) else None
        except (OSError, ValueError):
            body = None
        answer = {"type": "asset", "to": view, "path": path, "isMissing": body is None}
        self.tell(answer, body or b"")

    def _open_line(self, view: str, id: str) -> None:
        self._close_line(view)
        line = ChatLine(lambda type, body: self.tell({"type": type, "to": view, "line": id}, body))
        self._lines[view] = line
        map = self._link.map
        map._shared.start(line.serve(map._studio.bridge, map._studio.secret))

    def _close_line(self, view: str) -> None:
        if line := self._lines.pop(view, None):
            self._link.map._shared.start(line.close())

    def _leave(self, view: str) -> None:
        self.views.discard(view)
        self._close_line(view)
