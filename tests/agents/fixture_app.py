"""Serves the pages in `app`, on loopback."""

import mimetypes
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from tabwire.files import STATIC
from tests.support.processes import ROOT, succeed

PAGES = Path(__file__).with_name("app")
FOLDERS = {
    "/maplibre/": ROOT / "node_modules/maplibre-gl/dist",
    "/lib/": STATIC / "lib",
    "/": PAGES,
}
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"/>'
FILES = {
    "/avatar.svg": SVG,
    "/fallback.svg": SVG,
    "/track": b"ok",
    "/login": b"ok",
    "/sortable.html": b"<!doctype html><ul></ul><script src=sortable.js></script>",
}
HEADERS = {
    "/controls.html": [
        ("Content-Security-Policy", "default-src 'self'"),
        ("X-Commit-Sha", "fedcba98"),
    ],
    "/login": [
        ("Set-Cookie", "sid=hidden-secret-1; HttpOnly; Max-Age=600"),
        ("Set-Cookie", "csrf=open-secret-1; Max-Age=600"),
    ],
}


class FixtureApp(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        address = urlsplit(self.path)
        body, headers = _contents(address.path), HEADERS.get(address.path, [])
        status = 200 if body else 404
        if address.path == "/redirect":
            status, headers = 302, [("Location", address.query)]
        self.send_response(status)
        for header in [
            ("Content-Type", mimetypes.guess_type(address.path)[0] or "text/plain"),
            *headers,
        ]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body or b"None")

    def log_message(self, format, *args):
        pass


def _contents(path):
    if path == "/sortable.js":
        bundler = ROOT / "node_modules/.bin/esbuild"
        return succeed([bundler, PAGES / "sortable.js", "--bundle", "--minify"]).encode()
    prefix = next(prefix for prefix in FOLDERS if path.startswith(prefix))
    file = FOLDERS[prefix] / path.removeprefix(prefix)
    return file.read_bytes() if file.is_file() else FILES.get(path)
