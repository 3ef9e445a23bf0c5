"""What dragging a colour costs beside a bare `setPaintProperty`, each up to the drawn frame.

Run it with: .venv/bin/python -m bench.editor

It needs the 105-layer OSM Liberty style and its tiles, in ../shared/data.
"""

import json
import sys
from statistics import median, quantiles

from playwright.sync_api import Frame

from tabwire.commands.site import build_site
from tests.support.editor import PUBLISHED, published_style, select, steps
from tests.support.server import Server
from tests.support.sites import Site
from tests.support.studio import Studio

from .browser import chromium

PAIRS = 40
LAYER = "background"
VIEWS = {
    "Paris at zoom 16": ("openmaptiles-paris-z14", {"center": [2.351, 48.879], "zoom": 16}),
    "The world at zoom 1": ("openmaptiles-world-z0-1", {"center": [0, 30], "zoom": 1}),
}

# The two frames may be in two processes, so times are taken from the epoch.
NOW = "performance.timeOrigin + performance.now()"

# Resolves when a frame with another colour has been drawn. Reading a pixel waits for the GPU.
EXPECT_FRAME = f"""() => {{
  const color = () => map.getPaintProperty("{LAYER}", "background-color");
  const before = color();
  window.drawn = new Promise((resolve) => {{
    const listening = map.on("render", () => {{
      if (color() === before) return;
      const gl = map.getCanvas().getContext("webgl2");
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
      listening.unsubscribe();
      resolve({NOW});
    }});
  }});
}}"""

# MapLibre's own method, without the adapter's wrapper. Its clock starts at a frame, so that it
# is not charged for what is left of the one before.
BARE = f"""(color) => new Promise(requestAnimationFrame).then(() => {{
  const start = {NOW};
  Object.getPrototypeOf(map).setPaintProperty.call(map, "{LAYER}", "background-color", color);
  return start;
}})"""

NOTE_MOVES = f"addEventListener('pointermove', () => {{ window.movedAt = {NOW} }}, true)"


def frame_drawn(studio: Studio, stage: Frame) -> float:
    at: float = stage.evaluate("drawn")
    studio.shell("core.call('settle')")
    return at


def measure(studio: Studio) -> list[tuple[float, float]]:
    """Pairs of one move of a real drag and one bare call, taken in turn, in milliseconds."""
    page, stage = studio.page, studio.page.frames[1]
    pad = page.get_by_role("slider", name="Saturation and brightness")
    pad.hover()
    box = pad.bounding_box()
    assert box
    pairs = []
    with steps(studio, 1):
        page.mouse.down()
        studio.shell("core.call('settle')")
        for index in range(PAIRS):
            stage.evaluate(EXPECT_FRAME)
            page.mouse.move(box["x"] + 20 + 5 * index, box["y"] + 20)
            dragged = frame_drawn(studio, stage) - page.evaluate("movedAt")
            stage.evaluate(EXPECT_FRAME)
            start = stage.evaluate(BARE, f"rgb(0, {index}, 200)")
            pairs.append((dragged, frame_drawn(studio, stage) - start))
        page.mouse.up()
    return pairs


def main() -> None:
    if not PUBLISHED.is_dir():
        sys.exit("This needs the published styles and tiles in ../shared/data.")
    server, site = Server(build_site()), Site()
    site.folders["/data/"] = PUBLISHED
    with chromium() as browser:
        for name, (tiles, view) in VIEWS.items():
            studio = Studio(browser.new_page(viewport={"width": 1200, "height": 800}), server)
            studio.shell("session.hosts.allow(argument)", site.host)
            # With a transition, each change would be followed by 300 ms of further frames.
            still = {"transition": {"duration": 0}}
            style = published_style("osm-liberty", site.url, tiles) | view | still
            studio.open("style.json", json.dumps(style))
            studio.value("globalThis.map = map")
            studio.page.evaluate(NOTE_MOVES)
            select(studio, LAYER).get_by_role("button", name="Pick background-color").click()
            pairs = measure(studio)
            dragged, bare = (median(column) for column in zip(*pairs, strict=True))
            low, _, high = quantiles(one / other for one, other in pairs)
            print(
                f"{name}, {len(style['layers'])} layers: {dragged:.0f} ms beside {bare:.0f} ms: "
                f"{dragged / bare:.2f} times (middle half {low:.2f} to {high:.2f}), one undo step"
            )
            studio.page.close()
    site.close()
    server.stop()


if __name__ == "__main__":
    main()
