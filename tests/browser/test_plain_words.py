"""What a newcomer sees first: the whole world, and a chat that is not made of code."""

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
    expect(failed.locator(".error")).to_contain_text('Did you mean "water"?')
    shown = card.inner_text()
    assert not [part for part in ("~join", "map.", ".unmatched") if part in shown]
    card.get_by_text("Code and details").click()
    expect(card.locator("code")).to_be_visible()
    assert "gdp~join" in card.locator(".value").inner_text()
