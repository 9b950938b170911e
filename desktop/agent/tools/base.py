"""Makes a tool of a typed function: its schema and its argument check come from its signature."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from pydantic import ConfigDict, ValidationError, create_model

from desktop.agent.events import Work
from desktop.agent.evidence.ledger import Ledger
from desktop.agent.trace import Coverage, Evidence
from desktop.errors import ShuwenError
from desktop.index.records import Book, Passage
from desktop.index.results import Stage
from desktop.index.search.searcher import Searcher

Form = Literal["fact", "account", "list"]
"""The kind of answer that a result is for. A small model has a prompt for each."""


class ToolMistake(Exception):
    """The model called a tool wrongly. The message goes back to it."""


@dataclass(frozen=True)
class Delivery:
    """How a driver takes a result."""

    allowance: int
    """The weight of text in it."""
    fresh: bool = False
    """It is read in a context of its own, which has not seen the earlier evidence."""
    question: str = ""
    """A search also brings the hits for this."""
    draft: str = ""
    """An answer that the model was not sure of. A search has it beside the query."""
    gists: bool = True
    """What a study noted of a passage may stand in for it."""
    ample: int = 0
    """The weight that a result for a whole book may have, if that is more."""


class ScanReader(Protocol):
    """The model that reads for a scan."""

    @property
    def identity(self) -> str:
        """Whatever its verdicts depend on, besides the criterion and the passages."""

    def pick(self, criterion: str, passages: Sequence[Passage]) -> Work[list[Passage] | None]:
        """Return None if the model refused, or was cut off."""

    def report(self, read: int, total: int, kept: int) -> Work[None]: ...


@dataclass(frozen=True)
class Context:
    """What a tool gets from the program, never from the model."""

    searcher: Searcher
    ledger: Ledger
    scope: Sequence[int] | None
    """The books to search, which the model can read."""
    books: Callable[[], list[Book]]
    """All the books of the question."""
    call: int
    delivery: Delivery
    reader: ScanReader | None
    scan_seconds: float

    @property
    def allowance(self) -> int:
        return self.delivery.allowance

    @property
    def ample(self) -> int:
        return max(self.allowance, self.delivery.ample)

    def searchable(self, name: str = "") -> list[Book]:
        """The book with this name, or with none all that are in scope."""
        if name:
            return [self.book(name)]
        return [
            b for b in self.books() if b.revision and (self.scope is None or b.id in self.scope)
        ]

    def book(self, name: str) -> Book:
        """The book in scope with this name, which may be empty if there is only one."""
        books = self.searchable()
        if not name and len(books) == 1:
            return books[0]
        try:
            found = self.searcher.catalog.find(name)
        except ShuwenError as error:
            raise ToolMistake(str(error) if name else "Give the book's title.") from error
        if found.id not in {book.id for book in books}:
            raise ToolMistake(f'"{name}" is not among the books of this question.')
        return found


@dataclass(frozen=True)
class Found:
    evidence: tuple[Evidence, ...]
    """Whether new or seen before, the likeliest book's first."""
    stages: tuple[Stage, ...] = ()
    note: str = ""
    """For the model, after the evidence."""
    hits: tuple[Passage, ...] = ()
    """Of a search, the matches that are in the evidence, the best first."""
    next_start: int | None = None
    """Where the text goes on, after a page of it."""
    coverage: Coverage | None = None
    form: Form = "fact"


class Tool:
    def __init__(self, function: Callable[..., Found | Work[Found]]) -> None:
        """A function that takes long yields events as it goes."""
        self.name = function.__name__
        self._function = function
        fields: dict[str, Any] = {
            name: (p.annotation, ... if p.default is p.empty else p.default)
            for name, p in list(inspect.signature(function).parameters.items())[1:]
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)
        self._arguments = create_model(self.name, __config__=config, **fields)
        schema = self._arguments.model_json_schema()
        self.properties = {name: _brief(field) for name, field in schema["properties"].items()}
        self.required: list[str] = schema.get("required", [])

    @property
    def schema(self) -> dict[str, object]:
        parameters = {"type": "object", "properties": self.properties, "required": self.required}
        description = inspect.getdoc(self._function)
        return {
            "type": "function",
            "function": {"name": self.name, "description": description, "parameters": parameters},
        }

    def checked(self, arguments: Mapping[str, object]) -> dict[str, Any]:
        """The arguments with their defaults. A null or empty one counts as left out."""
        given = {name: value for name, value in arguments.items() if value not in (None, "")}
        try:
            checked = dict(self._arguments.model_validate(given))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise ToolMistake("; ".join(faults)) from error
        return checked

    def run(self, context: Context, arguments: Mapping[str, object]) -> Work[Found]:
        found = self._function(context, **arguments)
        return found if isinstance(found, Found) else (yield from found)


def _brief(field: dict[str, Any]) -> dict[str, Any]:
    """Every key costs prompt tokens."""
    field = field | field.get("anyOf", [{}])[0]
    return {key: field[key] for key in ("type", "items", "enum", "description") if key in field}
