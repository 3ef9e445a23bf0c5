"""Starts the longest test files first, so that no process is left to finish one alone.

`pytest --store-durations` measures them anew.
"""

import json
import math
from collections import Counter
from pathlib import Path

DURATIONS = Path(__file__).with_name("durations.json")
_measured = Counter()


def _file_of(node):
    return node.nodeid.partition("::")[0]


def pytest_addoption(parser):
    parser.addoption("--store-durations", action="store_true", help="time each test file anew")


def pytest_collection_modifyitems(items):
    seconds = json.loads(DURATIONS.read_bytes())
    items.sort(key=lambda item: -seconds.get(_file_of(item), math.inf))


def pytest_runtest_logreport(report):
    _measured[_file_of(report)] += report.duration


def pytest_terminal_summary(config):
    if config.getoption("store_durations") and not hasattr(config, "workerinput"):
        seconds = {file: round(total) for file, total in sorted(_measured.items())}
        DURATIONS.write_text(json.dumps(seconds, indent=1) + "\n")
