"""A map, and all that Python can ask of it."""

import base64
import os
import re
import threading
import weakref
from collections.abc import Callable, Coroutine, Iterable, Mapping
from concurrent.futures import wait
from contextlib import aclosing, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack

from ..errors import CannotRunError, PageClosedError
from ..extras import require
from ..protocol import Event, Report, WireFormat
from .errors import CRASHED, MapError
from .exports import Format, export
from .notebook.picture import Picture
from .options import DrawOptions, ThemeOptions, for_page, theme_code
from .paths import files_of, is_address, read_text
from .progress import Progress
from .reports import OnStep, check_replay, checked, warn
from .shared import shared
from .studio import File, Studio
from .turns import answer_of

if TYPE_CHECKING:
    from .frames import Frame
    from .notebook.link import Link
    from .notebook.widget import MapWidget

_Result = TypeVar("_Result")
_LOOK_SECONDS = 0.5


class Map:
    """The studio's map, in a hidden browser that all maps share. Each call returns when it is done.

    Args:
        data: A pandas, GeoPandas, Polars or Arrow table, a path, a URL, or a dict of those.
        provider, model, base_url, api_key, api, effort: For `ask`, as those of `Bridge`.
        size: The width and height of the map, in pixels.
        timeout: The time limit of each run, in seconds. It is 30 by default.
        allow_hosts: The hosts that the map may load from, such as that of a basemap.
        progress: Whether work that takes long is told of on standard error.

    Example:
        with tabwire.Map(df) as m:
            m.draw(color="rate")
            m.save("rates.pdf")
    """

    def __init__(
        self,
        data: Any = None,
        *,
        provider: str | None = None,
        model: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        api: WireFormat | None = None,
        effort: str | None = None,
        size: tuple[int, int] = (1280, 800),
        timeout: float | None = None,
        allow_hosts: Iterable[str] = (),
        progress: bool = True,
    ) -> None:
        if isinstance(allow_hosts, str):
            raise TypeError("allow_hosts takes a list of strings.")
        if timeout is not None and not 0 < timeout < float("inf"):
            raise ValueError(f"timeout must be a number of seconds above 0, not {timeout}.")
        if len(size) != 2 or not all(isinstance(side, int) and 16 <= side <= 8192 for side in size):
            raise ValueError(f"size must be a width and a height from 16 to 8192, not {size}.")
        chosen = {"provider": provider, "model": model, "base_url": base_url, "api_key": api_key}
        self._shared = shared()
        self._turn_taking = threading.RLock()
        self._shows_progress = progress
        self._frames: dict[str, Frame] = {}
        """By file, since a recipe gives a table another id, and undo brings an earlier one back."""
        self._current: str | None = None
        self._is_closed = False
        self._size = size
        self._link: Link | None = None
        settings = {"allowHosts": list(allow_hosts), "timeout": timeout}
        opening = self._shared.open_studio({**chosen, "api": api, "effort": effort}, size, settings)
        self._studio: Studio = self._wait(opening, "Starting the map")
        self._release = weakref.finalize(self, self._shared.release, self._studio)
        self._release.atexit = False
        try:
            self._call("configure", settings)
            if data is not None:
                self.add(data)
        except BaseException:
            self.close()
            raise

    def add(
        self, data: Any, id: str | None = None, *, crs: str | None = None, sheet: str | None = None
    ) -> str | None:
        """Opens a table, a path, a URL, or a dict of those by id, and returns the first table's id.

        A table that has the id already is replaced, and its drawings follow. With no id, a file's
        table is named after it, and any other is "data". A path may also be of a style, a project
        or tiles. `crs` is the system of coordinates that name none, such as "EPSG:27700".

        Example:
            m.add("districts.gpkg", "districts")
        """
        options = {name: value for name, value in {"crs": crs, "sheet": sheet}.items() if value}
        if id is not None and isinstance(data, Mapping):
            raise TypeError("A dict has its own ids, so give no other.")
        with self._lock:
            tables = data.items() if isinstance(data, Mapping) else [(id, data)]
            ids = [self._open(table, name, options) for name, table in tables]
            first = next(filter(None, ids), None)
            self._current = first or self._current
            return first

    def draw(self, id: str | None = None, **options: Unpack[DrawOptions]) -> dict[str, Any]:
        """Draws a table, by default the one last added or drawn. A later call changes the drawing.

        It returns what was chosen, with the `layers` and the `unmatched` keys. Where the table can
        be read in several ways, it raises ChoiceError.

        Example:
            m.draw(color="rate", ramp="purples", classes=5)
        """
        if id is not None and not isinstance(id, str):
            hint = "Add a table first, and name a column with color=."
            raise TypeError(f"draw takes a table's id, not a {type(id).__name__}. {hint}")
        with self._lock:
            tables = self._tables()
            if id is None:
                id = self._current if self._current in tables else next(reversed(tables), None)
            if id is None or not tables:
                raise MapError("There is no table to draw. Add one first.")
            if id.partition("~")[0] not in tables:
                raise MapError(
                    f"There is no table {id!r}. There are: {', '.join(map(repr, tables))}. "
                    f"For a column, write draw(color={id!r})."
                )
            frames = [self._frames.get(it["file"]) for it in tables.values()]
            names = {one: it.names for one, it in zip(tables, frames, strict=True) if it}
            join = options.get("join")
            joined = names.get(join, {}) if isinstance(join, str) else {}
            plain = for_page(options, names.get(id, {}), joined)
            report = checked(self._call("draw", id, plain, label=f"Drawing {id}"))
            self._current = id
        return dict(report.value)

    def theme(self, **options: Unpack[ThemeOptions]) -> None:
        """Sets the frame and the house style. An option that is left out stays as it was.

        Example:
            m.theme(title_font="serif", legend="right", background="#fff1e5", logo="logo.png")
        """
        self.run(theme_code(options))

    def ask(self, prompt: str, *, on_event: Callable[[Event], object] | None = None) -> str:
        """Has the model take a turn, and returns its answer. The turns form one conversation.

        `on_event` is given each event of the turn, on another thread, and must not call a map.

        Example:
            print(m.ask("Make it purple, and point out the highest county"))
        """
        if not isinstance(prompt, str) or not prompt.strip():
            raise ValueError("A prompt is empty. Say what the model should do.")

        async def turn() -> str:
            variable = self._studio.bridge._shared.providers.own.key_variable
            async with aclosing(self._studio.ask(prompt)) as events:
                return await answer_of(events, on_event, variable)

        return self._wait(turn(), "" if on_event else "Asking the model")

    def run(self, code: str) -> Report:
        """Runs the body of an async function with all that the model has in scope.

        Code that fails is rolled back, and raises MapError.

        Example:
            zoom = m.run("return map.getZoom()").value
        """
        if not isinstance(code, str):
            raise TypeError(f"code must be a string of JavaScript, not {type(code).__name__}.")
        return checked(self._call("run", code, label="Running the code"))

    def sql(self, query: str) -> Any:
        """Runs a query in which each table is named by its id. The result is of that table's kind.

        Example:
            highest = m.sql("SELECT * FROM data ORDER BY rate DESC LIMIT 5")
        """
        require("arro3")
        from .frames import from_arrow

        def place_of(word: str) -> int:
            found = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", query, re.IGNORECASE)
            return found.start() if found else -1

        with self._lock:
            stream = base64.b64decode(self._call("sql", query, label="Running the query"))
            tables = self._tables()
            known = self._frames.copy()
        named = [tables[id] for id in sorted(tables, key=place_of) if place_of(id) >= 0]
        frames = [known[it["file"]] for it in named if it["file"] in known]
        wants_shapes = place_of("geometry") >= 0 or any(it["hasShapes"] for it in named)
        kinds = [frame.kind_alone() for frame in known.values()]
        return from_arrow(stream, frames or kinds, wants_shapes=wants_shapes)

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        format: Format | None = None,
        size: tuple[int, int] | None = None,
        ratio: float | None = None,
        page: str | None = None,
        url: str | None = None,
    ) -> list[Path]:
        """Saves by the suffix: .png, .svg, .pdf, .html, .json (the style), .recipe or .tabwire.

        It returns the files that it wrote, since a style may have others beside it.

        Args:
            format: In place of what the suffix says.
            size, ratio: Of a PNG: its width and height, and how many pixels each of those takes.
            page: Of an SVG or a PDF, such as "a4", "a4-portrait", "column" or "180x120mm".
            url: Of a style: the web folder that it will be in.

        Example:
            m.save("rates.pdf", page="a4")
        """
        target = Path(path).expanduser()
        making = export(self._studio, target, format, size=size, ratio=ratio, page=page, url=url)
        made = self._wait(making, f"Writing {target.name}")
        written = made.write()
        warn(made.notes)
        return written

    def replay(
        self,
        recipe: str | os.PathLike[str],
        *,
        columns: Mapping[str, str] | None = None,
        texts: Mapping[str, str] | None = None,
        on_step: OnStep | None = None,
    ) -> None:
        """Runs a recipe on the open tables, with no model. If a step fails, all are taken back.

        Args:
            columns: Your column for each one that the recipe names otherwise.
            texts: Another title or credit, by the annotation's id. An empty one leaves it out.
            on_step: Afterwards, it is given the number, the label and the report of each step.

        Example:
            tabwire.Map(next_month).replay("rates.recipe")
        """
        given = {"columns": dict(columns or {}), "texts": dict(texts or {})}
        done = self._call("replay", read_text(Path(recipe)), given, label="Replaying the recipe")
        check_replay(done, on_step)

    def widget(self, *, chat: bool = False, height: int = 640) -> "MapWidget":
        """The live map, for JupyterLab or marimo. A map that ends a cell shows this by itself.

        Args:
            chat: Whether the chat stands beside it. That uses this map's model and key.
            height: The most that it takes, in pixels.

        Example:
            m.widget(chat=True)
        """
        require("anywidget")
        from .notebook.link import Link
        from .notebook.widget import MapWidget

        if not isinstance(height, int) or height < 200:
            raise ValueError(f"height must be a number of pixels, from 200 up, not {height!r}.")
        with self._lock:
            self._link = self._link or Link(self)
            return MapWidget(self._link, size=self._size, height=height, chat=bool(chat))

    @property
    def selection(self) -> Any:
        """The rows that the person has selected in the widget, as a table of the kind that came in.

        Example:
            m.selection["rate"].mean()
        """
        with self._lock:
            tables, chosen = self._tables(), self._link and self._link.selection
            id, rows = self._current if self._current in tables else next(iter(tables), None), []
            if chosen and tables.get(chosen.table, {}).get("version") == chosen.version:
                id, rows = chosen.table, chosen.rows
            if id is None:
                raise MapError("There is no table to select from. Add one first.")
            # Not `rowid`, which a column of that name would hide.
            name, number = id.replace('"', '""'), "row_number() OVER () - 1"
            is_chosen = f"{number} IN (SELECT unnest({rows}::INT[]))"
            found = self.sql(f'SELECT * FROM "{name}" QUALIFY {is_chosen} ORDER BY {number}')
            frame = self._frames.get(tables[id]["file"])
            if frame and frame.is_indexed_by_position:
                found.index = sorted(set(rows))
            return found

    def clear(self) -> None:
        """Starts again with no table, no drawing and no conversation.

        Example:
            m.clear()
        """
        with self._lock:
            self._call("clear")
            self._frames, self._current = {}, None

    def close(self) -> None:
        """Frees the map's memory, as leaving a `with` block or dropping the last reference does.

        Example:
            m.close()
        """
        with self._lock:
            if self._link and not self._is_closed:
                self._link.close()
            self._is_closed = True
            if releasing := self._release():
                releasing.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<tabwire.Map {'closed' if self._is_closed else self._current or 'with no table'}>"

    def _display_(self) -> object:
        """For marimo."""
        if self._is_closed:
            return repr(self)
        return self.widget() if find_spec("anywidget") else Picture(self._call("png"))

    def _ipython_display_(self) -> None:
        from IPython.core.getipython import get_ipython
        from IPython.display import display

        if hasattr(get_ipython(), "kernel") and not self._is_closed:
            display(self._display_())
        else:
            print(repr(self))

    def _open(self, data: Any, id: str | None, options: dict[str, str]) -> str | None:
        if id is not None and (not isinstance(id, str) or not id.strip() or "~" in id):
            raise ValueError(f"A table's id must be a string with no ~ in it, not {id!r}.")
        before, frame = self._tables(), None
        files: list[File] = []
        if is_address(data):
            name = data.partition("?")[0]
            id = id or ("data" if options else None)
        elif isinstance(data, str | os.PathLike):
            path = Path(data).expanduser()
            files, name = files_of(path), path.name
            id = id or (path.stem if options else None)
        else:
            require("arro3")
            from .frames import to_arrow

            if "crs" in options and hasattr(type(data), "set_crs"):
                # GeoPandas converts its own shapes, there and back.
                data, options = data.set_crs(options["crs"], allow_override=True), {}
            contents, frame = to_arrow(data)
            free = (f"data_{n}" if n > 1 else "data" for n in range(1, len(before) + 2))
            name = id = id or next(one for one in free if one not in before)
            files = [File(f"{id.replace('/', '-')}.arrow", contents)]
        arguments: tuple[Any, ...] = ("openAs", id, options) if id else ("open",)
        if is_address(data):
            arguments = ("openAddress", data, id, options)
        notes = self._call(*arguments, files=files, label=f"Reading {name}")
        after = self._tables()
        if id and frame:
            frame.page_types = dict(after[id]["types"])
            self._frames[after[id]["file"]] = frame
        warn(notes)
        return id or next((one for one in after if one not in before), None)

    @property
    def _lock(self) -> "threading.RLock":
        """Whoever holds it may be waiting for the very thread that asks for it."""
        if refusal := self._shared.refusal():
            raise MapError(refusal)
        return self._turn_taking

    def _tables(self) -> dict[str, Any]:
        return {table["id"]: table for table in self._call("tables")}

    def _call(self, name: str, *arguments: Any, files: Iterable[File] = (), label: str = "") -> Any:
        return self._wait(self._studio.call(name, *arguments, files=list(files)), label)

    def _wait(self, work: Coroutine[Any, Any, _Result], label: str) -> _Result:
        """Runs `work` on the shared loop. Ctrl+C stops it, and the map stays usable."""
        if refusal := "The map is closed." if self._is_closed else self._shared.refusal():
            work.close()
            raise MapError(refusal)
        studio: Studio | None = vars(self).get("_studio")
        with self._lock, self._link.around_call() if self._link else nullcontext():
            progress, future = Progress(label), self._shared.start(work)
            try:
                while not wait([future], _LOOK_SECONDS).done:
                    if label and self._shows_progress and progress.is_due:
                        progress.show(self._share_done(studio))
                return future.result()
            except PageClosedError:
                raise MapError(CRASHED) from None
            except MapError:
                raise
            except CannotRunError as error:
                raise MapError(error) from None
            finally:
                progress.clear()
                if future.cancel() and studio:
                    wait([self._shared.start(studio.call("stop"))], _LOOK_SECONDS)

    def _share_done(self, studio: Studio | None) -> float:
        done = studio and wait([self._shared.start(studio.call("progress"))], _LOOK_SECONDS).done
        return next((float(it.result()) for it in done or () if not it.exception()), 0)
