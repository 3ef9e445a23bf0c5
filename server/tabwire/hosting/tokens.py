"""Short-lived tokens, which an app's back end signs for each of its users."""

import time
from dataclasses import dataclass

import jwt

from . import telemetry

_SHORTEST_SECRET = 32
_LONGEST_SECONDS = 24 * 3600
# Two machines' clocks differ.
_LEEWAY_SECONDS = 30


@dataclass(frozen=True)
class SignedUser:
    id: str
    expires: float
    """Epoch seconds. The page's connection ends then, and it has to show a new token."""


class SignedTokens:
    def __init__(self, secret: str) -> None:
        if len(secret.encode()) < _SHORTEST_SECRET:
            raise ValueError(
                f"TABWIRE_JWT_SECRET must have at least {_SHORTEST_SECRET} characters. Make one "
                "with: openssl rand -hex 32"
            )
        self._secret = secret

    def user_of(self, token: str | None) -> SignedUser | None:
        try:
            claims = jwt.decode(
                token or "",
                self._secret,
                algorithms=["HS256"],
                options={"require": ["exp", "sub"]},
                leeway=_LEEWAY_SECONDS,
            )
        except jwt.InvalidTokenError as error:
            return _refuse(type(error).__name__)
        left = float(claims["exp"]) - time.time()
        if left <= 0:
            return _refuse("ExpiredSignatureError")
        if left > _LONGEST_SECONDS + _LEEWAY_SECONDS:
            return _refuse("exp is over 24 hours away. It counts seconds, not milliseconds")
        return SignedUser(claims["sub"], float(claims["exp"]))


def _refuse(cause: str) -> SignedUser | None:
    telemetry.logger.warning("A signed token was refused: %s.", cause)
    return None
