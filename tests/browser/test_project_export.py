"""What was removed from a project stays out of its file, unless the person asks for it."""

import pytest
from playwright.sync_api import expect

from tests.support.editor import pmtiles
from tests.support.projects import contents, exported, projects
from tests.support.provider import runs, says

SECRET = "country,kind,cases\nFrance,Zanzibar,7\nSpain,Quagga,9\nItaly,Quagga,3\n"
TOWNS = "name,lon,lat\nOslo,10.7,59.9\nBern,7.4,46.9\n"


def export(studio, with_removed=False):
    dialog = projects(studio)
    if with_removed:
        dialog.get_by_label("Include removed data").check()
    data = exported(studio.page, dialog.get_by_role("button", name="Export Untitled map").first)
    studio.page.keyboard.press("Escape")
    return data


def test_a_removed_table_is_in_no_step_turn_or_join(fresh, provider):
    fresh.open("towns.csv", TOWNS)
    fresh.open("wrong.csv", "a\nZanzibar\n")
    fresh.shell("session.undo()")
    provider.script(says("Two towns."))
    fresh.say("what is there")
    expect(fresh.chat.locator(".prose")).to_have_text(["Two towns."])
    fresh.open("secret.csv", SECRET)
    draw = """await geo.draw(datasets.get("towns"), {id: "towns"});
      await geo.draw(datasets.get("secret"), {id: "kinds", color: "kind"});
      return datasets.get("secret").column("kind")"""
    provider.script(runs(draw), says("One is Zanzibar."))
    fresh.say("draw them")
    expect(fresh.chat.locator(".prose")).to_have_text(["Two towns.", "One is Zanzibar."])
    fresh.page.get_by_role("button", name="Remove secret.csv", exact=True).first.click()
    fresh.page.wait_for_function("() => !studio.core.datasets.some(({id}) => id == 'secret')")

    data = export(fresh)
    assert b"Zanzibar" not in contents(data) and b"secret" not in contents(data)
    whole = export(fresh, with_removed=True)

    fresh.open("shared.tabwire", data)
    expect(fresh.chat.locator(".prose")).to_have_text(["Two towns."])
    assert fresh.value("datasets.list().map(({id}) => id)") == ["towns"]
    assert fresh.value(
        "(await map.queryRenderedFeatures()).some((it) => it.properties.name == 'Bern')"
    )
    assert fresh.shell("[session.canUndo, session.canRedo, core.troubles]") == [False, False, []]
    fresh.open("whole.tabwire", whole)
    expect(fresh.chat.locator(".prose")).to_have_text(["Two towns.", "One is Zanzibar."])
    fresh.shell("session.undo()")
    assert fresh.value("datasets.get('secret').length") == 3
    assert fresh.errors == []


def test_a_table_removed_from_a_file_of_two_does_not_travel_with_the_other(studio):
    studio.open("two.csv", f"Towns\n{TOWNS}\n\nCases\n{SECRET}")
    kept, removed = studio.value("datasets.list().map(({id}) => id)")
    studio.shell("core.edit('Remove', 'removeDataset', argument)", removed)
    data = export(studio)
    assert b"Zanzibar" not in contents(data)
    studio.open("shared.tabwire", data)
    assert studio.value(f"datasets.get('{kept}').column('name')") == ["Oslo", "Bern"]


@pytest.mark.parametrize("kind", ["GeoJSON", "image", "tiles"])
def test_other_removed_data_is_left_out_too(studio, kind):
    if kind == "tiles":
        studio.open("own.pmtiles", pmtiles("wells"))
    elif kind == "image":
        studio.value("map.addImage('own', new ImageData(2, 2))")
    else:
        studio.value(
            "map.addSource('own', {type: 'geojson', data: {type: 'Point', coordinates: [1, 2]}})"
        )
    assert b"blob-" in contents(export(studio))
    studio.value("""if (map.hasImage("own")) map.removeImage("own");
      const {layers, sources} = map.getStyle();
      const isOwn = (id) => id?.includes("own");
      for (const {id, source} of layers) if (isOwn(source)) map.removeLayer(id);
      for (const id of Object.keys(sources).filter(isOwn)) map.removeSource(id);""")
    assert b"blob-" not in contents(export(studio))


def test_redrawing_and_correcting_remove_nothing_so_the_history_goes_along(studio):
    studio.open("cases.csv", SECRET)
    for color in ("kind", "cases"):
        studio.value(f"void await geo.draw(datasets.get('cases'), {{color: '{color}'}})")
    studio.value("void await geo.draw(datasets.get('cases'), {filter: {kind: 'Quagga'}})")
    studio.value("void await datasets.reread('cases', {types: {cases: 'text'}})")
    studio.value("void await basemap.use('dark')")
    steps = studio.shell("session.history.steps.length")
    studio.open("again.tabwire", export(studio))
    assert studio.shell("session.history.steps.length") == steps
