"""Code that does not end by itself, and values that do not fit."""

import json
import os
import subprocess
from itertools import count

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tabwire.browser.program import ARGUMENTS, find_browser
from tests.support.provider import runs
from tests.support.server import eventually

RED = "map.setPaintProperty('water', 'fill-color', 'red');"
WATER = "map.getPaintProperty('water', 'fill-color')"


@pytest.mark.parametrize(
    "code",
    [
        "for (;;) try { for (;;); } catch {}",
        "try { while (true); } finally { return 'fine' }",
        "while (true) await 0",
        "await new Promise(() => {})",
    ],
)
def test_the_deadline_ends_it_without_a_rebuild(studio, code):
    studio.value("scratch.kept = 1")
    report = studio.run(RED + code, timeout=0.2)
    assert (report.error.name, report.rolled_back) == ("TimeoutError", True)
    assert studio.value(f"[scratch.kept, {WATER}]") == [1, "#c9dde8"]


def test_a_long_deadline_is_not_taken_for_a_hang(studio):
    studio.value("scratch.kept = 2")
    assert studio.run(RED + "for (;;);", timeout=3).error.name == "TimeoutError"
    assert studio.value("scratch.kept") == 2


def test_waiting_for_events_that_have_passed_does_not_hang(studio):
    studio.value(
        f"""await map.once("idle");
        map.setStyle(map.getStyle());
        await new Promise((loaded) => map.once("style.load", loaded));
        map.on("load", () => {{ {RED} }});"""
    )
    assert studio.value(WATER) == "red"


def test_a_stage_that_code_has_broken_is_rebuilt(studio):
    report = studio.run(RED + "JSON.stringify = null")
    assert (report.ok, report.rolled_back) == (False, True)
    assert "destroyed JSON.stringify" in report.error.message
    assert studio.value(WATER) == "#c9dde8"


def test_a_hang_that_the_guard_cannot_reach_rebuilds_the_stage_with_all_work(studio):
    studio.open("towns.csv", "name,lon,lat,n\nA,1,2,3\nB,4,5,6\n")
    studio.value(
        """const big = datasets.get("towns").filter((row) => row.n > 4);
        map.addLayer({id: "big", type: "circle", source: big.source(), "source-layer": "data"});
        datasets.add("made", [{x: 1}]);
        map.jumpTo({center: [4, 5], zoom: 3});"""
    )
    report = studio.run(RED + "/(a+)+$/.test('a'.repeat(99) + '!')", timeout=0.2)
    assert (report.error.name, report.rolled_back) == ("TimeoutError", True)
    assert studio.value(
        f"""[{WATER}, map.getZoom(), datasets.get("made").data.rows, datasets.get("towns").length,
        map.queryRenderedFeatures({{layers: ["big"]}})[0].properties.name]"""
    ) == ["#c9dde8", 3, [[1]], 2, "B"]


def test_stop_ends_a_waiting_run_and_a_spinning_one(fresh, provider):
    for number, code in enumerate(["await new Promise(() => {})", "while (true) {}"], 1):
        provider.script(runs(RED + code))
        fresh.say("go")
        expect(fresh.chat.locator(".run").last).to_contain_text("Running")
        fresh.chat.get_by_role("button", name="Stop").click()
        expect(fresh.chat.locator(".run .error")).to_have_count(number)
        expect(fresh.chat.locator(".run .error").last).to_contain_text("stopped")
        assert fresh.value(WATER) == "#c9dde8"


def test_browser_objects_read_sensibly(studio):
    summary, node, center = studio.value("[map, map.getContainer(), new maplibregl.LngLat(1, 2)]")
    assert summary.startswith("MapLibre Map: 10 layers") and len(summary) < 200
    assert node.startswith('<div id="map"')
    assert center == {"lng": 1, "lat": 2}
    assert "moveLayer(" in studio.value("describe(map, 'layer')")


def test_a_run_finishes_in_a_hidden_tab(browser, server, tmp_path, monkeypatch):
    """By raw CDP, because Playwright makes every page it is attached to visible."""
    if "headless-shell" in os.environ.get("TABWIRE_BROWSER", ""):
        monkeypatch.delenv("TABWIRE_BROWSER")  # It has no tabs to hide.
    flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={tmp_path}", *ARGUMENTS]
    flags += ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    program = find_browser(browser.browser_type.executable_path)
    process = subprocess.Popen([program, *flags, "about:blank"], stderr=subprocess.DEVNULL)
    try:
        address = tmp_path / "DevToolsActivePort"
        lines = eventually(lambda: address.exists() and address.read_text().split()[1:])
        with connect(f"ws://127.0.0.1:{address.read_text().split()[0]}{lines[0]}") as cdp:
            for number, url in zip(count(1), [f"{server.url}/", "about:blank"]):
                order = {"id": number, "method": "Target.createTarget", "params": {"url": url}}
                cdp.send(json.dumps(order))
                cdp.recv()
                assert server.run("1").ok
            eventually(lambda: server.run("document.visibilityState").value == "hidden")
            report = server.run(
                """map.jumpTo({center: [2.35, 48.85], zoom: 5});
                await map.once("idle");
                const labels = map.queryRenderedFeatures({layers: ["city-labels"]});
                const paris = labels.some((label) => label.properties.name == "Paris");
                return [document.visibilityState, paris]"""
            )
        assert (report.value, report.problems) == (["hidden", True], [])
    finally:
        process.terminate()
        process.wait()
