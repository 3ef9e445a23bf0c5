"""Turns a verification into one redacted JSON document, and writes every report from that."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from ..browser.redaction import Redactor
from . import formats
from .steps import Step
from .verdict import OUTCOMES, Result, Verification

VERSION = 1


def write(verification: Verification, redactor: Redactor, folder: Path) -> dict[str, Any]:
    """Gives the document. Raises OSError."""
    files: dict[str, bytes] = {}
    commit = verification.commit
    counts = Counter(result.verdict.outcome for result in verification.results)
    document = {
        "version": VERSION,
        "url": verification.url,
        "outcome": verification.outcome,
        "blocked": verification.blocked,
        "commit": {"status": commit.status, "expected": commit.expected, "found": commit.found},
        "counts": {outcome: counts[outcome] for outcome in OUTCOMES},
        "checks": [
            _check(result, f"check-{number}", files)
            for number, result in enumerate(verification.results, 1)
        ],
    }
    redactor.scan(document)
    hidden: dict[str, Any] = redactor.json(document)
    # The app chooses what is secret, and must not be able to hide an outcome by that.
    hidden["outcome"] = verification.outcome
    for check, result in zip(hidden["checks"], verification.results, strict=True):
        check["outcome"] = result.verdict.outcome
    texts = {
        "report.json": json.dumps(hidden, indent=2, ensure_ascii=False) + "\n",
        "report.html": formats.html(hidden),
        "report.md": formats.markdown(hidden),
        "junit.xml": formats.junit(hidden),
    }
    files |= {name: text.encode(errors="replace") for name, text in texts.items()}
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
    return hidden


def _check(result: Result, folder: str, files: dict[str, bytes]) -> dict[str, Any]:
    def kept(name: str, contents: bytes | None) -> str | None:
        if contents:
            files[f"{folder}/{name}"] = contents
        return f"{folder}/{name}" if contents else None

    return {
        "claim": result.claim.text,
        "line": result.claim.line,
        "by": "script" if result.claim.script else "model",
        "asLoaded": result.claim.as_loaded,
        "outcome": result.verdict.outcome,
        "mocked": result.verdict.is_mocked,
        "reason": result.verdict.reason,
        "seconds": result.seconds,
        "tokens": result.tokens,
        "setup": None
        if result.setup_steps is None
        else {"code": result.setup_code, "steps": [_step(step) for step in result.setup_steps]},
        "steps": [
            {**_step(step), "screenshot": kept(f"step-{number}.jpg", step.picture)}
            for number, step in enumerate(result.steps, 1)
        ],
        "screenshot": kept("end.jpg", result.picture),
        "trace": kept("trace.zip", result.trace),
        "problems": result.problems,
        "console": result.console,
        "network": result.network,
    }


def _step(step: Step) -> dict[str, Any]:
    finding = step.finding
    return {
        "kind": step.kind,
        "code": step.code,
        "error": step.error,
        "setFromScript": step.touched,
        "check": finding
        and {
            "expected": finding.label,
            "seen": finding.seen,
            "held": finding.held,
            "heldUntouched": finding.held_untouched,
        },
    }
