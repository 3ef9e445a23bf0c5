"""The response headers that keep code in an isolated frame from reaching the network."""

import re
from urllib.parse import urlsplit


def isolation_headers(*folders: str) -> dict[str, str]:
    """Headers for the HTML page of an isolated frame.

    `folders` are the absolute URLs, each ending in a slash, that the frame may load files from.
    Code in the frame can request anything under them, so they should hold only static files.

    Example:
        FileResponse("stage.html", headers=isolation_headers("https://app.example/assets/"))
    """
    for folder in folders:
        if not re.fullmatch(r"""https?://[^\s/;,'"*]+/([^\s;,'"?#]*/)?""", folder):
            raise ValueError(
                f'"{folder}" must be an absolute URL that ends in a slash, such as '
                "https://example.com/assets/."
            )
    own = " ".join(map(csp_source, folders))
    policy = [
        "sandbox allow-scripts",
        "default-src 'none'",
        f"script-src {own} 'unsafe-eval' blob:",
        f"style-src {own} 'unsafe-inline'",
        *(f"{kind}-src {own} data: blob:" for kind in ("img", "font", "connect")),
        "worker-src data: blob:",
        "form-action 'none'",
        "base-uri 'none'",
        "frame-ancestors 'self'",
    ]
    # The page's own origin is not known here. One is taken to be it, and of several all are named.
    several = len({urlsplit(folder).netloc for folder in folders}) > 1
    allowed = ["response-origin", *(f'"{folder}*"' for folder in folders if several)]
    return {
        "Content-Security-Policy": "; ".join(policy),
        # The policy does not cover WebRTC, nor the connection that a navigation opens.
        "Connection-Allowlist": f"({' '.join(allowed)})",
        "X-DNS-Prefetch-Control": "off",
    }


def csp_source(url: str) -> str:
    """A policy has no way to write an IPv6 address, so there the whole origin stands in."""
    return "'self'" if "://[" in url else url
