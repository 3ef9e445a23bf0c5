"""How much one process gives to its pages, and the bookkeeping that holds it to that."""

import asyncio
import ipaddress
from dataclasses import dataclass
from time import monotonic

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from ..errors import TurnError
from ..llm.limits import TurnLimits


class Limits(TurnLimits):
    """How much a bridge gives to its pages. `TABWIRE_MAX_STEPS` and so on set them too.

    Limits per address do not apply to a private server's own machine.

    Example:
        Bridge(limits=Limits(max_steps=8, max_pages=100))
    """

    report_seconds: PositiveFloat = 3600
    stall_seconds: PositiveFloat = 30
    drain_seconds: NonNegativeFloat = 20
    max_pages: PositiveInt = 5000
    max_pages_per_address: PositiveInt = 32
    max_turns: PositiveInt = 500
    max_turns_per_address: PositiveInt = 8
    max_turns_per_minute: PositiveInt = 60
    max_messages_per_second: PositiveInt = 100
    max_held_megabytes: PositiveInt = 512


class Rate:
    """A token bucket."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._left = burst
        self._counted = monotonic()

    def allows(self, cost: float = 1) -> bool:
        now = monotonic()
        self._left = min(self._burst, self._left + (now - self._counted) * self._per_second)
        self._counted = now
        if self._left < cost:
            return False
        self._left -= cost
        return True


@dataclass
class Visitor:
    """All the pages at one address."""

    starts: Rate
    pages: int = 0
    turns: int = 0
    expiry: asyncio.TimerHandle | None = None


class Capacity:
    """Counts pages, turns and transcript bytes. An address of None has no limits of its own."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._visitors: dict[str, Visitor] = {}
        self.pages = self.turns = self.held_bytes = 0
        self.upload_slots = asyncio.Semaphore(2)
        """For large transcripts while they arrive."""

    def enter(self, address: str | None) -> None:
        if self.pages >= self._limits.max_pages:
            raise TurnError("allPages")
        if address is not None:
            per_minute = self._limits.max_turns_per_minute
            visitor = self._visitors.setdefault(address, Visitor(Rate(per_minute / 60, per_minute)))
            if visitor.pages >= self._limits.max_pages_per_address:
                raise TurnError("yourPages")
            if visitor.expiry:
                visitor.expiry.cancel()
            visitor.pages += 1
        self.pages += 1

    def leave(self, address: str | None) -> None:
        self.pages -= 1
        if address is not None:
            visitor = self._visitors[address]
            visitor.pages -= 1
            if not visitor.pages:
                # Forgetting it at once would let a reconnection reset its rate.
                visitor.expiry = asyncio.get_running_loop().call_later(
                    60, self._visitors.pop, address
                )

    def begin_turn(self, address: str | None) -> None:
        if self.turns >= self._limits.max_turns:
            raise TurnError("allTurns")
        if address is not None:
            visitor = self._visitors[address]
            if visitor.turns >= self._limits.max_turns_per_address:
                raise TurnError("yourTurns")
            if not visitor.starts.allows():
                raise TurnError("yourRate")
            visitor.turns += 1
        self.turns += 1

    def end_turn(self, address: str | None) -> None:
        self.turns -= 1
        if address is not None:
            self._visitors[address].turns -= 1

    def hold(self, size: int) -> None:
        if self.held_bytes + size > self._limits.max_held_megabytes * 2**20:
            raise TurnError("noRoom")
        self.held_bytes += size

    def release(self, size: int) -> None:
        self.held_bytes -= size


def network_of(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
