"""Asks Linux who holds the other end of a loopback connection."""

import ipaddress
import os
import platform
import socket
import struct
import sys
from contextlib import suppress
from pathlib import Path

Address = tuple[str, int]

_PROXIES = ("nginx", "openresty", "angie", "haproxy", "apache2", "httpd", "envoy", "stunnel")
# See sock_diag(7).
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _REQUEST, _ESTABLISHED = 4, 20, 1, 1
_ANSWER = struct.Struct("=17xB62xII")


def is_stranger(peer: Address, server: Address) -> bool:
    """Whether that end is another user's, or a proxy server's. False where the system is silent."""
    if not (found := _socket_of(peer, server)):
        return False
    state, user, inode = found
    return state != _ESTABLISHED or user not in _own_users() or _is_held_by_a_proxy(inode)


def _socket_of(peer: Address, server: Address) -> tuple[int, ...] | None:
    """Its state, owner and inode. /proc/net/tcp has them too, but skips lines while it changes."""
    if sys.platform == "linux":
        with (
            suppress(OSError, ValueError, struct.error),
            socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel,
        ):
            hosts = [ipaddress.ip_address(end[0].removeprefix("::ffff:")) for end in (peer, server)]
            family = socket.AF_INET if hosts[0].version == 4 else socket.AF_INET6
            query = struct.pack("=BBxxi", family, socket.IPPROTO_TCP, -1)
            query += struct.pack(
                "!HH16s16sIq", peer[1], server[1], *(h.packed for h in hosts), 0, -1
            )
            header = struct.pack("=IHHII", 16 + len(query), _SOCK_DIAG_BY_FAMILY, _REQUEST, 0, 0)
            kernel.send(header + query)
            answer = kernel.recv(4096, socket.MSG_DONTWAIT)
            if struct.unpack_from("=4xH", answer)[0] == _SOCK_DIAG_BY_FAMILY:
                return _ANSWER.unpack_from(answer)
    return None


def _own_users() -> set[int]:
    users = {os.geteuid()}
    if (before_sudo := os.environ.get("SUDO_UID", "")).isdecimal():
        users.add(int(before_sudo))
    # Under WSL, root relays the connections of a browser on Windows.
    if "microsoft" in platform.release().lower():
        users.add(0)
    return users


def _is_held_by_a_proxy(inode: int) -> bool:
    for process in Path("/proc").glob("[0-9]*"):
        # Processes end and files close meanwhile, and those of another user cannot be read.
        with suppress(OSError):
            if (process / "comm").read_text(errors="replace").startswith(_PROXIES):
                for file in (process / "fd").iterdir():
                    with suppress(OSError):
                        if file.readlink().name == f"socket:[{inode}]":
                            return True
    return False
