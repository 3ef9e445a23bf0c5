"""The scripted provider's Chat Completions: what each flavour refuses, and how it streams."""

import json
import re

_KNOWN = {"model", "messages", "tools", "stream", "reasoning_effort"}
_ALSO_KNOWN = {
    "": {"stream_options", "parallel_tool_calls", "prompt_cache_key", "cache_control"}
    | {"max_tokens", "max_completion_tokens"},
    "deepseek": {"stream_options", "parallel_tool_calls", "prompt_cache_key"},
    "gemini": {"stream_options"},
    "groq": {"stream_options", "parallel_tool_calls", "max_completion_tokens"},
    "mistral": {"parallel_tool_calls", "prompt_cache_key", "max_tokens"},
    "together": {"stream_options", "max_tokens"},
}
_THOUGHTS = {"": "reasoning_content", "deepseek": "reasoning_content"}
_THOUGHTS |= {"groq": "reasoning", "together": "reasoning"}
_ENDINGS = {"max_output_tokens": "length", "content_filter": "content_filter"}
_USAGE = {
    "prompt_tokens": 100,
    "completion_tokens": 20,
    "total_tokens": 120,
    "prompt_tokens_details": {"cached_tokens": 60},
}


def outputs(messages):
    return [message["content"] for message in messages if message["role"] == "tool"]


def pictures(messages):
    parts = [part for m in messages if isinstance(m["content"], list) for part in m["content"]]
    return [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]


def flaw(request, flavour):
    if unknown := sorted(request.body.keys() - _KNOWN - _ALSO_KNOWN[flavour]):
        return f"property '{unknown[0]}' is unsupported"
    if request.body["tools"][0]["function"]["name"] != "run_javascript":
        return "The tool has no name."
    fields = {"role", "content", "tool_calls", "tool_call_id", _THOUGHTS.get(flavour)}
    waiting, before = [], None
    for message in request.input:
        role = message["role"]
        if role not in ("user", "assistant", "tool") and (before or role != "system"):
            return "Unexpected message role."
        if unknown := sorted(message.keys() - fields):
            return f"property '{unknown[0]}' is unsupported"
        if role == "tool":
            if not isinstance(message["content"], str) or message["tool_call_id"] not in waiting:
                return "A tool message must be text, and answer a call."
            waiting.remove(message["tool_call_id"])
        elif waiting:
            return f"The calls {waiting} have no response messages."
        else:
            waiting = [call["id"] for call in message.get("tool_calls", [])]
            if not message["content"] and not waiting:
                return "A message needs content or calls."
        if found := _flavoured_flaw(message, before, flavour):
            return found
        before = role
    return "Expected last role User or Tool" if before == "assistant" or waiting else None


def _flavoured_flaw(message, before, flavour):
    calls = message.get("tool_calls", [])
    if flavour == "mistral" and (message["role"], before) == ("user", "tool"):
        return "Unexpected role 'user' after role 'tool'"
    if flavour == "deepseek" and calls and "reasoning_content" not in message:
        return "The `reasoning_content` in the thinking mode must be passed back to the API."
    for number, call in enumerate(calls):
        signature = call.get("extra_content", {}).get("google", {}).get("thought_signature")
        if flavour == "mistral" and not re.fullmatch("[a-zA-Z0-9]{9}", call["id"]):
            return f"Tool call id was {call['id']} but must be a-z, A-Z, 0-9, with a length of 9."
        if flavour != "gemini" and signature:
            return "property 'extra_content' is unsupported"
        good = (_signature(call["function"]["arguments"]), "skip_thought_signature_validator")
        if flavour == "gemini" and number == 0 and signature not in good:
            return "Function call is missing a thought_signature in functionCall parts."
    return None


def _signature(arguments):
    return f"signed {len(arguments)}"


def chunks(reply, request, flavour):
    calls = [item for item in reply.items if item["type"] == "function_call"]
    deltas = [delta for item in reply.items for delta in _deltas(item, calls, flavour)]
    events = [{"choices": [{"index": 0, "delta": d}]} for d in [{"role": "assistant"}, *deltas]]
    ending = (reply.ending or {}).get("response", {})
    reason = ending.get("incomplete_details", {}).get("reason")
    finish = _ENDINGS.get(reason, "tool_calls" if calls and flavour != "gemini" else "stop")
    last = {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}
    if "error" in ending:
        events.append({"error": ending["error"]})
    elif flavour in ("groq", "mistral"):
        usage = {"usage": _USAGE}
        events.append({**last, **({"x_groq": usage} if flavour == "groq" else usage)})
    else:
        events += [last, *[{"choices": [], "usage": _USAGE}] * ("stream_options" in request.body)]
    *body, end = [f"data: {json.dumps(event)}\n\n".encode() for event in events]
    return [*body, end + b"data: [DONE]\n\n"]


def _deltas(item, calls, flavour):
    if item["type"] == "reasoning":
        thought = item["summary"][0]["text"]
        chunk = {"type": "thinking", "thinking": [{"type": "text", "text": thought}]}
        if flavour == "mistral":
            return [{"content": [chunk]}]
        return [{_THOUGHTS[flavour]: piece} for piece in _pieces(thought) if flavour != "gemini"]
    if item["type"] == "message":
        [part] = item["content"]
        name = "content" if "text" in part else "refusal"
        return [{name: piece} for piece in _pieces(part.get("text") or part.get("refusal", ""))]
    arguments, index = item["arguments"], calls.index(item)
    call = {"id": item["call_id"], "function": {"name": item["name"], "arguments": arguments}}
    if flavour == "gemini":
        signed = {"extra_content": {"google": {"thought_signature": _signature(arguments)}}}
        return [{"tool_calls": [{**call, "id": "", **(signed if index == 0 else {})}]}]
    if flavour == "mistral":
        return [{"tool_calls": [{**call, "index": 0}]}]
    opening = {**call, "function": {"name": item["name"], "arguments": ""}}
    rest = [{"function": {"arguments": piece}} for piece in _pieces(arguments)]
    return [{"tool_calls": [{"index": index, **piece}]} for piece in [opening, *rest]]


def _pieces(text):
    return [text[start : start + 16] for start in range(0, len(text), 16)]
