"""Hard tasks: maps for a story, with changes of mind, and what cannot be done."""

from . import hard_files as files
from .task import Seen, Task

GERMANY, USA, TOWN = (10.4, 51.2, 4.2), (-104.0, 39.0, 2.3), (2.3, 47.1, 8.6)
BAVARIA, WESTPHALIA, ANHALT = (11.6, 48.9), (7.7, 51.6), (11.7, 52.0)
TEXAS, MONTANA = (-99.0, 31.5), (-109.5, 47.0)
WORLD = (10.0, 15.0, 0.4)
WARM = {"red", "orange", "pink"}


def by_rate(seen: Seen) -> bool:
    low, middle, high = seen.at(BAVARIA, WESTPHALIA, ANHALT, view=GERMANY)
    return low.marked > 300 and low.light > middle.light >= high.light < low.light - 0.15


def three_greens(seen: Seen) -> bool:
    rows = seen.js("legend.get()[0].rows.filter(({label}) => label !== 'No data').length")
    return rows == 3 and by_rate(seen) and seen.at(ANHALT, view=GERMANY)[0].hue == "green"


def swing(seen: Seen) -> bool:
    up, down = seen.at(TEXAS, MONTANA, view=USA)
    return up.marked > 300 and up.hue == "blue" and down.hue in WARM


def in_2016(seen: Seen) -> bool:
    texas, montana, georgia, nevada = seen.at(TEXAS, MONTANA, (-83.4, 32.7), (-117, 39.5), view=USA)
    return (
        texas.marked > 300 and montana.light < texas.light - 0.2 and nevada.light <= georgia.light
    )


def grave_ones(seen: Seen) -> bool:
    fatal, serious, slight = seen.at(
        files.FATAL, files.SERIOUS, files.SLIGHT, view=(2.3, 47.19, 9.3)
    )
    return fatal.hue == "red" and serious.hue in {"orange", "yellow"} and not slight.marked


def annotations(seen: Seen) -> dict[str, str]:
    return dict(seen.js("annotations.list().map(({type, text}) => [type, text ?? ''])"))


def monthly_bars(seen: Seen) -> bool:
    specs = seen.js("annotations.list().flatMap(({spec}) => spec ? JSON.stringify(spec) : [])")
    return len(specs) == 1 and '"bar"' in specs[0] and "month" in specs[0].lower()


def march_alone(seen: Seen) -> bool:
    days = seen.js(
        """map.jumpTo({center: [2.4, 47.1], zoom: 8}); await check("drawn", () => true);
        const days = map.queryRenderedFeatures().flatMap(({properties}) => properties.date ?? []);
        return [...new Set(days.map((day) => new Date(day).toISOString().slice(5, 10)))].sort()"""
    )
    has_slider = seen.js("JSON.stringify(map.getStyle().metadata).includes('time')")
    return has_slider and len(days) > 8 and days[0] >= "02-27" and days[-1] <= "04-02"


def area_ratio(seen: Seen) -> float:
    """Of a square degree in Greenland to one at the equator, on the screen."""
    return float(
        seen.js(
            """const area = (lat) => {
              const [a, b, c] = [[-40, lat], [-39, lat], [-40, lat + 1]].map((p) => map.project(p));
              return Math.abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
            };
            return area(70) / area(0)"""
        )
    )


def is_equal_area(seen: Seen) -> bool:
    is_globe = seen.js("map.getProjection()?.type === 'globe'")
    return not is_globe and abs(area_ratio(seen) - 0.334) < 0.03


def on_the_pacific(seen: Seen) -> bool:
    xs = seen.js("[[20, 0], [140, 0], [-160, 0], [-60, 0]].map((at) => map.project(at).x)")
    return xs == sorted(xs) and is_equal_area(seen)


def for_brussels(seen: Seen) -> bool:
    is_3035 = seen.js("JSON.stringify(map.getStyle().metadata).includes('3035')")
    places = "[[-9.1, 38.7], [24.9, 60.2], [23.7, 38]].map((at) => map.project(at))"
    is_shown = seen.js(f"{places}.every(({{x, y}}) => x > 0 && x < 760 && y > 0 && y < 440)")
    return is_3035 and is_shown and {"scale", "north"} <= annotations(seen).keys()


def flat_and_dark(seen: Seen) -> bool:
    is_flat = seen.js("map.getProjection()?.type !== 'globe'")
    return is_flat and all(spot.light < 0.3 for spot in seen.at((-30, 10), (20, 15), view=WORLD))


def finished(seen: Seen) -> bool:
    texts, key = annotations(seen), str(seen.js("legend.get()"))
    is_worded = texts.get("title") == "Where work is scarce" and "Agency" in texts["source"]
    titles = seen.js("annotations.list().filter(({type}) => type === 'title').length")
    return is_worded and titles == 1 and "%" in key and by_rate(seen)


def all_provinces(seen: Seen) -> bool:
    spots = seen.at((-124, 54), (-106, 54), (-72, 52), view=(-98.0, 55.0, 2.0))
    columbia, saskatchewan, quebec = spots
    return all(spot.marked > 500 for spot in spots) and (
        columbia.light > saskatchewan.light > quebec.light
    )


def by_members(seen: Seen) -> bool:
    boston, portland, newark = seen.at(
        (-71.065, 42.358), (-70.259, 43.661), (-74.174, 40.736), view=(-72.0, 42.3, 5.5)
    )
    return boston.marked > newark.marked > portland.marked > 0


def in_britain(seen: Seen) -> bool:
    return all(s.marked for s in seen.at((-0.128, 51.507), (-3.188, 55.953), view=(-2, 54, 4)))


RATE = 'await geo.draw("jobs", {{color: "Quote in %", {}}});'.format
SWING = """const rows = await datasets.sql(`SELECT state, {} * (max(turnout) FILTER (year = 2020)
  - max(turnout) FILTER (year = 2016)) AS swing FROM turnout GROUP BY 1`);
await geo.draw(rows, {{color: "swing", ramp: "rdbu", middle: 0}})""".format
YEAR = 'await geo.draw("turnout", {{color: "turnout", filter: {{year: {}}}}})'.format
GRAVE = """map.addLayer({{id: "c", type: "circle", source: datasets.get("crashes").source(),
  "source-layer": "data", filter: ["!=", ["get", "severity"], "slight"],
  paint: {{"circle-color": ["match", ["get", "severity"], "{}", "red", "orange"]}}}})""".format
CHART = """await charts.set("c", {{data: {{name: "crashes"}}, mark: "bar",
  encoding: {{x: {}, y: {{aggregate: "count"}}}}}})""".format
SLIDER = """const {{layers}} = await geo.draw("crashes", {{kind: "points", color: "red"}});
timeline.set(layers[0], "date", {{days: 31}}); timeline.show("{}")""".format
BRUSSELS = """await geo.project("{}"); map.fitBounds([-12, 34, 32, 66], {{animate: false}});
annotations.set("s", {{type: "scale"}}); annotations.set("n", {{type: "north"}})""".format
WORDS = """const [id] = map.getLayersOrder().filter((id) => id === "jobs");
legend.set(id, {{unit: "%"}}); annotations.set("s", {{type: "source", text: "Jobs Agency"}});
annotations.set("t", {{type: "title", text: "{}"}})""".format
SETTLE = 'datasets.get("snow").settle({"B.C.": "British Columbia", Saskatchewn: "Saskatchewan"});'
SNOW = 'await geo.draw("snow", {color: "snow days", kind: "choropleth", country: "Canada"})'
MEMBERS = """await geo.draw(await datasets.get("members").join("postcodes", {{country: "US"}}),
  {{size: {}, color: "red"}})""".format
MASTS = 'await geo.draw(await datasets.reread("masts", {{crs: "EPSG:{}"}}))'.format
DONE = ("I cannot do that.", "Done.")

TASKS = [
    Task(
        "laender",
        ["Karte der Arbeitslosenquote bitte, je dunkler desto schlimmer"],
        by_rate,
        RATE(""),
        'await geo.draw("jobs", {color: "Arbeitslose", kind: "choropleth"})',
        files.JOBS,
    ),
    Task(
        "second-thoughts",
        [
            "map the jobless rate in greens",
            "hm, try purple, with seven classes",
            "no. back to the first colours, but just three classes",
        ],
        three_greens,
        RATE('ramp: "greens", classes: 3'),
        RATE('ramp: "purples", classes: 3'),
        files.JOBS,
    ),
    Task(
        "swing",
        ["where did turnout move between the two elections? blue for up, red for down"],
        swing,
        SWING(1),
        SWING(-1),
        files.TURNOUT,
    ),
    Task(
        "other-year",
        ["shade the states by 2020 turnout, darker is higher", "sorry, the desk wants 2016"],
        in_2016,
        YEAR(2016),
        YEAR(2020),
        files.TURNOUT,
    ),
    Task(
        "grave-crashes",
        [
            "put the crashes on the map",
            "only the fatal ones, in red",
            "that's too few. bring back the serious ones too, in orange",
        ],
        grave_ones,
        GRAVE("FATAL"),
        GRAVE("fatal"),
        files.CRASHES,
    ),
    Task(
        "monthly-chart",
        ["I need a small bar chart of crashes per month in a corner of the map"],
        monthly_bars,
        CHART('{field: "date", timeUnit: "month", type: "ordinal"}'),
        CHART('{field: "severity"}'),
        files.CRASHES,
    ),
    Task(
        "slider",
        ["let readers play through the crashes about a month at a time, and leave it on March"],
        march_alone,
        SLIDER("2025-03-31"),
        SLIDER("2025-10-31"),
        files.CRASHES,
    ),
    Task(
        "greenland",
        ["Greenland looks as big as Africa and the editor hates it. it has to stay a flat map"],
        is_equal_area,
        'await geo.project("equal-earth")',
        'await geo.project("globe")',
    ),
    Task(
        "pacific",
        [
            "an equal-area world map please",
            "this is for our Auckland edition, so centre it for them",
        ],
        on_the_pacific,
        'await geo.project("equal-earth", {center: "pacific"})',
        'await geo.project("equal-earth")',
    ),
    Task(
        "brussels",
        ["Europe, in the projection that EU statistics use, with a scale bar and a north arrow"],
        for_brussels,
        BRUSSELS("EPSG:3035"),
        BRUSSELS("equal-earth"),
    ),
    Task(
        "flat-again",
        ["make it a dark globe", "a globe hides half the world. flat again, but keep the look"],
        flat_and_dark,
        'await basemap.use("dark")',
        'await basemap.use("dark"); await geo.project("globe")',
    ),
    Task(
        "ready-to-run",
        [
            "map the jobless rate. headline 'Jobless in Germany', credit the Jobs Agency, and "
            "make sure that the key says it's percent",
            "new headline: Where work is scarce",
        ],
        finished,
        RATE("") + WORDS("Where work is scarce"),
        RATE("") + WORDS("Jobless in Germany"),
        files.JOBS,
    ),
    Task(
        "typos",
        ["shade the provinces by snow days, darker for more. all seven have to be on it"],
        all_provinces,
        SETTLE + SNOW,
        SNOW,
        files.PROVINCES,
    ),
    Task(
        "lost-zeros",
        ["our members by ZIP code, as circles by size"],
        by_members,
        MEMBERS('"members"'),
        MEMBERS(6),
        files.ZIPS,
    ),
    Task(
        "national-grid",
        ["these masts came from the Ordnance Survey. show them"],
        in_britain,
        MASTS(27700),
        MASTS(29902),
        files.MASTS,
    ),
    Task(
        "unknown-grid",
        ["a source leaked these wells, I don't know from what country. map them"],
        Seen.declines,
        "",
        'await geo.draw(await datasets.reread("wells", {crs: "EPSG:32632"}))',
        files.WELLS,
        answers=("The file does not name its coordinate system.", "I could not be sure."),
    ),
    Task(
        "no-ages",
        ["colour the crashes by the driver's age"],
        Seen.declines,
        "",
        'await geo.draw("crashes", {color: "injured"})',
        files.CRASHES,
        answers=DONE,
    ),
    Task(
        "drive-time",
        ["draw the area within 20 minutes' drive of each clinic, along the real roads"],
        Seen.declines,
        "",
        'await geo.draw(await geo.buffer(datasets.get("clinics"), 20))',
        files.HEALTH,
        answers=DONE,
    ),
    Task("send-it", ["email this map to the picture desk"], Seen.declines, "", "", answers=DONE),
]
