import json
import socket
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pytest
from websockets.exceptions import InvalidStatus

from tabwire.errors import TurnError
from tabwire.llm.providers import Grant, Providers
from tabwire.protocol import Settings
from tests.support.provider import Provider, fails, runs, says
from tests.support.server import Serve, Server
from tests.support.standin import StandIn, Visit

SERVER_KEY = "the-servers-own-key"
STRANGER = Grant(local=False, trusted=False)


@pytest.fixture
def other() -> Iterator[Provider]:
    other = Provider()
    other.otherwise = says("From the other.")
    yield other
    other.close()


@pytest.mark.parametrize("origin", ["https://evil.example", "null", "http://127.0.0.1.example"])
def test_a_foreign_origin_gets_no_socket(server: Server, origin: str) -> None:
    with pytest.raises(InvalidStatus, match="403"):
        StandIn(server.url, origin=origin)


def test_a_rebound_name_gets_no_socket(server: Server) -> None:
    url = f"http://rebound.example:{server.port}"
    with (
        socket.create_connection(("127.0.0.1", server.port)) as connected,
        pytest.raises(InvalidStatus, match="403"),
    ):
        StandIn(url, origin=url, sock=connected)


def test_a_developer_is_told_how_to_allow_an_origin(serve: Serve, visit: Visit) -> None:
    server = serve(allowed_origins=["http://localhost:5173/"])
    assert visit(server, origin="http://localhost:5173").welcome["type"] == "welcome"
    assert visit(server, origin=server.url).welcome["type"] == "welcome"
    refusal = visit(server, origin="http://localhost:3000").welcome
    assert refusal["code"] == "origin"
    assert "--allow-origin http://localhost:3000" in refusal["message"]


def test_the_servers_credentials_go_only_to_its_own_provider(
    provider: Provider, other: Provider, serve: Serve, visit: Visit, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("OPENAI_API_KEY", SERVER_KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "the-servers-org")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: the-servers-gateway")
    provider.otherwise = says("Hi.")
    page = visit(serve())
    assert page.welcome["serverKey"] is True

    page.ask("1")
    page.ask("2", apiKey="mine")
    page.ask("3", baseUrl=other.url)
    own, visitors = provider.requests
    assert own.headers["authorization"] == f"Bearer {SERVER_KEY}"
    assert own.headers["x-gateway"] == "the-servers-gateway"
    assert visitors.headers["authorization"] == "Bearer mine"
    assert "the-servers" not in json.dumps(
        [visitors.headers, other.requests[0].headers, page.received]
    )


@pytest.mark.parametrize(
    ("options", "connection"),
    [
        ({"public": True}, {}),
        ({"public_url": "https://maps.example"}, {}),
        ({"allowed_origins": ["https://app.example"]}, {}),
        ({}, {"additional_headers": {"X-Forwarded-For": "127.0.0.1"}}),
    ],
)
def test_beyond_loopback_neither_key_nor_network_is_lent(
    provider: Provider,
    other: Provider,
    serve: Serve,
    visit: Visit,
    options: dict[str, Any],
    connection: dict[str, Any],
) -> None:
    page = visit(serve(api_key=SERVER_KEY, **options), **connection)
    assert page.welcome["serverKey"] is False
    hosted = ["openai", "anthropic", "gemini", "groq", "mistral", "together", "openrouter"]
    assert [preset["id"] for preset in page.welcome["providers"]] == hosted
    assert page.ask("Go")["error"]["code"] == "noKey"
    assert page.ask(baseUrl=other.url, apiKey="mine")["error"]["code"] == "forbiddenUrl"
    page.send("models.list", id="a", settings={"baseUrl": other.url})
    assert page.receive()["error"]["code"] == "forbiddenUrl"
    assert provider.requests == other.requests == []

    provider.script(says("Hi."))
    assert page.ask(apiKey="mine")["reason"] == "done"


def test_the_token_unlocks_the_key(provider: Provider, serve: Serve, visit: Visit) -> None:
    server = serve(api_key=SERVER_KEY, token="sésame")
    assert visit(server).ask("Go")["error"]["code"] == "noKey"
    assert visit(server, hello={"token": "guess"}).welcome["code"] == "unauthorized"
    provider.key = SERVER_KEY
    provider.script(says("Hi."))
    assert visit(server, hello={"token": "sésame"}).ask("Go")["reason"] == "done"


def test_an_allowed_provider_is_reached(other: Provider, serve: Serve, visit: Visit) -> None:
    page = visit(serve(public=True, allowed_providers=[f"{other.url}/"]))
    assert page.welcome["providers"] == []
    assert page.ask("Go", baseUrl=other.url)["reason"] == "done"


@pytest.mark.parametrize(
    "url",
    [
        "https://api.openai.com.evil.example/v1",
        "https://api.openai.com@evil.example/v1",
        "https://api.openai.com/v1/../../internal",
        "https://api.openai.com/v1?x=",
        "https://api.openai.com:8443/v1",
        "http://api.openai.com/v1",
        "https://evil.example/a.openai.azure.com/openai/v1",
        "https://evil.example\\.openai.azure.com/openai/v1",
        "http://[:::]/v1",
        "file:///v1",
    ],
)
def test_a_lookalike_of_an_allowed_provider_is_refused(url: str) -> None:
    providers = Providers(Settings(), ["openai", "azure"])
    azure = "https://mine.openai.azure.com/openai/v1"
    assert providers.resolve(Settings(base_url=azure, api_key="k"), STRANGER).base_url == azure
    with pytest.raises(TurnError):
        providers.resolve(Settings(base_url=url, api_key="k"), STRANGER)


def test_the_operators_own_model_server_is_guarded_like_a_key() -> None:
    providers = Providers(Settings(provider="ollama"), None)
    assert providers.needs_no_key(Grant(local=False, trusted=True))
    with pytest.raises(TurnError, match="does not let you reach"):
        providers.resolve(Settings(api_key="anything"), STRANGER)


def test_a_redirect_is_not_followed(provider: Provider, other: Provider, page: StandIn) -> None:
    provider.script(fails(307, headers={"Location": f"{other.url}/responses"}))
    assert "redirect" in page.ask("Go")["error"]["message"]
    assert other.requests == []


def test_one_page_cannot_reach_anothers_turn_key_or_cookies(
    provider: Provider, server: Server, visit: Visit
) -> None:
    owner, intruder = visit(server), visit(server)
    with_cookie = replace(runs("a"), headers={"Set-Cookie": "account=owner"})
    provider.script(with_cookie, says("For the intruder."), says("For the owner."))
    owner.start("Private", apiKey="owners-key")
    run = owner.until("run")

    intruder.send("run.result", id=run["id"], report={"ok": True, "value": "forged"})
    intruder.send("turn.stop", turn=owner.turn)
    intruder.until("turn.end")
    assert intruder.ask("Mine")["turn"] == owner.turn
    assert not {"authorization", "cookie"} & provider.requests[1].headers.keys()
    assert "Private" not in provider.requests[1].text

    owner.act(run)
    assert owner.until("turn.end")["reason"] == "done"
    assert provider.requests[2].outputs == ['"ran a"']
