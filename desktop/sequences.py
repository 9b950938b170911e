"""Even cuts of a sequence, and running a generator to its end."""

from collections.abc import Generator
from itertools import pairwise
from typing import TypeVar

_Result = TypeVar("_Result")


def even_runs(items: range, count: int) -> list[range]:
    """Cut so many runs of even length, or fewer if there are fewer items. None is empty."""
    cuts = sorted({len(items) * at // max(1, count) for at in range(count + 1)})
    return [items[start:end] for start, end in pairwise(cuts)]


def result_of(steps: Generator[object, None, _Result]) -> _Result:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: _Result = end.value
            return result
