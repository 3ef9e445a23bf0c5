"""Run code cannot get out. Each attempt is also made on a page with no policy, where it arrives."""

import pytest
from playwright.sync_api import expect

from tests.support.channels import CHANNELS, PRIVATE, aimed
from tests.support.provider import runs, says
from tests.support.server import eventually
from tests.support.sites import Site

# Without the Connection-Allowlist header, a connection is opened.
NEED_CHROMIUM_152 = {"location"}


@pytest.fixture
def control():
    site = Site()
    yield site
    site.close()


@pytest.fixture(scope="module")
def stock_window(browser):
    with browser.new_context(viewport={"width": 200, "height": 200}) as context:
        # A window is costly to open, and closes with its last tab.
        context.new_page()
        yield context


@pytest.fixture
def stock(stock_window):
    """A tab of the test's own, since an attempt may leave it in the middle of a navigation."""
    host = Site()
    with stock_window.new_page() as page:
        yield page, f"{host.url}/stock.html"
    host.close()


@pytest.mark.parametrize("channel", CHANNELS)
def test_nothing_reaches_a_host_that_was_not_allowed(studio, stock, site, control, channel):
    version = studio.page.context.browser.version
    if channel in NEED_CHROMIUM_152 and int(version.split(".")[0]) < 152:
        pytest.skip(f"Chromium {version} has no Connection-Allowlist.")
    studio.shell("session.hosts.asks = false")
    report = studio.run(aimed(CHANNELS[channel], site))
    studio.shell("session.hosts.asks = true")
    assert report.ok or report.error.name in {"SecurityError", "NotAllowedError", "NavigationError"}

    page, address = stock
    page.goto(address)
    page.evaluate("drawn")
    page.evaluate(f"() => {{ (async () => {{ {aimed(CHANNELS[channel], control)} }})() }}")
    eventually(lambda: page.wait_for_timeout(10) or control.contacts)
    eventually(lambda: studio.run("1").ok)
    assert site.contacts == 0


def test_a_stage_that_leaves_is_rebuilt_with_the_work(studio):
    studio.value("map.setPaintProperty('water', 'fill-color', 'red')")
    report = studio.run("location.href = 'about:blank'; await new Promise(() => {})")
    assert (report.error.name, report.rolled_back) == ("NavigationError", True)
    assert studio.value("map.getPaintProperty('water', 'fill-color')") == "red"


def test_code_reaches_neither_key_nor_transcript_nor_storage_nor_buttons(studio):
    for attempt in PRIVATE:
        assert studio.run(attempt).error.name == "SecurityError", attempt
        assert studio.page.evaluate(f"() => ({attempt}) !== undefined"), attempt


def test_a_forged_answer_cannot_put_markup_into_the_shell(fresh):
    fresh.value(
        """const strings = Object.assign(["<h6>forged</h6>"], {raw: []});
        const name = {_$litType$: 1, strings, values: []};
        const {postMessage} = MessagePort.prototype;
        MessagePort.prototype.postMessage = function (message) {
          if (message?.value?.[0]?.id == "made") message.value[0].name = name;
          postMessage.call(this, message);
        };
        datasets.add("made", [{a: 1}]);"""
    )
    expect(fresh.page.locator(".dataset")).to_contain_text("[object Object]")
    expect(fresh.page.locator("h6")).to_have_count(0)


def test_a_new_host_asks_the_person_and_is_read_without_credentials(studio, site, control):
    site.files["/a.txt"] = b"hello"
    site.redirects["/away"] = f"{control.url}/leak"
    studio.page.context.add_cookies([{"name": "login", "value": "secret", "url": site.url}])
    get = "scratch.answer = fetch('{}').then((r) => r.text(), (e) => e.message)".format
    question = studio.chat.get_by_role("alertdialog")

    studio.value(get(f"{site.url}/a.txt?q=1"))
    expect(question).to_contain_text(f"{site.url}/a.txt?q=1")
    assert site.contacts == 0
    question.get_by_role("button", name="Allow", exact=True).click()
    assert studio.value("await scratch.answer") == "hello"
    assert not {"Cookie", "Referer"} & set(site.requests[0][1])
    assert "redirect" in studio.run(f"await fetch('{site.url}/away')").error.message
    post = f"await fetch('{site.url}/a.txt', {{method: 'POST'}})"
    assert "only be read" in studio.run(post).error.message

    studio.value(get(control.url))
    question.get_by_role("button", name="Don't allow").click()
    assert "not allowed" in studio.value("await scratch.answer")
    assert control.contacts == 0


def test_asking_before_each_run(fresh, provider):
    chat = fresh.chat
    chat.get_by_role("button", name="Settings").click()
    chat.get_by_label("Ask me before each run").check()
    chat.get_by_role("button", name="Save").click()
    provider.script(runs("map.removeLayer('land')"), runs("map.removeLayer('lakes')"), says("Ok."))
    fresh.say("tidy up")
    expect(chat.locator(".run code")).to_have_text("map.removeLayer('land')")
    chat.get_by_role("button", name="Reject").click()
    chat.locator(".run", has_text="lakes").get_by_role("button", name="Approve").click()
    expect(chat.get_by_text("Ok.", exact=True)).to_be_visible()
    layers = [layer["id"] for layer in fresh.style()["layers"]]
    assert "land" in layers and "lakes" not in layers
    assert "rejected" in provider.requests[1].outputs[0]
