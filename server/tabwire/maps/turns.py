"""What a turn comes to: its answer, or why it has none."""

from collections.abc import AsyncIterator, Callable

from ..errors import printable
from ..protocol import Event, Responded, ResponseEntry, Run, TurnEnd
from .errors import MapError


async def answer_of(
    events: AsyncIterator[Event],
    on_event: Callable[[Event], object] | None = None,
    key_variable: str = "",
) -> str:
    said, end = "", None
    async for event in events:
        if on_event:
            on_event(event)
        if isinstance(event, Responded | Run):
            said = text_of(event.entry) if isinstance(event, Responded) else ""
        elif isinstance(event, TurnEnd):
            end = event
    if end and end.reason == "done":
        return said
    if end and end.reason == "stepCap":
        message = "The turn reached the step cap. Ask for less, or raise TABWIRE_MAX_STEPS."
        raise MapError(message, code="stepCap")
    if end and end.error and end.error.code == "noKey" and key_variable:
        message = f"The model needs an API key. Pass api_key= to Map, or set {key_variable}."
        plain = f"The model needs an API key. Set {key_variable}."
        raise MapError(message, code="noKey", for_commands=plain)
    if end and end.error:
        raise MapError(printable(end.error.message), code=end.error.code)
    raise MapError("The turn was stopped.", code="stopped")


def text_of(response: ResponseEntry) -> str:
    messages = [item for item in response.items if item.get("type") == "message"]
    parts = [part for message in messages for part in message.get("content") or []]
    return "\n\n".join(str(p["text"]) for p in parts if isinstance(p, dict) and p.get("text"))
