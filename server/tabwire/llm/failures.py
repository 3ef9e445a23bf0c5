"""Turns whatever a provider answers into one plain message: the cause, and the next step."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from itertools import islice
from math import inf
from time import time
from typing import Any

from ..errors import TurnError
from .loose_json import mapping
from .providers import Endpoint

_BAD_KEY = re.compile(r"invalid_api_key|api.key.(not.valid|invalid)|pass a valid api key")
_NO_CREDIT = re.compile(r"insufficient.(quota|credit|balance|funds)|billing_|credit.balance")
_OVERFLOW = re.compile(
    r"context.(length|window|size|limit)|maximum context|(prompt|input) is too long|n_keep"
    r"|too many tokens|input token count.{0,40}exceeds|`max_new_tokens` must be"
)
_OVER_RATE = re.compile(r"request too large.{0,200}tokens per min")
_LOW_CREDIT = re.compile(r"can only afford [1-9]|prompt tokens limit exceeded")
_GOOGLE_DETAIL = re.compile(r"'(reason|quotaId|retryDelay)': '([\w.-]+)'")
_FILTERED = re.compile(r"content_filter|content_policy|_policy_violation|bio_policy|usage polic")
_NO_TOOLS = re.compile(
    r"support (tool use|tools)|(tool.calling|function.calling|tools).{0,20}not (supported|enabled)"
)
_NO_MODEL = re.compile(
    r"model_not_found|deploymentnotfound|(unknown|invalid|no such|not a valid).model"
    r"|models?\b.{0,120}(not found|not exist|not loaded)|not_found_error model:|no endpoints found"
    r"|no models loaded"
)
_ASKED_WAIT = re.compile(
    r"(?:(?:try again|retry) (?:in|after)|retrydelay) ((?:[\d.]+ ?(?:ms|[hms])[a-z]*)+)"
)
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


@dataclass(eq=False)
class Rejection(Exception):  # noqa: N818 - the provider's own words, not yet an error to show
    """An HTTP error, or an error inside a stream, which has no status."""

    status: int | None
    body: object = field(repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        layers = list(islice(_layers(self.body), 6))
        texts = [_worded(it.get("message") or it.get("detail") or "") for it in layers]
        text = " ".join(next(filter(None, reversed(texts)), "").split())
        self.message = "" if text.startswith("<") else text[:4000]
        """The innermost, since a gateway wraps the cause in words of its own."""
        names = [
            str(it[name]) for it in layers for name in ("code", "type", "param") if it.get(name)
        ]
        details = _GOOGLE_DETAIL.findall(str([it.get("details") for it in layers]))
        self.clues = " ".join([*names, self.message, *map(" ".join, details)]).lower()
        """Providers agree on neither codes nor wording, so both are searched."""

    @property
    def overflowed(self) -> bool:
        is_too_large = self.status == 413 or self.is_over_rate
        return is_too_large or (not self.throttled and bool(_OVERFLOW.search(self.clues)))

    @property
    def is_over_rate(self) -> bool:
        """This one request is more than a whole minute allows, so waiting cannot help."""
        return bool(_OVER_RATE.search(self.clues))

    @property
    def throttled(self) -> bool:
        return self.status == 429 or bool(
            re.search(r"rate.limit|too_many_requests|^429 ", self.clues)
        )

    @property
    def finds_no_api(self) -> bool:
        is_about_model = _NO_MODEL.search(self.clues) or _NO_TOOLS.search(self.clues)
        return self.status in (404, 405, 501) and not is_about_model


def _worded(message: object) -> str:
    """Mistral lists the fields that it refuses, each with a copy of what was in it."""
    faults = message.get("detail") if isinstance(message, dict) else message
    if isinstance(faults, list) and all(isinstance(it, dict) and "msg" in it for it in faults):
        return "; ".join(f"{it['msg']}: {it.get('loc')}" for it in faults)
    return str(message)


def _layers(body: object) -> Iterator[dict[str, Any]]:
    """Gemini puts its error in a list, and OpenRouter its provider's in `metadata.raw`."""
    if isinstance(body, str):
        try:
            body = json.loads(body)
        except (ValueError, RecursionError):
            body = {"message": body}
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict):
        yield body
        yield from _layers(mapping(body, "metadata").get("raw") or body.get("error"))


def explain(rejection: Rejection, endpoint: Endpoint) -> TurnError:
    status, clues, host = rejection.status, rejection.clues, endpoint.host
    quoted: dict[str, Any] = {"host": host, "said": scrub(rejection.message, endpoint.key)[:300]}

    if status == 401 or _BAD_KEY.search(clues):
        return bad_key(endpoint)
    if "anthropic-workspace-id" in clues:
        return TurnError("badWorkspace")
    if _LOW_CREDIT.search(clues):
        return TurnError("lowCredit", **quoted)
    if status == 402 or _NO_CREDIT.search(clues):
        return TurnError("noCredit", host=host)
    if _FILTERED.search(clues):
        return TurnError("contentFilter")
    if rejection.is_over_rate:
        return TurnError("overRate", **quoted)
    if re.search(r"quotaid \w+perday", clues):
        return TurnError("dayLimit", **quoted)
    if rejection.overflowed:
        return TurnError("contextFull", **quoted)
    if rejection.throttled:
        return TurnError("rateLimit", retries=inf, wait=_wait(rejection), **quoted)
    if _NO_TOOLS.search(clues):
        return TurnError("noTools", host=host, model=endpoint.model)
    if _NO_MODEL.search(clues):
        return TurnError("badModel", host=host, model=endpoint.model)
    if status == 403:
        return TurnError("denied", **quoted)
    if status and 300 <= status < 400:
        return TurnError("redirect", host=host)
    if rejection.finds_no_api:
        return TurnError("noApi", url=endpoint.base_url)
    # Groq answers 400 when its model has written a call that it cannot parse.
    is_passing = status in (408, 409) or (status or 0) >= 500 or "tool_use_failed" in clues
    if is_passing or (not status and "invalid" not in clues):
        shown = f" ({status})" if status else ""
        return TurnError("fault", retries=inf, wait=_wait(rejection), status=shown, **quoted)
    return TurnError("rejected", **quoted)


def bad_key(endpoint: Endpoint) -> TurnError:
    name = "noKey" if not endpoint.key else "badOwnKey" if endpoint.own else "badKey"
    return TurnError(name, host=endpoint.host, variable=endpoint.key_variable)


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


def _wait(rejection: Rejection) -> float | None:
    """An error inside a stream mostly says how long in its words."""
    headers = rejection.headers
    after = headers.get("retry-after", "")
    for text, unit in ((headers.get("retry-after-ms", ""), 0.001), (after, 1)):
        if re.fullmatch(r"\d+(\.\d+)?", text):
            return float(text) * unit
    if asked := _ASKED_WAIT.search(rejection.clues):
        spans = re.findall(r"(\d+(?:\.\d+)?) ?(ms|millis|[hms])", asked[1])
        return sum(float(amount) * _SECONDS.get(unit, 0.001) for amount, unit in spans)
    try:
        return max(0, parsedate_to_datetime(after).timestamp() - time())
    except ValueError:
        return None
