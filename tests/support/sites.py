"""Other hosts, on loopback: one that serves files, and one that notes any contact at all."""

import mimetypes
import re
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

ROOT = Path(__file__).parents[2]

STOCK_MAP = b"""<!doctype html><link rel="stylesheet" href="/maplibre/maplibre-gl.css">
<body style="margin:0"><div id="map" style="height:100vh"></div><script type="module">
import * as maplibregl from "/maplibre/maplibre-gl.mjs";
const style = new URLSearchParams(location.search).get("style")
  ?? {version: 8, sources: {}, layers: []};
const map = new maplibregl.Map({container: "map", style, fadeDuration: 0});
Object.assign(window, {maplibregl, map, drawn: map.once("idle").then(() => true)});
</script>"""


class Site(ThreadingHTTPServer):
    """Serves `files` (bytes by path) and `folders` (by prefix) to any origin, with no policy.

    `/stock.html` is a bare MapLibre page; `?style=` gives it a style.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.files = {"/stock.html": STOCK_MAP}
        self.folders = {"/maplibre/": ROOT / "node_modules/maplibre-gl/dist"}
        self.redirects = {}
        self.failures = {}
        """By path, the statuses that its next requests get."""
        self.statuses = {}
        """By path, the status that comes with its contents."""
        self.more_headers = {}
        """Pairs of name and value, by path."""
        self.requests = []
        """The path and headers of each."""
        self.contacts = 0
        """Connections and datagrams, whether or not a request followed."""
        self.silent = set()
        """Paths that start with one of these are never answered."""
        self.closing = threading.Event()
        self._udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._udp.bind(("127.0.0.1", 0))
        self._udp.settimeout(0.1)
        self.udp_port = self._udp.getsockname()[1]
        threading.Thread(target=self._hear_datagrams, daemon=True).start()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def _hear_datagrams(self):
        with self._udp:
            while not self.closing.is_set():
                with suppress(TimeoutError):
                    self._udp.recv(2048)
                    self.contacts += 1

    def verify_request(self, request, client_address):
        self.contacts += 1
        return True

    def contents(self, path):
        for prefix, folder in self.folders.items():
            file = Path(folder) / path.removeprefix(prefix)
            if path.startswith(prefix) and file.is_file():
                return file.read_bytes()
        return self.files.get(path)

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.server.requests.append((self.path, dict(self.headers)))
        if path.startswith(tuple(self.server.silent)):
            self.server.closing.wait()
            return
        body = self.server.contents(path)
        status, body = (404, b"") if body is None else (200, body)
        headers = {"Content-Type": mimetypes.guess_type(path)[0] or "application/octet-stream"}
        if self.server.failures.get(path):
            status, body = self.server.failures[path].pop(0), b""
        elif path in self.server.redirects:
            status, headers["Location"] = 302, self.server.redirects[path]
        elif body and (asked := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))):
            start, end = int(asked[1]), min(int(asked[2]), len(body) - 1)
            headers["Content-Range"] = f"bytes {start}-{end}/{len(body)}"
            status, body = 206, body[start : end + 1]
        self.send_response(self.server.statuses.get(path, status))
        headers |= {"Access-Control-Allow-Origin": "*", "Content-Length": str(len(body))}
        more = self.server.more_headers.get(path, [])
        for name, value in [*(it for it in headers.items() if it[0] not in dict(more)), *more]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, format, *args):
        pass
