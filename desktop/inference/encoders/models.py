"""The embedder and the reranker, run by sentence-transformers."""

import hashlib
import logging
import os
import threading
from collections.abc import Sequence
from typing import Any, Protocol
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from desktop.errors import ShuwenError
from desktop.heap import release_freed_memory
from desktop.inference.store import InstalledModel

Vectors = NDArray[np.float32]

_RERANK_TOKENS = 256
_BATCH = 8
"""Texts are sorted by length, so small batches carry little padding and stay in the cache."""
_vocabularies: WeakKeyDictionary[Any, bytes] = WeakKeyDictionary()
_sharing = threading.Lock()


class Embedder(Protocol):
    """Its vectors have length 1."""

    name: str
    precision: str

    def embed_query(self, query: str) -> Vectors: ...
    def embed_passages(self, passages: Sequence[str]) -> Vectors: ...


class Reranker(Protocol):
    name: str

    def reads(self, language: str) -> bool: ...
    def score(self, query: str, passages: Sequence[str]) -> list[float]: ...


class LocalEmbedder:
    def __init__(self, model: InstalledModel, int8: bool = True) -> None:
        self.name = model.spec.name
        self._spec = model.spec
        self._lock = threading.Lock()  # The tokenizer is not thread-safe.
        self._model = _load("SentenceTransformer", model)
        _widen(self._model)
        from desktop.inference.encoders.int8 import use_int8

        converted = int8 and use_int8(self._model, self.embed_passages)
        self.precision = "int8" if converted else "float32"
        release_freed_memory()

    def embed_query(self, query: str) -> Vectors:
        vector: Vectors = self._encode([query], self._spec.query_prefix)[0]
        return vector

    def embed_passages(self, passages: Sequence[str]) -> Vectors:
        return self._encode(passages, self._spec.passage_prefix)

    def _encode(self, texts: Sequence[str], prefix: str) -> Vectors:
        with self._lock:
            vectors: Vectors = self._model.encode(
                [prefix + text for text in texts],
                batch_size=_BATCH,
                normalize_embeddings=True,
                show_progress_bar=False,
            )
        return vectors


class LocalReranker:
    def __init__(self, model: InstalledModel) -> None:
        self.name = model.spec.name
        self._languages = model.spec.languages
        self._lock = threading.Lock()
        self._model = _load("CrossEncoder", model, max_length=_RERANK_TOKENS)
        from desktop.inference.encoders.int8 import use_int8

        use_int8(self._model, self._probe)
        release_freed_memory()

    def reads(self, language: str) -> bool:
        return not self._languages or language in self._languages

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        return [float(logit) for logit in self._logits([(query, text) for text in passages])]

    def _probe(self, texts: Sequence[str]) -> Vectors:
        """Pairs that match and pairs that do not."""
        return self._logits([(texts[at - at % 2][20:60], text) for at, text in enumerate(texts)])

    def _logits(self, pairs: Sequence[tuple[str, str]]) -> Vectors:
        with self._lock:
            logits: Vectors = self._model.predict(
                pairs,
                activation_fn=lambda logit: logit,
                batch_size=_BATCH // 2,
                show_progress_bar=False,
            )
        return logits


def _widen(model: Any) -> None:
    """Turn 16-bit floats into 32. In 16, a CPU is ten times as slow.

    The table of words, which is two thirds of the model, stays in its file as it is.
    """
    words = model.transformers_model.get_input_embeddings()
    for parameter in model.parameters():
        if parameter is not words.weight:
            parameter.data = parameter.data.float()
    words.register_forward_hook(lambda _layer, _ids, vectors: vectors.float())


def _load(kind: str, model: InstalledModel, **options: object) -> Any:
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    import sentence_transformers
    import tqdm
    import transformers

    # tqdm's own lock is a system semaphore, which a killed worker would leak.
    tqdm.tqdm.set_lock(threading.RLock())
    logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        loaded = getattr(sentence_transformers, kind)(
            str(model.path), device="cpu", local_files_only=True, **options
        )
    except Exception as error:  # Damaged files raise whatever their many parsers raise.
        raise ShuwenError("encoder_not_loaded", folder=model.path, cause=error) from error
    share_vocabulary(getattr(loaded, "tokenizer", None))
    return loaded


def share_vocabulary(tokenizer: Any) -> None:
    """The multilingual embedders and reranker have the same one, which takes 0.3 GB."""
    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend is None:
        return
    digest = hashlib.sha256(backend.model.__getstate__()).digest()
    with _sharing:
        if twin := next((other for other, its in _vocabularies.items() if its == digest), None):
            backend.model = twin.backend_tokenizer.model
        _vocabularies[tokenizer] = digest
