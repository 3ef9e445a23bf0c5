"""The examples in a checkout's user docs."""

import re


def examples_in(checkout):
    """By page under docs/, the language and the text of each block of code."""
    docs = checkout / "docs"
    pages = {page.relative_to(docs).as_posix(): page for page in sorted(docs.rglob("*.md"))}
    found = {
        name: re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
        for name, page in pages.items()
    }
    return {
        name: [{"language": language, "text": text} for language, text in blocks]
        for name, blocks in found.items()
        if blocks and name not in ("architecture.md", "benchmarks.md")
    }
