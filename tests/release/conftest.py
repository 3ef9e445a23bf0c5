import pytest

from tests.release.pins import PINS
from tests.support.studio import VIEWPORT


@pytest.fixture(params=PINS, ids=lambda folder: folder.name)
def pin(request):
    return request.param


@pytest.fixture
def page(browser):
    with browser.new_context(viewport=VIEWPORT) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()
