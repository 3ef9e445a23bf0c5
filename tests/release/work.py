"""The invented work that a release is given to do, so that it has something to store."""

import base64
import io
import zipfile

from PIL import Image
from playwright.sync_api import expect

from tests.support.provider import runs, says, thinks

# Windows-1250, with a title, decimal commas, the day first, codes with zeros and a missing cell.
HARVEST = """Sklizeň švestek podle sadů

kód;sad;země;výnos;sklizeno;poznámka
007;Žďárský vršek;Česko;1.234,5;03.09.2024;příliš žluťoučké
012;Růžová stráň;Česko;87,25;14.09.2024;
031;Ľubovnianska záhrada;Slovensko;N/A;21.09.2024;krupobití
044;Łąka pod Świerkiem;Polsko;410;02.10.2024;těžké větve
090;Ztracený sad;Česko;5;05.10.2024;není na mapě
""".encode("cp1250")

ORCHARDS = [
    ["code", "lon", "lat", "planted", "organic", "trees"],
    ["007", 15.94, 49.56, 36_600, True, 320],
    ["012", 13.38, 49.75, 40_269, False, 45],
    ["031", 20.69, 49.3, 43_191, True, 110],
    ["044", 19.94, 51.06, 44_660, False, 198],
]

JOIN = """const harvest = datasets.get("harvest");
const joined = await harvest.join(datasets.get("orchards"), { on: "kód", to: "code" });
map.addSource("plums", joined.source());
map.addLayer({ id: "plums", type: "circle", source: "plums", "source-layer": "data",
  paint: { "circle-radius": 9, "circle-color": geo.colors(joined, "výnos", { classes: 2 }) } });
map.jumpTo({ center: [17, 50], zoom: 4 });
await check("four orchards are placed", () => joined.matched === 4);
console.log("joined");
return joined.unmatched;"""

SHADE = """const lands = datasets.add("lands", [{ iso: "SVK", share: 0.25 }]);
map.addSource("lands", (await lands.join("countries", { on: "iso" })).source());
map.addLayer({ id: "lands", type: "fill", source: "lands", "source-layer": "data",
  paint: { "fill-color": "#c9b6e4" } }, "plums");
const pixels = new Uint8ClampedArray(64).map((_, at) => (at % 4 === 3 ? 255 : at * 4));
map.addImage("crate", new ImageData(pixels, 4), { pixelRatio: 0.5 });
map.addSource("press", { type: "geojson", data: { type: "Feature", properties: { name: "Lis" },
  geometry: { type: "Point", coordinates: [16.6, 49.2] } } });
map.addLayer({ id: "press", type: "symbol", source: "press",
  layout: { "icon-image": "crate", "icon-allow-overlap": true } });"""

FINISH = """annotations.set("title", { type: "title", text: "Švestky 2024" });
annotations.set("hail", { type: "arrow", text: "Hail", at: [20.69, 49.3], from: [22, 48] });
annotations.set("scale", { type: "scale", miles: true });
legend.set("plums", { title: "Yield", unit: "kg", labels: { "No data": "Not weighed" } });
legend.set({ place: "top-right" });
tooltips.set("plums", ["sad", "výnos"]);
timeline.set("plums", "sklizeno");"""

UNDONE = """map.setPaintProperty("water", "fill-color", "#123456");
datasets.add("later", [{ n: 1 }]);"""

SHARES = """country,share
Austria,0.12
Czechia,0.31
Germany,0.07
Hungary,0.44
Poland,0.26
Slovakia,
"""

PRESSES = """press,lon,lat,tonnes
Brno,16.61,49.2,320
Győr,17.63,47.68,45
Opole,17.92,50.67,110
"""

DRAW = """await geo.draw(datasets.get("shares"), { color: "share", ramp: "purples", classes: 3 });
await geo.draw(datasets.get("presses"), { size: "tonnes", label: "press", fit: false });
map.setPaintProperty("presses", "circle-stroke-color", "#102030");
await geo.project("EPSG:3035");
annotations.set("where", { type: "locator" });
await charts.set("tonnes", { data: { name: "presses" }, mark: "bar",
  encoding: { x: { field: "press" }, y: { field: "tonnes", type: "quantitative" } } });"""

SETTINGS = {"API key": "sk-invented", "Model": "scripted-mini"}
HOST = "tiles.example"


def workbook():
    """Its table is on the second sheet, with dates as Excel's day numbers."""

    def cell(value, column, row):
        place = f'r="{"ABCDEF"[column]}{row}"'
        if isinstance(value, str):
            return f'<c {place} t="inlineStr"><is><t>{value}</t></is></c>'
        kind = ' t="b"' if isinstance(value, bool) else ' s="1"' if column == 3 else ""
        return f"<c {place}{kind}><v>{value * 1}</v></c>"

    def sheet(rows):
        body = "".join(
            f'<row r="{at}">{"".join(cell(v, column, at) for column, v in enumerate(row))}</row>'
            for at, row in enumerate(rows, 1)
        )
        return f"<worksheet><sheetData>{body}</sheetData></worksheet>"

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    sheets = {"About": [["Invented orchards"]], "Orchards": ORCHARDS}
    names = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(
        f'<Relationship Id="{name}" Type="{kind}/{what}" Target="{name}.xml"/>'
        for name, what in [*((name, "worksheet") for name in sheets), ("styles", "styles")]
    )
    formats = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
    parts = {
        "workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{names}</sheets></workbook>',
        "_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "styles.xml": f"<styleSheet>{formats}</styleSheet>",
        **{f"{name}.xml": sheet(rows) for name, rows in sheets.items()},
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        for name, text in parts.items():
            book.writestr(f"xl/{name}", text)
    return file.getvalue()


def png(color):
    Image.new("RGB", (6, 4), color).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def tables():
    return {"harvest.csv": HARVEST, "orchards.xlsx": workbook()}


def take_turn(studio, prompt, images=()):
    turns = studio.shell("session.conversation.turns.length")
    studio.shell("session.conversation.send(...argument)", [prompt, list(images)])
    expect(studio.chat.locator(".turn > footer")).to_have_count(turns + 1)
    ending = studio.shell("session.conversation.turns.at(-1).ending")
    assert ending["reason"] == "done", ending


def choose_settings(studio):
    chat = studio.chat
    chat.get_by_role("button", name="Settings", exact=True).click()
    for label, text in SETTINGS.items():
        chat.get_by_label(label, exact=True).fill(text)
    chat.get_by_label("Remember the key").check()
    chat.get_by_label("Reasoning effort").select_option("low")
    chat.get_by_label("Hosts that may be loaded from").fill(HOST)
    studio.page.keyboard.press("Enter")
    chat.get_by_role("button", name="Save", exact=True).click()
    studio.page.get_by_role("button", name="Light or dark").click()


def make_map(studio, provider):
    """Steps by the person, the model and a program, in two conversations. The last is undone."""
    provider.script(says("Open a table, and say what it should show."))
    take_turn(studio, "What can you do?")
    studio.chat.get_by_role("button", name="New conversation").click()
    for name, contents in tables().items():
        studio.open(name, contents)

    sketch = f"data:image/png;base64,{base64.b64encode(png('purple')).decode()}"
    provider.script(
        thinks("The workbook has the places.") + says("I will join them.") + runs(JOIN),
        runs("map.removeLayer('plums'); orchard.pick()") + runs(SHADE),
        says("Four orchards are drawn; **090** has no place."),
    )
    take_turn(studio, "Draw the harvest in this colour", [sketch])
    studio.open("Plum.png", png("orchid"))
    studio.value(FINISH)
    provider.script(runs("await screenshot()"), says("It looks right."))
    take_turn(studio, "Have a look")
    assert studio.shell("session.run(argument, 'Darken the sea')", UNDONE)["ok"]
    studio.shell("session.undo()")


def make_drawings(studio):
    """Two drawings with an edit by hand, in a projection, beside a chart."""
    studio.open("shares.csv", SHARES)
    studio.open("presses.csv", PRESSES)
    studio.value(DRAW)
