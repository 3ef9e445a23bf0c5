"""Work that goes on beside the caller."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

_Result = TypeVar("_Result")

# A second thread would only compete for the interpreter's lock, and hold another copy in memory.
_thread = ThreadPoolExecutor(1, thread_name_prefix="tabwire")


async def in_background(work: Callable[[], _Result]) -> _Result:
    """For work on megabytes of JSON, so that the event loop serves other pages meanwhile."""
    return await asyncio.get_running_loop().run_in_executor(_thread, work)


class Tasks(set[asyncio.Task[Any]]):
    """The tasks that have yet to end. The event loop itself holds a task only weakly."""

    def start(self, work: Coroutine[Any, Any, _Result]) -> asyncio.Task[_Result]:
        self.add(task := asyncio.create_task(work))
        task.add_done_callback(self.discard)
        return task
