import base64
import re

import pytest
from playwright.sync_api import expect

from tabwire.static_files import STATIC
from tests.support.provider import runs, says
from tests.support.studio import count, picture

SALES = "shop,sales.net,day\n=north,30,2026-01-05\nsouth,4,2026-02-01\n<b>west</b>,100,\n"
BARS = """{data: {name: ds.id}, mark: {type: "bar", color: "#00c000"}, encoding: {
  x: {field: "shop", type: "nominal"}, y: {field: "sales.net", type: "quantitative"}}}"""
CHART = f"""const ds = await datasets.sql('SELECT * FROM sales');
await charts.set("bars", {BARS}, {{place: "top-left"}})"""


def green(image):
    return count(image, lambda *color: color == (0, 192, 0))


def test_a_chart_is_on_the_map_in_its_exports_and_undone(studio):
    studio.open("sales.csv", SALES)
    report = studio.run(CHART, timeout=90)
    assert (report.error, report.problems) == (None, [])
    assert green(studio.pixels()) > 1500
    assert (
        green(picture(studio.page.evaluate("studio.png({width: 900, height: 600, ratio: 2})")))
        > 6000
    )

    studio.value(CHART)
    assert studio.value("return datasets.list().length") == 2
    while studio.value("return annotations.list().length"):
        studio.shell("session.undo()")
    assert green(studio.pixels()) == 0


def test_a_missing_field_is_a_problem_and_an_address_an_error(studio, site):
    studio.open("sales.csv", SALES)
    misspelt = BARS.replace("sales.net", "profit")
    [problem] = studio.run(
        f"const ds = datasets.get('sales'); await charts.set('a', {misspelt})"
    ).problems
    assert '"profit"' in problem and '"sales.net"' in problem
    remote = f"await show({{data: {{url: '{site.url}/a.csv'}}, mark: 'bar'}})"
    assert "can load" in studio.run(remote).error.message
    assert site.requests == []


def test_show_gives_the_person_the_rows_and_the_model_their_size(fresh, provider, context):
    fresh.open("sales.csv", SALES)
    code = f"""const ds = datasets.get('sales');
      await charts.set('b', {BARS}); await show({BARS}); return show(ds)"""
    provider.script(runs(code), says("There."), says("Yes."))
    fresh.say("Show me")
    expect(fresh.chat.get_by_text("There.")).to_be_visible()
    fresh.say("Sure?")
    expect(fresh.chat.get_by_text("Yes.")).to_be_visible()
    assert "3 rows and 3 columns" in provider.requests[-1].outputs[0]
    assert "south" not in provider.requests[-1].text

    fresh.reload()
    table = fresh.chat.locator("tabwire-exhibit table")
    expect(fresh.chat.get_by_role("img", name="Chart")).to_be_visible()
    table.get_by_role("button", name="sales.net").click()
    expect(table.locator("td:first-child")).to_have_text(["south", "=north", "<b>west</b>"])
    with fresh.page.expect_download() as saved:
        fresh.chat.get_by_role("button", name="Save as CSV").click()
    lines = saved.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert lines[1:3] == ["south,4,2026-02-01", "'=north,30,2026-01-05"]
    assert green(fresh.pixels()) > 1500

    page = context.new_page()
    page.set_content(base64.b64decode(fresh.page.evaluate("studio.page()")["base64"]).decode())
    expect(page.locator("#map")).to_have_attribute("aria-busy", "false")
    assert green(picture(page.screenshot())) > 1500


def test_the_console_takes_sql(studio):
    studio.open("sales.csv", SALES)
    studio.page.get_by_role("navigation").get_by_role("button", name="Code").click()
    studio.page.get_by_role("textbox", name="Code").fill(
        'select sum("sales.net") as total from sales'
    )
    studio.page.get_by_role("button", name="Run", exact=True).click()
    expect(studio.page.locator("console-panel tabwire-exhibit td")).to_have_text("134")


def test_each_result_in_the_console_has_its_own_order_and_is_saved_whole(studio):
    page = studio.page
    page.get_by_role("navigation").get_by_role("button", name="Code").click()
    newest = page.locator("console-panel section").first

    def run(query):
        page.get_by_role("textbox", name="Code").fill(query)
        page.get_by_role("button", name="Run", exact=True).click()
        expect(newest.locator("pre").first).to_have_text(query)

    def saved():
        with page.expect_download() as download:
            newest.get_by_role("button", name="Save as CSV").click()
        return download.value.path().read_text(encoding="utf-8-sig").split()

    run("/* few */ select -i n from range(3) t(i)")
    newest.get_by_role("button", name="n", exact=True).click()
    expect(newest.locator("td")).to_have_text(["-2", "-1", "0"])
    assert saved() == ["n", "-2", "-1", "0"]
    run("select i n from range(10050) t(i) order by n desc")
    expect(newest.locator("td").first).to_have_text("10,049")
    expect(page.locator("console-panel section").nth(1).locator("td").first).to_have_text("-2")
    assert saved() == ["n", *map(str, range(10049, -1, -1))]


@pytest.mark.slow
def test_a_recipe_replays_a_query_a_settled_key_and_a_chart_on_another_table(studio):
    page = studio.page
    studio.open("may.csv", "state,n\nHessen,1\nHessen,2\nBavria,4\nSachsen,8\n")
    studio.value("""datasets.get("may").settle({Bavria: "Bayern"});
      const sums = await datasets.sql("SELECT state, sum(n) AS n FROM may GROUP BY 1 ORDER BY 1");
      map.addSource("s", (await sums.join("regions")).source());
      map.addLayer({id: "s", type: "fill", source: "s", "source-layer": "data"});
      await charts.set("c", {data: {name: sums.id}, mark: "bar", encoding: {y: {field: "n"}}})""")
    page.get_by_role("button", name="Recipes").click()
    page.get_by_role("button", name="This map's recipe").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save recipe").click()
    page.keyboard.press("Escape")
    studio.shell("core.show('data')")
    studio.open("june.csv", "state,n\nBavria,10\nBavria,20\nBremen,40\nHessen,80\n")
    studio.pick(saved.value.suggested_filename, saved.value.path().read_text())
    expect(page.get_by_label("In place of may.csv")).to_have_value("june")
    page.get_by_role("button", name="Run recipe").click()
    expect(page.get_by_text("A saved script drew this, with no model.")).to_be_visible()
    assert studio.value("""
      const [address] = map.getStyle().sources.s.tiles;
      const drawn = datasets.get(decodeURIComponent(address.split("/")[3]));
      const charted = datasets.get(annotations.list()[0].spec.data.name);
      return [drawn.column("code"), drawn.column("n"), charted.column("n")]""") == [
        ["DE-BY", "DE-HB", "DE-HE"],
        [30, 40, 80],
        [30, 40, 80],
    ]


def test_the_first_load_fetches_no_engine_and_no_places(fresh):
    fetched = []
    fresh.page.on("request", lambda request: fetched.append(request.url))
    fresh.reload()
    assert not [url for url in fetched if re.search("duckdb|wasm|boundaries", url)]
    scripts = {it.name: it.read_text("utf-8") for it in (STATIC / "studio").rglob("*.js")}
    loaded = {url.rpartition("/")[2] for url in fetched} & set(scripts)
    for mark in ("tabwire_shape", "Invalid specification", '"share_within"'):
        holders = {name for name, text in scripts.items() if mark in text}
        assert holders and loaded and not holders & loaded
