import json
import threading
from pathlib import Path

import pytest

from tabwire import Limits
from tabwire.llm.prompts import INSTRUCTIONS, TOOL
from tests.support.provider import Provider, Reply, calls, runs, says, thinks
from tests.support.server import Serve, eventually
from tests.support.standin import StandIn, Visit


def recorded(name: str) -> Reply:
    return Reply(raw=(Path(__file__).with_name("streams") / f"{name}.sse").read_bytes())


def test_a_turn_streams_runs_and_answers(provider: Provider, page: StandIn) -> None:
    code = 'const é = "a\\n😀";\nreturn 1 + 1'
    provider.script(thinks("Adding.") + runs(code), says("It is 2, as you will have guessed."))
    page.execute = lambda _: {"value": 2}

    assert page.ask("Add them")["reason"] == "done"

    assert page.ran == [code]
    assert page.streamed("reasoning") == "Adding."
    assert page.streamed("code") == code
    assert page.streamed("text") == "It is 2, as you will have guessed."
    assert {(d["kind"], d["index"]) for d in page.all("delta")} == {
        ("reasoning", 0),
        ("code", 1),
        ("text", 0),
    }
    order = [m["type"] for m in page.received if m["type"] != "delta"]
    assert order == ["welcome", "request", "response", "run", "request", "response", "turn.end"]
    assert provider.requests[1].outputs == ["2"]
    assert page.entries[1]["usage"] == {"inputTokens": 100, "cachedTokens": 60, "outputTokens": 20}


def test_requests_keep_a_stable_prefix_and_tell_each_state_once(
    provider: Provider, page: StandIn
) -> None:
    first = thinks("Hm.") + runs("a")
    first.items[1]["unknown"] = {"kept": None}
    provider.script(first, says("Done."), says("Again."))
    page.start("One")
    page.context = "layers: water, roads"
    page.until("turn.end")
    page.ask("Two")

    one, two, three = provider.requests
    assert {**one.body, "input": None} == {**three.body, "input": None}
    assert one.body["store"] is False
    assert one.body["instructions"].endswith("`map` is a map.")
    assert [tool["name"] for tool in one.body["tools"]] == ["run_javascript"]
    assert two.input[2:4] == list(first.items)
    assert three.input[: len(two.input)] == two.input
    assert one.state.endswith("layers: water")
    assert two.state.endswith("layers: water, roads")
    assert three.text.count("layers: water") == 2


def test_the_fixed_text_leaves_room_for_an_apps_docs() -> None:
    assert len((INSTRUCTIONS + json.dumps(TOOL)).encode()) < 1900


def test_inspection_shows_the_body_that_was_sent(provider: Provider, page: StandIn) -> None:
    provider.script(says("Hi."))
    page.ask("Hello", apiKey="visitor-secret")
    assert [message["body"] for message in page.all("request")] == [provider.requests[0].body]
    assert "visitor-secret" not in json.dumps(page.received)


def test_extra_calls_run_in_order_even_with_one_id(provider: Provider, page: StandIn) -> None:
    def same(code: str) -> Reply:
        return calls(json.dumps({"code": code}), call_id="call_0")

    provider.script(same("a") + same("b"), same("c"), says("Done."), says("Still done."))
    assert page.ask("Go")["reason"] == page.ask("And?")["reason"] == "done"
    assert page.ran == ["a", "b", "c"]
    assert provider.requests[-1].outputs == ['"ran a"', '"ran b"', '"ran c"']


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (calls('{"code": "map.set'), "not valid JSON"),
        (calls('{"script": "1"}'), "must be"),
        (calls("[]"), "must be"),
        (calls('{"code": "1"}', name="python"), 'no tool named "python"'),
    ],
)
def test_a_bad_call_goes_back_to_the_model(
    provider: Provider, page: StandIn, call: Reply, told: str
) -> None:
    provider.script(call, says("Sorry."))
    assert page.ask("Go")["reason"] == "done"
    assert page.ran == []
    assert told in provider.requests[1].outputs[0]
    assert provider.requests[1].outputs == [page.all("call.refused")[0]["error"]]
    assert isinstance(json.loads(provider.requests[1].input[2]["arguments"]), dict)


def test_the_step_cap_ends_a_turn_that_can_then_go_on(
    provider: Provider, serve: Serve, visit: Visit
) -> None:
    page = visit(serve(limits=Limits(max_steps=2)))
    provider.script(runs("a"), runs("b"), runs("c"), says("Done."))
    assert page.ask("Go")["reason"] == "stepCap"
    assert page.ran == ["a", "b"]
    assert page.ask()["reason"] == "done"
    assert page.ran == ["a", "b", "c"]


def test_stop_while_streaming_discards_the_response(provider: Provider, page: StandIn) -> None:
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


def test_stop_during_a_run_leaves_a_valid_history(provider: Provider, page: StandIn) -> None:
    provider.script(runs("a") + runs("b"), says("Fine."))
    page.start("Go")
    run = page.until("run")
    page.entries.append({"kind": "call", "callId": run["callId"]})
    page.send("turn.stop", turn=page.turn)
    page.send("run.result", id=run["id"], report={"ok": False})
    assert page.until("turn.end")["reason"] == "stopped"

    assert page.ask("Something else")["reason"] == "done"
    assert page.ran == []
    assert [text.split(":")[0] for text in provider.requests[1].outputs] == [
        "Interrupted",
        "Not run",
    ]


def test_a_new_turn_stops_the_one_in_flight(provider: Provider, page: StandIn) -> None:
    gate = threading.Event()
    provider.script(says("Slow.").held(gate, after=0), says("Quick."))
    page.start("One")
    eventually(lambda: provider.requests)
    assert page.ask("Two") == {"type": "turn.end", "turn": "turn-1", "reason": "stopped"}
    assert page.until("turn.end") == {"type": "turn.end", "turn": "turn-2", "reason": "done"}
    gate.set()


def test_resuming_elsewhere_runs_only_what_never_started(
    provider: Provider, page: StandIn, serve: Serve, visit: Visit
) -> None:
    provider.script(runs("a") + runs("b") + runs("c"), says("Done."))
    page.start("Go")
    page.act(page.until("run"))
    page.entries.append({"kind": "call", "callId": page.until("run")["callId"]})
    page.socket.close()

    again = visit(serve())
    again.entries = page.entries
    assert again.ask()["reason"] == "done"
    assert again.ran == ["c"]
    assert provider.requests[1].outputs[1].startswith("Interrupted")

    assert again.ask()["reason"] == "done"
    assert len(provider.requests) == 2


@pytest.mark.parametrize("name", ["llamacpp-b9222", "llamacpp-xllamacpp", "ollama-0.24"])
def test_real_streams_go_through_the_loop(provider: Provider, page: StandIn, name: str) -> None:
    provider.script(recorded(f"{name}-tool-call"), recorded(f"{name}-text"))
    assert page.ask("Make the water blue")["reason"] == "done"
    assert page.ran == [page.streamed("code")]
    assert page.ran[0].startswith("map.setPaintProperty(")
    assert page.streamed("text") == page.entries[-1]["items"][0]["content"][0]["text"] != ""
    assert page.entries[-1]["usage"]["inputTokens"] > 0


def test_a_call_that_llamacpp_cut_off_is_not_run(provider: Provider, page: StandIn) -> None:
    provider.script(recorded("llamacpp-xllamacpp-truncated"), says("Sorry."))
    assert page.ask("Go")["reason"] == "done"
    assert page.ran == []
    assert "cut off" in provider.requests[1].outputs[0]


def test_a_call_that_ollama_cut_off_is_a_token_limit(provider: Provider, page: StandIn) -> None:
    provider.script(recorded("ollama-0.24-truncated"))
    assert page.ask("Go")["error"]["code"] == "tokenLimit"
