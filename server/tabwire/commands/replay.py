"""`tabwire replay`."""

import json
from argparse import Namespace
from pathlib import Path

from ..errors import CannotRunError
from ..maps.errors import MapError
from ..maps.map import Map
from ..maps.paths import read_text
from ..protocol import Report
from .files import distinct, targets_of
from .headless import map_for, save
from .outcome import FAILED, WENT_WELL, note


def replay(options: Namespace) -> int:
    read_text(options.recipe)
    tables = distinct(options.tables)
    _check_names(options, tables)
    with map_for(options) as m:
        if not tables:
            return WENT_WELL if _draw(m, options) else FAILED
        results: list[bool] = []
        for table in tables:
            if results:
                m.clear()
                for path in distinct(options.open):
                    m.add(path)
            results.append(_draw(m, options, table))
    return WENT_WELL if all(results) else FAILED


def _check_names(options: Namespace, tables: list[Path]) -> None:
    """No map may be written over another."""
    if len(tables) < 2:
        return
    for target in targets_of(options).values():
        if "{name}" not in str(target):
            example = target.with_stem("{name}")
            raise CannotRunError(f"Each table needs its own file. Put {{name}} in it: {example}")
        stems = [table.stem.lower() for table in tables]
        if twice := next((stem for stem in stems if stems.count(stem) > 1), None):
            raise CannotRunError(f"Two tables have the name {twice}. Rename one.")


def _draw(m: Map, options: Namespace, table: Path | None = None) -> bool:
    def tell(step: int, label: str, report: Report) -> None:
        line = {"step": step, "label": label, **report.model_dump(mode="json")}
        print(json.dumps({"table": str(table), **line} if table else line), flush=True)

    try:
        if table:
            m.add(table)
        m.replay(
            options.recipe, columns=dict(options.column), texts=dict(options.text), on_step=tell
        )
    except MapError as error:
        if not table and error.code != "recipe":
            raise
        # Half a map must not pass for next month's, so a recipe that stops writes no file.
        why = error.for_commands
        note(f"tabwire: {table}: {why}" if table else f"tabwire: {why}")
        return False
    save(m, options, table.stem if table else "{name}")
    return True
