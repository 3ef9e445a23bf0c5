"""The main job, and containment, in the browsers that are not Chromium."""

import io
import zipfile
from contextlib import closing, suppress

import pytest
from selenium.common import WebDriverException
from selenium.webdriver import Keys

from tests.browser.test_main_job import DROP, GREEN_SQUARES, SITES
from tests.browser.test_markers import HABITS
from tests.support.apps import example, served
from tests.support.channels import CHANNELS, HINTS, PRIVATE
from tests.support.provider import runs, says
from tests.support.server import eventually
from tests.support.sites import Site
from tests.support.static_app import ATTEMPTS, attempted, static_app
from tests.support.studio import count, picture

pytestmark = pytest.mark.slow

# What reaches nobody even from a page with no policy. Safari, unlike this build, has WebRTC.
MISSING = {"firefox": set(), "MiniBrowser": {"prefetch", "webrtc", "window.open"}}
SAVED = "document.querySelector('.saving').textContent == 'Saved'"


def greens(image):
    return count(image, lambda *color: color == (0, 0xC0, 0))


def test_key_file_prompt_rollback_reload_and_exports(tab, server, provider, site):
    provider.key = "sk-person"
    failing = "map.removeLayer('water');\nnull.oops"
    provider.script(runs(failing), runs(GREEN_SQUARES), says("Drew **four** squares."))
    tab.open_studio(server.url)
    tab.press("Settings")
    tab.element("[role=note]", "cannot guarantee")
    tab.element("[name=apiKey]").send_keys("sk-person", Keys.ENTER)
    tab.evaluate(f"({DROP})(argument)", ["sites.csv", SITES])
    tab.element("drawing-form")
    tab.evaluate("session.undo()")
    tab.say("green squares")
    tab.press("Approve")
    tab.element(".run.failed", "rolled back")
    tab.press("Approve")
    tab.element(".prose strong", "four")
    assert '"line":2' in provider.requests[1].outputs[0]
    assert tab.value("return Boolean(map.getLayer('water'))")
    eventually(lambda: greens(tab.pixels()) > 50)

    tab.until(SAVED)
    tab.open_studio(server.url)
    tab.element(".prose strong", "four")
    assert tab.value("return datasets.get('sites').length") == 4
    eventually(lambda: greens(tab.pixels()) > 50)

    tab.press("Export")
    assert greens(picture(tab.save("Save PNG"))) > 50
    assert b'id="squares"' in tab.save("Save SVG")
    assert tab.save("Save PDF").startswith(b"%PDF")
    assert "style.json" in zipfile.ZipFile(io.BytesIO(tab.save("Save style"))).namelist()
    site.files["/map.html"] = tab.save("Save HTML")
    tab.driver.get(f"{site.url}/map.html")
    eventually(lambda: greens(tab.pixels()) > 50)


def test_sql_a_join_a_projection_a_chart_and_an_icon(tab, server):
    tab.open_studio(server.url)
    icon = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9z"/></svg>'
    tab.evaluate("studio.open([new File([argument], 'mark.svg')])", icon)
    total = tab.value(
        """const ds = datasets.add("t", [{country: "France", n: 1}, {country: "Peru", n: 2}]);
        await geo.draw(ds);
        await geo.project("equal-earth");
        await charts.set("bars", {data: {name: "t"}, mark: "bar",
          encoding: {x: {field: "country"}, y: {field: "n", type: "quantitative"}}});
        await screenshot();
        const [sum] = (await datasets.sql("SELECT sum(n) AS n FROM t")).column("n");
        const drawn = map.queryRenderedFeatures({layers: ["t"]});
        return [sum, map.hasImage("own-mark"), drawn.length > 1]"""
    )
    assert total == [3, True, True]


def test_a_marker_of_html_and_a_popup_are_saved_and_drawn_in_a_picture(tab, server):
    tab.open_studio(server.url)
    tab.value(HABITS)
    tab.evaluate("session.undo().then(() => session.redo())")
    drawn = picture(tab.evaluate("studio.png({width: 600, height: 600, ratio: 1})"))
    for color in [(255, 0, 255), (0, 255, 255), (255, 255, 0), (0x22, 0x22, 0x22)]:
        assert count(drawn, lambda *seen, color=color: seen == color) > 100, color
    tab.evaluate("session.undo()")


def test_an_endless_loop_ends_at_the_deadline(tab, server):
    tab.open_studio(server.url)
    tab.evaluate("studio.configure({timeout: 1})")
    report = tab.run("map.removeLayer('water'); for (;;) {}")
    assert (report["error"]["name"], report["rolledBack"]) == ("TimeoutError", True)


def test_the_message_box_grows_with_its_text(tab, server):
    tab.open_studio(server.url)
    box = tab.element("textarea")
    height = box.size["height"]
    box.send_keys("a long prompt " * 12)
    eventually(lambda: box.size["height"] > 2 * height)


def test_the_chat_in_an_app_of_its_own(tab, provider, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-server")
    provider.script(
        runs("board.rows.length = 1; throw new Error('no')"),
        runs("board.title = `${board.rows.length} rows`"),
        says("Renamed."),
    )
    with served(example("dashboard", tmp_path)["app"]) as (url, _):
        tab.driver.get(url)
        tab.say("rename it")
        tab.press("Approve")
        tab.element(".run.failed", "rolled back")
        tab.press("Approve")
        tab.element("h1", "27 rows")
        tab.element(".prose", "Renamed.")
        tab.press("Undo this turn")
        tab.element("h1", "Sales, first quarter")


def test_code_reaches_nothing_of_the_shell(tab, server):
    tab.open_studio(server.url)
    for attempt in PRIVATE:
        assert not tab.run(attempt)["ok"], attempt
        assert tab.evaluate(f"({attempt}) !== undefined"), attempt


def contacted(tab, attempts, run, bare):
    def is_open():
        # The last attempt may still be taking the tab elsewhere.
        with suppress(WebDriverException):
            tab.driver.get(bare)
            return tab.evaluate("window.drawn ?? Boolean(window.early)")

    def run_bare(code):
        eventually(is_open)
        tab.evaluate("void window.eval(argument)", code)

    with attempted(HINTS | attempts, run, run_bare, MISSING[tab.driver.name]) as targets:
        return {channel for channel, target in targets.items() if target.contacts}


def test_nothing_leaves_the_studio(tab, server, site):
    def run(code):
        report = tab.run(code)
        tab.evaluate("session.undo()")
        return report

    tab.open_studio(server.url)
    tab.evaluate("void (session.hosts.asks = false)")
    assert contacted(tab, CHANNELS, run, f"{site.url}/stock.html") == set()


@pytest.mark.parametrize("with_headers", [False, True])
def test_nothing_leaves_an_apps_frame_and_each_run_is_asked_about(tab, with_headers):
    with static_app(with_headers) as host:
        tab.driver.get(f"{host.url}/app.html")
        tab.element("textarea")
        tab.evaluate("void window.session.runForAgent('1')")
        tab.press("Reject")

        def run(code):
            return tab.evaluate("window.session.run(argument)", code)

        assert contacted(tab, ATTEMPTS, run, f"{host.url}/bare.html") == set()


def test_a_download_follows_a_redirect_only_to_an_allowed_host(tab, server, site):
    with closing(Site()) as other:
        other.files["/a.csv"] = b"a,b\n1,2\n"
        site.redirects["/away.csv"] = f"{other.url}/a.csv"
        code = f"return (await datasets.open('{site.url}/away.csv')).length"
        tab.open_studio(server.url)
        tab.evaluate("(session.hosts.asks = false, session.hosts.allow(argument))", site.host)
        assert "redirect" in tab.run(code)["error"]["message"]
        assert other.requests == []
        tab.evaluate("session.hosts.allow(argument)", other.host)
        assert tab.value(code) == 1
