import json

import pytest

from scripts.generate_protocol import TARGET, typescript
from tabwire.protocol import RunResult, decode


def result(**report: object) -> str:
    return json.dumps({"type": "run.result", "id": "1", "report": {"ok": True, **report}})


def test_the_typescript_matches_the_models() -> None:
    assert TARGET.read_text() == typescript(), "The protocol changed. Run: make protocol"


def test_half_an_emoji_is_not_a_malformed_message() -> None:
    message = decode(result(value="cut \ud83d", logs=["whole \U0001f600"], added_later=1))
    assert isinstance(message, RunResult)
    assert (message.report.value, message.report.logs) == ("cut ?", ["whole \U0001f600"])


def test_a_picture_cannot_be_an_address_for_the_provider_to_fetch() -> None:
    with pytest.raises(ValueError, match="pictures"):
        decode(result(pictures=["http://127.0.0.1/secret.png"]))
