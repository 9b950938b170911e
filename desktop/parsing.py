"""JSON from outside: a file that the user may have edited, a server or a model."""

import json
from typing import Any

_DEEPEST = 32


def parse_json(text: str | bytes) -> Any:
    """Raises ValueError, also for nesting that later code would recurse too deeply into."""
    try:
        return shallow(json.loads(text))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def shallow(value: Any) -> Any:
    level = [value]
    for _ in range(_DEEPEST):
        inner = (
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        )
        if not (level := [item for items in inner for item in items]):
            return value
    raise ValueError("it is nested too deeply")
