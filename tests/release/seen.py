"""What a studio shows of a map, read through public names alone.

The same readings are taken of a release when it is pinned, and of today's code in the tests.
"""

import hashlib
import json

from playwright.sync_api import expect

from tests.release.work import HOST, PRESSES, SETTINGS, SHARES, take_turn
from tests.support.provider import says

STATE = """const tables = datasets.list().map(({ id }) => {
  const ds = datasets.get(id);
  const { columns, rows } = ds.data;
  const types = columns.map((name) => ds.stats(name).type);
  const shapes = ds.objects().map(({ geometry }) => JSON.stringify(geometry) ?? null);
  return { id, name: ds.name, columns, types, rows, shapes };
});
const images = ["crate", "own-plum"].filter((id) => map.hasImage(id)).map((id) => {
  const { data: { width, height, data }, pixelRatio } = map.getImage(id);
  return { id, width, height, pixelRatio, pixels: btoa(String.fromCharCode(...data)) };
});
const { center, zoom, bearing, pitch, ...style } = map.getStyle();
return { tables, images, style, legend: legend.get(), annotations: annotations.list() };"""

VIEW = """await map.once("idle");
const drawn = ["plums", "lands", "press"].filter((id) => map.getLayer(id)).map((id) => {
  const features = map.queryRenderedFeatures({ layers: [id] });
  return [id, new Set(features.map((feature) => feature.id)).size];
});
const camera = [...map.getCenter().toArray(), map.getZoom()].map((n) => Number(n.toFixed(4)));
return { camera, drawn: Object.fromEntries(drawn) };"""

DRAWN = """await map.once("idle");
const marks = (id, name) => Object.fromEntries(map.queryRenderedFeatures({ layers: [id] }).map(
  ({ layer }) => [String(layer.paint[name]), true]));
const [west, east] = [map.project([0, 60]), map.project([30, 60])];
return {
  fills: Object.keys(marks("shares", "fill-color")).sort(),
  radii: Object.keys(marks("presses", "circle-radius")).map(Math.round).sort(),
  stroke: map.getPaintProperty("presses", "circle-stroke-color"),
  isProjected: Math.abs(west.y - east.y) > 1,
  legend: legend.get(),
  annotations: annotations.list(),
};"""

PIECE = 3500


def whole_value(studio, code):
    """A report's value is cut at 8 KB, so this comes in pieces."""
    digest = """(_, it) => typeof it === "string" && it.length > 2000
      ? `${it.length} characters, hash ${[...it].reduce((h, c) => h * 31 + c.charCodeAt() | 0, 0)}`
      : it"""
    keep = f"scratch.whole = JSON.stringify((() => {{ {code} }})(), {digest})"
    length = studio.value(f"return ({keep}).length")
    pieces = (f"scratch.whole.slice({at}, {at + PIECE})" for at in range(0, length, PIECE))
    return json.loads("".join(map(studio.value, pieces)))


def state(studio):
    return whole_value(studio, STATE)


def own_work(studio):
    """The map without the built-in basemap, which a later release may draw differently."""
    view = studio.value(VIEW)
    seen = state(studio)
    style = seen["style"]
    style["layers"] = [layer for layer in style["layers"] if layer["id"] in view["drawn"]]
    style["sources"] = {
        layer["source"]: style["sources"][layer["source"]] for layer in style["layers"]
    }
    metadata = {key: it for key, it in style["metadata"].items() if key == "tabwire:publish"}
    kept = {"layers": style["layers"], "sources": style["sources"], "metadata": metadata}
    return {**seen, **view, "style": kept}


def without_pictures(value):
    """With a digest in place of each."""
    if isinstance(value, dict):
        return {key: without_pictures(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_pictures(item) for item in value]
    if isinstance(value, str) and value.startswith("data:image/"):
        return f"picture {hashlib.sha256(value.encode()).hexdigest()[:16]}"
    return value


TURNS = "session.conversation.turns.map(({id, entries, ending}) => ({id, entries, ending}))"


def chat(element, turns):
    """The transcript, and what <tabwire-chat> makes of it."""
    expect(element.locator(".turn")).to_have_count(len(turns))
    decoded = "all => Promise.all(all.map((img) => img.decode().then(() => img.naturalWidth)))"
    return {
        "turns": without_pictures(turns),
        "prompts": element.locator(".turn .prompt p").all_text_contents(),
        "prose": [text.strip() for text in element.locator(".turn .prose").all_text_contents()],
        "code": element.locator(".turn .run code").all_text_contents(),
        "pictures": element.locator(".turn img").evaluate_all(decoded),
    }


def sent(request, turns):
    """The prompts, calls, answers and pictures of those turns that a request holds, in order."""

    def texts(value):
        if isinstance(value, dict):
            value = [it for key, it in value.items() if key not in ("type", "kind", "role")]
        if isinstance(value, list):
            return [text for item in value for text in texts(item)]
        return [value] if isinstance(value, str) else []

    known = set(texts([turn["entries"] for turn in turns]))
    return without_pictures([text for text in texts(request.input) if text in known])


def _differences(seen, opened):
    """Keeps a recording small: what is the same as in the opened project is only named."""

    def named(items, others):
        return [item["id"] if item in others else item for item in items]

    style = {**seen["style"], "layers": named(seen["style"]["layers"], opened["style"]["layers"])}
    return {**seen, "style": style, "tables": named(seen["tables"], opened["tables"])}


def _walk(studio, opened):
    """Each state on the way forward to the end, back to the beginning, and forward in one go."""
    states = []
    for move, possible in [("redo", "canRedo"), ("undo", "canUndo")]:
        while studio.shell(f"session.{possible}"):
            studio.shell(f"session.{move}()")
            states.append({"by": move, **_differences(state(studio), opened)})
    while studio.shell("session.canRedo"):
        studio.shell("session.redo('turn')")
    return [*states, {"by": "redo of each turn", **_differences(state(studio), opened)}]


def project(studio, provider):
    """All of the open project. It walks the history, and goes on with the chat."""
    page = studio.page
    expect(studio.chat.get_by_text("It looks right.")).to_be_visible()
    opened = {**studio.value(VIEW), **state(studio)}
    turns = studio.shell(f"JSON.parse(JSON.stringify({TURNS}))")
    seen = {"opened": opened, "chat": chat(studio.chat, turns)}

    page.get_by_role("navigation").get_by_role("button", name="History").click()
    expect(page.locator(".steps .what").first).to_be_visible()
    labels = page.locator(".steps .what").all_text_contents()[:-1]
    page.get_by_role("navigation").get_by_role("button", name="Data").click()
    seen["history"] = {"labels": labels, "walk": _walk(studio, opened)}

    provider.script(says("Still here."))
    take_turn(studio, "Are you there?")
    seen["sent"] = sent(provider.requests[-1], turns)

    page.get_by_label("Conversations").select_option(label="What can you do?")
    other = studio.shell(f"JSON.parse(JSON.stringify({TURNS}))")
    return {**seen, "other chat": chat(studio.chat, other)}


def settings(studio, request):
    """As the form shows them, and as the provider got them."""
    form = studio.chat
    form.get_by_role("button", name="Settings", exact=True).click()
    fields = {label: form.get_by_label(label, exact=True).input_value() for label in SETTINGS}
    return {
        **fields,
        "remember": form.get_by_label("Remember the key").is_checked(),
        "hosts": form.get_by_text(HOST, exact=True).all_text_contents(),
        "scheme": studio.page.evaluate("getComputedStyle(document.documentElement).colorScheme"),
        "authorization": request.headers["authorization"],
        "model": request.body["model"],
        "effort": request.body["reasoning"]["effort"],
    }


def start_anew(studio):
    studio.page.get_by_title("Projects").click()
    studio.page.get_by_role("button", name="New project").click()
    expect(studio.page.locator(".dataset")).to_have_count(0)
    expect(studio.page.get_by_role("button", name="Undo", exact=True).first).to_be_disabled()


def _run_recipe(studio, file):
    studio.pick(file.name, file.read_bytes())
    studio.page.get_by_role("button", name="Run recipe").click()
    done = studio.page.get_by_text("A saved script drew this")
    expect(done.or_(studio.page.locator(".notice.error"))).to_be_visible()
    assert studio.page.locator(".notice.error").all_text_contents() == []


def recipe(studio, pin):
    """The map that the pinned recipe draws from the pinned tables."""
    for name in ("harvest.csv", "orchards.xlsx"):
        studio.open(name, (pin / name).read_bytes())
    _run_recipe(studio, pin / "map.recipe")
    return own_work(studio)


def drawings(studio, pin):
    """The pinned drawings as they open, and after a call that has to know their options."""
    studio.pick("drawn.tabwire", (pin / "drawn.tabwire").read_bytes())
    expect(studio.page.locator(".dataset", has_text="presses").first).to_be_visible()
    opened = studio.value(DRAWN)
    studio.value("await geo.draw(datasets.get('shares'), {reverse: true})")
    studio.value("await geo.draw(datasets.get('presses'), {title: 'Pressed'})")
    return {"opened": opened, "changed": studio.value(DRAWN)}


def drawing_recipe(studio, pin):
    studio.open("shares.csv", SHARES)
    studio.open("presses.csv", PRESSES)
    _run_recipe(studio, pin / "drawn.recipe")
    return studio.value(DRAWN)


def saved_style(studio, pin):
    studio.open("style.json", (pin / "style.json").read_bytes())
    return {**studio.value(VIEW), **state(studio)}
