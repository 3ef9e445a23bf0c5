"""A correction of how a file is read keeps the earlier ones, and reaches all made from the file."""

from playwright.sync_api import expect

SHARES = "country;share\nFrance;1.500\nSpain;2.250\nItaly;3.125\nPoland;900\n"
DRAW = """const joined = await datasets.get("shares").join("countries");
map.addSource("shares", joined.source());
map.addLayer({id: "shares", type: "fill", source: "shares", "source-layer": "data",
  paint: {"fill-color": geo.colors(joined, "share", {classes: 2, method: "equal"})}});
map.jumpTo({center: [10, 48], zoom: 2});"""
SEEN = """const drawn = map.queryRenderedFeatures({layers: ["shares"]});
const shares = [...new Set(drawn.map(({properties}) => properties.share))];
return [shares.sort((a, b) => a - b), map.getPaintProperty("shares", "fill-color")[2][3]]"""


def table_view(studio, name):
    studio.page.get_by_role("region", name=name, exact=True).get_by_text("View table").click()
    return studio.page.get_by_role("dialog")


def read_with(studio, **options):
    """Waits until the first dataset is read with at least these options, and gives it."""
    has = """(wanted) => Object.entries(wanted).every(([key, value]) =>
      JSON.stringify(studio.core.datasets[0].options[key]) == JSON.stringify(value))"""
    studio.page.wait_for_function(has, arg=options)
    return studio.shell("core.datasets[0]")


def test_a_correction_flows_through_a_join_and_its_classes_as_one_step(studio):
    opening = "core.edit('Open', 'openDataset', new Blob([argument]), 'shares.csv', {decimal: ','})"
    studio.shell(opening, SHARES)
    studio.value(DRAW)
    as_opened = [[900, 1500, 2250, 3125], 2000]
    assert studio.value(SEEN) == as_opened
    table_view(studio, "shares.csv").get_by_label("Numbers").select_option(".")
    read_with(studio, decimal=".")
    assert studio.value(SEEN) == [[1.5, 2.25, 3.125, 900], 450.75]
    studio.shell("session.undo()")
    assert studio.value(SEEN) == as_opened


def test_reading_options_add_up_however_fast_they_come(studio):
    text = "město;délka;šířka;kód\nŽďár;15,9;49,5;1\nPlzeň;13,4;49,7;2\n"
    studio.open("towns.csv", text.encode("cp1250"))
    dialog = table_view(studio, "towns.csv")
    dialog.get_by_label("Encoding").select_option("windows-1252")
    _, lon, lat, code = (it["name"] for it in read_with(studio, encoding="windows-1252")["columns"])
    assert lat != "šířka"

    studio.shell("void session.hold(() => new Promise((release) => window.release = release))")
    dialog.get_by_label("Location").select_option("point")
    dialog.get_by_label("Longitude").select_option(lon)
    dialog.get_by_label("Latitude").select_option(lat)
    dialog.get_by_label(f"Type of {code}").select_option("text")
    dialog.get_by_label("Numbers").select_option(".")
    dialog.get_by_label("Numbers").select_option(",")
    dialog.get_by_label("Encoding").select_option("windows-1250")
    studio.page.evaluate("release()")

    dataset = read_with(studio, encoding="windows-1250", decimal=",", types={"kód": "text"})
    assert dataset["options"]["location"] == {"kind": "point", "lon": "délka", "lat": "šířka"}
    assert dataset["bounds"] == [13.4, 49.5, 15.9, 49.7]
    expect(dialog.get_by_label("Latitude")).to_have_value("šířka")
