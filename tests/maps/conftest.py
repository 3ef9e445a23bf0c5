from collections.abc import Iterator

import pytest

import tabwire
from tests.support.provider import Provider


@pytest.fixture(scope="module")
def model() -> Iterator[Provider]:
    provider = Provider()
    yield provider
    provider.close()


@pytest.fixture(scope="module")
def open_map(model: Provider) -> Iterator[tabwire.Map]:
    with tabwire.Map(base_url=model.url, model="scripted", api_key="the-key") as m:
        yield m


@pytest.fixture
def m(open_map: tabwire.Map) -> tabwire.Map:
    """An empty map, whose model is the scripted one."""
    open_map.clear()
    return open_map
