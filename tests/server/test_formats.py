"""The same conversations in each wire format, with providers that refuse what the real ones do."""

import json
import random
import threading
from itertools import pairwise, permutations

import pytest

from tabwire import Limits
from tests.support.provider import Reply, breaks, calls, fails, refuses, runs, says, thinks
from tests.support.server import eventually
from tests.support.standin import PICTURE

# By name: the wire format, and the preset.
PROVIDERS = {
    "responses": ("responses", "openai"),
    "messages": ("messages", "anthropic"),
    "chat": ("chat", None),
    **{name: ("chat", name) for name in ("gemini", "groq", "mistral", "together")},
}
FORMATS = ["responses", "chat", "messages"]
each_format = pytest.mark.parametrize("name", FORMATS)
each_provider = pytest.mark.parametrize("name", PROVIDERS)


def switch(page, provider, name):
    api, preset = PROVIDERS[name]
    provider.serves, provider.flavour = {api}, preset if api == "chat" and preset else ""
    page.settings = {"baseUrl": provider.url, "apiKey": "key", "model": f"model-of-{name}"}
    page.settings |= {"provider": preset} if preset else {"api": api}
    return page


@pytest.fixture
def page(server, visit, provider, name):
    return switch(visit(server), provider, name)


@each_provider
def test_a_call_streams_runs_and_is_answered(provider, page, name):
    code = 'const é = "a\\n😀";\nreturn 1 + 1'
    provider.script(thinks("Adding them up.") + says("Now.") + runs(code), says(" It is 2."))
    page.execute = lambda _: {"value": 2}
    assert page.ask("Add them")["reason"] == "done"

    assert page.ran == [code] == [page.streamed("code")]
    assert page.streamed("text") == "Now. It is 2."
    assert provider.requests[1].outputs == ["2"]
    assert page.entries[1]["usage"] == {"inputTokens": 100, "cachedTokens": 60, "outputTokens": 20}
    assert page.all("retry") == []
    # Gemini shows no thoughts, and wants their signature instead.
    replayed = "signed " if name == "gemini" else "Adding them up."
    assert replayed in provider.requests[1].text
    assert page.streamed("reasoning") == ("" if name == "gemini" else replayed)


@each_provider
def test_two_calls_run_in_order_and_the_new_state_follows_both(provider, page):
    def execute(code):
        page.context = f"after {code}"
        return {"value": code}

    page.execute = execute
    provider.script(runs("a") + runs("b"), runs("c"), says("Done."))
    assert page.ask("Go")["reason"] == "done"
    assert provider.requests[2].outputs == ['"a"', '"b"', '"c"']
    assert provider.requests[1].state.endswith("after b")
    assert page.all("retry") == []


@each_provider
def test_pictures_from_the_person_and_from_a_run_reach_the_model(provider, page):
    page.execute = lambda _: {"pictures": [PICTURE + "AAAA"]}
    page.entries.append({"kind": "prompt", "text": "", "images": [PICTURE]})
    provider.script(runs("await screenshot()"), says("Alike."))
    assert page.ask()["reason"] == "done"
    assert provider.requests[1].pictures == [PICTURE, PICTURE + "AAAA"]
    assert page.all("retry") == []


@each_format
def test_a_stop_discards_the_response_and_the_chat_goes_on(provider, page):
    gate = threading.Event()
    provider.script(runs("unfinished()").held(gate), says("Fine."))
    page.start("Go")
    page.until("delta")
    page.send("turn.stop", turn=page.turn)
    assert page.until("turn.end")["reason"] == "stopped"
    gate.set()
    assert page.ask("Something else")["reason"] == "done"
    assert page.ran == []
    assert "unfinished()" not in provider.requests[1].text


@each_format
@pytest.mark.parametrize(
    "fault",
    [
        runs("half()").cut(),
        runs("half()").cut(2),
        Reply(raw=b": nothing but a comment\n\n"),
        fails(429, "Slow down."),
        fails(529, "Overloaded"),
        runs("half()") + breaks("Overloaded", "server_error"),
        Reply(),
    ],
)
def test_a_passing_fault_repeats_the_request(provider, page, fault):
    provider.script(fault, runs("whole()"), says("Done."))
    assert page.ask("Go")["reason"] == "done"
    assert page.ran == ["whole()"]
    assert provider.requests[0].text == provider.requests[1].text


@each_format
def test_a_rate_limit_inside_the_stream_is_waited_for_as_long_as_it_says(provider, page):
    provider.script(breaks("Limit reached. Please try again in 20s.", "rate_limit_exceeded"))
    page.start("Go")
    assert page.until("retry")["seconds"] == 20


@each_format
@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (runs("half()").incomplete("max_output_tokens"), "tokenLimit"),
        (refuses("I cannot help."), "refusal"),
        (fails(401, "Wrong."), "badKey"),
        (Reply(), "provider"),
    ],
)
def test_each_ending_has_its_message(provider, page, reply, code):
    provider.otherwise = reply
    error = page.ask("Go")["error"]
    assert (error["code"], page.ran) == (code, [])
    assert not error["translations"]["zh"].isascii()


@each_format
def test_having_nothing_to_add_after_a_run_ends_the_turn(provider, page):
    provider.script(runs("a"), Reply(), says("Hello."))
    assert page.ask("Go")["reason"] == page.ask("Hi")["reason"] == "done"
    assert len(provider.requests) == 3


@each_format
def test_an_overflow_drops_whole_turns_and_they_stay_out(provider, page, serve, visit, name):
    def small_context(request):
        fits = len(request.text) < 20_000
        return thinks("Hm.") + says("Fine.") if fits else fails(400, "prompt is too long")

    provider.otherwise = small_context
    for number in range(8):
        assert page.ask(f"Turn {number}: " + "word " * 1000)["reason"] == "done"
    assert len(page.all("retry")) == 1

    again = switch(visit(serve()), provider, name)
    again.entries = page.entries
    assert (again.ask("More")["reason"], again.all("retry")) == ("done", [])
    last = provider.requests[-1]
    assert "Turn 7" in last.text and "Turn 0" not in last.text
    assert f"first {page.entries[-1]['omittedTurns']} turns" in last.text
    assert last.state.endswith("layers: water")


@each_provider
def test_a_reload_in_mid_turn_runs_only_what_never_started(provider, page, serve, visit, name):
    provider.script(thinks("Hm.") + runs("a") + runs("b") + runs("c"), says("Done."))
    page.start("Go")
    page.act(page.until("run"))
    page.entries.append({"kind": "call", "callId": page.until("run")["callId"]})
    page.socket.close()

    again = switch(visit(serve()), provider, name)
    again.entries = page.entries
    assert again.ask()["reason"] == "done"
    assert (again.ran, again.all("retry")) == (["c"], [])
    assert provider.requests[1].outputs[1].startswith("Interrupted")


def test_a_chat_goes_from_each_provider_to_each_other(provider, server, visit):
    page = visit(server)
    for first, second in permutations(PROVIDERS, 2):
        page.entries = []
        for name in (first, second):
            switch(page, provider, name)
            call = calls(json.dumps({"code": "a"}), call_id="functions.run_javascript:0")
            provider.script(thinks(f"Thought of {name}.") + call, says("Done."))
            assert page.ask("Go")["reason"] == "done"
        assert f"Thought of {first}" not in provider.requests[-1].text
    assert page.all("retry") == []


@each_format
@pytest.mark.parametrize("seed", range(3))
def test_each_request_begins_with_the_last_unless_a_trim_lay_between(
    provider, serve, visit, name, seed
):
    chance = random.Random(seed)
    server = serve(limits=Limits(context_tokens=5000, retries=0, max_steps=4))
    page = switch(visit(server), provider, name)
    layers = [f"layer {number}: red" for number in range(12)]

    def edit(_=None):
        if chance.random() < 0.6:
            layers[chance.randrange(len(layers))] = f"layer {chance.random()}: blue"
        page.context = "\n".join(["## map", *layers])
        return {
            "value": "x" * chance.randrange(900),
            "pictures": [PICTURE] * (chance.random() < 0.05),
        }

    def reply(_):
        steps = [runs("a"), runs("a") + runs("b"), calls("{"), says("Done."), says("Done.")]
        return chance.choice([*(thinks("Hm.") + step for step in steps), fails(500)])

    provider.otherwise, page.execute = reply, edit
    for _ in range(40):
        edit()
        action = chance.choice(["ask", "ask", "ask", "resume", "stop", "reload"])
        if action == "stop":
            gate, sent = threading.Event(), len(provider.requests)
            provider.script(says("Never.").held(gate, after=0))
            page.start("Slowly")
            eventually(lambda sent=sent: len(provider.requests) > sent)
            page.send("turn.stop", turn=page.turn)
            page.until("turn.end")
            gate.set()
        elif action == "reload":
            old, page = page, switch(visit(server), provider, name)
            page.entries, page.context, page.execute = old.entries, old.context, edit
        else:
            error = page.ask(None if action == "resume" and page.entries else "Go").get("error")
            assert not error or "(500)" in error["message"]
            assert page.all("retry") == []

    def cuts(request):
        return request.text.count("left out here"), request.input[name == "chat"]["content"]

    pairs = list(pairwise(provider.requests))
    untrimmed = [(one, two) for one, two in pairs if cuts(one) == cuts(two)]
    assert 0 < len(pairs) - len(untrimmed) < len(pairs) / 3
    for one, two in untrimmed:
        assert two.input[: len(one.input)] == one.input
        assert {**one.body, "input": 0, "messages": 0} == {**two.body, "input": 0, "messages": 0}


@each_format
def test_a_transcript_stored_without_states_goes_on_and_only_grows(provider, page):
    page.execute = lambda code: setattr(page, "context", f"after {code}") or {}
    provider.script(
        *[thinks("Hm.") + step for step in (runs("a"), says("1"), runs("b"), says("2"))]
    )
    page.ask("One")
    for entry in page.entries:
        entry.pop("states", None)
    page.context = "by hand"
    page.ask("Two")
    one, two = provider.requests[-2:]
    assert two.input[: len(one.input)] == one.input
    assert [request.state.splitlines()[-1] for request in (one, two)] == ["by hand", "after b"]


@each_format
def test_no_request_carries_more_than_twelve_pictures(provider, page):
    page.execute = lambda _: {"pictures": [PICTURE] * 2}
    for _ in range(3):
        provider.script(*[thinks("Hm.") + runs("look") for _ in range(8)], says("Seen."))
        assert page.ask("Look")["reason"] == "done"
    counts = [len(request.pictures) for request in provider.requests]
    assert max(counts) == 12 and min(counts[1:]) >= 2
    assert page.all("retry") == []
