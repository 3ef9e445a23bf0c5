"""Decides where a page's request goes, and with whose key."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import get_args
from urllib.parse import urlsplit

from pydantic import Field

from ..errors import TurnError
from ..protocol import Preset, Settings, WireFormat
from .presets import PRESETS, Provider

# Azure is not among them: its names can resolve to private endpoints of the operator's network.
_FOR_VISITORS = ("openai", "anthropic", "gemini", "groq", "mistral", "together", "openrouter")
_AZURE_HOST = r"https://[a-z0-9-]+\.(?:openai|services\.ai|cognitiveservices)\.azure\.com"
_AZURE = re.compile(rf"{_AZURE_HOST}/openai/v1")
# What Azure's portal shows: the resource's endpoint, or a deployment's "target URI".
_AZURE_AS_SHOWN = re.compile(rf"({_AZURE_HOST})(/?|/openai([/?].*)?)", re.IGNORECASE | re.ASCII)
_WORKSPACE = "anthropic-workspace-id"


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
    preset: Provider | None = None
    api: WireFormat | None = None
    """None if it has to be tried."""
    effort: str | None = None
    key: str | None = field(default=None, repr=False)
    own: bool = False
    """The credentials are the server's."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """They are credentials too, and go only with the key that they came with."""

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc

    @property
    def self_hosted(self) -> bool:
        return self.preset is not None and self.preset.self_hosted

    @property
    def lacks_key(self) -> bool:
        return not self.key and self.preset is not None and not self.self_hosted

    @property
    def identity(self) -> tuple[object, ...]:
        return (self.base_url, self.model, self.api, self.preset and self.preset.id)

    @property
    def key_variable(self) -> str:
        return f"{_prefix(self.preset, self.api)}_API_KEY"


class OwnSettings(Settings):
    """The server's. A page can give no header but its own key's workspace."""

    headers: dict[str, str] = Field(default_factory=dict, repr=False)


class Providers:
    """The server's own provider, and the others that pages may name."""

    def __init__(self, defaults: Settings, allowed: Iterable[str] | None) -> None:
        openai = PRESETS["openai"]
        try:
            own = _endpoint(defaults, Endpoint(openai.base_url, str(openai.model)))
            names = _FOR_VISITORS if allowed is None else allowed
            self._allowed = {name if name in PRESETS else _normalised(name) for name in names}
        except TurnError as error:
            raise ValueError(error.failure.message) from None
        self.own = (
            replace(own, headers=defaults.headers) if isinstance(defaults, OwnSettings) else own
        )
        self._allowed |= {PRESETS[name].base_url for name in self._allowed & PRESETS.keys()}
        self._restricts_everyone = allowed is not None

    def presets(self, grant: Grant) -> list[Preset]:
        return [
            preset.for_pages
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
            raise TurnError("forbiddenUrl", host=chosen.host)
        if chosen.key:
            return chosen
        if chosen.base_url == self.own.base_url:
            if grant.trusted:
                chosen = replace(chosen, key=self.own.key, headers=self.own.headers, own=True)
            elif self.own.key:
                raise TurnError("notTrusted")
        return chosen

    def _reaches(self, url: str, grant: Grant) -> bool:
        if grant.local and not self._restricts_everyone:
            return True
        if url in self._allowed or ("azure" in self._allowed and _AZURE.fullmatch(url)):
            return bool(url)
        # The operator's hardware is spent as its key would be, and takes any key at all.
        return url == self.own.base_url and (grant.trusted or not self.own.self_hosted)


def with_environment(chosen: Settings) -> OwnSettings:
    """Fills in what was not chosen. An empty key was chosen: it means none.

    A preset, named or known by its address, uses its own variables alone. Any other address uses
    those of its wire format, and so does an address that was itself found among those.
    """
    environment = {name: value for name, value in os.environ.items() if value}
    api = chosen.api or environment.get("TABWIRE_API")
    if api and api not in get_args(WireFormat):
        raise ValueError(f'There is no API "{api}". Choose responses, chat or messages.')
    name = chosen.provider or (None if chosen.base_url else environment.get("TABWIRE_PROVIDER"))
    if name and name not in PRESETS:
        raise ValueError(f'There is no provider "{name}". Choose from {", ".join(PRESETS)}.')
    preset = PRESETS.get(name or "")
    prefix = _prefix(preset, api)
    url = chosen.base_url or environment.get(f"{prefix}_BASE_URL")
    if name == "azure":
        url = url or environment.get("AZURE_OPENAI_ENDPOINT")
    if not url and not preset and api == "messages":
        preset = PRESETS["anthropic"]
    with suppress(TurnError):
        preset = preset or (_recognised(_normalised(url.strip())) if url else None)
    if preset and (chosen.base_url or f"{preset.prefix}_API_KEY" in environment):
        prefix = preset.prefix
    key = environment.get(f"{prefix}_API_KEY") if chosen.api_key is None else chosen.api_key
    filled = {
        "provider": preset and preset.id,
        "model": chosen.model or environment.get("TABWIRE_MODEL"),
        "base_url": url,
        "api": api,
        "api_key": key,
        "headers": _headers(prefix, environment),
    }
    return OwnSettings().model_copy(update={**dict(chosen), **filled})


def _prefix(preset: Provider | None, api: str | None) -> str:
    return preset.prefix if preset else "ANTHROPIC" if api == "messages" else "OPENAI"


def _headers(prefix: str, environment: dict[str, str]) -> dict[str, str]:
    """From the variables that the SDKs define, which `api.py` keeps them from using themselves."""
    headers = {}
    if prefix == "OPENAI":
        headers["openai-organization"] = environment.get("OPENAI_ORG_ID", "")
        headers["openai-project"] = environment.get("OPENAI_PROJECT_ID", "")
    if prefix == "ANTHROPIC":
        headers[_WORKSPACE] = environment.get("ANTHROPIC_WORKSPACE_ID", "").strip()
    for line in environment.get(f"{prefix}_CUSTOM_HEADERS", "").splitlines():
        name, _, value = line.partition(":")
        headers[name.strip().lower()] = value.strip()
    return {name: value for name, value in headers.items() if name and value}


def _endpoint(settings: Settings, default: Endpoint) -> Endpoint:
    preset = PRESETS.get(settings.provider or "")
    url = (settings.base_url or "").strip() or (preset or default).base_url
    if not url:
        raise TurnError("noAzureUrl")
    url = _normalised(url)
    key = (settings.api_key or "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise TurnError("oddKey")
    workspace = (settings.workspace or "").strip() if key else ""
    if not re.fullmatch(r"[\w-]*", workspace, re.ASCII):
        raise TurnError("badWorkspace")
    same = url == default.base_url
    preset = preset or (default.preset if same else None) or _recognised(url)
    usual = default if same and preset in (default.preset, None) and default.api else None
    return Endpoint(
        base_url=url,
        model=(settings.model or "").strip()
        or (not same and preset and preset.model)
        or default.model,
        preset=preset,
        api=settings.api or (usual.api if usual else preset.api if preset else None),
        effort=settings.effort or (default.effort if same else None),
        key=key or None,
        headers={_WORKSPACE: workspace} if workspace else {},
    )


def _normalised(url: str) -> str:
    """One spelling for each address. Whatever two URL parsers might read differently is refused."""
    if azure := _AZURE_AS_SHOWN.fullmatch(url):
        url = f"{azure[1]}/openai/v1"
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
        raise TurnError("badUrl")
    return parts[1].lower() + parts[3]


def _recognised(url: str) -> Provider | None:
    if _AZURE.fullmatch(url):
        return PRESETS["azure"]
    port = urlsplit(url).port
    for preset in PRESETS.values():
        if preset.base_url in (url, url.removesuffix("/v1")) or (
            port and port == urlsplit(preset.base_url).port
        ):
            return preset
    return None
