"""A sales dashboard whose data the model edits in the same page. Run it with `make dashboard`."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from tabwire import Bridge

bridge = Bridge(instructions="You help people edit and understand this sales dashboard.")

app = FastAPI()
app.mount("/tabwire", bridge)
app.mount("/", StaticFiles(directory=Path(__file__).with_name("dist"), html=True))
