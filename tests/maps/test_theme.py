"""The frame, the house style and other scripts, on the screen and in each export."""

import base64
import io
import re
import zipfile

import pypdfium2
import pytest
from PIL import Image, ImageChops

import tabwire
from tabwire.maps.options import ThemeOptions

PAPER = (255, 241, 229)
WORDS = """annotations.set("title", { type: "title", text: "Plots" });
annotations.set("about", { type: "subtitle", text: "All of them\\nin two lines" });
annotations.set("source", { type: "source", text: "Invented" });"""
SCRIPTS = {"arabic": "البطالة", "hebrew": "אבטלה", "devanagari": "बेरोजगारी", "thai": "การว่างงาน"}


@pytest.fixture
def plots(m, tmp_path):
    """A block that is wider than the map's view is, so that it can grow on a wider page."""
    rows = [f'{x + 2},"POLYGON(({x} 0,{x + 1} 0,{x + 1} 2,{x} 2,{x} 0))"' for x in range(4)]
    (path := tmp_path / "plots.csv").write_text("\n".join(["yield,wkt", *rows]))
    m.add(path)
    m.draw(color="yield", ramp=["#ff00fe", "#ff00ff"], classes=2)
    m.run('legend.set("plots", { hidden: true }); map.removeLayer("plots-outline")')
    return m


def block_in(picture):
    """Its left, top, right and bottom."""
    red, green, _ = picture.convert("RGB").split()
    return ImageChops.subtract(red, green).point(lambda it: 255 * (it > 200)).getbbox()


def saved(m, path, **options):
    m.save(path, **options)
    return Image.open(path).convert("RGB")


def test_a_growing_frame_covers_no_data_and_the_data_fill_any_page(plots, tmp_path):
    plots.theme(background="#fff1e5", title_size=72, text_size=30)
    plots.run(WORDS)
    padding = plots.run("return map.getPadding()").value
    assert padding["top"] > 180
    shown = saved(plots, tmp_path / "a.png", ratio=1)
    left, top, right, bottom = block_in(shown)
    assert (right - left) / (bottom - top) == pytest.approx(2, abs=0.03)
    assert padding["top"] < top < bottom < shown.height - padding["bottom"]
    assert shown.getpixel((shown.width - 2, 2)) == PAPER

    tall = saved(plots, tmp_path / "b.png", size=(600, 900), ratio=1)
    left, top, right, bottom = block_in(tall)
    assert (left, right) == pytest.approx((20, 580), abs=3)
    plots.save(tmp_path / "b.pdf", page="6x9in")
    drawn = pypdfium2.PdfDocument(tmp_path / "b.pdf")[0].render(scale=100 / 72).to_pil()
    assert block_in(drawn) == pytest.approx(block_in(tall), abs=2)

    plots.theme(frame=False)
    assert set(plots.run("return map.getPadding()").value.values()) == {0}


def test_the_options_are_the_same_in_python_and_bad_ones_are_told(m):
    with pytest.raises(tabwire.MapError) as refusal:
        m.run("theme.set(1)")
    names = re.search(r"object of ([\w, ]+)", str(refusal.value))[1].split(", ")
    snake = {re.sub("[A-Z]", lambda it: f"_{it[0].lower()}", name) for name in names}
    assert snake == set(ThemeOptions.__annotations__)
    with pytest.warns(tabwire.MapWarning):
        report = m.run('theme.set({ font: "No Such Font", logo: "data:image/png;base64,AAAA" })')
    assert [("No Such Font" in it, "logo" in it) for it in report.problems] == [(1, 0), (0, 1)]


@pytest.mark.slow
def test_a_recipe_of_a_release_draws_no_frame(m, tmp_path):
    code = 'await geo.draw(datasets.add("a", [{ lon: 1, lat: 1, n: 1 }, { lon: 2, lat: 2, n: 5 }]))'
    for version, is_framed in [(2, False), (3, True)]:
        m.clear()
        (path := tmp_path / "a.recipe").write_text(
            f"//: tabwire recipe {version}\n//: step Draw\n{code}"
        )
        m.replay(path)
        assert m.run("return map.getPadding().bottom > 0").value == is_framed


@pytest.mark.slow
def test_each_script_has_its_font_in_each_export_and_only_there(plots, tmp_path):
    def fonts_in_page():
        plots.save(tmp_path / "a.html")
        payload = re.search(rb'id="contents">([^<]*)', (tmp_path / "a.html").read_bytes())[1]
        names = " ".join(zipfile.ZipFile(io.BytesIO(base64.b64decode(payload))).namelist())
        return {name for name in [*SCRIPTS, "serif"] if name in names}

    assert fonts_in_page() == set()
    Image.new("RGB", (40, 20), "#00ff00").save(tmp_path / "logo.png")
    plots.theme(title_font="serif", logo=tmp_path / "logo.png")
    for name, text in {**SCRIPTS, "latin": "Plots"}.items():
        assert (
            plots.run(f'annotations.set("{name}", {{type: "title", text: "{text}"}})').problems
            == []
        )
    assert fonts_in_page() == {*SCRIPTS, "serif"}

    plots.save(tmp_path / "a.svg")
    embedded = set(re.findall(r'font-face\{font-family:"([^"]+)', (tmp_path / "a.svg").read_text()))
    assert embedded == {"Noto Sans", "Noto Serif", *(f"Noto Sans {it.title()}" for it in SCRIPTS)}
    plots.save(tmp_path / "a.pdf")
    page = pypdfium2.PdfDocument(tmp_path / "a.pdf")[0]
    pictures = list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    assert len(pictures) == 1, "The logo is the only picture"


@pytest.mark.slow
def test_a_label_of_the_basemap_gives_way_to_a_note(m, tmp_path):
    def is_labelled():
        m.save(tmp_path / "a.svg", page="a5")
        return ">Madrid<" in (tmp_path / "a.svg").read_text()

    m.run("theme.set({}); map.jumpTo({ center: [-3.7, 40.4], zoom: 6 })")
    assert is_labelled()
    m.run('annotations.set("a", { type: "note", text: "A long note", at: [-3.7, 40.5] })')
    assert not is_labelled()


@pytest.mark.slow
def test_a_locator_on_a_light_map_is_light(m, tmp_path):
    m.run('theme.set({ accent: "teal" }); annotations.set("a", { type: "locator" })')
    m.save(tmp_path / "a.svg")
    assert 'fill="#c4c8cd"' in (tmp_path / "a.svg").read_text()
