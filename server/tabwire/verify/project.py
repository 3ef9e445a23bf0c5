"""Runs a project's own Playwright tests, with the project's own Playwright."""

import json
import os
import re
import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import CannotRunError
from .traces import plain

_RUNNERS = ("node_modules/@playwright/test/cli.js", "node_modules/playwright/cli.js")
_CONFIG = re.compile(r"playwright.*\.config\.[cm]?[jt]s")
_CONFIGS = [f"playwright.config.{kind}" for kind in ("ts", "js", "mts", "mjs", "cts", "cjs")]
# The first is Playwright's own default for `baseURL`. Configs commonly read one of the others.
_URL_VARIABLES = ("PLAYWRIGHT_TEST_BASE_URL", "PLAYWRIGHT_BASE_URL", "BASE_URL")
_GRACE_SECONDS = 30


@dataclass(frozen=True)
class Project:
    folder: Path
    command: list[str]

    @classmethod
    def at(cls, given: Path) -> "Project":
        """`given` is a config, or a file or folder of tests. Raises CannotRunError."""
        if not given.exists():
            raise CannotRunError(f"--suite {given} does not exist. Check the path.")
        path = given.resolve()
        folders = [path, *path.parents] if path.is_dir() else list(path.parents)
        runners = (folder / name for folder in folders for name in _RUNNERS)
        if not (runner := next(filter(Path.is_file, runners), None)):
            raise CannotRunError(
                f"No Playwright is installed for {given}. In that project, run npm install, or "
                "npm install --save-dev @playwright/test."
            )
        if not (node := shutil.which("node")):
            raise CannotRunError("--suite needs Node.js, and `node` is not on the PATH.")
        root = next(folder for folder in folders if runner.is_relative_to(folder))
        configs = (f / name for f in folders if f.is_relative_to(root) for name in _CONFIGS)
        config = path if _CONFIG.fullmatch(path.name) else next(filter(Path.is_file, configs), None)
        folder = config.parent if config else root
        command = [node, str(runner), "test", *(["--config", str(config)] if config else [])]
        if path not in (config, folder):
            # Playwright takes it for a pattern.
            pattern = re.sub(r"[^\w/-]", r"\\\g<0>", path.as_posix())
            command.append(f"{pattern}/" if path.is_dir() else pattern)
        return cls(folder, command)

    def run(self, url: str, scratch: Path, seconds: float, more: list[str]) -> dict[str, Any]:
        """Gives the report of Playwright's JSON reporter. Raises CannotRunError."""
        report, log = scratch / "report.json", scratch / "output.txt"
        variables = dict.fromkeys(_URL_VARIABLES, url)
        variables |= {f"PLAYWRIGHT_JSON_OUTPUT_{word}": str(report) for word in ("FILE", "NAME")}
        options = ["--reporter=json", "--trace=on", "--forbid-only", f"--output={scratch / 'out'}"]
        options += [f"--global-timeout={max(1, round(seconds * 1000))}", *more]
        with (
            log.open("wb") as output,
            subprocess.Popen(
                [*self.command, *options],
                cwd=self.folder,
                env={**os.environ, **variables},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            ) as process,
        ):
            try:
                process.wait(seconds + _GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                message = f"The budget of {seconds:g} s is spent. Raise --max-seconds."
                raise CannotRunError(message) from None
            finally:
                _end(process)
        try:
            found: dict[str, Any] = json.loads(report.read_bytes())
        except (OSError, ValueError):
            said = plain(log.read_text(encoding="utf-8", errors="replace")).strip()[:1000]
            raise CannotRunError(f"The project's Playwright did not run: {said}") from None
        return found


def _end(process: subprocess.Popen[bytes]) -> None:
    """Asked this way, Playwright first ends the browsers and servers that it started."""
    if process.poll() is None:
        process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
