"""The page's half of docs/frameworks.md, with the npm package installed outside the checkout."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.agents.installs import RECENT_NODE
from tests.support.apps import snippets
from tests.support.processes import ROOT, environment, free_port, listening, succeed
from tests.support.provider import Reply, runs, says
from tests.support.studio import count, picture

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

INSTALL = ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", "--ignore-scripts"]
EVERY_HOST = ["react@19.3.1", "react-dom@19.3.1", "zod@4.6.7", "@hono/node-server@1.19.20"]
PACKAGES = {
    "vercel": ["ai@7.0.187", "@ai-sdk/react@4.0.192", "@ai-sdk/openai@4.0.127"],
    "copilotkit": [
        "@copilotkit/react-core@1.83.0",
        "@copilotkit/runtime@1.83.0",
        "@ai-sdk/openai@3.0.141",
    ],
}
BUNDLE = ["--bundle", "--splitting", "--format=esm", "--jsx=automatic", "--outdir=dist"]
BUNDLE += [f"--loader:.{font}=empty" for font in ("ttf", "woff", "woff2")]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    succeed(["node", "web/build/package.mjs", folder], cwd=ROOT)
    return next(folder.glob("*.tgz"))


@pytest.fixture(autouse=True)
def _only_loopback(page):
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())


def texts(request):
    return [it if isinstance(it, str) else it[0]["text"] for it in request.outputs]


@pytest.mark.parametrize("host", PACKAGES)
def test_a_frameworks_snippets(page, provider, package, tmp_path, host):
    app = shutil.copytree(ROOT / "tests/apps/hosts", tmp_path / "app")
    (app / "package.json").write_text('{"type": "module"}')
    for snippet in snippets("jsx?", "frameworks.md"):
        if named := re.match(r"// (\w+\.jsx?)\n", snippet):
            assert len(snippet.splitlines()) <= 15
            (app / named[1]).write_text(snippet)
    succeed([*INSTALL, package, *EVERY_HOST, *PACKAGES[host]], cwd=app)
    succeed([ROOT / "node_modules/.bin/esbuild", f"{host}.jsx", *BUNDLE], cwd=app)

    def ask(*answers, ending):
        page.locator("[data-ready=true]").wait_for()
        page.get_by_role("textbox").fill("Please do it")
        page.get_by_role("textbox").press("Enter")
        for number, answer in enumerate(answers):
            page.locator(".run").nth(number).get_by_role("button", name=answer).click()
        expect(page.get_by_text(ending)).to_be_visible()

    provider.script(
        runs("sheet.color = 'green'"),
        runs("sheet.color = 'blue'; await screenshot()"),
        runs("sheet.color = 'black'; throw new Error('no')"),
        runs("sheet.color = 'white'"),
        says("It is blue."),
        says("I see."),
    )
    port = free_port()
    variables = environment(provider, COPILOTKIT_TELEMETRY_DISABLED="true")
    with listening([RECENT_NODE, "serve.js", host, str(port)], port, cwd=app, env=variables):
        page.goto(f"http://127.0.0.1:{port}")
        ask("Approve", "Approve", "Approve", "Reject", ending="It is blue.")
        states = ["Ran", "Ran", "Failed, and rolled back", "Rejected"]
        expect(page.locator(".run .state")).to_have_text(states)
        expect(page.locator("output")).to_have_text("blue")

        first, last = provider.requests[0], provider.requests[-1]
        [offered] = [it for it in first.body["tools"] if it["name"] == "run_javascript"]
        assert offered["parameters"]["required"] == ["code"] and "## sheet" in first.text
        called, _, failed, refused = map(json.loads, texts(last))
        assert called["changes"] == ["sheet.color: red → green"]
        assert count(picture(last.pictures[0]), lambda *color: color == (0, 0, 255)) == 40 * 40
        assert failed["rolledBack"] and "leftovers" not in failed
        assert refused["error"]["name"] == "RejectedError"

        assert page.evaluate("tool.session.undo('turn')") == {"leftovers": []}
        expect(page.locator("output")).to_have_text("red")
        expect(page.locator(".run.undone")).to_have_count(2)
        ask(ending="I see.")
        assert "The person undid" in provider.requests[-1].text


def test_the_example_with_no_python(page, provider, package, tmp_path):
    def whole(reply):
        return Reply(raw=json.dumps({"output": reply.items}).encode())

    left_out = shutil.ignore_patterns("node_modules")
    app = shutil.copytree(ROOT / "web/examples/todos", tmp_path / "app", ignore=left_out)
    succeed([*INSTALL, package], cwd=app)
    provider.key = "sk-server"
    provider.script(whole(runs("todos.push({text: 'Eggs', done: false})")), whole(says("Added.")))
    port = free_port()
    vite = ["node", "node_modules/vite/bin/vite.js", "--host", "127.0.0.1", "--port", str(port)]
    with listening(vite, port, cwd=app, env=environment(provider)):
        page.goto(f"http://127.0.0.1:{port}")
        expect(page.get_by_label("Buy milk")).to_be_visible()
        page.get_by_label("Request").fill("Add eggs")
        page.get_by_role("button", name="Send").click()
        page.get_by_role("button", name="Approve").click()
        expect(page.get_by_text("Added.")).to_be_visible()
        expect(page.get_by_role("checkbox")).to_have_count(2)
        page.get_by_role("button", name="Undo the turn").click()
        expect(page.get_by_role("checkbox")).to_have_count(1)
        assert page.request.post(f"{page.url}responses", data="{}").status == 404
    assert "Buy milk" in provider.requests[0].text and len(provider.requests) == 2
