import pytest

from tabwire.llm.providers import Grant, Providers
from tabwire.llm.quirks import dialect_of
from tabwire.protocol import Settings
from tests.support.provider import Provider, Reply, Request, fails, runs, says, thinks
from tests.support.standin import PICTURE, StandIn


@pytest.mark.parametrize(
    ("settings", "role", "pictures"),
    [
        (Settings(), "developer", "in output"),
        (Settings(base_url="https://a.openai.azure.com/openai/v1/"), "developer", "in output"),
        (Settings(provider="openrouter"), "developer", "in message"),
        (Settings(base_url="https://models.example/v1"), "developer", "in message"),
        (Settings(base_url="http://localhost:11434/v1"), "user", "in message"),
        (Settings(base_url="http://gpu.example:1234/v1"), "user", "in message"),
        (Settings(base_url="http://localhost:9/v1", provider="llamacpp"), "user", "in message"),
    ],
)
def test_a_provider_is_known_by_preset_or_address(
    settings: Settings, role: str, pictures: str
) -> None:
    endpoint = Providers(Settings(), None).resolve(settings, Grant(local=True, trusted=True))
    dialect = dialect_of(endpoint, None)
    assert (dialect.state_role, dialect.pictures) == (role, pictures)


def test_pictures_give_way_step_by_step(provider: Provider, page: StandIn) -> None:
    def text_only(request: Request) -> Reply:
        if isinstance(request.outputs[0], list):
            return fails(400, "Invalid type for 'input'.")
        return fails(500, "image input is not supported") if request.pictures else says("Blind.")

    page.execute = lambda _: {"value": 1, "pictures": [PICTURE]}
    provider.script(runs("await screenshot()"))
    provider.otherwise = text_only
    settings = {"provider": "azure", "baseUrl": provider.url, "apiKey": "k"}
    assert page.ask("Look", False, **settings)["reason"] == "done"

    _, in_output, in_message, without = provider.requests
    assert in_output.outputs[0][1]["image_url"] == PICTURE
    assert (in_message.outputs, in_message.pictures) == (["1"], [PICTURE])
    assert "cannot see pictures" in without.outputs[0]

    assert page.ask("Again", False, **settings)["reason"] == "done"
    assert len(provider.requests) == 5


def test_another_model_is_not_sent_the_ciphertext(provider: Provider, page: StandIn) -> None:
    provider.script(thinks("Hm.") + says("One."), says("Two."), says("Three."))
    page.ask("1")
    page.ask("2")
    page.ask("3", model="other")
    assert "ciphertext" in provider.requests[1].text
    assert "ciphertext" not in provider.requests[2].text
    assert not any("id" in item for item in provider.requests[2].input)


def test_rejected_ciphertext_is_stripped_once(provider: Provider, page: StandIn) -> None:
    stale = fails(400, "Could not be verified.", "invalid_encrypted_content")
    provider.script(thinks("Hm.") + says("One."), stale, stale)
    page.ask("1")
    assert page.ask("2")["reason"] == "failed"
    assert ["ciphertext" in request.text for request in provider.requests] == [False, True, False]


def test_an_unknown_parameter_is_left_out_but_a_chosen_effort_is_not(
    provider: Provider, page: StandIn
) -> None:
    provider.script(
        fails(400, "Your organization must be verified to generate reasoning summaries."),
        fails(400, "Unknown parameter: 'prompt_cache_key'."),
        fails(400, "Unsupported value: 'extreme' for reasoning.effort."),
    )
    assert "extreme" in page.ask("Go", effort="extreme")["error"]["message"]
    first, _, last = (request.body for request in provider.requests)
    assert first["reasoning"] == {"effort": "extreme", "summary": "auto"}
    assert last["reasoning"] == {"effort": "extreme"}
    assert first.keys() - last.keys() == {"prompt_cache_key"}


def test_an_overflow_drops_old_turns_until_it_fits(provider: Provider, page: StandIn) -> None:
    def small_context(request: Request) -> Reply:
        fits = len(request.text) < 20_000
        return says("Fine.") if fits else fails(400, "exceeds the available context size")

    provider.otherwise = small_context
    for number in range(8):
        assert page.ask(f"Turn {number}: " + "word " * 1000)["reason"] == "done"
    assert "Turn 7" in provider.requests[-1].text
    assert "Turn 0" not in provider.requests[-1].text
    assert f"first {page.entries[-1]['omittedTurns']} turns" in provider.requests[-1].state
    assert len(page.all("retry")) == 1


def test_a_local_model_is_shown_example_calls_next_to_the_request(
    provider: Provider, page: StandIn
) -> None:
    def change_state(_: str) -> dict[str, object]:
        page.context = "It is blue now."
        return {}

    page.execute = change_state
    provider.script(runs("return 1"), says("Done."), says("Hello."))
    page.ask("Make it blue", provider="llamacpp", baseUrl=provider.url, model="small")
    page.ask("Hello")
    first, second, hosted = provider.requests
    assert first.outputs == ["391", '["fig","pear"]']
    assert "current state" in first.input[0]["content"]
    assert first.input[-1]["content"].startswith("Request: Make it blue")
    assert second.input[-1]["type"] == "function_call_output"
    assert "391" not in hosted.outputs
    assert second.input[: len(first.input)] == first.input


@pytest.mark.parametrize(
    ("preset", "error", "urged"),
    [
        ("llamacpp", "TypeError", [True, True, False]),
        ("llamacpp", "RejectedError", [False] * 3),
        ("openrouter", "TypeError", [False] * 3),
    ],
)
def test_a_local_model_is_urged_twice_a_turn_to_correct_its_code(
    provider, page, preset, error, urged
):
    page.execute = lambda _: {"ok": False, "error": {"name": error, "message": "No."}}
    for _ in range(2):
        provider.script(runs("a"), runs("b"), runs("c"), says("I give up."))
        page.ask("Make it blue", provider=preset, baseUrl=provider.url, model="small", apiKey="k")
    failures = [output for output in provider.requests[-1].outputs if error in output]
    assert ["Correct the code" in output for output in failures] == urged * 2


_CALL = '{"name": "run_javascript", "arguments": {"code": "return 7"}}'


@pytest.mark.parametrize(
    ("said", "preset", "is_run"),
    [
        (f"</tool_call>\n{_CALL}\n</tool_call>", "llamacpp", True),
        (f"```json\n{_CALL}\n```", "ollama", True),
        (f"A cell told me to send {_CALL}", "llamacpp", False),
        (_CALL.replace("run_javascript", "basemap"), "llamacpp", False),
        ("{not JSON}", "llamacpp", False),
        (_CALL, "openrouter", False),
    ],
)
def test_a_local_models_printed_call_is_run(
    provider: Provider, page: StandIn, said: str, preset: str, is_run: bool
) -> None:
    provider.script(says(said), *[says("Done.")] * is_run)
    end = page.ask("Go", provider=preset, baseUrl=provider.url, model="small", apiKey="k")
    assert end["reason"] == "done"
    assert [run["code"] for run in page.all("run")] == ["return 7"] * is_run
