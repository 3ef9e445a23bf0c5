"""All that differs between providers in what may be sent to them.

A dialect starts from what is known of the provider, and gives way when a request is rejected.
"""

import json
import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from .failures import Rejection
from .providers import Endpoint

# Worth having, and safe to leave out for a provider that does not know them.
_OPTIONAL = {
    "summary": r"reasoning.summar|parameter.{0,20}reasoning|reasoning.{0,40}not supported",
    "include": r"\binclude\b|encrypted content is not supported",
    "prompt_cache_key": r"prompt_cache_key",
    "parallel_tool_calls": r"parallel_tool_calls",
}
_STALE_REASONING = re.compile(
    r"encrypted.content|invalid_prompt|\brs_|reasoning.{0,20}item|item.{0,40}reasoning"
)


@dataclass(frozen=True)
class Dialect:
    issuer: str
    context_tokens: int = 120_000
    state_role: Literal["developer", "user"] = "developer"
    pictures: Literal["in output", "in message", "none"] = "in message"
    """Only OpenAI's own models are known to take a picture as a tool's output."""
    replays_reasoning: bool = True
    needs_examples: bool = False
    """A small model prints its code as text until the history shows it a call or two."""
    prints_calls: bool = False
    """A call whose tags the model got wrong arrives as a message."""
    unsupported: frozenset[str] = frozenset()


def dialect_of(endpoint: Endpoint, context_tokens: int | None) -> Dialect:
    dialect = Dialect(endpoint.issuer)
    if endpoint.self_hosted:
        # Their chat templates drop a late developer message, and they cut long input silently.
        dialect = replace(
            dialect,
            state_role="user",
            context_tokens=12_000,
            needs_examples=True,
            prints_calls=True,
            unsupported=frozenset({"summary"}),
        )
    elif endpoint.preset and endpoint.preset.id in ("openai", "azure"):
        dialect = replace(dialect, pictures="in output")
    return replace(dialect, context_tokens=context_tokens or dialect.context_tokens)


def optional_parameters(dialect: Dialect, effort: str | None, cache_key: str) -> dict[str, Any]:
    reasoning = {"effort": effort} if effort else {}
    if "summary" not in dialect.unsupported:
        reasoning["summary"] = "auto"
    wanted = {
        "parallel_tool_calls": False,
        "include": ["reasoning.encrypted_content"],
        "prompt_cache_key": cache_key,
        **({"reasoning": reasoning} if reasoning else {}),
    }
    return {name: value for name, value in wanted.items() if name not in dialect.unsupported}


def concessions(dialect: Dialect, rejection: Rejection, body: dict[str, Any]) -> list[Dialect]:
    """Plainer dialects that the provider might accept, the likeliest first."""
    if rejection.status not in (None, 400, 404, 422, 500):
        return []
    clues = rejection.clues
    plainer = [
        replace(dialect, unsupported=dialect.unsupported | {name})
        for name, pattern in _OPTIONAL.items()
        if re.search(pattern, clues)
    ]
    if _STALE_REASONING.search(clues):
        plainer.append(replace(dialect, replays_reasoning=False))
    if re.search(r"developer|system message", clues):
        plainer.append(replace(dialect, state_role="user"))
    if '"input_image"' in json.dumps(body["input"]) and "policy" not in clues:
        if dialect.pictures == "in output" and rejection.status in (400, 422):
            plainer.append(replace(dialect, pictures="in message"))
        if re.search(r"image|vision|multimodal", clues):
            plainer.append(replace(dialect, pictures="none"))
    return plainer
