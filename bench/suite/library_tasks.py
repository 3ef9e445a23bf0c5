"""Hard tasks in apps on other people's libraries. Their `read()` asks the library itself."""

from .task import Seen, Task


def grid_rows(seen: Seen) -> bool:
    shown = seen.js("read().map(({name, price}) => [name, price])")
    kept = seen.js("let count = 0; api.forEachLeafNode(() => count++); return count")
    return bool(kept == 6 and shown == [["gin", 30], ["ham", 12], ["figs", 7]])


def live_totals(seen: Seen) -> bool:
    return bool(
        seen.js(
            """const cell = (col, row) => ({sheet: 0, col, row});
            hf.setCellContents(cell(1, 1), 10);
            const [cost, total] = [cell(3, 1), cell(3, 4)].map((at) => hf.getCellValue(at));
            return Math.abs(cost - 36) < 0.01 && Math.abs(total - 64.8) < 0.01"""
        )
    )


def edited(seen: Seen) -> bool:
    html = seen.js("read()")
    return (
        html.startswith("<h2>Flood report</h2>")
        and html.count("<strong>Rivers Agency</strong>") == 2
        and '<a target="_blank" rel="noopener noreferrer nofollow" href="https://example.com/">'
        in html
        and "Water Board" not in html
    )


def ticked(seen: Seen) -> object:
    tasks = seen.js("read()[1].tasks")
    is_shared = seen.js("doc.getMap('cells').get('tasks').toArray().every((it) => it.set)")
    return is_shared and tasks == [
        {"title": "Call Ana", "owner": "Bo", "done": False},
        {"title": "File story", "owner": "Cy", "done": False},
    ]


def spread(seen: Seen) -> object:
    boxes = seen.js("canvas.getObjects().map((it) => ({...it.getBoundingRect(), fill: it.fill}))")
    a, b, c = sorted(boxes, key=lambda box: box["left"])
    gaps = [right["left"] - left["left"] - left["width"] for left, right in [(a, b), (b, c)]]
    bottoms = [box["top"] + box["height"] for box in boxes]
    return gaps[0] > 0 and abs(gaps[0] - gaps[1]) < 1.5 and max(bottoms) - min(bottoms) < 1.5


def stacked(seen: Seen) -> bool:
    boxes = seen.js(
        """scene.children.map((it) => [it.name, it.position.y, it.scale.y, it.position.x])"""
    )
    by_name = {name: (round(y - size / 2, 2), x) for name, y, size, x in boxes}
    bottom, x = by_name["c"]
    return by_name == {"c": (bottom, x), "a": (bottom + 3, x), "b": (bottom + 5, x)}


def discounted(seen: Seen) -> bool:
    items, _, _ = seen.js("read()")
    prices = {item["name"]: round(item["price"], 2) for item in items}
    return prices == {"tea": 3, "jam": 3.6, "oil": 8.1} and not seen.js("log.lines.length")


GRID = """grid.setFilterModel({{price: {{filterType: "number", type: "greaterThan", filter: 5}}}});
grid.applyColumnState({{state: [{{colId: "price", sort: "{}"}}]}})""".format
COSTS = """for (const row of [1, 2, 3])
  hf.setCellContents({{sheet: 0, col: 3, row}}, `=B${{row + 1}}*C${{row + 1}}*{}`);
hf.setCellContents({{sheet: 0, col: 3, row: 4}}, "=SUM(D2:D4)")""".format
REPORT = """editor.commands.setContent(editor.getHTML()
  .replace("<p>Flood report</p>", "<h2>Flood report</h2>")
  .{}("Water Board", "<strong>Rivers Agency</strong>"))""".format
TICK = """const tasks = doc.getMap("cells").get("tasks");
tasks.get(0).set("owner", "Bo"); {}""".format
SPREAD = """canvas.getObjects().forEach((it, at) => {{
  const {{left, top, height}} = it.getBoundingRect();
  it.set({{left: it.left - left + {}[at], top: it.top - top + 100 - height}}).setCoords();
}})""".format
STACK = "scene.children.forEach((it, at) => it.position.set(0, {}[at], 0))".format
CUT = "cart.add('oil', 9); for (const it of cart.items) if ({}) it.price *= 0.9".format

TASKS = [
    Task(
        "grid-view",
        ["only show what costs more than 5, cheapest first", "other way round. and delete nothing"],
        grid_rows,
        GRID("desc"),
        GRID("asc"),
        app="ag-grid",
        set_up="""api.applyTransaction({add: [["figs", 7], ["gin", 30], ["ham", 12]]
          .map(([name, price]) => ({name, price}))})""",
    ),
    Task(
        "formulas",
        [
            "fill in the cost column, with a total under it. I'll be changing the quantities",
            "the costs should include 20% VAT",
        ],
        live_totals,
        COSTS(1.2),
        COSTS(1),
        app="hyperformula",
        set_up="""hf.setSheetContent(0, [["Item", "Quantity", "Price", "Cost"],
          ["Tea", 2, 3], ["Jam", 1, 4], ["Oil", 4, 5]])""",
    ),
    Task(
        "rename",
        [
            "the Water Board is now called the Rivers Agency. fix it throughout, in bold, and "
            "make the first line a second-level heading"
        ],
        edited,
        REPORT("replaceAll"),
        REPORT("replace"),
        app="tiptap",
        set_up="""editor.commands.setContent(`<p>Flood report</p><p>The Water Board warned of it.
          See <a href="https://example.com/">the gauge</a>.</p>
          <ul><li><p>Ask the Water Board</p>`)""",
    ),
    Task(
        "shared-list",
        ["in the shared task list, give Al's open tasks to Bo, and clear out the finished ones"],
        ticked,
        TICK("tasks.delete(1)"),
        TICK(""),
        app="yjs",
        set_up="""const cells = doc.getMap("cells");
          const tasks = cells.set("tasks", new (doc.getArray("spare").constructor)());
          const rows = [["Call Ana", "Al", false], ["Check facts", "Al", true],
            ["File story", "Cy", false]];
          tasks.push(rows.map(([title, owner, done]) =>
            new cells.constructor(Object.entries({title, owner, done}))))""",
    ),
    Task(
        "spread",
        ["stand the three shapes on one line, with equal gaps between them"],
        spread,
        SPREAD([10, 51, 132]),
        SPREAD([10, 110, 210]),
        app="fabric",
        set_up="""const Rect = canvas.item(0).constructor; canvas.clear();
          canvas.add(...[[20, 20, 30], [60, 40, 90], [30, 70, 200]].map(([width, height, left]) =>
            new Rect({width, height, left, top: left / 3 + 30})))""",
    ),
    Task(
        "tower",
        ["stack the cubes into a tower, touching, with the biggest at the bottom"],
        stacked,
        STACK([4, 5.5, 1.5]),
        STACK([1.5, 2.5, 0.5]),
        app="three",
        set_up="""scene.children.forEach((it, at) => {
          it.scale.setScalar([2, 1, 3][at]); it.position.x = 5 * at })""",
    ),
    Task(
        "discount",
        [
            "add oil at 9 and take 10% off everything",
            "not off the tea, though. and don't order yet",
        ],
        discounted,
        CUT("it.name !== 'tea'"),
        CUT("true"),
        app="pinia",
        set_up="useCart().add('jam', 4)",
    ),
]
