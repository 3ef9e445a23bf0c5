"""Reads a V8 heap snapshot: the app's objects by constructor, which are new, and what holds them.

The app's objects are those that can be reached without passing through compiled code, or through
the scripts that Playwright and Tabwire put into the page.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

_MOST = 8
_SMALL_BYTES = 2000
_SAMPLES = 200
_PATH_STEPS = 8
_KINDS = {
    "closure": "Function",
    "regexp": "RegExp",
    **dict.fromkeys(("string", "concatenated string", "sliced string"), "(string)"),
}
_ENGINES_OWN = re.compile(r"system /|InternalNode|\w+::|(V8)?EventListener|Window \(|Performance|$")
_PLAYWRIGHTS = ("InjectedScript", "UtilityScript")
_TABWIRES = "<symbol tabwire.driver>"
_LEADS_NOWHERE = re.compile(r"system / (Map|Accessor|\w+Template|Hole|Oddball)|Window \(")
_NOT_HELD = re.compile(rf"__proto__$|prototype$|{_TABWIRES}|.*WeakMap")


@dataclass(frozen=True)
class Census:
    counts: Counter[str]
    size: int
    ids: frozenset[int]


class Heap:
    def __init__(self, snapshot: dict[str, Any]) -> None:
        meta, strings = snapshot["snapshot"]["meta"], snapshot["strings"]

        def column(table: str, field: str) -> list[int]:
            fields = meta[f"{table}_fields"]
            values: list[int] = snapshot[f"{table}s"][fields.index(field) :: len(fields)]
            return values

        self._ids, self._sizes = column("node", "id"), column("node", "self_size")
        self._kinds: list[str] = [meta["node_types"][0][kind] for kind in column("node", "type")]
        self._names: list[str] = [strings[name] for name in column("node", "name")]
        self._is_detached = [state == 2 for state in column("node", "detachedness")]
        self._first_edges = [0, *accumulate(column("node", "edge_count"))]
        self._edge_kinds: list[str] = [meta["edge_types"][0][k] for k in column("edge", "type")]
        self._labels: list[str] = [
            "" if kind in ("element", "hidden") else strings[name]
            for kind, name in zip(self._edge_kinds, column("edge", "name_or_index"), strict=True)
        ]
        self._targets = [at // len(meta["node_fields"]) for at in column("edge", "to_node")]

    @cached_property
    def census(self) -> Census:
        size = sum(self._sizes[node] for node in self._holders)
        return Census(Counter(self._constructors.values()), size, frozenset(self._ids))

    def summary(self, earlier: Census | None) -> dict[str, Any]:
        now = self.census
        counts = now.counts - earlier.counts if earlier else now.counts
        groups = defaultdict(list)
        for node, name in self._constructors.items():
            if name in counts and not (earlier and self._ids[node] in earlier.ids):
                groups[name].append(node)
        sizes = self._sizes_by_constructor(earlier)
        # A browser makes some single objects the first time that anything looks at the page.
        telling = [name for name in groups if counts[name] > 1 or sizes[name] > _SMALL_BYTES]
        names = sorted(telling, key=lambda name: -sizes[name])
        detached = [name for name in names if name.startswith("Detached")]
        rows = [
            {"name": name, "count": counts[name], "bytes": sizes[name], **self._held(groups[name])}
            for name in dict.fromkeys([*names[:_MOST], *detached[:2]])
        ]
        totals = {"bytes": now.size, "objects": now.counts.total()}
        if not earlier:
            return {**totals, "constructors": rows}
        return {**totals, "grewBy": now.size - earlier.size, "grown": rows}

    def _sizes_by_constructor(self, earlier: Census | None) -> Counter[str]:
        """An object counts with its own storage; a new one, with all the new that it leads to."""
        sizes: Counter[str] = Counter()
        owners: dict[int, frozenset[str]] = {}
        for node, link in self._holders.items():
            if earlier and self._ids[node] in earlier.ids:
                continue
            above = owners.get(link[0], frozenset()) if link else frozenset()
            name = self._constructors.get(node)
            if name and not (earlier and name in above):
                above = above | {name} if earlier else frozenset([name])
            owners[node] = above
            for owner in above:
                sizes[owner] += self._sizes[node]
        return sizes

    def _held(self, nodes: list[int]) -> dict[str, str]:
        sample = nodes[:: max(1, len(nodes) // _SAMPLES)]
        paths = Counter(path for node in sample if (path := self._path(node)))
        return {"retainedBy": paths.most_common(1)[0][0]} if paths else {}

    @cached_property
    def _constructors(self) -> dict[int, str]:
        """Of each of the app's objects. The engine's own, such as a list's storage, have none."""
        found = {}
        for node in self._holders:
            kind, name = self._kinds[node], self._names[node]
            if kind in _KINDS and (kind != "closure" or self._script_of(node)):
                found[node] = _KINDS[kind]
            elif kind in ("object", "native") and not _ENGINES_OWN.match(name):
                # An element is named with its attributes, and a window with its address.
                name = re.sub(r"(?s)^(?:Detached )?(<[\w-]+).*", r"\1>", name)
                name = "Window" if re.match(r"Window [\[/]", name) else name[:80]
                found[node] = f"Detached {name}" if self._is_detached[node] else name
        return found

    @cached_property
    def _holders(self) -> dict[int, tuple[int, int] | None]:
        """For each node, in the order found, the node and the edge before it on a shortest way.

        The ways from a window come first, since those have names that the app's author knows.
        """
        windows = [n for n, name in enumerate(self._names) if name.startswith("Window [JSGlobalO")]
        closed = self._closed()
        holders: dict[int, tuple[int, int] | None] = {}
        for starts in (windows, [0]):
            waiting = deque(starts)
            holders |= dict.fromkeys(starts)
            while waiting:
                for edge in self._edges(node := waiting.popleft()):
                    target = self._targets[edge]
                    if target in holders or target in closed or self._edge_kinds[edge] == "weak":
                        continue
                    if not _NOT_HELD.match(self._labels[edge]):
                        holders[target] = (node, edge)
                        waiting.append(target)
        return holders

    def _closed(self) -> set[int]:
        """The nodes that are not the app's, and through which no way leads."""
        functions = [node for node, kind in enumerate(self._kinds) if kind == "closure"]
        hooks = [self._targets[e] for e, label in enumerate(self._labels) if label == _TABWIRES]
        ours = [node for node in functions if self._names[node] in _PLAYWRIGHTS]
        ours += [self._target_of(hook, "evaluate") for hook in hooks]
        scripts = {self._script_of(node) for node in ours} - {0}
        closed = {node for node in functions if self._script_of(node) in scripts}
        for node, (kind, name) in enumerate(zip(self._kinds, self._names, strict=True)):
            is_object = kind in ("object", "native", "hidden")
            if kind in ("code", "object shape") or (
                is_object and (name in _PLAYWRIGHTS or _LEADS_NOWHERE.match(name))
            ):
                closed.add(node)
        return closed

    def _edges(self, node: int) -> range:
        return range(self._first_edges[node], self._first_edges[node + 1])

    def _target_of(self, node: int, label: str) -> int:
        return next((self._targets[e] for e in self._edges(node) if self._labels[e] == label), 0)

    def _script_of(self, function: int) -> int:
        """0 for one of the browser's own."""
        return self._target_of(self._target_of(function, "shared"), "script")

    def _path(self, node: int) -> str:
        steps = list(self._steps_to(node))[::-1]
        if len(steps) > _PATH_STEPS:
            steps = [*steps[: _PATH_STEPS // 2], "…", *steps[-_PATH_STEPS // 2 :]]
        return " → ".join(steps)

    def _steps_to(self, node: int) -> Iterator[str]:
        """From the node back to a root, without the engine's own links."""
        last = ""
        while link := self._holders[node]:
            # Any built-in function leads to the top-level variables, so its name says nothing.
            is_built_in = self._kinds[node] == "closure" and node not in self._constructors
            node, edge = link
            kind, label, name = self._edge_kinds[edge], self._labels[edge], self._names[node]
            step = self._constructors.get(node)
            if kind == "context":
                step = f"variable {label[:60]}"
            elif step == "Function" and name:
                step = f"{name[:60]}()"
            elif step and kind == "property" and not is_built_in and label[:1] != "<":
                step += f".{label[:60]}"
            elif not step:
                step = "an event listener" if "EventListener" in name else last
                step = "a timer" if "DOMTimer" in name else step
            if step != last:
                yield (last := step)
