"""The parts that need no browser: the checks file, verdicts, redaction and the fence's rules."""

import re

import pytest

from tabwire.browser.allowed_hosts import admits, host_rule
from tabwire.browser.driver.calls.locators import in_javascript
from tabwire.browser.driver.calls.page_call import PageCall
from tabwire.browser.redaction import Redactor
from tabwire.errors import CannotRunError
from tabwire.protocol import RunError
from tabwire.verify import evidence
from tabwire.verify.claims import Claim, MalformedError, parse, written
from tabwire.verify.saved_scripts import as_script
from tabwire.verify.steps import Finding, Step
from tabwire.verify.verdict import Commit, Result, Verdict, Verification, decide
from tests.support.processes import ROOT

START = 'version = 1\n[[check]]\nclaim = "a"\n'
CLICK = Step("input", "await page.click()")
MET = Step("wait", "await page.waitForURL()", responded=True)
SET = Step("script", "await page.evaluate()", touched=["the DOM"])


def check(label="a", *, held=True, untouched=False, reads=True):
    finding = Finding(label, "", held, "", reads, untouched, question=label)
    return Step("check", "await check()", finding=finding)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "version = 1"),
        ("# Later\nversion = 2", 2, "version = 1"),
        ("version = 1\n", 1, "no checks"),
        (START + "script = 'open\n", 4, "TOML"),
        (START + "as_loaded = 'yes'", 4, "true or false"),
        (START + "script = '''\n[[check]]\npath = 1\n'''\n[[check]]\n\npath = 1", 10, "text"),
        (START + "[[check]]\nscript = 'b'", 4, "claim"),
        (START + "script = ' '", 4, "empty"),
        (START + "path = 'file:///a'", 4, "--url"),
        (START + "[[checks]]", 4, 'Did you mean "check"'),
        ("version = 1\ncheck = [1]", 2, "[[check]]"),
    ],
)
def test_a_malformed_file_names_its_line_and_cause(text, line, cause):
    with pytest.raises(MalformedError, match=re.escape(cause)) as refusal:
        parse(text)
    assert refusal.value.line == line


@pytest.mark.parametrize("script", ["a('b');\n", "'''\\n\"\x7f\n", "one line 😀", "\nfirst\n"])
def test_a_saved_file_reads_back(script):
    [claim] = parse(written([Claim('Say "hi"', script=script, as_loaded=True, setup="b\n")]))
    assert claim == Claim('Say "hi"', 3, script, as_loaded=True, setup="b\n")


def test_the_manuals_example_is_a_valid_file():
    [example] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/verify.md").read_text(), re.DOTALL)
    assert [bool(claim.script) for claim in parse(example)] == [True, True, False, False]


@pytest.mark.parametrize(
    ("steps", "outcome"),
    [
        ([CLICK, check()], "passed"),
        ([check(untouched=True), CLICK, check("b")], "passed"),
        ([CLICK, check(held=False), MET, check()], "passed"),
        ([CLICK, check(held=False), CLICK, check()], "failed"),
        ([CLICK, check(held=False), Step("revisit", "await page.reload()"), check()], "failed"),
        ([CLICK, check(), SET], "passed"),
        ([CLICK, MET, CLICK, check(untouched=True)], "passed"),
        ([CLICK, check(untouched=True), CLICK, MET], "passed"),
        ([CLICK, check(untouched=True), SET, MET], "blocked"),
        ([CLICK, MET], "blocked"),
        ([CLICK, MET, check(reads=False)], "blocked"),
        ([CLICK, MET, check(held=False), check(untouched=True)], "blocked"),
        ([CLICK, check(untouched=None)], "blocked"),
        ([CLICK, check(), check("b", held=False)], "failed"),
        ([CLICK, check(held=False), check("b")], "failed"),
        ([CLICK], "blocked"),
        ([check()], "blocked"),
        ([check(), CLICK, check("b", untouched=True)], "blocked"),
        ([CLICK, check(reads=False)], "blocked"),
        ([SET, CLICK, check()], "blocked"),
        ([CLICK, check(), check("b", held=False), check("b", untouched=True)], "blocked"),
        ([Step("input", "", error="No element"), check()], "blocked"),
        ([CLICK, check(), Step("input", "", error="No element")], "blocked"),
    ],
)
def test_a_claim_about_an_action(steps, outcome):
    assert decide(Claim("a"), steps, None, Commit()).outcome == outcome


@pytest.mark.parametrize(
    ("steps", "outcome"),
    [
        ([check(untouched=None)], "passed"),
        ([check(untouched=None, reads=False)], "blocked"),
        ([CLICK, check(untouched=None)], "blocked"),
        ([SET, check(untouched=None)], "blocked"),
    ],
)
def test_a_claim_about_the_page_as_loaded(steps, outcome):
    assert decide(Claim("a", as_loaded=True), steps, None, Commit()).outcome == outcome


@pytest.mark.parametrize(("script", "outcome"), [("a()", "failed"), (None, "blocked")])
def test_another_question_under_the_same_label_clears_no_failure(script, outcome):
    reworded = check()
    reworded.finding.question = "weaker"
    steps = [CLICK, check(held=False), reworded]
    assert decide(Claim("a", script=script), steps, None, Commit()).outcome == outcome


@pytest.mark.parametrize(("name", "outcome"), [("PageError", "failed"), ("SyntaxError", "blocked")])
def test_only_what_the_app_lacks_fails_a_script(name, outcome):
    error = RunError(name=name, message="")
    assert decide(Claim("a"), [CLICK, check()], error, Commit()).outcome == outcome


@pytest.mark.parametrize(
    ("expected", "found", "status"),
    [
        ("ABCDEF1", "abcdef1234", "confirmed"),
        ("abc", "abcdef1234", "mismatched"),
        ("abcdef2", "abcdef1234", "mismatched"),
        (None, "abcdef1", "unknown"),
        ("abcdef1", None, "unknown"),
    ],
)
def test_commits(expected, found, status):
    assert Commit(expected, found).status == status


def test_a_saved_script_leaves_out_looks_and_mistakes():
    popup = Step("wait", 'await page.waitForEvent("popup")')
    steps = [
        Step("read", "a"),
        Step("input", "b", error="No"),
        CLICK,
        popup,
        check(held=False),
        check(),
    ]
    assert as_script(steps) == (
        'await Promise.all([page.waitForEvent("popup"), page.click()]);\nawait check();\n'
    )


def test_steps_that_need_the_runs_functions_are_saved_as_the_runs():
    route = Step("arrange", "await page.route('a', () => n++)", repeats=False)
    assert as_script([route, CLICK, check()], ["one()"]) == "await (async () => {\none()\n})();\n"


def test_a_call_is_written_as_it_could_be_typed():
    chain = [["getByRole", "row", {"name": {"$regex": "a/?", "flags": "i"}}], ["first"]]
    call = PageCall(tab=1, chain=chain, method="dragTo", args=[{"$chain": [["locator", "b"]]}])
    assert call.written() == (
        'await page.tabs()[1].getByRole("row", {name: /a/?/i}).first().dragTo(page.locator("b"))'
    )


def test_playwrights_messages_are_spelled_in_javascript():
    said = (
        'for get_by_text("a (\\"b").first, locator("c").filter(has_text=re.compile(r"d")) or e(f)'
    )
    assert in_javascript(said) == (
        'for getByText("a (\\"b").first(), locator("c").filter({hasText: /d/}) or e(f)'
    )


def test_the_apps_text_cannot_break_out_of_a_report(tmp_path):
    text = "<img src=x> | ``` @team \x01"
    result = Result(Claim(text), Verdict("failed", text), [Step("input", text, error=text)])
    evidence.write(Verification("http://app", [result]), Redactor(), tmp_path)
    assert "<img" not in (tmp_path / "report.html").read_text()
    assert "\x01" not in (tmp_path / "junit.xml").read_text()
    markdown = (tmp_path / "report.md").read_text()
    assert "| failed | &lt;img src=x&gt; \\| " in markdown and "\n````js\n" in markdown


def test_secrets_are_found_wherever_they_are_repeated():
    redactor = Redactor()
    headers = {"Authorization": "Bearer abc/defgh", "cookie": "a=1; consent=accepted", "Host": "h"}
    assert list(redactor.headers(headers).values()) == ["[redacted]", "[redacted]", "h"]
    redactor.headers({"set-cookie": "sid=first-one; Path=/\nother=second-one"})
    assert redactor.json({"first-one": ["/?t=abc%2Fdefgh", "second-one", 1]}, keys=True) == {
        "[redacted]": ["/?t=[redacted]", "[redacted]", 1]
    }
    assert redactor.text("a=1, data=12, 1 accepted") == "a=[redacted], data=12, 1 accepted"
    address = "https://me:pw@host/?q=1&access_token=x#y"
    assert redactor.text(address) == "https://me:[redacted]@host/?q=1&access_token=[redacted]#y"


def test_the_fences_rules():
    rules = [host_rule(text) for text in ("*.Example.com", "http://localhost:3000/", "[::1]")]
    inside = ("https://a.example.com/", "ws://localhost:3000", "http://[::1]:9/")
    outside = ("https://example.com", "http://localhost", "http://a.example.com.other.test")
    assert [admits(rules, url) for url in inside + outside] == [True] * 3 + [False] * 3
    for text in ("*", "a,b", "a;b", "<local>"):
        with pytest.raises(CannotRunError):
            host_rule(text)
