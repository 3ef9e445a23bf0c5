"""Serves the web build."""

import os
import re
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from ..static_files import NOT_BUILT

# The system's own table is often wrong about these, and a module with the wrong type won't load.
_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".cjs": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".csv": "text/csv; charset=utf-8",
    ".json": "application/json",
    ".map": "application/json",
    ".geojson": "application/geo+json",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".woff2": "font/woff2",
    ".pbf": "application/x-protobuf",
}
_HASHED = re.compile(r"-[A-Z2-7]{8}\.\w+$")


class OpenFiles(StaticFiles):
    """Files that any origin may read, as an isolated frame and an app on another port must."""

    def __init__(self, directory: Path, assets: Path | None = None) -> None:
        """`assets` is another folder, which is served as if it were `assets` in `directory`."""
        super().__init__(directory=directory, check_dir=False)
        self._root = directory
        self._assets = assets and StaticFiles(directory=assets, check_dir=False)

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        first, _, rest = path.partition(os.sep)
        if self._assets and first == "assets":
            return self._assets.lookup_path(rest)
        return super().lookup_path(path)

    async def check_config(self) -> None:
        """A missing build is reported by each request instead."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        try:
            response = await super().get_response(path, scope)
        except HTTPException as error:
            text = error.detail if self._root.is_dir() else NOT_BUILT
            response = PlainTextResponse(text, error.status_code, error.headers)
        else:
            if isinstance(response, FileResponse):
                # Each piece is read by a thread, and the default makes 30 of the map's script.
                response.chunk_size = 1 << 21
            if kind := _TYPES.get(Path(path).suffix):
                response.headers["Content-Type"] = kind
            forever = "public, max-age=31536000, immutable"
            response.headers["Cache-Control"] = forever if _HASHED.search(path) else "no-cache"
        response.headers["Access-Control-Allow-Origin"] = "*"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response
