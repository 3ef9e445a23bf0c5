"""Each way in which MapLibre fails without a throw."""

import re

import pytest

SET_UP = """
const rows = [{lon: 10, lat: 45, mag: 5, kind: "a"}, {lon: 20, lat: 5, mag: 2, kind: "b"},
  {lon: 25, lat: 10, mag: null, kind: "b"}];
const ds = datasets.add("quakes", rows);
map.addSource("tiles", ds.source());
map.addSource("inline", {type: "geojson", data: datasets.csv.toGeoJSON(ds)});
const add = (more, before) => map.addLayer({id: "dots", type: "circle", source: "tiles",
  "source-layer": "data", ...more}, before);
const inline = {source: "inline", "source-layer": undefined};
const at = (coordinates) => add({...inline, source: {type: "geojson",
  data: {type: "Feature", properties: {}, geometry: {type: "Point", coordinates}}}});
const edited = (change) => { const style = map.getStyle(); change(style); return style; };
""".replace('"source-layer": undefined', '"source-layer": ""')

BAD_STYLE = "edited((style) => style.layers[0].paint['fill-color'] = 'nope')"

REFUSED = {
    "add({paint: {'circle-color': 'nope'}})": "nope",
    "map.setPaintProperty('watr', 'fill-color', 'red')": 'Did you mean "water"?',
    "add({source: 'tile'})": 'Did you mean "tiles"?',
    f"map.setStyle({BAD_STYLE})": 'Layer "water": paint.fill-color: color expected',
    f"map.setStyle({BAD_STYLE}, {{diff: false}})": "nope",
    "map.setPaintProperty('water', 'fill-colour', 'red')": 'Did you mean "fill-color"?',
    "map.setPaintProperty('water', 'background-color', 'red')": 'Did you mean "fill-color"?',
    "map.setPaintProperty('water', 'visibility', 'none')": "It is a layout property",
    "add({paint: {'circle-size': 3}})": 'has no paint property "circle-size"',
    "add({'circle-color': 'red'})": '"circle-color" belongs in the "paint"',
    "map.setStyle(edited((s) => s.layers[0]['fill-color'] = 'red'))": 'belongs in the "paint"',
    "map.setPaintProperty('water', {'fill-color': 'red'})": "one paint property at a time",
    "map.setStyle({'fill-color': 'red'})": "use map.setPaintProperty",
    "map.setStyle(null)": "A style is an object",
    "map.remove()": "cannot be removed",
}

SILENT = {
    "add({paint: {'circle-radius': ['get', 'magn']}})": 'Did you mean "mag"?',
    "add({...inline, filter: ['>', 'Mag', 1]})": 'Did you mean "mag"?',
    "add({filter: ['==', ['get', 'mag'], '5']})": "compares across types",
    "add({paint: {'circle-radius': ['*', 2, ['get', 'kind']]}})": '"kind" holds text',
    "add({paint: {'circle-radius': ['*', 2, ['get', 'mag']]}})": "found null",
    "add({'source-layer': 'quakes'})": 'no source-layer "quakes". There are: "data"',
    "add({source: 'inline'})": "A GeoJSON source has none",
    "add({source: 'basemap', 'source-layer': 'citys'})": 'Did you mean "cities"?',
    "at([45, 120])": "latitude first",
    "at([NaN, 1])": "not finite numbers",
    "at([1200000, 5400000])": "projected",
    "at([[1, 2]])": "malformed",
    "map.addSource('x', {type: 'geojson', data: {features: 1}})": "not GeoJSON",
    "add({type: 'symbol', layout: {'icon-image': 'no-such'}})": '"no-such" is missing',
    "add({type: 'symbol', layout: {'icon-image': ['get', 'kind']}})": "2 of the images",
    "add({type: 'fill'})": "cannot draw points",
    "add({minzoom: 9})": "outside its minzoom",
    "add({filter: ['==', ['get', 'kind'], 'z']})": "passes its filter",
    "add({}); map.jumpTo({center: [-100, 40], zoom: 5})": "out of view",
    "add({}, 'land')": 'hidden under the opaque layer "land"',
    "add({}); map.addLayer({id: 'wash', type: 'background'})": 'opaque layer "wash"',
    "map.moveLayer('land', 'water')": 'hidden under the opaque layer "water"',
}

SOUND = [
    "add({paint: {'circle-opacity': 0}}); tooltips.set('dots', ['mag'])",
    "add({paint: {'circle-radius': ['coalesce', ['get', 'mag'], 1]}}, 'city-dots')",
    "add({...inline, type: 'heatmap'})",
    "add({type: 'symbol', layout: {'text-field': '{kind}', 'text-font': ['Noto Sans Bold']}})",
]


@pytest.mark.parametrize(("code", "words"), REFUSED.items(), ids=range(len(REFUSED)))
def test_a_refused_edit_fails_the_run(studio, code, words):
    before = studio.style()
    report = studio.run(SET_UP + code)
    assert not report.ok
    assert words in report.error.message
    assert studio.style() == before


@pytest.mark.parametrize(("code", "words"), SILENT.items(), ids=range(len(SILENT)))
def test_a_silent_mistake_becomes_a_problem_with_a_hint(studio, code, words):
    report = studio.run(SET_UP + code)
    assert report.ok, report.error
    assert words in " ".join(report.problems)
    for_the_person = studio.chat.locator(".warnings").last.inner_text()
    assert not re.search(r'map\.\w+\(|\["', for_the_person)
    assert studio.run("map.setPaintProperty('lakes', 'fill-color', 'red')").problems == []


@pytest.mark.parametrize("code", SOUND, ids=range(len(SOUND)))
def test_a_sound_layer_raises_no_problem(studio, code):
    report = studio.run(SET_UP + code)
    assert (report.error, report.problems) == (None, [])


def test_a_misspelt_filter_stays_listed_until_it_is_mended(studio):
    studio.run(SET_UP + "add({filter: ['>', ['get', 'magn'], 1]})")
    (trouble,) = studio.shell("core.call('troubles')")
    assert trouble["layer"] == "dots"
    assert 'Did you mean "mag"?' in trouble["message"]
    studio.run("map.setFilter('dots', ['>', ['get', 'mag'], 1])")
    assert studio.shell("core.call('troubles')") == []


@pytest.mark.parametrize(("path", "words"), [("silent", "still loading"), ("gone", "failed to")])
@pytest.mark.slow
def test_tiles_that_will_not_load_neither_fail_nor_stall_a_run(studio, site, path, words):
    site.silent.add("/silent")
    studio.shell("session.hosts.allow(argument)", site.host)
    source = f'{{type: "raster", url: "{site.url}/{path}.json"}}'
    report = studio.run(f'map.addLayer({{id: "photo", type: "raster", source: {source}}})')
    assert report.ok
    assert words in " ".join(report.problems)
    report = studio.run("map.setPaintProperty('lakes', 'fill-color', 'red'); map.setZoom(2)")
    assert (report.ok, report.problems, len(report.changes)) == (True, [], 2)
