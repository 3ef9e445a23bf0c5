"""Keeps cookies, credentials and passwords out of all that the driver puts out."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

MARK = "[redacted]"

_SECRET_HEADER = re.compile(r"cookie|authorization|api-?key|token|secret", re.IGNORECASE)
_IN_ADDRESSES = re.compile(
    r"([?&#](?:\w*[_-])?(?:token|key|apikey|secret|password|signature)=)[^&#\s\"'\\<>`)]+"
    r"|(://[^/\s:@\"]+:)[^/\s@\"]+(?=@)",
    re.IGNORECASE,
)
# Anything shorter, and these values of consent cookies, would also match ordinary text.
_SHORTEST = 8
_ORDINARY = re.compile("accepted|rejected|declined|dismissed|disabled|necessary|essential", re.I)


class Redactor:
    """Learns secrets where they are known to be, then finds them wherever they are repeated."""

    def __init__(self) -> None:
        self._replacements: dict[str, str] = {}
        self._pattern: re.Pattern[str] | None = None

    def learn(self, secret: str, shortest: int = _SHORTEST) -> None:
        if len(secret) >= shortest and not _ORDINARY.fullmatch(secret):
            for form in (secret, unquote(secret), quote(secret, safe="")):
                self._add(form, MARK)

    def learn_cookie(self, name: str, value: str) -> None:
        self.learn(value.strip('"'))
        if name and value:
            self._add(f"{name}={value}", f"{name}={MARK}")

    def headers(self, headers: Mapping[str, str]) -> dict[str, str]:
        """Learns from the secret ones, and gives all with those hidden."""
        secret = [name for name in headers if _SECRET_HEADER.search(name)]
        for name in secret:
            self._learn_header(name.lower(), headers[name])
        return {**headers, **dict.fromkeys(secret, MARK)}

    def text(self, text: str) -> str:
        if self._replacements:
            if not self._pattern:
                longest_first = sorted(self._replacements, key=len, reverse=True)
                self._pattern = re.compile("|".join(map(_as_pattern, longest_first)))
            text = self._pattern.sub(lambda found: self._replacements[found[0]], text)
        return _IN_ADDRESSES.sub(lambda found: (found[1] or found[2]) + MARK, text)

    def json(self, value: Any, *, keys: bool = False) -> Any:
        """Keys are left alone unless asked for: a password such as "name" must not rename one."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list | tuple):
            return [self.json(item, keys=keys) for item in value]
        if isinstance(value, dict):
            return {self.text(k) if keys else k: self.json(v, keys=keys) for k, v in value.items()}
        return value

    def _learn_header(self, name: str, value: str) -> None:
        if name == "cookie":
            pairs = value.split(";")
        elif name == "set-cookie":
            pairs = [line.partition(";")[0] for line in value.splitlines()]
        else:
            pairs = []
            self.learn(value)
            self.learn(value.partition(" ")[2])
        for pair in pairs:
            cookie, _, contents = pair.strip().partition("=")
            self.learn_cookie(cookie, contents)

    def _add(self, secret: str, replacement: str) -> None:
        if secret not in self._replacements:
            self._replacements[secret] = replacement
            self._pattern = None


def _as_pattern(secret: str) -> str:
    """A short one, such as the pair a=1, counts only as a whole word."""
    escaped = re.escape(secret)
    return escaped if len(secret) >= _SHORTEST else rf"(?<!\w){escaped}(?!\w)"
