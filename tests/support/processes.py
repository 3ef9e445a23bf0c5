"""The `tabwire` command and other programs, as processes of their own."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tests.support.provider import Provider
from tests.support.server import eventually

ROOT = Path(__file__).parents[2]
TABWIRE = [sys.executable, "-m", "tabwire"]


def environment(provider: Provider, **variables: str) -> dict[str, str]:
    """Its default provider is the scripted one."""
    return {**os.environ, "OPENAI_BASE_URL": provider.url, "TABWIRE_MODEL": "scripted", **variables}


def finished(command: Sequence[str | Path], **options: Any) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def succeed(command: Sequence[str | Path], **options: Any) -> str:
    result = finished(command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def listening(
    command: Sequence[str | Path], port: int, **options: Any
) -> Iterator[subprocess.Popen[str]]:
    """Starts a web server, and waits for an answer: Vite opens its port once just to try it."""

    def answers() -> bool:
        assert process.poll() is None, process.communicate()
        try:
            with socket.create_connection(("127.0.0.1", port), timeout=1) as probe:
                probe.sendall(b"HEAD / HTTP/1.0\r\n\r\n")
                return bool(probe.recv(4096))
        except OSError:
            return False

    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, **options) as process:
        try:
            eventually(answers)
            yield process
        finally:
            process.kill()


def copy_of_checkout(target: Path) -> Path:
    """The files that are or would be committed, as they are now."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in succeed(listing, cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes((ROOT / name).read_bytes())
    return target
