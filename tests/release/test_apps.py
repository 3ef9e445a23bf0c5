"""What an app built on a release has stored or written works with today's code."""

from tests.release import embedding
from tests.release.pins import assert_kept, recorded
from tests.release.verification import verification


def test_a_conversation_that_a_tab_kept_goes_on(pin, page, provider):
    stored = (pin / "app-storage.json").read_text("utf-8")
    with embedding.basket_app(provider) as app:
        seen = embedding.stored_conversation(page, app, provider, stored)
    assert_kept(recorded(pin, "app-storage-seen"), seen)


def test_a_checks_file_gives_the_same_report(pin, provider, tmp_path):
    with embedding.basket_app(provider) as app:
        seen = verification(pin / "checks.toml", app, provider, tmp_path)
    assert_kept(recorded(pin, "checks-seen"), seen)
