"""The providers that are known by name, and what each is known to take."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..protocol import Preset, WireFormat

_EFFORTS = ("low", "medium", "high")


@dataclass(frozen=True)
class Provider:
    id: str
    label: str
    base_url: str
    """Empty where each account has its own address."""
    api: WireFormat | None
    """None where it depends on the version that is installed."""
    self_hosted: bool = False
    """It runs on the person's own hardware, and needs no key."""
    key_pattern: str | None = None
    model: str | None = None
    efforts: tuple[str, ...] = _EFFORTS
    dialect: dict[str, Any] = field(default_factory=dict)
    """Where its `Dialect` differs from the default."""

    @cached_property
    def for_pages(self) -> Preset:
        return Preset(**vars(self), needs_key=not self.self_hosted)

    @property
    def prefix(self) -> str:
        """Of its variables, such as `GROQ_API_KEY` and `GROQ_BASE_URL`."""
        return "AZURE_OPENAI" if self.id == "azure" else self.id.upper()


def _without(*parameters: str) -> dict[str, Any]:
    return {"unsupported": frozenset(parameters)}


# They mostly run small models, in a small context.
_LOCAL = {
    "context_tokens": 12_000,
    "needs_examples": True,
    "prints_calls": True,
    **_without("summary", "thinking"),
}
_CUTTING = {**_LOCAL, "cuts_input": True}
# Asked for no limit, Groq, Together and Mistral can stop a reply after 2,048 or 4,096 tokens,
# reasoning included.
_OUTPUT_TOKENS = 16_384

PRESETS = {
    provider.id: provider
    for provider in [
        Provider(
            "openai",
            "OpenAI",
            "https://api.openai.com/v1",
            "responses",
            key_pattern="sk-(?!ant-|or-)",
            model="gpt-6.3-astra",
            dialect={"pictures": "in output"},
        ),
        Provider(
            "anthropic",
            "Anthropic",
            "https://api.anthropic.com",
            "messages",
            key_pattern="sk-ant-",
            model="claude-sonnet-5-6",
        ),
        Provider(
            "gemini",
            "Google Gemini",
            "https://generativelanguage.googleapis.com/v1beta/openai",
            "chat",
            key_pattern=r"AIza|AQ\.",
            model="gemini-flash-latest",
            dialect={"signs_calls": True, **_without("prompt_cache_key", "parallel_tool_calls")},
        ),
        Provider(
            "groq",
            "Groq",
            "https://api.groq.com/openai/v1",
            "chat",
            key_pattern="gsk_",
            model="openai/gpt-oss-120b",
            dialect={
                "most_pictures": 5,
                "output_tokens": _OUTPUT_TOKENS,
                "output_parameter": "max_completion_tokens",
                **_without("prompt_cache_key"),
            },
        ),
        Provider(
            "mistral",
            "Mistral",
            "https://api.mistral.ai/v1",
            "chat",
            model="mistral-medium-latest",
            efforts=("none", "high"),
            dialect={
                "most_pictures": 8,
                "output_tokens": _OUTPUT_TOKENS,
                "alternates": True,
                "short_call_ids": True,
                **_without("stream_options"),
            },
        ),
        Provider(
            "together",
            "Together",
            "https://api.together.ai/v1",
            "chat",
            key_pattern="tgp_",
            model="openai/gpt-oss-120b",
            dialect={
                "output_tokens": _OUTPUT_TOKENS,
                **_without("prompt_cache_key", "parallel_tool_calls"),
            },
        ),
        Provider("azure", "Azure OpenAI", "", "responses", dialect={"pictures": "in output"}),
        Provider(
            "openrouter",
            "OpenRouter",
            "https://openrouter.ai/api/v1",
            "responses",
            key_pattern="sk-or-",
        ),
        Provider("ollama", "Ollama", "http://127.0.0.1:11434/v1", None, True, dialect=_CUTTING),
        Provider("llamacpp", "llama.cpp", "http://127.0.0.1:8080/v1", None, True, dialect=_LOCAL),
        Provider("lmstudio", "LM Studio", "http://127.0.0.1:1234/v1", None, True, dialect=_CUTTING),
    ]
}
