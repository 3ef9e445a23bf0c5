"""The evidence as HTML, Markdown and JUnit. Its text comes from the app, so all is escaped."""

import re
from html import escape
from xml.etree import ElementTree

from jinja2 import Environment, PackageLoader

from ..browser.traces import Json

_PAGES = Environment(loader=PackageLoader("tabwire.verify", "."), autoescape=True)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_JUNIT_TAGS = {"failed": "failure", "blocked": "error", "not tested": "skipped"}
_UNTOUCHED = {True: "; true on the untouched copy too", False: "; false on the untouched copy"}


def summary(report: Json) -> str:
    mocked = sum(check["mocked"] and check["outcome"] == "passed" for check in report["checks"])
    counts = ", ".join(
        f"{count} {outcome}" + (f" ({mocked} with mocks)" if mocked and outcome == "passed" else "")
        for outcome, count in report["counts"].items()
        if count
    )
    commit = report["commit"]
    shas = [f"{word} {commit[word]}" for word in ("expected", "found") if commit[word]]
    return f"{counts}. Commit {commit['status']}" + (f" ({', '.join(shas)})." if shas else ".")


def marked(claim: str, *, as_loaded: bool, mocked: bool = False) -> str:
    return claim + " (as loaded)" * as_loaded + " (with mocks)" * mocked


def title(check: Json) -> str:
    return marked(check["claim"], as_loaded=check["asLoaded"], mocked=check["mocked"])


def _notes(step: Json) -> list[str]:
    notes = [step["error"]] if step["error"] else []
    if step["setFromScript"]:
        notes.append(f"Set from script: {', '.join(step['setFromScript'])}")
    if check := step["check"]:
        notes.append(f"Expected: {check['expected']}")
        notes.append(f"Seen: {check['seen']}{_UNTOUCHED.get(check['heldUntouched'], '')}")
    return notes


def _lines(steps: list[Json]) -> list[str]:
    return [
        line for step in steps for line in (step["code"], *(f"// {note}" for note in _notes(step)))
    ]


def _transcript(check: Json) -> str:
    lines = _lines(check["steps"])
    if setup := check["setup"]:
        code = ["// The setup's code:", setup["code"], ""] if setup["code"] else []
        steps = ["// The setup's steps:", *_lines(setup["steps"]), ""]
        lines = [*code, *steps, "// The check's steps:", *lines]
    return "\n".join([*lines, *(f"// Problem: {problem}" for problem in check["problems"])])


def markdown(report: Json) -> str:
    def plain(text: str) -> str:
        """In a pull request, an @name from the page would notify someone."""
        escaped = re.sub(r"([\\`*_\[\]|~#!])", r"\\\1", escape(" ".join(text.split()), quote=False))
        return escaped.replace("@", "@\u200b")

    lines = [
        f"### Verification {report['outcome']}",
        "",
        plain(f"{report['url']}: {summary(report)}"),
    ]
    if report["blocked"]:
        lines += ["", f"**Blocked:** {plain(report['blocked'])}"]
    lines += ["", "| Outcome | Claim | Why |", "| --- | --- | --- |"]
    lines += [
        f"| {c['outcome']} | {plain(title(c))} | {plain(c['reason'])} |" for c in report["checks"]
    ]
    for check in report["checks"]:
        if steps := _transcript(check):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", steps))])
            files = [f"[{name}]({check[name]})" for name in ("screenshot", "trace") if check[name]]
            lines += ["", f"<details><summary>{escape(' '.join(title(check).split()))}</summary>"]
            lines += ["", f"{fence}js", steps, fence, "", ", ".join(files), "</details>"]
    return "\n".join(lines) + "\n"


def junit(report: Json) -> str:
    suite = ElementTree.Element("testsuite", name=report["url"], tests=str(len(report["checks"])))
    properties = ElementTree.SubElement(suite, "properties")
    ElementTree.SubElement(properties, "property", name="commit", value=report["commit"]["status"])
    unreported = report["blocked"]
    for check in report["checks"]:
        # CI follows a test by its name, which must not depend on how far the script got.
        name = marked(check["claim"], as_loaded=check["asLoaded"])
        case = ElementTree.SubElement(
            suite, "testcase", name=name, classname="tabwire", time=str(check["seconds"])
        )
        tag, reason = _JUNIT_TAGS.get(check["outcome"]), check["reason"]
        if tag == "error" and not reason:
            tag, reason = ("error", unreported) if unreported else ("skipped", "Blocked, as above.")
            unreported = None
        if tag:
            ElementTree.SubElement(case, tag, message=reason)
        note = f"// {reason}\n" if reason and not tag else ""
        ElementTree.SubElement(case, "system-out").text = note + _transcript(check)
    if unreported:
        case = ElementTree.SubElement(suite, "testcase", name="The whole run", classname="tabwire")
        ElementTree.SubElement(case, "error", message=unreported)
        suite.set("tests", str(len(report["checks"]) + 1))
    for name, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(name, str(len(suite.findall(f"testcase/{tag}"))))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{_NOT_XML.sub("", text)}\n'


def html(report: Json) -> str:
    return _PAGES.get_template("report.jinja").render(
        report, summary=summary(report), title=title, notes=_notes
    )
