"""Reads a GGUF file's header, and checks that the file is whole.

The `gguf` package's reader takes 12 s and 0.6 GB over SmolLM3's vocabulary; this takes 0.07 s.
"""

import math
import mmap
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from desktop.errors import ShuwenError

Value = str | int | float | tuple["Value", ...]

_SCALARS = {
    0: "B",
    1: "b",
    2: "H",
    3: "h",
    4: "I",
    5: "i",
    6: "f",
    7: "?",
    10: "Q",
    11: "q",
    12: "d",
}
_STRING, _ARRAY = 8, 9
_LONGEST_ARRAY_KEPT = 512
_DEFAULT_ALIGNMENT = 32

# Tensor type: (weights in a block, bytes in a block). A test compares it with the gguf package's.
BLOCKS = {
    0: (1, 4), 1: (1, 2), 2: (32, 18), 3: (32, 20), 6: (32, 22), 7: (32, 24), 8: (32, 34),
    10: (256, 84), 11: (256, 110), 12: (256, 144), 13: (256, 176), 14: (256, 210),
    16: (256, 66), 17: (256, 74), 18: (256, 98), 19: (256, 50), 20: (32, 18), 21: (256, 110),
    22: (256, 82), 23: (256, 136), 29: (256, 56), 30: (1, 2), 39: (32, 17),
}  # fmt: skip


@dataclass(frozen=True)
class GgufHeader:
    metadata: Mapping[str, Value]
    """Long arrays, such as the vocabulary, are left empty."""
    parameters: int
    length: int

    def text(self, key: str) -> str:
        value = self.metadata.get(key)
        return value if isinstance(value, str) else ""

    def number(self, key: str) -> int:
        value = self.metadata.get(key)
        return value if isinstance(value, int) else 0


def read_header(path: Path) -> GgufHeader:
    """Raises ShuwenError unless the file is a whole GGUF file."""
    incomplete = ShuwenError("gguf_damaged", name=path.name)
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise ShuwenError("not_gguf", name=path.name)
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            try:
                header = _parse(_HeaderReader(data), path.name)
            except (struct.error, KeyError, ValueError, OverflowError) as error:
                raise incomplete from error
            if header.parameters and len(data) < header.length:
                raise incomplete
    return header


class _HeaderReader:
    def __init__(self, data: mmap.mmap) -> None:
        self._data = data
        self.position = len(b"GGUF")

    def scalar(self, code: str) -> int | float:
        value: int | float = struct.unpack_from("<" + code, self._data, self.position)[0]
        self.position += struct.calcsize("<" + code)
        return value

    def integer(self, code: str) -> int:
        return int(self.scalar(code))

    def string(self) -> str:
        length = self.integer("Q")
        start, self.position = self.position, self.position + length
        if self.position > len(self._data):
            raise ValueError("a string runs past the end of the file")
        return self._data[start : self.position].decode("utf-8", "replace")

    def value(self, kind: int) -> Value:
        if kind == _STRING:
            return self.string()
        return self._array() if kind == _ARRAY else self.scalar(_SCALARS[kind])

    def _array(self) -> tuple[Value, ...]:
        kind, count = self.integer("I"), self.integer("Q")
        if kind == _ARRAY:
            raise ValueError("llama.cpp reads no nested arrays")
        if count <= _LONGEST_ARRAY_KEPT:
            return tuple(self.value(kind) for _ in range(count))
        if kind == _STRING:
            for _ in range(count):
                self.position += 8 + struct.unpack_from("<Q", self._data, self.position)[0]
        else:
            self.position += count * struct.calcsize("<" + _SCALARS[kind])
        return ()


def _parse(reader: _HeaderReader, name: str) -> GgufHeader:
    if reader.integer("I") not in (2, 3):
        raise ShuwenError("gguf_version", name=name)
    tensors, keys = reader.integer("Q"), reader.integer("Q")
    metadata = dict(_entry(reader) for _ in range(keys))
    parameters = end = 0
    for _ in range(tensors):
        weights, tensor_end = _tensor(reader)
        parameters += weights
        end = max(end, tensor_end)
    alignment = metadata.get("general.alignment", _DEFAULT_ALIGNMENT)
    if not isinstance(alignment, int) or alignment <= 0:
        raise ValueError("bad alignment")
    return GgufHeader(metadata, parameters, reader.position + -reader.position % alignment + end)


def _entry(reader: _HeaderReader) -> tuple[str, Value]:
    key = reader.string()
    if not key:
        # A download manager fills the file with zeros first; they would parse for minutes.
        raise ValueError("an empty key")
    return key, reader.value(reader.integer("I"))


def _tensor(reader: _HeaderReader) -> tuple[int, int]:
    name, dimensions = reader.string(), reader.integer("I")
    if not name or dimensions > 4:
        raise ValueError("not a tensor")
    weights = math.prod(reader.integer("Q") for _ in range(dimensions))
    kind, offset = reader.integer("I"), reader.integer("Q")
    # A type newer than the table takes at least a bit a weight.
    block, size = BLOCKS.get(kind, (8, 1))
    return weights, offset + weights // block * size
