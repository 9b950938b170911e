"""Saved states of the fixed prompt prefixes.

They are files, so they cost no memory and outlive the process. They hold only Shuwen's own
prompts, never a question or a book's text.
"""

import ctypes
import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import llama_cpp

_MOST_BYTES = 1 << 30


class PrefixFiles:
    def __init__(self, folder: Path, context: Any, identity: str) -> None:
        """`identity` names whatever a state depends on besides its tokens."""
        self._folder = folder
        self._context = context
        self._identity = identity

    def has(self, tokens: Sequence[int]) -> bool:
        return self._path(tokens).is_file()

    def load(self, tokens: Sequence[int]) -> bool:
        path = self._path(tokens)
        if not path.is_file():
            return False
        found = (llama_cpp.llama_token * len(tokens))()
        count = ctypes.c_size_t()
        loaded = llama_cpp.llama_state_seq_load_file(
            self._context, str(path).encode(), 0, found, len(tokens), ctypes.byref(count)
        ) and list(found) == list(tokens)
        with suppress(OSError):
            if loaded:
                path.touch()
            else:
                path.unlink()
        return bool(loaded)

    def save(self, tokens: Sequence[int]) -> None:
        """Save the context, which holds just these tokens. A full disk only costs time."""
        path = self._path(tokens)
        partial = path.with_suffix(f".{os.getpid()}.partial")
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            array = (llama_cpp.llama_token * len(tokens))(*tokens)
            if llama_cpp.llama_state_seq_save_file(
                self._context, str(partial).encode(), 0, array, len(tokens)
            ):
                partial.replace(path)
            partial.unlink(missing_ok=True)
            self._prune()

    def _prune(self) -> None:
        total = 0
        for path in sorted(self._folder.iterdir(), key=lambda path: -path.stat().st_mtime):
            total += path.stat().st_size
            if total > _MOST_BYTES:
                path.unlink()

    def _path(self, tokens: Sequence[int]) -> Path:
        key = hashlib.sha256(f"{self._identity} {list(tokens)}".encode()).hexdigest()[:24]
        return self._folder / f"{key}.state"
