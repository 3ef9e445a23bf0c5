"""Plants each mistake after a good edit in the same call, and sees what is said and what stays."""

from collections.abc import Callable

from playwright.sync_api import Page

from .servers import Answer

Script = Callable[[str], Answer]
"""Runs the body of an async function, with a MapLibre `map` in scope."""

SET_UP = """if (map.getLayer("dots")) map.removeLayer("dots");
if (map.getLayer("new")) map.removeLayer("new");
const point = (coordinates) =>
  ({type: "Feature", properties: {size: 5, kind: "a"}, geometry: {type: "Point", coordinates}});
if (!map.getSource("s")) map.addSource("s", {type: "geojson", data: point([0, 20])});
await map.getSource("s").setData(point([0, 20]));
map.addLayer({id: "dots", type: "circle", source: "s"}); return 1"""
FIRST_EDIT = 'map.setPaintProperty("dots", "circle-color", "red");'
# Put together in the page, since one peer repeats the code in its answer.
IS_CLEAN = 'return "paint " + map.getPaintProperty("dots", "circle-color")'
ADD = 'map.addLayer({{id: "new", type: "circle", source: "s", {}}})'.format
FILL = 'map.getSource("s").setData({{type: "Point", coordinates: {}}})'.format

MISTAKES = {
    "refused": [
        "null.x",
        'map.setPaintProperty("dots", "circle-color", "greenish")',
        'map.setPaintProperty("dots", "circle-size", 3)',
        'map.moveLayer("dot")',
        ADD('"circle-color": "red"'),
    ],
    "silent": [
        ADD('filter: ["has", "sise"]'),
        ADD('filter: ["==", ["get", "size"], "5"]'),
        ADD('paint: {"circle-radius": ["get", "kind"]}'),
        FILL("[45, 120]"),
        FILL("[NaN, 1]"),
    ],
}

_PLAIN = """async (code) => {
  await drawn;
  try {
    return [String(await new Function(`return (async () => {${code}})()`)()), false];
  } catch (error) {
    return [String(error), true];
  }
}"""


def plain_runner(page: Page) -> Script:
    return lambda code: Answer(*page.evaluate(_PLAIN, code))


def plant(name: str, script: Script) -> None:
    for kind, codes in MISTAKES.items():
        reported = clean = 0
        for code in codes:
            assert not (answer := script(SET_UP)).failed, answer
            answer = script(f"{FIRST_EDIT} {code}; return 1")
            reported += answer.failed or "problems" in answer.text or "rror" in answer.text
            clean += "paint undefined" in script(IS_CLEAN).text
        print(f"{len(codes)} {kind} mistakes, {name}: {reported} reported, {clean} rolled back")
