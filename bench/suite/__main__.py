"""Runs the task suite against a Responses endpoint: .venv/bin/python -m bench.suite --help"""

import argparse
import os
import sys
import time
from dataclasses import dataclass
from statistics import median

from playwright.sync_api import sync_playwright

from tabwire.commands.browser import ARGUMENTS, find_browser
from tabwire.protocol import Responded, RunResult, TurnEnd

from . import HELD_OUT, TASKS
from .apps import App, apps
from .task import Task


@dataclass(frozen=True)
class Result:
    task: Task
    passed: bool
    runs: int
    responses: int
    tokens: int
    seconds: float


def attempt(app: App, task: Task) -> Result:
    app.set(task)
    started = time.monotonic()
    events = [event for prompt in task.prompts for event in app.ask(prompt)]
    seconds = time.monotonic() - started
    for event in events:
        if isinstance(event, TurnEnd) and event.error:
            print(f"{task.id}: {event.error.message}", file=sys.stderr)
    reports = [event.report for event in events if isinstance(event, RunResult)]
    usages = [event.entry.usage for event in events if isinstance(event, Responded)]
    tokens = sum(usage.input_tokens + usage.output_tokens for usage in usages if usage)
    return Result(task, app.grade(task, reports), len(reports), len(usages), tokens, seconds)


def summary(name: str, results: list[Result]) -> str:
    medians = [
        median(getattr(r, part) for r in results)
        for part in ("runs", "responses", "tokens", "seconds")
    ]
    passed = sum(result.passed for result in results)
    return (
        "{}: {} of {} passed. Medians: {:g} runs, {:g} responses, {:,.0f} tokens, {:.0f} s".format(
            name, passed, len(results), *medians
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m bench.suite", epilog="The key is OPENAI_API_KEY."
    )
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="only these; by default, all")
    parser.add_argument("--base-url", help="a Responses API endpoint")
    parser.add_argument("--model")
    options = parser.parse_args()
    if unknown := set(options.tasks) - {task.id for task in TASKS}:
        parser.error(f"no task {', '.join(unknown)}; there are {', '.join(t.id for t in TASKS)}")
    for name, value in {
        "OPENAI_BASE_URL": options.base_url,
        "TABWIRE_MODEL": options.model,
    }.items():
        if value:
            os.environ[name] = value

    chosen = [task for task in TASKS if not options.tasks or task.id in options.tasks]
    results = []
    with sync_playwright() as playwright:
        program = find_browser(playwright.chromium.executable_path)
        with (
            playwright.chromium.launch(executable_path=program, args=ARGUMENTS) as browser,
            apps(browser) as app,
        ):
            for number, task in enumerate(chosen, 1):
                results.append(result := attempt(app(task.app), task))
                verdict = "passed" if result.passed else "FAILED"
                cost = f"{result.runs} runs, {result.seconds:.0f} s"
                print(f"{number}/{len(chosen)} {task.id}: {verdict}, {cost}", flush=True)
    for name, held_out in [("Tuned on", False), ("Held out", True)]:
        if group := [result for result in results if (result.task.id in HELD_OUT) == held_out]:
            print(summary(name, group))


if __name__ == "__main__":
    main()
