"""SVG and PDF, drawn by resvg and PDFium, and compared with the PNG."""

import base64
import io
import json
from xml.etree import ElementTree

import pypdfium2
import pytest
import resvg_py
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests.support.finished import MARKUP, differing, draw_places
from tests.support.processes import TABWIRE, finished
from tests.support.sites import ROOT
from tests.support.studio import picture

GALLERY = sorted((ROOT / "web/studio/panels/recipes/gallery").glob("*.recipe"))
SVG = "{http://www.w3.org/2000/svg}"
RATIO = 2
WORDS = "Łódź Москва 北京"
EVERYTHING = f"""const from = {{source: "places", "source-layer": "data"}};
map.addLayer({{id: "heat", type: "heatmap", ...from, paint: {{"heatmap-radius": 70}}}}, "dots");
map.addLayer({{id: {json.dumps(MARKUP)}, type: "symbol", ...from, layout: {{
  "text-field": ["get", "name"], "text-font": ["Noto Sans Bold"], "text-size": 18,
  "text-variable-anchor": ["top", "bottom"], "text-radial-offset": 1.5, "text-max-width": 40,
  "symbol-sort-key": ["-", ["length", ["get", "name"]]],
  "icon-image": "star", "icon-size": 2, "icon-allow-overlap": true}},
  paint: {{"icon-color": "#f0f", "text-halo-color": "#ff0", "text-halo-width": 2}}}});
map.addSource("way", {{type: "geojson",
  data: geo.turf.lineString([[-50, 0], [-20, 22], [10, 20], [50, -5]])}});
map.addLayer({{id: "way", type: "line", source: "way",
  paint: {{"line-width": 3, "line-gap-width": 6, "line-offset": 20, "line-color": "#06c"}}}});
map.addLayer({{id: "way-name", type: "symbol", source: "way", layout: {{"text-size": 16,
  "symbol-placement": "line", "symbol-spacing": 120, "text-field": "Way round",
  "text-max-angle": 90, "text-allow-overlap": true, "text-font": ["Noto Sans Regular"]}}}});
annotations.set("source", {{type: "source", text: "{WORDS}"}});
annotations.set("near", {{type: "inset", bounds: [-10, 36, 10, 52], place: "top-right"}});
annotations.set("north", {{type: "north", place: "top-left"}});
annotations.set("where", {{type: "locator", width: 60, place: "top-left"}});
await charts.set("bars", {{data: {{name: "places"}}, mark: "bar", title: "Values", height: 70,
  encoding: {{x: {{field: "day", type: "ordinal", axis: null}},
    y: {{field: "v", type: "quantitative"}}, color: {{field: "v", type: "quantitative"}}}}}});
"""


class Exports:
    """The studio's map in all three formats, at a size in CSS pixels."""

    def __init__(self, studio, width, height):
        page = {"width": width * 0.254, "height": height * 0.254}
        made = studio.page.evaluate("page => studio.vectors(['svg', 'pdf'], {page})", page)
        self.svg, pdf = map(base64.b64decode, made["files"])
        self.notes, self.pdf = made["notes"], pypdfium2.PdfDocument(pdf)
        self.root = ElementTree.fromstring(self.svg)
        size = {"width": width, "height": height, "ratio": RATIO}
        self.png = picture(studio.page.evaluate("size => studio.png(size)", size))
        # PDFium rounds its size up, and would stretch the page over one more row of pixels.
        self.scale = (self.png.width - 0.01) / self.pdf[0].get_width()

    def drawn_pdf(self):
        return self.pdf[0].render(scale=self.scale).to_pil().convert("RGB")

    def drawn_svg(self):
        """With no text, since resvg reads no font from within a file."""
        drawn = resvg_py.svg_to_bytes(
            svg_string=self.svg.decode(), dpi=100 * RATIO, skip_system_fonts=True
        )
        return picture(bytes(drawn)).crop((0, 0, *self.png.size))

    def text_mask(self):
        mask, text = Image.new("1", self.png.size), self.pdf[0].get_textpage()
        pen, halo = ImageDraw.Draw(mask), 2 * RATIO
        for at in range(text.count_chars()):
            left, bottom, right, top = (side * self.scale for side in text.get_charbox(at))
            top, bottom = mask.height - top, mask.height - bottom
            pen.rectangle((left - halo, top - halo, right + halo, bottom + halo), 1)
        return mask

    def differences(self):
        """The shares of pixels that differ: outside text in each format, and within the PDF's."""
        mask, pdf = self.text_mask(), self.drawn_pdf()
        text = 1 - mask.histogram()[0] / (mask.width * mask.height)
        outside = [
            differing(Image.composite(self.png, drawn, mask), self.png) / (1 - text)
            for drawn in (self.drawn_svg(), pdf)
        ]
        return *outside, differing(Image.composite(pdf, self.png, mask), self.png) / text


@pytest.mark.parametrize(
    "recipe",
    [GALLERY[0], *(pytest.param(path, marks=pytest.mark.slow) for path in GALLERY[1:])],
    ids=lambda path: path.stem,
)
def test_each_map_of_the_gallery_is_its_png_outside_text(studio, recipe):
    replayed = studio.page.evaluate("text => studio.replay(text)", recipe.read_text())
    assert replayed.get("failure") is None
    made = Exports(studio, 1169, 827)
    svg, pdf, _ = made.differences()
    print(f"{recipe.stem}: SVG {svg:.2%}, PDF {pdf:.2%}", made.notes)
    assert max(svg, pdf) < 0.03
    # A picture of the map would pass too, so only what cannot be a path may be one.
    groups = {group.get("id"): group for group in made.root.findall(f"{SVG}g")}
    for layer in studio.style()["layers"]:
        is_soft = "circle-blur" in layer.get("paint", {})
        needs_pixels = is_soft or layer["type"] in ("heatmap", "fill-extrusion")
        assert (f"{layer['id']}_picture_" in groups) == needs_pixels
    assert groups["land"].find(f"{SVG}path") is not None


@pytest.mark.parametrize(
    "view",
    [
        'await geo.project("equal-earth"); map.jumpTo({center: [10, 30], zoom: 1.7})',
        "map.jumpTo({pitch: 50, bearing: 25, zoom: 2})",
        'await geo.project("globe")',
    ],
    ids=["projected", "tilted", "globe"],
)
@pytest.mark.slow
def test_labels_are_where_the_map_put_them_and_text_stays_text(studio, view):
    draw_places(studio, finished=True)
    studio.value(f"{EVERYTHING}{view}; return null")
    made = Exports(studio, 800, 560)
    svg, pdf, text = made.differences()
    print(f"SVG {svg:.2%}, PDF {pdf:.2%}, text {text:.2%}")
    assert max(svg, pdf) < 0.02
    assert text < 0.2
    assert made.notes == ["“heat” is embedded as a picture, since it is made of pixels."]

    label = "{http://www.inkscape.org/namespaces/inkscape}label"
    groups = {group.get(label): group for group in made.root.findall(f"{SVG}g")}
    assert {"land", "heat (picture)", "way", "title", "legend", "bars", "credits"} <= set(groups)
    assert len(groups["dots"].findall(f"{SVG}path")) == 4
    assert "dots" in [group.get(label) for group in groups["near"].iter(f"{SVG}g")]
    assert MARKUP in groups[MARKUP].itertext()
    assert "W" in "".join(groups["way-name"].itertext())
    assert {MARKUP, WORDS, "Values"} <= {one.text for one in made.root.iter(f"{SVG}text")}
    assert not [one for one in made.root.iter() if one.tag.endswith(("script", "img"))]
    read = made.pdf[0].get_textpage().get_text_range()
    assert all(words in read for words in (MARKUP, WORDS, "Values", "Natural Earth"))
    assert read.count("Delta") == 1
    texts = made.pdf[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT])
    fonts = [pypdfium2.raw.FPDFTextObj_GetFont(one) for one in texts]
    assert {pypdfium2.raw.FPDFFont_GetIsEmbedded(font) for font in fonts} == {1}


@pytest.mark.slow
def test_a_latin_letter_in_a_hebrew_label_stays_on_the_left(studio):
    studio.open("gates.csv", "name,lat,lon\nשער B,32.0,34.9\n")
    studio.value("await geo.draw('gates', {label: 'name'})")
    made = Exports(studio, 600, 400)
    page = studio.page.context.new_page()
    page.set_content(made.svg.decode())
    latin, hebrew = page.locator("text", has_text="שער").last.evaluate(
        "(it) => ['B', 'ש'].map((one) => it.getExtentOfChar(it.textContent.indexOf(one)).x)"
    )
    page.close()
    assert latin < hebrew


def test_the_dialog_saves_a_column_and_names_text_that_has_no_font(studio):
    studio.value('annotations.set("title", {type: "title", text: "வணக்கம்"})')
    studio.page.get_by_role("button", name="Export", exact=True).click()
    dialog = studio.page.get_by_role("dialog")
    dialog.get_by_label("Across, mm").fill("5")
    dialog.get_by_role("button", name="Save SVG").click()
    expect(dialog.get_by_role("status")).to_contain_text("from 30 to 1200 mm")
    dialog.get_by_label("Paper").select_option(label="One column wide")
    with studio.page.expect_download() as download:
        dialog.get_by_role("button", name="Save PDF").click()
    expect(dialog.get_by_role("status")).to_contain_text("so they are pictures: வணக்கம்")
    pdf = pypdfium2.PdfDocument(io.BytesIO(download.value.path().read_bytes()))
    assert pdf[0].get_size() == pytest.approx((252.3, 252.3), abs=0.1)


@pytest.mark.slow
def test_the_commands_write_both_at_a_paper_size(tmp_path):
    command = [*TABWIRE, "run", "return 1", "--svg", "a.svg", "--pdf", "out/a.pdf", "--page-size"]
    refused = finished([*command, "a9"], cwd=tmp_path)
    assert (refused.returncode, "180x120mm" in refused.stderr) == (2, True)
    done = finished([*command, "A5-portrait"], cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert (root.get("width"), root.get("height")) == ("148mm", "210mm")
    page = pypdfium2.PdfDocument(tmp_path / "out/a.pdf")[0]
    assert page.get_size() == pytest.approx((419.5, 595.3), abs=0.1)
