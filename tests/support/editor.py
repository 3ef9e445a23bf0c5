"""The style editor as the tests drive it, and tiles and styles to open in it."""

import base64
import json
import struct
from contextlib import contextmanager

from tests.support.sites import ROOT
from tests.support.studio import count

PUBLISHED = ROOT.parent / "shared/data"

HISTORY = "studio.core.session.history"


def show(studio, name):
    # Opening a style turns to its troubles once the stage has listed them. This comes after that.
    studio.shell("core.call('troubles')")
    tab = studio.page.get_by_role("navigation").get_by_role("button", name=name)
    if tab.get_attribute("aria-pressed") != "true":
        tab.click()
    return studio.page.locator("aside.panel")


def select(studio, layer):
    panel = show(studio, "Layers")
    panel.get_by_role("listbox").get_by_role("option", name=layer, exact=True).click()
    return panel


def layer(studio, name):
    return next(one for one in studio.style()["layers"] if one["id"] == name)


def order(studio):
    return [one["id"] for one in studio.style()["layers"]]


@contextmanager
def steps(studio, number=1):
    """Waits until what is done inside has made that many steps of the history, and no more."""
    wanted = studio.page.evaluate(f"{HISTORY}.position") + number
    yield
    studio.page.wait_for_function(f"wanted => {HISTORY}.position >= wanted", arg=wanted)
    studio.shell("session.hold(async () => {})")
    assert studio.page.evaluate(f"{HISTORY}.position") == wanted


def enter(studio, field, text):
    with steps(studio):
        field.fill(text)
        field.press("Enter")


def button(panel, name):
    return panel.get_by_role("button", name=name, exact=True)


def options(panel):
    return panel.get_by_role("listbox").get_by_role("option")


def retype(studio, editor, text):
    editor.click()
    studio.page.keyboard.press("Control+A")
    studio.page.keyboard.insert_text(text)


def style_over(address, **more):
    park = {"id": "park", "type": "fill", "source": "s", "source-layer": "parks"}
    return {
        "version": 8,
        "transition": {"duration": 0},
        "sources": {"s": {"type": "vector", "url": address}},
        "layers": [{**park, "paint": {"fill-color": "#00ff00"}}],
        **more,
    }


def is_green(studio):
    image = studio.pixels()
    return count(image, lambda *color: color == (0, 255, 0)) > image.width * image.height / 2


def saved(studio):
    files = studio.page.evaluate("studio.style('style.json')")
    return json.loads(
        base64.b64decode(next(f for f in files if f["path"] == "style.json")["base64"])
    )


def open_text(studio, text):
    show(studio, "Style").get_by_role("button", name="Address or text").click()
    dialog = studio.page.get_by_role("dialog")
    dialog.get_by_role("textbox").fill(text)
    dialog.get_by_role("button", name="Open", exact=True).click()


def troubles(studio):
    return "\n".join(one["message"] for one in studio.shell("core.call('troubles')"))


def _varints(*numbers):
    out = bytearray()
    for number in numbers:
        while number > 127:
            out.append(number & 127 | 128)
            number >>= 7
        out.append(number)
    return bytes(out)


def _field(number, body):
    return _varints(number << 3 | 2, len(body)) + body


def pmtiles(*layers):
    """An archive of one tile, in which each of these source layers covers the world."""
    square = _varints(9, 0, 0, 26, 8192, 0, 0, 8192, 8191, 0, 15)
    feature = _varints(3 << 3, 3) + _field(4, square)
    tile = b"".join(
        _field(3, _varints(15 << 3, 2) + _field(1, name.encode()) + _field(2, feature))
        for name in layers
    )
    directory = _varints(1, 0, 1, len(tile), 1)
    listed = [{"id": name, "fields": {"kind": "String"}} for name in layers]
    metadata = json.dumps({"vector_layers": listed}).encode()
    tiles_at = 127 + len(directory) + len(metadata)
    places = (127, len(directory), 127 + len(directory), len(metadata), 0, 0, tiles_at, len(tile))
    world = (-1_800_000_000, -850_000_000, 1_800_000_000, 850_000_000)
    header = struct.pack(
        "<7sB11Q6B4iB2i", b"PMTiles", 3, *places, 1, 1, 1, 1, 1, 1, 1, 0, 0, *world, 0, 0, 0
    )
    return header + directory + metadata + tile


def published_style(name, host, tiles):
    """A published style, with its addresses moved to `host`, and `tiles` as its vector source."""
    text = (PUBLISHED / f"styles/{name}.json").read_text()
    style = json.loads(text)
    style["sprite"] = f"{host}/data/styles/sprites/osm-liberty"
    style["glyphs"] = host + "/fonts/{fontstack}/{range}.pbf"
    for source in style["sources"].values():
        if source["type"] == "vector":
            source["url"] = f"pmtiles://{host}/data/tiles/{tiles}.pmtiles"
        else:
            source["tiles"] = [host + "/relief/{z}/{x}/{y}.png"]
    return style
