"""Which requests get in, judged by their Host, Origin and address."""

import ipaddress
import re
import secrets
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from .peers import is_stranger

_AUTHORITY = r"(?:[a-z0-9_.-]+|\[[0-9a-f:.]+\])(?::\d{1,5})?"
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


class Access:
    def __init__(self, allowed_origins: Iterable[str], *, public: bool) -> None:
        self._origins = {origin_of(url) for url in allowed_origins}
        self._authorities = {urlsplit(origin).netloc for origin in self._origins}
        # A server that expects pages from elsewhere cannot take loopback as proof of anything: a
        # proxy on the same machine comes from there too.
        self._public = public or not all(map(names_loopback, self._origins))
        self._any_host = public and not self._origins

    def is_local(self, request: HTTPConnection) -> bool:
        """A proxy on this machine comes from loopback too, and may add no header. Its client can
        write any Origin or none, so only what the client cannot choose is evidence."""
        host, server = request.headers.get("host", ""), request.scope.get("server")
        if self._public or not _is_direct(request) or not names_loopback(f"//{host}"):
            return False
        return not _is_written_by_nginx(request) and not (
            request.client and server and is_stranger(request.client, server)
        )

    def host_problem(self, request: HTTPConnection) -> str | None:
        """Stops DNS rebinding, where a hostile site's name is made to point at this machine."""
        host = request.headers.get("host", "").lower()
        if not re.fullmatch(_AUTHORITY, host):
            return "The Host header is missing or malformed."
        known = self._any_host or host in self._authorities or names_loopback(f"//{host}")
        if known or not _is_direct(request):
            return None
        return (
            f"This server does not answer to the name {host}. Use localhost, or give its address "
            "with --public-url (in Python, allowed_origins)."
        )

    def origin_problem(self, request: HTTPConnection) -> str | None:
        """Browsers always send an Origin, and any other client could forge one."""
        origin = request.headers.get("origin")
        if origin is None or origin in self._origins:
            return None
        if origin == "null":
            return "A sandboxed frame or a file: page cannot connect. Serve the page over HTTP."
        scheme, _, authority = origin.partition("://")
        host = request.headers.get("host", "").lower()
        if scheme in ("http", "https") and authority == _without_default_port(scheme, host):
            return None
        origin = origin[:200]
        return (
            f"The origin {origin} is not allowed to connect. Add it with --allow-origin {origin}, "
            f'or Bridge(allowed_origins=["{origin}"]). A proxy must pass the Host header on.'
        )


def origin_of(url: str) -> str:
    parts = re.fullmatch(rf"(https?)://({_AUTHORITY})([/?#].*)?", url.strip().lower())
    if not parts:
        raise ValueError(f'"{url}" is not an origin. Write it like http://localhost:5173.')
    return f"{parts[1]}://{_without_default_port(parts[1], parts[2])}"


def same_secret(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(), secret.encode())


def names_loopback(url: str) -> bool:
    try:
        return is_loopback(urlsplit(url).hostname or "")
    except ValueError:
        return False


def is_loopback(host: str) -> bool:
    if host == "localhost" or host.endswith(".localhost"):
        return True
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


def _is_direct(request: HTTPConnection) -> bool:
    proxied = any(name in request.headers for name in _PROXY_HEADERS)
    return not proxied and request.client is not None and is_loopback(request.client.host)


def _is_written_by_nginx(request: HTTPConnection) -> bool:
    """It puts the headers that its configuration sets ahead of Host, where a browser puts none.
    Unless told otherwise, it also speaks HTTP/1.0."""
    names = [name for name in request.headers.keys() if name != "upgrade"]  # noqa: SIM118
    return names[0] == "connection" or request.scope.get("http_version") == "1.0"


def _without_default_port(scheme: str, authority: str) -> str:
    return authority.removesuffix(":443" if scheme == "https" else ":80")
