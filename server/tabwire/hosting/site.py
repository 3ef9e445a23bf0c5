"""The app that the commands serve: a bridge, health and metrics, and the studio if wanted."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from fastapi import FastAPI, Request
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..static_files import NOT_BUILT, STATIC
from .access import Access, origin_of, same_secret
from .files import OpenFiles
from .isolation import csp_source, isolation_headers

_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=(), payment=(), usb=()",
}


def site_around(
    bridge: ASGIApp, access: Access, studio: bool, public_url: str | None, metrics_token: str | None
) -> ASGIApp:
    """`public_url` is the address that visitors see, with its path prefix."""
    prefix = urlsplit(public_url or "").path.rstrip("/")
    if not re.fullmatch(r"(/[\w.~-]+)*", prefix, re.ASCII):
        raise ValueError("The path of --public-url may hold only letters, digits and . _ ~ -")
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.mount("/tabwire", bridge)

    @app.api_route("/healthz", methods=["GET", "HEAD"])
    async def health() -> Response:
        return PlainTextResponse("ok")

    @app.get("/metrics")
    async def metrics(request: Request) -> Response:
        if metrics_token:
            allowed = same_secret(request.headers.get("authorization"), f"Bearer {metrics_token}")
        else:
            allowed = access.is_local(request)
        if not allowed:
            return PlainTextResponse("Send TABWIRE_METRICS_TOKEN as a bearer token.", 403)
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    if studio:
        _add_studio(app, origin_of(public_url) if public_url else None, prefix)
    return _SiteMiddleware(app, access, prefix)


def _add_studio(app: FastAPI, public_origin: str | None, prefix: str) -> None:
    app.mount("/assets", OpenFiles(STATIC / "studio/assets"))

    def origin(request: Request) -> str:
        host = request.headers["host"].lower()
        if public_origin and host == urlsplit(public_origin).netloc:
            return public_origin
        return f"{'https' if _is_secure(request) else 'http'}://{host}"

    @app.api_route("/", methods=["GET", "HEAD"])
    def shell(request: Request) -> Response:
        own = origin(request)
        policy = [
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self' 'unsafe-inline'",
            "img-src 'self' data: blob:",
            "font-src 'self' data:",
            # It fetches for the stage, from whichever hosts the person allows.
            f"connect-src http: https: data: blob: {csp_source('ws' + own.removeprefix('http'))}",
            f"frame-src {csp_source(f'{own}{prefix}/stage.html')}",
            "form-action 'none'",
            "base-uri 'none'",
            "frame-ancestors 'none'",
        ]
        headers = {
            "Content-Security-Policy": "; ".join(policy),
            "Cross-Origin-Opener-Policy": "same-origin",
        }
        return _html("index.html", headers)

    @app.api_route("/stage.html", methods=["GET", "HEAD"])
    def stage(request: Request) -> Response:
        return _html("stage.html", isolation_headers(f"{origin(request)}{prefix}/assets/"))


def _html(name: str, headers: dict[str, str]) -> Response:
    headers = {**headers, "Cache-Control": "no-cache"}
    try:
        return HTMLResponse((STATIC / "studio" / name).read_bytes(), headers=headers)
    except FileNotFoundError:
        return PlainTextResponse(NOT_BUILT, 503, headers)


def _is_secure(request: HTTPConnection) -> bool:
    """A forged header only changes the answer to whoever forged it."""
    return "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))


@dataclass(frozen=True)
class _SiteMiddleware:
    """Checks the Host, takes the prefix off if the proxy has not, and adds security headers."""

    app: ASGIApp
    access: Access
    prefix: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.prefix and scope.get("path", "").startswith(f"{self.prefix}/"):
            scope = {**scope, "root_path": self.prefix}
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        request = HTTPConnection(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if _is_secure(request):
                    headers["Strict-Transport-Security"] = "max-age=31536000"
            await send(message)

        app = self.app
        if problem := self.access.host_problem(request):
            app = PlainTextResponse(problem, 403)
        elif scope["path"] == self.prefix:
            app = RedirectResponse(f"{self.prefix}/")
        await app(scope, receive, send_with_headers)
