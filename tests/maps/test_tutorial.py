"""The tutorial, as printed. The tests of the packages run the README's lines."""

import sys
from pathlib import Path

import pypdfium2
import pytest

from tests.support.apps import snippets
from tests.support.processes import ROOT, environment, finished
from tests.support.provider import Provider, runs, says

PURPLE = """const ds = datasets.get("data");
await geo.draw(ds, {ramp: "purples"});
annotations.set("top", {type: "note", text: `Highest: ${ds.stats("rate").max}`});"""


@pytest.mark.slow
def test_from_a_dataframe_to_a_pdf(provider: Provider, tmp_path: Path) -> None:
    provider.script(runs(PURPLE), says("It is purple."))
    (tmp_path / "sample_data").symlink_to(ROOT / "sample_data")
    script = "\n".join(snippets("python", "tutorials/dataframe.md"))
    result = finished([sys.executable, "-c", script], cwd=tmp_path, env=environment(provider))

    assert result.returncode == 0, result.stderr
    assert "us-counties 3214" in result.stdout and "It is purple." in result.stdout
    assert "MapWarning" in result.stderr and "4 rows" in result.stderr
    for name, highest in (("rates.pdf", "30.1"), ("later.pdf", "15.05")):
        text = pypdfium2.PdfDocument(tmp_path / name)[0].get_textpage().get_text_range()
        assert all(it in text for it in ("Out of work", "Unemployment, %", f"Highest: {highest}"))
    assert len(provider.requests) == 2
