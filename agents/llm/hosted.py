"""One streamed call to a hosted or local model, through litellm."""

import asyncio
import json
import threading
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import aclosing
from decimal import Decimal
from typing import Any

from agents.asyncio_thread import background_loop
from agents.llm.choice import Choice
from agents.llm.exchange import CHARS_PER_TOKEN, Reply, Request, Tokens
from agents.llm.faults import ModelFault, cut_off, explain, lost_connection
from agents.llm.library import litellm
from agents.llm.plain_text import diverting_text
from agents.llm.providers import fit_to_provider
from agents.llm.reasoning import Reasoning, call_fields, digest, for_model
from agents.llm.streamed_calls import LONGEST_ARGUMENTS, StreamedCalls
from properties.lib.errors import Problem
from properties.lib.store import release_connection
from properties.lib.text import clean_json, clean_text

LONGEST_REPLY = 100_000  # characters; small models can repeat themselves without end
UNKNOWN_WINDOW = 16_000  # tokens; a model that has fewer says so, and the step is tried again with less
CUT_SHORT = "\n\n*The model reached its length limit, so this answer is cut short. Ask it to continue.*"


def _listed(choice: Choice) -> dict[str, Any]:
    prices = litellm.model_cost
    return prices.get(choice.model) or prices.get(choice.model.split("/", 1)[-1]) or {}


def _copy(value: Any) -> Any:
    """litellm rewrites messages and schemas in place for some providers."""
    return json.loads(json.dumps(value))


class HostedModel:
    """The stream is read on the background loop, so the worker's thread can batch text and give up at any time."""

    metered = True

    def __init__(self, choice: Choice) -> None:
        self.choice = choice
        self.window: int = choice.context_tokens or _listed(choice).get("max_input_tokens") or UNKNOWN_WINDOW
        self._text = ""
        self._calls = StreamedCalls()
        self._reasoning = Reasoning()
        self._malformed = False  # Gemini could not write its call, which litellm reports as a plain stop
        self._usage: Any = None
        self._finish: str | None = None
        self._answered = False
        self._stirred = threading.Event()  # set by the first text, or the end

    def execute(self, request: Request, watch: Callable[[str], float]) -> Reply:
        """`watch` gets the text so far: at the first word, then after each pause that it asks for. It may raise."""
        self.request = request
        self._sent = for_model(request.messages, request.tools, self.choice.model)
        release_connection()
        reading = asyncio.run_coroutine_threadsafe(self._read(), background_loop())
        reading.add_done_callback(lambda _: self._stirred.set())
        try:
            while not self._stirred.wait(0.25):
                watch("")
            while not reading.done():
                # A chunk can end in the first half of an emoji.
                text = self._text
                pause = watch(clean_text(text[:-1] if "\ud800" <= text[-1:] <= "\udbff" else text))
                wait([reading], pause)
        finally:
            reading.cancel()
        if isinstance(error := reading.exception(), Exception):
            raise explain(error, self.choice, self._answered) from error
        return self._reply()

    @property
    def tokens(self) -> Tokens:
        """What the attempt used, however it ended."""
        if self._usage:
            used, made = self._usage.prompt_tokens or 0, self._usage.completion_tokens or 0
        elif self._answered:
            used = len(json.dumps([self.request.messages, self.request.tools])) // CHARS_PER_TOKEN
            made = -(-(len(self._text) + len(self._reasoning.text) + self._calls.length) // CHARS_PER_TOKEN)
        else:
            used = made = 0
        return Tokens(used, made, self._cost(used, made), estimated=self._answered and not self._usage)

    def _cost(self, used: int, made: int) -> Decimal | None:
        if "input_cost_per_token" not in _listed(self.choice):
            return None
        try:
            parts = litellm.cost_per_token(
                model=self.choice.model, prompt_tokens=used, completion_tokens=made, usage_object=self._usage
            )
        except Exception:  # litellm raises a bare Exception for a model that it cannot price
            return None
        return round(Decimal(str(sum(parts))), 8)

    async def _read(self) -> None:
        try:
            async with asyncio.timeout(self.choice.timeout) as self._silence:
                await self._follow(await litellm.acompletion(**self._arguments()))
        except Exception as error:
            # Once the server has said that the reply is whole, a lost connection costs only its count of tokens.
            if not (self._finish and lost_connection(error)):
                raise

    async def _follow(self, stream: Any) -> None:
        async with aclosing(stream), diverting_text(stream, self._take_text):
            try:
                async for chunk in stream:
                    self._take(chunk)
                    if (
                        max(len(self._text), len(self._reasoning.text)) > LONGEST_REPLY
                        or self._calls.length > 2 * LONGEST_ARGUMENTS
                    ):
                        self._finish = "length"
                        return
            finally:
                # litellm makes up a finish reason and a usage where the server sent none. These are the server's own.
                self._finish = self._finish or stream.received_finish_reason or stream.intermittent_finish_reason
                reported = (getattr(chunk, "usage", None) for chunk in reversed(stream.chunks))
                self._usage = next((usage for usage in reported if usage and usage.prompt_tokens), None)

    def _arguments(self) -> dict[str, Any]:
        choice, request = self.choice, self.request
        arguments = {
            "model": choice.model,
            "messages": _copy(self._sent),
            "api_base": choice.api_base,
            # A local server needs no key, but the client insists on one, and must not fall back to a hosted one's.
            "api_key": choice.api_key or ("none" if choice.api_base and choice.model.startswith("openai/") else None),
            "stream": True,
            "stream_options": {"include_usage": True},
            "timeout": choice.timeout,
            "max_retries": 0,  # the engine retries, so that each attempt is seen and counted
            "thought_signature_in_tool_call_id": False,
        }
        if request.tools:
            arguments["tools"] = _copy(request.tools)
            arguments["tool_choice"] = "auto" if request.allow_tools else "none"
        fit_to_provider(arguments, request, self.window)
        return arguments

    def _hear(self) -> None:
        self._answered = True
        deadline = asyncio.get_running_loop().time() + self.choice.timeout
        if deadline - (self._silence.when() or 0) > self.choice.timeout / 100:  # a new timer for each token is dear
            self._silence.reschedule(deadline)

    def _take_text(self, text: str) -> bool:
        """False once the reply is too long."""
        if len(self._text) > LONGEST_REPLY:
            return False
        self._hear()
        self._text += text
        if not self._stirred.is_set():
            self._stirred.set()
        return True

    def _take(self, chunk: Any) -> None:
        self._hear()
        for choice in chunk.choices[:1]:
            delta = choice.delta
            self._reasoning.take(delta, replying=bool(self._text or self._calls.length))
            own = getattr(choice, "provider_specific_fields", None) or {}
            self._malformed |= str(own.get("native_finish_reason")).startswith("MALFORMED")
            if delta.content:
                self._take_text(delta.content)
            for piece in delta.tool_calls or ():
                function, fields = piece.function, call_fields(piece)
                self._calls.add(piece.index, piece.id or "", function.name or "", function.arguments or "", fields)

    def _reply(self) -> Reply:
        model = f"The model {self.choice.model}"
        text = clean_text(self._text)
        calls = self._calls.finish(cut_off=self._finish == "length")
        if self._malformed:
            raise ModelFault(f"{model} began a tool call that it could not finish.", attempts=3)
        if self._finish == "content_filter":
            raise Problem(f"{model} withheld its answer under the provider's content filter. Try other words.")
        if not self._finish:
            raise cut_off(self.choice)
        if not text.strip() and not calls:
            cause = (
                "reached its token limit before it said anything" if self._finish == "length" else "sent an empty reply"
            )
            raise ModelFault(f"{model} {cause}.", attempts=3)
        if self._finish == "length" and not calls:
            text += CUT_SHORT
        return Reply(
            text, calls, self.tokens, clean_json(self._reasoning.fields(digest(self._sent, self.request.tools)))
        )
