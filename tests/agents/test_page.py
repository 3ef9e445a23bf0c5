"""`page`, through one MCP server for the whole file."""

import base64
import json
import re
from pathlib import Path

import pytest

from tabwire.browser.driver.methods.dispatch import PAGE_DOCS
from tests.agents.client import Client
from tests.support.server import eventually
from tests.support.sites import Site
from tests.support.studio import picture

OUTPUT = "page.locator('output').first().textContent()"


@pytest.fixture(scope="module")
def outside():
    site = Site()
    yield site
    site.close()


@pytest.fixture(scope="module")
def shared(app, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "offered.txt").write_text("offered")
    (folder / "private.txt").write_text("private")
    options = ["--only-host", app.host, "--open", "offered.txt", "--out", "out"]
    with Client("--url", f"{app.url}/controls.html", *options, cwd=folder) as client:
        yield client


@pytest.fixture
def agent(shared):
    shared.read("await page.goto('/controls.html')")
    return shared


def test_one_small_tool_whose_docs_name_only_what_exists(agent):
    listing = agent.ask("tools/list")
    assert [tool["name"] for tool in listing["tools"]] == ["run_javascript"]
    assert len((json.dumps(listing) + agent.greeting["instructions"]).encode()) < 2000
    assert agent.call("return 1 + 1")["content"] == [{"type": "text", "text": "2"}]
    assert agent.read("return new Promise(requestAnimationFrame)") > 0

    docs = agent.read("return describe(page)")
    assert PAGE_DOCS in docs
    named = set(re.findall(r"\b([a-z]\w+)\(", PAGE_DOCS)) - {"describe"}
    missing = f"return {list(named)}.filter((n) => !(n in page || n in page.locator('a')))"
    assert sorted(agent.read(missing)) == ["createReadStream", "response", "saveAs"]


def test_real_input_by_the_ids_of_a_snapshot(agent):
    outline = agent.read("return page.snapshot()")
    [name] = re.findall(r'textbox "Name" \[(\w+)\]', outline)
    [framed] = re.findall(r'button "Sign up" \[(\w+)\]', outline)
    assert agent.value(f"""
        await page.fill("{name}", "Ada");
        await page.press("{name}", "Enter");
        const pressed = await {OUTPUT};
        await page.getByLabel("Size").selectOption({{ label: "Large" }});
        await page.getByRole("checkbox", {{ name: /agree/i }}).check();
        await page.click("{framed}");
        await page.hover("h1");
        const hovered = await {OUTPUT};
        await page.scroll(0, 500);
        await page.waitForFunction(() => scrollY === 500);
        return [pressed, hovered, await page.inputValue("select"),
          await page.isChecked("[type=checkbox]"),
          await page.frameLocator("iframe").getByRole("alert").innerText()];
    """) == ["trusted: true", "hovered", "Large", True, "Email is required"]


def test_a_drag_moves_a_dnd_kit_list(agent):
    assert agent.value("""
        await page.goto("/sortable.html");
        await page.locator("li").first().dragTo(page.locator("li").last());
        await check("moved", () => document.querySelector("li").textContent !== "One");
        return page.locator("li").allInnerTexts();
    """) == ["Two", "Three", "One"]


def test_save_reload_and_read_back_in_one_call(agent, app):
    assert agent.value(f"""
        await page.goto("/faults.html?mended");
        await page.getByLabel("Note").fill("Milk");
        await page.getByText("Save").click();
        await page.reload();
        const guest = await page.newContext(page.url());
        const seen = [await {OUTPUT}, await guest.textContent("output"), page.url()];
        await guest.close();
        return seen;
    """) == ["Milk", "", f"{app.url}/faults.html?mended"]


def test_dialogs_and_tabs(agent):
    answered = f"""
        page.once("dialog", (dialog) => dialog.accept(dialog.message().length + ""));
        await page.click("#ask");
        const [tab] = await Promise.all([page.waitForEvent("popup"), page.click("a")]);
        await tab.waitForLoadState();
        const seen = [await {OUTPUT}, await tab.evaluate(() => document.title), page.tabs().length];
        await tab.close();
        return seen;
    """
    assert agent.value(answered) == ["9", "Notes", 2]
    unanswered = agent.read(f"await page.click('#ask'); return {OUTPUT}")
    assert unanswered["value"] == "dismissed"
    assert "New name?" in unanswered["problems"][0]


def test_uploads_only_contents_and_offered_files(agent):
    shown = "await check('shown', (t) => document.querySelector('output').textContent === t, {!r})"
    agent.read(f"""
        await page.setInputFiles("#attach", {{ name: "a.txt", buffer: Uint8Array.of(104, 105) }});
        {shown.format("hi")};
        await page.setInputFiles("[type=file]", "offered.txt");
        {shown.format("offered")};
    """)
    assert "--open" in agent.error("await page.setInputFiles('#attach', 'private.txt')")["message"]


def test_code_has_no_power_beyond_page(agent, app):
    assert "Only http" in agent.error(f"await page.goto('{Path(__file__).as_uri()}')")["message"]
    assert "withheld" in agent.error("await context._call('newCDPSession', page)")["message"]
    assert "has no" in agent.error("await page._then('Page', '_impl_obj').title()")["message"]
    assert (
        agent.error(f"await fetch('{app.url}/track', {{ mode: 'no-cors' }})")["name"] == "TypeError"
    )
    swallowed = "await page._call('assert', 'no', () => false).catch(() => {})"
    assert agent.error(swallowed)["name"] == "CheckError"
    assert "checks" not in str(agent.read("await tabwire.check('forged', () => true)"))


def test_errors_and_failed_requests_are_told_unasked(agent, app):
    said = agent.read("await Promise.all([page.waitForResponse('/gone'), page.click('#break')])")
    assert any(p.startswith("Uncaught RangeError: Broken at") for p in said["problems"])
    assert f"GET {app.url}/gone answered 404" in said["problems"]
    [warning] = agent.value("return page.console('About to')")
    assert warning["type"] == "warning"
    assert warning["stack"][0].startswith(f"breakThings {app.url}/controls.js:")
    assert agent.value("return page.requests(/gone$/)")[0]["status"] == 404


def test_mistakes_name_their_line_and_the_next_step(agent):
    closure = agent.error("const n = 1;\nawait page.evaluate(() => n)")
    assert (closure["name"], closure["line"]) == ("ReferenceError", 2)
    assert "pass them" in closure["message"]
    missing = agent.error("await page.click('#none', { timeout: 50 })")
    assert "#none" in missing["message"]
    false = agent.error("check('titled', () => document.title === 'Other')")
    assert 'document.title is "Controls"' in false["message"]
    assert "describe(page)" in agent.error("page.rout('/a')")["message"]
    assert "page.evaluate" in agent.read("return document.title")["problems"][0]
    several = agent.error("await page.getByRole('button').click()")["message"]
    assert 'aka getByRole("button", {name: "Rename"})' in several


@pytest.mark.parametrize(
    ("test", "advice"),
    [
        ("() => page.locator('#none')", "isVisible"),
        ("() => page.locator('#none').count() !== 0", "count() without await"),
        ("() => page.isVisible('#none') && page.isVisible('h1')", "isVisible() without await"),
        ("page.isVisible('#none')", "() => condition"),
    ],
)
def test_a_check_that_could_never_be_false_is_refused(agent, test, advice):
    assert advice in agent.error(f"await check('a', {test})")["message"]


def test_waits_take_paths_patterns_and_timeouts_and_a_download_is_told(agent):
    agent.read("""
        await page.waitForURL("/controls.html");
        await Promise.all([page.waitForResponse("**/con*.css"), page.reload()]);
    """)
    assert "50ms" in agent.error("await page.waitForResponse('/a', { timeout: 50 })")["message"]
    agent.read("await page.locator('a').evaluate((link) => void (link.download = 'notes.html'))")
    problems = []

    def is_told(code="return 1"):
        problems.extend(
            agent.read(f"await (async () => {{ {code} }})(); return {{}}").get("problems", [])
        )
        return any('download "notes.html"' in problem for problem in problems)

    is_told("await page.click('a')")
    eventually(is_told)


def test_checks_that_are_not_awaited_still_count(agent):
    titled = "check('{0}', async () => (await page.title()) === 'Controls');"
    said = agent.read(titled.format("a") + titled.format("b"))
    assert said["checks"] == [{"label": "a", "ok": True}, {"label": "b", "ok": True}]


def test_secrets_are_redacted(agent):
    seen = agent.value("""
        await page.getByLabel("Password").fill("typed-secret");
        await page.click("#login");
        await page.getByText("logged in").waitFor();
        return [await page.requests(/login|token/, { headers: true }),
          await page.console("cookies"),
          await page.evaluate(() => document.cookie), await page.inputValue("[type=password]")];
    """)
    assert "-secret" not in str(seen)
    (login, track), _, cookie, password = seen
    assert (
        login["headers"]["authorization"] == login["responseHeaders"]["set-cookie"] == "[redacted]"
    )
    assert track["headers"]["cookie"] == password == "[redacted]"
    assert cookie == "csrf=[redacted]"

    agent.read("scratch.set = await page.evaluate(() => (document.cookie = 'own=script-secret'))")
    assert agent.read("return scratch.set") == "own=[redacted]"


def test_emulation_styles_and_pictures(agent):
    result = agent.call("""
        const tab = await page.newTab();
        await tab.setViewportSize({ width: 320, height: 500 });
        await tab.emulate({ colorScheme: "dark", locale: "de-DE", cpu: 2 });
        await tab.reload();
        await tab.emulate({ network: "offline" });
        const title = tab.locator("h1");
        await tab.screenshot();
        await title.screenshot();
        const seen = [await title.styles("color"), await title.cssRules(),
          await title.boundingBox(),
          await tab.evaluate(async () => [matchMedia("(prefers-color-scheme: dark)").matches,
            navigator.language, (1.5).toLocaleString(),
            await fetch("/track").then(() => "on", () => "off")])];
        await tab.close();
        return seen;
    """)
    text, whole, element = result["content"]
    styles, rules, box, device = json.loads(text["text"])["value"]
    assert device == [True, "de-DE", "1,5", "off"]
    assert styles == {"color": "rgb(255, 0, 0)"}
    assert [rule.get("within") for rule in rules] == [None, ["@media (max-width: 400px)"]]
    assert picture(base64.b64decode(whole["data"])).size == (320, 500)
    assert picture(base64.b64decode(element["data"])).width == box["width"]


def test_an_audit_a_video_and_a_trace(agent):
    violations, video, trace = agent.value("""
        const violations = await page.audit();
        await page.startVideo();
        await page.fill("#name", "Ada");
        const video = await page.stopVideo();
        return [violations, video, await page.trace(async () => {
          await page.goto("/slow.html");
          await page.waitForFunction(() => document.title === "Shifted");
        })];
    """)
    assert "image-alt" in [violation["id"] for violation in violations]
    assert Path(video).read_bytes()[4:8] == b"ftyp"
    lcp = trace["lcp"]
    assert "headline" in lcp["element"]
    parts = lcp["firstByte"] + lcp["loadDelay"] + lcp["loadTime"] + lcp["renderDelay"]
    assert parts == pytest.approx(lcp["ms"], abs=2)
    assert trace["cls"] > 0 and "headline" in str(trace["layoutShifts"])
    assert max(task["ms"] for task in trace["longTasks"]) >= 100
    assert trace["renderBlocking"][0]["url"].endswith("/controls.css")
    assert json.loads(Path(trace["file"]).read_text())["traceEvents"]


def test_the_fence_holds_for_redirects_sockets_workers_and_tabs(agent, app, outside):
    app.redirects["/redirect"] = f"{outside.url}/redirected"
    said = agent.read(f"""
        await page.goto("/faults.html?mended");
        await page.evaluate(async (host) => {{
          const source = `fetch("http://${{host}}/worker").finally(() => postMessage(0))`;
          const worker = URL.createObjectURL(new Blob([source]));
          await Promise.allSettled([
            fetch(`http://${{host}}/direct`),
            fetch("/redirect"),
            new Promise((done) => {{ new WebSocket(`ws://${{host}}/`).onclose = done; }}),
            new Promise((done) => {{ new Worker(worker).onmessage = done; }}),
          ]);
        }}, "{outside.host}");
        const opening = page.waitForEvent("popup");
        await page.evaluate((url) => void open(url), "{outside.url}");
        await (await opening).close();
        const tab = await page.newContext();
        return tab.goto("{outside.url}").catch((error) => error.message).finally(() => tab.close());
    """)
    assert "blocked by --only-host" in said["value"]
    assert f"GET {outside.url}/redirected failed: blocked by --only-host" in said["problems"]
    assert outside.contacts == 0


def test_evaluate_is_a_transaction_on_exposed_objects(agent):
    agent.read("await page.goto('/map.html'); await page.click('button')")
    layer = "{ id: 'more', type: 'circle', source: 'shops' }"
    added = agent.read(f"await page.evaluate((layer) => void map.addLayer(layer), {layer})")
    assert any("more" in change for change in added["changes"])
    failed = agent.call("await page.evaluate(() => { map.removeLayer('more'); null.x })")
    assert json.loads(failed["content"][0]["text"])["rolledBack"]
    assert agent.value("return page.evaluate(() => map.getLayer('more').type)") == "circle"
