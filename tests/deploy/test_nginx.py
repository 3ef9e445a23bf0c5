"""The studio behind the shipped nginx configuration, with TLS, a prefix and two real servers."""

import os
import shutil
import threading
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest
from playwright.sync_api import Browser

from tests.support.processes import ROOT, TABWIRE, environment, free_port, listening, succeed
from tests.support.provider import Provider, runs, says
from tests.support.server import eventually

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
pytestmark = pytest.mark.skipif(
    not NGINX or not shutil.which("openssl"), reason="Needs: apt-get install nginx openssl"
)

ENDING = """async () => {
  const { conversation } = studio.core.session;
  while (conversation.active) await new Promise((resolve) => setTimeout(resolve, 20));
  const { reason, error } = conversation.turns.at(-1).ending;
  return error ?? reason;
}"""


def configure(folder: Path, port: int, replicas: list[int]) -> list[str]:
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    succeed([*request, "-keyout", key, "-out", certificate])
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    changes = {
        "listen 8080;": f"listen 127.0.0.1:{port} ssl; ssl_certificate {certificate}; "
        f"ssl_certificate_key {key};",
        "http {": "http {" + "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds),
        **{f"tabwire-{n}:8765": f"127.0.0.1:{own}" for n, own in enumerate(replicas, 1)},
    }
    text = (ROOT / "deploy/nginx.conf").read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    (folder / "nginx.conf").write_text(text)
    alone = f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors;"
    return [str(NGINX), "-e", f"{folder}/errors", "-c", f"{folder}/nginx.conf", "-g", alone]


def has_the_turn(port: int) -> bool:
    url, headers = f"http://127.0.0.1:{port}/metrics", {"Authorization": "Bearer scrape"}
    return "tabwire_active_turns 1" in httpx2.get(url, headers=headers, trust_env=False).text


@pytest.mark.slow
def test_killing_a_replica_in_the_middle_of_a_turn_loses_nothing(
    browser: Browser, provider: Provider, tmp_path: Path
) -> None:
    gate = threading.Event()
    second = runs("map.setZoom(3); return ++scratch.count")
    first = runs("return scratch.count = (scratch.count ?? 0) + 1")
    provider.script(first, second.held(gate), second, says("Done."))
    provider.key = "the-servers-key"
    env = environment(
        provider, OPENAI_API_KEY=provider.key, TABWIRE_TOKEN="open", TABWIRE_METRICS_TOKEN="scrape"
    )
    port = free_port()
    url = f"https://127.0.0.1:{port}/maps"

    with ExitStack() as stack:
        replicas = {}
        for _ in range(2):
            own = free_port()
            command = [*TABWIRE, "serve", "--port", str(own), "--public-url", url]
            replicas[own] = stack.enter_context(listening(command, own, env=env))
        stack.enter_context(listening(configure(tmp_path, port, list(replicas)), port))
        tab = stack.enter_context(browser.new_page(ignore_https_errors=True))
        tab.goto(f"{url}#token=open")
        tab.evaluate("studio.ready.then(() => studio.core.session.conversation.send('Go'))")

        eventually(lambda: len(provider.requests) == 2)
        [busy] = filter(has_the_turn, replicas)
        replicas[busy].kill()

        assert tab.evaluate(ENDING) == "done"
        gate.set()
        report = tab.evaluate("studio.core.session.run('return [scratch.count, map.getZoom()]')")
        assert report["value"] == [2, 3]
    assert provider.requests[1].text == provider.requests[2].text
    assert len(provider.requests[3].outputs) == 2
