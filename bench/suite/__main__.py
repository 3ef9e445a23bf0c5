"""Sets the tasks for a model or an MCP client: .venv/bin/python -m bench.suite --help"""

import argparse
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ..browser import chromium
from . import EVERYDAY, HARD, HELD_OUT, TASKS
from .apps import App, apps
from .players import McpClient, Play, by_endpoint
from .task import Task

Player = Callable[[App, Task], Play]


@dataclass(frozen=True)
class Result:
    task: Task
    passed: bool
    costs: dict[str, float | None]


def attempt(app: App, task: Task, player: Player) -> Result:
    app.set(task)
    started = time.monotonic()
    play = player(app, task)
    costs = {
        "runs": len(play.reports),
        "responses": play.responses,
        "tokens": play.tokens,
        "s": round(time.monotonic() - started),
    }
    return Result(task, app.grade(task, play.reports, play.said), dict(costs))


def medians(results: list[Result]) -> str:
    known = {
        unit: [cost for result in results if (cost := result.costs[unit]) is not None]
        for unit in results[0].costs
    }
    return ", ".join(f"{median(costs):,g} {unit}" for unit, costs in known.items() if costs)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m bench.suite", epilog="The endpoint's key is OPENAI_API_KEY."
    )
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="only these; by default, all")
    parser.add_argument("--base-url", help="a Responses API endpoint")
    parser.add_argument("--model")
    parser.add_argument(
        "--mcp",
        nargs="?",
        const="",
        metavar="COMMAND",
        help="set the tasks for an MCP client instead. COMMAND gets each request on its standard "
        "input, and {config} in it becomes the path of an mcpServers file. Without COMMAND, you "
        "pass each request on yourself",
    )
    options = parser.parse_args()
    if unknown := set(options.tasks) - {task.id for task in TASKS}:
        parser.error(f"no task {', '.join(unknown)}; there are {', '.join(t.id for t in TASKS)}")
    return options


def main() -> None:
    options = parse()
    for name, value in ("OPENAI_BASE_URL", options.base_url), ("TABWIRE_MODEL", options.model):
        if value:
            os.environ[name] = value

    chosen = [task for task in TASKS if not options.tasks or task.id in options.tasks]
    results = []
    with TemporaryDirectory() as folder, chromium() as browser, apps(browser) as app:
        player: Player = by_endpoint
        if options.mcp is not None:
            player = client = McpClient(options.mcp, Path(folder))
            if not options.mcp:
                print(f"Start your client anew for each task, with the server in {client.config}")
        for number, task in enumerate(chosen, 1):
            print(f"{number}/{len(chosen)} {task.id}: ", end="", flush=True)
            results.append(result := attempt(app(task.app), task, player))
            print(f"{'passed' if result.passed else 'FAILED'}, {medians([result])}", flush=True)
    everyday, hard = ({task.id for task in tasks} for tasks in (EVERYDAY, HARD))
    for name, ids in {
        "Open to tuning": everyday - HELD_OUT,
        "Held out": HELD_OUT,
        "Hard": hard,
    }.items():
        if group := [result for result in results if result.task.id in ids]:
            passed = sum(result.passed for result in group)
            print(f"{name}: {passed} of {len(group)} passed. Medians: {medians(group)}")


if __name__ == "__main__":
    main()
