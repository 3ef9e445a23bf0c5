"""Puts a bridge and the site around it together, as the command line asks."""

from argparse import Namespace
from dataclasses import dataclass
from typing import Any

from starlette.types import ASGIApp

from ..bridge.app import Bridge
from ..errors import CannotRunError
from ..hosting.access import Access
from ..hosting.limits import Limits
from ..hosting.site import site_around
from ..static_files import NOT_BUILT, STATIC
from .options import model_settings


@dataclass(frozen=True)
class Site:
    app: ASGIApp
    bridge: Bridge

    async def drain(self, seconds: float | None) -> None:
        await self.bridge.drain(seconds)


def build_site(
    *,
    studio: bool = True,
    public: bool = False,
    public_url: str | None = None,
    allowed_origins: list[str] | None = None,
    metrics_token: str | None = None,
    **bridge_options: Any,
) -> Site:
    origins = [*(allowed_origins or []), *filter(None, [public_url])]
    public = public or bool(public_url)
    bridge = Bridge(allowed_origins=origins, public=public, **bridge_options)
    access = Access(origins, public=public)
    return Site(site_around(bridge, access, studio, public_url, metrics_token), bridge)


def configured_site(options: Namespace, **settings: Any) -> Site:
    if not STATIC.is_dir():
        raise CannotRunError(NOT_BUILT)
    limits = Limits()
    try:
        return build_site(limits=limits, **model_settings(options), **settings)
    except ValueError as error:
        raise CannotRunError(error) from None
