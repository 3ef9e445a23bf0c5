import pytest


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1200, "height": 700}) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


@pytest.fixture(autouse=True)
def _scripted_by_default(monkeypatch, provider):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-server")
