"""The pinned releases, and what counts as a loss against one."""

import json
from pathlib import Path

PINS = sorted(path.parent for path in Path(__file__).parent.glob("*/map.tabwire"))

GROWING = {"entries", "labels", "sent"}
"""Lists that may gain items. In any other, such as rows or an expression, one more is a change."""
CLOSED = {"paint", "layout", "properties"}
"""Objects in which one more key is a change. Any other may gain keys."""


def recorded(pin, name):
    return json.loads((pin / f"{name}.json").read_bytes())


def losses(then, now, path=""):
    """A line for each thing that the release had, and that is now gone or different."""
    name = path.rpartition(".")[2]
    if isinstance(then, dict) and isinstance(now, dict):
        found = [f"{path}.{key} is gone" for key in then if key not in now]
        if name in CLOSED:
            found += [f"{path}.{key} is new" for key in now if key not in then]
        pairs = [(then[key], now[key], f"{path}.{key}") for key in then if key in now]
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        found, pairs = [], [(then[at], now[at], f"{path}[{at}]") for at in range(len(then))]
    elif isinstance(then, list) and isinstance(now, list) and name in GROWING:
        rest = iter(now)
        for at, item in enumerate(then):
            if all(losses(item, other) for other in rest):
                return [f"{path}[{at}] is gone or changed: {item!r:.200}"]
        return []
    else:
        same = then == now and isinstance(then, bool) == isinstance(now, bool)
        return [] if same else [f"{path} was {then!r:.200}, and is {now!r:.200}"]
    return found + [line for pair in pairs for line in losses(*pair)]


def assert_kept(then, now):
    found = losses(then, now)
    assert not found, "\n".join(found)
