"""The small model that turns a text into a vector of its meaning. It runs on this machine."""

import logging
import os
import threading
import time
from functools import cache

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer

from agents.llm.embeddings import WORDS, embedding_model

log = logging.getLogger(__name__)
Vectors = NDArray[np.float32]

MODEL = "Xenova/all-MiniLM-L6-v2"  # the ONNX build of sentence-transformers' model; 23 MB, Apache 2.0
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
LONGEST = 200  # tokens
PATIENCE = 15  # seconds from the start of a download, after which questions stop waiting for it
_lock = threading.Lock()
_found: dict[str, str] = {}  # each file's place in the cache, once it is there


class Encoder:
    def __init__(self, tokenizer: str, weights: str) -> None:
        self._tokenizer = Tokenizer.from_file(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(LONGEST)
        options = SessionOptions()
        options.intra_op_num_threads = 1  # idle threads would spin, and cost more than they save
        options.enable_cpu_mem_arena = False
        self._session = InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def vector(self, text: str) -> Vectors:
        """Of unit length. Texts go in one at a time, since a quantised model's result depends on its batch."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, given)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)


def encoder(patience: float = PATIENCE) -> Encoder | None:
    """None where it is turned off, or is not here and cannot be fetched in time."""
    if embedding_model() == WORDS:
        return None
    if not is_fetched():
        with _lock:
            download, began = _download()
        download.join(max(0, began + patience - time.monotonic()))
    with _lock:
        return _loaded(*_paths()) if is_fetched() else None


def is_fetched() -> bool:
    return len(_paths()) == len(FILES)


def _paths() -> list[str]:
    for name in FILES:
        if name not in _found and isinstance(path := try_to_load_from_cache(MODEL, name), str):
            _found[name] = path
    return [_found[name] for name in FILES if name in _found]


@cache
def _loaded(tokenizer: str, weights: str) -> Encoder | None:
    try:
        return Encoder(tokenizer, weights)
    except Exception as error:  # neither library has a class for its faults
        folder = os.path.dirname(os.path.dirname(os.path.dirname(tokenizer)))
        log.warning("Matching by words alone: %s is damaged (%s). Delete it and restart.", folder, error)
        return None


@cache
def _download() -> tuple[threading.Thread, float]:
    """Once in a process, and on a thread of its own, because a network may never answer."""
    thread = threading.Thread(target=_fetch, name="fetch-encoder", daemon=True)
    thread.start()
    return thread, time.monotonic()


def _fetch() -> None:
    log.warning("Fetching %s (23 MB) from huggingface.co, once, to match questions by meaning.", MODEL)
    try:
        for name in FILES:
            hf_hub_download(MODEL, name)
    except Exception as error:  # its own errors, the HTTP client's and the disk's
        log.warning("Matching by words alone: the model could not be fetched (%s).", type(error).__name__)
