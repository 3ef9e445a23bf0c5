import json
import re
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import Popen

import httpx2
import jwt
import pytest
from websockets.exceptions import ConnectionClosed

from tabwire.commands.options import parse
from tests.support.processes import ROOT, TABWIRE, environment, finished, free_port, listening
from tests.support.provider import Provider, fails, runs, says
from tests.support.server import Server
from tests.support.standin import StandIn


@contextmanager
def serving(
    provider: Provider, *arguments: str, **variables: str
) -> Iterator[tuple[Popen[str], str]]:
    port = free_port()
    command = [*TABWIRE, *arguments, "--port", str(port)]
    with listening(command, port, env=environment(provider, **variables)) as process:
        url = f"http://127.0.0.1:{port}"
        assert httpx2.get(f"{url}/healthz", trust_env=False, timeout=60).status_code == 200
        yield process, url


def test_serve_is_the_default_and_stays_on_loopback() -> None:
    options = parse([])
    assert (options.command, options.host, options.port) == ("serve", "127.0.0.1", 8765)


def test_it_says_where_it_is_and_ends_quietly_on_ctrl_c(provider: Provider) -> None:
    with serving(provider, "--no-open") as (process, url):
        assert "<html" in httpx2.get(url, trust_env=False).text
        process.send_signal(signal.SIGINT)
        assert process.communicate() == (f"Tabwire is at {url}/\n", "")
        assert process.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "variables", "advice"),
    [
        ([], {}, "is taken"),
        (["--base-url", "nonsense"], {}, "must look like"),
        ([], {"TABWIRE_MAX_STEPS": "many"}, "TABWIRE_MAX_STEPS"),
    ],
)
def test_a_bad_start_gets_one_line(
    provider: Provider, arguments: list[str], variables: dict[str, str], advice: str
) -> None:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [*TABWIRE, "--no-open", "--port", str(taken.getsockname()[1]), *arguments]
        result = finished(command, env=environment(provider, **variables))
    assert (result.returncode, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert advice in line


def test_sigterm_lets_the_step_finish_and_hands_the_turn_over(
    provider: Provider, server: Server
) -> None:
    gate = threading.Event()
    provider.script(runs("a").held(gate), says("Done."))
    with serving(provider, "--no-open") as (process, url):
        page, idle = StandIn(url), StandIn(url)
        page.start("Go")
        page.until("delta")
        process.terminate()
        with pytest.raises(ConnectionClosed, match="1012"):
            idle.receive()
        with pytest.raises(ConnectionRefusedError):
            StandIn(url)
        gate.set()
        assert page.until("turn.end")["reason"] == "draining"
        assert process.wait() == 0

    elsewhere = StandIn(server.url)
    elsewhere.entries = page.entries
    assert elsewhere.ask()["reason"] == "done"
    assert (page.ran, elsewhere.ran, len(provider.requests)) == ([], ["a"], 2)


def test_sigterm_does_not_wait_for_ever(provider: Provider) -> None:
    provider.script(runs("waits for approval"))
    with serving(provider, "--no-open", TABWIRE_DRAIN_SECONDS="0.1") as (process, url):
        page = StandIn(url)
        page.start("Go")
        page.until("run")
        process.terminate()
        assert page.until("turn.end")["reason"] == "draining"
        assert process.wait() == 0


def test_logs_are_json_with_no_keys_prompts_or_data(provider: Provider) -> None:
    provider.script(runs("private code"), says("private answer"), fails(400, "private echo"))
    secrets = {"OPENAI_API_KEY": "private-server-key", "TABWIRE_TOKEN": "private-token"}
    with serving(provider, "--public-url", "https://maps.example", **secrets) as (process, url):
        page = StandIn(url, hello={"token": "private-token", "title": "private title"})
        page.ask("private prompt")
        page.ask("private prompt", apiKey="private-visitor-key")
        page.socket.send('{"type": "private nonsense"}')
        page.until("error")
        process.terminate()
        output, log = process.communicate()
    assert "private" not in output + log
    lines = [json.loads(line) for line in log.splitlines()]
    assert [(line["event"], line.get("code")) for line in lines] == [
        ("page.open", None),
        ("turn.end", ""),
        ("turn.end", "provider"),
        ("page.close", None),
        ("page.refused", "malformed"),
    ]


def test_the_bridge_serves_another_origin_with_a_token(provider: Provider) -> None:
    origin = "http://localhost:3000"
    arguments = ["bridge", "--allow-origin", origin, "--instructions", "You edit sheets."]
    provider.key = "key"
    provider.script(says("Hi."))
    with serving(provider, *arguments, OPENAI_API_KEY="key") as (process, url):
        assert process.stdout
        snippet = next(line for line in process.stdout if "token:" in line)
        address, token = re.findall(r'"(.*?)"', snippet)
        assert httpx2.get(f"{address}/tabwire.js", trust_env=False).status_code == 200
        assert httpx2.get(url, trust_env=False).status_code == 404
        assert StandIn(url, origin=origin).welcome["code"] == "unauthorized"
        assert StandIn(url, {"token": token}, origin=origin).ask("Go")["reason"] == "done"
    assert "You edit sheets." in provider.requests[0].body["instructions"]


def test_the_bridge_takes_short_lived_tokens_that_a_back_end_signs(provider: Provider) -> None:
    origin, secret = "http://localhost:3000", "s" * 64

    def signed(key: str | None = secret, algorithm: str = "HS256", **changes: object) -> str:
        claims = {"sub": "ada", "exp": time.time() + 600, **changes}
        return jwt.encode({k: v for k, v in claims.items() if v is not None}, key, algorithm)

    provider.key = "key"
    provider.script(says("Hi."))
    variables = {"OPENAI_API_KEY": "key", "TABWIRE_JWT_SECRET": secret}
    with serving(provider, "bridge", "--allow-origin", origin, **variables) as (_, url):
        for token in [
            None,
            secret,
            signed("t" * 64),
            signed(None, "none"),
            signed(sub=None),
            signed(exp=None),
            signed(exp=time.time() - 1),
            signed(exp=time.time() * 1000),
        ]:
            assert StandIn(url, {"token": token}, origin=origin).welcome["code"] == "unauthorized"
        assert StandIn(url, {"token": signed()}, origin=origin).ask("Go")["reason"] == "done"


@pytest.mark.parametrize("command", ["serve", "bridge", "run", "ask", "replay", "mcp", "verify"])
def test_the_manual_shows_the_real_help(command: str, capsys: pytest.CaptureFixture[str]) -> None:
    with pytest.raises(SystemExit):
        parse([command, "--help"])
    manual = (ROOT / "docs/commands.md").read_text()
    assert capsys.readouterr().out in manual, f"Paste in the output of: tabwire {command} --help"
