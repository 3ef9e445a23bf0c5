"""Dot density, spikes, arrows, heat, grids and small multiples, in the form and in each export."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.test_export import exported
from tests.browser.test_vector import Exports
from tests.support.editor import show
from tests.support.finished import differing
from tests.support.studio import count, picture

pytestmark = pytest.mark.slow

STATES = """state,v 2016,v 2020,people
Texas,-9,-6,2900
Ohio,-8,8,1200
Utah,-18,20,300
California,30,29,3900
Maine,3,9,100
Florida,-1,-3,2100
"""
AIRFIELDS = "lon,lat\n" + "\n".join(f"{at % 7},{45 + at * at % 5}" for at in range(40))
RED = ["#ff0000", "#ff0000"]
KINDS = {
    "dots": {"kind": "dots", "size": "people", "per": 2, "color": RED[0]},
    "spikes": {"kind": "spikes", "size": "people", "color": RED[0]},
    "arrows": {"kind": "arrows", "size": "v 2020", "ramp": RED},
    "heat": {"kind": "heat", "ramp": RED},
    "grid": {"kind": "grid", "color": "people", "ramp": RED},
    "facet": {"facet": "year", "color": "v 2020", "ramp": RED},
}


def reds(image):
    """Without the legend's side of the map."""
    part = image.convert("RGB").crop((image.width // 4, 0, image.width, image.height))
    return count(part, lambda r, g, b: r - g > 100 < r - b)


@pytest.mark.parametrize("name", KINDS)
def test_svg_pdf_and_html_agree_with_the_png(studio, context, tmp_path, name):
    studio.open("table.csv", AIRFIELDS if name == "heat" else STATES)
    report = studio.run(f"await geo.draw('table', {json.dumps(KINDS[name])})")
    assert report.ok
    assert not report.problems
    made = Exports(studio, 900, 600)
    svg, pdf, _ = made.differences()
    assert max(svg, pdf) < 0.03
    assert b"<image" not in made.svg
    # Small marks could all be missing within that share.
    assert reds(made.png) > 200
    # MapLibre smooths a circle's edge inwards, so a dot has a little less ink there.
    for drawn in (made.drawn_svg(), made.drawn_pdf()):
        assert reds(drawn) == pytest.approx(reds(made.png), rel=0.4)

    (tmp_path / "map.html").write_bytes(exported(studio, "Save HTML"))
    ours = studio.pixels()
    page = context.new_page()
    page.set_viewport_size({"width": ours.width, "height": ours.height})
    page.goto((tmp_path / "map.html").as_uri())
    expect(page.locator("#map")).to_have_attribute("aria-busy", "false")
    theirs = picture(page.screenshot())
    page.close()
    assert differing(ours, theirs) < 0.01
    assert reds(theirs) == pytest.approx(reds(ours), rel=0.05)


def test_a_sheet_takes_the_map_out_of_its_projection_and_back(studio):
    studio.open("table.csv", STATES)
    studio.value(f"await geo.draw('table', {{color: 'people', ramp: {json.dumps(RED)}}})")
    studio.value("await geo.project('albers-usa')")
    for kind, projection in [("grid", None), ("choropleth", "albers-usa")]:
        drawing = f"await geo.draw('table', {{kind: '{kind}'}});"
        assert studio.value(f"{drawing} return map.getProjection()?.type ?? null") == projection
        assert reds(studio.pixels()) > 2000


def test_the_form_goes_through_the_kinds(studio):
    studio.open("table.csv", STATES)
    studio.value("await geo.draw('table', {color: 'people'})")
    form = show(studio, "Data").locator("drawing-form")
    form.get_by_label("Kind of map").select_option("dots")
    expect(form).to_contain_text("Each dot stands for")
    form.get_by_label("One dot stands for").fill("100")
    form.get_by_label("One dot stands for").press("Enter")
    expect(form).to_contain_text("Each dot stands for 100 of")
    form.get_by_label("Kind of map").select_option("grid")
    expect(form).to_contain_text("a tile of the same size")
    studio.idle()
    assert studio.value("return (await geo.shown('table')).data.rows[0][1]") == 2900
