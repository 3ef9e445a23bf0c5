import pytest


@pytest.fixture(autouse=True)
def _quick_installs(monkeypatch: pytest.MonkeyPatch) -> None:
    """Set-up has cached the locked packages, and asking after each again doubles `npm ci`."""
    monkeypatch.setenv("npm_config_prefer_offline", "true")
    monkeypatch.setenv("PIP_COMPILE", "0")
