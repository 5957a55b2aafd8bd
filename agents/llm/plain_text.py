"""A short cut for the servers that stream a token at a time in OpenAI's format.

litellm rebuilds every chunk, and then the whole reply, at three times the cost of reading it. A chunk that holds only
text needs none of that. All others still go through litellm, which knows the servers' quirks.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from openai import AsyncStream

MOST_REPEATS = 20  # litellm is shown any more, because it stops a model that is stuck on one token


class _Ended(BaseException):
    """Passes litellm's handlers, which would go on to rebuild and price a reply that we hold already."""


@asynccontextmanager
async def diverting_text(stream: Any, take: Callable[[str], bool]) -> AsyncIterator[None]:
    """While the block lasts, plain text is offered to `take`. What it declines comes out of `stream` as usual."""
    source = stream.completion_stream
    if not isinstance(source, AsyncStream):
        yield
        return
    stream.completion_stream = _undiverted(source, take)
    async with source:
        with suppress(_Ended):
            yield


async def _undiverted(source: AsyncIterator[Any], take: Callable[[str], bool]) -> AsyncIterator[Any]:
    last, repeats = "", 0
    async for chunk in source:
        text = _only_text(chunk)
        last, repeats = text, repeats + 1 if text == last else 0
        if not (text and repeats < MOST_REPEATS and take(text)):
            yield chunk
    raise _Ended


def _only_text(chunk: Any) -> str:
    try:
        [choice] = chunk.choices
        delta = choice.delta
        more = chunk.usage or choice.finish_reason or delta.tool_calls or delta.function_call
        text = delta.content or delta.refusal  # litellm would drop the model's reason for refusing
        return "" if more or any(delta.model_extra.values()) or not isinstance(text, str) else text
    except (AttributeError, TypeError, ValueError):  # the client does not check a chunk's shape
        return ""
