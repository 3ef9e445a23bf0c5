"""Evidence counts only from the app at `--url`. This says what that is, and whether it is up."""

import re
from urllib.parse import urlsplit

import httpx2

from ..browser.redaction import Redactor
from ..errors import CannotRunError

DOWN = (502, 503, 504)
"""What a proxy answers for an app that is not running."""

_ASKING_SECONDS = 30
_MOST_REDIRECTS = 5
_PAGE_BYTES = 500_000
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_COMMIT = re.compile(
    r"""<meta(?=[^>]*\sname=["']?commit-sha["'\s>])[^>]*\scontent=["']?([^"'\s>]+)["'\s>]""", re.I
)


class _Origin(str):
    """It reads as it was written, but equals every other spelling, such as 127.0.0.1's."""

    key: str

    def __eq__(self, other: object) -> bool:
        return self.key == getattr(other, "key", other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.key)


def origin(url: str) -> str:
    """An address that has none, such as about:blank, stands for itself."""
    address = urlsplit(url.removeprefix("blob:"))
    if address.scheme not in ("http", "https"):
        return url[:100]
    host = "localhost" if address.hostname in _LOOPBACK else address.hostname
    port = address.port or (443 if address.scheme == "https" else 80)
    found = _Origin(f"{address.scheme}://{address.netloc.rpartition('@')[2]}")
    found.key = f"{address.scheme}://{host}:{port}"
    return found


def reach(url: str, redactor: Redactor) -> str | None:
    """Gives the commit, if the app tells it. Raises CannotRunError if the app is not there."""
    # Only whether it answers matters here, and a development server signs its own certificate.
    is_local = urlsplit(url).hostname in _LOOPBACK
    advice = "Start the app, or check --url."
    try:
        with httpx2.Client(verify=False, trust_env=not is_local, timeout=_ASKING_SECONDS) as client:
            request = client.build_request("GET", url, headers={"accept": "text/html, */*"})
            for _ in range(_MOST_REDIRECTS):
                response = client.send(request, stream=True)
                redactor.headers(response.headers)
                if response.status_code in DOWN:
                    raise CannotRunError(f"{url} answered {response.status_code}. {advice}")
                onward = response.next_request
                if not onward or origin(str(onward.url)) != origin(url):
                    break
                request = onward
            return response.headers.get("x-commit-sha") or _commit_in(response)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        cause = str(error) or type(error).__name__
        raise CannotRunError(f"Cannot reach {url} ({cause}). {advice}") from None


def _commit_in(response: httpx2.Response) -> str | None:
    page = ""
    for text in response.iter_text() if "html" in response.headers.get("content-type", "") else ():
        if found := _COMMIT.search(page := page + text):
            return found[1]
        if len(page) > _PAGE_BYTES:
            break
    return None
