"""The scripted provider's Messages: what Anthropic refuses, and how it streams."""

import hashlib
import json
import re

from anthropic.types.message_create_params import MessageCreateParamsStreaming

_ENDINGS = {"max_output_tokens": "max_tokens", "content_filter": "refusal"}
_ENDINGS["schema_enforcement_failed"] = "schema_enforcement_failed"
_ERRORS = {"rate_limit_exceeded": "rate_limit_error", "server_error": "overloaded_error"}


def _blocks(messages, kind):
    return [block for message in messages for block in message["content"] if block["type"] == kind]


def outputs(messages):
    results = [block["content"] for block in _blocks(messages, "tool_result")]
    return [it if isinstance(it, str) else it[0]["text"] for it in results]


def pictures(messages):
    results = [it for it in _blocks(messages, "tool_result") if isinstance(it["content"], list)]
    sources = [image["source"] for image in _blocks([*messages, *results], "image")]
    return [f"data:{source['media_type']};base64,{source['data']}" for source in sources]


def _signature(body, before, thought):
    """As Claude's, it covers the instructions, the tools and every earlier message."""
    covered = [body["model"], body["system"][0]["text"], body["tools"], before, thought]
    return hashlib.sha256(json.dumps(covered).encode()).hexdigest()


def flaw(request, flavour):
    body, messages = request.body, request.input
    if unknown := sorted(body.keys() - MessageCreateParamsStreaming.__annotations__.keys()):
        return f"{unknown[0]}: Extra inputs are not permitted"
    if "anthropic-version" not in request.headers or "max_tokens" not in body:
        return "A required header or field is missing."
    if {messages[0]["role"], messages[-1]["role"]} != {"user"}:
        return "The conversation must begin and end with a user message."
    ids = [block["id"] for block in _blocks(messages, "tool_use")]
    if len(set(ids)) < len(ids) or not all(re.fullmatch("[a-zA-Z0-9_-]+", name) for name in ids):
        return "tool_use ids must be unique, and match the pattern."
    if any(not block["text"].strip() for block in _blocks(messages, "text")):
        return "text content blocks must contain non-whitespace text"
    waiting = []
    for at, message in enumerate(messages):
        if message["role"] not in ("user", "assistant") or not message["content"]:
            return f"messages.{at}: it has a wrong role, or no content"
        answered = [block["tool_use_id"] for block in _blocks([message], "tool_result")]
        if answered != waiting:
            return f"messages.{at}: tool_use ids were found without tool_result right after"
        waiting = [block["id"] for block in _blocks([message], "tool_use")]
        for block in _blocks([message], "thinking"):
            if block["signature"] != _signature(body, messages[:at], block["thinking"]):
                return f"messages.{at}.content.0: Invalid `signature` in `thinking` block."
    return None


def chunks(reply, request, flavour):
    usage = {"input_tokens": 10, "cache_creation_input_tokens": 30, "cache_read_input_tokens": 60}
    events = [{"type": "message_start", "message": {"usage": {**usage, "output_tokens": 1}}}]
    events.append({"type": "ping"})
    ending = (reply.ending or {}).get("response", {})
    stop = {"stop_reason": _ENDINGS.get(ending.get("incomplete_details", {}).get("reason"))}
    for index, item in enumerate(reply.items):
        if refusal := item.get("content", [{}])[0].get("refusal"):
            stop = {"stop_reason": "refusal", "stop_details": {"explanation": refusal}}
        else:
            events += [{**event, "index": index} for event in _block_events(item, request)]
    has_call = any(item["type"] == "function_call" for item in reply.items)
    stop["stop_reason"] = stop["stop_reason"] or ("tool_use" if has_call else "end_turn")
    if error := ending.get("error"):
        error = {"type": _ERRORS[error["code"]], "message": error["message"]}
        events.append({"type": "error", "error": error})
    else:
        events.append({"type": "message_delta", "delta": stop, "usage": {"output_tokens": 20}})
        events.append({"type": "message_stop"})
    return [f"event: {e['type']}\ndata: {json.dumps(e)}\n\n".encode() for e in events]


def _block_events(item, request):
    signed = []
    if item["type"] == "function_call":
        block = {"type": "tool_use", "id": item["call_id"], "name": item["name"], "input": {}}
        kind, field, text = "input_json_delta", "partial_json", item["arguments"]
    elif item["type"] == "reasoning":
        block = {"type": "thinking", "thinking": "", "signature": ""}
        kind, field, text = "thinking_delta", "thinking", item["summary"][0]["text"]
        signature = _signature(request.body, request.input, text)
        signed = [{"type": "signature_delta", "signature": signature}]
    else:
        block = {"type": "text", "text": ""}
        kind, field, text = "text_delta", "text", item["content"][0]["text"]
    deltas = [{"type": kind, field: text[at : at + 16]} for at in range(0, len(text), 16)]
    return [
        {"type": "content_block_start", "content_block": block},
        *({"type": "content_block_delta", "delta": delta} for delta in [*deltas, *signed]),
        {"type": "content_block_stop"},
    ]
