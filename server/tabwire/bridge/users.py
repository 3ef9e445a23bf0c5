"""Tells a page which user it is, in a form that gives nothing away, so that a tab's stored
conversation is shown to that user alone."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from uuid import UUID

from starlette.requests import HTTPConnection

_NAMING_FIELDS = ("id", "sub", "user_id", "username", "email")


def _is_name(value: object) -> bool:
    return isinstance(value, str | int | UUID) and not isinstance(value, bool)


def name_of(user: object) -> str | None:
    """From what `authorize` returned: that itself, or the field that names it."""
    if _is_name(user):
        return str(user)
    for field in _NAMING_FIELDS:
        # A database's row may try to load a field, and fail.
        with suppress(Exception):
            value = user[field] if isinstance(user, Mapping) else getattr(user, field)
            if _is_name(value):
                return str(value)
    return None


def is_same_user(one: object, other: object) -> bool:
    """`True` names nobody, and nor does the empty name of a visitor who has not signed in."""
    if (name := name_of(one)) is not None:
        return name != "" and name == name_of(other)
    return not isinstance(one, bool) and one == other


def user_key(name: str | None, request: HTTPConnection, token: str | None) -> str:
    """A user with no name is known by their credentials."""
    credentials = [token, request.cookies, request.headers.get("authorization")]
    return hashlib.sha256(json.dumps(name or credentials, sort_keys=True).encode()).hexdigest()[:32]
