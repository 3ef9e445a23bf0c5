"""What a call through `createTool` costs beside `session.run`.

Run it with: .venv/bin/python -m bench.tool
"""

from contextlib import closing
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from tabwire.browser.program import ARGUMENTS, find_browser
from tests.support.processes import ROOT
from tests.support.sites import Site

ROUNDS = 31
CODES = {"return 1 + 1": 200, "sheet.rows[0].n++": 20}
"""Each with its number of calls in a round."""

MEASURE = """async ([code, calls, rounds]) => {
  const {adaptData, createTool} = await import("/lib/tabwire.js");
  const sheet = {rows: Array.from({length: 100}, (_, n) => ({n}))};
  const tool = createTool({expose: {sheet: adaptData(sheet)}, approve: false});
  const ways = [() => tool.session.run(code), async () => (await tool.execute({code})).report];
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const took = [0, 0];
    for (let call = 0; call < 2 * calls; call++) {
      const way = (call + round) % 2, start = performance.now();
      if (!(await ways[way]()).ok) throw new Error("The run failed.");
      took[way] += (performance.now() - start) / calls;
    }
    times.push(took);
  }
  tool.session.close();
  return times;
}"""


def main() -> None:
    with closing(Site()) as site, sync_playwright() as playwright:
        site.folders["/lib/"] = ROOT / "server/tabwire/static/lib"
        site.files["/app.html"] = b"<!doctype html>"
        program = find_browser(playwright.chromium.executable_path)
        page = playwright.chromium.launch(executable_path=program, args=ARGUMENTS).new_page()
        for code, calls in CODES.items():
            page.goto(f"{site.url}/app.html")
            rounds = page.evaluate(MEASURE, [code, calls, ROUNDS])
            run, call = (median(times) for times in zip(*rounds, strict=True))
            low, ratio, high = quantiles(through / direct for direct, through in rounds)
            print(
                f"{code}: session.run {run:.3f} ms, execute {call:.3f} ms, "
                f"{ratio:.2f} times (quartiles {low:.2f} to {high:.2f})"
            )


if __name__ == "__main__":
    main()
