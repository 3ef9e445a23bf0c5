"""The bridge as an app's own Python uses it."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing

import pytest
from fastapi import FastAPI
from starlette.applications import Starlette
from starlette.requests import HTTPConnection

from tabwire import Bridge, PageClosedError, RunRecord
from tabwire.commands.site import Site
from tests.support.provider import Provider, runs, says
from tests.support.server import Serve, Server, eventually
from tests.support.standin import StandIn, Visit


@pytest.fixture
def meanwhile() -> Iterator[ThreadPoolExecutor]:
    with ThreadPoolExecutor() as pool:
        yield pool


@pytest.mark.parametrize("framework", [FastAPI, Starlette])
def test_it_mounts_under_any_prefix(provider: Provider, framework: type[Starlette]) -> None:
    bridge = Bridge(instructions="You edit sheets.", base_url=provider.url, effort="low")
    app = framework()
    app.mount("/deep/down/tabwire", bridge)
    server = Server(Site(app, bridge))
    provider.script(says("Hi."))
    page = StandIn(f"{server.url}/deep/down")
    end = page.ask("Go")
    page.socket.close()
    server.stop()
    assert end["reason"] == "done"
    assert "You edit sheets." in provider.requests[0].body["instructions"]
    assert provider.requests[0].body["reasoning"]["effort"] == "low"


def test_python_lists_pages_and_runs_code(
    server: Server, page: StandIn, meanwhile: ThreadPoolExecutor
) -> None:
    assert [(p.id, p.title) for p in server.bridge.pages] == [(page.welcome["pageId"], "Stand-in")]
    page.execute = lambda _: {"ok": False, "rolledBack": True}
    report = meanwhile.submit(server.run, "oops()", 5)
    run = page.until("run")
    page.act(run)
    assert (run["code"], run["timeout"], "turn" in run) == ("oops()", 5, False)
    assert (report.result().ok, report.result().rolled_back) == (False, True)


@pytest.mark.parametrize("timeout", [0, -1, float("nan")])
def test_a_run_needs_some_time(server: Server, page: StandIn, timeout: float) -> None:
    with pytest.raises(ValueError, match="above 0"):
        server.run("1", timeout)


def test_a_closing_page_raises_in_python(
    server: Server, page: StandIn, meanwhile: ThreadPoolExecutor
) -> None:
    handle = server.page
    report, events = meanwhile.submit(server.run, "1"), meanwhile.submit(server.ask, "Go")
    assert {page.receive()["type"], page.receive()["type"]} == {"run", "ask"}
    page.socket.close()
    assert isinstance(report.exception(), PageClosedError)
    assert isinstance(events.exception(), PageClosedError)
    eventually(lambda: not server.bridge.pages)
    with pytest.raises(PageClosedError):
        server.call(handle.run("1"))


def test_ask_streams_the_turns_events(
    provider: Provider, server: Server, page: StandIn, meanwhile: ThreadPoolExecutor
) -> None:
    provider.script(runs("a"), says("Done."))
    events = meanwhile.submit(server.ask, "Go")
    page.until("turn.end")
    kinds = [event.type for event in events.result()]
    step = ["request", "delta", "response"]
    assert kinds == [*step, "run", "run.result", *step, "turn.end"]
    assert page.entries[0]["text"] == "Go"


def test_a_page_may_decline_to_be_asked(
    server: Server, page: StandIn, meanwhile: ThreadPoolExecutor
) -> None:
    events = meanwhile.submit(server.ask, "Go")
    page.send("ask.failed", id=page.until("ask")["id"], message="Busy.")
    [end] = events.result()
    assert end.model_dump(exclude_none=True)["error"] == {"code": "page", "message": "Busy."}


def test_leaving_the_stream_stops_the_turn(
    provider: Provider, server: Server, page: StandIn, meanwhile: ThreadPoolExecutor
) -> None:
    async def first_event() -> None:
        async with aclosing(server.bridge.pages[0].ask("Go")) as events:
            await anext(events)

    gate = threading.Event()
    provider.script(says("Slow.").held(gate))
    meanwhile.submit(server.call, first_event())
    assert page.until("turn.end")["reason"] == "stopped"
    gate.set()


def test_the_apps_login_decides(provider: Provider, serve: Serve, visit: Visit) -> None:
    async def authorize(request: HTTPConnection, token: str | None) -> str | None:
        return {"ada": "Ada", "expired": None}[token or request.cookies["login"]]

    server = serve(authorize=authorize, api_key="key", public=True)
    assert visit(server, hello={"token": "expired"}).welcome["code"] == "unauthorized"
    assert visit(server, hello={"token": "makes it raise"}).welcome["code"] == "unauthorized"
    page = visit(server, additional_headers={"Cookie": "login=ada"})
    assert [known.user for known in server.bridge.pages] == ["Ada"]
    provider.key = "key"
    provider.script(says("Hi."))
    assert page.ask("Go")["reason"] == "done"


def test_the_audit_hook_sees_every_run_and_cannot_break_one(
    provider: Provider, serve: Serve, visit: Visit, meanwhile: ThreadPoolExecutor
) -> None:
    records: list[RunRecord] = []

    def on_run(record: RunRecord) -> None:
        records.append(record)
        raise OSError("The audit log is full.")

    server = serve(on_run=on_run)
    page = visit(server)
    report = meanwhile.submit(server.run, "by Python")
    page.act(page.until("run"))
    assert report.result().ok
    provider.script(runs("reported"), runs("lost"))
    page.start("Go")
    page.act(page.until("run"))
    page.until("run")
    page.socket.close()

    eventually(lambda: len(records) == 3)
    assert [(r.code, r.turn, r.report and r.report.ok) for r in records] == [
        ("by Python", None, True),
        ("reported", "turn-1", True),
        ("lost", "turn-1", None),
    ]
    assert records[0].page.id == page.welcome["pageId"]


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"allowed_origins": ["localhost:5173"]}, "http://localhost:5173"),
        ({"allowed_origins": ["null"]}, "not an origin"),
        ({"base_url": "api.openai.com"}, "must look like"),
        ({"provider": "olama"}, "Choose from"),
        ({"provider": "azure"}, "needs a base URL"),
    ],
)
def test_a_wrong_setting_says_how_to_mend_it(options: dict[str, str], advice: str) -> None:
    with pytest.raises(ValueError, match=advice):
        Bridge(**options)  # type: ignore[arg-type]


@pytest.mark.parametrize("public", [True, False])
def test_only_admitted_pages_are_listed(serve, public):
    server = serve(token="secret", public=public)
    visitor, admitted = StandIn(server.url), StandIn(server.url, {"token": "secret"})
    with visitor.socket, admitted.socket:
        assert visitor.welcome["type"] == "welcome"
        assert [page.id for page in server.bridge.pages] == [admitted.welcome["pageId"]]
