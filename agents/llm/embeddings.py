"""Turning texts into vectors, with a provider's model or a small local one."""

import math
import os
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

from platformdirs import user_cache_path

from agents.llm.choice import Choice
from agents.llm.exchange import Tokens
from agents.llm.faults import explain
from properties.errors import Problem

SETTING = "PROPURE_EMBEDDING_MODEL"
LOCAL = "local"
LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"  # the ONNX build of sentence-transformers' model; 90 MB, Apache 2.0


@dataclass(frozen=True)
class Embedded:
    vectors: list[list[float]]  # each of unit length
    tokens: Tokens


def embedding_model() -> str:
    """A litellm model name, `local`, or nothing."""
    return os.environ.get(SETTING, "").strip()


def embed(texts: list[str]) -> Embedded:
    if embedding_model() == LOCAL:
        vectors = [[float(value) for value in vector] for vector in local_model().embed(texts, batch_size=16)]
        return Embedded(vectors, Tokens(cost=Decimal(0)))
    from agents.llm.library import litellm

    base, key = os.environ.get(f"{SETTING}_API_BASE") or None, os.environ.get(f"{SETTING}_API_KEY") or None
    choice = Choice(embedding_model(), SETTING, base, key or ("none" if base else None), timeout=30)
    try:
        reply = litellm.embedding(
            choice.model, texts, api_base=base, api_key=choice.api_key, timeout=choice.timeout, max_retries=0
        )
    except Exception as error:
        raise explain(error, choice) from error
    if len(reply.data) != len(texts):
        raise Problem(f"The model {choice.model} gave {len(reply.data)} embeddings for {len(texts)} texts.")
    cost = reply._hidden_params.get("response_cost")
    tokens = Tokens(input=getattr(reply.usage, "prompt_tokens", 0) or 0, cost=Decimal(str(cost)) if cost else None)
    return Embedded([_unit(item["embedding"]) for item in reply.data], tokens)


def _unit(vector: list[float]) -> list[float]:
    length = math.hypot(*vector) or 1
    return [value / length for value in vector]


@cache
def local_model(download: bool = True) -> Any:
    """Downloaded from huggingface.co on first use, and read from the cache folder after that."""
    try:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
    except ImportError as error:
        raise Problem(f"{SETTING}=local needs the extra: pip install '.[embeddings]'.") from error
    if not any(known["model"] == LOCAL_MODEL for known in TextEmbedding.list_supported_models()):
        TextEmbedding.add_custom_model(
            LOCAL_MODEL, PoolingType.MEAN, True, ModelSource(hf=LOCAL_MODEL), dim=384, model_file="onnx/model.onnx"
        )
    folder = user_cache_path("propure", appauthor=False) / "embeddings"
    fetch = download and not any(folder.glob("*/snapshots/*/onnx/model.onnx"))
    try:
        return TextEmbedding(LOCAL_MODEL, cache_dir=str(folder), threads=2, local_files_only=not fetch)
    except Exception as error:  # fastembed raises whatever its downloader or ONNX Runtime did
        raise Problem(f"The embedding model {LOCAL_MODEL} could not be loaded: {error}") from error
