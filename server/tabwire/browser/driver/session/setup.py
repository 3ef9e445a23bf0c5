"""What to drive, and in which browser."""

import json
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tabwire.browser.allowed_hosts import admits, host_rule
from tabwire.browser.redaction import MARK, Redactor
from tabwire.errors import CannotRunError

from ..calls.errors import PageError


@dataclass
class Setup:
    """Raises CannotRunError for choices that cannot work, before any browser starts."""

    url: str
    seconds: float = 30
    """For each run."""
    only_hosts: Sequence[str] = ()
    uploads: Sequence[Path] = ()
    """With those in `written`, the only files that run code may hand to the app."""
    profile: str | None = None
    attach: str | None = None
    headed: bool = False
    out: Path | None = None
    written: list[Path] = field(default_factory=list)
    """The files that run code has had made."""
    states: dict[Path, Any] = field(default_factory=dict)
    """The storage states that were saved, with the secrets that their files lack."""

    def __post_init__(self) -> None:
        self.only_hosts = [host_rule(host) for host in self.only_hosts]
        if not is_web_address(self.url):
            raise CannotRunError(
                f"--url {self.url} is not a web address. Write it like http://localhost:3000; "
                "files need a server, such as python -m http.server."
            )
        if self.only_hosts and not admits(self.only_hosts, self.url):
            host = urlsplit(self.url).netloc.rpartition("@")[2]
            raise CannotRunError(f"The app's own host is not allowed. Add --only-host {host}.")
        if self.attach and (self.only_hosts or self.profile or self.headed):
            raise CannotRunError(
                "An attached browser keeps its own network, profile and window. Leave out "
                "--attach, or --only-host, --profile and --headed."
            )
        if self.profile and not re.fullmatch(r"\w[\w.-]*", self.profile):
            raise CannotRunError("--profile takes a name of letters and digits, such as work.")

    def profile_folder(self) -> Path:
        data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
        folder = data / "tabwire/profiles" / str(self.profile)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def new_file(self, stem: str, suffix: str) -> Path:
        """Nothing is overwritten."""
        folder = self._out_folder()
        paths = (folder / f"{stem}-{number}{suffix}" for number in count(1))
        self.written.append(next(it for it in paths if it not in self.written and not it.exists()))
        return self.written[-1]

    def named_file(self, name: str) -> Path:
        path = self.path_of(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        self.written.append(path)
        return path

    def path_of(self, name: str) -> Path:
        """Of an absolute path elsewhere, only the last part is used.

        Raises PageError for another name that leads out of the folder, also by way of a link.
        """
        folder = self._out_folder()
        path = (folder / name).resolve()
        if Path(name).is_absolute() and not path.is_relative_to(folder):
            path = (folder / Path(name).name).resolve()
        is_inside = path.is_relative_to(folder) and path != folder
        if not is_inside or any(part[0] == "." for part in path.relative_to(folder).parts):
            raise PageError(
                f'The path "{name[:200]}" is withheld: it must name a file inside --out ({folder}) '
                f'that is not hidden. Write it like "{path.name.lstrip(".")[:100] or "a.png"}".'
            )
        return path

    def save_state(self, name: str, state: Any, redactor: Redactor) -> None:
        file = self.named_file(name)
        self.states[file] = state
        cookies = [{**cookie, "value": MARK} for cookie in state["cookies"]]
        file.write_text(json.dumps(redactor.json({**state, "cookies": cookies})), encoding="utf-8")

    def load_state(self, name: str) -> Any:
        if (file := self.path_of(name)) not in self.states:
            raise PageError(
                f'No storage state was saved as "{name[:200]}" since Tabwire started, and files '
                "hold no secrets. Call context.storageState({path}) first, or use --profile.",
                "TypeError",
            )
        return self.states[file]

    def _out_folder(self) -> Path:
        self.out = self.out or Path(tempfile.mkdtemp(prefix="tabwire-"))
        self.out.mkdir(parents=True, exist_ok=True)
        return self.out.resolve()


def is_web_address(url: str) -> bool:
    try:
        address = urlsplit(url)
        return address.scheme in ("http", "https") and bool(address.hostname) and address.port != 0
    except ValueError:
        return False
