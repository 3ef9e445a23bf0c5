"""A drawing editor whose objects live in a sandboxed frame. Run it with `make drawing`."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from tabwire import Bridge, isolation_headers

DIST = Path(__file__).with_name("dist")

bridge = Bridge(instructions="You help people draw on this canvas.")

app = FastAPI()
app.mount("/tabwire", bridge)
# The frame's origin is opaque, so to it even the app's own scripts are cross-origin.
app.mount("/assets", CORSMiddleware(StaticFiles(directory=DIST / "assets"), allow_origins=["*"]))


@app.get("/")
def shell(request: Request) -> FileResponse:
    policy = f"frame-src {request.base_url}stage.html; img-src 'self' data:"
    return FileResponse(DIST / "index.html", headers={"Content-Security-Policy": policy})


@app.get("/stage.html")
def stage(request: Request) -> FileResponse:
    headers = isolation_headers(f"{request.base_url}assets/", f"{request.base_url}tabwire/")
    return FileResponse(DIST / "stage.html", headers=headers)
