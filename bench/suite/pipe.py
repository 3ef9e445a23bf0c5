"""The command that an MCP client starts: joins its standard streams to the suite's socket."""

import os
import socket
import sys
import threading

with socket.socket(socket.AF_UNIX) as suite:
    suite.connect(sys.argv[1])

    def forward() -> None:
        while data := os.read(0, 1 << 16):
            suite.sendall(data)
        suite.shutdown(socket.SHUT_WR)

    threading.Thread(target=forward, daemon=True).start()
    while data := suite.recv(1 << 16):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
