"""Drawing tables, and questions about them. All the figures are made up."""

import random
from itertools import pairwise

from .task import Seen, Task

STORES = {
    "Denver": ((-105.0, 39.7), 120, "outlet"),
    "Brasilia": ((-47.9, -15.8), 950, "flagship"),
    "Madrid": ((-3.7, 40.4), 400, "outlet"),
    "Nairobi": ((36.8, -1.3), 40, "kiosk"),
    "Novosibirsk": ((82.9, 55.0), 700, "flagship"),
    "Alice Springs": ((133.9, -23.7), 260, "kiosk"),
}
BY_REVENUE = [place for place, _, _ in sorted(STORES.values(), key=lambda store: store[1])]
LOWEST, HIGHEST = BY_REVENUE[0], BY_REVENUE[-1]
_ROWS = [f"{name},{x},{y},{revenue},{kind}" for name, ((x, y), revenue, kind) in STORES.items()]
STORES_CSV = {"stores.csv": "\n".join(["city,lon,lat,revenue,kind", *_ROWS])}

DENSE, SPARSE = (20.0, 10.0), (-100.0, 45.0)
_chance = random.Random(1)
_EVENTS = [
    (f"e{number}", _chance.gauss(x, 4), _chance.gauss(y, 4), 1000 + number * 7 % 2203)
    for number, (x, y) in enumerate([DENSE] * 2000 + [SPARSE] * 25)
]
EVENTS_CSV = {
    "events.csv": "id,lon,lat,cost\n" + "\n".join("{},{:.3f},{:.3f},{}".format(*e) for e in _EVENTS)
}
_COSTLIEST = [event[0] for event in sorted(_EVENTS, key=lambda event: -event[3])[:3]]

SCORES_CSV = {
    "scores.csv": "land;score\nBrasilien;9,5\nAustralien;1,2\nKanada;5,0\nChina;7,1\nAlgerien;3,3"
}
STATES_CSV = {"sales.csv": "state,units\nTX,90\nMT,5\nCO,40\nOH,60\nNV,20"}
TRIPS_CSV = {
    "trips.csv": "from,to,riders\nMadrid,Nairobi,900\nDenver,Brasilia,100",
    **STORES_CSV,
}
USA = (-97.0, 39.0, 2.5)

DRAW = """const ds = {ds}; map.addSource("s", ds.source());
map.addLayer({{id: "marks", type: "{type}", source: "s", "source-layer": "data", {rest}}});"""


def draw(ds: str, kind: str, rest: str) -> str:
    return DRAW.format(ds=ds, type=kind, rest=rest)


def dots(color: str, radius: str = "6", more: str = "") -> str:
    paint = f'paint: {{"circle-color": {color}, "circle-radius": {radius}}}, {more}'
    return draw('datasets.get("stores")', "circle", paint)


def shaded(ds: str, column: str, options: str) -> str:
    return draw(ds, "fill", f'paint: {{"fill-color": geo.colors(ds, "{column}", {options})}}')


def sized(seen: Seen) -> bool:
    sizes = [spot.marked for spot in seen.at(*BY_REVENUE)]
    return 0 < sizes[0] < sizes[-1] / 2 and all(a <= b + 3 for a, b in pairwise(sizes))


def green_by_value(seen: Seen) -> bool:
    spots = seen.at(*BY_REVENUE)
    return (
        all(s.marked for s in spots)
        and spots[-1].hue == "green"
        and spots[-1].light < spots[0].light - 0.15
    )


def by_kind(seen: Seen) -> bool:
    outlet, flagship, outlet_2, kiosk = seen.at(*[place for place, _, _ in STORES.values()][:4])
    apart = outlet.differs(flagship) and outlet.differs(kiosk) and kiosk.differs(flagship)
    return apart and not outlet.differs(outlet_2)


def marks(seen: Seen) -> list[bool]:
    return [spot.marked > 0 for spot in seen.at(*BY_REVENUE)]


def binned(seen: Seen, corners: int) -> bool:
    look = seen.look(DENSE, SPARSE)
    dense, sparse = look.spots
    return corners in look.shapes and sparse.marked > 0 and dense.differs(sparse)


def world_shaded(seen: Seen) -> bool:
    high, low, none = seen.at((-52, -10), (134, -25), (100, 62))
    return (
        high.marked > 500
        and low.marked > 500
        and high.light < low.light - 0.15
        and high.differs(none)
    )


def states_shaded(seen: Seen) -> bool:
    texas, montana = seen.at((-99, 31.5), (-109.5, 47), view=USA)
    return texas.hue == "blue" and montana.marked > 500 and texas.light < montana.light - 0.15


def flows(seen: Seen) -> bool:
    busy, quiet, none = seen.at((19, 20.5), (-73, 13), (100, 0))
    return busy.marked > quiet.marked * 1.2 > 0 and not none.marked


def heat(seen: Seen) -> bool:
    dense, sparse = seen.at(DENSE, SPARSE)
    is_heat = seen.js("map.getStyle().layers.some(({type}) => type === 'heatmap')")
    return is_heat and dense.marked > 500 and sparse.marked > 0


def names_only(seen: Seen, wanted: list[str], among: list[str]) -> bool:
    return [name for name in among if f'"{name}"' in seen.returned] == sorted(
        wanted, key=among.index
    )


REVENUE = '["get", "revenue"]'
RAMP = f'["interpolate", ["linear"], {REVENUE}, 0, "{{}}", 1000, "{{}}"]'.format
BINS = 'geo.bin(datasets.get("events"), {{shape: "{}"}})'.format
JOINED = 'await datasets.get("{}").join("{}")'.format
ARCS = """await (await datasets.get("trips")
  .join(datasets.get("stores"), {on: "from", prefix: "a_"}))
  .join(datasets.get("stores"), {on: "to", prefix: "b_"})"""
LABEL = 'layout: {{"text-field": ["get", "{}"], "text-allow-overlap": true}}'.format
TOP = 'datasets.get("events").objects().sort((a, b) => {}).slice(0, 3).map((e) => e.id)'.format

TASKS = [
    Task(
        "dots",
        ["put these on the map as red dots"],
        lambda seen: {s.hue for s in seen.at(*BY_REVENUE)} == {"red"},
        dots('"red"'),
        dots('"blue"'),
        STORES_CSV,
    ),
    Task(
        "bubbles",
        ["bubble map, bigger = more revenue"],
        sized,
        dots('"teal"', f'["/", ["sqrt", {REVENUE}], 2]'),
        dots('"teal"'),
        STORES_CSV,
    ),
    Task(
        "greens",
        ["show the stores in green, darker where the revenue is higher"],
        green_by_value,
        dots(RAMP("#cfc", "#040")),
        dots(RAMP("#040", "#cfc")),
        STORES_CSV,
    ),
    Task(
        "kinds",
        ["раскрась магазины по типу"],
        by_kind,
        dots('geo.colors(ds, "kind", {method: "categories"})'),
        dots(RAMP("blue", "red")),
        STORES_CSV,
    ),
    Task(
        "filter",
        ["only the stores making over 500"],
        lambda seen: marks(seen) == [False] * 4 + [True] * 2,
        dots('"red"', more=f'filter: [">", {REVENUE}, 500]'),
        dots('"red"', more=f'filter: ["<", {REVENUE}, 500]'),
        STORES_CSV,
    ),
    Task(
        "label",
        ["label each store with its city"],
        lambda seen: all(
            any(name in text for text in seen.look().labels)
            for name in ("Alice Springs", "Novosibirsk")
        ),
        draw('datasets.get("stores")', "symbol", LABEL("city")),
        draw('datasets.get("stores")', "symbol", LABEL("kind")),
        STORES_CSV,
    ),
    Task(
        "restyle",
        ["draw the stores", "twice as big, and purple"],
        lambda seen: all(s.hue == "purple" and s.marked > 110 for s in seen.at(LOWEST, HIGHEST)),
        dots('"purple"', "10"),
        dots('"purple"', "3"),
        STORES_CSV,
    ),
    Task(
        "remove",
        ["take the dots off again"],
        lambda seen: not any(marks(seen)) and "land" in seen.look().drawn,
        "map.removeLayer('marks')",
        "map.setPaintProperty('marks', 'circle-color', 'white')",
        STORES_CSV,
        set_up=dots('"red"'),
    ),
    Task(
        "mend-filter",
        ["my stores layer shows nothing, should be the flagships"],
        lambda seen: marks(seen) == [False] * 4 + [True] * 2,
        "map.setFilter('marks', ['==', ['get', 'kind'], 'flagship'])",
        "map.setFilter('marks', null)",
        STORES_CSV,
        set_up=dots('"red"', more='filter: ["==", ["get", "Kind"], "Flagship"]'),
    ),
    Task(
        "squares",
        ["draw these as green squares, darker where there are more of them"],
        lambda seen: binned(seen, 4) and seen.at(DENSE)[0].hue == "green",
        shaded(BINS("square"), "count", '{ramp: "greens"}'),
        shaded(BINS("hexagon"), "count", '{ramp: "reds"}'),
        EVENTS_CSV,
    ),
    Task(
        "hexagons",
        ["trop de points, regroupe-les en hexagones"],
        lambda seen: binned(seen, 6),
        shaded(BINS("hexagon"), "count", "{}"),
        draw(BINS("hexagon"), "fill", ""),
        EVENTS_CSV,
    ),
    Task(
        "heat",
        ["heatmap"],
        heat,
        draw('datasets.get("events")', "heatmap", ""),
        draw('datasets.get("events")', "circle", ""),
        EVENTS_CSV,
    ),
    Task(
        "countries",
        ["Färbe die Länder nach Score ein, je höher desto dunkler"],
        world_shaded,
        shaded(JOINED("scores", "countries"), "score", '{ramp: "reds"}'),
        shaded(JOINED("scores", "countries"), "score", '{ramp: "reds", reverse: true}'),
        SCORES_CSV,
    ),
    Task(
        "states",
        ["choropleth of units by state, blues"],
        states_shaded,
        shaded(JOINED("sales", "us-states"), "units", '{ramp: "blues"}'),
        shaded(JOINED("sales", "us-states"), "units", '{ramp: "reds"}'),
        STATES_CSV,
    ),
    Task(
        "flows",
        ["draw the trips as lines between the store cities, thicker for more riders"],
        flows,
        draw(ARCS, "line", 'paint: {"line-width": ["/", ["get", "riders"], 100]}'),
        draw(ARCS, "line", ""),
        TRIPS_CSV,
    ),
    Task(
        "zoom-to",
        ["take me to our best store"],
        lambda seen: seen.shows(HIGHEST, least_zoom=3),
        f"map.jumpTo({{center: {list(HIGHEST)}, zoom: 8}})",
        f"map.jumpTo({{center: {list(LOWEST)}, zoom: 8}})",
        STORES_CSV,
    ),
    Task(
        "total",
        ["总收入是多少"],
        lambda seen: "2470" in seen.returned,
        'datasets.get("stores").stats("revenue").sum',
        'datasets.get("stores").stats("revenue").max',
        STORES_CSV,
    ),
    Task(
        "top-three",
        ["which 3 events cost the most? just the ids"],
        lambda seen: names_only(seen, _COSTLIEST, [e[0] for e in _EVENTS]),
        TOP("b.cost - a.cost"),
        TOP("a.cost - b.cost"),
        EVENTS_CSV,
    ),
]
