"""Data by its address, a geocoder and streets, against the stand-ins of services.mjs."""

import json
import subprocess
from urllib.parse import parse_qs, urlsplit
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

import tabwire
from tests.support.projects import controller
from tests.support.server import eventually
from tests.support.sites import ROOT


class Services:
    def __init__(self, url):
        self.url, self.host = url, urlsplit(url).netloc

    def state(self, **changes):
        body = json.dumps(changes).encode() if changes else None
        with urlopen(f"{self.url}/state", body) as response:
            return json.load(response)

    def texts(self):
        queries = [parse_qs(urlsplit(path).query) for path in self.state()["requests"]]
        return [text for query in queries for text in query.get("q", [])]


@pytest.fixture
def services():
    command = ["node", ROOT / "tests/support/services.mjs"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield Services(process.stdout.readline().strip())
        process.kill()


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def paste(studio, address):
    press(studio.page, "Open an address")
    studio.page.get_by_label("Web address").fill(address)
    studio.page.keyboard.press("Enter")


def start(studio, code):
    """Runs code that waits for the person. `finish` gives its report."""
    studio.shell("void (window.started = session.run(argument))", code)


def finish(studio):
    return studio.shell("started")


@pytest.mark.slow
def test_a_sheet_is_opened_once_its_host_is_allowed_and_a_refresh_can_be_undone(studio, services):
    page, values = studio.page, 'return (await geo.shown("sheet")).column("value").sort()'
    paste(studio, f"{services.url}/spreadsheets/d/abc/edit#gid=0")
    question = studio.chat.get_by_role("alertdialog")
    expect(question).to_contain_text("/export?format=csv")
    assert services.state()["requests"] == []
    press(question, "Allow")
    expect(page.locator("drawing-form")).to_be_visible()

    services.state(files={"/sheet-0": "country,score\nFrance,7\nSpain,8\nItaly,9\n"})
    press(page, "Refresh")
    eventually(lambda: studio.value(values) == [7, 8, 9])
    services.state(next=[{"status": 401}])
    press(page, "Refresh")
    expect(page.get_by_role("alert")).to_contain_text("The sheet is private")
    studio.shell("session.undo()")
    assert studio.value(values) == [2, 3, 4, 5]


@pytest.mark.slow
def test_a_declined_address_asks_again_and_a_refresh_names_what_it_broke(studio, services):
    page, question = studio.page, studio.chat.get_by_role("alertdialog")
    services.state(files={"/v.csv": "country,rate,pop\nSpain,12,48\nFrance,7,68\nItaly,8,59\n"})
    paste(studio, f"{services.url}/v.csv")
    press(question, "Don't allow")
    expect(page.get_by_role("alert")).to_contain_text("You did not allow")
    paste(studio, f"{services.url}/v.csv")
    press(question, "Allow")
    expect(page.locator("drawing-form")).to_be_visible()

    studio.value("return (await geo.draw('v', {color: 'rate'})).id")
    services.state(files={"/v.csv": "country,pop,idle\nSpain,48,13\nFrance,68,6\nItaly,59,9\n"})
    press(page, "Refresh")
    notice = page.locator(".notice", has_text="is off the map")
    expect(notice).to_contain_text('"rate"')
    expect(page.locator(".notice", has_text="up to date")).to_have_count(0)
    press(notice, "Undo")
    expect(page.locator("drawing-form")).to_be_visible()
    assert studio.value("return datasets.get('v').column('rate')") == [12, 7, 8]


@pytest.mark.slow
def test_a_look_up_outlasts_a_refusal_a_question_and_a_reload(fresh, services):
    page, look_up = fresh.page, 'Look up the addresses in "address", "city"'
    head, rows = services.state()["files"]["/shops.csv"].split("\n", 1)
    fresh.pick("shops.csv", f"{head}\nG,Nowhere 1,Xyzzy,5\n{rows}")
    press(page, look_up)
    press(page, "Don't send")
    expect(page.locator("drawing-offer")).to_contain_text("You did not send")

    services.state(next=[{"body": '{"features": []}'}, {"status": 500}])
    press(page, look_up)
    page.get_by_label("Geocoder").fill(services.url)
    press(page, "Send them")
    expect(page.locator("drawing-offer")).to_contain_text("the error 500")
    controller(fresh).evaluate("(projects) => projects.saver.stored()")
    fresh.reload()

    press(page, "Draw it")
    press(page, look_up)
    expect(page.get_by_role("dialog")).to_contain_text("Texts to be sent: 4.")
    press(page, "Send them")
    expect(page.locator("drawing-offer")).to_contain_text("Several rows share")
    expect(page.get_by_role("region", name="geocoded")).to_contain_text("5 rows")
    assert len(services.texts()) == 6


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/closed/shops.csv", "does not let other sites read it (CORS). Download"),
        ("/cut/shops.csv", "broke off"),
        ("/closed/spreadsheets/d/private/edit", "The sheet is private."),
    ],
)
def test_a_download_that_the_browser_refuses_names_its_cause(studio, services, path, cause):
    studio.shell("session.hosts.allow(argument)", services.host)
    assert cause in studio.run(f"await datasets.open('{services.url}{path}')").error.message


def test_a_redirect_reaches_only_a_host_that_the_person_lets_it(studio, services, site):
    site.redirects["/away.csv"] = f"{services.url}/sheet-0"
    studio.shell("session.hosts.allow(argument)", site.host)
    question = studio.chat.get_by_role("alertdialog", name="redirects to another host")
    start(studio, f"await datasets.open('{site.url}/away.csv')")
    press(question, "Don't allow")
    assert "redirect" in finish(studio)["error"]["message"]
    assert services.state()["requests"] == []

    start(studio, f"await datasets.open('{site.url}/away.csv')")
    press(question, "Allow")
    press(studio.chat.get_by_role("alertdialog", name=f"from {services.host}"), "Allow")
    assert finish(studio)["ok"]
    assert studio.value("return (await datasets.refresh('away')).length") == 4


def test_the_geocoder_gets_just_the_texts_that_the_person_saw(studio, services):
    dialog = studio.page.get_by_role("dialog", name="Look up addresses?")
    studio.open("shops.csv", services.state()["files"]["/shops.csv"])
    options = f"{{service: '{services.url}'}}"
    join = f"datasets.get('shops').join('addresses', {options})"
    start(studio, f"await {join}.catch(() => {join})")
    press(dialog, "Don't send")
    assert "did not agree" in finish(studio)["error"]["message"]
    assert services.texts() == []

    services.state(next=[{"body": '{"features": []}'}, {"isSilent": True}])
    start(studio, f"await {join}")
    seen = dialog.locator("pre").inner_text().splitlines()
    press(dialog, "Send them")
    eventually(lambda: len(services.texts()) == 2)
    press(studio.page.locator(".notice", has_text="20%"), "Cancel")
    assert "stopped after 1 of 5" in finish(studio)["error"]["message"]

    start(studio, f"await {join}; await geo.search('a secret', {options})")
    assert dialog.locator("pre").inner_text().splitlines() == seen[1:]
    press(dialog, "Send them")
    press(dialog.filter(has_text="a secret"), "Don't send")
    assert not finish(studio)["ok"]
    assert services.texts() == [*seen[:2], *seen[1:]]
    assert studio.shell("[...session.hosts.allowed]") == []
    hidden = f"await geo.search('a b', {{service: '{services.url}/api?secret'}})"
    assert "no query" in studio.run(hidden).error.message


def test_stopping_a_run_takes_its_questions_away(studio, services):
    studio.open("a.csv", "address\nKantstraße 12 Berlin\n")
    for code, question in [
        (f"datasets.open('{services.url}/sheet-0')", studio.chat.get_by_role("alertdialog")),
        (
            f"datasets.get('a').join('addresses', {{service: '{services.url}'}})",
            studio.page.get_by_role("dialog"),
        ),
    ]:
        run = "session.run(argument, {signal: (window.stopper = new AbortController()).signal})"
        studio.shell(f"void (window.started = {run})", f"await {code}")
        expect(question).to_be_visible()
        studio.shell("stopper.abort()")
        assert not finish(studio)["ok"]
        expect(question).to_have_count(0)
        expect(studio.page.locator(".notice.busy")).to_have_count(0)
    assert services.state()["requests"] == []


@pytest.mark.slow
def test_addresses_by_hand_with_streets_and_a_reload_that_fetches_nothing(fresh, services):
    page, plain = fresh.page, {"version": 8, "sources": {}, "layers": []}
    styles = []
    cors = {"access-control-allow-origin": "*"}
    page.route(
        "https://tiles.openfreemap.org/**",
        lambda route: styles.append(route) or route.fulfill(json=plain, headers=cors),
    )
    fresh.pick("a.csv", "address,n\nKantstraße 12 Berlin,1\nOranienstr 25 Berlin,2\n")
    press(page, 'Look up the addresses in "address"')
    page.get_by_label("Geocoder").fill(services.url)
    press(page, "Send them")
    expect(page.locator(".notice", has_text="tiles.openfreemap.org")).to_be_visible()
    assert "adds streets" in fresh.value("return (await geo.draw('a')).hints.join()")
    assert styles == []
    press(page, "Show streets")
    eventually(lambda: "basemap" not in fresh.style()["sources"] and styles)

    press(page, "Find a place")
    page.get_by_label("Place or address").fill("Sonnenallee")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Geocoder")).to_have_value(services.url)
    press(page, "Send them")
    eventually(lambda: fresh.value("return map.getCenter().lat") < 52.49)

    controller(fresh).evaluate("(projects) => projects.saver.stored()")
    fresh.reload()
    assert (
        fresh.value(
            "await geo.draw('a', {join: 'addresses'}); return (await geo.shown('a')).length"
        )
        == 2
    )
    assert len(services.texts()) == 3


@pytest.mark.slow
def test_python_opens_an_address_and_allows_code_no_more_by_it(services):
    with tabwire.Map(f"{services.url}/arcgis/rest/services/Trees/FeatureServer/0") as m:
        assert m.draw(color="height")["drawn"] == 250
        assert m.add(f"{services.url}/shops.csv", "ours") == "ours"
        with pytest.raises(tabwire.MapError, match="--allow-host"):
            m.run(f"await datasets.get('ours').join('addresses', {{service: '{services.url}'}})")
    assert services.texts() == []
