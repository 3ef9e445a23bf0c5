"""How long a turn may go on. `tabwire.Limits` adds what a server needs."""

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict


class TurnLimits(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TABWIRE_", env_ignore_empty=True, frozen=True)

    max_steps: PositiveInt = 24
    context_tokens: PositiveInt | None = None
    retries: NonNegativeInt = 4
    retry_seconds: NonNegativeFloat = 0.5
    provider_seconds: PositiveFloat = 900
