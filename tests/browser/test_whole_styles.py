"""Editing a basemap as a whole, the audit, and what a change of basemap keeps."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.editor import (
    PUBLISHED,
    button,
    enter,
    layer,
    open_text,
    published_style,
    show,
    steps,
)
from tests.support.server import eventually
from tests.support.studio import count

LABELS = """const shown = (id) => map.queryRenderedFeatures({layers: [id]})
  .map(({layer}) => String(layer.layout["text-field"]));"""

HALVES = """const half = (side, west, east) => ({type: "Feature", properties: {side}, geometry: {
  type: "Polygon",
  coordinates: [[[west, -60], [east, -60], [east, 70], [west, 70], [west, -60]]]}});
map.addSource("halves", {type: "geojson", data: {type: "FeatureCollection",
  features: [half("west", -170, 0), half("east", 0, 170)]}});
map.addLayer({id: "halves", type: "fill", source: "halves", paint: {
  "fill-color": ["match", ["get", "side"], "west", "%s", "east", "%s", "white"],
}}, "city-labels");"""

PLAIN = {
    "version": 8,
    "sources": {},
    "layers": [{"id": "ground", "type": "background", "paint": {"background-color": "tan"}}],
}


def test_a_run_that_makes_labels_unreadable_is_told_once(studio):
    bare = 'map.setPaintProperty("country-labels", "text-halo-width", 0)'
    assert studio.run(bare).problems == []
    # The style has this grey, but no label in view stands on it.
    unseen = 'map.setPaintProperty("state-borders", "line-color", "#77736b")'
    assert studio.run(unseen).problems == []
    [problem] = studio.run(HALVES % ("#ffffff", "#707070")).problems
    assert '"country-labels"' in problem
    assert "#77736b on #707070" in problem
    assert studio.run('map.setPaintProperty("water", "fill-color", "azure")').problems == []
    [finding] = studio.value("return geo.audit()")
    assert 0 < finding["count"] < finding["of"]
    halo = 'map.setPaintProperty("country-labels", "text-halo-width", 1.5); return geo.audit()'
    assert studio.value(halo) == []


def test_a_dark_version_in_another_language_takes_one_call_each(studio):
    report = studio.run('basemap.recolor({dark: true}); basemap.language("de")')
    assert report.problems == []
    assert "Brasilien" in studio.value(LABELS + 'return shown("country-labels")')
    assert studio.value("return geo.audit()") == []
    image = studio.pixels()
    assert count(image, lambda *color: max(color) < 110) > image.width * image.height * 0.8
    studio.value('await basemap.language("es"); map.jumpTo({center: [11.6, 48.1], zoom: 6})')
    assert "Múnich" in studio.value(LABELS + 'return shown("city-labels")')
    assert "no layers for roads" in studio.run('await basemap.recolor({roads: "red"})').problems[0]
    assert "poiLabels" in studio.value("return describe(basemap)")
    assert "poiLabels" not in json.dumps(studio.shell("session.overview()"))


@pytest.mark.slow
def test_an_inset_that_draws_nothing_is_a_problem_once(studio):
    inset = 'annotations.set("i", {type: "inset", bounds: %s})'
    [problem] = studio.run(inset % [-140, -30, -139, -29]).problems
    assert "draws nothing" in problem
    assert studio.run('map.setPaintProperty("land", "fill-color", "ivory")').problems == []
    assert studio.run(inset % [-10, 36, 10, 52]).problems == []


@pytest.mark.slow
def test_the_colours_panel_recolours_previews_and_checks(studio):
    def reds():
        return count(studio.pixels(), lambda red, green, _: red > 180 and green < 70)

    panel = show(studio, "Colours")
    enter(studio, panel.get_by_role("textbox", name="Water", exact=True), "#88ccee")
    assert layer(studio, "rivers")["paint"]["line-color"] == "#88ccee"
    with steps(studio):
        panel.get_by_label("Language of labels").select_option("fr")
    assert "Allemagne" in layer(studio, "country-labels")["layout"]["text-field"]
    studio.value(HALVES % ("#d62728", "#2ca02c"))
    button(panel, "Check this view").click()
    expect(panel.get_by_role("status")).to_contain_text("west ≈ east")
    assert reds() > 1000
    panel.get_by_label("Preview as").select_option("deuteranopia")
    eventually(lambda: reds() == 0)
    with steps(studio):
        button(panel, "Make it dark").click()
    expect(panel.get_by_role("status")).to_be_empty()
    show(studio, "Data")
    eventually(lambda: reds() > 1000)


@pytest.mark.slow
def test_only_the_persons_edits_are_kept_or_asked_about(studio):
    studio.open("towns.csv", "name,lon,lat\nA,2,48\nB,13,52\n")
    studio.value('await geo.draw("towns")')
    panel = show(studio, "Style")
    with steps(studio):
        button(panel, "Dark").click()
    assert layer(studio, "city-labels")["paint"]["text-color"] == "#f1f3f5"
    assert studio.shell("core.notices") == []

    studio.value('map.setPaintProperty("water", "fill-color", "navy")')
    studio.shell("""core.addEventListener("change", () => {
      window.discard ??= core.notices.find(({action}) => action?.label == "Discard them")?.action;
    })""")
    with steps(studio):
        button(panel, "Light").click()
    studio.page.wait_for_function("() => window.discard")
    studio.value('map.setPaintProperty("land", "fill-color", "ivory")')
    with steps(studio, 0):
        studio.page.evaluate("discard.act()")

    question = studio.page.get_by_role("dialog").filter(has_text="cannot be carried over")
    with steps(studio, 0):
        open_text(studio, json.dumps(PLAIN))
        expect(question).to_contain_text("water, land.")
        button(question, "Cancel").click()
    with steps(studio):
        open_text(studio, json.dumps(PLAIN))
        button(question, "Replace the basemap").click()
    # Another edition of a style is no edit of the first.
    for color in ["red", "blue"]:
        with steps(studio):
            open_text(studio, json.dumps(PLAIN).replace("tan", color))


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="needs the published styles in ../shared/data")
@pytest.mark.parametrize(
    ("name", "tiles", "center"),
    [
        ("osm-liberty", "openmaptiles-paris-z14", [2.365, 48.882]),
        ("protomaps-light", "protomaps-wageningen", [5.665, 51.966]),
    ],
)
@pytest.mark.slow
def test_a_published_style_takes_brand_colours_and_a_dark_version(
    studio, site, name, tiles, center
):
    site.folders["/data/"] = PUBLISHED
    studio.shell("session.hosts.allow(argument)", site.host)
    style = published_style(name, site.url, tiles) | {"center": center, "zoom": 15.5}
    studio.open("style.json", json.dumps(style))
    assert studio.value("return (await basemap.roles()).other") == []
    pale = """for (const id of (await basemap.roles({parts: true})).roadLabels)
        map.setPaintProperty(id, "text-color", "#f8f8f8")"""
    assert "cannot be read" in studio.run(pale).problems[0]
    for colors in [{"land": "#fdf3e1", "roads": "#e4572e", "labels": "#1b1b3a"}, {"dark": True}]:
        assert studio.run(f"await basemap.recolor({json.dumps(colors)})").problems == []
        assert studio.value("return geo.audit()") == []
