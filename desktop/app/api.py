"""The public Python API. What docs/api.md says of it may be added to, but never changed."""

import os
import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Self, get_args

from desktop.agent.events import Draft, Event, Finished, RoundUpdated
from desktop.agent.options import AskOptions
from desktop.agent.trace import Answer, Citation
from desktop.app.library.importer import Importer
from desktop.app.library.intake import Added
from desktop.app.library.library import Library
from desktop.app.library.vectorizer import Vectorizer
from desktop.app.models.engine import Engine
from desktop.app.reading.hits import Hit, hits_of
from desktop.errors import ShuwenError
from desktop.index.records import Book
from desktop.index.results import Mode

__all__ = [
    "Added", "Answer", "Book", "Citation", "Draft", "Finished", "Hit", "RoundUpdated", "Shuwen",
    "ShuwenError",
]  # fmt: skip

PathName = str | os.PathLike[str]
BookName = int | str
"""An id, a file name, a title, or a part of only one title."""
Scope = BookName | Iterable[BookName] | None


class Shuwen:
    """A library with the user's models and settings. A model is loaded when first needed."""

    def __init__(self, library: PathName | None = None) -> None:
        """Open a library, and create it if it is absent. By default it is the user's own."""
        self._library = Library(None if library is None else Path(library))
        self._engine = Engine(self._library)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.close()
        self._library.close()

    def add(self, *paths: PathName, keyword_only: bool = False) -> list[Added]:
        """Add files and folders, and return when they are indexed. A bad file raises nothing."""
        outcomes = list(self._library.add(map(Path, paths)))
        with _script_hidden():
            Importer(self._library).run()
        if not keyword_only:
            Vectorizer(self._library).run(self._engine.embedder)
        errors: dict[int | None, str | None] = {book.id: book.error for book in self.books()}
        return [replace(each, error=each.error or errors.get(each.book_id)) for each in outcomes]

    def books(self) -> list[Book]:
        return self._library.books()

    def text(self, book: BookName) -> str:
        """The extracted text, in which every `start` and `end` counts."""
        return self._library.text(self._find(book))

    def remove(self, book: BookName) -> None:
        self._library.remove(self._find(book).id)

    def search(
        self, query: str, *, mode: Mode = "hybrid", top: int = 5, books: Scope = None
    ) -> list[Hit]:
        """The best passages first. No chat model is loaded."""
        if mode not in get_args(Mode):
            raise ShuwenError(f"There is no mode {mode!r}. Use {', '.join(get_args(Mode))}.")
        if top < 1:
            raise ShuwenError(f"top must be 1 or more, and is {top}.")
        return hits_of(self._engine.search(query, mode, top, self._ids(books)))

    def ask(
        self, question: str, *, books: Scope = None, history: Sequence[Answer] = ()
    ) -> Generator[Event, None, None]:
        """The events of an answer, of which the last is `Finished`. Closing it stops the work."""
        yield from self._engine.ask(question, self._options(books), history)

    def answer(
        self, question: str, *, books: Scope = None, history: Sequence[Answer] = ()
    ) -> Answer:
        return self._engine.answer(question, self._options(books), history)

    def _options(self, books: Scope) -> AskOptions:
        return replace(self._engine.settings.ask_options, books=self._ids(books))

    def _ids(self, books: Scope) -> tuple[int, ...] | None:
        if books is None:
            return None
        names = [books] if isinstance(books, int | str) else books
        return tuple(self._find(name).id for name in names)

    def _find(self, book: BookName) -> Book:
        return self._library.find(str(book))


@contextmanager
def _script_hidden() -> Iterator[None]:
    """Keeps the process that reads books from running the caller's script again.

    multiprocessing would, to define what the script defines. That fails for a script on standard
    input, and repeats the work of one that has no `if __name__ == "__main__"`.
    """
    script = sys.modules["__main__"]
    stand_in = ModuleType("__main__")
    vars(stand_in).update(vars(script), __file__=None, __spec__=None)
    sys.modules["__main__"] = stand_in
    try:
        yield
    finally:
        sys.modules["__main__"] = script
