"""Projects outlast a slip of the hand, a killed browser and a browser short of space."""

from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import Error, expect

from tabwire.browser.program import ARGUMENTS
from tests.support.editor import button, retype, select
from tests.support.projects import contents, controller, exported, projects, saved
from tests.support.server import eventually
from tests.support.studio import VIEWPORT, Studio

TOWNS = "name,lon,lat\nOslo,10.7,59.9\n"
TABLES = "datasets.list().map(({id}) => id)"
RECORDS = """() => new Promise((done) => {
  indexedDB.open("tabwire").onsuccess = ({target: {result}}) => {
    const names = [...result.objectStoreNames], reading = result.transaction(names);
    const counts = names.map((name) => reading.objectStore(name).count());
    reading.oncomplete = () => done(counts.reduce((sum, {result}) => sum + result, 0));
  };
})"""


def test_a_deletion_can_be_undone_until_it_is_made_final(fresh):
    page = fresh.page
    fresh.open("first.csv", TOWNS)
    controller(fresh).evaluate(
        "(all) => all.rename(all.saver.id, 'First').then(() => all.create())"
    )
    fresh.open("towns.csv", TOWNS)
    saved(fresh)
    dialog = projects(fresh)
    trash = dialog.get_by_role("region", name="Trash")
    dialog.get_by_role("button", name="Delete Untitled map").dblclick(delay=100)
    expect(page.locator(".dataset")).to_have_count(0)
    expect(trash.locator("li b")).to_have_text(["Untitled map"], timeout=10_000)
    trash.get_by_role("button", name="Restore").click()
    expect(page.locator(".dataset")).to_have_count(1)

    for count, name in enumerate(["Untitled map", "First"], 1):
        dialog.get_by_role("button", name=f"Delete {name}", exact=True).click()
        expect(trash.locator("li")).to_have_count(count)
    fresh.reload()
    assert fresh.value(TABLES) == []
    projects(fresh).get_by_role("button", name="Restore First").click()
    expect(page.locator(".dataset")).to_contain_text("first.csv")
    trash.get_by_role("button", name="Delete Untitled map for good").dblclick(delay=100)
    trash.get_by_role("button", name="Delete", exact=True).click()
    expect(trash).to_have_count(0)

    dialog.get_by_role("button", name="Delete First").click()
    expect(trash.locator("li")).to_have_count(1)
    page.add_init_script("{ const {now} = Date; Date.now = () => now() + 31 * 86400e3 }")
    fresh.reload()
    eventually(lambda: page.evaluate(RECORDS) == 0)
    assert fresh.errors == []


def test_text_that_was_not_applied_or_run_stays_with_its_project(fresh):
    page = fresh.page
    json = page.get_by_role("textbox", name="The layer as JSON")
    code = page.get_by_role("textbox", name="Code", exact=True)
    fresh.open("towns.csv", TOWNS)
    button(select(fresh, "water"), "Edit the layer as JSON").click()
    retype(fresh, json, '{"id": "half typed')
    button(page, "Code").click()
    retype(fresh, code, "return half")
    saved(fresh)
    fresh.reload()
    button(page, "Code").click()
    expect(code).to_have_text("return half", timeout=10_000)
    projects(fresh).get_by_role("button", name="New project").click()
    expect(code).not_to_have_text("return half")
    projects(fresh).locator(".project").last.click()
    expect(code).to_have_text("return half")
    select(fresh, "water")
    expect(json).to_have_text('{"id": "half typed')


def test_a_full_storage_can_still_be_emptied(fresh):
    fresh.open("towns.csv", TOWNS)
    saved(fresh)
    fresh.page.evaluate("""() => {
      IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError") };
    }""")
    dialog = projects(fresh)
    dialog.get_by_role("button", name="Delete Untitled map").click()
    dialog.get_by_role("button", name="Delete", exact=True).click()
    eventually(lambda: fresh.page.evaluate(RECORDS) == 0)


@pytest.mark.parametrize("granted", [True, False])
def test_a_browser_that_will_not_keep_the_work_gets_a_backup_offered(context, server, granted):
    context.add_init_script(
        f"""window.asked = 0;
        if (window == top) navigator.storage.persist = async () => (asked++, {int(granted)} > 0);"""
    )
    studio = Studio(context.new_page(), server)
    page, offer = studio.page, studio.page.get_by_role("button", name="Back up")
    assert (page.evaluate("asked"), offer.count()) == (0, 0)
    for name in ("towns.csv", "gone.csv"):
        studio.open(name, TOWNS + f"In {name},0,0\n")
        saved(studio)
    assert page.evaluate("asked") == 1
    expect(offer).to_have_count(0 if granted else 1, timeout=10_000)
    expect(page.locator(".notice")).to_have_count(0)
    if not granted:
        studio.shell("session.undo()")
        backup = contents(exported(page, offer))
        assert b"In towns.csv" in backup and b"In gone.csv" not in backup
        rest = page.get_by_role("button", name="Export with removed data")
        assert b"In gone.csv" in contents(exported(page, rest))


@pytest.mark.slow
def test_files_lost_with_a_killed_browser_are_named(playwright, chromium, server, tmp_path):
    profile, files = tmp_path / "profile", [tmp_path / "large.csv", tmp_path / "next.csv"]
    files[0].write_text("lon,lat,n\n" + "12.345,45.678,123456\n" * 1_000_000)
    files[1].write_text(TOWNS)

    def start():
        return playwright.chromium.launch_persistent_context(
            profile, executable_path=chromium, args=ARGUMENTS, viewport=VIEWPORT
        )

    context = start()
    page = Studio(context.pages[0], server).page
    # However fast the machine, the browser dies before the file is read.
    page.evaluate("void studio.core.session.hold(() => new Promise(() => {}))")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(files)
    expect(page.get_by_text("Reading large.csv")).to_be_visible()
    started = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if f"--user-data-dir={profile}" in " ".join(process.cmdline()):
                started.append(process)
    for process in started:
        with suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(started, timeout=10)
    with suppress(Error):
        context.close()

    with start() as context:
        notice = Studio(context.pages[0], server).page.locator(".notice.error")
        for file in files:
            expect(notice).to_contain_text(f"“Open {file.name}” was not yet saved", timeout=10_000)
