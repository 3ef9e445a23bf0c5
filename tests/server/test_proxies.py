"""A private bridge behind a proxy on the same machine, which adds no header of its own."""

import os
import shutil
import socket
import sys
from contextlib import contextmanager, suppress

import httpx2
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tabwire.hosting.pairing import WAITING, new_code
from tests.support.processes import free_port, listening
from tests.support.standin import StandIn

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
NOBODY = 65534
EVERYTHING = {"key", "functions", "pairing", "metrics"}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells who the peer is.")

# It passes on the bytes as they are, so nothing in a request gives it away.
FORWARDER = """
import asyncio, os, sys
port, target, user, name = sys.argv[1:]

async def copy(reader, writer):
    while data := await reader.read(65536):
        writer.write(data)
    writer.close()

async def forward(reader, writer):
    answers, onward = await asyncio.open_connection("127.0.0.1", target)
    await asyncio.gather(copy(reader, onward), copy(answers, writer))

async def main():
    server = await asyncio.start_server(forward, "127.0.0.1", port)
    with open("/proc/self/comm", "w") as comm:
        comm.write(name)
    await asyncio.to_thread("a".encode, "idna")  # Another user may be unable to import these.
    os.setuid(int(user))
    await server.serve_forever()

asyncio.run(main())
"""


def refund(order: int) -> None:
    pass


@pytest.fixture
def private(serve):
    return serve(api_key="the-servers-key", functions=[refund])


def granted(port, **options):
    url = f"http://127.0.0.1:{port}"
    page = StandIn(url, **options)
    page.socket.close()
    given = {
        "key": page.welcome["serverKey"],
        "functions": page.welcome.get("functions"),
        "metrics": httpx2.get(f"{url}/metrics", trust_env=False).is_success,
    }
    with (
        suppress(ConnectionClosed, InvalidStatus),
        connect(f"ws://127.0.0.1:{port}/tabwire/pair", proxy=None) as program,
    ):
        program.send(new_code())
        given["pairing"] = program.recv(60) == WAITING
    return {name for name, is_given in given.items() if is_given}


@on_linux
@pytest.mark.parametrize(
    ("user", "name", "expected"),
    [(None, "node", EVERYTHING), (None, "haproxy", set()), (NOBODY, "node", set())],
)
def test_only_the_users_own_programs_are_local(private, user, name, expected):
    if user and os.geteuid():
        pytest.skip("Only root can start a program as another user.")
    port = free_port()
    arguments = map(str, (port, private.port, user or os.geteuid(), name))
    with listening([sys.executable, "-c", FORWARDER, *arguments], port):
        assert granted(port) == expected


@pytest.mark.parametrize(
    ("start", "status"),
    [
        ("HTTP/1.1\r\nHost: localhost\r\nConnection: close", b"200"),
        ("HTTP/1.0\r\nHost: localhost\r\nConnection: close", b"403"),
        ("HTTP/1.1\r\nConnection: upgrade\r\nHost: localhost", b"403"),
    ],
)
def test_a_request_as_nginx_writes_it_is_not_local(private, start, status):
    with socket.create_connection(("127.0.0.1", private.port)) as client:
        client.sendall(f"GET /metrics {start}\r\n\r\n".encode())
        assert client.recv(4096).split()[1] == status


@contextmanager
def nginx(folder, target, more=""):
    """Its one process runs as the same user as the bridge."""
    port = free_port()
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid {folder}/pid; events {{}}
        http {{
          access_log off; {"".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)}
          server {{
            listen 127.0.0.1:{port};
            location / {{
              proxy_pass http://127.0.0.1:{target}; proxy_http_version 1.1; {more}
              proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection "upgrade";
            }}
          }}
        }}""")
    with listening([NGINX, "-e", folder / "errors", "-c", folder / "nginx.conf"], port):
        yield port


@pytest.mark.slow
@on_linux
@pytest.mark.skipif(not NGINX, reason="Needs: apt-get install nginx")
@pytest.mark.parametrize("system", ["linux", "darwin"])
def test_a_client_behind_nginx_is_a_stranger(private, tmp_path, monkeypatch, system):
    with nginx(tmp_path, private.port) as port:
        granted(private.port)  # The server imports what it needs while the system is its real one.
        monkeypatch.setattr(sys, "platform", system)
        assert granted(port) == granted(port, origin=private.url) == set()
        assert granted(private.port) == EVERYTHING


@pytest.mark.slow
@on_linux
@pytest.mark.skipif(not NGINX, reason="Needs: apt-get install nginx")
def test_so_is_one_whose_host_header_nginx_passes_on(private, tmp_path):
    with nginx(tmp_path, private.port, "proxy_set_header Host $http_host;") as port:
        assert granted(port) == set()
