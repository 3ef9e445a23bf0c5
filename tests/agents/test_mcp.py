import base64
import json
import re
import signal
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tabwire.hosting.pairing import new_code
from tabwire.protocol import PROTOCOL_VERSION
from tests.agents.client import Client, are_gone
from tests.agents.installs import RECENT_NODE, installed
from tests.support.processes import TABWIRE, free_port, succeed
from tests.support.server import eventually
from tests.support.studio import VIEWPORT, Studio, count, picture

PAINT = "map.addLayer({ id: 'red', type: 'background', paint: { 'background-color': '#f00' } })"


def cancel_once_painted(client):
    """The code would outlast the test, had the cancellation not stopped it."""
    call = client.start(f"{PAINT}; scratch.painted = true; await new Promise(() => {{}})")
    client.ask("ping")
    # Nothing can be asked of the page while the call runs, so one that came too early is repeated.
    time.sleep(1)
    client.cancel(call)
    said = client.value("return [scratch.painted, map.getLayersOrder().includes('red')]")
    assert said[1] is False
    if said[0] is not True:
        cancel_once_painted(client)


def test_a_client_restyles_the_headless_studio_and_gets_a_picture():
    with Client("--headless", "--timeout", "900") as client:
        together = [client.start("return scratch.n = (scratch.n ?? 0) + 1") for _ in range(3)]
        answers = [client.receive(call)["content"] for call in together]
        assert [content[0]["text"] for content in answers] == ["1", "2", "3"]
        assert len(client.ask("tools/list")["tools"][0]["description"]) < 2048
        told = [client.greeting["instructions"][:2048], answers[0][-1]["text"]]
        assert all(any(f"## {name}" in it for it in told) for name in ("map", "datasets", "geo"))
        assert [len(content) for content in answers] == [2, 1, 1]
        assert "## datasets" in client.read("return describe()")
        cancel_once_painted(client)

        text, image = client.call(f"{PAINT}; await screenshot()")["content"]
        assert "red" in json.loads(text["text"])["changes"][0]
        drawn = picture(base64.b64decode(image["data"]))
        assert count(drawn, lambda *color: color == (255, 0, 0)) > drawn.width * drawn.height * 0.9
        assert client.error("null.x")["name"] == "TypeError"
        assert client.ask("tools/call", name="run_javascript", arguments={})["isError"]
        started = client.descendants()
    assert client.process.returncode == 0
    eventually(lambda: are_gone(started))


@pytest.mark.slow
def test_hangs_and_crashes_are_reported_and_mended(app):
    with Client("--url", f"{app.url}/controls.html", "--timeout", "3") as client:
        hung = client.call("await page.evaluate(() => { while (true); })")
        assert "TimeoutError" in hung["content"][0]["text"]
        assert client.error("location.href = 'about:blank'; await new Promise(() => {})")
        assert client.value("return page.title()") == "Controls"

        client.crash_browser()
        assert client.error("return page.title()")["name"] == "BrowserError"
        assert client.value("return page.title()") == "Controls"
        started = client.descendants()
        client.process.send_signal(signal.SIGTERM)
        assert client.process.wait(60) == 0
    eventually(lambda: are_gone(started))


@pytest.mark.slow
def test_a_cancelled_call_stops_and_its_transaction_is_rolled_back(app):
    def cancel_at(mark, code):
        call = client.start(code.replace("MARK", f"fetch('/track?{mark}')"))
        eventually(lambda: any(path == f"/track?{mark}" for path, _ in app.requests))
        client.cancel(call)

    with Client("--url", f"{app.url}/map.html", "--timeout", "900") as client:
        client.read("await page.click('button', { timeout: 0 })")
        adding = "map.addLayer({ id: 'more', type: 'circle', source: 'shops' })"
        waiting = "MARK; await new Promise(() => {})"
        cancel_at("transaction", f"await page.evaluate(async () => {{ {adding}; {waiting} }})")
        assert client.value("return page.evaluate(() => !map.getLayer('more'))")

        late = "await page.click('#late', { timeout: 0 }); scratch.wentOn = true"
        cancel_at("click", f"await page.evaluate(() => void MARK); {late}")
        assert client.value("""
            await page.setContent("<button id=late onclick='this.remove()'>Late</button>");
            await page.locator("#late").click({ trial: true });
            return !scratch.wentOn && page.isVisible("#late");
        """)

        cancel_at("loop", "await page.evaluate(() => void MARK); while (true);")
        assert client.value("return page.isVisible('#late')")


@pytest.mark.slow
def test_the_official_inspector_lists_and_calls_the_tool(app, tmp_path):
    package = installed("@modelcontextprotocol/inspector@2.19.0", tmp_path)
    server = {"command": TABWIRE[0], "args": [*TABWIRE[1:], "mcp", "--url", f"{app.url}/shop.html"]}
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"tabwire": server}}))

    def inspect(*arguments):
        command = [RECENT_NODE, package.parents[1] / ".bin/mcp-inspector", "--cli"]
        chosen = ["--config", tmp_path / "mcp.json", "--server", "tabwire", "--method"]
        return json.loads(succeed([*command, *chosen, *arguments], cwd=tmp_path))

    assert [tool["name"] for tool in inspect("tools/list")["tools"]] == ["run_javascript"]
    call = ["tools/call", "--tool-name", "run_javascript", "--tool-arg", "code=return page.title()"]
    assert inspect(*call)["content"] == [{"type": "text", "text": '"Fruit shop"'}]


@pytest.mark.slow
def test_a_person_pairs_a_tab_whichever_program_serves_it(browser, serve):
    port = free_port()
    server = serve(port)
    with (
        Client("--port", port, "--timeout", "900") as client,
        browser.new_context(viewport=VIEWPORT) as context,
    ):
        studio = Studio(context.new_page(), server)
        page = studio.page
        [code] = re.findall(r"\w{4}-\w{4}-\w{4}", client.error(PAINT)["message"])
        page.get_by_role("button", name="Pair an agent").click()
        for typed in ("0000-0000-0000", code.lower()):
            page.get_by_label("Pairing code").fill(typed)
            page.get_by_label("Pairing code").press("Enter")
            if typed != code.lower():
                expect(page.get_by_role("dialog")).to_contain_text("No agent is waiting")
        expect(page.get_by_role("button", name="Agent paired")).to_be_visible()

        assert "red" in str(client.read(PAINT)["changes"])
        expect(studio.chat).to_contain_text("red")
        page.get_by_role("banner").get_by_role("button", name="Undo").click()
        assert client.value("return map.getLayersOrder().includes('red')") is False
        cancel_once_painted(client)

        # With nothing on the port, the MCP server serves the studio there itself.
        server.stop()
        eventually(lambda: not client.call("1").get("isError"))
        studio.reload()
        expect(page.get_by_role("button", name="Agent paired")).to_be_visible()
        eventually(lambda: not client.call("1").get("isError"))

        page.get_by_role("button", name="Unpair").click()
        assert client.error(PAINT)["name"] in ("NotPairedError", "TabError")
        assert "red" not in [layer["id"] for layer in studio.style()["layers"]]


def test_an_agent_refuses_a_tab_of_another_protocol_version(server):
    with Client("--port", server.port) as client:
        [code] = re.findall(r"\w{4}-\w{4}-\w{4}", client.error("1")["message"])
        url = f"ws://127.0.0.1:{server.port}/tabwire/pair"
        with connect(url, origin=server.url, proxy=None) as tab:
            tab.send(code.replace("-", ""))
            assert tab.recv() == "paired"
            tab.send(json.dumps({"type": "paired", "protocol": 1, "stops": True, "docs": ""}))
            assert "upgrade the page's tabwire.js" in client.error("1")["message"]


def test_a_tab_refuses_an_agent_of_another_protocol_version(browser, server):
    url, code = f"ws://127.0.0.1:{server.port}/tabwire/pair", new_code()
    with connect(url, proxy=None) as agent, browser.new_context(viewport=VIEWPORT) as context:
        agent.send(code)
        assert agent.recv() == "waiting"
        Studio(context.new_page(), server).shell("session.pairing.pair(argument)", code)
        assert json.loads(agent.recv(60))["protocol"] == PROTOCOL_VERSION
        agent.send(json.dumps({"type": "run", "id": "1", "code": "return 1"}))
        error = json.loads(agent.recv(60))["report"]["error"]
        assert "Upgrade the tabwire package that runs `tabwire mcp`" in error["message"]


def test_the_relay_joins_only_a_studio_tab_and_the_program_with_its_code(server, serve):
    url, code = f"ws://127.0.0.1:{server.port}/tabwire/pair", new_code()
    with connect(url, proxy=None) as program:
        program.send(code)
        assert program.recv() == "waiting"
        for origin in ("http://localhost:1", "null"):
            with pytest.raises(InvalidStatus):
                connect(url, origin=origin, proxy=None).close()
        for origin, given in ((server.url, new_code()), (None, code), (None, "1234")):
            with connect(url, origin=origin, proxy=None) as other:
                other.send(given)
                with pytest.raises(ConnectionClosed):
                    other.recv()
        with connect(url, origin=server.url, proxy=None) as tab:
            tab.send(code)
            assert tab.recv() == "paired"
            program.send("order")
            assert tab.recv() == "order"
    with pytest.raises(InvalidStatus):
        connect(f"ws://127.0.0.1:{serve(public=True).port}/tabwire/pair", proxy=None).close()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--url", "http://127.0.0.1:1", "--headless"], "not both"),
        (["--allow-host", "127.0.0.1:1"], "need --headless"),
    ],
)
def test_flags_that_would_do_nothing_are_refused(flags, words):
    command = [sys.executable, "-m", "tabwire", "mcp", *flags]
    result = subprocess.run(command, input="", capture_output=True, text=True, check=False)
    assert (result.returncode, words in result.stderr) == (2, True)
