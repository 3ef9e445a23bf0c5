"""A small map with all that can finish one, for the tests of publishing."""

import json

from PIL import ImageChops

MARKUP = "<img src=x onerror=alert(1)></script>"
PLACES = f"""name,lon,lat,v,day,{MARKUP}!,private
Alpha,-20,45,10,2024-01-01,a,s1
{MARKUP},0,45,20,2024-02-01,b,s2
=1+1,20,45,30,2024-03-01,c,s3
Delta,40,45,,2024-04-01,d,s4
"""
DRAW = """map.jumpTo({center: [10, 40], zoom: 1.5});
map.addSource("places", datasets.get("places").source());
map.addLayer({id: "dots", type: "circle", source: "places", "source-layer": "data", paint: {
  "circle-radius": 14,
  "circle-color": ["case", ["has", "v"],
    ["step", ["get", "v"], "#ff0000", 15, "#00a000", 25, "#0000ff"], "#777777"]}});
"""
FINISH = f"""const markup = {json.dumps(MARKUP)};
annotations.set("title", {{type: "title", text: markup}});
annotations.set("scale", {{type: "scale"}});
annotations.set("arrow", {{type: "arrow", text: markup, at: [0, 30], from: [20, 10]}});
legend.set("dots", {{title: markup}});
tooltips.set("dots", ["name", markup + "!", "day"]);
"""


def draw_places(studio, finished=False):
    studio.open("places.csv", PLACES)
    studio.value(DRAW + (FINISH if finished else ""))


def stage(studio):
    return studio.page.frame_locator("main iframe")


def on_screen(studio):
    """Where each of the places is."""
    points = studio.value("return [-20, 0, 20, 40].map(lon => ({...map.project([lon, 45])}))")
    return [(round(point["x"]), round(point["y"])) for point in points]


def differing(one, other):
    """The share of pixels that differ by more than the smoothing of an edge would make them."""
    assert one.size == other.size
    red, green, blue = ImageChops.difference(one, other).split()
    most = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    return sum(most.histogram()[32:]) / (one.width * one.height)
