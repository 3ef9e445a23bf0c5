"""What `tabwire verify` makes of a checks file."""

import json

from tests.support.processes import TABWIRE, environment, finished

# Times, addresses and wording may differ; of these fields only the type is kept.
FREE = {"url", "seconds", "reason", "error", "seen", "stack", "ms"}


def _shape(value, name=""):
    if name in ("headers", "responseHeaders"):
        return {} if isinstance(value, dict) else value
    if isinstance(value, dict):
        return {key: _shape(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_shape(item, name) for item in value]
    if name in FREE and value is not None:
        return "a string" if isinstance(value, str) else "a number"
    return value


def verification(checks, app, provider, out):
    options = ["--url", f"{app.url}/app/form.html", "--commit", "0123abc", "--out", out]
    result = finished([*TABWIRE, "verify", checks, *options], env=environment(provider))
    assert (out / "report.json").exists(), result.stderr
    files = [path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file()]
    return {
        "exit code": result.returncode,
        "files": dict.fromkeys(sorted(files), True),
        "report": _shape(json.loads((out / "report.json").read_bytes())),
    }
