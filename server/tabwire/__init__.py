"""Gives a language model one tool, run_javascript, which runs in a page of your app."""

from .bridge.app import Bridge
from .bridge.functions import read_only
from .bridge.page import Page, RunRecord
from .bridge.tool import Tool, ToolResult
from .errors import PageClosedError
from .hosting.isolation import isolation_headers
from .hosting.limits import Limits
from .maps.errors import ChoiceError, MapError, MapWarning
from .maps.map import Map
from .protocol import Event, Report

__all__ = [
    "Bridge",
    "ChoiceError",
    "Event",
    "Limits",
    "Map",
    "MapError",
    "MapWarning",
    "Page",
    "PageClosedError",
    "Report",
    "RunRecord",
    "Tool",
    "ToolResult",
    "isolation_headers",
    "read_only",
]
