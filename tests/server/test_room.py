"""Providers that limit a request's size, each in the words that its users have reported."""

import json
from dataclasses import replace

import pytest

from tabwire.mcp.server import divided
from tests.support.provider import Reply, fails, runs, says

PROSE = "The quick brown fox, who is 12, jumps over the lazy dog. "


@pytest.fixture
def at(provider, page):
    """Has the page use the scripted provider as that preset."""

    def choose(preset):
        provider.serves = {"responses", "chat", "messages"}
        page.settings = {"provider": preset, "baseUrl": provider.url, "apiKey": "k", "model": "m"}

    return choose


def limit_of(request):
    names = ("max_tokens", "max_completion_tokens", "max_output_tokens")
    return next((request.body[name] for name in names if name in request.body), None)


def tokens_in(request):
    return len(json.dumps(request.input)) // 4


def groq_free_tier(request):
    asked = tokens_in(request) + limit_of(request)
    words = (
        "Request too large for model `m` in organization `org_01` service tier `on_demand` on "
        f"tokens per minute (TPM): Limit 8000, Requested {asked}, please reduce your message size"
    )
    return fails(413, words, "rate_limit_exceeded") if asked > 8000 else says("Done.")


def credit_for(tokens, reply):
    def answer(request):
        asked = limit_of(request) or 65536
        words = (
            "This request requires more credits, or fewer max_tokens. You requested up to "
            f"{asked} tokens, but can only afford {tokens}."
        )
        return fails(402, words) if asked > tokens else reply

    return answer


@pytest.mark.parametrize(
    ("preset", "name"),
    [("groq", "max_completion_tokens"), ("together", "max_tokens"), ("mistral", "max_tokens")],
)
def test_a_provider_with_a_short_default_is_asked_for_a_long_reply(
    provider, page, at, preset, name
):
    at(preset)
    provider.script(says("Done."))
    page.ask("Go")
    assert provider.requests[0].body[name] == 16_384


def test_a_minutes_tokens_are_shared_between_input_and_reply(provider, page, at):
    at("groq")
    provider.otherwise = groq_free_tier
    assert page.ask("First")["reason"] == "done"
    assert 6000 < limit_of(provider.requests[1]) < 8000

    # The reply gives way first, and then the oldest turns, with no more refusals.
    for _ in range(6):
        assert page.ask(PROSE * 80)["reason"] == "done"
    assert len(provider.requests) == 8
    assert "First" in provider.requests[3].text and "First" not in provider.requests[-1].text
    assert min(map(limit_of, provider.requests)) >= 2048

    error = page.ask(PROSE * 800)["error"]
    assert (error["code"], "in a minute" in error["message"]) == ("rateLimit", True)
    page.entries.clear()
    assert page.ask("Anew")["reason"] == "done"
    assert limit_of(provider.requests[-1]) > 6000


@pytest.mark.parametrize(
    ("preset", "words", "most"),
    [
        (
            "groq",
            "`max_completion_tokens` must be less than or equal to `4096`, the maximum value for "
            "`max_completion_tokens` is less than the `context_window` for this model",
            4096,
        ),
        (
            "together",
            "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 8193. Given: "
            "400 `inputs` tokens and 16384 `max_new_tokens`",
            7793,
        ),
        ("anthropic", "max_tokens: 32000 > 4096, which is the maximum allowed", 4096),
        (
            "anthropic",
            "input length and `max_tokens` exceed context limit: 400 + 32000 > 9000",
            8600,
        ),
        ("together", "max_tokens is too large", 8192),
    ],
)
def test_a_limit_that_is_too_high_for_the_model_is_lowered(provider, page, at, preset, words, most):
    at(preset)
    provider.script(fails(400, words), says("Done."))
    assert page.ask("Go")["reason"] == "done"
    assert most * 0.8 < limit_of(provider.requests[1]) <= most


def test_openrouter_is_asked_for_what_the_credit_allows(provider, page, at):
    at("openrouter")
    provider.otherwise = credit_for(3919, says("Done."))
    assert page.ask("Go")["reason"] == "done"
    assert list(map(limit_of, provider.requests)) == [None, 3527]

    provider.otherwise = credit_for(3919, says("Half").incomplete("max_output_tokens"))
    assert "3527 tokens" in page.ask("More")["error"]["message"]
    provider.otherwise = credit_for(100_000, says("Done."))
    assert page.ask()["reason"] == "done"
    assert limit_of(provider.requests[-1]) is None


@pytest.mark.parametrize(("tokens", "words"), [(222, "too little credit"), (0, "no credit left")])
def test_little_credit_is_told_from_none(provider, page, at, tokens, words):
    at("openrouter")
    provider.otherwise = credit_for(tokens, says("Done."))
    assert words in page.ask("Go")["error"]["message"]
    assert len(provider.requests) == 1


def counted(reply, read, written=20):
    usage = {"input_tokens": read, "output_tokens": written}
    response = {"status": "completed", "output": reply.items, "usage": usage}
    return replace(reply, ending={"type": "response.completed", "response": response})


def test_input_that_ollama_cut_runs_no_code(provider, page, at):
    at("ollama")
    provider.script(counted(runs("guess()"), 2050))
    assert "OLLAMA_CONTEXT_LENGTH" in page.ask(PROSE * 300)["error"]["message"]
    assert page.ran == []

    # One token for each word and mark is the fewest that all of it could be.
    provider.script(counted(says("Done."), 15 * 300))
    assert page.ask()["reason"] == "done"


def test_lm_studios_empty_stream_after_a_run_is_no_answer(provider, page, at):
    at("lmstudio")
    provider.script(runs("a"), counted(Reply(), 9000, 0))
    assert "context" in page.ask("Go")["error"]["message"]


@pytest.mark.parametrize("line", ["## name\nIts docs.\n", "地图的说明。\n", "word "])
def test_mcp_instructions_fit_and_nothing_is_lost(line):
    text = f"Rules.\n\n{line * 1000}".strip()
    instructions, rest = divided(text)
    assert len(instructions.encode()) <= 2048
    assert (instructions.rpartition("\n\n")[0] + rest).count(line.strip()) == 1000
    assert divided("Rules.") == ("Rules.", "")
