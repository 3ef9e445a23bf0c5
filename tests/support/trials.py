"""Compares reports with an app's real state and screen, over random runs that fail, succeed and
are undone.

An app's page sets `session`; `read()`, which gives its state without Tabwire; `edit()`, a person's
edit that writes "MINE"; and `edits`, pieces of code in which `$n` stands for a number of three
digits and `$i` for 0, 1 or 2. To try a folder of such entries, with its own `node_modules`:

    .venv/bin/python -m tests.support.trials FOLDER [RUNS] [SEED]
"""

import io
import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image, ImageChops
from playwright.sync_api import sync_playwright

from tabwire import Bridge
from tabwire.browser.program import ARGUMENTS, find_browser
from tests.support.apps import WAIT, Tab, served
from tests.support.libraries import app_in, build

# Longer than any of the apps takes to begin an edit, so that it does not rest on Tabwire's waiting.
AT_REST = """async () => {
  const state = () => JSON.stringify([read(), document.body.innerHTML]);
  for (let [last, calm] = [state(), 0]; calm < 20; ) {
    await new Promise(requestAnimationFrame);
    [calm, last] = [state() === last ? calm + 1 : 0, state()];
  }
  const sorted = (_, it) => it?.constructor === Object ? Object.entries(it).sort() : it;
  return JSON.stringify(read(), sorted);
}"""
BUTTON = """() => {
  const button = Object.assign(document.createElement("button"), {id: "mine", onclick: edit});
  button.style.cssText = "position: fixed; right: 0; bottom: 0; padding: 9px; opacity: 0";
  document.body.append(button);
  document.body.style.caretColor = "transparent";
}"""
PAUSE = "await new Promise((done) => setTimeout(done, 5))"


@dataclass
class Tally:
    reports: int = 0
    false_claims: list[str] = field(default_factory=list)
    false_alarms: list[str] = field(default_factory=list)

    def judge(self, what, said, before, after):
        """`said` is all that the report gives as different from `before`."""
        self.reports += 1
        differs = [name for name in before if before[name] != after[name]]
        if differs and not said:
            self.false_claims.append(f"{what}: said nothing, but its {differs[0]} differs")
        elif said and not differs:
            self.false_alarms.append(f"{what}: said {said}")


class Screen:
    def __init__(self, page):
        self.image = Image.open(io.BytesIO(page.screenshot(caret="initial"))).convert("RGB")

    def __ne__(self, other):
        """Edges are smoothed a little differently from one drawing to the next."""
        bands = ImageChops.difference(self.image, other.image).getextrema()
        return max(most for _, most in bands) > 60


def truth(tab):
    return {"state": tab.page.evaluate(AT_REST), "screen": Screen(tab.page)}


def trial(tab, runs, seed):
    chance, tally, edits = random.Random(seed), Tally(), tab.js("edits")

    def some_code():
        parts = [
            edit.replace("$n", str(chance.randint(100, 999))).replace("$i", chance.choice("012"))
            for edit in chance.sample(edits, chance.choice([0, 1, 1, 1, 2, 2]))
        ]
        return chance.choice(["; ", f"; {PAUSE}; "]).join([*parts, "void 0"])

    tab.page.evaluate(BUTTON)
    # Some libraries take a second to make their entrance.
    *_, now = [truth(tab) for _ in range(4)]
    for _ in range(runs):
        code = some_code() + chance.choice(["", "; throw 1"])
        before, steps = now, tab.js("session.history.position")
        report = tab.run(code)
        now = truth(tab)
        stays = [] if report["ok"] or report["rolledBack"] else ["not rolled back"]
        tally.judge(code, report["changes"] + report["leftovers"] + stays, before, now)
        if tab.js("session.history.position") == steps:
            continue
        for move, wanted in [("undo", before), ("redo", now)][: chance.choice([0, 1, 1, 2])]:
            left = tab.js(f"session.{move}()")["leftovers"]
            now = truth(tab)
            tally.judge(f"{move} of {code}", left, wanted, now)
            if left:
                break

    tab.start(code := f"try {{ {some_code()} }} finally {{ {WAIT} }}; throw 1")
    tab.page.click("#mine")
    tab.finish()
    if "MINE" not in truth(tab)["state"]:
        tally.false_claims.append(f"{code}: lost the person's edit")
    return tally


def main(folder, runs="30", seed="1"):
    entries = sorted(Path(folder).resolve().glob("*.js*"))
    entries = [entry for entry in entries if entry.suffix != ".json"]
    build(entries[0].parent, [])
    with sync_playwright() as playwright, served(app_in(entries[0].parent, Bridge())) as (url, _):
        program = find_browser(playwright.chromium.executable_path)
        browser = playwright.chromium.launch(executable_path=program, args=ARGUMENTS)
        for entry in entries:
            with browser.new_page(viewport={"width": 700, "height": 400}) as page:
                tally = trial(Tab(page, f"{url}/{entry.stem}"), int(runs), int(seed))
            print(f"{entry.stem}: {tally.reports} reports", flush=True)
            for kind, lines in [("CLAIM", tally.false_claims), ("ALARM", tally.false_alarms)]:
                print(*(f"  FALSE {kind} {line}\n" for line in lines), sep="", end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
