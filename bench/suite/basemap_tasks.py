"""Restyling the basemap, moving the view and the layers, and mending a style."""

from .task import Seen, Task

SEA, LAND, LAKE = (-35.0, 25.0), (100.0, 62.0), (-87.3, 47.6)
AMERICA, EUROPE = (-88.0, 42.0, 3.2), (10.0, 49.0, 3.5)
SAHARA = (2.0, 26.0)

HIDE = "for (const id of {}) map.setLayoutProperty(id, 'visibility', 'none');".format
PAINT = "map.setPaintProperty('{}', '{}-color', '{}');".format
ZONE = """map.addLayer({id: "zone", type: "fill", paint: {"fill-color": "red"}, source: {
  type: "geojson", data: geo.turf.bboxPolygon([-45, 15, 15, 35])}}, %s);"""


def fills(sea: str, land: str) -> str:
    return PAINT("water", "fill", sea) + PAINT("lakes", "fill", sea) + PAINT("land", "fill", land)


def navy_sea(seen: Seen) -> bool:
    sea, land = seen.at(SEA, LAND)
    return sea.hue == "blue" and sea.light < 0.4 and land.light > 0.8


def night(seen: Seen) -> bool:
    sea, land = seen.at(SEA, LAND)
    return max(sea.light, land.light) < 0.3 and sea.rgb != land.rgb


def parchment(seen: Seen) -> bool:
    (land,) = seen.at(LAND)
    return land.hue in ("orange", "yellow") and land.red - land.blue > 20 and land.light > 0.5


def greyscale(seen: Seen) -> bool:
    sea, land = seen.at(SEA, LAND)
    return sea.hue == land.hue == "grey" and sea.rgb != land.rgb


def draws(seen: Seen, *, kept: set[str], gone: set[str]) -> bool:
    drawn = set(seen.look(view=AMERICA).drawn)
    return kept <= drawn and not gone & drawn


def no_labels(seen: Seen) -> bool:
    look = seen.look(view=EUROPE)
    return not look.labels and "country_borders" in look.drawn


def larger(seen: Seen, source_layer: str, than: float) -> bool:
    return bool(seen.look(view=EUROPE).drawn.get(source_layer, {}).get("size", 0) > than)


def capitals_only(seen: Seen) -> bool:
    labels = seen.look(view=(10, 47, 5)).labels
    return "Vienna" in labels and not {"Milan", "Munich"} & set(labels)


def one_country(seen: Seen) -> bool:
    brazil, argentina = seen.at((-52, -10), (-65, -35))
    return brazil.hue == "orange" and brazil.light < 0.9 and argentina.light > 0.9


def all_water_green(seen: Seen) -> bool:
    return [spot.hue for spot in seen.at(LAKE, (-70, 36), view=AMERICA)] == ["green"] * 2


def followed_up(seen: Seen) -> bool:
    sea, land = seen.at(SEA, LAND)
    return sea.hue == "purple" and land.light < 0.15


COUNTRY = """map.addLayer({id: "one", type: "fill", source: "basemap", "source-layer": "countries",
  filter: %s, paint: {"fill-color": "orange"}}, "country-borders");"""
CITIES = "for (const id of ['city-dots', 'city-labels']) map.setFilter(id, {})".format
LABELS = ["city-labels", "country-labels"]

TASKS = [
    Task(
        "navy",
        ["make the ocean dark blue"],
        navy_sea,
        fills("navy", "#f7f5ef"),
        fills("lightblue", "navy"),
    ),
    Task(
        "night",
        ["can i get a dark mode version of this"],
        night,
        fills("#111", "#333"),
        PAINT("water", "fill", "#111"),
    ),
    Task("no-labels", ["get rid of all the text"], no_labels, HIDE(LABELS), HIDE(LABELS[1:])),
    Task(
        "parchment",
        ["make it look like an old pirate map"],
        parchment,
        fills("#c9b68c", "#ead9b0"),
        fills("#cde", "#dfd"),
    ),
    Task(
        "greyscale",
        ["黑白打印用 把地图改成灰度的"],
        greyscale,
        fills("#ccc", "#fff"),
        PAINT("land", "fill", "#eee"),
    ),
    Task(
        "rivers",
        ["quita los ríos y los límites de los estados, pero deja las fronteras"],
        lambda seen: draws(
            seen, kept={"country_borders", "lakes"}, gone={"rivers", "state_borders"}
        ),
        HIDE(["rivers", "state-borders"]),
        HIDE(["rivers", "state-borders", "country-borders"]),
    ),
    Task(
        "borders",
        ["Ländergrenzen deutlich dicker bitte"],
        lambda seen: larger(seen, "country_borders", than=1.4),
        "map.setPaintProperty('country-borders', 'line-width', 2.5)",
        "map.setPaintProperty('state-borders', 'line-width', 2.5)",
    ),
    Task(
        "big-names",
        ["i can barely read the country names"],
        lambda seen: larger(seen, "country_labels", than=12.2),
        "map.setLayoutProperty('country-labels', 'text-size', 16)",
        "map.setLayoutProperty('city-labels', 'text-size', 16)",
    ),
    Task(
        "capitals",
        ["of the cities, only label capitals"],
        capitals_only,
        CITIES("['get', 'capital']"),
        CITIES("['>', ['get', 'population'], 1e6]"),
    ),
    Task(
        "brazil",
        ["highlight brazil in orange"],
        one_country,
        COUNTRY % "['==', ['get', 'iso3'], 'BRA']",
        COUNTRY % "['has', 'iso3']",
    ),
    Task(
        "japan",
        ["日本全体が見えるようにズームして"],
        lambda seen: seen.shows((141.35, 43.06), (130.4, 33.6), least_zoom=2.5),
        "map.fitBounds(geo.place('Japan').bounds, {animate: false})",
        "map.jumpTo({center: [139.7, 35.7], zoom: 8})",
    ),
    Task(
        "all-water",
        ["all water green pls, lakes too"],
        all_water_green,
        fills("green", "#f7f5ef"),
        PAINT("water", "fill", "green"),
    ),
    Task(
        "globe",
        ["show it as a globe"],
        lambda seen: seen.js("map.getProjection()?.type") in ("globe", "vertical-perspective"),
        "map.setProjection({type: 'globe'})",
        "map.setPitch(60)",
    ),
    Task(
        "raise",
        ["my red zone disappears behind the land, fix that"],
        lambda seen: (
            [spot.hue for spot in seen.at(SAHARA, SEA)] == ["red"] * 2
            and seen.at(LAND)[0].light > 0.9
        ),
        "map.moveLayer('zone')",
        "map.moveLayer('zone', 'water')",
        set_up=ZONE % "'land'",
    ),
    Task(
        "lower",
        ["the zone should only show over the sea, tuck it under the land"],
        lambda seen: [spot.hue == "red" for spot in seen.at(SAHARA, SEA)] == [False, True],
        "map.moveLayer('zone', 'land')",
        "map.moveLayer('zone', 'lakes')",
        set_up=ZONE % "undefined",
    ),
    Task(
        "follow-up",
        ["make the sea pink and the land black", "hmm no, purple for the sea"],
        followed_up,
        fills("purple", "black"),
        fills("purple", "#f7f5ef"),
    ),
    Task(
        "mend-colour",
        ["the continents are gone?? please fix"],
        lambda seen: "land" in seen.look().drawn and seen.at(LAND)[0].differs(seen.at(SEA)[0]),
        PAINT("land", "fill", "beige"),
        PAINT("water", "fill", "beige"),
        style="style.layers[1].paint['fill-color'] = 'sandish'",
    ),
    Task(
        "mend-source",
        ["pourquoi les noms des pays ne s'affichent plus ? répare ça"],
        lambda seen: "Brazil" in seen.look().labels,
        "const s = map.getStyle();"
        "s.layers.at(-1)['source-layer'] = 'country_labels'; map.setStyle(s)",
        "map.setLayoutProperty('country-labels', 'text-size', 20)",
        style="style.layers.at(-1)['source-layer'] = 'country-label'",
    ),
]
