"""The names of columns under a header of several rows."""

from collections import Counter
from collections.abc import Sequence

from desktop.formats.tables.cells import Row, kind, spelled


def paths(header: Sequence[Row]) -> list[tuple[str, ...]]:
    """Return the labels over each column. Each reaches right to the next in its row or above."""
    labels = [""] * len(header)
    found = []
    for column in zip(*header, strict=True):
        for level, label in enumerate(map(spelled, column)):
            if label and label != labels[level]:
                labels[level:] = [label] + [""] * (len(header) - level - 1)
        found.append(tuple(dict.fromkeys(filter(None, labels))))
    return found


def column_names(header: Sequence[Row]) -> list[str]:
    """With two header rows, the group is left out where a word below it is enough."""
    own = list(map(spelled, header[-1]))
    if len(header) == 1:
        return own
    counts = Counter(own)
    return [
        name if len(header) == 2 and counts[name] == 1 and kind(name) == "text" else " ".join(path)
        for name, path in zip(own, paths(header), strict=True)
    ]
