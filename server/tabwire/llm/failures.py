"""Turns whatever a provider answers into one plain message: the cause, and the next step."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from time import time

from ..errors import TurnError
from .providers import Endpoint

_NO_CREDIT = re.compile(r"insufficient.(quota|credit|balance|funds)|billing_|credit.balance")
_OVERFLOW = re.compile(
    r"context.(length|window|size)|maximum context|(prompt|input) is too long|too many tokens"
)
_FILTERED = re.compile(r"content_filter|content_policy|_policy_violation|bio_policy|usage polic")
_NO_MODEL = re.compile(
    r"model_not_found|deploymentnotfound|(unknown|invalid|no such|not a valid) model"
    r"|model\b.{0,120}(not found|not exist|not loaded)"
)


@dataclass(eq=False)
class Rejection(Exception):  # noqa: N818 - the provider's own words, not yet an error to show
    """An HTTP error, or an error inside a stream, which has no status."""

    status: int | None
    body: object = field(repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def message(self) -> str:
        body = self.body
        if isinstance(body, dict):
            body = body.get("message") or body.get("detail") or body.get("error")
        text = " ".join(str(body or "").split())
        return "" if text.startswith("<") else text[:4000]

    @property
    def clues(self) -> str:
        """Providers agree on neither codes nor wording, so both are searched."""
        body = self.body if isinstance(self.body, dict) else {}
        names = [str(body[name]) for name in ("code", "type", "param") if body.get(name)]
        return " ".join([*names, self.message]).lower()

    @property
    def overflowed(self) -> bool:
        return self.status == 413 or (not self.throttled and bool(_OVERFLOW.search(self.clues)))

    @property
    def throttled(self) -> bool:
        return self.status == 429 or "rate_limit" in self.clues


def explain(rejection: Rejection, endpoint: Endpoint) -> TurnError:
    status, clues, host = rejection.status, rejection.clues, endpoint.host
    said = scrub(rejection.message, endpoint.key)[:300]
    quote = f" It said: {said}" if said else ""

    if status == 401 or "invalid_api_key" in clues:
        return bad_key(endpoint)
    if status == 402 or _NO_CREDIT.search(clues):
        return TurnError(
            "noCredit", f"The account has no credit left at {host}. Add some, or use another key."
        )
    if _FILTERED.search(clues):
        return filtered()
    if rejection.overflowed:
        return TurnError(
            "contextFull",
            "This turn alone is too long for the model's context. Start a new conversation, ask "
            "for less at once, or give the model a larger context.",
        )
    if rejection.throttled:
        message = f"{host} is limiting the rate of requests. Wait a little, then try again.{quote}"
        return TurnError("rateLimit", message, transient=True, wait=_wait(rejection.headers))
    if _NO_MODEL.search(clues):
        return TurnError(
            "badModel",
            f'{host} has no model "{endpoint.model}", or this key may not use it. '
            "Choose another in the settings, or with --model.",
        )
    if status == 403:
        message = f"{host} denied access. Check the API key and what it is allowed to do.{quote}"
        return TurnError("badKey", message)
    if status and 300 <= status < 400:
        message = f"{host} answered with a redirect, which is never followed. Use the final URL."
        return TurnError("badUrl", message)
    if status in (404, 405):
        return no_api(endpoint)
    if status in (408, 409) or (status or 0) >= 500 or (not status and "invalid" not in clues):
        message = f"{host} had a fault{f' ({status})' if status else ''}. Try again shortly.{quote}"
        return TurnError("provider", message, transient=True, wait=_wait(rejection.headers))
    return TurnError("provider", f"{host} rejected the request. Check the model's settings.{quote}")


def bad_key(endpoint: Endpoint) -> TurnError:
    host = endpoint.host
    if not endpoint.key:
        return TurnError(
            "noKey", f"{host} needs an API key. Enter one in the settings, or set OPENAI_API_KEY."
        )
    if endpoint.own:
        return TurnError("badKey", f"{host} rejected the server's API key. Check OPENAI_API_KEY.")
    return TurnError("badKey", f"{host} rejected the API key. Check it in the settings.")


def no_api(endpoint: Endpoint) -> TurnError:
    return TurnError(
        "badUrl",
        f"There is no Responses API at {endpoint.base_url}. Check the base URL, which usually ends "
        "in /v1. A provider with only Chat Completions needs a gateway such as LiteLLM.",
    )


def filtered() -> TurnError:
    return TurnError(
        "contentFilter", "The provider's content filter stopped this request. Try other words."
    )


def scrub(text: str, key: str | None) -> str:
    """Removes the key, and any word that holds part of it, as a masked echo does."""
    text = re.sub(r"\bsk-[\w*.-]+", "[key]", text.replace(key, "[key]") if key else text)
    if not key:
        return text
    parts = {key[start : start + 8] for start in range(len(key) - 7)}

    def hide(word: re.Match[str]) -> str:
        leaks = "***" in word[0] or any(word[0][i : i + 8] in parts for i in range(len(word[0])))
        return "[key]" if leaks else word[0]

    return re.sub(r"\S+", hide, text)


def _wait(headers: Mapping[str, str]) -> float | None:
    after = headers.get("retry-after", "")
    for text, unit in ((headers.get("retry-after-ms", ""), 0.001), (after, 1)):
        if re.fullmatch(r"\d+(\.\d+)?", text):
            return float(text) * unit
    try:
        return max(0, parsedate_to_datetime(after).timestamp() - time())
    except ValueError:
        return None
