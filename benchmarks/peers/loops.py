"""The same turn in other libraries: `python loops.py NAME URL TURNS` prints CPU milliseconds a turn."""

import asyncio
import json
import os
import sys
import tempfile
import time
import uuid

NAME, URL, TURNS = sys.argv[1], sys.argv[2], int(sys.argv[3])
os.environ.update(
    LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_MODE="PRODUCTION", OPENAI_API_KEY="none", OPENAI_BASE_URL=URL
)


def calculate_stamp_duty(state: str, price: float) -> str:
    """Transfer duty."""
    return json.dumps({"duty": price})


def bare_litellm(tuned):
    import litellm

    litellm.disable_hf_tokenizer_download = True
    litellm.disable_streaming_logging = tuned
    schema = {"type": "object", "properties": {"state": {"type": "string"}, "price": {"type": "number"}}}
    tools = [{"type": "function", "function": {"name": "calculate_stamp_duty", "parameters": schema}}]
    options = {"model": "openai/scripted", "tools": tools, "stream": True, "stream_options": {"include_usage": True}}

    async def turn():
        messages = [{"role": "user", "content": "Go"}]
        while True:
            if tuned:
                chunks = [chunk async for chunk in await litellm.acompletion(messages=messages, **options)]
            else:
                chunks = list(litellm.completion(messages=messages, **options))
            deltas = [chunk.choices[0].delta for chunk in chunks if chunk.choices]
            text = "".join(delta.content or "" for delta in deltas)
            if not (pieces := [piece for delta in deltas for piece in delta.tool_calls or ()]):
                return text
            function = {
                "name": pieces[0].function.name,
                "arguments": "".join(piece.function.arguments for piece in pieces),
            }
            call = {"id": pieces[0].id, "type": "function", "function": function}
            result = calculate_stamp_duty(**json.loads(function["arguments"]))
            messages.append({"role": "assistant", "content": text, "tool_calls": [call]})
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})

    return turn


def langgraph():
    import sqlite3

    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI
    from langgraph.checkpoint.sqlite import SqliteSaver

    store = sqlite3.connect(os.path.join(FOLDER, "checkpoints.sqlite3"), check_same_thread=False)
    agent = create_agent(
        ChatOpenAI(model="scripted", stream_usage=True), [calculate_stamp_duty], checkpointer=SqliteSaver(store)
    )

    async def turn():
        thread = {"configurable": {"thread_id": uuid.uuid4().hex}}
        return "".join(chunk.text for chunk, _ in agent.stream({"messages": "Go"}, thread, stream_mode="messages"))

    return turn


def pydantic_ai():
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel

    agent = Agent(OpenAIChatModel("scripted"), tools=[calculate_stamp_duty])

    async def read(_, events):
        async for _ in events:
            pass

    async def turn():
        return (await agent.run("Go", event_stream_handler=read)).output

    return turn


def openai_agents():
    from openai import AsyncOpenAI

    from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool, set_tracing_disabled

    set_tracing_disabled(True)
    agent = Agent(
        "a", model=OpenAIChatCompletionsModel("scripted", AsyncOpenAI()), tools=[function_tool(calculate_stamp_duty)]
    )

    async def turn():
        result = Runner.run_streamed(agent, "Go")
        async for _ in result.stream_events():
            pass
        return result.final_output

    return turn


async def main():
    loops = {"litellm": lambda: bare_litellm(False), "litellm-tuned": lambda: bare_litellm(True)}
    turn = (loops | {"langgraph": langgraph, "pydantic-ai": pydantic_ai, "openai-agents": openai_agents})[NAME]()
    for _ in range(3):
        assert "Finished" in await turn()
    started = time.process_time()
    for _ in range(TURNS):
        await turn()
    await asyncio.sleep(0.5)  # for logging threads to finish their share
    print((time.process_time() - started) * 1000 / TURNS)


with tempfile.TemporaryDirectory() as FOLDER:
    asyncio.run(main())
