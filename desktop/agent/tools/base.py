"""Makes a tool of a typed function: its schema and its argument check come from its signature."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ConfigDict, ValidationError, create_model

from desktop.agent.evidence import Ledger
from desktop.agent.trace import Evidence
from desktop.index.results import Stage
from desktop.index.search import Searcher


class ToolMistake(Exception):
    """The model called a tool wrongly. The message goes back to it."""


@dataclass(frozen=True)
class Context:
    """What a tool gets from the program, never from the model."""

    searcher: Searcher
    ledger: Ledger
    scope: Sequence[int] | None
    call: int
    allowance: int
    """The weight of text that the result may have."""


@dataclass(frozen=True)
class Found:
    evidence: tuple[Evidence, ...]
    """Best first, whether new or seen before."""
    stages: tuple[Stage, ...] = ()


class Tool:
    def __init__(self, function: Callable[..., Found]) -> None:
        self.name = function.__name__
        self._function = function
        fields: dict[str, Any] = {
            name: (p.annotation, ... if p.default is p.empty else p.default)
            for name, p in list(inspect.signature(function).parameters.items())[1:]
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)
        self._arguments = create_model(self.name, __config__=config, **fields)

    @property
    def schema(self) -> dict[str, object]:
        schema = self._arguments.model_json_schema()
        # Every key costs prompt tokens.
        properties = {
            name: {key: field[key] for key in ("type", "enum", "description") if key in field}
            for name, field in schema["properties"].items()
        }
        parameters = {"type": "object", "properties": properties, "required": schema["required"]}
        description = inspect.getdoc(self._function)
        return {
            "type": "function",
            "function": {"name": self.name, "description": description, "parameters": parameters},
        }

    def checked(self, arguments: Mapping[str, object]) -> dict[str, Any]:
        """The arguments with their defaults. A null or empty one counts as left out."""
        given = {name: value for name, value in arguments.items() if value not in (None, "")}
        try:
            checked: dict[str, Any] = self._arguments.model_validate(given).model_dump()
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise ToolMistake("; ".join(faults)) from error
        return checked

    def run(self, context: Context, arguments: Mapping[str, object]) -> Found:
        return self._function(context, **arguments)
