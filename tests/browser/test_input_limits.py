"""Each kind of input is refused past its limit, before the costly step."""

import base64
import io
import json
import struct
import threading
import zipfile
import zlib
from contextlib import contextmanager, suppress

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.projects import saved
from tests.support.server import eventually
from tests.support.studio import Studio

MOST_SECONDS, MOST_MEGABYTES = 20, 900
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{}</svg>'


@contextmanager
def capped(browser):
    """Time is that of the processor, so that a busy machine does not fail the test."""
    listed = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    processes = []
    for one in listed:
        with suppress(psutil.Error):
            processes.append(psutil.Process(one["id"]))
    samples, done = [], threading.Event()

    def sample():
        seconds = megabytes = 0
        for process in processes:
            with suppress(psutil.Error):
                memory = process.memory_info()
                megabytes += (memory.rss - memory.shared) / 2**20
                seconds += sum(process.cpu_times()[:2])
        samples.append((seconds, megabytes))

    def watch():
        while not done.wait(0.05):
            sample()

    sample()
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
    sample()
    seconds, megabytes = (max(values) - values[0] for values in zip(*samples, strict=True))
    print(f"{seconds:.1f} s, {megabytes:.0f} MB")
    assert seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES


def open_path(studio, path):
    """Gives the refusal, or None."""
    chooser = studio.page.evaluate_handle(
        '() => Object.assign(document.createElement("input"), {type: "file"})'
    )
    chooser.set_input_files(path)
    return chooser.evaluate("(i) => studio.open([...i.files]).then(() => null, (e) => e.message)")


def style(layers=1, metadata="0"):
    listed = json.dumps([{"id": str(n), "type": "background"} for n in range(layers)])
    return f'{{"version": 8, "sources": {{}}, "layers": {listed}, "metadata": {metadata}}}'.encode()


def nested_svg(refer, element="g"):
    levels = [f'<{element} id="l{n + 1}">{refer(n) * 10}</{element}>' for n in range(7)]
    sheet = "".join(f".c{n} {{ mask: url(#l{n}) }}" for n in range(8))
    inside = f'<style>{sheet}</style><defs><path id="l0" d="M0 0h9v9z"/>{"".join(levels)}</defs>'
    return SVG.format(inside + refer(7)).encode()


def png(side):
    """Black, at one bit a pixel."""

    def chunk(name, data):
        checksum = zlib.crc32(name + data)
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", checksum)

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress(bytes(side * (side // 8 + 1))))
    return b"\x89PNG\r\n\x1a\n" + head + rows + chunk(b"IEND", b"")


def wrapped(data, kind):
    address = f"data:{kind};base64,{base64.b64encode(data).decode()}"
    return SVG.format(f'<image width="9" height="9" href="{address}"/>').encode()


def uses(level):
    return f'<use href="#l{level}"/>'


REFUSED = {
    "large.json": (lambda: style(metadata=f'"{"x" * 300 * 2**20}"'), "limit for a style is 100 MB"),
    "layers.json": (lambda: style(20_000), "20,000 layers, and the limit for a style is 5,000"),
    "deep.json": (lambda: style(metadata='{"a":' * 5000 + "0" + "}" * 5000), "500 levels"),
    "crowded.json": (lambda: style(metadata=f"[{'{},' * 20_000_000}0]"), "5,000,000"),
    "uses.svg": (lambda: nested_svg(uses), "50,000 shapes"),
    "masks.svg": (lambda: nested_svg(lambda n: f'<path class="c{n}"/>', "mask"), "50,000 shapes"),
    "inner.svg": (lambda: wrapped(nested_svg(uses), "image/svg+xml"), "50,000 shapes"),
    "vast.png": (lambda: png(20_000), "64 megapixels"),
    "vast.svg": (lambda: wrapped(png(20_000), "image/png"), "64 megapixels"),
    "empty.json": (lambda: b"[" + b"{}," * 60_000_000 + b"{}]", "10,000,000 items in one list"),
    "cell.json": (lambda: b'[{"a":' + b"[" * 50_000 + b"]" * 50_000 + b"}]", "500 levels"),
    "name.csv": (lambda: b"a," + b"n" * 15_000_000 + b"\n1,2\n", "limit of 10,000 characters"),
    "name.json": (lambda: b'[{"' + b"n" * 15_000_000 + b'": 1}]', "limit of 10,000 characters"),
    "tags.kml": (lambda: b"<kml>" + b"<a/>" * 30_000_000 + b"</kml>", "5,000,000 elements"),
    "long.recipe": (lambda: b" " * 129 * 2**20, "limit for a recipe, 128 MB"),
}
QUICK = {"layers.json", "deep.json", "uses.svg", "vast.png", "name.csv"}


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[] if n in QUICK else pytest.mark.slow) for n in REFUSED]
)
def test_a_file_past_a_limit_is_refused_by_name(studio, browser, tmp_path, name):
    contents, cause = REFUSED[name]
    path = tmp_path / name
    path.write_bytes(contents())
    before = studio.style()
    with capped(browser):
        refusal = open_path(studio, path)
    path.unlink()
    assert name in refusal and cause in refusal
    assert studio.style() == before


def test_files_within_the_limits_open(studio):
    studio.open("reused.svg", SVG.format('<path id="l0" d="M0 0h9v9z"/>' + uses(0) * 2000))
    studio.open("photo.png", png(4000))
    studio.open("survey.csv", "a," + "Why? " * 1500 + "\n1,2\n")
    studio.open("braces.json", json.dumps([{"text": '\\"' + "[" * 600}]))
    opened = "[map.hasImage('own-reused'), map.hasImage('own-photo'), datasets.list().length]"
    assert studio.value(opened) == [True, True, 2]


def test_a_style_from_an_address_has_the_same_limits(studio, site):
    site.files["/style.json"] = style(5001)
    studio.shell("session.hosts.allow(argument)", site.host)
    for call in ("await basemap.use", "map.setStyle"):
        assert "5,001 layers" in studio.run(f'{call}("{site.url}/style.json")').error.message


@pytest.mark.slow
def test_a_download_ends_at_its_limit(studio, site):
    site.files["/endless"] = bytes(257 * 2**20)
    studio.shell("session.hosts.allow(argument)", site.host)
    assert "limit of 256 MB" in studio.run(f'await fetch("{site.url}/endless")').error.message


def test_a_pasted_prompt_of_megabytes_never_gets_into_the_box(studio, browser):
    box = studio.chat.get_by_role("textbox", name="Message")
    box.fill("What I had typed")
    with capped(browser):
        studio.page.keyboard.insert_text("word " * 1_000_000)
        expect(studio.chat.get_by_role("alert")).to_contain_text("100,000 characters")
    expect(box).to_have_value("What I had typed")
    box.clear()
    expect(studio.chat.get_by_role("alert")).to_have_count(0)


def test_a_large_pasted_table_opens_at_once(studio, browser):
    studio.page.get_by_role("button", name="Paste a table").click()
    with capped(browser):
        studio.page.keyboard.insert_text("n\tsquare\n" + "12\t144\n" * 200_000)
        eventually(lambda: studio.shell("core.datasets.length"))
    assert studio.value("return datasets.list()[0].length") == 200_000


def exported(studio):
    studio.page.get_by_title("Projects").click()
    with studio.page.expect_download() as download:
        studio.page.locator("project-list").evaluate("(list) => list.projects.export()")
    studio.page.keyboard.press("Escape")
    return download.value.path().read_bytes()


def with_padding(project, key):
    """Adds a part that claims 4,000 MB, and has no such contents: unpacking it would fail."""
    file = io.BytesIO(project)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"parts/{key}", "padding")
        archive.getinfo(f"parts/{key}").file_size = 4000 * 2**20
    return file.getvalue()


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_project_unpacks_only_what_it_refers_to(fresh, browser, tmp_path):
    fresh.open("towns.csv", "name,lon,lat\nAa,1,2\n")
    project, path = exported(fresh), tmp_path / "padded.tabwire"
    fresh.shell("session.undo()")
    path.write_bytes(with_padding(with_padding(project, "blob-spare"), "json-spare"))
    with capped(browser):
        assert open_path(fresh, path) is None
    assert fresh.value("return datasets.get('towns').length") == 1

    state = json.loads(zipfile.ZipFile(io.BytesIO(project)).read("project.json"))["state"]
    path.write_bytes(with_padding(project, state))
    with capped(browser):
        assert "padded.tabwire. It unpacks to more than the limit" in open_path(fresh, path)


HOLD_THE_SAVE = """() => new Promise((held) => {
  indexedDB.open("tabwire").onsuccess = ({target: {result}}) => {
    const parts = result.transaction("parts", "readwrite").objectStore("parts");
    const again = () => { parts.count().onsuccess = again; held(); };
    again();
  };
})"""

NOTES = """() => new Promise((count) => {
  indexedDB.open("tabwire-saving").onsuccess = ({target: {result}}) => {
    result.transaction("steps").objectStore("steps").count().onsuccess = ({target}) =>
      count(target.result);
  };
})"""


def test_a_file_that_was_still_being_saved_is_named_on_reopening(fresh, context):
    fresh.open("kept.csv", "name,lon,lat\nAa,1,2\n")
    saved(fresh)
    eventually(lambda: fresh.page.evaluate(NOTES) == 0)
    fresh.page.evaluate(HOLD_THE_SAVE)
    fresh.open("lost.csv", "name,lon,lat\nBb,3,4\n")
    eventually(lambda: fresh.page.evaluate(NOTES) == 1)
    fresh.page.close()

    again = Studio(context.new_page(), fresh.server)
    expect(again.page.get_by_text("was not yet saved")).to_have_text(
        "“Open lost.csv” was not yet saved when the studio closed. Open the file again."
    )
    assert again.value("return datasets.list().map(({id}) => id)") == ["kept"]
    assert again.page.evaluate(NOTES) == 0
