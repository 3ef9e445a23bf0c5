"""Serves the pages in `app`, on loopback."""

from pathlib import Path

from tabwire.static_files import STATIC
from tests.support.processes import ROOT, succeed
from tests.support.sites import Site

PAGES = Path(__file__).with_name("app")
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"/>'
FILES = {
    "/avatar.svg": SVG,
    "/fallback.svg": SVG,
    "/fruit.json": b'{"fruit": ["Date"], "$bytes": "not bytes"}',
    "/order.json": b'{"id": 7}',
    "/prices.csv": b"fruit,price\nPear,3\n",
    "/session.json": b'{"refresh_token": "refresh-s3cret-1", "token_type": "bearer"}',
    "/keys.json": b'{"apiKey": "fetched-s3cret-1"}',
    "/track": b"ok",
    "/login.txt": b"ok",
    "/private.html": b"<script>if (!sessionStorage.user) location = '/controls.html'</script>",
    "/sortable.html": b"<!doctype html><ul></ul><script src=sortable.js></script>",
}
HEADERS = {
    "/controls.html": [
        ("Content-Security-Policy", "default-src 'self'"),
        ("X-Commit-Sha", "fedcba98"),
    ],
    "/login.txt": [
        ("Set-Cookie", "sid=hidden-secret-1; HttpOnly; Max-Age=600"),
        ("Set-Cookie", "csrf=open-secret-1"),
    ],
}


class FixtureApp(Site):
    def __init__(self):
        super().__init__()
        self.files |= FILES
        self.folders |= {"/lib/": STATIC / "lib", "/": PAGES}
        self.redirects["/moved"] = "/shop.html?moved"
        self.more_headers |= HEADERS

    def contents(self, path):
        if path == "/sortable.js":
            bundler = ROOT / "node_modules/.bin/esbuild"
            return succeed([bundler, PAGES / "sortable.js", "--bundle", "--minify"]).encode()
        return super().contents(path)
