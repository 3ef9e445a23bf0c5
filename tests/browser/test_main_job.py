"""A person's path through the studio, with a scripted provider behind the real SDK."""

import random
import re
import threading

import pytest
from playwright.sync_api import expect

from tabwire.browser.program import find_browser
from tests.support.provider import runs, says, thinks
from tests.support.studio import Studio, count

SITES = "name,lon,lat,value\nA,-100,40,1\nB,10,50,5\nC,20,0,9\nD,100,30,3\n"

GREEN_SQUARES = """
const ds = datasets.get("sites");
const points = datasets.csv.toGeoJSON(ds, {type: "Point", coordinates: ["lon", "lat"]});
for (const feature of points.features) {
  const [x, y] = feature.geometry.coordinates;
  const ring = [[-5, -5], [5, -5], [5, 5], [-5, 5], [-5, -5]].map(([dx, dy]) => [x + dx, y + dy]);
  feature.geometry = {type: "Polygon", coordinates: [ring]};
}
const next = map.getStyle();
next.layers = next.layers.filter((layer) => layer.type === "fill");
next.sources.squares = {type: "geojson", data: points};
next.layers.push({id: "squares", type: "fill", source: "squares", paint: {
  "fill-color": ["interpolate", ["linear"], ["get", "value"], 1, "#00c000", 9, "#004000"]}});
map.setStyle(next);
return points.features.length;
"""

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def stored(page, place):
    return page.evaluate(f"JSON.stringify({{...{place}}})")


def test_key_csv_prompt_streamed_code_and_green_pixels(context, server, provider):
    provider.key = "sk-person"
    gate = threading.Event()
    reply = thinks("Squares need polygons.") + runs(GREEN_SQUARES)
    provider.script(reply.held(gate, after=20), says("Drew **four** squares."))
    studio = Studio(context.new_page(), server)
    page, chat = studio.page, studio.chat
    assert count(studio.pixels(), lambda r, g, b: r == b == 0 and g > 50) == 0

    chat.get_by_role("button", name="Settings").click()
    chat.get_by_label("API key").fill("sk-person")
    chat.get_by_role("button", name="Save").click()
    page.evaluate(DROP, ["sites.csv", SITES])
    chat.get_by_role("button", name=re.compile("green squares, darker where value")).click()

    expect(chat.locator(".run")).to_contain_text("Writing code")
    expect(chat.locator(".run code")).to_contain_text('datasets.get("sites")')
    expect(chat.locator(".run code")).not_to_contain_text("setStyle")
    gate.set()
    expect(chat.locator(".prose strong")).to_have_text("four")
    expect(chat.locator(".run .changes")).to_contain_text('layer "squares" added')
    expect(chat.locator(".run .value")).to_have_text("4")
    expect(chat.locator(".run .time")).to_contain_text("ms")
    expect(chat.locator(".usage")).to_have_text("200 tokens in (120 cached), 40 out")
    pixels = studio.pixels()
    for shade in (0xC0, 0x40):
        assert count(pixels, lambda *color, shade=shade: color == (0, shade, 0)) > 50

    first, second = provider.requests
    assert first.body["instructions"] == second.body["instructions"]
    assert len(first.body["instructions"].encode()) + len(str(first.body["tools"])) < 10_000
    assert "sites" in first.state and "city-labels" in first.state
    assert "squares" in second.state and "city-labels" not in second.state
    assert "sk-person" in stored(page, "sessionStorage")
    assert "sk-person" not in stored(page, "localStorage")
    assert studio.errors == []


def test_only_the_ten_names_that_code_returned_reach_the_provider(fresh, provider):
    values = random.Random(1).sample(range(10**6), 10_000)
    rows = [f"place-{i:05},{i % 300 - 150},{i % 120 - 60},{v}" for i, v in enumerate(values)]
    fresh.open("big.csv", "\n".join(["name,lon,lat,size", *rows]))
    top_ten = """
    const {rows} = datasets.get("big").data;
    map.addSource("big", datasets.get("big").source());
    map.addLayer({id: "big", type: "circle", source: "big", "source-layer": "data",
      filter: ["in", ["get", "name"], ["literal", rows.slice(0, 50).map((row) => row[0])]],
      paint: {"circle-color": ["to-color", ["get", "name"]]}});
    return rows.sort((a, b) => b[3] - a[3]).slice(0, 10).map((row) => row[0]);"""
    refilter = 'map.setFilter("big", ["==", "name", datasets.get("big").column("name")[7]])'
    provider.script(runs(top_ten), runs(refilter), says("Done."))
    fresh.say("the ten largest of these")
    expect(fresh.chat.get_by_text("Done.")).to_be_visible()

    largest = sorted(range(10_000), key=lambda i: -values[i])[:10]
    sent = set(re.findall(r"place-\d+", "".join(r.text for r in provider.requests)))
    assert sent == {f"place-{i:05}" for i in largest}


def test_bad_input_gets_a_plain_message_and_loses_nothing(context, serve, provider):
    provider.key = "sk-right"
    studio = Studio(context.new_page(), serve())
    chat = studio.chat
    studio.value('map.setPaintProperty("water", "fill-color", "red")')
    studio.pick("photo.csv", b"\x89PNG\r\n\x1a\n" + bytes(200))
    expect(studio.page.locator(".notice.error")).to_contain_text("Could not read photo.csv")

    chat.get_by_role("button", name="Settings").click()
    chat.get_by_label("API key").fill("sk-wrong-and-secret")
    chat.get_by_role("button", name="Test the connection").click()
    expect(chat.locator(".sheet .error")).to_contain_text("key")
    chat.get_by_role("button", name="Save").click()
    studio.say("make it blue")
    expect(chat.get_by_role("alert")).to_contain_text("key")
    expect(chat).not_to_contain_text("sk-wrong-and-secret")
    expect(chat.locator(".prompt")).to_have_text("make it blue")

    markup = "<img src=x onerror=alert(1)> ![a](http://127.0.0.1:9/x) [b](javascript:alert(1))"
    provider.script(says(markup))
    chat.get_by_role("button", name="Open settings").click()
    chat.get_by_label("API key").fill("sk-right")
    chat.get_by_label("Remember the key").check()
    chat.get_by_role("button", name="Save").click()
    chat.get_by_role("button", name="Try again").click()
    expect(chat.locator(".prose")).to_have_text("<img src=x onerror=alert(1)> a b")
    expect(chat.locator(".prose img, .prose [href]")).to_have_count(0)
    assert "sk-right" in stored(studio.page, "localStorage")
    assert studio.value('map.getPaintProperty("water", "fill-color")') == "red"


def test_a_prompt_waits_in_its_box_for_a_missing_key(context, serve):
    studio = Studio(context.new_page(), serve(base_url="https://api.openai.com/v1"))
    expect(studio.chat.get_by_role("button", name="Add your API key")).to_be_visible()
    studio.say("make it blue")
    expect(studio.chat.get_by_label("API key")).to_be_focused()
    expect(studio.chat.get_by_role("textbox", name="Message")).to_have_value("make it blue")


@pytest.mark.slow
def test_each_sample_is_one_click_away(studio):
    samples = studio.page.locator(".samples button").all()
    assert len(samples) >= 3
    for number, sample in enumerate(samples, 1):
        sample.click()
        expect(studio.page.locator(".dataset")).to_have_count(number)
    opened = "datasets.list().filter((ds) => !ds.id.includes('~'))"
    assert min(studio.value(f"{opened}.map((ds) => ds.length)")) > 1000


def test_the_basemap_is_small_and_draws_every_layer_with_credits(studio):
    assert studio.value("JSON.stringify(map.getStyle()).length") < 30_000
    studio.value("map.jumpTo({center: [-85, 43], zoom: 3.5})")
    drawn = studio.value("[...new Set(map.queryRenderedFeatures().map((f) => f.layer.id))]")
    assert set(drawn) == {layer["id"] for layer in studio.style()["layers"]}
    studio.page.frame_locator("iframe").get_by_text("GeoNames").click()
    expect(studio.page.locator(".notice")).to_contain_text("https://www.geonames.org/")


def test_without_webgl_the_page_says_why(browser, server):
    kind = browser.browser_type
    program = find_browser(kind.executable_path)
    with kind.launch(executable_path=program, args=["--disable-3d-apis"]) as blind:
        page = blind.new_page()
        page.goto(server.url)
        expect(page.get_by_role("alert")).to_contain_text("WebGL 2 is missing or turned off")
