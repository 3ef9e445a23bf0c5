"""A small app on each library, connected by the glue that the guide prints for it."""

import json
import re

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from tests.support.apps import snippets
from tests.support.processes import ROOT, succeed

APPS = ROOT / "tests/apps/libraries"
WORDS = {
    "yjs": "adaptYjs(doc, undoManager)",
    "prosemirror": "adaptProseMirror(",
    "tiptap": "adaptTiptap(",
    "pinia": "adaptPinia(",
    "ag-grid": "applyColumnState",
    "hyperformula": "hf.batch",
    "fabric": "canvas.moveObjectTo",
    "three": "scene.traverse",
}
"""By library: a word of its snippet."""


def glue(name):
    """Nothing for an app that connects by itself."""
    if name not in WORDS:
        return ""
    [snippet] = [text for text in snippets("js") if WORDS[name] in text]
    return snippet


def build(folder, names):
    """Bundles their apps, and any other entry that is in the folder."""
    for name in names:
        code = re.sub(r"^connect\(", "window.session = connect(", glue(name), flags=re.MULTILINE)
        (folder / f"{name}.js").write_text(f"import {json.dumps(str(APPS / name))};\n{code}")
    succeed(["node", APPS / "build.mjs", folder], cwd=ROOT)


def app_in(folder, bridge):
    app = FastAPI()
    app.mount("/tabwire", bridge)
    app.mount("/dist", StaticFiles(directory=folder / "dist"))
    app.mount("/modules", StaticFiles(directory=ROOT / "node_modules"))
    html = '<!doctype html><body><script type="module" src="/dist/{}.js"></script>'
    app.get("/{name}")(lambda name: HTMLResponse(html.format(name)))
    return app
