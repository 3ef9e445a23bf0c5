"""What a newcomer sees first: the whole world, and a chat that is not made of code."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.provider import runs, says

DRAW = """const joined = await datasets.get("gdp").join("countries");
map.addSource(joined.id, joined.source());
map.addLayer({id: joined.id, type: "fill", source: joined.id, "source-layer": "data"});
map.setPaintProperty("water", "fill-color", "navy");
return joined.id"""


def test_a_card_leads_with_what_happened_and_folds_the_rest(fresh, provider):
    west, _, east, _ = fresh.value("return map.getBounds().toArray().flat()")
    assert (round(west), round(east)) == (-180, 180)

    fresh.open("gdp.csv", "country,gdp\nPeru,1\nChile,2\nAtlantis,3\n")
    provider.script(runs(DRAW), runs("map.removeLayer('watr')"), says("Done."))
    fresh.say("map it")
    expect(fresh.chat.locator(".prose")).to_have_text("Done.")
    card, failed = fresh.chat.locator(".turn .run").all()
    expect(card.locator(".happened li")).to_have_text(
        ["Matched rows of gdp.csv: 2.", "Recoloured “water”.", "Drew “gdp”."]
    )
    expect(card.locator(".warnings")).to_contain_text("matched no place, and are left out: 1")
    expect(failed.locator(".error")).to_contain_text('no layer “watr”. Did you mean "water"?')
    shown = card.inner_text()
    assert not [part for part in ("~join", "map.", ".unmatched") if part in shown]
    card.get_by_text("Code and details").click()
    expect(card.locator("code")).to_be_visible()
    assert "gdp~join" in card.locator(".value").inner_text()


def test_cards_and_notices_are_in_the_persons_language(fresh, provider):
    fresh.open("gdp.csv", "country,gdp\nPeru,1\nChile,2\nAtlantis,3\n")
    mistakes = ["map.removeLayer('watr')", "datasets.get('gdp').filter(1)", "throw Error('boom')"]
    provider.script(runs(DRAW), *map(runs, mistakes), says("Done."))
    fresh.say("map it")
    expect(fresh.chat.locator(".prose")).to_have_text("Done.")
    assert "table-joined" not in provider.requests[-1].text
    fresh.pick("empty.csv", "")
    expect(fresh.page.locator(".notice.error")).to_contain_text("empty.csv. It is empty.")

    fresh.page.get_by_role("button", name="English / 中文").click()
    expect(fresh.chat.locator(".turn .happened li")).to_have_text(
        ["gdp.csv 匹配了 2 行。", "更改了“water”的颜色。", "绘制了“gdp”。"]
    )
    expect(fresh.chat.locator(".turn .error")).to_have_text(
        [
            '没有图层“watr”。你是指 "water" 吗\uff1f',
            "代码出错了\uff0c错误信息见详情。",
            "代码出错\uff1aboom",
        ]
    )
    with fresh.page.expect_file_chooser() as chooser:
        fresh.page.get_by_role("button", name="或拖放到任意位置").click()
    chooser.value.set_files({"name": "a.csv", "mimeType": "text/plain", "buffer": b"%PDF-1.4"})
    expect(fresh.page.locator(".notice.error")).to_contain_text("无法读取 a.csv。这是 PDF 文档")


def test_a_refused_host_keeps_its_fact_through_maplibre(fresh, site):
    fresh.page.get_by_role("button", name="English / 中文").click()
    source = f"{{type: 'geojson', data: 'http://{site.host}/a.json'}}"
    fresh.shell("void core.run('Add', argument)", f"map.addSource('far', {source})")
    fresh.page.wait_for_function("() => studio.core.session.questions.open[0]")
    fresh.shell("session.questions.open[0].answer(false)")
    expect(fresh.page.locator(".notice")).to_contain_text(f"未允许从 {site.host} 加载")


def test_a_report_of_an_earlier_release_shows_as_it_is(fresh):
    project = Path(__file__).parent / "fixtures" / "project-1.tabwire"
    fresh.pick(project.name, project.read_bytes())
    expect(fresh.chat.locator(".happened")).to_contain_text('source "pin" added')
