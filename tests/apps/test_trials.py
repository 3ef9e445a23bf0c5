"""Over random runs, no report says anything of a real library that its state or screen belies."""

import pytest

from tabwire import Bridge
from tests.support.apps import Tab, served
from tests.support.libraries import WORDS, app_in, build
from tests.support.trials import trial

pytestmark = pytest.mark.slow
NAMES = [*WORDS, "react-flow", "leaflet", "mobx", "svelte", "cytoscape", "codemirror", "plain"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trials")
    build(folder, NAMES)
    with served(app_in(folder, Bridge())) as (url, _):
        yield url


@pytest.mark.parametrize("name", NAMES)
def test_no_false_claim_and_no_false_alarm(page, site, name):
    page.set_viewport_size({"width": 700, "height": 400})
    tally = trial(Tab(page, f"{site}/{name}"), runs=14, seed=1)
    assert (tally.false_claims, tally.false_alarms) == ([], [])
