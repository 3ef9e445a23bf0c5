"""`page.heap()`: takes a heap snapshot, and compares it with an earlier one."""

import asyncio
import json
from pathlib import Path
from typing import Any

from tabwire.browser.redaction import Redactor

from ..calls.errors import PageError
from .action import Action
from .heap_graph import Heap

_KEPT = 8


async def summarise(action: Action) -> dict[str, Any]:
    app, tab = action.app, action.tab
    # Objects are told apart by ids, which mean nothing in another document.
    document = (tab, await tab.evaluate("performance.timeOrigin"))
    taken: dict[str, tuple[Any, Any]] = app.recordings.setdefault("heaps", {})
    same = [file for file, (place, _) in taken.items() if place == document]
    given = action.value(0)
    earlier = given.get("file") if isinstance(given, dict) else given
    if given and earlier not in same:
        raise PageError(
            f"heap takes an action, or what one of the last {_KEPT} calls of heap() gave in this "
            "tab, with no navigation or reload since."
        )
    earlier = earlier or next(reversed(same), None)

    debugger, chunks = await app.debugger(tab), []

    def add(event: dict[str, str]) -> None:
        chunks.append(event["chunk"])

    debugger.on("HeapProfiler.addHeapSnapshotChunk", add)
    try:
        # The browser would keep all that the app has ever logged, for the debugger's sake.
        await debugger.send("Runtime.discardConsoleEntries")
        await debugger.send("HeapProfiler.collectGarbage")
        await debugger.send("HeapProfiler.takeHeapSnapshot")
    finally:
        debugger.remove_listener("HeapProfiler.addHeapSnapshotChunk", add)
    await app.learn_secrets()
    file = app.setup.new_file("heap", ".heapsnapshot")
    heap = await asyncio.to_thread(_saved, "".join(chunks), file, app.redactor)
    summary = await asyncio.to_thread(heap.summary, taken[earlier][1] if earlier else None)
    taken[str(file)] = (document, heap.census)
    for old in list(taken)[:-_KEPT]:
        del taken[old]
    return {**summary, **({"since": earlier} if earlier else {}), "file": str(file)}


def _saved(text: str, file: Path, redactor: Redactor) -> Heap:
    snapshot = json.loads(text)
    snapshot["strings"] = [redactor.text(string) for string in snapshot["strings"]]
    file.write_text(json.dumps(snapshot, separators=(",", ":")), encoding="utf-8")
    return Heap(snapshot)
