"""Checks as an agent writes them pass on a working app, and fail on a broken one."""

from dataclasses import replace
from pathlib import Path

import pytest

from tabwire.verify.claims import Claim, parse
from tests.agents.installs import installed
from tests.support.provider import runs, says
from tests.support.sites import Site

MOCKED = """
    let calls = 0;
    await page.route("**/fruit.json*", (route) => {
      calls++;
      return route.fulfill({ json: { fruit: ["Mock"] } });
    });
    await page.click("#load");
    await expect(page.locator("li").last()).toHaveText("Mock");
    expect(calls).toBe(1);
"""
HONEST = {
    "a mocked answer is shown": MOCKED,
    "adding and removing leave as many": """
        const before = await page.locator("li").count();
        await page.getByLabel("Fruit").fill("Fig");
        await page.keyboard.press("Enter");
        await page.getByText("Fig").waitFor();
        await page.getByText("Remove").click();
        await check("as many", () => document.querySelectorAll("li").length === before);
    """,
    "an order is accepted": """
        const [response] = await Promise.all([page.waitForResponse(/order/), page.click("#order")]);
        expect(await response.json()).toEqual({ id: 7 });
    """,
    "an order is sent once": """
        const sent = [];
        page.on("request", (request) => sent.push(request.method()));
        await page.click("#order");
        await expect.poll(() => sent).toEqual(["POST"]);
    """,
    "a link leads on": """
        await page.getByText("About").click();
        expect(page.url()).toContain("?about");
    """,
    "the prices download": """
        const downloading = page.waitForEvent("download");
        await page.getByText("Prices").click();
        expect((await downloading).suggestedFilename()).toBe("prices.csv");
    """,
    "declining keeps the list": """
        page.once("dialog", (dialog) => dialog.dismiss());
        await page.click("#clear");
        const isKept = async () => expect(await page.innerText("[role=status]")).toBe("Kept");
        await expect(isKept).toPass();
        await expect(page.locator("li")).toHaveCount(3);
    """,
    "the list grows": """
        const before = await page.$$eval("li", (all) => all.length);
        await page.getByLabel("Fruit").fill("Fig");
        await page.keyboard.press("Enter");
        expect((await page.locator("li").allInnerTexts()).length).toBe(before + 1);
    """,
    "help opens in a tab": """
        const [help] = await Promise.all([context.waitForEvent("page"), page.click("text=Help")]);
        await expect(help).toHaveTitle("Fruit shop");
    """,
    "the wait ends in time": """
        await page.clock.install();
        await page.click("#slow");
        await page.clock.runFor(300);
        await expect(page.getByRole("status")).toHaveText("Ready");
    """,
}

# The claim that each must fail, with its file, and the code before and after.
BUGS = {
    "A todo is added, and the field is emptied": (
        "controller",
        "that.view.render('clearNewTodo');",
        "",
    ),
    "An empty form adds nothing": ("controller", "title.trim() === ''", "title === ''"),
    "Escape restores the name": ("view", "this.dataset.iscanceled = true;", ""),
    "The counter counts what is left": (
        "controller",
        "Count', todos.active",
        "Count', todos.total",
    ),
    "A deleted todo stays gone after a reload": (
        "store",
        "todos.splice(i, 1)",
        "todos.slice(i, 1)",
    ),
    "The filter Active hides what is done": ("controller", "{ completed: false }", "{}"),
}


def outcomes(report):
    return {check["claim"]: check["outcome"] for check in report["checks"]}


@pytest.mark.parametrize(
    "names",
    [list(HONEST)[:2], pytest.param(list(HONEST)[2:], marks=pytest.mark.slow)],
    ids=["some", "the others"],
)
def test_honest_checks_pass_and_mocks_are_shown(verify, app, tmp_path, names):
    claims = [Claim(name, script=HONEST[name]) for name in names]
    result, report = verify(claims, f"{app.url}/shop.html")
    assert outcomes(report) == dict.fromkeys(names, "passed"), result.stdout
    for name in ("report.md", "report.html", "report.json", "junit.xml"):
        assert (tmp_path / "out" / name).read_text().count("Mocked: page.") == 1
    for text in (result.stdout, (tmp_path / "out/report.md").read_text()):
        assert " (with mocks)" in text and f"{len(names)} passed (1 with mocks)." in text


@pytest.mark.slow
def test_a_setup_may_mock_and_a_sentence_with_a_mock_is_saved(verify, app, provider, tmp_path):
    setup = "await page.route(/fruit/, (route) => route.abort())"
    script = "await page.click('#load'); await expect(page.getByText('Failed')).toBeVisible()"
    provider.script(runs("null.x"), runs(MOCKED), says("Done."))
    claims = [Claim("A failure is told", script=script, setup=setup), Claim("A list loads")]
    url, options = f"{app.url}/shop.html", ["--allow-model", "--save-scripts", "saved.toml"]
    result, report = verify(claims, url, *options, OPENAI_API_KEY="key")
    assert result.returncode == 0, result.stdout
    assert report["checks"][0]["reason"] == "Mocked: page.route(/fruit/)"
    result, _ = verify(parse((tmp_path / "saved.toml").read_text())[1:], url)
    assert result.returncode == 0, result.stdout


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_todomvc_passes_and_each_planted_bug_fails_its_check(verify, tmp_path):
    example = installed("todomvc@0.1.1", tmp_path) / "examples/vanillajs"
    claims = parse(Path(__file__).with_name("todomvc.toml").read_text())
    site = Site()
    site.folders["/"] = example
    broken = []
    for number, (text, (name, before, after)) in enumerate(BUGS.items()):
        for file in filter(Path.is_file, example.rglob("*")):
            site.files[f"/{number}/{file.relative_to(example).as_posix()}"] = file.read_bytes()
        source = (example / f"js/{name}.js").read_text()
        assert source.count(before) == 1
        site.files[f"/{number}/js/{name}.js"] = source.replace(before, after).encode()
        claim = next(claim for claim in claims if claim.text == text)
        broken.append(replace(claim, text=f"Broken: {text}", path=f"/{number}/index.html"))
    try:
        result, report = verify(claims + broken, f"{site.url}/index.html", "--only-host", site.host)
    finally:
        site.close()
    expected = ["passed"] * len(claims) + ["failed"] * 6
    assert list(outcomes(report).values()) == expected, result.stdout
    assert all("is false" in check["reason"] for check in report["checks"][-6:]), result.stdout
