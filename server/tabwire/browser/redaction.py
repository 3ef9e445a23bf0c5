"""Keeps cookies, credentials and passwords out of all that the driver and `verify` put out."""

import html
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote, quote_plus, unquote, unquote_plus

MARK = "[redacted]"
_LARGEST_BODY = 2_000_000

# A name counts by its end, so refresh_token and user[password] do, and token_type does not.
_PASSWORD = r"pass(?:word|wd|phrase|code)|pwd|(?<![a-z])(?:pass|pw|otp)"
_TOKEN = (
    r"token|secret|jwt|[cx]srf|wpnonce|authorization|credential|sess(?:ion)?[_-]?id"
    r"|(?:api|access|auth|private|secret|session)[_-]?key"
)
_NAME = rf"(?:{_PASSWORD}|{_TOKEN})(?:[_-]?(?:confirm|confirmation|hash|value|\d))?(?:\]|%5D)?"
_MENTION = re.compile(rf"{_NAME}|auth", re.I)
_SECRET_NAME = re.compile(rf"{_NAME}$", re.I)
_SECRET_GROUP = re.compile(rf"(?:{_NAME}s?|(?<![a-z])o?auth)$", re.I)
# Under such a name lie also ids, colours and words, which are shorter or have no digit.
_OPAQUE = re.compile(r"(?=.*\d)[\w.~+/=|-]{16,}")
_PASSWORD_NAME = re.compile(_PASSWORD, re.I)
_SECRET_HEADER = re.compile(r"cookie|authorization|api-?key|token|secret|[cx]srf|password", re.I)

_IN_A_FORM = r"(?P<value>[^&#\s\"'\\<>`)]+)"
_QUOTED = r"(?P<quote>\\?[\"'`])(?P<value>(?:(?!(?P=quote))(?:\\.|[^\\\n])){4,})(?=(?P=quote))"
# These leave the syntax of any file whole.
_ANYWHERE = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"[?&#](?P<name>[\w.%\[\]-]{{0,60}}?{_NAME})={_IN_A_FORM}",
        rf"[?&#](?:\w*[_-]|X-\w+-)?(?:key|signature|sig|code(?==[\w.~%/-]{{16}}))={_IN_A_FORM}",
        r"://[^/\s:@\"]+:(?P<value>[^/\s@\"]+)(?=@)",
        r"(?P<value>eyJ(?<![\w-]eyJ)[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
    )
]
_BY_NAME = [
    re.compile(pattern, re.I)
    for pattern in (
        # In JSON, in code, and in JSON within a string.
        rf"(?P<name>{_NAME})(?:\\?[\"'])?(?:: ?| ?= ?){_QUOTED}",
        rf"setItem\([\"'`][^\"'`]*(?P<name>{_NAME})[\"'`], ?{_QUOTED}",
        # In a script, whose step may never have run.
        rf"(?P<name>{_NAME})[\]\"'`/i]+(?:, \{{[^{{}}]*\}})?\)\.fill\({_QUOTED}",
        rf"\.fill\([^,\n]{{0,100}}?(?P<name>{_NAME})[\]\"'`]+, ?{_QUOTED}",
        # The first field of a form.
        rf"(?P<name>{_NAME})=(?![=\[{{$]){_IN_A_FORM}",
        # As a console prints it. Without a digit, it is more likely a word or a variable.
        rf"(?P<name>{_NAME}): (?=[\w.~+/=-]*\d)(?P<value>[\w.~+/=-]{{8,}})",
        r"name=\\?\"[^\"]*(?P<name>" + _NAME + r")\\?\"\r\n\r\n(?P<value>[^\r\n]+)",
    )
]
_TAG = re.compile(r"<(?:input|meta)\b[^<>]*", re.I)
_ATTRIBUTE = re.compile(r"(?<![\w-])([\w-]+)=(?:\\?\"(.*?)\\?\"|'(.*?)'|([^\s\"'>]+))")

# Anything shorter, and these values, would also match ordinary text.
_SHORTEST, _SHORTEST_PASSWORD = 8, 4
_ORDINARY = re.compile(
    r"accepted|rejected|declined|dismissed|disabled|necessary|essential|undefined|null|true|false"
    r"|(new|current)-password|(access|refresh|id)_token|\[redacted\]",
    re.I,
)
# An app also keeps its labels and its errors under a field's name: {"password": "Too short"}.
_WORDING = re.compile(r"[^\W\d_][^\W\dA-Z_]{0,11}[:.!…*]?|.*\s.*|[^\x00-\x7f]+", re.DOTALL)
# Long values are cut in results and logs, so one of these is known by its start.
_LONG = re.compile(r"\w[\w.~+/=-]{31,}")
_START = 24


class Redactor:
    """Learns secrets where they are known to be, then finds them wherever they are repeated."""

    def __init__(self) -> None:
        self._replacements: dict[str, str] = {}
        self._pattern: re.Pattern[str] | None = None

    def learn(self, secret: str, shortest: int = _SHORTEST) -> None:
        if len(secret) >= shortest and not _ORDINARY.fullmatch(secret):
            raw = secret.encode(errors="replace")
            encoded = [quote(raw, safe=""), quote_plus(raw), html.escape(secret)]
            escaped = [json.dumps(secret, ensure_ascii=only)[1:-1] for only in (True, False)]
            for form in (secret, unquote(secret), *encoded, *escaped):
                self._add(form, MARK)

    def learn_password(self, password: str) -> None:
        self.learn(password, _SHORTEST_PASSWORD)

    def learn_cookie(self, name: str, value: str) -> None:
        self.learn(value.strip('"'))
        if name and value:
            self._add(f"{name}={value}", f"{name}={MARK}")

    def scan(self, value: Any, *, entered: bool = False) -> None:
        """Learns what has a secret's name in data, or in text of any kind.

        What was `entered` in a field or sent in a request is a secret even if it reads as a word.
        """
        with suppress(RecursionError):
            for name, secret in _secrets_in(value):
                if entered and _PASSWORD_NAME.search(name):
                    self.learn_password(secret)
                elif entered or not _WORDING.fullmatch(secret):
                    self.learn(secret)

    def headers(self, headers: Mapping[str, str]) -> dict[str, str]:
        """Learns from the secret ones, and gives all with those hidden."""
        secret = [name for name in headers if _SECRET_HEADER.search(name)]
        for name in secret:
            self._learn_header(name.lower(), headers[name])
        return {**headers, **dict.fromkeys(secret, MARK)}

    def known_in(self, text: str) -> list[str]:
        return [found[0] for found in self._known().finditer(text)]

    def file(self, text: str) -> str:
        """For a whole file of JSON or script, in which a name tells nothing of what follows it."""
        text = self._known().sub(lambda found: self._replacements.get(found[0], MARK), text)
        for pattern in _ANYWHERE:
            text = pattern.sub(_without_value, text)
        return text

    def text(self, text: str) -> str:
        is_named = _MENTION.search(text)
        text = self.file(text)
        for pattern in _BY_NAME if is_named else ():
            text = pattern.sub(_without_value, text)
        return text

    def json(self, value: Any, *, keys: bool = False) -> Any:
        """Keys are left alone unless asked for: a password such as "name" must not rename one."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list | tuple):
            return [self.json(item, keys=keys) for item in value]
        if isinstance(value, dict):
            value = value | {key: MARK for key, _, _ in _secret_fields(value)}
            return {self.text(k) if keys else k: self.json(v, keys=keys) for k, v in value.items()}
        return value

    def _known(self) -> re.Pattern[str]:
        if not self._pattern:
            longest_first = sorted(self._replacements, key=len, reverse=True)
            starts = {
                re.escape(secret[:_START]) + r"[\w.~+/=-]*"
                for secret, replacement in self._replacements.items()
                if replacement == MARK and _LONG.fullmatch(secret)
            }
            self._pattern = re.compile(
                "|".join([*map(_as_pattern, longest_first), *starts]) or "(?!)"
            )
        return self._pattern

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


def may_hold_secrets(media_type: str, size: int) -> bool:
    """Whether a response's body is worth reading."""
    return size <= _LARGEST_BODY and bool(re.search("json|html|urlencoded|plain", media_type))


def _secrets_in(value: Any) -> Iterator[tuple[str, str]]:
    """Each with its name."""
    if isinstance(value, dict):
        yield from ((name, secret) for _, name, secret in _secret_fields(value))
        if _SECRET_GROUP.search(name := str(value.get("name"))):
            yield from ((name, secret) for secret in _opaque_in(value.get("value")))
        for key, item in value.items():
            if isinstance(item, dict) and "value" in item:
                yield from _secrets_in({key: item["value"]})
            if _SECRET_GROUP.search(str(key)):
                yield from ((key, secret) for secret in _opaque_in(item))
            yield from _secrets_in(item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _secrets_in(item)
    elif isinstance(value, bytes) and len(value) <= _LARGEST_BODY:
        yield from _secrets_in(value.decode(errors="replace"))
    elif isinstance(value, str) and _MENTION.search(value):
        yield from _secrets_in_text(value)


def _opaque_in(group: Any) -> list[str]:
    """As in {"tokens": {"access": "…"}}, where only the group has a telling name."""
    if isinstance(group, str) and group.startswith(("{", "[")):
        with suppress(ValueError):
            group = json.loads(group)
    items = group.values() if isinstance(group, dict) else group if isinstance(group, list) else []
    return [item for item in items if isinstance(item, str) and _OPAQUE.fullmatch(item)]


def _secrets_in_text(text: str) -> Iterator[tuple[str, str]]:
    with suppress(ValueError):
        yield from _secrets_in(json.loads(text))
        return
    for tag in _TAG.findall(text):
        attributes = _ATTRIBUTE.findall(tag)
        yield from _secrets_in({key.lower(): html.unescape("".join(v)) for key, *v in attributes})
    for pattern in (_ANYWHERE[0], *_BY_NAME):
        for found in pattern.finditer(text):
            yield found["name"], found["value"]
            if "quote" not in pattern.groupindex:
                yield found["name"], unquote_plus(found["value"])


def _secret_fields(record: Mapping[Any, Any]) -> Iterator[tuple[str, str, str]]:
    """Key, name and value. A record may also be a pair, or the attributes of an element."""
    labels = [str(record.get(key, "")) for key in ("type", "name", "id", "property")]
    is_button = labels[0] in ("submit", "button", "checkbox", "radio")
    label = "" if is_button else next(filter(_SECRET_NAME.search, labels), "")
    for key, value in record.items():
        name = label if key in ("value", "content", "__playwright_value_") else str(key)
        if (
            isinstance(value, str)
            and len(value) >= _SHORTEST_PASSWORD
            and _SECRET_NAME.search(name)
        ):
            yield key, name, value


def _without_value(found: re.Match[str]) -> str:
    """Every pattern ends with its value."""
    return found[0].removesuffix(found["value"]) + MARK


def _as_pattern(secret: str) -> str:
    """A short one, such as the pair a=1, counts only as a whole word."""
    escaped = re.escape(secret)
    return escaped if len(secret) >= _SHORTEST else rf"(?<!\w){escaped}(?!\w)"
