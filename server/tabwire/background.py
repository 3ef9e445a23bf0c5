"""Work on megabytes of JSON, kept off the event loop so that other pages are served meanwhile."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Result = TypeVar("_Result")

# A second thread would only compete for the interpreter's lock, and hold another copy in memory.
_thread = ThreadPoolExecutor(1, thread_name_prefix="tabwire")


async def in_background(work: Callable[[], _Result]) -> _Result:
    return await asyncio.get_running_loop().run_in_executor(_thread, work)
