"""Builds a release from git, and records what it stores in a folder of tests/release."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "tests/release"


def git(folder: Path, *arguments: str | Path) -> str:
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True).strip()


def build(commit: str, checkout: Path) -> None:
    if not checkout.exists():
        git(ROOT, "clone", "--quiet", "--no-checkout", ROOT, checkout)
        git(checkout, "checkout", "--quiet", "--detach", commit)
    if git(checkout, "rev-parse", "HEAD") != commit or git(checkout, "status", "--porcelain"):
        sys.exit(f"{checkout} is not a clean checkout of {commit:.7}. Name another folder.")
    subprocess.run(["make", "setup"], cwd=checkout, check=True)


def record(checkout: Path, scratch: Path) -> Path:
    """The recorder is today's. The Python, the fixtures and tests/support are the release's own,
    since only they know its inner names."""
    recorder = shutil.copytree(PINS, scratch / "tests/release")
    recorded = scratch / "recorded"
    recorded.mkdir()
    variables = {
        "PYTHONPATH": os.pathsep.join([str(scratch), str(checkout)]),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PIN_FOLDER": str(recorded),
    }
    pytest = [str(checkout / ".venv/bin/python"), "-m", "pytest", "-x", "--import-mode=importlib"]
    options = ["--noconftest", "-p", "tests.conftest", "-o", "python_functions=record_*"]
    command = [*pytest, *options, str(recorder / "record.py")]
    subprocess.run(command, cwd=scratch, env=os.environ | variables, check=True)
    return recorded


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="the release")
    parser.add_argument("--checkout", type=Path, help="build it here, and keep it for next time")
    options = parser.parse_args()
    commit = git(ROOT, "rev-parse", "--verify", f"{options.commit}^{{commit}}")
    pin = PINS / commit[:7]
    if pin.exists():
        parser.error(f"It is pinned already. To record it anew, first delete {pin}.")
    with tempfile.TemporaryDirectory() as scratch:
        checkout = (options.checkout or Path(scratch, "checkout")).resolve()
        build(commit, checkout)
        shutil.copytree(record(checkout, Path(scratch, "work")), pin)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"Nothing was pinned. {error}")
