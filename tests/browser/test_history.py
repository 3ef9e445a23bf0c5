"""One history for the chat, the map, the files and what runs leave behind."""

import threading

import pytest
from playwright.sync_api import expect

from tabwire.commands.site import build_site
from tests.support.projects import controller, saved
from tests.support.provider import Provider, runs, says
from tests.support.server import Server, eventually
from tests.support.studio import VIEWPORT, Studio

PAINT = "map.setPaintProperty('{}', 'fill-color', '{}')".format
COLORS = "['water', 'land'].map((id) => map.getPaintProperty(id, 'fill-color'))"
WATER, LAND = "#c9dde8", "#f7f5ef"
MARKER = "void new maplibregl.Marker().setLngLat([0, 0]).addTo(map)"
MARKERS = "document.querySelectorAll('.maplibregl-marker, .maplibregl-popup').length"
CODES = "code,lon,lat\n1,2,3\n"

# Each way for code to be called later counts under its own name.
TICKING = """const count = (name) => () => { (globalThis.ticks ??= new Set()).add(name) };
setInterval(count("interval"), 5);
(function frame() { count("frames")(); requestAnimationFrame(frame) })();
(async () => { for (;;) { await new Promise((done) => setTimeout(done, 5)); count("loop")() } })();
map.on("ping", count("handler"));
document.addEventListener("ping", count("listener"));
const popup = new maplibregl.Popup({closeOnClick: false}).setLngLat([0, 0]).setText("Here");
map.on("click", () => popup.addTo(map));"""
TICKS = """globalThis.ticks = new Set();
map.fire("ping"); document.dispatchEvent(new Event("ping"));
await new Promise((done) => setTimeout(done, 30));
for (const _ of "abc") await new Promise(requestAnimationFrame);
return [...ticks].sort()"""
ALL_TICKS = ["frames", "handler", "interval", "listener", "loop"]


@pytest.fixture(scope="module")
def shared(browser):
    provider = Provider()
    server = Server(build_site(base_url=provider.url, api_key="sk-server"))
    context = browser.new_context(viewport=VIEWPORT)
    studio = Studio(context.new_page(), server)
    studio.provider = provider
    yield studio
    context.close()
    server.stop()
    provider.close()


@pytest.fixture
def studio(shared):
    """In a new project."""
    controller(shared).evaluate("(all) => all.create()")
    shared.shell("core.dispatchEvent(new CustomEvent('show', {detail: 'data'}))")
    yield shared
    assert shared.errors == []


def ask(studio, prompt, *codes):
    studio.provider.script(*map(runs, codes), says(f"Did {prompt}."))
    studio.say(prompt)
    expect(studio.chat.get_by_text(f"Did {prompt}.")).to_be_visible()
    studio.idle()


def press(studio, name, turn=None):
    scope = studio.chat if turn is None else studio.chat.locator(".turn").nth(turn)
    scope.get_by_role("button", name=name, exact=True).click()


def expect_prompts(studio, *prompts):
    expect(studio.chat.locator(".prompt")).to_have_text(list(prompts))
    studio.idle()


@pytest.mark.parametrize("how", ["Retry", pytest.param("Edit", marks=pytest.mark.slow)])
def test_asking_again_asks_first_and_keeps_files_corrections_and_the_old_turns(studio, how):
    ask(studio, "first", PAINT("water", "red"))
    studio.open("codes.csv", CODES)
    studio.page.get_by_text("View table").click()
    studio.page.get_by_label("Type of code").select_option("text")
    studio.page.wait_for_function("() => studio.core.datasets[0].options.types")
    studio.page.keyboard.press("Escape")
    ask(studio, "second", PAINT("land", "blue"))

    def again():
        press(studio, "Retry this turn" if how == "Retry" else "Edit this prompt", turn=0)
        if how == "Edit":
            studio.say("first")

    again()
    expect(studio.chat.get_by_role("alertdialog").get_by_role("listitem")).to_have_text(["second"])
    studio.chat.get_by_role("alertdialog").get_by_role("button", name="Cancel").click()
    assert studio.value(COLORS) == ["red", "blue"]
    studio.provider.script(runs(PAINT("water", "pink")), says("Again."))
    again()
    press(studio, "Go ahead")
    expect(studio.chat.locator(".prose")).to_have_text(["Again."])
    codes = "datasets.get('codes').column('code')"
    assert studio.value(f"[{COLORS}, {codes}]") == [["pink", LAND], ["1"]]
    told = str(studio.provider.requests[-1].body["input"])
    assert "codes" in told and "second" not in told and "undid" not in told

    if how == "Retry":
        saved(studio)
        studio.reload()
    press(studio, "Earlier version")
    expect_prompts(studio, "first", "second")
    assert studio.value(f"[{COLORS}, {codes}]") == [["red", "blue"], ["1"]]
    press(studio, "Later version")
    expect_prompts(studio, "first")
    assert studio.value(COLORS) == ["pink", LAND]


def test_an_edit_of_a_layer_that_the_turn_made_is_not_offered_for_keeping(studio):
    ask(studio, "first", "map.addLayer({id: 'veil', type: 'background'})")
    fade = "map.setPaintProperty('veil', 'background-opacity', 0.2)"
    studio.shell("session.run(argument, 'Fade')", fade)
    press(studio, "Undo this turn")
    question = studio.chat.get_by_role("alertdialog")
    expect(question).to_contain_text("edit what it made, and go with it")
    expect(question.get_by_role("listitem")).to_have_text(["Fade"])
    press(studio, "Go ahead")
    expect(studio.chat.locator(".run.undone")).to_have_count(1)
    press(studio, "Redo this turn")
    expect(studio.chat.locator(".run.undone")).to_have_count(0)
    studio.shell("session.redo()")
    assert studio.value("return map.getPaintProperty('veil', 'background-opacity')") == 0.2


def test_undoing_a_turn_takes_later_edits_along_only_if_the_person_says_so(studio):
    red = PAINT("water", "red") + ";" + PAINT("land", "red")
    ask(studio, "first", red, "annotations.set('a', {type: 'title', text: 'A'})")
    later = PAINT("land", "gold") + "; annotations.set('b', {type: 'source', text: 'B'})"
    studio.shell("session.run(argument, 'By hand')", later)
    seen = f"[...{COLORS}, ...annotations.list().map(({{id}}) => id)]"
    press(studio, "Undo this turn")
    expect(studio.chat.get_by_role("alertdialog").get_by_role("listitem")).to_have_text(["By hand"])
    press(studio, "Keep these changes")
    expect(studio.chat.locator(".run.undone")).to_have_count(2)
    assert studio.value(seen) == [WATER, "gold", "b"]
    press(studio, "Redo this turn")
    expect(studio.chat.locator(".run.undone")).to_have_count(0)
    assert studio.value(seen) == ["red", "gold", "a", "b"]

    studio.shell("session.run(argument, 'Later')", PAINT("land", "pink"))
    studio.open("codes.csv", CODES)
    press(studio, "Undo this turn")
    items = studio.chat.get_by_role("alertdialog").get_by_role("listitem")
    expect(items).to_have_text(["By hand", "Later"])
    press(studio, "Undo them too")
    expect(studio.chat.locator(".turn .undone")).to_have_count(2)
    assert studio.value(f"[...{seen}, datasets.get('codes').length]") == [WATER, LAND, 1]


def test_a_branch_and_the_word_undone_outlast_a_reload(studio):
    ask(studio, "first", PAINT("water", "red"))
    press(studio, "Undo this turn")
    expect(studio.chat.locator(".turn .state")).to_have_text("Undone")
    studio.shell("session.run(argument, 'By hand')", PAINT("land", "gold"))
    saved(studio)
    studio.reload()
    expect(studio.chat.locator(".turn .state")).to_have_text("Undone")
    studio.page.get_by_role("navigation").get_by_role("button", name="History").click()
    for colors, state in [(["red", LAND], "Ran"), ([WATER, "gold"], "Undone")]:
        studio.page.locator(".branch summary").click()
        studio.page.locator(".branch .what").click()
        expect(studio.chat.locator(".turn .state")).to_have_text(state)
        assert studio.value(COLORS) == colors
        studio.page.locator(".branch").evaluate("(branch) => branch.open = false")


def test_the_person_is_told_when_old_steps_go(studio):
    studio.value(PAINT("water", "red"))
    fill = """(async () => {
      const work = session.save();
      const steps = Array.from({length: 500}, (_, at) => ({...work.history.steps[0], id: `${at}`}));
      await session.load({...work, history: {steps, position: 500}});
      core.changed();
    })()"""
    studio.shell(fill)
    studio.value(PAINT("water", "blue"))
    expect(studio.page.locator(".notices")).to_contain_text("51 oldest steps")


def test_what_a_run_leaves_behind_goes_and_comes_with_its_step(studio):
    ask(studio, "first", MARKER, TICKING)
    studio.click_map(40, 200)
    expect(studio.page.frame_locator("main iframe").get_by_text("Here")).to_be_visible()
    assert (studio.value(TICKS), studio.value(MARKERS)) == (ALL_TICKS, 2)
    assert studio.shell("session.history.steps.length") == 2
    press(studio, "Undo this turn")
    expect(studio.chat.locator(".run.undone")).to_have_count(2)
    assert (studio.value(TICKS), studio.value(MARKERS)) == ([], 0)
    press(studio, "Redo this turn")
    expect(studio.chat.locator(".run.undone")).to_have_count(0)
    assert (studio.value(MARKERS), studio.value(TICKS)) == (2, ALL_TICKS)

    studio.open("codes.csv", CODES)
    studio.provider.script(runs(MARKER), says("Again."))
    press(studio, "Retry this turn")
    expect(studio.chat.locator(".prose")).to_have_text(["Again."])
    assert (studio.value(TICKS), studio.value(MARKERS)) == ([], 1)


@pytest.mark.slow
def test_it_also_stays_in_its_project_and_is_missed_after_a_reload(studio):
    painting = f"setInterval(() => {PAINT('water', 'red')}, 5); scratch.left = 1"
    ask(studio, "first", MARKER, painting)
    projects = controller(studio)
    first = projects.evaluate("(all) => all.saver.id")
    projects.evaluate("(all) => all.create()")
    assert studio.value(TICKS) == []
    assert studio.value(f"[{MARKERS}, {COLORS}, 'left' in scratch]") == [0, [WATER, LAND], False]
    projects.evaluate("(all, id) => all.open(id)", first)
    assert studio.value(MARKERS) == 1
    studio.reload()
    expect(studio.chat.locator(".turn .run").last).to_contain_text("gone since the page was loaded")
    expect(studio.page.locator(".notices")).to_contain_text("again: a timer")
    assert studio.value(MARKERS) == 1


def test_prompts_that_wait_outlast_a_stop_and_a_reload_in_their_order(studio):
    gate = threading.Event()
    studio.provider.script(says("Never.").held(gate, after=0))
    asked = len(studio.provider.requests)
    for prompt in ("zero", "one", "two", "three"):
        studio.say(prompt)
    eventually(lambda: len(studio.provider.requests) > asked)
    press(studio, "Stop")
    gate.set()
    saved(studio)
    studio.reload()
    expect(studio.chat.locator(".chip")).to_have_text(["Next: one", "Next: two", "Next: three"])
    studio.provider.script(*[says("Done.")] * 4)
    studio.say("four")
    expect_prompts(studio, "zero", "one", "two", "three", "four")


def test_a_double_click_on_retry_makes_one_turn(studio):
    ask(studio, "first", PAINT("water", "red"))
    asked = len(studio.provider.requests)
    studio.provider.script(says("Again."))
    studio.chat.get_by_role("button", name="Retry this turn").dblclick()
    expect(studio.chat.locator(".versions")).to_have_text("2 / 2")
    expect_prompts(studio, "first")
    assert len(studio.provider.requests) == asked + 1


def test_the_message_box_keeps_its_own_undo_and_its_draft(studio):
    ask(studio, "first", PAINT("water", "red"))
    box = studio.chat.get_by_role("textbox", name="Message")
    box.press_sequentially("ab")
    for _ in range(4):
        box.press("Control+z")
    assert studio.value(COLORS) == ["red", LAND]

    box.fill("a draft")
    press(studio, "Edit this prompt")
    expect(box).to_have_value("first")
    press(studio, "Cancel")
    expect(box).to_have_value("a draft")
    press(studio, "Edit this prompt")
    studio.provider.script(says("Again."))
    studio.say("other")
    expect_prompts(studio, "other")
    expect(box).to_have_value("a draft")
    box.fill("")


def test_old_turns_are_drawn_only_when_in_view(studio):
    ask(studio, "first", "1")
    nodes = {}
    for count in (15, 150):
        repeat = """session.conversation.load(Array.from({length: argument}, (_, at) => {
          const [{entries: [prompt, ...rest], ending}] = session.conversation.turns;
          return {id: `${at}`, entries: [{...prompt, text: `turn ${at}`}, ...rest], ending};
        }))"""
        studio.shell(repeat, count)
        expect(studio.chat.get_by_text(f"turn {count - 1}", exact=True)).to_be_in_viewport()
        nodes[count] = studio.chat.evaluate(
            "(chat) => chat.shadowRoot.querySelectorAll('*').length"
        )
    assert nodes[150] == nodes[15]

    log = studio.chat.get_by_role("log")
    kept = log.evaluate(
        """async (log) => {
          log.scrollTo(0, log.scrollHeight / 2);
          // As when a token comes before the scroll's event.
          const {host} = log.getRootNode();
          host.requestUpdate();
          await host.updateComplete;
          return log.scrollTop < log.scrollHeight * 0.7;
        }"""
    )
    assert kept
    in_view = """(log) => [...log.querySelectorAll(".turn")].find((turn) =>
      turn.getBoundingClientRect().bottom > log.getBoundingClientRect().top)?.querySelector("p")"""
    eventually(lambda: 50 < int(log.evaluate(f"{in_view}.textContent").split()[1]) < 100)
    log.evaluate("(log) => log.scrollTo(0, 0)")
    expect(studio.chat.get_by_text("turn 0", exact=True)).to_be_in_viewport()
    assert studio.chat.locator(".turn").count() < 25
