"""Run it with: .venv/bin/python -m bench.peers [calls] [jobs]"""

import sys
import tempfile
from pathlib import Path

from . import calls, jobs
from .servers import Servers

PARTS = {"calls": calls.measure, "jobs": jobs.measure}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no part {', '.join(unknown)}. Choose from {', '.join(PARTS)}.")
with tempfile.TemporaryDirectory() as folder:
    servers = Servers(Path(folder))
    for part in sys.argv[1:] or PARTS:
        PARTS[part](servers)
