"""Decides where a page's request goes, and with whose key."""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from ..errors import TurnError
from ..protocol import Preset, Settings

DEFAULT_MODEL = "gpt-6.3-astra"

PRESETS = {
    name: Preset(id=name, label=label, base_url=base_url, needs_key=needs_key)
    for name, label, base_url, needs_key in [
        ("openai", "OpenAI", "https://api.openai.com/v1", True),
        ("azure", "Azure OpenAI", "", True),
        ("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", True),
        ("ollama", "Ollama", "http://127.0.0.1:11434/v1", False),
        ("llamacpp", "llama.cpp", "http://127.0.0.1:8080/v1", False),
        ("lmstudio", "LM Studio", "http://127.0.0.1:1234/v1", False),
    ]
}

# Azure is not among them: its names can resolve to private endpoints of the operator's network.
_FOR_VISITORS = ("openai", "openrouter")
_AZURE = re.compile(r"https://[a-z0-9-]+\.(openai|services\.ai)\.azure\.com/openai/v1")


@dataclass(frozen=True)
class Grant:
    """What one page may do."""

    local: bool
    """It is on this machine, and the server is not public: it may name any provider."""
    trusted: bool
    """It may spend the server's key."""


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    preset: Preset | None = None
    effort: str | None = None
    key: str | None = field(default=None, repr=False)
    own: bool = False
    """The credentials are the server's."""

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc

    @property
    def self_hosted(self) -> bool:
        return self.preset is not None and not self.preset.needs_key

    @property
    def issuer(self) -> str:
        return hashlib.sha256(f"{self.base_url} {self.model}".encode()).hexdigest()[:12]


class Providers:
    """The server's own provider, and the others that pages may name."""

    def __init__(self, defaults: Settings, allowed: Iterable[str] | None) -> None:
        try:
            self.own = _endpoint(defaults, Endpoint(PRESETS["openai"].base_url, DEFAULT_MODEL))
            names = _FOR_VISITORS if allowed is None else allowed
            self._allowed = {name if name in PRESETS else _normalised(name) for name in names}
        except TurnError as error:
            raise ValueError(error.failure.message) from None
        self._allowed |= {PRESETS[name].base_url for name in self._allowed & PRESETS.keys()}
        self._restricts_everyone = allowed is not None

    def presets(self, grant: Grant) -> list[Preset]:
        return [
            preset
            for preset in PRESETS.values()
            if preset.id in self._allowed or self._reaches(preset.base_url, grant)
        ]

    def needs_no_key(self, grant: Grant) -> bool:
        if self.own.key:
            return grant.trusted
        return self.own.self_hosted and self._reaches(self.own.base_url, grant)

    def resolve(self, settings: Settings, grant: Grant) -> Endpoint:
        chosen = _endpoint(settings, self.own)
        if not self._reaches(chosen.base_url, grant):
            raise TurnError(
                "forbiddenUrl",
                f"This server does not let you reach {chosen.host}. Choose a listed provider, or "
                "ask its operator for a token or to add --allow-provider.",
            )
        if chosen.key:
            return chosen
        if chosen.base_url == self.own.base_url:
            if grant.trusted:
                chosen = replace(chosen, key=self.own.key, own=True)
            elif self.own.key:
                raise TurnError(
                    "noKey",
                    "This server spends its own API key only for pages that have its token or "
                    "pass its authorize callback. Enter a key of your own in the settings.",
                )
        return chosen

    def _reaches(self, url: str, grant: Grant) -> bool:
        if grant.local and not self._restricts_everyone:
            return True
        if url in self._allowed or ("azure" in self._allowed and _AZURE.fullmatch(url)):
            return bool(url)
        # The operator's hardware is spent as its key would be, and takes any key at all.
        return url == self.own.base_url and (grant.trusted or not self.own.self_hosted)


def with_environment(chosen: Settings) -> Settings:
    """Fills in what was not chosen. An empty key was chosen: it means none."""
    return chosen.model_copy(
        update={
            "model": chosen.model or os.environ.get("TABWIRE_MODEL"),
            "base_url": chosen.base_url or os.environ.get("OPENAI_BASE_URL"),
            "api_key": os.environ.get("OPENAI_API_KEY")
            if chosen.api_key is None
            else chosen.api_key,
        }
    )


def _endpoint(settings: Settings, default: Endpoint) -> Endpoint:
    preset = PRESETS.get(settings.provider or "")
    url = (settings.base_url or "").strip() or (preset or default).base_url
    if not url:
        raise TurnError(
            "badUrl", "Azure needs a base URL, such as https://NAME.openai.azure.com/openai/v1."
        )
    url = _normalised(url)
    key = (settings.api_key or "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise TurnError("badKey", "The API key holds a space or an odd character. Copy it again.")
    same = url == default.base_url
    return Endpoint(
        base_url=url,
        model=(settings.model or "").strip() or default.model,
        preset=preset or (default.preset if same else None) or _recognised(url),
        effort=settings.effort or (default.effort if same else None),
        key=key or None,
    )


def _normalised(url: str) -> str:
    """One spelling for each address. Whatever two URL parsers might read differently is refused."""
    parts = re.fullmatch(
        r"(https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?)((?:/[\w.~%@:+-]+)*)/*",
        url,
        re.IGNORECASE | re.ASCII,
    )
    try:
        valid = parts and urlsplit(url).port != 0
    except ValueError:
        valid = False
    if not parts or not valid:
        raise TurnError(
            "badUrl",
            "The provider's base URL must look like https://api.openai.com/v1, with no user name "
            "or query. Correct it in the settings, --base-url or OPENAI_BASE_URL.",
        )
    return parts[1].lower() + parts[3]


def _recognised(url: str) -> Preset | None:
    if _AZURE.fullmatch(url):
        return PRESETS["azure"]
    port = urlsplit(url).port
    for preset in PRESETS.values():
        if url == preset.base_url or (port and port == urlsplit(preset.base_url).port):
            return preset
    return None
