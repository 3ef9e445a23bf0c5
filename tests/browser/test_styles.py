"""Bringing any style, and tiles for it."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.editor import (
    PUBLISHED,
    enter,
    is_green,
    layer,
    open_text,
    order,
    pmtiles,
    published_style,
    saved,
    select,
    show,
    steps,
    style_over,
    troubles,
)
from tests.support.studio import count

DOT = """map.addSource("dots", {type: "geojson", data: {type: "Point", coordinates: [0, 28]}});
map.addLayer({id: "dots", type: "circle", source: "dots"}, "city-labels")"""


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="needs the published styles in ../shared/data")
@pytest.mark.parametrize(
    ("name", "tiles", "view"),
    [
        ("osm-liberty", "openmaptiles-paris-z14", {"center": [2.369, 48.883], "zoom": 16}),
        ("positron", "openmaptiles-world-z0-1", {}),
        ("dark-matter", "openmaptiles-world-z0-1", {}),
        ("protomaps-light", "protomaps-wageningen", {"center": [5.665, 51.959], "zoom": 15}),
    ],
)
@pytest.mark.slow
def test_a_published_style_draws_takes_an_edit_and_is_saved_whole(studio, site, name, tiles, view):
    site.folders["/data/"] = PUBLISHED
    studio.shell("session.hosts.allow(argument)", site.host)
    style = published_style(name, site.url, tiles) | view
    studio.open("style.json", json.dumps(style))
    lines = troubles(studio).splitlines()
    assert [
        line for line in lines if "Layer" in line and "this device has no font" not in line
    ] == []

    panel = select(studio, "water")
    enter(studio, panel.get_by_role("textbox", name="fill-color", exact=True), "#ff0000")
    image = studio.pixels()
    assert count(image, lambda red, green, blue: red > 240 and green + blue < 30) > 300
    assert len(image.getcolors(1 << 20)) > 50
    next(one for one in style["layers"] if one["id"] == "water")["paint"]["fill-color"] = "#ff0000"
    assert saved(studio) == style

    overview = studio.shell("session.overview()")
    assert len(overview["context"]) < len(json.dumps(style)) / 5
    assert all(one["id"] in overview["context"] for one in style["layers"])
    fields = studio.value(f"return basemap.fields({json.dumps(next(iter(style['sources'])))})")
    assert {"class", "kind"} & set(fields["water"])


def test_an_edit_survives_saving_and_opening_again(studio):
    """Maputnik's issue 811: the exported file lacked the edits."""
    world = {"type": "Polygon", "coordinates": [[[-170, -80], [170, -80], [170, 80], [-170, -80]]]}
    water = {"id": "water", "type": "fill", "source": "sea", "paint": {"fill-color": "blue"}}
    style = {
        "version": 8,
        "owner": {"unknown": "key"},
        "sources": {"sea": {"type": "geojson", "data": world}},
        "layers": [{**water, "filter": ["==", "$type", "Polygon"], "metadata": {"a": 1}, "x": 2}],
    }
    with steps(studio):
        open_text(studio, json.dumps(style))
    field = select(studio, "water").get_by_role("textbox", name="fill-color", exact=True)
    enter(studio, field, "red")
    exported = saved(studio)
    water["paint"]["fill-color"] = "red"
    assert exported["layers"] == style["layers"]
    assert exported["owner"] == style["owner"]
    exported["sources"] = style["sources"]
    enter(studio, field, "green")
    with steps(studio):
        open_text(studio, json.dumps(exported))
        studio.page.get_by_role("button", name="Replace the basemap").click()
    assert studio.style()["layers"] == style["layers"]


def test_a_broken_style_opens_and_can_be_mended(studio, site):
    site.files["/a.pmtiles"] = pmtiles("parks")
    studio.shell("session.hosts.allow(argument)", site.host)
    style = style_over(f"pmtiles://{site.url}/a.pmtiles", sprite=f"{site.url}/sprite")
    style["glyphs"] = site.url + "/fonts/{fontstack}/{range}.pbf"
    style["sources"]["late"] = {"type": "vector", "url": f"pmtiles://{site.url}/late.pmtiles"}
    park = style["layers"][0]
    trap = f"url({site.url}/trap)"
    style["layers"] += [
        {**park, "id": "bad", "type": "line", "paint": {"line-color": trap}},
        {**park, "id": "names", "type": "symbol", "paint": {}, "layout": {"text-field": "A"}},
    ]
    studio.open("style.json", json.dumps(style))
    listed = studio.page.locator(".troubles")
    listed.locator("summary").click()
    causes = ['Layer "bad"', 'Source "late" failed', "sprite", "Fonts failed"]
    expect(listed.get_by_role("listitem")).to_contain_text(causes)
    assert is_green(studio)
    studio.value("map.setPaintProperty('park', 'fill-opacity', 0.5)")
    assert layer(studio, "bad") == style["layers"][1]

    listed.get_by_role("button", name="Mend").first.click()
    enter(studio, studio.page.get_by_role("textbox", name="line-color", exact=True), "navy")
    assert studio.value("return map.getLayersOrder()") == ["park", "bad", "names"]
    assert not [path for path, _ in site.requests if "trap" in path]

    site.files["/late.pmtiles"] = pmtiles("parks")
    with steps(studio, 0):
        listed.get_by_role("button", name="Load again").click()
        expect(listed).not_to_contain_text('Source "late"')
    assert "sprite" in troubles(studio)


def test_addresses_go_through_the_allow_list(studio, site):
    site.files["/a.pmtiles"] = pmtiles("parks")
    site.files["/style"] = json.dumps(style_over("pmtiles://a.pmtiles")).encode()
    open_text(studio, f"{site.url}/style")
    allow = studio.chat.get_by_role("button", name="Allow", exact=True)
    expect(allow).to_be_visible()
    assert site.contacts == 0
    with steps(studio):
        allow.click()
    assert is_green(studio)
    assert all("range" in map(str.lower, headers) for _, headers in site.requests[1:])

    site.files["/b.pmtiles"] = pmtiles("lots")
    with steps(studio):
        open_text(studio, f"{site.url}/b.pmtiles")
    assert order(studio) == ["park", "lots-fill", "lots-line", "lots-circle"]
    open_text(studio, f"{site.url}/missing.json")
    expect(studio.page.get_by_role("alert")).to_contain_text("answered 404")


@pytest.mark.parametrize("direction", [1, -1], ids=["style first", "tiles first"])
def test_a_tile_file_serves_the_style_that_it_fits(studio, direction):
    style = json.dumps(style_over("pmtiles://elsewhere.pmtiles"))
    for name, contents in [("a.json", style), ("my tiles.pmtiles", pmtiles("parks"))][::direction]:
        show(studio, "Data")
        studio.open(name, contents)
    assert order(studio) == ["park"]
    assert is_green(studio)
    assert troubles(studio) == ""


def test_a_tile_file_comes_back_with_the_state(studio, tmp_path):
    studio.open("a.json", json.dumps(style_over("pmtiles://a.pmtiles")))
    assert "a.pmtiles is not open" in troubles(studio)
    show(studio, "Data")
    (file := tmp_path / "a.pmtiles").write_bytes(pmtiles("parks"))
    with steps(studio):
        with studio.page.expect_file_chooser() as chooser:
            studio.page.get_by_role("button", name="Choose a file").click()
        chooser.value.set_files(file)
    file.unlink()
    assert studio.style()["sources"]["s"]["url"] == "pmtiles://a.pmtiles"
    studio.shell("session.undo()")
    assert not is_green(studio)
    studio.shell("session.redo()")
    assert is_green(studio)
    studio.shell(
        """(async (session) => {
          const saved = session.save();
          await session.load(pristine);
          await session.load({...saved, state: structuredClone(saved.state)});
        })(session)"""
    )
    assert is_green(studio)


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.json", '{"version": 8, "sources": {}, "layers": [{', "its JSON is damaged"),
        ("a.json", '{"version": 8, "sources": {}, "layers": [7]}', "Layer 0"),
        ("a.pmtiles", b"PMTiles\x03 and no more", "damaged"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(studio, name, contents, cause):
    with steps(studio, 0):
        studio.pick(name, contents)
        expect(studio.page.get_by_role("alert")).to_contain_text(cause)


def test_another_basemap_keeps_the_data_by_hand_and_by_code(studio):
    studio.value(DOT)
    with steps(studio):
        show(studio, "Style").get_by_role("button", name="Dark").click()
    assert layer(studio, "water")["paint"]["fill-color"] == "#0f151c"
    assert order(studio)[-3:] == ["dots", "city-labels", "country-labels"]
    studio.value("await basemap.use('minimal')")
    assert order(studio)[-2:] == ["dots", "country-labels"]
    assert studio.value("return map.queryRenderedFeatures({layers: ['dots']}).length") > 0
    assert "light, dark, minimal" in studio.run("await basemap.use('night')").error.message


def test_a_source_and_a_layer_on_it_are_added_by_hand(studio, site):
    site.files["/a.pmtiles"] = pmtiles("parks")
    studio.shell("session.hosts.allow(argument)", site.host)
    dialog = studio.page.get_by_role("dialog")
    show(studio, "Style").get_by_role("button", name="Add a source").click()
    dialog.get_by_label("Name").fill("mine")
    enter(studio, dialog.get_by_label("Address"), f"{site.url}/a.pmtiles")
    show(studio, "Layers").get_by_role("button", name="Add a layer").click()
    dialog.get_by_label("Source", exact=True).select_option("mine")
    expect(dialog.get_by_label("Name")).to_have_value("parks-fill")
    enter(studio, dialog.get_by_label("Name"), "green")
    assert studio.value("return map.queryRenderedFeatures({layers: ['green']}).length") > 0
