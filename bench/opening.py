"""From navigation to the first drawn map: the studio, and a bare page with the same style.

Run it with: .venv/bin/python -m bench.opening
"""

import json
from statistics import median

from tabwire.commands.site import build_site
from tests.support.server import Server
from tests.support.sites import Site

from .browser import chromium

ROUNDS = 7

STUDIO = """async () => {
  await studio.ready;
  const {width, height} = document.querySelector("iframe").getBoundingClientRect();
  const {style, camera: {center, zoom}} = studio.core.map;
  return [performance.now(), {...style, center, zoom}, [width, height]];
}"""


def main() -> None:
    server, site = Server(build_site()), Site()
    pairs = []
    with chromium() as browser:
        for _ in range(ROUNDS):
            with browser.new_page() as page:
                page.goto(server.url)
                ours, style, size = page.evaluate(STUDIO)
            text = json.dumps(style).replace("tabwire://", f"{server.url}/assets/")
            site.files["/style.json"] = text.encode()
            width, height = map(round, size)
            with browser.new_page(viewport={"width": width, "height": height}) as page:
                page.goto(f"{site.url}/stock.html?style=/style.json")
                pairs.append((ours, page.evaluate("drawn.then(() => performance.now())")))
    ours, bare = (median(column) for column in zip(*pairs, strict=True))
    print(f"The studio: {ours:.0f} ms beside {bare:.0f} ms: {ours / bare:.2f} times")
    site.close()
    server.stop()


if __name__ == "__main__":
    main()
