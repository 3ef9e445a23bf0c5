"""The HTTP requests to a provider, through the official SDK."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx2
import openai

from ..errors import TurnError
from ..protocol import Delta, ResponseEntry
from .failures import Rejection, bad_key, explain, no_api
from .providers import Endpoint
from .stream import ResponseReader

_CONNECT_SECONDS = 10
_LIST_SECONDS = 20
_TAIL_SECONDS = 0.25

# Loading it stalls every page for a noticeable time.
_trust_store = cache(httpx2.create_ssl_context)


def connection_pool() -> httpx2.AsyncClient:
    """Shared by all pages, so it keeps no cookies. A redirect could lead anywhere."""
    return httpx2.AsyncClient(
        verify=_trust_store(),
        follow_redirects=False,
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=64),
    )


class Api:
    def __init__(self, endpoint: Endpoint, pool: httpx2.AsyncClient, patience: float) -> None:
        if not endpoint.key and endpoint.preset and endpoint.preset.needs_key:
            raise bad_key(endpoint)
        self.endpoint = endpoint
        # Given no key, the SDK would take the server's from the environment.
        self._client = openai.AsyncOpenAI(
            api_key=endpoint.key or "none",
            base_url=endpoint.base_url,
            http_client=pool,
            max_retries=0,
            timeout=httpx2.Timeout(patience, connect=_CONNECT_SECONDS),
        )
        self._headers: dict[str, str | openai.Omit] = {}
        if not endpoint.own:
            # It also takes an organisation, a project and custom headers from there.
            plain = ("accept", "content-type", "user-agent")
            names = [name for name in self._client.default_headers if name.lower() not in plain]
            self._headers = dict.fromkeys(names, openai.omit)
        self._headers["Authorization"] = f"Bearer {endpoint.key}" if endpoint.key else openai.omit

    async def respond(
        self, turn: str, body: dict[str, Any], emit: Callable[[Delta], Awaitable[None]]
    ) -> ResponseEntry:
        """One attempt. Raises Rejection or TurnError."""
        reader = ResponseReader(turn)
        with self._translated_errors():
            # Unlike `responses.create`, this leaves events as plain JSON: items must be replayed
            # exactly, many providers omit required fields, and typed events cost time per token.
            stream = await self._client.post(
                "/responses",
                body=body,
                cast_to=object,
                options={"headers": self._headers},
                stream=True,
                stream_cls=openai.AsyncStream[object],
            )
            async with stream:
                kind = stream.response.headers.get("content-type", "")
                if kind.startswith(("text/html", "application/json")):
                    raise no_api(self.endpoint)
                while not reader.entry:
                    event = await anext(stream)
                    if isinstance(event, dict) and (delta := reader.feed(event)):
                        await emit(delta)
                await _read_to_end(stream)
        return reader.entry

    async def models(self) -> list[str]:
        """Raises TurnError."""
        try:
            with self._translated_errors():
                listing = await self._client.get(
                    "/models",
                    cast_to=object,
                    options={"headers": self._headers, "timeout": _LIST_SECONDS},
                )
        except Rejection as rejection:
            raise explain(rejection, self.endpoint) from None
        if not isinstance(listing, dict) or "data" not in listing:
            raise no_api(self.endpoint)
        models = [model for model in listing["data"] or [] if isinstance(model, dict)]
        return sorted({str(model["id"]) for model in models if model.get("id")})

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        host = self.endpoint.host
        try:
            yield
        except openai.APIStatusError as error:
            raise Rejection(error.status_code, error.body, error.response.headers) from None
        except (openai.APIConnectionError, StopAsyncIteration, ValueError) as error:
            cause = error.__cause__
            if isinstance(cause, httpx2.ReadTimeout):
                message = f"{host} was silent for too long. Try again, or choose a faster model."
                raise TurnError("unreachable", message) from None
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                message = (
                    f"Could not reach {self.endpoint.base_url}. Check the base URL, the network, "
                    "and that the provider is running."
                )
                raise TurnError("unreachable", message, transient=True) from None
            message = f"The answer from {host} broke off half-way. Try again."
            raise TurnError("provider", message, transient=True) from None
        except openai.APIError as error:
            raise Rejection(None, error.body) from None


async def _read_to_end(stream: openai.AsyncStream[object]) -> None:
    """Only a connection whose body was read to its end can be used again."""
    with suppress(TimeoutError, openai.APIError, ValueError):
        async with asyncio.timeout(_TAIL_SECONDS):
            while await anext(stream, None) is not None:
                pass
