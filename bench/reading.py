"""A million-row CSV from file to dataset, in this checkout and in another, turn by turn.

Run it with: .venv/bin/python -m bench.reading OTHER_CHECKOUT [ROUNDS]

The other checkout must be built, with its own `.venv`. CPU time is that of the browser's
processes, which a busy machine disturbs less than the clock.
"""

import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median

from .datasets import choose, new_page, write_table

OPEN = "studio.open([...document.querySelector('#file').files])"


@contextmanager
def served(checkout: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [f"{checkout}/.venv/bin/python", "-B", "-m", "tabwire", "serve", f"--port={port}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            url = f"http://127.0.0.1:{port}"
            while server.poll() is None:
                with suppress(OSError), urllib.request.urlopen(f"{url}/healthz"):
                    break
                time.sleep(0.2)
            yield url
        finally:
            server.terminate()


def opening(url: str, table: Path) -> tuple[float, float]:
    """Seconds by the clock, and of CPU."""
    with new_page() as (browser, page):
        page.goto(f"{url}/?headless")
        page.wait_for_function("() => window.studio")
        page.evaluate("studio.ready")
        choose(page, table)
        system = browser.new_browser_cdp_session()

        def now() -> tuple[float, float]:
            processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
            return time.perf_counter(), sum(process["cpuTime"] for process in processes)

        before = now()
        page.evaluate(OPEN)
        after = now()
        return after[0] - before[0], after[1] - before[1]


def main(other: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        table = write_table(Path(folder, "rows.csv"), 1_000_000)
        urls = [stack.enter_context(served(path)) for path in (Path(__file__).parents[1], other)]
        results = [[opening(url, table) for url in urls] for _ in range(rounds)]
    for kind, name in enumerate(("Clock", "CPU")):
        ours, theirs = (median(pair[side][kind] for pair in results) for side in (0, 1))
        print(f"{name}: {ours:.2f} s here, {theirs:.2f} s there: {ours / theirs:.2f} times")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) > 2 else 5)
