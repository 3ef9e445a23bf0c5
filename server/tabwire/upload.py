"""A transcript while the server holds it: from its first part until its turn ends."""

from .failures import TurnError
from .limits import Capacity
from .protocol import MAX_TRANSCRIPT_BYTES, MAX_TRANSCRIPT_ENTRIES, Entry


class Upload:
    def __init__(self, turn: str, capacity: Capacity) -> None:
        self.turn = turn
        self._capacity = capacity
        self._entries: list[Entry] = []
        self._size = 0
        self._error: TurnError | None = None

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
            raise TurnError(
                "tooLarge",
                f"The conversation is over the limit of {MAX_TRANSCRIPT_BYTES >> 20} MB or "
                f"{MAX_TRANSCRIPT_ENTRIES:,} entries. Start a new one.",
            )
        self._capacity.hold(size)
        self._size += size

    def entries(self) -> list[Entry]:
        if self._error:
            raise self._error
        if not self._entries:
            raise TurnError("page", "The page started a turn with no transcript. Send a prompt.")
        return self._entries

    def discard(self, error: TurnError | None = None) -> None:
        self._capacity.release(self._size)
        self._entries, self._size, self._error = [], 0, error
