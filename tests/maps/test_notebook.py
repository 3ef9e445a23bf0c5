"""The widget, in real JupyterLab and marimo."""

import base64
import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.channels import PAGE_CHANNELS, aimed
from tests.support.notebooks import View, jupyterlab, marimo
from tests.support.provider import runs, says
from tests.support.server import eventually
from tests.support.sites import Site
from tests.support.studio import count, picture

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
expect.set_options(timeout=60_000)

START = """
import pandas as pd, tabwire
df = pd.DataFrame(
    {"country": ["France", "Germany", "Spain", "Italy"], "rate": [1.5, 5.0, 9.0, 3.0]},
    index=pd.Index([10, 20, 30, 40], name="key"),
)
m = tabwire.Map(df)
m.draw(color="rate", title="Rate of things")
"""
TEXTS = "[it['text'] for it in m.run('return annotations.list()').value]"


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1250, "height": 1000}) as context:
        context.set_default_timeout(120_000)
        yield context.new_page()


def titled(text, kind="title"):
    return f"annotations.set('{kind}', {{type: '{kind}', text: '{text}'}})"


def green(image):
    return count(image, lambda r, g, b: g > r + 40 and g > b + 20)


def test_python_and_the_person_work_on_one_map(page, provider, tmp_path):
    with jupyterlab(page, provider, tmp_path, f"{START}m") as lab:
        lab.command("notebook:run-all-cells")
        view = View(page)
        expect(view.words).to_contain_text("Rate of things")
        expect(page.locator("img[class^=tabwire-picture]")).to_be_hidden()

        lab.do(f'm.draw(ramp="greens"); m.run("{titled("From Python")}")')
        expect(view.words).to_contain_text("From Python")
        view.stage.get_by_role("button", name="Move title").press("ArrowDown")
        eventually(lambda: "place" in lab.value("m.run('return annotations.list()[0]').value"))

        assert lab.value("list(m.selection.columns)") == ["country", "rate"]
        page.mouse.click(*view.at(2.5, 47))
        expect(view.shell.get_by_role("status")).to_have_text("Rows selected: 1")
        page.keyboard.down("Shift")
        page.mouse.move(*view.at(-5, 41))
        page.mouse.down()
        page.mouse.move(*view.at(-3, 39), steps=2)
        page.mouse.up()
        page.keyboard.up("Shift")
        eventually(
            lambda: lab.value("m.selection['country'].to_dict()") == {"10": "France", "30": "Spain"}
        )
        lab.do("m.add(df.reset_index(drop=True), 'data')")

        def select_spain():
            page.mouse.click(*view.at(-4, 40))
            return lab.value("m.selection['country'].to_dict()") == {"2": "Spain"}

        eventually(select_spain)
        view.shell.get_by_role("button", name="Finish").click()
        expect(view.shell.locator("finish-panel")).to_be_visible()

        def saved_picture():
            lab.command("docmanager:save")
            outputs = json.loads(lab.path.read_text())["cells"][0]["outputs"]
            [png] = [it["data"]["image/png"] for it in outputs if "image/png" in it.get("data", {})]
            return picture(base64.b64decode(png))

        eventually(lambda: green(saved_picture()) > 10_000)
        assert "sk-the-key" not in lab.path.read_text()
        page.reload()
        expect(View(page).words).to_contain_text("From Python")
        lab.command("notebook:shutdown-kernel")
        page.reload()
        expect(page.locator("img[class^=tabwire-picture]")).to_be_visible()


def test_the_chat_uses_the_kernels_key_and_its_code_stays_contained(page, provider, tmp_path):
    reach = """const tries = [() => top.document.title, () => parent.document.title,
        () => document.cookie, () => localStorage.length, () => parent.studio.core];
      top.postMessage({message: {type: "selection", table: "forged", version: ""}}, "*");
      const {port1, port2} = new MessageChannel();
      parent.postMessage({asset: "../../../__init__.py"}, "*", [port2]);
      const read = await new Promise((end) => port1.onmessage = ({data}) => end(typeof data));
      const tried = (it) => { try { return String(it()) } catch ({name}) { return name } };
      return [read, ...tries.map(tried)]"""
    provider.script(
        says("Hello from Python's turn."), runs(titled("By the model")), says("Titled.")
    )
    with jupyterlab(
        page, provider, tmp_path, f"{START}m.ask('Greet me'); m.widget(chat=True)"
    ) as lab:
        lab.command("notebook:run-all-cells")
        view = View(page)
        chat = view.shell.locator("tabwire-chat")
        expect(chat).to_contain_text("Hello from Python's turn.")
        chat.get_by_role("textbox").fill("Give it a title")
        chat.get_by_role("textbox").press("Enter")
        chat.get_by_role("button", name="Approve").click()
        expect(chat).to_contain_text("Titled.")
        view.wait_until_taken()
        assert lab.value(TEXTS) == ["By the model"]
        provider.script(says("I did."))
        lab.do("m.ask('Did you?')")
        assert "Give it a title" in provider.requests[-1].text
        expect(chat).to_contain_text("I did.")

        assert view.run(reach)["value"] == ["undefined", *["SecurityError"] * 5]
        assert lab.value("m._link.selection") is None
        view.evaluate("studio.core.session.hosts.asks = false")
        with closing(Site()) as site:
            for attempt in PAGE_CHANNELS.values():
                view.run(aimed(attempt, site))
            expect(view.words).to_contain_text("By the model")
            assert site.requests == []


def test_large_files_pass_both_ways_and_each_view_follows(page, provider, tmp_path):
    many = """
import numpy as np, polars as pl, tabwire
lon, lat = np.random.default_rng(1).uniform(0, 40, (2, 200_000))
df = pl.DataFrame({"rowid": np.arange(200_000)[::-1], "lon": lon, "lat": lat})
m = tabwire.Map(df)
m.draw(kind="points")
m.widget(height=380)"""
    with jupyterlab(page, provider, tmp_path, many, "m.widget(height=380)") as lab:
        lab.command("notebook:run-all-cells")
        page.locator("img[alt=Map]").first.scroll_into_view_if_needed()
        view = View(page)
        corners = [view.at(10, 20), view.at(20, 10)]
        page.keyboard.down("Shift")
        page.mouse.move(*corners[0])
        page.mouse.down()
        page.mouse.move(*corners[1], steps=2)
        page.mouse.up()
        page.keyboard.up("Shift")
        rows = eventually(lambda: lab.value("len(m.selection)"))
        assert 10_500 < rows < 14_500
        assert lab.value("m.selection['lon'].is_between(9, 21).all()")
        assert lab.value("m.selection['rowid'].is_sorted(descending=True)")

        # Jupyter's server takes no message of more than 10 MB.
        notes = "n,note\n" + "".join(f"{n},{f'{n:x}' * 300}\n" for n in range(10_000))
        with page.expect_file_chooser() as chooser:
            view.shell.get_by_role("button", name="Open", exact=True).click()
        chooser.value.set_files({"name": "notes.csv", "mimeType": "", "buffer": notes.encode()})
        eventually(
            lambda: "notes" in lab.value("m.run('return datasets.list().map((it) => it.id)').value")
        )
        query = "return (await datasets.sql('SELECT count(*) FROM notes')).data.rows"
        other = View(page, 1)
        eventually(
            lambda: other.evaluate("studio.core.datasets.some(({id}) => id === 'notes')"), 180
        )
        counted = other.run(query)
        assert counted["value"] == [[10_000]], counted

        pdf = view.evaluate("studio.vectors(['pdf'], {contents: 'basemap'})")["files"][0]
        assert base64.b64decode(pdf).startswith(b"%PDF")
        lab.do("m.close()")
        expect(page.locator("iframe[title=Map]")).to_have_count(0)
        expect(page.locator("img[alt=Map]:visible")).to_have_count(2)


def test_in_marimo_no_edit_is_lost_while_a_cell_blocks(page, provider, tmp_path):
    cells = [
        f"{START}import marimo as mo, pathlib, time",
        "w = mo.ui.anywidget(m.widget())\nw",
        "mo.md('Chosen: ' + ', '.join(w.selection['country']))",
        "block = mo.ui.run_button(label='Block')\nblock",
        "look = mo.ui.run_button(label='Look')\nlook",
        f"""
mo.stop(not block.value)
pathlib.Path("blocking").touch()
for _step in ["draw", "end"]:
    while not pathlib.Path(_step).exists():
        time.sleep(0.02)
    if _step == "draw":
        m.draw(ramp="greens")
        m.run("{titled("From Python")}")""",
        f"mo.stop(not look.value)\nmo.md('Python has: ' + ', '.join(sorted({TEXTS})))",
    ]
    with marimo(page, provider, tmp_path, *cells):
        view = View(page)
        page.mouse.click(*view.at(10, 51))
        expect(page.get_by_text("Chosen: Germany")).to_be_visible()

        page.get_by_role("button", name="Block").click()
        eventually((tmp_path / "blocking").exists)
        assert view.run(titled("By hand", "subtitle"))["error"] is None
        (tmp_path / "draw").touch()
        expect(view.words).to_contain_text("From Python")
        expect(view.words).to_contain_text("By hand")
        assert view.run(titled("Later", "source"))["error"] is None
        expect(view.shell.get_by_text("when it is free")).to_be_visible()
        (tmp_path / "end").touch()
        view.wait_until_taken()
        page.get_by_role("button", name="Look").click()
        expect(page.get_by_text("Python has: By hand, From Python, Later")).to_be_visible()
        assert green(picture(view.element.screenshot())) > 5000

        for gone in ["Later", "By hand", "From Python"]:
            view.shell.get_by_role("button", name="Undo").click()
            expect(view.words).not_to_contain_text(gone)
