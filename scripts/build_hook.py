"""Makes the web build, in a checkout whose inputs have changed. An sdist already holds it.

Hatch calls this for every wheel and sdist, and `make` runs it as a script.
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_INPUTS = ("web", "sample_data", "package.json", "package-lock.json", "tsconfig.json")
_OUTPUT_FOLDERS = {"node_modules", "dist", "__pycache__"}
_OLDEST_NODE = (20, 19)


class WebBuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_web(Path(self.root))


def build_web(root: Path) -> None:
    if not (root / "web/build/index.mjs").exists():
        return
    stamp = root / "server/tabwire/static/inputs.sha256"
    digest = _digest(root)
    if stamp.exists() and stamp.read_text() == digest:
        return
    stamp.unlink(missing_ok=True)
    install_packages(root)
    _npm(root, "run", "build")
    stamp.write_text(digest)


def install_packages(root: Path) -> None:
    def versions(lock: Path) -> set[tuple[str, str | None]]:
        packages = json.loads(lock.read_bytes())["packages"] if lock.exists() else {}
        return {(n, p.get("version")) for n, p in packages.items() if n and not p.get("optional")}

    if versions(root / "package-lock.json") != versions(root / "node_modules/.package-lock.json"):
        _npm(root, "ci", "--include=dev")


def _digest(root: Path) -> str:
    digest = hashlib.sha256()
    for name in _INPUTS:
        for path in [root / name, *sorted((root / name).rglob("*"))]:
            relative = path.relative_to(root)
            if path.is_file() and not _OUTPUT_FOLDERS & set(relative.parts):
                digest.update(relative.as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()


def _npm(root: Path, *arguments: str) -> None:
    node, npm = shutil.which("node"), shutil.which("npm")
    found = subprocess.check_output([node, "--version"], text=True).strip() if node else "none"
    if not npm or tuple(map(int, re.findall(r"\d+", found))) < _OLDEST_NODE:
        sys.exit(
            f"Building Tabwire from a checkout needs Node 20.19+ and npm (found: {found})."
            " Install it, or install Tabwire from a wheel or an sdist, which need no Node."
        )
    if subprocess.run([npm, *arguments], cwd=root, check=False).returncode:
        sys.exit(f"`npm {' '.join(arguments)}` failed. Its output is above.")


if __name__ == "__main__":
    checkout = Path(__file__).parent.parent
    install_packages(checkout)
    build_web(checkout)
