"""Keeps Python's full garbage collections away from streaming turns.

One walks every page's objects, which stalls all streams for 0.3 s where there are 2,000 pages.
"""

import gc
import threading
import time

from prometheus_client import REGISTRY

_LOOK_SECONDS = 2
# Both in collections of the middle generation. A server that is never idle comes to the second.
_DUE, _OVERDUE = 10, 500


def collect_between_turns() -> None:
    """For a process that does nothing but serve."""
    # What was imported is never garbage, and need not be walked.
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], _OVERDUE)
    threading.Thread(target=_collect_when_idle, daemon=True).start()


def _collect_when_idle() -> None:
    while True:
        time.sleep(_LOOK_SECONDS)
        if gc.get_count()[2] >= _DUE and not REGISTRY.get_sample_value("tabwire_active_turns"):
            gc.collect()
