"""OpenAI's chat completions, as strict as the real one."""

import json
import re
import uuid


def read(path, body, signatures):
    assert path.endswith("/chat/completions") and body["stream"]
    tools = [tool["function"]["name"] for tool in body.get("tools", [])]
    assert len(set(tools)) == len(tools), "a tool is offered twice"
    assert "$ref" not in json.dumps(body.get("tools")), "schemas must be flat"
    assert tools or "tool_choice" not in body, "tool_choice needs tools"
    check_history(body["messages"])
    return body["model"], body["messages"], tools, body.get("tool_choice") != "none"


def check_history(messages):
    json.dumps(messages, ensure_ascii=False).encode()  # half an emoji is refused
    unanswered, seen = set(), set()
    for message in messages:
        assert set(message) <= {"role", "content", "tool_calls", "tool_call_id"}, f"unknown fields in {message}"
        if message["role"] == "tool":
            assert message["tool_call_id"] in unanswered, "a result without its call"
            unanswered.remove(message["tool_call_id"])
            continue
        assert not unanswered, "a call without a result"
        assert message.get("content") or message.get("tool_calls"), "an empty message"
        for call in message.get("tool_calls", []):
            assert set(call) == {"id", "type", "function"}, f"unknown fields in {call}"
            assert 0 < len(call["id"]) <= 40 and call["id"] not in seen, "a missing, long or repeated id"
            assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", call["function"]["name"]), "a bad function name"
            assert isinstance(json.loads(call["function"]["arguments"]), dict), "arguments are not an object"
            unanswered.add(call["id"])
            seen.add(call["id"])
    assert not unanswered, "a call without a result"
    assert messages[-1]["role"] != "assistant", "nothing to answer"


def _chunk(choices, **more):
    return {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": choices, **more}


def _delta(delta, finish=None):
    return _chunk([{"index": 0, "delta": delta, "finish_reason": finish}])


def text(part):
    return _delta({"role": "assistant", "content": part})


def ending(reply, sign):
    yield from map(_delta, reply.deltas)
    for index, (name, arguments) in enumerate(reply.calls):
        whole = arguments if isinstance(arguments, str) else json.dumps(arguments)
        start = {"id": f"call_{uuid.uuid4().hex[:12]}", "type": "function", "function": {"name": name, "arguments": ""}}
        yield _delta({"tool_calls": [{"index": index, **start}]})
        for piece in (whole[: len(whole) // 2], whole[len(whole) // 2 :]):
            yield _delta({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    yield _delta({}, reply.finish or ("tool_calls" if reply.calls or reply.deltas else "stop"))
    if reply.usage:
        used, made = reply.usage
        yield _chunk([], usage={"prompt_tokens": used, "completion_tokens": made, "total_tokens": used + made})
    yield "[DONE]"
