"""Keeps a browser to some hosts.

All other traffic goes to a proxy that is not there. Unlike the interception of requests, that is
decided in the browser's network stack, so it also holds for redirects, sockets and workers.
"""

import re
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from playwright.async_api import ProxySettings

from ..errors import CannotRunError

NO_DIRECT_UDP = [
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]

_HOST = re.compile(r"(?:\w+://)?((?:(?:\*\.)?[a-z0-9_][a-z0-9_.-]*|\[[0-9a-f:]+\])(?::\d+)?)/?")


def host_rule(text: str) -> str:
    rule = _HOST.fullmatch(text.strip().lower())
    if not rule:
        raise CannotRunError(
            f'--only-host "{text}" is not a host. Write it like example.com, *.example.com or '
            "localhost:3000."
        )
    return rule[1]


def admits(rules: Sequence[str], url: str) -> bool:
    address = urlsplit(url)
    host = address.hostname or ""
    host = f"[{host}]" if ":" in host else host
    port = address.port or (443 if address.scheme in ("https", "wss") else 80)
    names = (host, f"{host}:{port}")
    return any(fnmatchcase(name, rule.replace("[", "[[]")) for rule in rules for name in names)


@contextmanager
def blocking_proxy(rules: Sequence[str]) -> Iterator[ProxySettings]:
    # Bound but not listening: connections are refused, and no other program can take the port.
    with socket.socket() as nowhere:
        nowhere.bind(("127.0.0.1", 0))
        yield {
            "server": f"http://127.0.0.1:{nowhere.getsockname()[1]}",
            # Without the first rule, the browser would let all of loopback through.
            "bypass": ",".join(["<-loopback>", *rules]),
        }
