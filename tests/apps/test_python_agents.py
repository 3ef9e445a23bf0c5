"""The Python snippets of docs/frameworks.md, run as printed with the real packages."""

import json
import re
import shutil
import sys
from contextlib import contextmanager

import pytest
from anyio import from_thread
from fastapi import FastAPI
from playwright.sync_api import expect

from tabwire import Bridge
from tests.support.apps import WAIT
from tests.support.processes import ROOT, environment, free_port, listening, succeed
from tests.support.provider import Reply, runs, says
from tests.support.server import eventually
from tests.support.sheet_app import opened

SITES = ROOT / "tests/apps/sites"
GUIDE = (ROOT / "docs/frameworks.md").read_text()

pytestmark = pytest.mark.slow


def snippet(heading):
    code = re.search(rf"^#+ {heading}\n.*?^```\w+\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)[1]
    assert len(code.splitlines()) <= 15
    return code


def whole(reply):
    """These agents do not stream."""
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "scripted"}
    body = {**head, "status": "completed", "output": reply.items}
    return Reply(headers={"Content-Type": "application/json"}, raw=json.dumps(body).encode())


@contextmanager
def site(web, agent, provider, folder):
    shutil.copytree(SITES / web.lower(), folder, dirs_exist_ok=True)
    (folder / "static").mkdir()
    for name in ("page.html", "objects.js"):
        shutil.copy(SITES / name, folder / "static")
    (folder / "static/ask.js").write_text(snippet("In Python"))
    (folder / "agent.py").write_text(snippet(agent))
    with (folder / ("mysite/asgi.py" if web == "Django" else "asgi.py")).open("a") as file:
        file.write(snippet(web))
    variables = {"OPENAI_AGENTS_DISABLE_TRACING": "1", "DJANGO_SETTINGS_MODULE": "mysite.settings"}
    options = {"cwd": folder, "env": environment(provider, **variables)}
    if web == "Django":
        succeed([sys.executable, "-m", "django", "migrate", "--skip-checks"], **options)
    app = {"FastAPI": "asgi:app", "Flask": "asgi:application"}.get(web, "mysite.asgi:application")
    port = free_port()
    with listening([sys.executable, "-m", "uvicorn", app, "--port", str(port)], port, **options):
        yield f"http://127.0.0.1:{port}"


def log_in(page, url, name):
    page.goto(f"{url}/login/{name}")
    return page.wait_for_function("window.session?.connection.pageId").json_value()


def decide(page, code, choice):
    page.locator(".run", has_text=code).get_by_role("button", name=choice).click()


@pytest.mark.parametrize(
    ("web", "agent"),
    [
        ("FastAPI", "Pydantic AI"),
        ("FastAPI", "OpenAI's Agents SDK"),
        ("Flask", "Pydantic AI"),
        ("Flask", "OpenAI's Agents SDK"),
        ("Django", "Pydantic AI"),
    ],
)
def test_an_agent_works_its_users_page(browser, page, provider, tmp_path, web, agent):
    steps = [
        ("sheet.total = 5; return sheet.total + 1", "Approve"),
        ("sheet.title = 'Plan'; await screenshot()", "Approve"),
        ("sheet.total = 99; throw new Error('Oops')", "Approve"),
        ("sheet.title = 'Unwanted'", "Reject"),
    ]
    provider.script(*(whole(runs(code)) for code, _ in steps), whole(says("Done.")))
    with site(web, agent, provider, tmp_path) as url:
        page_id = log_in(page, url, "ada")
        page.evaluate("() => { window.answer = ask('Plan it') }")
        for code, choice in steps:
            decide(page, code, choice)
        assert page.evaluate("answer") == "Done."
        assert page.evaluate("sheet") == {"title": "Plan", "total": 5}

        first, last = provider.requests[0], provider.requests[-1]
        assert [tool["name"] for tool in first.body["tools"]] == ["run_javascript"]
        assert "## sheet" in json.dumps(first.input)
        texts = [it if isinstance(it, str) else it[0]["text"] for it in last.outputs]
        called, _, failed, refused = (json.dumps(text).replace("\\", "") for text in texts)
        assert '"value":6' in called
        assert [it[:11] for it in last.pictures] == ["data:image/"]
        assert "Oops" in failed and '"rolledBack":true' in failed
        assert "RejectedError" in refused

        page.evaluate("session.undo('turn')")
        assert page.evaluate("sheet") == {"title": "Budget", "total": 0}
        provider.script(whole(says("I see.")))
        assert page.evaluate("ask('And now?')") == "I see."
        assert "The person undid" in provider.requests[-1].text

        if web != "FastAPI":
            page.evaluate("(id) => { window.answer = fetch(`/title?page=${id}`) }", page_id)
            decide(page, "return sheet.title", "Approve")
            assert page.evaluate("answer.then((it) => it.text())") == "Budget"

        with browser.new_context() as other:
            log_in(other.new_page(), url, "bob")
            asked = other.request.post(f"{url}/chat", form={"page": page_id, "prompt": "Mine"})
            assert not asked.ok
        assert len(provider.requests) == len(steps) + 2
        expect(page.get_by_role("button", name="Approve")).to_have_count(0)


def test_cancelling_withdraws_the_question_or_rolls_the_run_back(page):
    app, bridge = FastAPI(), Bridge()
    app.mount("/tabwire", bridge)
    with opened(page, "expose", app) as tab, from_thread.start_blocking_portal() as portal:
        tool = portal.call(bridge.page(tab.js("session.connection.pageId"), user=None).tool)
        approve = page.get_by_role("button", name="Approve")
        waiting = portal.start_task_soon(tool, "sheet.title = 'Never'")
        expect(approve).to_be_visible()
        assert "## sheet" in portal.call(tool.context)
        waiting.cancel()
        expect(approve).to_have_count(0)

        running = portal.start_task_soon(tool, f"sheet.title = 'Half'; {WAIT}")
        approve.click()
        page.wait_for_function("Boolean(window.resume)")
        running.cancel()
        page.wait_for_function("session.agentRuns[1].report")
        assert tab.js("[session.agentRuns[1].report.error.name, sheet.title]") == [
            "StoppedError",
            "a",
        ]


# An answer that comes faster than a person's is taken at once, hence the pause.
OWN_DIALOG = "() => new Promise((go) => setTimeout(go, 150)).then(() => confirm())"


@pytest.mark.parametrize("options", ["expose", f"expose, approve: {OWN_DIALOG}"])
def test_ok_in_the_dialog_of_a_cancelled_call_runs_nothing(page, options):
    ended = []
    app, bridge = FastAPI(), Bridge(on_run=ended.append)
    app.mount("/tabwire", bridge)
    with opened(page, options, app) as tab, from_thread.start_blocking_portal() as portal:
        page.evaluate("customElements.whenDefined('tabwire-chat').then(() => {})")
        page.evaluate("document.querySelector('tabwire-chat').remove()")
        tool = portal.call(bridge.page(tab.js("session.connection.pageId"), user=None).tool)
        # The first run loads the parser, which would give the cancellation time to arrive.
        tab.js("session.run('1')")
        with page.expect_event("dialog") as dialog:
            waiting = portal.start_task_soon(tool, "window.ran = true")
        waiting.cancel()
        eventually(lambda: ended)
        dialog.value.accept()
        page.wait_for_function("session.agentRuns[0].report")
        assert tab.js("[session.agentRuns[0].report.ok, 'ran' in window]") == [False, False]
