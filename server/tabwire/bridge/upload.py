"""A transcript while the server holds it: from its first part until its turn ends."""

import asyncio
from contextlib import suppress

from ..errors import TurnError
from ..hosting.limits import Capacity
from ..protocol import MAX_TRANSCRIPT_BYTES, MAX_TRANSCRIPT_ENTRIES, Entry, Transcript

_LARGE_BYTES = 512 * 1024
# A slow sender ahead must not hold a page back for long. `Capacity` still bounds the total.
_SLOT_WAIT_SECONDS = 5


class Upload:
    def __init__(self, turn: str, capacity: Capacity) -> None:
        self.turn = turn
        self._capacity = capacity
        self._entries: list[Entry] = []
        self._size = 0
        self._error: TurnError | None = None
        self._has_waited = self._has_slot = False

    async def wait_for_slot(self, size: int) -> None:
        """Only a few large transcripts are read at a time. The others stay in their sockets."""
        if self._size + size > _LARGE_BYTES and not self._has_waited:
            self._has_waited = True
            with suppress(TimeoutError):
                async with asyncio.timeout(_SLOT_WAIT_SECONDS):
                    self._has_slot = await self._capacity.upload_slots.acquire()

    def release_slot(self) -> None:
        if self._has_slot:
            self._has_slot = False
            self._capacity.upload_slots.release()

    def add(self, entries: list[Entry], size: int) -> None:
        """A refusal is kept for `turn.start`, since more parts may already be on their way."""
        if self._error:
            return
        try:
            self._entries += entries
            self.grow(size)
        except TurnError as error:
            self.discard(error.with_traceback(None))

    def grow(self, size: int) -> None:
        if self._size + size > MAX_TRANSCRIPT_BYTES or len(self._entries) > MAX_TRANSCRIPT_ENTRIES:
            entries = f"{MAX_TRANSCRIPT_ENTRIES:,}"
            raise TurnError("tooLarge", megabytes=MAX_TRANSCRIPT_BYTES >> 20, entries=entries)
        self._capacity.hold(size)
        self._size += size

    def entries(self) -> list[Entry]:
        if self._error:
            raise self._error
        if not self._entries:
            raise TurnError("noTranscript")
        return self._entries

    def discard(self, error: TurnError | None = None) -> None:
        self.release_slot()
        self._capacity.release(self._size)
        self._entries, self._size, self._error = [], 0, error


class Uploads:
    """The one transcript that a page is still sending."""

    def __init__(self, capacity: Capacity, stall_seconds: float) -> None:
        self._capacity = capacity
        self._stall_seconds = stall_seconds
        self._arriving: tuple[Upload, asyncio.TimerHandle] | None = None

    async def receive(self, part: Transcript, size: int) -> None:
        upload = self.take(part.turn)
        late = TurnError("slowUpload")
        expiry = asyncio.get_running_loop().call_later(self._stall_seconds, upload.discard, late)
        self._arriving = (upload, expiry)
        await upload.wait_for_slot(size)
        upload.add(part.entries, size)

    def take(self, turn: str) -> Upload:
        """What has arrived for this turn. Parts of any other are thrown away."""
        if self._arriving:
            (upload, expiry), self._arriving = self._arriving, None
            expiry.cancel()
            if upload.turn == turn:
                return upload
            upload.discard()
        return Upload(turn, self._capacity)

    def drop(self, turn: str) -> None:
        if self._arriving and self._arriving[0].turn == turn:
            self.take(turn).discard()
