from pathlib import Path

import httpx2
import pytest

from tabwire import isolation_headers
from tests.support.provider import Provider, runs, says
from tests.support.server import Serve, Server
from tests.support.standin import StandIn


@pytest.fixture(autouse=True)
def web_build(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    names = ["lib/tabwire.js", "studio/index.html", "studio/stage.html", "studio/assets/a.woff2"]
    for name in [*names, "studio/assets/chunk-ABCD2345.js"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    monkeypatch.setattr("tabwire.hosting.site.STATIC", tmp_path)
    monkeypatch.setattr("tabwire.bridge.app.STATIC", tmp_path)


def get(url: str, **headers: str) -> httpx2.Response:
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return httpx2.get(url, headers=named, trust_env=False)


def policy(response: httpx2.Response) -> dict[str, str]:
    directives = response.headers["content-security-policy"].split("; ")
    return dict(directive.split(" ", 1) for directive in directives)


def test_the_shell_runs_only_its_own_scripts_and_frames_only_the_stage(server: Server) -> None:
    shell = get(f"{server.url}/?headless")
    assert shell.text == "studio/index.html"
    assert policy(shell)["script-src"] == "'self'"
    assert policy(shell)["frame-src"] == f"{server.url}/stage.html"
    assert policy(shell)["frame-ancestors"] == "'none'"
    assert shell.headers["x-content-type-options"] == "nosniff"
    assert not {"connection-allowlist", "access-control-allow-origin"} & shell.headers.keys()


def test_the_stage_loads_only_its_assets(server: Server) -> None:
    stage = get(f"{server.url}/stage.html")
    assert policy(stage)["sandbox"] == "allow-scripts"
    assert policy(stage)["connect-src"] == f"{server.url}/assets/ data: blob:"
    assert stage.headers["connection-allowlist"] == "(response-origin)"
    assert get(f"{server.url}/assets/%2e%2e/stage.html").status_code == 404
    assert get(f"{server.url}/tabwire/assets/%2e%2e/stage.html").status_code == 404


@pytest.mark.parametrize("folder", ["/assets/", "https://a.example", "https://a.example/; x *"])
def test_isolation_needs_whole_folders(folder: str) -> None:
    with pytest.raises(ValueError, match="absolute URL"):
        isolation_headers(folder)


@pytest.mark.parametrize(
    ("path", "kind", "caching"),
    [
        ("tabwire/tabwire.js", "text/javascript", "no-cache"),
        ("assets/a.woff2", "font/woff2", "no-cache"),
        ("tabwire/assets/a.woff2", "font/woff2", "no-cache"),
        ("assets/chunk-ABCD2345.js", "text/javascript", "immutable"),
    ],
)
def test_files_are_open_to_any_origin(server: Server, path: str, kind: str, caching: str) -> None:
    file = get(f"{server.url}/{path}", origin="null")
    assert file.headers["content-type"].startswith(kind)
    assert caching in file.headers["cache-control"]
    again = get(f"{server.url}/{path}", if_none_match=file.headers["etag"])
    assert (again.status_code, again.headers["access-control-allow-origin"]) == (304, "*")


@pytest.mark.parametrize("host", ["rebound.example", "localhost; script-src *"])
def test_a_strange_host_is_refused(server: Server, host: str) -> None:
    assert get(f"{server.url}/", host=host).status_code == 403
    assert get(f"{server.url}/healthz", host="localhost").status_code == 200


@pytest.mark.parametrize("prefix", ["/maps", ""], ids=["kept", "stripped"])
def test_a_prefix_behind_tls(serve: Serve, prefix: str) -> None:
    server = serve(public_url="https://example.com/maps/")
    proxied = {"host": "example.com", "x_forwarded_proto": "https"}
    shell = get(f"{server.url}{prefix}/", **proxied)
    assert policy(shell)["frame-src"] == "https://example.com/maps/stage.html"
    assert "wss://example.com" in policy(shell)["connect-src"]
    assert "max-age" in shell.headers["strict-transport-security"]
    stage = get(f"{server.url}{prefix}/stage.html", **proxied)
    assert policy(stage)["img-src"].startswith("https://example.com/maps/assets/ ")
    assert get(f"{server.url}{prefix}/assets/a.woff2", **proxied).status_code == 200
    assert get(f"{server.url}/maps", **proxied).headers["location"] == "/maps/"
    page = StandIn(f"{server.url}{prefix}", origin="https://example.com")
    page.socket.close()
    assert page.welcome["type"] == "welcome"


def test_metrics_count_turns_runs_and_tokens(
    provider: Provider, server: Server, page: StandIn
) -> None:
    def read() -> list[float]:
        lines = get(f"{server.url}/metrics").text.splitlines()
        values = dict(line.rsplit(" ", 1) for line in lines)
        names = [
            'tabwire_turns_total{code="",reason="done"}',
            'tabwire_runs_total{outcome="ok"}',
            'tabwire_tokens_total{kind="cached"}',
            "tabwire_active_turns",
        ]
        return [float(values.get(name, 0)) for name in names]

    before = read()
    provider.script(runs("a"), says("Done."))
    page.ask("Go")
    assert [now - then for now, then in zip(read(), before, strict=True)] == [1, 1, 120, 0]


def test_a_public_servers_metrics_need_their_token(serve: Serve) -> None:
    assert get(f"{serve(public=True).url}/metrics").status_code == 403
    url = f"{serve(public=True, metrics_token='scrape').url}/metrics"
    assert get(url, authorization="Bearer guess").status_code == 403
    assert get(url, authorization="Bearer scrape").status_code == 200
