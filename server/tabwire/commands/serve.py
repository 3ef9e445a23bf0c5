"""`tabwire serve` and `tabwire bridge`."""

import logging
import os
import secrets
import sys
import threading
import webbrowser
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..errors import CannotRunError
from ..hosting.access import is_loopback, same_secret
from ..hosting.garbage import collect_between_turns
from ..hosting.service import Service, listen
from ..hosting.telemetry import JsonLines
from ..hosting.tokens import SignedTokens
from ..llm.providers import Providers, with_environment
from ..protocol import Settings
from .options import model_settings
from .outcome import WENT_WELL, note
from .site import configured_site


def studio(options: Namespace) -> int:
    def announce(url: str) -> None:
        print(f"Tabwire is at {url}/", flush=True)
        own = Providers(with_environment(Settings(**model_settings(options))), None).own
        if _is_public(options) and own.key and not options.token:
            note(
                f"{own.key_variable} will not be used: a public server spends it only with --token."
            )
        if not options.no_open and not _is_public(options) and _has_screen():
            threading.Thread(target=webbrowser.open, args=[f"{url}/"], daemon=True).start()

    return _serve(options, announce, token=options.token)


def bridge(options: Namespace) -> int:
    secret = os.environ.get("TABWIRE_JWT_SECRET")
    try:
        signed = SignedTokens(secret) if secret else None
    except ValueError as error:
        raise CannotRunError(error) from None
    if secret and secret == options.token:
        raise CannotRunError("Pages hold the token, so TABWIRE_JWT_SECRET must be another secret.")
    is_made_up = not options.token and not signed
    token = secrets.token_urlsafe(24) if is_made_up else options.token

    def authorize(_: object, given: str | None) -> object:
        return (token and same_secret(given, token)) or (signed and signed.user_of(given))

    def announce(url: str) -> None:
        # A token that was given stays out of the output, which is often a log.
        shown = f'"{token}"' if is_made_up else "TOKEN"
        print(
            f"The bridge is at {url}/tabwire. In your page:\n\n"
            f'  import {{ connect }} from "{url}/tabwire/tabwire.js";\n'
            f'  connect({{ url: "{url}/tabwire", token: {shown}, expose: {{ app }} }});\n',
            flush=True,
        )
        if is_made_up:
            note("This token lasts until the bridge stops. Set TABWIRE_TOKEN to keep one.")

    return _serve(
        options,
        announce,
        studio=False,
        instructions=options.instructions,
        authorize=authorize,
    )


def _serve(options: Namespace, announce: Callable[[str], None], **settings: Any) -> int:
    site = configured_site(
        options,
        public=_is_public(options),
        public_url=options.public_url,
        allowed_origins=options.allow_origin,
        allowed_providers=options.allow_provider,
        metrics_token=os.environ.get("TABWIRE_METRICS_TOKEN"),
        **settings,
    )
    _log_as_json(logging.INFO if _is_public(options) else logging.WARNING)
    _allow_many_sockets()
    service = Service(
        site,
        listen(options.host, options.port),
        on_ready=lambda: announce((options.public_url or service.url).rstrip("/")),
    )
    collect_between_turns()
    service.run()
    return WENT_WELL


def _is_public(options: Namespace) -> bool:
    return bool(options.public_url) or not is_loopback(options.host)


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform != "linux" or any(os.environ.get(name) for name in names)


def _log_as_json(level: int) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    # Other libraries stay at warnings: below that they log addresses and bodies.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("tabwire").setLevel(level)


def _allow_many_sockets() -> None:
    """The usual soft limit of 1,024 open files is far below the limit on pages."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 65536 if hard == resource.RLIM_INFINITY else min(hard, 65536)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
