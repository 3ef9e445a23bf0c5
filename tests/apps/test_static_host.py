"""The isolated mode from a host that sends no headers, and from one that does."""

import pytest
from fastapi import FastAPI, Response
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect

from tabwire import Bridge
from tests.support.apps import Tab, served
from tests.support.static_app import ATTEMPTS, PAGE, attempted, static_app


@pytest.mark.parametrize("with_headers", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_no_request_leaves_the_frame(page, with_headers):
    with static_app(with_headers) as host:
        tab = Tab(page, f"{host.url}/app.html")

        def run_bare(code):
            # Of its own, since an attempt may leave it in the middle of a navigation.
            bare = page.context.new_page()
            bare.goto(f"{host.url}/bare.html")
            bare.evaluate("(code) => void setTimeout(() => window.eval(code))", code)

        with attempted(
            ATTEMPTS, tab.run, run_bare, wait=lambda: page.wait_for_timeout(10)
        ) as targets:
            assert [channel for channel, site in targets.items() if site.requests] == []
            # Chromium opens a connection for a navigation that it then blocks. So runs are asked.
            contacted = {channel for channel, site in targets.items() if site.contacts}
            assert contacted <= (set() if with_headers else {"location"})


def test_a_frame_that_is_not_sealed_asks_before_each_run_until_the_person_says_otherwise(page):
    with static_app(with_headers=False) as host:
        tab = Tab(page, f"{host.url}/app.html")
        # What the releases stored whenever the settings were saved.
        stored = """JSON.stringify({format: 1, value: {approve: false}})"""
        tab.js(f"localStorage.setItem('tabwire.settings', {stored})")
        tab.reload()
        page.get_by_role("textbox").wait_for()
        tab.js("void (window.report = session.runForAgent('sheet.title = `b`'))")
        expect(page.locator(".run.pending")).to_contain_text("cannot guarantee")
        assert tab.run("sheet.title")["value"] == "a"
        page.get_by_role("button", name="Approve").click()
        assert tab.js("report")["changes"] == ["sheet.title: a → b"]

        page.get_by_role("button", name="Settings").click()
        page.get_by_label("Ask me before each run").uncheck()
        page.get_by_role("button", name="Save").click()
        tab.reload()
        assert tab.js("session.runForAgent('sheet.title')")["value"] == "a"


def test_a_sealed_frame_asks_nothing(page):
    with static_app(with_headers=True) as host:
        assert Tab(page, f"{host.url}/app.html").js("session.runForAgent('1')")["value"] == 1


@pytest.mark.parametrize("kind", ["text/javascript", "module"])
def test_a_host_without_cors_runs_a_classic_script_and_is_told_of_a_module(page, kind):
    app = FastAPI()
    app.mount("/tabwire", Bridge())
    script = "import(`${location.origin}/tabwire/tabwire.js`).then(t=>t.stage({expose:{a:[7]}}))"
    app.get("/s.js")(lambda: Response(script, media_type="text/javascript"))
    app.get("/stage.html")(lambda: HTMLResponse(f'<script type="{kind}" src="s.js"></script>'))
    app.get("/")(lambda: HTMLResponse(PAGE.format(bridge="/tabwire")))
    with served(app) as (url, _):
        report = Tab(page, url).run("a[0]")
    if kind == "module":
        assert "cannot load /s.js" in report["error"]["message"]
    else:
        assert report["value"] == 7
