"""All that differs between providers in what may be sent to them.

A dialect starts from what is known of the provider, and gives way when a request is rejected.
"""

import re
from collections import deque
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..protocol import WireFormat
from .failures import Rejection
from .loose_json import Json
from .providers import Endpoint

# Worth having, and safe to leave out for a provider that does not know them.
_OPTIONAL = {
    "summary": r"reasoning.summar|parameter.{0,20}reasoning|reasoning.{0,40}not supported",
    "include": r"\binclude\b|encrypted content is not supported",
    "thinking": r"adaptive|thinking\.(type|display)|thinking.{0,30}not (supported|permitted)",
    "strict": r"\bstrict\b|additional.?properties",
    **{
        name: name
        for name in (
            "prompt_cache_key",
            "parallel_tool_calls",
            "stream_options",
            "cache_control",
            "tool_choice",
        )
    },
}
_EFFORT = re.compile(
    r"effort|output_config|thinking.(level|budget)|reasoning.{0,40}not supported"
    r"|not support thinking"
)
# Each is asked for in these words. Where two match, the first is the likelier.
_DEMANDS: list[tuple[str, dict[str, Any]]] = [
    (r"not supported by responses api", {"api": "chat", "pictures": "in message"}),
    (r"missing a thought.signature", {"signs_calls": True}),
    (
        r"reasoning_content.{0,60}(passed back|missing)|missing.{0,4}reasoning_content",
        {"fills_reasoning": True},
    ),
    (
        r"encrypted.content|invalid_prompt|\brs_|reasoning.{0,20}item|item.{0,40}reasoning"
        r"|signature|thinking.{0,30}block|reasoning_(content|details)|extra_content",
        {"replays_reasoning": False},
    ),
    (r"length of 9", {"short_call_ids": True}),
    (r"must alternate|unexpected role|after role", {"alternates": True}),
    (r"unexpected message role|developer|system (role|message)", {"has_system": False}),
]


@dataclass(frozen=True)
class Dialect:
    api: WireFormat = "responses"
    context_tokens: int = 120_000
    output_tokens: int | None = None
    """The limit to ask for. With none, the provider's default holds."""
    output_parameter: str = "max_tokens"
    """Its name in Chat Completions."""
    total_tokens: int | None = None
    """What the input, as estimated here, and the output limit may come to together."""
    cuts_input: bool = False
    """It drops what does not fit its context, and answers all the same."""
    pictures: Literal["in output", "in message", "none"] = "in message"
    """Of Responses, only OpenAI's own is known to take a picture as a tool's output."""
    most_pictures: int = 12
    replays_reasoning: bool = True
    is_claude: bool = False
    """Claude caches only when asked, and signs its reasoning together with all that came before."""
    signs_calls: bool = False
    """Gemini refuses a call that has no thought signature."""
    fills_reasoning: bool = False
    """DeepSeek refuses a call that has no `reasoning_content`."""
    alternates: bool = False
    """A user's message must follow an assistant's."""
    short_call_ids: bool = False
    has_system: bool = True
    needs_examples: bool = False
    """A small model prints its code as text until the history shows it a call or two."""
    prints_calls: bool = False
    """A call whose tags the model got wrong arrives as a message."""
    unsupported: frozenset[str] = frozenset()

    def supported(self, **parameters: Any) -> Json:
        return {k: v for k, v in parameters.items() if v is not None and k not in self.unsupported}

    def without(self, parameter: str) -> "Dialect":
        return replace(self, unsupported=self.unsupported | {parameter})

    def effort(self, wanted: str | None) -> str | None:
        return None if f"effort {wanted}" in self.unsupported else wanted


class ChatOnly:
    """The addresses that were found to serve Chat Completions, and not Responses."""

    def __init__(self) -> None:
        self._found: deque[int] = deque(maxlen=1000)

    def add(self, endpoint: Endpoint) -> None:
        if endpoint not in self:
            self._found.append(hash((endpoint.base_url, endpoint.key)))

    def __contains__(self, endpoint: Endpoint) -> bool:
        """By key too, so that what one visitor meets changes nothing for another."""
        return hash((endpoint.base_url, endpoint.key)) in self._found


def dialect_of(endpoint: Endpoint, context_tokens: int | None = None) -> Dialect:
    api = endpoint.api or "responses"
    known = endpoint.preset.dialect if endpoint.preset else {}
    is_claude = "claude" in endpoint.model.lower() or api == "messages"
    dialect = Dialect(api, is_claude=is_claude, **known)
    if api == "messages":
        dialect = replace(dialect, output_tokens=32_000)
    if api != "responses":
        dialect = replace(dialect, pictures="in output" if api == "messages" else "in message")
    return replace(dialect, context_tokens=context_tokens or dialect.context_tokens)


def fallbacks(dialect: Dialect, rejection: Rejection, endpoint: Endpoint) -> list[Dialect]:
    """Plainer dialects that the provider might accept, the likeliest first."""
    if rejection.finds_no_api and not endpoint.api:
        return [replace(dialect, api="chat")]
    if rejection.status not in (None, 400, 404, 422, 500):
        return []
    clues = rejection.clues
    plainer = []
    if _EFFORT.search(clues) and "summar" not in clues:
        plainer.append(dialect.without(f"effort {endpoint.effort}"))
    plainer += [
        dialect.without(name) for name, words in _OPTIONAL.items() if re.search(words, clues)
    ]
    plainer += [replace(dialect, **change) for words, change in _DEMANDS if re.search(words, clues)]
    if "policy" not in clues:
        if (
            dialect.pictures == "in output"
            and dialect.api == "responses"
            and rejection.status in (400, 422)
        ):
            plainer.append(replace(dialect, pictures="in message"))
        if re.search(r"image|vision|multimodal|content must be a string", clues):
            plainer.append(replace(dialect, pictures="none"))
    return plainer
