"""Gives a language model one tool, run_javascript, which runs in a page of your app."""

from .bridge import Bridge
from .channel import PageClosedError
from .isolation import isolation_headers
from .limits import Limits
from .link import Event
from .page import Page, RunRecord
from .protocol import Report

__all__ = [
    "Bridge",
    "Event",
    "Limits",
    "Page",
    "PageClosedError",
    "Report",
    "RunRecord",
    "isolation_headers",
]
