"""The HTTP requests to a provider, through its wire format's official SDK."""

import asyncio
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from importlib import import_module
from math import inf
from typing import Any

import httpx2
from pydantic_core import to_json

from ..background import in_background
from ..errors import TurnError
from ..protocol import Delta, ResponseEntry, WireFormat
from .failures import Rejection, bad_key
from .loose_json import Json
from .providers import Endpoint
from .reply import Reader, Request
from .tool_calls import CodeDecoder

_CONNECT_SECONDS = 10
_LIST_SECONDS = 20
_PIECE_BYTES = 256 * 1024
_TAIL_SECONDS = 0.25
# An address that refuses connections is more often wrong than busy.
_CONNECTION_RETRIES = 2
_PLAIN_HEADERS = ("accept", "content-type", "user-agent", "anthropic-version")

# Loading it stalls every page for a noticeable time.
_trust_store = cache(httpx2.create_ssl_context)


def connection_pool() -> httpx2.AsyncClient:
    """Shared by all pages, so it keeps no cookies. A redirect could lead anywhere."""
    return httpx2.AsyncClient(
        verify=_trust_store(),
        follow_redirects=False,
        # Or HTTP_PROXY would be sent the prompts for a model on this machine.
        mounts={f"all://{host}": None for host in ("localhost", "127.0.0.1", "[::1]")},
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=64),
    )


@cache
def _format(name: WireFormat) -> Any:
    """Each SDK takes most of a second to import, and few servers need both."""
    return import_module(f".formats.{name}", __package__)


class Api:
    """The two SDKs come from one generator, so they name all that is used here alike."""

    def __init__(
        self, endpoint: Endpoint, api: WireFormat, pool: httpx2.AsyncClient, timeout: float
    ) -> None:
        self._endpoint = endpoint
        self._format = _format(api)
        self.body: Callable[[Request], Json] = self._format.body
        self._sdk = self._format.SDK
        # Given no key, the SDK would take the server's from the environment.
        self._client = self._format.client(
            api_key=endpoint.key or "none",
            base_url=endpoint.base_url.removesuffix("/v1" if api == "messages" else ""),
            http_client=pool,
            max_retries=0,
            timeout=httpx2.Timeout(timeout, connect=_CONNECT_SECONDS),
        )
        # It also takes an organisation, a project and custom headers from there, whatever the
        # address. It has no public way to drop the last: `omit` is ignored for a workspace's id.
        self._client._custom_headers = {}
        hidden = [n for n in self._client.default_headers if n.lower() not in _PLAIN_HEADERS]
        self._headers = {name.lower(): self._sdk.omit for name in [*hidden, "authorization"]}
        self._headers |= endpoint.headers
        if endpoint.key:
            self._headers["authorization"] = f"Bearer {endpoint.key}"

    async def respond(
        self, turn: str, body: Json, emit: Callable[[Delta], Awaitable[None]]
    ) -> ResponseEntry:
        """One attempt. Raises Rejection or TurnError."""
        reader: Reader = self._format.StreamReader()
        decoders: defaultdict[int, CodeDecoder] = defaultdict(CodeDecoder)
        pieces = await in_background(lambda: _encoded(body))
        headers: dict[str, str] = {}
        with self._translated_errors(headers):
            # Unlike the SDK's `create`, this leaves events as plain JSON: items must be replayed
            # exactly, many providers omit required fields, and typed events cost time per token.
            stream = await self._client.post(
                self._format.PATH,
                content=_consume(pieces),
                cast_to=object,
                options={
                    "headers": {**self._headers, "Content-Length": str(sum(map(len, pieces)))}
                },
                stream=True,
                stream_cls=self._sdk.AsyncStream[object],
            )
            async with stream:
                headers |= stream.response.headers
                if headers.get("content-type", "").startswith(("text/html", "application/json")):
                    raise Rejection(404, None)
                while not reader.is_over and (event := await anext(stream, None)) is not None:
                    for part, index, raw in reader.feed(event) if isinstance(event, dict) else ():
                        if text := decoders[index].feed(raw) if part == "code" else raw:
                            text = text.encode(errors="replace").decode()
                            await emit(Delta(turn=turn, kind=part, index=index, text=text))
                await _read_to_end(stream)
        if not reader.is_whole:
            raise TurnError("brokeOff", retries=inf, host=self._endpoint.host)
        return reader.entry()

    async def get(self, path: str | None = None) -> object:
        """By default, the list of models. Raises Rejection or TurnError."""
        with self._translated_errors({}):
            options = {"headers": self._headers, "timeout": _LIST_SECONDS}
            path = path or self._format.MODELS_PATH
            return await self._client.get(path, cast_to=object, options=options)

    @contextmanager
    def _translated_errors(self, headers: dict[str, str]) -> Iterator[None]:
        """`headers` are a stream's, in which Azure says how long to wait after an error in it."""
        endpoint, sdk = self._endpoint, self._sdk
        if endpoint.lacks_key:
            raise bad_key(endpoint)
        try:
            yield
        except sdk.APIStatusError as error:
            # Anthropic's SDK gives an error inside a stream the status of the stream.
            status = None if error.status_code == 200 else error.status_code
            raise Rejection(status, error.body, error.response.headers) from None
        except (sdk.APIConnectionError, httpx2.RequestError, ValueError) as error:
            cause = error if isinstance(error, httpx2.RequestError) else error.__cause__
            if isinstance(cause, httpx2.ReadTimeout):
                raise TurnError("silent", host=endpoint.host) from None
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                url = endpoint.base_url
                raise TurnError("unreachable", retries=_CONNECTION_RETRIES, url=url) from None
            raise TurnError("brokeOff", retries=inf, host=endpoint.host) from None
        except sdk.APIError as error:
            raise Rejection(None, error.body, headers) from None
        except Rejection as rejection:
            rejection.headers = headers
            raise


def _encoded(body: Json) -> deque[bytes]:
    data = to_json(body)
    return deque(data[at : at + _PIECE_BYTES] for at in range(0, len(data), _PIECE_BYTES))


async def _consume(pieces: deque[bytes]) -> AsyncIterator[bytes]:
    """Given as plain bytes, a request would stay in memory for as long as its reply streams."""
    while pieces:
        yield pieces.popleft()


async def _read_to_end(stream: AsyncIterator[object]) -> None:
    """Only a connection whose body was read to its end can be used again. The reply is whole."""
    with suppress(Exception):
        async with asyncio.timeout(_TAIL_SECONDS):
            while await anext(stream, None) is not None:
                pass
