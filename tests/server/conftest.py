from collections.abc import Callable, Iterator
from typing import Any

import pytest

from tests.support.server import Server
from tests.support.standin import StandIn


@pytest.fixture
def visit(serve: object) -> Iterator[Callable[..., StandIn]]:
    """Connects a stand-in page. It depends on `serve` so that pages close before servers do."""
    pages: list[StandIn] = []

    def connect(server: Server, **options: Any) -> StandIn:
        pages.append(StandIn(server.url, **options))
        return pages[-1]

    yield connect
    for page in pages:
        page.socket.close()


@pytest.fixture
def page(server: Server, visit: Callable[..., StandIn]) -> StandIn:
    return visit(server)
