"""Question after question through the window's real workers, while books come and go."""

import queue
import random
from collections import Counter
from contextlib import closing

from desktop.app import Shuwen
from desktop.app.models.engine import Engine
from desktop.app.system import machine
from desktop.app.workers.model_worker import Asked
from desktop.app.workers.notices import AnswerEnded, BooksChanged, Problem
from desktop.app.workers.service import Backend, Service
from tests.fakes import EchoingModel, HashEmbedder

_BATCH = 5
_QUESTIONS_PER_REMOVAL = 10


def engine(library):
    """Hybrid search, with LanceDB."""
    machine.on_battery = lambda: False
    made, embedder = Engine(library), HashEmbedder()
    made.embedder, made._chat = lambda: embedder, lambda: EchoingModel(pause=0)
    return made


class Soak:
    def __init__(self, folder):
        self._folder = folder
        self._notices = queue.SimpleQueue()
        self._random = random.Random(0)
        self._written = 0
        self._books = ()
        self._removed = set()
        self.tally = Counter()

    def run(self, questions):
        """Yields after each answer. Fails if one cites a book whose removal came before it."""
        with (
            Shuwen(self._folder / "library") as shuwen,
            closing(Service(shuwen, self._notices.put, Backend(engine))) as service,
        ):
            service.start()
            service.add(self._write(2 * _BATCH))
            for number in range(questions):
                if number % (_BATCH * _QUESTIONS_PER_REMOVAL) == 0:
                    self._wait_for_vectors()
                    service.add(self._write(_BATCH))
                self._ask(service, removing=number % _QUESTIONS_PER_REMOVAL == 0)
                yield number + 1

    def _ask(self, service, removing):
        """About any book, removed or not. A removal races with the answer about its book."""
        ready = (b.id for b in self._books if b.revision and b.id not in self._removed)
        book = min(ready) if removing else self._random.randint(1, self._written)
        service.ask(Asked(f"Who steered the ship Tern{book}?"))
        while not isinstance(notice := self._next(), AnswerEnded):
            if removing and "steered by" in str(getattr(notice, "event", "")):
                service.write(lambda library: library.remove(book), lambda _: None)
                removing = False
        if notice.answer is None:
            assert "removed meanwhile" in notice.error
        else:
            assert notice.answer.citations
            assert not self._removed & {citation.book_id for citation in notice.answer.citations}
        self.tally["answered" if notice.answer else "withdrawn"] += 1

    def _wait_for_vectors(self):
        while len(self._books) + len(self._removed) < self._written or any(
            book.status != "ready" for book in self._books
        ):
            self._next()

    def _next(self):
        notice = self._notices.get()
        assert not isinstance(notice, Problem), notice
        if isinstance(notice, BooksChanged):
            self._books, self._removed = notice.books, {book.id for book in notice.removed}
            self.tally["removed"], self.tally["added"] = len(self._removed), self._written
        return notice

    def _write(self, count):
        files = []
        for _ in range(count):
            number = self._written = self._written + 1
            days = (
                f"## Day {day}\n\nThe wind was fair, at {number}{day} knots." for day in range(40)
            )
            crew = f"## Crew\n\nThe ship Tern{number} was steered by Pilot{number}."
            files.append(self._folder / f"log{number}.md")
            files[-1].write_text("\n\n".join([crew, *days]), "utf-8")
        return files
