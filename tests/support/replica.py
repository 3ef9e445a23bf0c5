"""A real server in a process that starts fast enough to be killed dozens of times."""

import multiprocessing
import socket

from tabwire import Limits
from tabwire.commands.site import build_site
from tabwire.hosting.service import Service, listen

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["tabwire.commands.site", "tabwire.hosting.service", "pytest"])


class Replica:
    def __init__(self, provider_url: str) -> None:
        with listen("127.0.0.1", 0) as listener:
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            self._process = _processes.Process(target=_serve, args=[listener, provider_url])
            self._process.start()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(listener: socket.socket, provider_url: str) -> None:
    Service(build_site(base_url=provider_url, limits=Limits(retry_seconds=0)), listener).run()
