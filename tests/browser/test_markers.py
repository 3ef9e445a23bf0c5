"""MapLibre's own Markers, Popups and feature state, as models write them: saved and exported."""

import base64
import io
import json
import zipfile

import pytest
from PIL import ImageChops, ImageFilter
from playwright.sync_api import expect

from tests.browser.test_export import exported
from tests.browser.test_vector import Exports
from tests.support.finished import differing, draw_places, on_screen, stage
from tests.support.projects import projects, saved
from tests.support.studio import count, picture

HABITS = """const {Marker, Popup} = maplibregl;
const div = (fields) => Object.assign(document.createElement("div"), fields);
map.jumpTo({center: [10, 20], zoom: 1});
new Marker().setLngLat([-60, 58]).addTo(map);
new Marker({color: "#ff00ff", scale: 1.5, rotation: 30}).setLngLat([-30, 58]).addTo(map);
new Marker({color: "green", draggable: true, anchor: "bottom", offset: [5, 5]})
  .setLngLat([-70, -20]).setPopup(new Popup({offset: 25}).setText("Shut <b>")).addTo(map);
const star = div({textContent: "★"});
star.style.fontSize = "32px";
new Marker({element: star}).setLngLat([30, 58]).addTo(map);
const badge = div({innerHTML: "<span>7</span>"});
badge.style.cssText = `width:30px;height:30px;border-radius:50%;border:2px solid white;color:white;
  background:linear-gradient(#f80,#c00);display:flex;align-items:center;justify-content:center;
  box-shadow:0 2px 6px #0008;font-weight:bold`;
new Marker({element: badge, opacity: "0.6"}).setLngLat([60, 58]).addTo(map);
document.head.appendChild(document.createElement("style")).textContent = `
  .dot {width: 20px; height: 20px; background: #00ffff; animation: pulse 1s}
  .dot::after {content: "after"; position: absolute; left: 24px}
  @keyframes pulse {to {outline-color: red}}
  .dark .maplibregl-popup-content {background: #222; color: #fff}
  .unrelated {color: red}`;
new Marker({element: div({className: "dot"})}).setLngLat([-70, 42]).addTo(map);
new Marker({color: "red"}).setLngLat([-40, -45])
  .setPopup(new Popup().setHTML("<h3>Lagos</h3><p>A <b>large</b> city, whose name and story " +
    "take more than one line.</p><ul><li>Port</li></ul>")).addTo(map).togglePopup();
new Popup({closeOnClick: false, className: "dark"}).setLngLat([35, -52]).setText("Free").addTo(map);
new Popup({anchor: "top"}).addTo(map).setLngLat([75, -10])
  .setDOMContent(div({innerHTML: "<a href='https://example.com/'>Link</a>"}));
const canvas = Object.assign(document.createElement("canvas"), {width: 16, height: 16});
Object.assign(canvas.getContext("2d"), {fillStyle: "#ffff00"}).fillRect(0, 0, 16, 16);
map.on("load", () => new Marker({element: canvas}).setLngLat([70, 40]).addTo(map));
const labelled = new Marker().setLngLat([60, 20]).addTo(map);
labelled.getElement()
  .append(div({textContent: "Label", style: "position:absolute;left:30px;top:0"}));
"""
PIN = "scratch.pin = new maplibregl.Marker({color: '#ff00ff'}).setLngLat([10, 20]).addTo(map);"
PLACED = """return [...document.querySelectorAll(".maplibregl-marker, .maplibregl-popup")]
  .map((one) => [one.textContent, ...Object.values(one.getBoundingClientRect().toJSON())]).sort()"""
PICK = """map.setPaintProperty("dots", "circle-color",
  ["case", ["boolean", ["feature-state", "picked"], false], "#ff0000", "#0000ff"]);
scratch.dot = (id) => ({source: "places", sourceLayer: "data", id});
map.setFeatureState(scratch.dot(1), {picked: true});"""
RED, BLUE = (255, 0, 0), (0, 0, 255)


def steps(studio):
    return studio.shell("session.history.steps.length")


def annotations(studio):
    return studio.value("return annotations.list()")


def magenta(r, g, b):
    return (r, g, b) == (255, 0, 255)


def opened_page(context, tmp_path, contents, size):
    (tmp_path / "map.html").write_bytes(contents)
    page = context.new_page()
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto((tmp_path / "map.html").as_uri())
    expect(page.locator("#map")).to_have_attribute("aria-busy", "false")
    return page


def test_what_models_write_is_listed_and_comes_back_the_same_from_a_reload(fresh):
    report = fresh.run(HABITS)
    assert report.problems == []
    assert report.changes[1:] == [
        "annotation (html-marker) added, 9 times",
        "annotation (popup) added, 2 times",
        "annotations' CSS changed",
    ]
    assert "unrelated" not in json.dumps(fresh.style())
    placed, before = fresh.value(PLACED), fresh.pixels()
    saved(fresh)
    fresh.reload()
    assert fresh.value(PLACED) == placed
    expect(fresh.page.locator(".notices")).not_to_contain_text("Not saved")
    assert differing(fresh.pixels(), before) < 0.001
    assert steps(fresh) == 1


def test_a_kept_marker_is_rolled_back_undone_and_redone_as_the_same_object(studio):
    state = """const {pin} = scratch;
      return pin.getElement().isConnected && [pin.getLngLat().lng, pin.getPopup()?.isOpen() ?? 0]"""
    edits = [
        ("scratch.pin.setLngLat([30, 20])", "changed", [30, 0]),
        ("scratch.pin.setPopup(new maplibregl.Popup().setText('Hi'))", "changed", [30, False]),
        ("scratch.pin.togglePopup()", "changed", [30, True]),
        ("annotations.set('html-marker-1', {at: [40, 20]})", "changed", [40, True]),
        ("scratch.pin.remove()", "removed", False),
        ("scratch.pin.addTo(map)", "added", [40, False]),
        ("document.querySelector('.maplibregl-marker').remove()", "removed", False),
    ]
    assert studio.run(PIN + "null.x").leftovers == []
    assert studio.value(PLACED) == []
    studio.value(PIN)
    states = [[10, 0]]
    for code, verb, after in edits:
        failed = studio.run(f"{code}; null.x")
        assert (failed.leftovers, studio.value(state)) == ([], states[-1]), code
        assert studio.run(f"void {code}").changes == [f"annotation (html-marker) {verb}"]
        assert studio.value(state) == after, code
        states.append(after)
    for expected in reversed(states[:-1]):
        studio.shell("session.undo()")
        assert studio.value(state) == expected
    for expected in states[1:]:
        studio.shell("session.redo()")
        assert studio.value(state) == expected


def test_markers_outlast_another_style_and_too_many_are_refused_whole(studio):
    studio.value(PIN)
    studio.value("""map.setStyle({version: 8, sources: {},
      layers: [{id: "all", type: "background", paint: {"background-color": "#eee"}}]})""")
    assert count(studio.pixels(), magenta) > 200
    many = "for (let i = 0; i < 2000; i++) new maplibregl.Marker().setLngLat([0, 0]).addTo(map)"
    assert "at most 2000" in studio.run(many).error.message
    assert len(studio.value(PLACED)) == 1


def test_a_hand_moves_a_marker_and_closes_a_saved_popup_in_steps_of_their_own(studio):
    studio.value("""map.jumpTo({center: [0, 0], zoom: 1});
      new maplibregl.Marker({draggable: true}).setLngLat([0, 0])
        .setPopup(new maplibregl.Popup().setText("Bound")).addTo(map);
      new maplibregl.Popup().setLngLat([-50, 30]).setText("Free").addTo(map);""")
    was = annotations(studio)
    pin = stage(studio).locator(".maplibregl-marker")
    studio.click_map(40, 300)
    pin.click()
    expect(stage(studio).locator(".maplibregl-popup")).to_have_count(2)
    assert (annotations(studio), steps(studio)) == (was, 1)
    box = pin.bounding_box()
    studio.page.mouse.down()
    studio.page.mouse.move(box["x"] + 100, box["y"] + 20, steps=3)
    studio.page.mouse.up()
    studio.page.wait_for_function("() => studio.core.session.history.steps.length == 2")
    stage(studio).locator(".maplibregl-popup", has_text="Free").get_by_role("button").click()
    studio.page.wait_for_function("() => studio.core.session.history.steps.length == 3")
    [moved] = annotations(studio)
    assert moved["at"][0] > 20
    assert "open" not in moved


def test_what_a_hover_or_a_timer_does_is_no_work(studio):
    draw_places(studio)
    studio.value(PICK + PIN)
    studio.value("""const popup = new maplibregl.Popup();
      setInterval(() => scratch.pin.setRotation(scratch.pin.getRotation() + 1), 5);
      map.on("mousemove", "dots", ({features: [{id}], lngLat}) => {
        map.setFeatureState(scratch.dot(id), {picked: true});
        popup.setLngLat(lngLat).setText("Passing").addTo(map);
        scratch.hovered?.();
      });""")
    places, style, before = on_screen(studio), studio.style(), steps(studio)
    waiting = "await new Promise((done) => { scratch.hovered = done; document.title = 'waits' })"
    studio.shell("void (window.waiting = session.run(argument))", waiting)
    stage(studio).locator("html").evaluate(
        "async () => { while (document.title != 'waits') await new Promise(requestAnimationFrame) }"
    )
    studio.click_map(*places[3])
    assert studio.shell("waiting")["changes"] == []
    assert (studio.style(), steps(studio)) == (style, before)
    assert studio.value("return map.getFeatureState(scratch.dot(3))") == {"picked": True}
    drawn = picture(studio.page.evaluate("studio.png({})"))
    assert [drawn.getpixel(at) for at in places] == [BLUE, RED, BLUE, BLUE]
    studio.shell("session.undo()")
    assert studio.value("return [1, 3].map((id) => map.getFeatureState(scratch.dot(id)))") == [
        {"picked": True},
        {},
    ]


def test_feature_state_is_rolled_back_undone_and_redone(studio):
    draw_places(studio)
    read = "return [0, 1].map((id) => map.getFeatureState(scratch.dot(id)))"
    assert 'feature state of "places" changed (1 feature)' in studio.run(PICK).changes
    states = [[{}, {"picked": True}]]
    for code, after in [
        ("map.setFeatureState(scratch.dot('0'), {a: 1, b: 2})", [{"a": 1, "b": 2}, states[0][1]]),
        ("map.removeFeatureState(scratch.dot(0), 'a')", [{"b": 2}, states[0][1]]),
        ("map.removeFeatureState(scratch.dot(1))", [{"b": 2}, {}]),
        ("map.removeFeatureState(scratch.dot())", [{}, {}]),
    ]:
        assert (studio.run(f"{code}; null.x").leftovers, studio.value(read)) == ([], states[-1])
        studio.value(f"void {code}")
        assert studio.value(read) == after
        states.append(after)
    assert "metadata" not in studio.style() or "state" not in json.dumps(studio.style()["metadata"])
    for expected in reversed(states[:-1]):
        studio.shell("session.undo()")
        assert studio.value(read) == expected
    studio.value("map.removeLayer('dots'); map.removeSource('places')")
    studio.shell("session.undo()")
    assert studio.value(read) == states[0]


@pytest.mark.slow
def test_they_outlast_a_rebuild_a_project_file_a_recipe_and_a_style(fresh):
    page = fresh.page
    draw_places(fresh)
    fresh.value(PICK + PIN + "map.setGlobalStateProperty('size', 9)")
    fresh.value("map.setPaintProperty('dots', 'circle-radius', ['global-state', 'size'])")
    fresh.value(HABITS)
    fresh.value("scratch.pin.setLngLat([0, 0])")
    placed, places = fresh.value(PLACED), on_screen(fresh)

    def assert_whole():
        assert fresh.value(PLACED) == placed
        assert [fresh.pixels().getpixel(at) for at in places] == [BLUE, RED, BLUE, BLUE]
        assert fresh.value("return map.getGlobalState().size") == 9

    def download(button):
        with page.expect_download() as made:
            button.click()
        page.keyboard.press("Escape")
        return made.value.path().read_bytes()

    assert not fresh.run("scratch.pin.remove(); JSON.stringify = null").ok
    assert_whole()
    [style, *_] = page.evaluate("studio.style('style.json')")
    project = download(projects(fresh).get_by_role("button", name="Export Untitled map"))
    page.get_by_role("button", name="Recipes").click()
    page.get_by_role("button", name="This map's recipe").click()
    recipe = download(page.get_by_role("button", name="Save recipe")).decode()

    fresh.shell("session.goTo(session.history.steps[0].id)")
    assert fresh.value(PLACED) == []
    assert not page.evaluate("(text) => studio.replay(text)", recipe).get("failure")
    assert_whole()
    fresh.shell("session.goTo(null)")
    fresh.open("style.json", base64.b64decode(style["base64"]))
    assert_whole()
    fresh.shell("session.goTo(null)")
    fresh.open("mine.tabwire", project)
    assert_whole()


@pytest.mark.parametrize(
    "projection", ["mercator", pytest.param("equal-earth", marks=pytest.mark.slow)]
)
def test_every_export_shows_what_the_studio_shows(studio, context, tmp_path, projection):
    draw_places(studio)
    studio.value(f"await geo.project('{projection}'); legend.set({{hidden: true}}); {PICK}")
    studio.value(HABITS)
    live, places = studio.pixels(), on_screen(studio)
    exports = Exports(studio, *live.size)
    page = opened_page(context, tmp_path, exported(studio, "Save HTML"), live.size)
    pictures = {
        "png": exports.png,
        "pdf": exports.drawn_pdf(),
        "svg": exports.drawn_svg(),
        "html": picture(page.screenshot()),
    }
    for name, drawn in pictures.items():
        small = drawn.resize(live.size)
        assert [small.getpixel(at) for at in places] == [BLUE, RED, BLUE, BLUE], name
        for color in [(255, 0, 255), (0, 255, 255), (255, 255, 0), (0x22, 0x22, 0x22)]:
            boxes = [box_of(one, color) for one in (small, live)]
            assert boxes[1], color
            assert boxes[0] == pytest.approx(boxes[1], abs=3), (name, color)
    for words in (exports.svg.decode(), exports.pdf[0].get_textpage().get_text_range()):
        assert ["Lagos" in words, "Free" in words, "Shut" in words] == [True, True, False]
    page.get_by_role("button", name="Map marker").first.press("Enter")
    expect(page.get_by_text("Shut <b>")).to_be_visible()


def test_hidden_markers_and_the_state_of_hidden_rows_stay_behind(studio, context, tmp_path):
    draw_places(studio)
    studio.value(f"""{PICK} legend.set({{hidden: true}});
      map.setFilter("dots", ["!=", ["get", "name"], "Alpha"]);
      map.setFeatureState(scratch.dot(0), {{picked: "secret"}});
      map.setFeatureState(scratch.dot(1), {{unread: "secret"}});
      document.head.insertAdjacentHTML("beforeend",
        "<style>.off, .tip {{display: none}} .pin:hover .tip {{display: block}}</style>");
      const element = Object.assign(document.createElement("div"), {{className: "pin"}});
      element.innerHTML = 'X<i class="off">secret</i><i class="tip">hovered</i>';
      new maplibregl.Marker({{element}}).setLngLat([0, 0])
        .setPopup(new maplibregl.Popup().setHTML("opened<i hidden>secret</i>")).addTo(map);
      for (const [text, className] of [["public", "on"], ["secret", "off"]]) {{
        new maplibregl.Marker({{className}}).setLngLat([0, 0])
          .setPopup(new maplibregl.Popup().setText(text)).addTo(map);
      }}""")
    [style, *_] = studio.page.evaluate("studio.style('style.json')")
    page = opened_page(context, tmp_path, exported(studio, "Save HTML"), studio.pixels().size)
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(page.text_content("#contents")))) as archive:
        for text in (archive.read("map.json"), base64.b64decode(style["base64"])):
            words = (b"public", b"hovered", b"opened", b"secret")
            assert [word in text for word in words] == [True, True, True, False]
    drawn = picture(page.screenshot())
    assert [drawn.getpixel(at) for at in on_screen(studio)[1:]] == [RED, BLUE, BLUE]


def box_of(image, color):
    """Around the places where three by three pixels have that colour."""
    bands = [
        band.point(lambda v, c=c: 255 * (abs(v - c) < 6))
        for band, c in zip(image.split(), color, strict=True)
    ]
    mask = ImageChops.darker(ImageChops.darker(*bands[:2]), bands[2])
    return mask.filter(ImageFilter.MinFilter(3)).getbbox()


def test_markup_from_a_file_runs_nothing_and_loads_nothing(studio, context, tmp_path, site):
    url = f"{site.url}/leak"
    html = f"""<div onclick="ran = 1" style="background: url({url}); color: red" data-row="secret">
      Words <img src="{url}" srcset="{url} 2x" onerror="ran = 1"><script>ran = 1</script>
      <a href="javascript:ran = 1">a</a><iframe src="{url}"></iframe><link rel=preload href="{url}">
      <svg><image href="{url}"/><rect fill="url({url})"/></svg><video poster="{url}"></video>
      <style>@import "{url}"</style><meta http-equiv=refresh content="0;{url}">
      <p style="--a: u\\72l({url}); background: var(--a)">b</p></div>"""
    css = [f"@import '{url}';", f".maplibregl-marker {{background: image-set('{url}' 1x)}}"]
    marker = {"id": "m", "type": "html-marker", "at": [0, 0], "html": html, "open": True}
    settings = {"format": 2, "annotations": [{**marker, "popup": {"html": html}}], "css": css}
    studio.open(
        "style.json", json.dumps({**studio.style(), "metadata": {"tabwire:publish": settings}})
    )
    page = opened_page(context, tmp_path, exported(studio, "Save HTML"), (600, 400))
    shown = """(root) => [...root.querySelectorAll(".maplibregl-marker, .maplibregl-popup")]
      .map((one) => one.outerHTML + getComputedStyle(one).backgroundImage).join()"""
    for root in (stage(studio).locator("#map"), page.locator("#map")):
        markup = root.evaluate(shown)
        assert markup.count("Words") == 2
        assert [word for word in ("leak", "ran =", "secret") if word in markup] == []

    popup = "new maplibregl.Popup().setLngLat([9, 9]).setHTML('<b onclick=x>B</b>')"
    report = studio.run(f"void {popup}.addTo(map)")
    assert "without its on… attributes" in report.problems[0]
    assert annotations(studio)[1]["popup"] == {"html": "<div><b>B</b></div>"}
    assert not site.contacts
