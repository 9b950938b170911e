"""Picks the next token from the logits, within a grammar where there is one."""

import ctypes
from typing import Any

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from desktop.inference.catalog import Sampling
from desktop.inference.vocabulary import Vocabulary

_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])
_SHORTLIST = 64


class Sampler:
    def __init__(
        self, vocabulary: Vocabulary, sampling: Sampling | None, grammar: str | None, seed: int
    ) -> None:
        """With no `sampling`, the likeliest token is taken."""
        self._sampling = sampling if sampling and sampling.temperature > 0 else None
        self._random = np.random.default_rng(seed)
        self._grammar: Any = None
        if grammar is not None:
            self._grammar = llama_cpp.llama_sampler_init_grammar(
                vocabulary.handle, grammar.encode(), b"root"
            )
            if not self._grammar:
                raise ValueError(f"Invalid grammar:\n{grammar}")

    def pick(self, logits: NDArray[np.float32]) -> int:
        # A grammar costs time for every token that it is asked about, and it nearly always
        # allows one of the likeliest. The whole vocabulary is checked only when it does not.
        size = min(_SHORTLIST, len(logits))
        candidates = self._allowed(np.argpartition(logits, -size)[-size:], logits)
        if not len(candidates):
            candidates = self._allowed(np.arange(len(logits)), logits)
        token = self._choose(candidates[np.argsort(-candidates["logit"], kind="stable")])
        if self._grammar:
            llama_cpp.llama_sampler_accept(self._grammar, token)
        return token

    def close(self) -> None:
        if self._grammar:
            llama_cpp.llama_sampler_free(self._grammar)
            self._grammar = None

    def _allowed(self, tokens: NDArray[np.intp], logits: NDArray[np.float32]) -> NDArray[np.void]:
        candidates = np.zeros(len(tokens), _CANDIDATE)
        candidates["id"], candidates["logit"] = tokens, logits[tokens]
        if self._grammar:
            data = candidates.ctypes.data_as(llama_cpp.llama_token_data_p)
            array: Any = ctypes.byref(
                llama_cpp.llama_token_data_array(data, len(tokens), -1, False)
            )
            llama_cpp.llama_sampler_apply(self._grammar, array)
        allowed: NDArray[np.void] = candidates[np.isfinite(candidates["logit"])]
        return allowed

    def _choose(self, ranked: NDArray[np.void]) -> int:
        if self._sampling is None:
            return int(ranked["id"][0])
        ranked = ranked[: self._sampling.top_k or None]
        logits = ranked["logit"].astype(np.float64)
        weights = np.exp((logits - logits[0]) / self._sampling.temperature)
        before = np.cumsum(weights) - weights
        weights[before > self._sampling.top_p * weights.sum()] = 0
        return int(self._random.choice(ranked["id"], p=weights / weights.sum()))
