"""Snippets written from Playwright's API reference give what Playwright itself gives."""

import json
from functools import cache
from pathlib import Path

import pytest

from tests.agents.client import Client
from tests.support.processes import succeed

RUNNER = Path(__file__).with_name("idioms") / "run.mjs"


@pytest.fixture(scope="module")
def by_playwright(app, chromium):
    command = ["node", RUNNER, f"{app.url}/shop.html", chromium]
    return cache(lambda nth: json.loads(succeed([*command, str(nth)])))


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("nth", "fenced"),
    [(6, True), *(pytest.param(1, fenced, marks=pytest.mark.slow) for fenced in (True, False))],
)
def test_tabwire_and_playwright_agree(by_playwright, app, nth, fenced):
    real = by_playwright(nth)

    def result(agent, body):
        run = f"await (async () => {{ {body} }})()"
        answer = agent.call(f"{real['start']}\nreturn {{ it: {run} }}")
        said = json.loads(answer["content"][0]["text"])
        return said.get("error") or said.get("value", said)["it"]

    with Client("--url", f"{app.url}/shop.html", *["--only-host", app.host] * fenced) as agent:
        differences = [
            f"{snippet['name']}: {ours} is not {snippet['result']}"
            for snippet in real["snippets"]
            if (ours := result(agent, snippet["body"])) != snippet["result"]
        ]
    assert not differences, "\n".join(differences)
    assert len(real["snippets"]) >= 60 / nth
