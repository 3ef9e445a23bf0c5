import pytest

from tabwire.llm.providers import Grant, Providers
from tabwire.llm.quirks import dialect_of
from tabwire.protocol import Settings
from tests.support.provider import Provider, Reply, Request, fails, runs, says, thinks
from tests.support.standin import PICTURE, StandIn


@pytest.mark.parametrize(
    ("settings", "api", "is_small", "pictures"),
    [
        ({}, "responses", False, "in output"),
        ({"base_url": "https://a.openai.azure.com/openai/v1/"}, "responses", False, "in output"),
        ({"provider": "openrouter"}, "responses", False, "in message"),
        ({"base_url": "https://api.anthropic.com/v1"}, "messages", False, "in output"),
        ({"base_url": "https://api.groq.com/openai/v1"}, "chat", False, "in message"),
        ({"base_url": "https://models.example/v1"}, None, False, "in message"),
        ({"base_url": "http://gpu.example:1234/v1"}, None, True, "in message"),
        ({"base_url": "http://localhost:9/v1", "provider": "llamacpp"}, None, True, "in message"),
    ],
)
def test_a_provider_is_known_by_preset_or_address(settings, api, is_small, pictures):
    grant = Grant(local=True, trusted=True)
    endpoint = Providers(Settings(), None).resolve(Settings(**settings), grant)
    dialect = dialect_of(endpoint)
    assert (endpoint.api, dialect.needs_examples, dialect.pictures) == (api, is_small, pictures)


def test_pictures_give_way_step_by_step(provider: Provider, page: StandIn) -> None:
    def text_only(request: Request) -> Reply:
        if isinstance(request.outputs[0], list):
            return fails(400, "Invalid type for 'input'.")
        return fails(500, "image input is not supported") if request.pictures else says("Blind.")

    page.execute = lambda _: {"value": 1, "pictures": [PICTURE]}
    provider.script(runs("await screenshot()"))
    provider.otherwise = text_only
    settings = {"provider": "azure", "baseUrl": provider.url, "apiKey": "k"}
    assert page.ask("Look", **settings)["reason"] == "done"

    _, in_output, in_message, without = provider.requests
    assert in_output.outputs[0][1]["image_url"] == PICTURE
    assert (in_message.outputs, in_message.pictures) == (["1"], [PICTURE])
    assert "cannot see pictures" in without.outputs[0]

    assert page.ask("Again", **settings)["reason"] == "done"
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


def test_an_unknown_parameter_is_left_out(provider: Provider, page: StandIn) -> None:
    provider.script(
        fails(400, "Your organization must be verified to generate reasoning summaries."),
        fails(400, "Unknown parameter: 'prompt_cache_key'."),
        fails(400, "Something else."),
    )
    assert "Something else" in page.ask("Go", effort="high")["error"]["message"]
    first, _, last = (request.body for request in provider.requests)
    assert first["reasoning"] == {"effort": "high", "summary": "auto"}
    assert last["reasoning"] == {"effort": "high"}
    assert first.keys() - last.keys() == {"prompt_cache_key"}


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
