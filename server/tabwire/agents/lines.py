"""Carries MCP's lines on the event loop.

The SDK's own standard streams hand each read, write and flush to a thread, which costs more than
a whole run.
"""

import asyncio
import os
import stat
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass

LONGEST_LINE = 1 << 30


@dataclass(frozen=True)
class Lines:
    """As much of a text file as the SDK's transport uses."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def __aiter__(self) -> AsyncIterator[str]:
        async for line in self.reader:
            yield line.decode(errors="replace")

    async def write(self, text: str) -> None:
        self.writer.write(text.encode())

    async def flush(self) -> None:
        await self.writer.drain()


async def standard_lines() -> Lines | None:
    """None where the loop cannot watch the standard streams: a file, a terminal, or Windows."""
    given = [os.fstat(0), os.fstat(1)]
    are_pipes = all(stat.S_ISFIFO(s.st_mode) or stat.S_ISSOCK(s.st_mode) for s in given)
    if sys.platform == "win32" or not are_pipes or os.path.samestat(*given):
        return None
    incoming, outgoing = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb", 0)
    # Nothing else, in this process or a child, may take from the wire or print into it.
    with open(os.devnull, "rb") as nothing:  # noqa: ASYNC230, PTH123
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)

    loop = asyncio.get_running_loop()
    reader = asyncio.StreamReader(LONGEST_LINE)
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), incoming)
    transport, protocol = await loop.connect_write_pipe(
        lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), outgoing
    )
    # A flush then waits for the last byte, so that none is lost when the process ends.
    transport.set_write_buffer_limits(0)
    return Lines(reader, asyncio.StreamWriter(transport, protocol, None, loop))
