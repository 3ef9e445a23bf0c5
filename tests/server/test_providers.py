"""Finding out what an address serves, with whose key, and what its errors mean."""

import json
from contextlib import closing

import pytest

from tabwire import Bridge
from tabwire.llm.providers import Providers, with_environment
from tabwire.protocol import Settings
from tests.support.provider import Provider, Reply, fails, runs, says, sse, thinks
from tests.support.standin import PICTURE


def answers(status, body):
    raw = json.dumps(body).encode()
    return Reply(status=status, headers={"Content-Type": "application/json"}, raw=raw)


def test_an_unknown_address_is_tried_as_responses_then_as_chat_once(provider, server, visit):
    provider.serves = {"chat"}
    provider.script(runs("a"), says("One."), says("Two."))
    assert visit(server).ask("1")["reason"] == visit(server).ask("2", model="b")["reason"] == "done"
    assert provider.paths == ["/v1/responses", *["/v1/chat/completions"] * 3]


def test_a_chosen_format_or_a_missing_model_tries_no_other(provider, page):
    provider.serves = {"chat"}
    assert page.ask("Go", api="responses")["error"]["code"] == "badUrl"
    provider.serves = {"chat", "responses"}
    provider.script(fails(404, "The model `scripted` does not exist"))
    assert page.ask()["error"]["code"] == "badModel"
    assert provider.paths == ["/v1/responses"] * 2


@pytest.mark.parametrize("flavour", ["deepseek", "gemini", "mistral"])
def test_the_ways_of_a_provider_behind_an_unknown_address_are_learnt(provider, page, flavour):
    page.execute = lambda _: {"pictures": [PICTURE]}
    provider.script(runs("a"), says("One."))
    page.ask("1")
    provider.serves, provider.flavour = {"chat"}, flavour
    provider.script(thinks("Hm.") + runs("b"), says("Two."))
    assert page.ask("2")["reason"] == "done"
    assert page.ran == ["a", "b"]


@pytest.mark.parametrize(
    ("chosen", "url", "key"),
    [
        ({}, "http://proxy.example/v1", "openai"),
        ({"provider": "anthropic"}, "https://api.anthropic.com", "anthropic"),
        ({"api": "messages"}, "https://api.anthropic.com", "anthropic"),
        ({"api": "messages", "base_url": "http://a.example"}, "http://a.example", "anthropic"),
        ({"provider": "groq"}, "https://api.groq.com/openai/v1", "groq"),
        ({"provider": "mistral"}, "https://api.mistral.ai/v1", None),
        ({"base_url": "https://api.mistral.ai/v1"}, "https://api.mistral.ai/v1", None),
        ({"base_url": "http://a.example"}, "http://a.example", "openai"),
        ({"provider": "groq", "base_url": "http://a.example"}, "http://a.example", "groq"),
        ({"provider": "mistral", "base_url": "http://a.example"}, "http://a.example", None),
        ({"provider": "openrouter"}, "https://openrouter.ai/api/v1", "openrouter"),
        ({"provider": "azure", "base_url": "http://a.example"}, "http://a.example", "azure_openai"),
        ({"provider": "ollama"}, "http://127.0.0.1:11434/v1", None),
        ({"provider": "llamacpp", "api": "messages"}, "http://127.0.0.1:8080/v1", None),
    ],
)
def test_a_key_goes_only_to_the_provider_of_its_variable(monkeypatch, chosen, url, key):
    for name in ("openai", "anthropic", "groq", "openrouter", "azure_openai"):
        monkeypatch.setenv(f"{name.upper()}_API_KEY", name)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://proxy.example/v1")
    own = Providers(with_environment(Settings(**chosen)), None).own
    assert (own.base_url, own.key) == (url, key)


def test_an_address_and_a_key_that_were_set_together_stay_together(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://openrouter.ai/api/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    own = Providers(with_environment(Settings()), None).own
    assert (own.preset.id, own.key) == ("openrouter", "key")


def test_an_unknown_format_is_named(monkeypatch):
    monkeypatch.setenv("TABWIRE_API", "completions")
    with pytest.raises(ValueError, match='no API "completions"'):
        Bridge()


@pytest.fixture
def operator(provider, monkeypatch):
    """Sets all that the two SDKs would send by themselves."""
    headers = ("X-Team", "anthropic-workspace-id", "User-Agent", "Accept", "authorization")
    variables = ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "WORKSPACE_ID")
    for maker in ("OPENAI", "ANTHROPIC"):
        for name in variables:
            monkeypatch.setenv(f"{maker}_{name}", f"operators-{maker}-{name}")
        lines = [f"{name}: operators-{maker}" for name in headers]
        monkeypatch.setenv(f"{maker}_CUSTOM_HEADERS", "\n".join(lines))
    provider.serves, provider.otherwise = {"responses", "chat", "messages"}, says("Hi.")


@pytest.mark.parametrize("api", ["responses", "chat", "messages"])
def test_nothing_of_the_servers_goes_with_a_visitors_key(operator, provider, serve, visit, api):
    page = visit(serve(api=api))
    page.ask("1", apiKey="visitors")
    page.ask("2")
    visitors, own = (request.headers for request in provider.requests)
    assert visitors["authorization"] == "Bearer visitors" and "operators" not in str(visitors)
    maker, other = ("ANTHROPIC", "OPENAI") if api == "messages" else ("OPENAI", "ANTHROPIC")
    assert own["authorization"] == f"Bearer operators-{maker}-API_KEY"
    assert own["anthropic-workspace-id"] == f"operators-{maker}" and other not in str(own)
    assert ("openai-project" in own) == (maker == "OPENAI")


@pytest.mark.parametrize("preset", ["ollama", "openrouter", "groq"])
def test_a_preset_is_sent_nothing_of_anothers(
    operator, provider, serve, visit, monkeypatch, preset
):
    monkeypatch.setenv(f"{preset.upper()}_API_KEY", "its-own")
    page = visit(serve(provider=preset))
    for api in ("responses", "messages"):
        assert page.ask("Go", api=api)["reason"] == "done"
        headers = provider.requests[-1].headers
        assert headers["authorization"] == "Bearer its-own" and "operators" not in str(headers)


def test_a_model_on_this_machine_is_not_reached_through_a_proxy(provider, page, monkeypatch):
    with closing(Provider()) as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        provider.script(says("Hi."))
        page.ask("Go")
        assert (len(provider.requests), proxy.paths) == (1, [])


def test_claude_is_asked_to_cache_by_any_route(provider, page):
    provider.serves, provider.otherwise = {"responses", "chat", "messages"}, says("Hi.")
    for api in ("responses", "chat", "messages"):
        page.ask("Go", api=api, model="anthropic/claude-sonnet-5-6")
    page.ask("Go", api="chat")
    assert ["cache_control" in r.body for r in provider.requests] == [True, True, True, False]


def test_commentary_is_not_the_answer(provider, page):
    aside = says("Let me look.")
    aside.items[0]["phase"] = "commentary"
    provider.script(aside, runs("a"), says("Done."))
    assert (page.ask("Go")["reason"], page.ran) == ("done", ["a"])
    assert aside.items[0] in provider.requests[1].input


@pytest.mark.parametrize(
    ("api", "refusal"),
    [
        ("responses", "Unsupported value: 'none' is not supported with this model. effort"),
        ("chat", "`reasoning_effort` is not supported with this model"),
        ("messages", "This model does not support the effort parameter."),
    ],
)
def test_a_refused_effort_is_dropped_and_the_person_told(provider, page, api, refusal):
    provider.serves = {api}
    provider.otherwise = lambda r: fails(400, refusal) if '"none"' in r.text else says("Hi.")
    for effort in ("none", "none", "high"):
        assert page.ask("Go", api=api, effort=effort)["reason"] == "done"
    [retry] = page.all("retry")
    assert 'effort "none"' in retry["message"]
    assert '"high"' in provider.requests[-1].text


def test_an_older_claude_is_asked_without_adaptive_thinking(provider, page):
    provider.serves = {"messages"}
    provider.script(fails(400, "adaptive thinking is not supported on this model"), says("Hi."))
    assert page.ask("Go", api="messages")["reason"] == "done"
    assert ["thinking" in request.body for request in provider.requests] == [True, False]


@pytest.mark.parametrize("api", ["responses", "chat"])
def test_a_template_without_a_system_role_gets_the_instructions_from_the_user(provider, page, api):
    provider.serves = {api}
    provider.script(fails(400, "Unexpected message role."), says("Hi."))
    assert page.ask("Go", api=api)["reason"] == "done"
    first = provider.requests[1].input[0]
    assert first["role"] == "user" and "run_javascript" in first["content"]


def routed(status, message, raw=None):
    metadata = {"metadata": {"raw": json.dumps(raw)}} if raw else {}
    return answers(status, {"error": {"code": status, "message": message, **metadata}})


@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        (
            routed(400, "Provider returned error", {"error": {"message": "Odd."}}),
            "provider",
            "Odd.",
        ),
        (
            routed(400, "Provider returned error", {"message": "prompt is too long"}),
            "contextFull",
            "",
        ),
        (routed(404, "No endpoints found that support tool use."), "badModel", "cannot call tools"),
        (routed(404, "No endpoints found for scripted."), "badModel", "no model"),
        (
            fails(413, "Request too large on tokens per minute", "rate_limit_exceeded"),
            "rateLimit",
            "allows in a minute",
        ),
        (
            answers(400, {"error": "Cannot truncate with n_keep (5000) >= n_ctx (4096)"}),
            "contextFull",
            "",
        ),
        (answers(400, [{"error": {"message": "Please pass a valid API key"}}]), "badKey", ""),
        (
            answers(404, {"error": {"type": "not_found_error", "message": "model: x"}}),
            "badModel",
            "",
        ),
        (fails(400, "Your credit balance is too low."), "noCredit", ""),
    ],
)
def test_each_providers_wording_is_understood(provider, page, reply, code, words):
    provider.otherwise = reply
    error = page.ask("Go", apiKey="k3y")["error"]
    assert error["code"] == code and words in error["message"]
    assert provider.paths == ["/v1/responses"]


def test_openrouters_404_for_pictures_leaves_them_out(provider, page):
    page.entries.append({"kind": "prompt", "text": "Like this", "images": [PICTURE]})
    provider.script(routed(404, "No endpoints found that support image input"), says("Blind."))
    assert page.ask()["reason"] == "done"
    assert [request.pictures for request in provider.requests] == [[PICTURE], []]


@pytest.mark.parametrize(
    ("said", "seconds"), [("try again in 1m2.5s.", 62.5), ("Please retry in 350ms", 0.35)]
)
def test_a_wait_is_read_from_the_providers_words(provider, page, said, seconds):
    provider.script(fails(429, said))
    page.start("Go")
    assert page.until("retry")["seconds"] == seconds


@pytest.mark.parametrize(
    ("model", "exists"),
    [("claude-haiku-4-5", True), ("qwen", True), ("claude-haiku", False), ("nothing", False)],
)
def test_the_connection_test_knows_a_model_by_its_alias(provider, page, model, exists):
    effort = {"low": {"supported": True}, "max": {"supported": False}}
    dated = {"id": "claude-haiku-4-5-20251001", "capabilities": {"effort": effort}}
    provider.models = [dated, "qwen:latest", "gpt-4o", "text-embedding-3-small"]
    page.send("models.list", id="a", settings={"model": model, "api": "messages"})
    answer = page.receive()
    assert answer["models"] == [dated["id"], "gpt-4o", "qwen:latest"]
    assert answer["efforts"] == {dated["id"]: ["low"], "gpt-4o": []}
    assert answer.get("error", {}).get("code") == (None if exists else "badModel")


def test_a_workspace_goes_only_with_its_own_key(provider, serve, visit, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_server")
    provider.serves, provider.otherwise = {"messages"}, says("Done.")
    page = visit(serve(provider="anthropic", api_key="server"))
    page.ask("1", workspace="wrkspc_other")
    page.ask("2", apiKey="mine")
    page.ask("3", apiKey="mine", workspace=" wrkspc_mine ")
    sent = [request.headers.get("anthropic-workspace-id") for request in provider.requests]
    assert sent == ["wrkspc_server", None, "wrkspc_mine"]

    provider.script(fails(400, "anthropic-workspace-id is required when authenticating"))
    for workspace in ("", "a\r\nx-other: b"):
        error = page.ask("4", apiKey="mine", workspace=workspace)["error"]
        assert "ID of a workspace" in error["message"]
    assert len(provider.requests) == 4


def test_a_call_that_broke_claudes_schema_is_asked_for_again(provider, serve, visit):
    provider.serves = {"messages"}
    provider.script(runs("bad").incomplete("schema_enforcement_failed"), runs("good"), says("Ok."))
    page = visit(serve(provider="anthropic", api_key="k"))
    assert (page.ask("Go")["reason"], page.ran) == ("done", ["good"])


@pytest.mark.parametrize(
    "shown",
    [
        "https://a.openai.azure.com/",
        "https://a.services.ai.azure.com/openai/v1/responses",
        "https://a.cognitiveservices.azure.com/openai/responses?api-version=2025-04-01-preview",
        "https://a.openai.azure.com/openai/deployments/d/chat/completions?api-version=2024-06-01",
    ],
)
def test_azures_address_is_taken_as_its_portal_shows_it(shown, monkeypatch):
    monkeypatch.setenv("TABWIRE_PROVIDER", "azure")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", shown)
    for settings in (Settings(), Settings(base_url=shown)):
        own = Providers(with_environment(settings), None).own
        assert own.base_url == f"{shown.partition('.com')[0]}.com/openai/v1"
        assert own.preset.id == "azure"


def test_an_azure_model_that_lacks_responses_is_asked_by_chat(provider, serve, visit):
    provider.serves = {"responses", "chat"}
    provider.script(fails(400, "This model is not supported by Responses API"), says("Done."))
    assert visit(serve(provider="azure", api_key="k")).ask("Go")["reason"] == "done"
    assert provider.paths == ["/v1/responses", "/v1/chat/completions"]


def test_azures_rate_limit_inside_a_stream_is_waited_for(provider, page):
    error = {"type": "too_many_requests", "message": "The deployment is busy."}
    failed = {"type": "response.failed", "response": {"status": "failed", "error": None}}
    raw = sse(failed) + sse({"type": "error", "error": error})
    provider.script(Reply(raw=raw, headers={"Retry-After": "30"}))
    page.start("Go")
    retry = page.until("retry")
    assert (retry["seconds"], "limiting the rate" in retry["message"]) == (30, True)


def test_geminis_quota_is_waited_for_unless_it_is_the_days(provider, page):
    def spent(span):
        quota = {"violations": [{"quotaId": f"GenerateRequestsPer{span}PerProjectPerModel"}]}
        error = {"code": 429, "message": "Over quota.", "details": [quota, {"retryDelay": "37s"}]}
        return answers(429, [{"error": error}])

    provider.script(spent("Day"), spent("Minute"))
    assert "today" in page.ask("Go")["error"]["message"]
    page.start()
    assert page.until("retry")["seconds"] == 37


def test_mistrals_copy_of_the_input_is_not_taken_for_the_cause(provider, page):
    fault = {"loc": ["body", "odd"], "msg": "Extra inputs", "input": "my credit balance"}
    provider.script(answers(422, {"object": "error", "message": {"detail": [fault]}}))
    assert page.ask("Go")["error"]["message"].endswith("Extra inputs: ['body', 'odd']")
