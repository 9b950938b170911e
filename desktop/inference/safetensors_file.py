"""Finds the tensors in a safetensors file.

The `safetensors` package needs torch to read bfloat16, and numpy even to open a file.
"""

from dataclasses import dataclass
from pathlib import Path

from desktop.errors import ShuwenError
from desktop.parsing import parse_json

_LONGEST_HEADER = 100_000_000


@dataclass(frozen=True)
class StoredTensor:
    file: Path
    name: str
    dtype: str
    shape: tuple[int, ...]
    start: int
    end: int


def list_tensors(path: Path) -> list[StoredTensor]:
    """Raises ShuwenError unless the file holds all that its header lists."""
    damaged = ShuwenError("weights_damaged", name=path.name, folder=path.parent.name)
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = file.read(min(length, _LONGEST_HEADER))
    try:
        tensors = [
            StoredTensor(
                path,
                name,
                entry["dtype"],
                tuple(entry["shape"]),
                start=8 + length + entry["data_offsets"][0],
                end=8 + length + entry["data_offsets"][1],
            )
            for name, entry in parse_json(header).items()
            if name != "__metadata__"
        ]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise damaged from error
    if not tensors or max(tensor.end for tensor in tensors) > path.stat().st_size:
        raise damaged
    return tensors
