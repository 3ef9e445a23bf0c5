"""`mapKit` on a map that an app made itself, with its own style and its own copy of MapLibre."""

import pytest
from fastapi import FastAPI, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from playwright.sync_api import expect

from tabwire import Bridge
from tests.support.apps import Tab, served
from tests.support.processes import ROOT
from tests.support.studio import count, picture

STYLE = {
    "version": 8,
    "sources": {"park": {"type": "geojson", "data": "/park.json"}},
    "layers": [
        {"id": "paper", "type": "background", "paint": {"background-color": "#ffeedd"}},
        {"id": "park", "type": "fill", "source": "park", "paint": {"fill-color": "#00ff00"}},
    ],
}
PARK = {"type": "Polygon", "coordinates": [[[-20, 30], [-5, 30], [-5, 60], [-20, 60], [-20, 30]]]}
PAGE = """<!doctype html><html lang="en"><link rel="stylesheet" href="/own/maplibre-gl.css">
<script type="importmap">{"imports": {"maplibre-gl": "/own/maplibre-gl.mjs"}}</script>
<div id="map" style="width: 700px; height: 450px"></div>
<script type="module">
  import { Map } from "maplibre-gl";
  import { connect } from "/agent/tabwire.js";
  import { mapKit } from "/agent/maps.js";
  const transformRequest = (url) => (url.endsWith("park.json") ? { url: `${url}?key=ours` } : null);
  const map = new Map({ container: "map", style: "/style.json", transformRequest });
  const kit = mapKit(map);
  Object.assign(window, { MapLibre: Map, mapKit, map, kit, session: connect({ expose: kit }) });
</script>"""
DRAW = """const rates = datasets.add("rates", [
  {country: "France", rate: 1}, {country: "Germany", rate: 5}, {country: "Spain", rate: 9}]);
await geo.draw(rates, {color: "rate", title: "Rate of things"});"""


@pytest.fixture(scope="module")
def site(browser):
    app = FastAPI()
    app.mount("/agent", Bridge())
    app.mount("/own", StaticFiles(directory=ROOT / "node_modules/maplibre-gl/dist"))
    app.get("/")(lambda: HTMLResponse(PAGE))
    app.get("/style.json")(lambda: STYLE)
    app.get("/park.json")(lambda key="": PARK if key == "ours" else Response(status_code=403))
    with served(app) as (url, _):
        yield url


def green(image):
    return count(picture(image), lambda *color: color == (0, 255, 0))


def test_it_draws_over_the_apps_style_and_takes_that_back(page, site):
    tab = Tab(page, site)
    failed = tab.run(f"{DRAW} throw new Error('no')")
    assert (failed["rolledBack"], failed["leftovers"]) == (True, [])
    drawn = tab.run(DRAW)
    assert (drawn["error"], drawn["problems"]) == (None, [])
    expect(page.locator(".tabwire-overlay")).to_contain_text("Rate of things")
    assert green(page.screenshot()) > 1000
    tab.js("void map.setFeatureState({source: 'park', id: 1}, {isOpen: true})")
    tab.js("void kit.datasets.object.add('ours', [{lon: 1, lat: 2}])")
    assert tab.js("session.undo()") == {"leftovers": []}
    assert tab.js("kit.datasets.object.list().map(({id}) => id)") == ["ours"]
    assert tab.js("map.getFeatureState({source: 'park', id: 1})") == {"isOpen": True}
    assert tab.js("map.getLayersOrder()") == ["paper", "park"]
    expect(page.locator(".tabwire-overlay")).not_to_contain_text("Rate of things")


@pytest.mark.slow
def test_hand_edits_tooltips_and_each_export(page, site):
    tab = Tab(page, site)
    tab.run(DRAW)
    spot = tab.js("map.project([2.5, 47])")
    page.mouse.move(spot["x"], spot["y"], steps=3)
    expect(page.locator(".tabwire-tooltip")).to_contain_text("France")

    grip = page.get_by_role("button", name="Move legend")
    before = grip.get_attribute("style")
    grip.press("ArrowUp")
    expect(grip).not_to_have_attribute("style", before)

    def export(kind, **options):
        code = "async (it) => [...await (await kit.export(...it)).bytes()]"
        return bytes(page.evaluate(code, [kind, options]))

    # This is drawn by a second map, which needs the app's key too.
    assert green(export("png", width=900, height=400)) > 1000
    assert b"Rate of things" in export("svg")
    assert export("style").startswith(b"PK")
    assert tab.js("kit.export('html').then((file) => file.text())").startswith("<!doctype html>")
    assert "one of: png, svg" in tab.js("kit.export('jpeg').catch(String)")


@pytest.mark.slow
def test_a_page_has_one_kit_at_a_time(page, site):
    tab = Tab(page, site)
    assert tab.js("mapKit(map) === kit")
    assert "export" not in tab.js("Object.keys(kit)")
    second = "mapKit(new MapLibre({container: document.createElement('div')}))"
    assert "Remove the other map" in tab.js(f"(async () => {second})().catch(String)")
    assert "geo" in tab.js(f"map.remove(), Object.keys({second})")
