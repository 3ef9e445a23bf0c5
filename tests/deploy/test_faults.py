"""The real client, in a browser, with its turn cut at every message boundary."""

import random
import socket
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pytest
from playwright.sync_api import Browser, Page
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect
from websockets.sync.server import ServerConnection, serve

from tests.support.provider import Provider, runs, says, thinks
from tests.support.replica import Replica
from tests.support.server import Server
from tests.support.standin import socket_url

SEED = 20261
STEPS = {0: thinks("Hm.") + runs("return hit('a')") + runs("return hit('b')")}
STEPS |= {2: runs("return hit('c')"), 3: says("Done.")}

TAKE_TURN = """async ([url, delays]) => {
  const { connect } = await import("/tabwire/tabwire.js");
  const hits = [];
  const hit = (name) => {
    const delay = delays[hits.push(name) - 1];
    return new Promise((resolve) => setTimeout(resolve, delay, name));
  };
  const session = connect({ url, expose: { hit }, approve: false, keepConversation: false });
  const { conversation } = session;
  conversation.send("Go");
  await new Promise((resolve) => session.subscribe(() => conversation.active || resolve()));
  session.close();
  const [{ ending, entries }] = conversation.turns;
  return { hits, ending: ending.error ?? ending.reason, kinds: entries.map(({ kind }) => kind) };
}"""


class Cutter:
    """A websocket proxy that loses chosen messages, and the connection with them."""

    def __init__(self, provider: Provider) -> None:
        self.cuts: set[int] = set()
        self.kills = False
        self.passed = 0
        self._provider = provider
        self._replica = Replica(provider.url)
        self._upstreams: list[ClientConnection] = []
        self._lock = threading.Lock()
        self._listener = serve(self._relay, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.socket.getsockname()[1]}"
        threading.Thread(target=self._listener.serve_forever, daemon=True).start()

    def close(self) -> None:
        self._replica.kill()
        for upstream in self._upstreams:
            upstream.close()
        self._listener.shutdown()

    def _relay(self, page: ServerConnection) -> None:
        with self._lock:
            # It is left open after a cut, as when a laptop sleeps: that server never finds out.
            server = connect(socket_url(self._replica.url), proxy=None).__enter__()
            self._upstreams.append(server)
        cut = threading.Event()

        def pump(source: Any, target: Any) -> None:
            with suppress(ConnectionClosed):
                for message in source:
                    with self._lock:
                        if cut.is_set():
                            return
                        self.passed += 1
                        if self.passed in self.cuts:
                            cut.set()
                            self._cut(page)
                        else:
                            target.send(message)

        threading.Thread(target=pump, args=[server, page], daemon=True).start()
        pump(page, server)

    def _cut(self, page: ServerConnection) -> None:
        if self.kills:
            self._replica.kill()
            self._replica = Replica(self._provider.url)
        page.socket.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def cutter(provider: Provider) -> Iterator[Cutter]:
    provider.otherwise = lambda request: STEPS[len(request.outputs)]
    cutter = Cutter(provider)
    yield cutter
    cutter.close()


@pytest.fixture
def tab(browser: Browser, server: Server) -> Iterator[Page]:
    with browser.new_page() as tab:
        tab.goto(f"{server.url}/healthz")
        yield tab


def take_turn(tab: Page, cutter: Cutter, provider: Provider, chance: random.Random) -> None:
    # Some runs outlast the reconnection.
    delays = [chance.choice([0, 0, 0, 0, 250]) for _ in "abc"]
    cutter.passed = 0
    provider.requests.clear()
    outcome = tab.evaluate(TAKE_TURN, [cutter.url, delays])
    assert outcome == {
        "hits": ["a", "b", "c"],
        "ending": "done",
        "kinds": ["prompt", "response", "call", "call", "response", "call", "response"],
    }, f"cuts {cutter.cuts}, delays {delays}"
    assert ['"a"', '"b"', '"c"'] in [request.outputs for request in provider.requests]


@pytest.mark.parametrize("kills", [False, True], ids=["socket", "server"])
@pytest.mark.slow
def test_a_turn_survives_a_cut_at_every_message(
    tab: Page, cutter: Cutter, provider: Provider, kills: bool
) -> None:
    chance = random.Random(SEED + kills)
    take_turn(tab, cutter, provider, chance)
    messages = cutter.passed
    assert messages > 20

    cutter.kills = kills
    for boundary in range(1, messages + 1):
        again = {boundary + chance.randint(1, 8)} if chance.random() < 0.3 else set()
        cutter.cuts = {boundary} | again
        take_turn(tab, cutter, provider, chance)
        assert cutter.passed >= boundary


def test_a_turn_survives_a_cut_at_every_event_of_the_stream(
    tab: Page, cutter: Cutter, provider: Provider
) -> None:
    chance = random.Random(SEED)
    for boundary in range(max(len(reply.events()) for reply in STEPS.values())):
        for reply in STEPS.values():
            provider.script(reply.cut(min(boundary, len(reply.events()) - 1)), reply)
        take_turn(tab, cutter, provider, chance)
        assert len(provider.requests) == 2 * len(STEPS)
