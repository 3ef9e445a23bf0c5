"""Metrics and logs. Neither ever holds a key, a prompt, code or data: only ids and counts."""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path

from prometheus_client import Counter, Gauge, Histogram

from ..protocol import Responded, Retry, TurnEvent

logger = logging.getLogger("tabwire")

PAGES = Gauge("tabwire_pages", "Connected pages.")
ACTIVE_TURNS = Gauge("tabwire_active_turns", "Turns in flight.")
TURNS = Counter("tabwire_turns", "Ended turns.", ["reason", "code"])
TURN_SECONDS = Histogram(
    "tabwire_turn_seconds", "Length of a turn.", buckets=(1, 2, 5, 10, 20, 60, 180, 600)
)
RUNS = Counter("tabwire_runs", "Runs of code.", ["outcome"])
RETRIES = Counter("tabwire_retries", "Requests sent to a provider again.")
TOKENS = Counter("tabwire_tokens", "Tokens, as providers report them.", ["kind"])
REFUSALS = Counter("tabwire_refusals", "Connections refused or ended by the server.", ["code"])


def log(event: str, level: int = logging.INFO, **fields: object) -> None:
    logger.log(level, "%s %s", event, fields, extra={"tabwire": {"event": event, **fields}})


def log_fault(event: str, error: BaseException) -> None:
    log(event, logging.ERROR, **_located(error))


def count(event: TurnEvent) -> None:
    if isinstance(event, Retry):
        RETRIES.inc()
    elif isinstance(event, Responded) and (usage := event.entry.usage):
        TOKENS.labels("input").inc(usage.input_tokens)
        TOKENS.labels("cached").inc(usage.cached_tokens)
        TOKENS.labels("output").inc(usage.output_tokens)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            **getattr(record, "tabwire", {"event": record.name, "message": record.getMessage()}),
        }
        if record.exc_info and record.exc_info[1]:
            line |= _located(record.exc_info[1])
        return json.dumps(line)


def _located(error: BaseException) -> dict[str, object]:
    """An exception's text is left out, since it may quote what a page sent."""
    frames = traceback.extract_tb(error.__traceback__)
    return {
        "exception": type(error).__name__,
        "at": [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames[-8:]],
    }
