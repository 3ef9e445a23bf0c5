"""Tabwire's reader of files, run by Node."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


class Reader:
    def __init__(self, folder: Path) -> None:
        self.script = folder / "read.mjs"
        require = (
            "import {createRequire as r} from 'node:module'; const require = r(import.meta.url);"
        )
        options = ["--bundle", "--platform=node", "--format=esm", f"--banner:js={require}"]
        options += ["--define:__dirname='.'", "--log-level=error", f"--outfile={self.script}"]
        subprocess.run(["npx", "esbuild", "tests/gis/read.ts", *options], cwd=ROOT, check=True)

    def read(self, paths: list[Path]) -> list[dict]:
        """For each file its `tables`, or an `error`."""
        names = "\n".join(map(str, paths))
        printed = subprocess.check_output(["node", self.script], input=names.encode(), cwd=ROOT)
        return [json.loads(line) for line in printed.splitlines()]
