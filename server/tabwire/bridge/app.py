"""The ASGI app that pages connect to."""

import asyncio
import inspect
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import httpx2
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from ..errors import PageClosedError, TurnError
from ..hosting import telemetry
from ..hosting.access import Access, names_loopback, same_secret
from ..hosting.files import OpenFiles
from ..hosting.limits import Capacity, Limits, network_of
from ..hosting.pairing import Relay
from ..hosting.tokens import SignedUser
from ..llm.api import connection_pool
from ..llm.prompts import INSTRUCTIONS
from ..llm.providers import Grant, Providers, with_environment
from ..protocol import PROTOCOL_VERSION, Hello, Report, Run, Settings, Welcome, WireFormat
from ..static_files import STATIC
from .calls import Calls
from .connection import Connection
from .functions import by_name
from .models import Models, Shared
from .page import Page, RunRecord
from .socket import RESTARTING, FatalError, PageSocket
from .users import is_same_user, name_of, user_key


class Bridge:
    """Mount it under any prefix: it serves `tabwire.js` there, and the page's socket at `ws`.

    The files that `mapKit` needs are under `assets/`.

    Args:
        instructions: What the model should know about the app.
        model, base_url, api_key: By default `TABWIRE_MODEL`, and the provider's variables, such
            as `OPENAI_BASE_URL` and `OPENAI_API_KEY`.
        provider: The preset whose quirks apply, where the base URL does not tell.
        api: The wire format, "responses", "chat" or "messages", where the preset does not tell.
        effort: The reasoning effort, unless the page chooses one.
        allowed_origins: The origins that may connect, besides the app's own.
        allowed_providers: The presets and base URLs that pages may use, besides the server's.
        token: A secret. With one, only pages that present it may spend the server's key.
        authorize: Given the socket's request and the page's token, it returns who this is, or
            something false to refuse them. Whoever it admits may spend the server's key, and
            `token` is then not looked at.
        on_run: Given a record of each run. Like `authorize`, it may be async.
        functions: Typed functions that code may await as `server.name(...)`, in the pages that may
            spend the server's key. A parameter of the type `Page` is given the caller. In the
            isolated mode the person approves each call, unless `read_only` marks the function.
        public: Treats even this machine's pages as strangers, as a server behind a proxy must.
        limits: How much the bridge gives to its pages. See `Limits`.

    Example:
        app = FastAPI()
        app.mount("/tabwire", Bridge(instructions="This app edits a floor plan."))
    """

    def __init__(
        self,
        *,
        instructions: str = "",
        model: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        provider: str | None = None,
        api: WireFormat | None = None,
        effort: str | None = None,
        allowed_origins: Iterable[str] = (),
        allowed_providers: Iterable[str] | None = None,
        token: str | None = None,
        authorize: Callable[[HTTPConnection, str | None], Any] | None = None,
        on_run: Callable[[RunRecord], Any] | None = None,
        functions: Iterable[Callable[..., Any]] = (),
        public: bool = False,
        limits: Limits | None = None,
    ) -> None:
        if isinstance(allowed_origins, str) or isinstance(allowed_providers, str):
            raise TypeError("allowed_origins and allowed_providers each take a list of strings.")
        chosen = Settings(
            model=model, base_url=base_url, api_key=api_key, provider=provider, effort=effort
        ).model_copy(update={"api": api})
        limits = limits or Limits()
        self._shared = Shared(
            instructions=f"{INSTRUCTIONS}\n\n{instructions}".strip(),
            providers=Providers(with_environment(chosen), allowed_providers),
            limits=limits,
            capacity=Capacity(limits),
            pool=self._open_pool,
        )
        self._access = Access(allowed_origins, public=public)
        self._token = token
        self._authorize = authorize
        self._on_run = on_run
        self._functions = by_name(functions)
        self._relay = Relay(self._access)
        self._files = OpenFiles(STATIC / "lib", assets=STATIC / "studio/assets")
        self._connections: set[Connection] = set()
        self._admitted: dict[str, Page] = {}
        self._pool: httpx2.AsyncClient | None = None

    @property
    def pages(self) -> list[Page]:
        """The admitted pages of this process, oldest first: those that may spend the server's key.

        A visitor who brings a key of their own is not among them.

        Example:
            titles = [page.title for page in bridge.pages]
        """
        return list(self._admitted.values())

    def page(self, page_id: str, *, user: Any) -> Page:
        """The admitted page that sent its `session.connection.pageId`, if it is this user's.

        `user` is whom your login takes the request for, as `authorize` would return them, or their
        id. Without an `authorize` it is None. Raises PageClosedError, which does not tell another
        user's page from one that has gone.

        Example:
            page = bridge.page(request.headers["x-page"], user=request.user)
        """
        page = self._admitted.get(page_id)
        if not page or not is_same_user(page.user, user):
            raise PageClosedError(
                "This process has no page with that id for this user. The page must send its "
                "present pageId, and `user` must name the user whom `authorize` returned for it."
            )
        return page

    async def drain(self, seconds: float | None = None) -> None:
        """Hands every page over to another replica, waiting that long for steps in progress.

        Example:
            await bridge.drain(20)
        """
        self._shared.draining = True
        grace = self._shared.limits.drain_seconds if seconds is None else seconds
        await asyncio.gather(*(it.reach(it.drain(grace)) for it in list(self._connections)))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._files(scope, receive, send)
        elif scope["type"] == "websocket":
            await self._connect(WebSocket(scope, receive, send))

    async def _connect(self, request: WebSocket) -> None:
        path = self._files.get_path(request.scope)
        if path == "pair":
            return await self._relay.serve(request)
        if path != "ws":
            return await _deny(request, 404, "The socket is at <mount>/ws.")
        if self._shared.draining:
            return await _deny(request, 503, "This server is shutting down.")
        wrong_host = self._access.host_problem(request)
        problem = wrong_host or self._access.origin_problem(request)
        # A browser hides why a handshake failed, so a developer's own machine is told afterwards.
        if problem and (wrong_host or not names_loopback(request.headers["origin"])):
            _refused("origin", problem)
            return await _deny(request, 403, problem)

        await request.accept()
        socket = PageSocket(request, self._shared.limits)
        with suppress(PageClosedError):
            try:
                if problem:
                    raise FatalError("origin", problem)
                await self._admit(request, socket)
            except FatalError as error:
                _refused(error.fatal.code, problem)
                await socket.send(error.fatal)
                await socket.close(WS_1008_POLICY_VIOLATION)

    async def _admit(self, request: WebSocket, socket: PageSocket) -> None:
        local = self._access.is_local(request)
        address = None if local else network_of(request.client.host if request.client else "")
        capacity = self._shared.capacity
        try:
            capacity.enter(address)
        except TurnError as error:
            raise FatalError("busy", error.failure.message) from None
        try:
            await self._greet(request, socket, address)
        finally:
            capacity.leave(address)
            # A mounted app gets no shutdown event, so the pool lives only as long as its pages.
            if self._pool and not capacity.pages:
                pool, self._pool = self._pool, None
                await pool.aclose()

    async def _greet(self, request: WebSocket, socket: PageSocket, address: str | None) -> None:
        hello = await socket.hello()
        user, trusted = await self._identify(request, hello)
        local = address is None
        grant = Grant(local=local, trusted=trusted or (local and not self._token))

        async def audit(run: Run, report: Report | None) -> None:
            await self._audit(RunRecord(page, run.code, report, run.turn or run.tool_turn))

        connection = Connection(socket, Models(self._shared, grant, address), audit)
        page = Page(connection, hello, user)
        welcome = self._welcome(connection, grant)
        if self._authorize:
            name = name_of(user)
            welcome.user = user_key(name, request, hello.token)
            welcome.is_user_named = name is not None
        await self._serve(connection, page, grant, welcome)

    def _welcome(self, connection: Connection, grant: Grant) -> Welcome:
        providers = self._shared.providers
        offers = [function.offer for function in self._functions.values()]
        return Welcome(
            protocol=PROTOCOL_VERSION,
            page_id=connection.id,
            server_key=providers.needs_no_key(grant),
            model=providers.own.model,
            base_url=providers.own.base_url,
            providers=providers.presets(grant),
            functions=offers if grant.trusted else [],
        )

    async def _audit(self, record: RunRecord) -> None:
        try:
            if self._on_run:
                await _awaited(self._on_run(record))
        except Exception:
            telemetry.logger.exception("The bridge's on_run hook raised.")

    async def _identify(self, request: WebSocket, hello: Hello) -> tuple[Any, bool]:
        """Who the page is, and whether it has shown a right to the server's key."""
        if self._authorize:
            try:
                user = await _awaited(self._authorize(request, hello.token))
            except Exception:
                telemetry.logger.exception("The bridge's authorize callback raised.")
                user = None
            if not user:
                message = "The server refused this page. Sign in, or give connect() a valid token."
                raise FatalError("unauthorized", message)
            return user, True
        if not self._token or not hello.token:
            return None, False
        if not same_secret(hello.token, self._token):
            raise FatalError("unauthorized", "The token is wrong. Ask the operator for a new one.")
        return None, True

    async def _serve(
        self, connection: Connection, page: Page, grant: Grant, welcome: Welcome
    ) -> None:
        if self._shared.draining:
            return await connection.socket.close(RESTARTING)
        self._connections.add(connection)
        if grant.trusted:
            self._admitted[page.id] = page
        telemetry.PAGES.inc()
        telemetry.log("page.open", page=connection.id, trusted=grant.trusted)
        functions = self._functions if grant.trusted else {}
        calls = Calls(functions, page, connection.socket, self._audit)
        expiry = asyncio.create_task(self._expire(connection, page.user))
        try:
            await connection.serve(welcome, calls.take)
        finally:
            expiry.cancel()
            self._connections.remove(connection)
            self._admitted.pop(page.id, None)
            telemetry.PAGES.dec()
            telemetry.log("page.close", page=connection.id)
            await calls.finish()

    async def _expire(self, connection: Connection, user: Any) -> None:
        """The page then connects again, with a new token, and goes on with its turn."""
        if isinstance(user, SignedUser):
            telemetry.log("page.user", page=connection.id, user=user.id)
            await asyncio.sleep(user.expires - time.time())
            await connection.drain(self._shared.limits.drain_seconds)

    def _open_pool(self) -> httpx2.AsyncClient:
        self._pool = self._pool or connection_pool()
        return self._pool


async def _deny(request: WebSocket, status: int, reason: str) -> None:
    if "websocket.http.response" in request.scope.get("extensions", {}):
        await request.send_denial_response(PlainTextResponse(reason, status))
    else:
        await request.close(WS_1008_POLICY_VIOLATION)


def _refused(code: str, advice: str | None) -> None:
    telemetry.REFUSALS.labels(code).inc()
    telemetry.log("page.refused", logging.WARNING, code=code, advice=advice)


async def _awaited(result: Any) -> Any:
    return await result if inspect.isawaitable(result) else result
