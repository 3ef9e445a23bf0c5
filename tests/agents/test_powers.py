"""What `page` adds to Playwright, what it withholds, and what it keeps of the first release."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.agents.client import Client
from tests.agents.installs import installed
from tests.support.server import eventually
from tests.support.sites import Site

PREVIEW = "async () => { for (let n = 0; n < 7; n++) await page.click('button') }"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("powers").resolve()
    (folder / "private.txt").write_text("private")
    (folder / "out").mkdir()
    (folder / "out/link").symlink_to(folder)
    return folder


@pytest.fixture(scope="module")
def shared(app, folder):
    options = ["--url", f"{app.url}/shop.html", "--only-host", app.host, "--out", "out"]
    with Client(*options, cwd=folder) as client:
        yield client


@pytest.fixture
def agent(shared):
    shared.read("page.removeAllListeners(); await page.unrouteAll(); await page.goto('/shop.html')")
    return shared


@pytest.mark.slow
def test_a_check_closes_over_the_runs_variables(agent):
    said = agent.read("""
        const [name, like, items] = ["Fruit shop", /^Fruit/, page.locator("li")];
        const before = await items.count(), asked = [];
        const count = () => items.count();
        const holds = (text) => () => document.body.innerText.includes(text);
        function isTitled() { return document.title === name && like.test(name); }
        scratch.fruit = new Set(["Date"]);
        page.on("request", (request) => setTimeout(() => asked.push(request.url()), 300));
        const [response] = await Promise.all([page.waitForResponse(/fruit/), page.click("#load")]);
        await check("locators and functions", async () => (await count()) === before + 1);
        await check("a declared function", isTitled);
        await check("a made function", holds("Loaded"));
        await check("scratch", () => scratch.fruit.has($("li:last-child").innerText));
        await check("a handle", () => response.status() === 200);
        await check("a list that grows", () => asked.length === 1);
        await page.waitForFunction(() => document.title === name);
    """)
    assert [check["ok"] for check in said["checks"]] == [True] * 6
    false = agent.error("const n = 9; await check('n', () => document.links.length === n)")
    assert "document.links.length is 3" in false["message"]
    hidden = agent.read("const say = 1; await check('s', () => typeof say === 'function')")
    assert "hides the run's variable" in hidden["problems"][0]


def test_an_expect_says_what_it_saw_and_counts_unawaited_or_soft(agent):
    wrong = agent.error("1;\nawait expect(page.locator('h1')).toHaveText('No', { timeout: 50 })")
    assert (wrong["name"], wrong["line"]) == ("ExpectError", 2)
    assert wrong["message"].endswith("is false. Seen: Fruit shop")
    unawaited = agent.error("expect(page.locator('b')).toBeVisible({ timeout: 50 }); return 1")
    assert "not found" in unawaited["message"]
    assert "expected 1 to be 2" in agent.error("expect.soft(1).toBe(2); scratch.on = 1")["message"]
    assert agent.read("return scratch.on") == 1
    agent.read("await expect(page.locator('ul')).toMatchAriaSnapshot('- listitem: Apple')")


@pytest.mark.parametrize(
    "code",
    [
        "async (page) => page.title()",
        "async ({ page }) => { return page.title() }",
        "import { expect } from '@playwright/test';\nexpect(1).toBe(1); return page.title()",
        "const { expect } = require('@playwright/test'); return page.title()",
        "```js\nconst it = page; const read = () => it.title(); return read()\n```",
    ],
)
def test_code_may_be_framed_as_agents_frame_it(agent, code):
    said = agent.read(code)
    assert "Fruit shop" in (said, isinstance(said, dict) and said["value"])


def test_responses_and_requests_are_playwrights_and_log_entries_are_plain(agent):
    assert agent.value("""
        const response = await page.reload();
        const [entry] = await page.requests("shop.html"), [request] = await page.requests();
        return [typeof response.status, response.status(), request.method(), entry.method,
          (await entry.response()).status(), await page.waitForFunction(() => 3),
          Object.getOwnPropertyNames(Object.prototype).filter((name) => name[0] === "$"),
          await screenshot(), await page.screenshot()];
    """) == [
        *("function", 200, "GET", "GET", 200, 3, []),
        *("picture 1 is attached", "picture 2 is attached"),
    ]


def test_routes_and_listeners_outlast_a_run_unless_it_fails(agent, app):
    agent.read("""
        await page.route("**/fruit.json*", (route) => route.fulfill({ json: { fruit: ["Mock"] } }));
        page.on("console", (message) => console.log("heard", message.text()));
        await page.evaluate(() => void setTimeout(async () =>
          fetch("/track?" + (await (await fetch("/fruit.json")).json()).fruit), 500));
    """)
    eventually(lambda: any(path == "/track?Mock" for path, _ in app.requests))
    assert "heard Bruised 3" in agent.read("await page.click('#noise')")["logs"]

    failed = agent.call("await page.route(/order/, (route) => route.abort()); null.x")
    assert "routes were removed" in failed["content"][0]["text"]
    agent.read("await page.click('#order'); await page.getByText('Ordered 200').waitFor()")
    thrown = agent.read("await page.route(/order/, () => null.x); await page.click('#order')")
    assert "handler threw" in thrown["problems"][0]


def test_a_path_names_a_file_inside_out(agent, folder):
    agent.read("""
        await page.screenshot({ path: "shots/a.jpg" });
        await page.pdf({ path: "a.pdf" });
        const downloading = page.waitForEvent("download");
        await page.getByText("Prices").click();
        const download = await downloading;
        await download.saveAs(download.suggestedFilename());
        await page.getByLabel("Photo").setInputFiles(await download.path());
        await expect(page.getByRole("status")).toContainText("Pear,3");
    """)
    assert (folder / "out/shots/a.jpg").read_bytes()[:2] == b"\xff\xd8"
    assert (folder / "out/a.pdf").read_bytes()[:4] == b"%PDF"
    assert "Pear,3" in (folder / "out/prices.csv").read_text()
    for path in ("../a.png", "link/private.txt", ".git/config", "."):
        assert "--out" in agent.error(f"await page.screenshot({{ path: {path!r} }})")["message"]
    assert sorted(file.name for file in folder.iterdir()) == ["out", "private.txt"]


@pytest.mark.parametrize(
    ("code", "instead"),
    [
        ("page.addScriptTag({ path: 'private.txt' })", "`content`"),
        ("page.addInitScript({ path: 'private.txt' })", "`content`"),
        ("context.storageState({ path: '../state.json' })", "--out"),
        ("context.setStorageState('private.txt')", "--profile"),
        ("browser.newContext({ storageState: '../private.txt' })", "--out"),
        ("browser.newContext({ proxy: { server: page.url() } })", "--only-host"),
        ("browser.newContext({ record_har_path: 'a.har' })", "no option"),
        ("browser.newPage({ recordHarPath: 'a.har' })", "withheld"),
        ("page.locator('#van').drop({ files: 'private.txt' })", "--open"),
        ("page.request.get('file:///private.txt')", "Only http"),
        ("page.mainFrame().goto('file:///private.txt')", "Only http"),
        ("page.routeFromHAR('private.txt')", "page.route"),
        ("context.newCDPSession(page)", "cssRules()"),
        ("context.tracing.startHar('a.har')", "page.requests"),
        ("browser.browserType().launch()", "newContext"),
        ("browser.close()", "Leave it out"),
        ("context.close()", "Leave it out"),
        ("page.pause()", "page.snapshot"),
        ("expect(page).toHaveScreenshot('link/a.png')", "--out"),
        ("require('fs')", "createReadStream"),
        ("test('a', () => {})", "body of a test"),
        ("page.lighthouse({ device: 'watch' })", "mobile or desktop"),
    ],
)
def test_what_is_withheld_says_what_to_write_instead(shared, code, instead):
    assert instead in shared.error(f"await {code}")["message"]


def test_a_device_a_storage_state_and_a_trace(agent, app, folder):
    assert agent.value(f"""
        await context.tracing.start({{ screenshots: true, snapshots: true }});
        await page.goto("/login.txt");
        await context.tracing.stop({{ path: "trace.zip" }});
        await context.storageState({{ path: "auth/state.json" }});
        await page.screenshot({{ path: "{folder}/absolute.png" }});
        const options = {{ ...devices["Pixel 7"], storageState: "auth/state.json" }};
        const phone = await browser.newPage(options);
        await phone.goto("{app.url}/faults.html");
        const seen = await phone.evaluate(() => [screen.width, document.cookie.length]);
        await phone.context().close();
        return seen;
    """) == [412, len("csrf=open-secret-1")]
    assert (folder / "out/absolute.png").exists() and not (folder / "absolute.png").exists()
    with zipfile.ZipFile(folder / "out/trace.zip") as trace:
        written = b"".join(map(trace.read, trace.namelist()))
    written += (folder / "out/auth/state.json").read_bytes()
    assert b"login.txt" in written and b'"sid"' in written and b"-secret" not in written


def test_a_screenshot_is_compared_with_the_first(agent, folder):
    same = "await expect(page.locator('h1')).toHaveScreenshot('title.png');"
    assert "out/title.png" in agent.error(same)["message"]
    agent.read(same)
    changed = agent.error(f"await page.locator('h1').evaluate((it) => it.append('!')); {same}")
    assert "pixels" in changed["message"] and (folder / "out/title-diff.png").exists()


def test_css_rules_come_in_the_cascades_order_with_what_each_wins(agent):
    rules = agent.value("""
        const frame = page.frame("notes");
        await frame.addStyleTag({ content: `@layer a, b;
          #banner { color: red; top: 1px } h1 { color: blue; left: 1px !important }
          @layer b { h1 { right: 2px !important } } @layer a { h1 { right: 1px !important } }` });
        await frame.locator("h1").evaluate((it) => void (it.style.left = "2px"));
        return frame.locator("h1").cssRules();
    """)
    assert [(rule.get("selector"), rule.get("within"), rule["wins"]) for rule in rules] == [
        ("h1", ["@layer a"], ["right"]),
        ("h1", ["@layer b"], []),
        ("h1", None, ["left"]),
        ("#banner", None, ["color", "top"]),
        (None, None, []),
    ]


def test_a_route_cannot_answer_with_a_file(agent):
    said = agent.read("""
        await page.route(/fruit/, (route) => route.fulfill({ path: "private.txt" }));
        return page.evaluate(async () => (await fetch("/fruit.json")).text());
    """)
    assert "private" not in said["value"] and "withheld" in said["problems"][0]


def test_the_fence_and_the_redaction_see_playwrights_own_requests(agent, app):
    outside = Site()
    app.redirects["/away"] = outside.url
    try:
        said = agent.value(f"""
            const told = (work) => work.then(() => "reached", (error) => error.message);
            let fetched;
            await page.route(/fruit/, async (route) => {{
              fetched = await told(route.fetch({{ url: "{outside.url}" }}));
              await route.continue({{ url: "{outside.url}" }});
            }});
            await page.click("#load");
            await page.getByText("Failed").waitFor();
            return [fetched, await told(request.get("{outside.url}")),
              await told(request.get("/away"))];
        """)
    finally:
        outside.close()
    assert all("blocked by --only-host" in message for message in said)
    assert outside.contacts == 0

    seen = agent.value("""
        const headers = { authorization: "Bearer own-secret-1" };
        const response = await request.get("/login.txt", { headers });
        return [headers, response.headersArray(), await context.cookies(),
          await context.storageState()];
    """)
    assert "sid" in str(seen) and "-secret" not in str(seen)


def test_logpoints_and_a_user_agent(agent):
    assert agent.value("""
        const tab = await page.newTab("/controls.html");
        await tab.emulate({ userAgent: "Kiosk", cache: false });
        const bound = await tab.logpoints([{ url: "controls.js", line: 3, log: "'at', text" }]);
        await tab.hover("h1");
        await tab.logpoints([]);
        await tab.press("#name", "Enter");
        const logged = (await tab.console(/^at /)).map(({ text }) => text);
        const seen = [bound, logged, await tab.evaluate("navigator.userAgent")];
        await tab.close();
        return seen;
    """) == [[True], ["at hovered"], "Kiosk"]


def test_one_call_names_a_leak_and_what_retains_it(agent):
    def grown(query):
        found = agent.value(f"await page.goto('/leak.html{query}'); return page.heap({PREVIEW})")
        return found, {row["name"]: row for row in found["grown"]}

    found, rows = grown("")
    assert (found["grown"][0]["name"], rows["Preview"]["count"]) == ("Preview", 7)
    assert rows["Preview"]["retainedBy"] == "Window → variable openPreviews → Map"
    assert rows["Detached <aside>"]["retainedBy"].endswith("Preview.panel")
    assert json.loads(Path(found["file"]).read_text())["snapshot"]["node_count"] > 0
    assert not {"Preview", "Detached <aside>"} & grown("?mended")[1].keys()
    assert "no navigation" in agent.error(f"await page.heap({json.dumps(found)})")["message"]


@pytest.mark.slow
def test_lighthouse_says_how_to_get_it_and_is_then_found(app, chromium, tmp_path):
    prefix = tmp_path / "global"
    bare = {"TABWIRE_BROWSER": chromium, "npm_config_prefix": str(prefix)}
    bare["PATH"] = f"{Path(shutil.which('npm')).parent}:/usr/bin:/bin"
    with Client("--url", f"{app.url}/leak.html", cwd=tmp_path, env=bare) as agent:
        assert "npm install" in agent.error("await page.lighthouse()")["message"]
        entry = prefix / "lib/node_modules/lighthouse/core/index.js"
        entry.parent.mkdir(parents=True)
        entry.write_text("throw new Error('It was found.')")
        assert "It was found." in agent.error("await page.lighthouse()")["message"]


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_one_call_of_lighthouse_finds_an_accessibility_fault(app, tmp_path):
    installed("lighthouse@13.8.0", tmp_path)
    options = ["--url", f"{app.url}/leak.html", "--only-host", app.host, "--out", "out"]
    with Client(*options, cwd=tmp_path) as agent:
        found = agent.value("return page.lighthouse()")
        mended = agent.value("""
            await page.goto("?mended");
            return page.lighthouse({ mode: "snapshot", categories: ["accessibility"] });
        """)
    assert list(found["scores"]) == ["performance", "accessibility", "best-practices", "seo"]
    [fault] = [finding for finding in found["findings"] if finding["category"] == "accessibility"]
    assert (fault["id"], fault["where"]) == ("label", ["body > main > input#search"])
    assert found["metrics"]["lcp"] > 0
    assert "Lighthouse Report" in Path(found["file"]).read_text()
    assert (mended["scores"], mended["findings"]) == ({"accessibility": 100}, [])
