"""Tells the model the app's state: whole the first time, and after that what has changed."""

from ..protocol import Entry, ResponseEntry
from .prompts import NOTICES

_Line = tuple[str, str]
"""A line, under its object's heading."""


def states_after(entries: list[Entry], index: int, now: str) -> list[str]:
    """The states recorded between this entry and the next request. After the last, `now` holds."""
    entry = entries[index]
    own = [] if isinstance(entry, ResponseEntry) else entry.states or []
    if index + 1 == len(entries):
        return [*own, now]
    following = entries[index + 1]
    if isinstance(following, ResponseEntry) and following.state is not None:
        return [*own, following.state]
    return own


def unrecorded(entries: list[Entry], now: str) -> str | None:
    """What the next response must record. Each turn has its first state, so that it can lead."""
    for entry in reversed(entries):
        if isinstance(entry, ResponseEntry) and entry.state is not None:
            return None if entry.state == now else now
        if not isinstance(entry, ResponseEntry) and entry.states:
            return None if entry.states[-1] == now else now
        if entry.kind == "prompt":
            break
    return now


def notice(told: str, state: str) -> str:
    whole = NOTICES["state"].format(context=state)
    old, new = _lines(told), _lines(state)
    kept = set(old) & set(new)
    if not told or [line for line in old if line in kept] != [line for line in new if line in kept]:
        return whole
    sections: dict[str, list[str]] = {}
    for heading, text in old:
        if (heading, text) not in kept:
            sections.setdefault(heading, []).append(f"- {text}")
    for before, (heading, text) in zip([("", ""), *new], new, strict=False):
        if (heading, text) not in kept:
            # Lists such as a map's layers have an order, which the line before tells.
            place = [f"  {before[1]}"] if before in kept and before[0] == heading else []
            sections.setdefault(heading, []).extend([*place, f"+ {text}"])
    lines = [line for heading, changed in sections.items() for line in (heading, *changed) if line]
    brief = NOTICES["state_changed"].format(changes="\n".join(lines))
    return min(whole, brief, key=len)


def _lines(state: str) -> list[_Line]:
    heading = ""
    lines = []
    for text in state.splitlines():
        if text.startswith("## "):
            heading = text
        elif text:
            lines.append((heading, text))
    return lines
