"""Asks a provider for its models, which also tests the address, the key and the chosen model."""

import re

from ..errors import TurnError
from ..protocol import Models, PromptEntry, TurnEvent
from .failures import Rejection, explain
from .loose_json import Json, mapping, mappings, string
from .model import Model, Turn

_NOT_FOR_CHAT = re.compile(
    r"embed|whisper|\btts\b|transcribe|dall-e|moderation|realtime|imagen|\bveo\b|\bsora\b"
    r"|gpt-(image|audio)|\bocr\b|guard|babbage|davinci"
)
_EFFORTS = ("low", "medium", "high", "xhigh", "max")


async def list_models(request: str, model: Model) -> Models:
    """Raises TurnError if there is no list. A model that is not in it is the answer's `error`."""
    endpoint, api = model.endpoint, model.api(model.dialect)
    preset = endpoint.preset.id if endpoint.preset else None
    try:
        # Its list is public, and so says nothing of the key.
        if preset == "openrouter" and endpoint.base_url.endswith("openrouter.ai/api/v1"):
            await api.get("/key")
        listing = await api.get()
    except Rejection as rejection:
        raise explain(rejection, endpoint) from None
    # Together gives the bare list.
    listing = {"data": listing} if isinstance(listing, list) else listing
    if not isinstance(listing, dict) or "data" not in listing:
        raise TurnError("noApi", url=endpoint.base_url)
    listed = {
        string(entry, "id").removeprefix("models/" if preset == "gemini" else ""): entry
        for entry in mappings(listing, "data")
        if string(entry, "id")
    }
    offered = sorted(name for name, entry in listed.items() if _can_chat(name, entry))
    efforts = {
        name: known for name in offered if (known := _efforts(name, listed[name])) is not None
    }
    answer = Models(id=request, models=offered, efforts=efforts or None)
    try:
        # Azure lists models, but is asked by the names of deployments.
        if preset == "azure":
            await model.respond(Turn("", "", [PromptEntry(text="Say OK.")], "", 0, _ignore))
        # llama.cpp serves its one model under any name.
        elif preset != "llamacpp" and not any(_is_called(endpoint.model, name) for name in listed):
            raise TurnError("badModel", host=endpoint.host, model=endpoint.model)
    except TurnError as error:
        answer.error = error.failure
    return answer


async def _ignore(_: TurnEvent) -> None:
    pass


def _is_called(chosen: str, listed: str) -> bool:
    """An alias lacks the date at Anthropic or the tag at Ollama, or adds a route at OpenRouter."""
    bare = re.sub(r"(-\d{8}|:latest)$", "", listed)
    return (
        re.sub(r"^models/|:(nitro|floor|online)$", "", chosen) in (listed, bare) or chosen == listed
    )


def _can_chat(name: str, entry: Json) -> bool:
    """Each provider says so in its own way, or not at all."""
    return not (
        _NOT_FOR_CHAT.search(name)
        or mapping(entry, "capabilities").get("function_calling") is False
        or entry.get("type") in ("image", "audio", "video", "embedding", "rerank", "moderation")
        or "tools" not in (entry.get("supported_parameters") or ["tools"])
        or entry.get("lifecycle") == "retired"
    )


def _efforts(name: str, entry: Json) -> list[str] | None:
    capabilities = mapping(entry, "capabilities")
    if levels := mapping(capabilities, "effort"):
        return [level for level in _EFFORTS if mapping(levels, level).get("supported")]
    does_not_reason = (
        capabilities.get("reasoning") is False
        or "reasoning" not in (entry.get("supported_parameters") or ["reasoning"])
        or re.match(r"(chat)?gpt-[34]|(meta-)?llama", name)
    )
    return [] if does_not_reason else None
