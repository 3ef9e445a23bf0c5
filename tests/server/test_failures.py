import json
import socket
import threading

import pytest

from tabwire import Limits
from tabwire.llm.failures import scrub
from tests.support.provider import Provider, Reply, fails, refuses, runs, says
from tests.support.server import Serve
from tests.support.standin import StandIn, Visit

KEY = "k3y-0123456789abcdefghij"


def failed_in_stream(code: str) -> Reply:
    error = {"code": code, "message": "Too many tokens just now."}
    return Reply(ending={"type": "response.failed", "response": {"error": error}})


@pytest.mark.parametrize(
    "fault",
    [
        fails(429, "Slow down.", "rate_limit_exceeded"),
        fails(500),
        Reply(status=502, raw=b"<html>Bad gateway</html>"),
        runs("half()").cut(),
        runs("half()").cut(0),
        Reply(raw=b'data: {"type": "response.created"}\n\n'),
        Reply(raw=b'data: {"type": "response.cre\n\n'),
        Reply(raw=b'data: {"error": {"message": "Overloaded."}}\n\n'),
        runs("half()") + failed_in_stream("rate_limit_exceeded"),
        runs("half()") + Reply(ending={"type": "error", "code": "server_error"}),
    ],
)
def test_a_passing_fault_repeats_the_request_and_never_the_code(
    provider: Provider, page: StandIn, fault: Reply
) -> None:
    provider.script(runs("a"), fault, fault, says("Done."))
    assert page.ask("Go")["reason"] == "done"
    assert page.ran == ["a"]
    first, second = page.all("retry")
    assert (first["attempt"], second["attempt"]) == (1, 2)
    assert first["seconds"] < second["seconds"]
    assert provider.requests[1].text == provider.requests[3].text


def test_retries_run_out(provider: Provider, page: StandIn) -> None:
    provider.otherwise = fails(503, "Overloaded.")
    assert "(503)" in page.ask("Go")["error"]["message"]
    assert len(provider.requests) == 5


def test_the_providers_wait_is_kept_and_can_be_stopped(provider: Provider, page: StandIn) -> None:
    provider.script(fails(429, headers={"Retry-After": "100"}))
    page.start("Go")
    assert page.until("retry")["seconds"] == 100
    page.send("turn.stop", turn=page.turn)
    assert page.until("turn.end")["reason"] == "stopped"


@pytest.mark.parametrize(
    ("reply", "code", "advice"),
    [
        (fails(401, f"Bad key {KEY}"), "badKey", "Check it in the settings"),
        (fails(403, f"No access for {KEY}."), "badKey", "No access for [key]"),
        (fails(429, "Pay up.", "insufficient_quota"), "noCredit", "Add some"),
        (fails(402), "noCredit", "Add some"),
        (fails(429, headers={"Retry-After": "3600"}), "rateLimit", "Wait"),
        (fails(404, "No.", "model_not_found"), "badModel", '"scripted"'),
        (fails(404, "model 'scripted' not found"), "badModel", "--model"),
        (fails(404), "badUrl", "/v1"),
        (Reply(headers={"Content-Type": "text/html"}, raw=b"<p>Hello"), "badUrl", "/v1"),
        (fails(400, "Flagged.", "content_filter"), "contentFilter", "other words"),
        (runs("half()").incomplete("content_filter"), "contentFilter", "other words"),
        (runs("half()").incomplete("max_output_tokens"), "tokenLimit", "smaller step"),
        (says("Half").incomplete("steered"), "provider", "steered"),
        (refuses("I cannot help."), "refusal", "I cannot help."),
        (fails(400, "Too long.", "context_length_exceeded"), "contextFull", "new conversation"),
        (fails(400, f"Odd header Bearer {KEY[:14]}..."), "provider", "Odd header Bearer [key]"),
    ],
)
def test_a_lasting_fault_gets_its_own_message_at_once(
    provider: Provider, page: StandIn, reply: Reply, code: str, advice: str
) -> None:
    provider.script(reply, says("Better."))
    error = page.ask("Go", apiKey=KEY)["error"]
    assert error["code"] == code
    assert advice in error["message"]
    assert KEY[:8] not in json.dumps(page.received)
    assert (len(provider.requests), page.ran) == (1, [])
    assert page.ask()["reason"] == "done"


@pytest.mark.parametrize("echo", [KEY, f'"{KEY}",', "k3y-*******ghij", "sk-proj-ab**yz", KEY[5:]])
def test_no_echo_of_a_key_survives(echo: str) -> None:
    assert (
        scrub(f"Given {echo} today", KEY).replace('"', "").replace(",", "") == "Given [key] today"
    )


def test_a_missing_key_is_named(provider: Provider, page: StandIn) -> None:
    provider.key = KEY
    assert page.ask("Go")["error"]["code"] == "noKey"
    assert "authorization" not in provider.requests[0].headers

    assert page.ask(provider="openai", baseUrl=provider.url)["error"]["code"] == "noKey"
    assert page.ask(apiKey="two words")["error"]["code"] == "badKey"
    assert len(provider.requests) == 1


def test_an_unreachable_provider_is_named(page: StandIn) -> None:
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        error = page.ask("Go", baseUrl=url)["error"]
    assert error["code"] == "unreachable"
    assert url in error["message"]


def test_a_silent_provider_is_given_up(provider: Provider, serve: Serve, visit: Visit) -> None:
    gate = threading.Event()
    provider.script(says("Late.").held(gate))
    page = visit(serve(limits=Limits(provider_seconds=0.2)))
    assert "silent" in page.ask("Go")["error"]["message"]
    gate.set()


def test_the_model_list_tests_the_connection(provider: Provider, page: StandIn) -> None:
    provider.key = KEY
    page.send("models.list", id="a", settings={"apiKey": KEY})
    assert page.receive() == {"type": "models", "id": "a", "models": provider.models}
    page.send("models.list", id="b", settings={"apiKey": "wrong"})
    assert page.receive()["error"]["code"] == "badKey"
    page.send("models.list", id="c", settings={"apiKey": KEY, "baseUrl": f"{provider.url}/x"})
    assert page.receive()["error"]["code"] == "badUrl"
