"""A page as somebody else's agent reaches it: found by its user, from any thread or loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tabwire import PageClosedError
from tests.support.provider import says
from tests.support.server import eventually
from tests.support.standin import PICTURE


@pytest.fixture
def meanwhile():
    with ThreadPoolExecutor() as pool:
        yield pool


@pytest.mark.parametrize(
    ("admitted", "own", "others"),
    [
        ("ada", ["ada", {"id": "ada"}], ["bob", None, True, ""]),
        ({"id": 7}, [7, "7", SimpleNamespace(id=7)], [8, {"id": None}, None]),
        (("acme", 7), [("acme", 7)], [("other", 7), 7]),
        (True, [], [True, 1, "ada", None]),
        (SimpleNamespace(username=""), [], [SimpleNamespace(username=""), ""]),
    ],
)
def test_a_page_is_found_only_for_its_user(serve, visit, admitted, own, others):
    server = serve(authorize=lambda request, token: admitted)
    page_id = visit(server).welcome["pageId"]
    assert [server.bridge.page(page_id, user=user).id for user in own] == [page_id] * len(own)
    for wanted, user in [*((page_id, user) for user in others), (None, admitted)]:
        with pytest.raises(PageClosedError, match="no page with that id for this user"):
            server.bridge.page(wanted, user=user)


def awaited(coroutine):
    """In a thread of its own, since Playwright may have left a loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def test_without_a_login_a_page_has_no_user(server, page):
    assert server.bridge.page(page.welcome["pageId"], user=None).title == "Stand-in"
    with pytest.raises(PageClosedError):
        server.bridge.page(page.welcome["pageId"], user="ada")


def test_a_tools_calls_are_one_turn_and_are_audited(serve, visit, meanwhile):
    records = []
    server = serve(on_run=records.append)
    page = visit(server)
    page.execute = lambda _: {"value": 42, "pictures": [PICTURE]}
    first, second = awaited(server.page.tool()), awaited(server.page.tool())
    for tool in (first, first, second):
        calling = meanwhile.submit(asyncio.run, tool("half an emoji: \ud83d"))
        page.act(page.until("run"))
        assert (calling.result().text, calling.result().pictures) == ("42", [PICTURE])
    turns = [run["toolTurn"] for run in page.all("run")]
    assert turns[0] == turns[1] != turns[2]
    assert [record.turn for record in records] == turns
    assert "Not run" in awaited(first(None)).text


def test_a_thread_or_another_loop_runs_code_and_takes_a_turn(provider, server, page, meanwhile):
    handle = server.page

    async def in_a_notebook():
        return handle.run_sync("1")

    async def ask():
        return [event.type async for event in handle.ask("Go")]

    for call in (
        lambda: handle.run_sync("1"),
        lambda: asyncio.run(handle.run("1")),
        lambda: asyncio.run(in_a_notebook()),
    ):
        report = meanwhile.submit(call)
        page.act(page.until("run"))
        assert report.result().value == "ran 1"

    provider.script(says("Hi."))
    events = meanwhile.submit(asyncio.run, ask())
    page.until("turn.end")
    assert events.result()[-1] == "turn.end"
    awaited(server.bridge.drain(0))
    eventually(lambda: not server.bridge.pages)


def test_what_could_never_be_answered_fails_at_once(server, page):
    handle = server.page

    async def on_the_servers_loop():
        handle.run_sync("1")

    with pytest.raises(RuntimeError, match=r"await page\.run"):
        server.call(on_the_servers_loop())
    with pytest.raises(TypeError, match="string of JavaScript, not NoneType"):
        handle.run_sync(None)
    page.socket.close()
    server.stop()
    with pytest.raises(PageClosedError):
        handle.run_sync("1")
    with pytest.raises(PageClosedError):
        awaited(handle.tool())
