"""Work is never lost."""

import io
import json
import threading
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.projects import contents, exported, projects, saved
from tests.support.provider import runs, says
from tests.support.studio import VIEWPORT, Studio, reached

FIXTURES = Path(__file__).parent / "fixtures"
TOWNS = "name,lon,lat\nSète,3.7,43.4\nOslo,10.7,59.9\n"
DRAW = """map.addLayer({id: "towns", type: "circle", "source-layer": "data",
  source: datasets.get("towns").source()});
map.addImage("dot", new ImageData(2, 2));
map.addSource("pin", {type: "geojson", data: {type: "Point", coordinates: [1, 2]}});
datasets.add("made", [{n: 1}]);
map.jumpTo({center: [8, 52], zoom: 2});"""
WORK = """const drawn = map.queryRenderedFeatures({layers: ["towns"]});
const names = drawn.map((feature) => feature.properties.name);
const pin = map.getStyle().sources.pin.data.coordinates;
return [names.sort(), map.hasImage("dot"), pin, datasets.get("made").data.rows]"""
WORK_SEEN = [["Oslo", "Sète"], True, [1, 2], [[1]]]
PAINT = "map.setPaintProperty('water', 'fill-color', '{}')".format
WATER = "map.getPaintProperty('water', 'fill-color')"

LOAD_DATABASE = """async (stores) => {
  const opening = indexedDB.open("tabwire", 1);
  opening.onupgradeneeded = () => {
    for (const [name, records] of Object.entries(stores)) {
      const keyPath = name == "projects" ? "id" : undefined;
      const store = opening.result.createObjectStore(name, {keyPath});
      for (const [key, value] of records) {
        const bytes = value.base64 && Uint8Array.from(atob(value.base64), (c) => c.charCodeAt(0));
        store.put(bytes ? new Blob([bytes]) : value, keyPath ? undefined : key);
      }
    }
  };
  await new Promise((done) => opening.onsuccess = done);
  opening.result.close();
}"""


def rewritten(data, change):
    """The project file with other contents, and the right checksums for them."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    change(files)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, part in files.items():
            archive.writestr(name, part)
    return buffer.getvalue()


def assert_whole(studio):
    expect(studio.chat.locator(".prose")).to_have_text(["Drawn."])
    assert studio.value(WORK) == WORK_SEEN
    studio.page.get_by_role("button", name="Undo", exact=True).click()
    studio.page.wait_for_function("() => !studio.core.style.sources.pin")
    assert studio.value("datasets.list().map((ds) => ds.id)") == ["towns"]


def test_a_project_outlasts_a_reload_and_travels_as_one_file(fresh, provider, site):
    page, chat = fresh.page, fresh.chat
    fresh.shell("session.preferences.update({apiKey: 'sk-person', remember: true})")
    fresh.shell("session.hosts.allow(argument)", site.host)
    fresh.open("towns.csv", TOWNS)
    provider.script(says("Hello."), runs(DRAW), says("Drawn."), says("Again."))
    fresh.say("hello")
    expect(chat.get_by_text("Hello.", exact=True)).to_be_visible()
    chat.get_by_role("button", name="New conversation").click()
    fresh.say("draw them")
    expect(chat.get_by_text("Drawn.")).to_be_visible()
    assert "hello" not in provider.requests[-1].text
    saved(fresh)

    fresh.reload()
    data = exported(page, projects(fresh).get_by_role("button", name="Export Untitled map"))
    page.keyboard.press("Escape")
    assert_whole(fresh)
    assert fresh.shell("[...session.hosts.allowed]") == [site.host]
    page.get_by_label("Conversations").select_option(label="hello")
    expect(chat.locator(".prose")).to_have_text(["Hello."])

    assert b"sk-person" not in contents(data) and site.host.encode() not in contents(data)
    fresh.pick("mine.tabwire", data)
    assert_whole(fresh)
    assert fresh.shell("[...session.hosts.allowed]") == []

    def newer(files):
        files["project.json"] = files["project.json"].replace(b'"format": 3', b'"format": 4')

    def without_files(files):
        for name in [name for name in files if "blob-" in name]:
            del files[name]

    def garbled(files):
        files.update({name: b"\0\1\2" for name in files if "blob-" in name})

    flipped = rewritten(data, lambda files: None).replace(b"Oslo", b"Olso")
    broken = [data[:-200], flipped, rewritten(data, without_files), rewritten(data, garbled)]
    for words, file in [
        ("newer version", rewritten(data, newer)),
        *(("damaged", b) for b in broken),
    ]:
        fresh.pick("bad.tabwire", file)
        expect(page.locator(".notice.error")).to_contain_text(words)
        reached(page.locator(".notice.error").get_by_role("button", name="Dismiss")).click()
        assert fresh.value("datasets.get('towns').length") == 2

    dialog = projects(fresh)
    expect(dialog.get_by_role("listitem")).to_have_count(2)
    dialog.get_by_role("button", name="Rename").last.click()
    dialog.get_by_label("Name", exact=True).fill("First")
    page.keyboard.press("Enter")
    dialog.get_by_role("button", name="Duplicate First").click()
    expect(dialog.locator(".project b")).to_have_text(["Untitled map", "First", "First (copy)"])
    dialog.get_by_role("button", name="Delete First", exact=True).click()
    expect(dialog.locator(".project b")).to_have_text(["Untitled map", "First (copy)"])
    dialog.locator(".project", has_text="First (copy)").click()
    expect(chat.locator(".prose")).to_have_text(["Hello."])
    projects(fresh).get_by_role("button", name="New project").click()
    expect(page.locator(".dataset")).to_have_count(0)
    assert fresh.errors == []


@pytest.mark.parametrize("length", [100, 1_000_000])
@pytest.mark.slow
def test_a_tab_killed_in_the_middle_of_a_save_leaves_the_last_whole_one(fresh, context, length):
    rows = "".join(f"{i % 360 - 180},{i % 170 - 85},{i}\n" for i in range(length))
    fresh.open("rows.csv", "lon,lat,n\n" + rows)
    fresh.value(PAINT("red"))
    saved(fresh)
    # The new parts are written and the old ones deleted; the tab then hangs before the head is.
    fresh.page.evaluate(
        """() => {
          const {put} = IDBObjectStore.prototype;
          IDBObjectStore.prototype.put = function (...args) {
            if (this.name == "heads") { console.log("mid-save"); for (;;); }
            return put.apply(this, args);
          };
        }"""
    )
    with fresh.page.expect_console_message(lambda message: message.text == "mid-save"):
        fresh.shell("void session.run(argument)", PAINT("blue"))
    fresh.page.close()

    again = Studio(context.new_page(), fresh.server)
    assert again.value(f"[{WATER}, datasets.get('rows').stats('n').max]") == ["red", length - 1]


def test_two_tabs_know_of_each_other_and_never_overwrite_each_other(fresh, context, provider):
    gate = threading.Event()
    provider.script(runs(PAINT("red")), says("Red.").held(gate, after=0))
    fresh.say("red")
    expect(fresh.chat.locator(".run.ok")).to_be_visible()
    saved(fresh)
    other = Studio(context.new_page(), fresh.server)
    expect(other.chat.locator(".ending")).to_contain_text("still running in another tab")
    gate.set()
    fresh.idle()
    saved(fresh)
    expect(other.page.locator(".saving")).to_have_text("Changed in another tab")
    reached(other.page.get_by_role("button", name="Show the latest")).click()
    expect(other.chat.locator(".prose")).to_have_text(["Red."])

    other.value(PAINT("green"))
    saved(other)
    fresh.value(PAINT("blue"))
    expect(fresh.page.locator(".notice.error")).to_contain_text("Untitled map (copy)")
    for studio, color in [(fresh, "blue"), (other, "green")]:
        studio.reload()
        assert studio.value(WATER) == color

    dialog = projects(other)
    for count, name in [(3, "Untitled map"), (4, "Untitled map (copy)")]:
        dialog.get_by_role("button", name=f"Duplicate {name}", exact=True).click()
        expect(dialog.get_by_role("listitem")).to_have_count(count)
    ends = ["", " (copy 2)", " (copy 3)", " (copy)"]
    names = dialog.locator(".project b").all_text_contents()
    assert sorted(names) == [f"Untitled map{end}" for end in ends]
    dialog.get_by_role("button", name="Delete Untitled map (copy)", exact=True).click()
    expect(fresh.page.locator(".saving")).to_have_text("Deleted in another tab")


@pytest.mark.slow
def test_leaving_a_project_while_it_loads_or_runs_a_recipe_mixes_nothing(fresh):
    page = fresh.page
    projects(fresh)
    page.evaluate("""() => {
      window.all = document.querySelector("project-list").projects;
      const {session} = studio.core;
      session.load = (...project) => {
        delete session.load;
        const loading = session.load(...project);
        window.left = all.create();
        return loading;
      };
    }""")
    page.keyboard.press("Escape")
    fresh.pick("project-1.tabwire", (FIXTURES / "project-1.tabwire").read_bytes())
    page.wait_for_function("() => window.left?.then(() => true)")
    page.evaluate("all.database.list().then(([{id}]) => all.open(id))")
    assert_whole(fresh)

    recipe = "//: tabwire recipe 1\n"
    recipe += "".join(f"//: step {n}\n{PAINT(f'rgb({n}, 0, 0)')}\n" for n in range(200))
    page.evaluate("(text) => void (window.replayed = studio.replay(text))", recipe)
    page.wait_for_function("() => studio.core.session.history.steps.at(-1).label >= 1")
    page.evaluate("all.create()")
    assert "Stopped at step" in page.evaluate("replayed")["failure"]
    assert fresh.shell("session.history.steps") == []


def test_a_reload_during_a_turn_runs_no_call_twice(fresh, provider):
    hang = "await new Promise(() => {})"
    provider.script(runs(PAINT("red")) + runs(hang) + runs("map.setZoom(3)"), says("Done."))
    fresh.say("go")
    expect(fresh.chat.locator(".run").nth(1)).to_contain_text("Running")
    saved(fresh)
    fresh.reload()
    fresh.chat.get_by_role("button", name="Continue").click()
    expect(fresh.chat.get_by_text("Done.")).to_be_visible()
    assert "Interrupted" in provider.requests[-1].outputs[1]
    assert fresh.value(f"[{WATER}, map.getZoom()]") == ["red", 3]


def test_a_full_or_blocked_store_is_shown_with_a_way_to_export(browser, server):
    with browser.new_context(viewport=VIEWPORT) as context:
        page = context.new_page()
        quota = {"origin": server.url, "quotaSize": 1}
        context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
        studio = Studio(page, server)
        studio.value(PAINT("red"))
        notice = page.locator(".notice.error")
        expect(notice).to_contain_text("storage is full")
        data = exported(page, notice.get_by_role("button", name="Export the project"))

        page.add_init_script(
            "indexedDB.open = () => { throw new DOMException('', 'SecurityError') }"
        )
        page.on("dialog", lambda dialog: dialog.accept())
        studio.reload()
        expect(notice).to_contain_text("storage is blocked")
        studio.pick("rescued.tabwire", data)
        page.wait_for_function("() => studio.core.style.layers[0].paint['fill-color'] == 'red'")


@pytest.mark.slow
def test_what_was_stored_in_format_1_still_opens(context, server):
    """These fixtures are never written again: a later format gets fixtures of its own."""
    page = context.new_page()
    page.goto(f"{server.url}/healthz")
    page.evaluate(LOAD_DATABASE, json.loads((FIXTURES / "database-1.json").read_bytes()))
    studio = Studio(page, server)
    assert_whole(studio)
    studio.pick("project-1.tabwire", (FIXTURES / "project-1.tabwire").read_bytes())
    expect(page.locator(".dataset")).to_have_count(2)
    assert_whole(studio)
