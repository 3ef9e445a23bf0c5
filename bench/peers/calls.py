"""On a stock MapLibre page: the size of each tool list, a trivial call, and planted mistakes."""

import time
from contextlib import ExitStack
from statistics import median

from tests.support.sites import Site

from ..browser import chromium
from .mistakes import Script, plain_runner, plant
from .servers import Server, Servers

ROUNDS, CALLS = 30, 20


def latency(scripts: dict[str, Script]) -> None:
    times: dict[str, list[float]] = {name: [] for name in scripts}
    for _ in range(ROUNDS):
        for name, script in scripts.items():
            for _ in range(CALLS):
                start = time.perf_counter()
                answer = script("return 'a' + 1")
                times[name].append((time.perf_counter() - start) * 1000)
                assert not answer.failed, answer
    for name, values in times.items():
        print(f"A trivial call, {name}: {median(values):.2f} ms")


def measure(servers: Servers) -> None:
    with ExitStack() as stack:
        stack.callback((site := Site()).close)
        url = f"{site.url}/stock.html"

        def start(name: str, *options: str) -> Server:
            server = stack.enter_context(servers.start(name, *options))
            print(f"Tools and instructions, {name} {(options[:1] and options[0]) or ''}: ", end="")
            print(f"{server.listing_bytes:,} bytes")
            return server

        ours, studio = start("Tabwire", "--url", url), start("Tabwire", "--headless")
        start("DevTools")
        slim, other = start("DevTools", "--slim"), start("Playwright", "--timeout-settle=0")
        slim.call("navigate", url=url)
        slim.call("evaluate", script="drawn")
        other.call("browser_navigate", url=url)
        other.call("browser_evaluate", function="() => drawn")

        function = "async () => {{ {} }}".format
        on_a_map: dict[str, Script] = {
            "Tabwire --headless": lambda code: studio.attempt("run_javascript", code=code),
            "DevTools --slim": lambda code: slim.attempt(
                "evaluate", script=f"({function(code)})()"
            ),
            "Playwright": lambda code: other.attempt("browser_evaluate", function=function(code)),
        }
        driving: dict[str, Script] = {
            "Tabwire --url": lambda code: ours.attempt("run_javascript", code=code),
            "Tabwire --url, in the app": lambda code: ours.attempt(
                "run_javascript", code=f"return page.evaluate({function(code)})"
            ),
        }
        latency(driving | on_a_map)

        page = stack.enter_context(chromium()).new_page()
        page.goto(url)
        for name, script in (on_a_map | {"plain new Function": plain_runner(page)}).items():
            plant(name, script)
