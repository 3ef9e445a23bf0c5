"""An app whose own MapLibre map gets the studio's objects. Run it with `make map`."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from tabwire import Bridge

bridge = Bridge(instructions="You help people map the shops of this bakery chain.")

app = FastAPI()
app.mount("/tabwire", bridge)
app.mount("/", StaticFiles(directory=Path(__file__).with_name("dist"), html=True))
