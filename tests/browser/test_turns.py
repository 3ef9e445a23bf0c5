"""What a person can do with a turn."""

import threading

from playwright.sync_api import expect

from tests.support.provider import fails, runs, says

PAINT = "map.setPaintProperty('{}', 'fill-color', '{}')".format
COLORS = "['water', 'land'].map((id) => map.getPaintProperty(id, 'fill-color'))"
PLAIN = ["#c9dde8", "#f7f5ef"]


def prompts(request):
    texts = [str(item["content"]) for item in request.input if item.get("role") == "user"]
    return [text for text in texts if not text.startswith("The app's")]


def test_undo_retry_and_edit_whole_turns(fresh, provider):
    chat = fresh.chat
    look = runs(PAINT("land", "blue") + "; await screenshot()")
    provider.script(runs(PAINT("water", "red")), look, says("One."))
    fresh.say("first")
    chat.get_by_role("button", name="Undo this turn").click()
    expect(chat.locator(".run.undone")).to_have_count(2)
    assert fresh.value(COLORS) == PLAIN
    assert provider.requests[-1].pictures[0].startswith("data:image/png")
    fresh.page.keyboard.press("Control+Alt+Shift+Z")
    expect(chat.locator(".run.undone")).to_have_count(0)
    assert fresh.value(COLORS) == ["red", "blue"]

    provider.script(runs(PAINT("water", "pink")), says("Two."))
    fresh.say("second")
    expect(chat.get_by_text("Two.")).to_be_visible()
    assert "The person undid" in prompts(provider.requests[-1])[-1]
    provider.script(runs(PAINT("land", "gold")), says("Again."))
    chat.get_by_role("button", name="Retry this turn").last.click()
    expect(chat.get_by_text("Again.")).to_be_visible()
    assert fresh.value(COLORS) == ["red", "gold"]

    provider.script(says("Three."))
    chat.get_by_role("button", name="Edit this prompt").first.click()
    fresh.say("first, but otherwise")
    chat.get_by_role("button", name="Go ahead").click()
    expect(chat.get_by_text("Three.")).to_be_visible()
    assert fresh.value(COLORS) == PLAIN
    (prompt,) = prompts(provider.requests[-1])
    assert "first, but otherwise" in prompt

    chat.get_by_role("button", name="Show what was sent").click()
    shown = chat.locator(".request").evaluate("(pre) => JSON.parse(pre.textContent)")
    assert shown == provider.requests[-1].body


def test_a_retry_shows_and_a_prompt_typed_meanwhile_goes_next(fresh, provider):
    gate = threading.Event()
    busy = fails(429, "Slow down.", headers={"Retry-After": "0"})
    provider.script(busy, says("One.").held(gate, after=0), says("Two."))
    fresh.say("first")
    expect(fresh.chat.get_by_role("status")).to_contain_text("Trying again")
    fresh.say("second")
    expect(fresh.chat.locator(".chip")).to_have_text("Next: second")
    gate.set()
    expect(fresh.chat.locator(".prose")).to_have_text(["One.", "Two."])
