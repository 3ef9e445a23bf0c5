import json
import socket
import threading
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tabwire import Limits
from tabwire.hosting.limits import network_of
from tabwire.protocol import MAX_MESSAGE_BYTES, MAX_TRANSCRIPT_ENTRIES
from tests.support.processes import ROOT
from tests.support.provider import Provider, Reply, runs, says, sse
from tests.support.server import Serve, Server, eventually
from tests.support.standin import PICTURE, StandIn, Visit, socket_url


def prompt(size: int) -> dict[str, str]:
    return {"kind": "prompt", "text": "x" * size}


@pytest.mark.parametrize(
    "frame",
    [
        "not json",
        "[]",
        '{"type": "launch"}',
        '{"type": "turn.start", "turn": 5, "settings": {"apiKey": ["secret"]}}',
        '{"type": "hello", "protocol": 2, "title": "", "url": ""}',
        pytest.param("[" * 100_000, id="deep"),
        b"\x00",
    ],
)
def test_a_malformed_message_ends_only_its_connection(
    provider: Provider, server: Server, visit: Visit, frame: str | bytes
) -> None:
    bystander, page = visit(server), visit(server)
    page.socket.send(frame)
    refusal = page.receive()
    assert refusal["code"] == "malformed"
    assert "secret" not in refusal["message"]
    with pytest.raises(ConnectionClosed):
        page.receive()
    provider.script(says("Hi."))
    assert bystander.ask("Go")["reason"] == "done"


def test_a_turn_without_a_transcript_fails_plainly(page: StandIn) -> None:
    assert "no transcript" in page.ask()["error"]["message"]


@pytest.mark.parametrize(("version", "upgrade"), [(1, "tabwire.js"), (3, "tabwire package")])
def test_another_version_is_told_what_to_upgrade(
    server: Server, visit: Visit, version: int, upgrade: str
) -> None:
    refusal = visit(server, hello={"protocol": version, "title": None}).welcome
    assert refusal["code"] == "protocol"
    assert upgrade in refusal["message"]


def test_a_large_message_is_refused(page: StandIn) -> None:
    page.send("transcript", turn="a", entries=[prompt(MAX_MESSAGE_BYTES)])
    assert page.receive()["code"] == "tooLarge"


@pytest.mark.parametrize(("parts", "size"), [(6, 3 << 20), (MAX_TRANSCRIPT_ENTRIES + 1, 0)])
def test_a_large_transcript_fails_its_turn_only(
    provider: Provider, page: StandIn, parts: int, size: int
) -> None:
    for entries in [[prompt(size)]] * parts if size else [[prompt(0)] * parts]:
        page.send("transcript", turn="turn-1", entries=entries)
    assert page.ask("Go")["error"]["code"] == "tooLarge"
    provider.script(says("Hi."))
    assert page.ask()["reason"] == "done"


def test_transcripts_share_one_allowance_and_give_it_back(
    provider: Provider, serve: Serve, visit: Visit
) -> None:
    server = serve(limits=Limits(max_held_megabytes=1, context_tokens=10**6))
    hoarder, page = visit(server), visit(server)
    hoarder.send("transcript", turn="a", entries=[prompt(600_000)])
    hoarder.send("ping")
    hoarder.until("pong")
    assert page.ask("x" * 600_000)["error"]["code"] == "busy"

    hoarder.socket.close()
    eventually(lambda: len(server.bridge.pages) == 1)
    provider.otherwise = says("Hi.")
    assert [page.ask("Go")["reason"] for _ in range(3)] == ["done"] * 3


def test_a_flood_of_messages_is_refused(serve: Serve, visit: Visit) -> None:
    page = visit(serve(limits=Limits(max_messages_per_second=1)))
    with suppress(ConnectionClosed):
        for _ in range(200):
            page.send("ping")
    assert page.until("error")["code"] == "rate"


@pytest.mark.parametrize("limits", [Limits(max_pages=1), Limits(max_pages_per_address=1)])
def test_pages_are_limited(serve: Serve, visit: Visit, limits: Limits) -> None:
    server = serve(public=True, limits=limits)
    first = visit(server)
    assert visit(server).welcome["code"] == "busy"
    first.socket.close()
    eventually(lambda: visit(server).welcome["type"] == "welcome")


@pytest.mark.parametrize("limits", [Limits(max_turns=1), Limits(max_turns_per_address=1)])
def test_turns_are_limited(provider: Provider, serve: Serve, visit: Visit, limits: Limits) -> None:
    server = serve(public=True, limits=limits)
    first, second = visit(server), visit(server)
    gate = threading.Event()
    provider.script(says("Slow.").held(gate), says("Quick."))
    first.start("Go")
    first.until("delta")
    assert second.ask("Go")["error"]["code"] == "busy"
    gate.set()
    first.until("turn.end")
    assert second.ask()["reason"] == "done"


def test_the_rate_of_turns_is_per_address_and_outlasts_a_reconnection(
    provider: Provider, serve: Serve, visit: Visit
) -> None:
    server = serve(limits=Limits(max_turns_per_minute=1))
    provider.otherwise = says("Hi.")
    reasons = []
    for address in ("192.0.2.1", "192.0.2.1", "192.0.2.2"):
        page = visit(server, additional_headers={"X-Forwarded-For": address})
        reasons.append(page.ask("Go")["reason"])
        page.socket.close()
    assert reasons == ["done", "failed", "done"]


def test_an_ipv6_network_counts_as_one_address() -> None:
    assert network_of("2001:db8::1") == network_of("2001:db8::2") != network_of("2001:db8:1::1")
    assert network_of("::ffff:192.0.2.1") == "192.0.2.1"


def test_a_page_that_never_says_hello_is_dropped(serve: Serve) -> None:
    with connect(socket_url(serve(limits=Limits(stall_seconds=0.1)).url), proxy=None) as silent:
        assert "hello" in json.loads(silent.recv(60))["message"]


def test_a_page_that_never_reports_loses_its_turn(
    provider: Provider, serve: Serve, visit: Visit
) -> None:
    page = visit(serve(limits=Limits(report_seconds=0.1)))
    provider.script(runs("a"))
    page.start("Go")
    page.until("run")
    assert "never reported" in page.until("turn.end")["error"]["message"]


def test_a_page_that_stops_reading_is_dropped(
    provider: Provider, serve: Serve, visit: Visit
) -> None:
    server = serve(limits=Limits(stall_seconds=2))
    delta = sse({"type": "response.output_text.delta", "delta": "x" * 50_000})
    provider.otherwise = Reply(raw=delta * 600)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", server.port))
    page = visit(server, sock=narrow, max_queue=1, close_timeout=0, ping_interval=None)
    page.start("Go")
    eventually(lambda: not server.bridge.pages)
    assert len(provider.requests) == 1


def test_the_manual_states_every_limit() -> None:
    manual = (ROOT / "docs/hosting.md").read_text()
    for name, field in Limits.model_fields.items():
        assert f"| `TABWIRE_{name.upper()}` | {field.default or ''}" in manual


def test_a_third_large_transcript_waits_until_one_of_two_has_arrived(
    provider, server, visit, monkeypatch
):
    monkeypatch.setattr("tabwire.bridge.upload._SLOT_WAIT_SECONDS", 600)
    provider.otherwise = says("Seen.")
    prompt = {"kind": "prompt", "text": "Look", "images": [PICTURE + "A" * 600_000]}
    first, second, third, small = (visit(server) for _ in range(4))
    for page in (first, second, third):
        page.send("transcript", turn="t", entries=[prompt])
        page.send("ping")
        if page is not third:
            page.until("pong")
    assert small.ask("Hello")["reason"] == "done"
    with pytest.raises(TimeoutError):
        third.socket.recv(0.2)

    first.socket.close()
    third.until("pong")
    fields = {"settings": {}, "docs": "", "context": "", "omittedTurns": 0}
    third.send("turn.start", turn="t", **fields)
    assert third.until("turn.end")["reason"] == "done"
    assert provider.requests[-1].pictures == prompt["images"]
    assert len(json.dumps(third.all("request"))) < 5000
