"""Runs every benchmark in turn: .venv/bin/python -m bench [options of bench.suite]

The task suite needs a model, so it runs only when its options name one.
"""

import subprocess
import sys

from tests.support.editor import PUBLISHED

names = [
    "runs",
    "tool",
    "guard",
    "peers",
    "opening",
    "datasets",
    "large",
    "questions",
    "frames",
    "server",
    "long_chat",
]
parts = [[name] for name in names]
if PUBLISHED.is_dir():
    parts.append(["editor"])
if sys.argv[1:]:
    parts.insert(0, ["suite", *sys.argv[1:]])

for name, *options in parts:
    print(f"\n# bench.{name}", flush=True)
    status = subprocess.run([sys.executable, "-m", f"bench.{name}", *options], check=False)
    if status.returncode or {"-h", "--help"} & set(options):
        sys.exit(status.returncode)
