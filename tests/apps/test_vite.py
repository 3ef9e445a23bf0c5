"""The wheel and the npm package, installed into a fresh Vite app outside the checkout."""

import json
import re
import sys
import sysconfig

import pytest
from playwright.sync_api import expect

from tests.support.apps import snippets, take_turn
from tests.support.processes import ROOT, environment, free_port, listening, succeed
from tests.support.provider import runs, says

MAIN = """import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Counter } from "./Counter.tsx";

createRoot(document.body.appendChild(document.createElement("div"))).render(
  <StrictMode><Counter /></StrictMode>,
);
"""
CONFIG = """import react from "@vitejs/plugin-react";
export default {{
  plugins: [react()],
  server: {{ proxy: {{ "/tabwire": {{ target: "http://127.0.0.1:{port}", ws: true }} }} }},
}};
"""
TYPED = """import { adapt, connect } from "tabwire";
export { adaptPinia } from "tabwire/pinia";
export { adaptTiptap } from "tabwire/prosemirror";
export { adaptYjs } from "tabwire/yjs";
import { createDatasets } from "tabwire/datasets";
import { mapKit } from "tabwire/maps";
export const withKit = (map: import("maplibre-gl").Map) => connect({ expose: mapKit(map) });
import { t } from "tabwire/ui";
t("Chat") satisfies string;
// @ts-expect-error: it needs a map
createDatasets("map", { loadAsset: async () => new ArrayBuffer(0) });
// @ts-expect-error: it is no part of the promise
connect().queue;
connect().history.position satisfies number;
// @ts-expect-error: a snapshot is not a number
connect({ expose: { a: adapt({}, { snapshot: 1 }) } }).close();
"""
OPTIONS = {"strict": True, "jsx": "react-jsx", "module": "preserve", "noEmit": True}
PACKAGES = ["vite@8.4", "@vitejs/plugin-react@6", "react@18", "react-dom@18", "maplibre-gl@5.24"]
PEER_TYPES = ["@types/react@18", "lit@3", "maplibre-gl@6"]


@pytest.mark.timeout(900)
@pytest.mark.slow
def test_a_fresh_react_app_completes_a_turn_and_survives_a_hot_reload(page, provider, tmp_path):
    succeed([sys.executable, "-m", "build", "--no-isolation", "--wheel", "-o", tmp_path, ROOT])
    succeed(["node", "web/build/package.mjs", tmp_path], cwd=ROOT)
    succeed([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"])
    [packages] = tmp_path.glob("venv/lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = tmp_path / "venv/bin/python"
    succeed([python, "-m", "pip", "install", "--no-deps", "-I", *tmp_path.glob("*.whl")])

    back, front = free_port(), free_port()
    app = tmp_path / "app"
    app.mkdir()
    for name, text in {
        "package.json": '{"type": "module"}',
        "tsconfig.json": json.dumps({"compilerOptions": OPTIONS, "files": ["Counter.tsx", "a.ts"]}),
        "vite.config.js": CONFIG.format(port=back),
        "index.html": '<!doctype html><body><script type="module" src="/main.tsx"></script>',
        "main.tsx": MAIN,
        "Counter.tsx": snippets("jsx")[0],
        "a.ts": TYPED,
        "app.py": "from fastapi import FastAPI\napp = FastAPI()\n" + snippets("python")[0],
    }.items():
        (app / name).write_text(text)
    wanted = [*PACKAGES, *PEER_TYPES, *tmp_path.glob("*.tgz")]
    succeed(["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", *wanted], cwd=app)
    succeed([ROOT / "node_modules/.bin/tsc"], cwd=app)

    uvicorn = [python, "-m", "uvicorn", "app:app", "--port", str(back), "--log-level", "warning"]
    vite = ["node", "node_modules/vite/bin/vite.js", "--host", "127.0.0.1", "--port", str(front)]
    sockets = []
    page.on("websocket", lambda socket: sockets.extend(re.findall("/tabwire/ws", socket.url)))
    with (
        listening(uvicorn, back, cwd=app, env=environment(provider)),
        listening(vite, front, cwd=app),
    ):
        page.goto(f"http://127.0.0.1:{front}")
        provider.otherwise = says("Done.")
        provider.script(runs("counter.setCount(counter.count + 2)"))
        take_turn(page, approvals=1)
        expect(page.locator("output")).to_have_text("Count: 2")

        (app / "Counter.tsx").write_text(snippets("jsx")[0].replace("Count:", "Total:"))
        expect(page.locator("output")).to_have_text("Total: 2")
        provider.script(runs("counter.setCount(counter.count + 2)"))
        take_turn(page, approvals=1)
        expect(page.locator("output")).to_have_text("Total: 4")
    assert len(sockets) == 1
