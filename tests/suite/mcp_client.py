"""A client that starts the server in the file that it is given, and sends its input as code."""

import json
import subprocess
import sys
from pathlib import Path

from bench.peers.servers import Server

entry = json.loads(Path(sys.argv[1]).read_text())["mcpServers"]["tabwire"]
pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
with subprocess.Popen([entry["command"], *entry["args"]], **pipes) as child:
    server = Server(child.stdin, child.stdout)
    assert server.listing_bytes > 3000, "The tool came without the app's docs."
    server.call("run_javascript", code=sys.stdin.read())
