"""What runs in the window's worker processes, and the messages that pass to and from them."""

import logging
import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from desktop.agent.options import AskOptions
from desktop.agent.trace import Answer
from desktop.app.library import Library
from desktop.app.models import model_store
from desktop.app.processes import Pipe, lower_priority
from desktop.errors import ShuwenError
from desktop.inference.catalog import ROLES

if TYPE_CHECKING:
    from desktop.app.engine import Engine

_log = logging.getLogger(__name__)

EngineLoader = Callable[[Library], "Engine"]
"""Runs in the answering worker, so it must be a module's own function."""


@dataclass(frozen=True)
class Question:
    ticket: int
    text: str
    options: AskOptions
    history: tuple[Answer, ...]


@dataclass(frozen=True)
class Stop:
    ticket: int


@dataclass(frozen=True)
class Failure:
    message: str


def load_engine(library: Library) -> "Engine":
    from desktop.app.engine import Engine

    return Engine(library)


def answer_questions(pipe: Pipe, folder: Path, load: EngineLoader) -> None:
    """Sends (ticket, event) for each question, and warms the model while there is none."""
    questions: queue.Queue[Question] = queue.Queue()
    stopped: set[int] = set()

    def listen() -> None:
        while True:
            try:
                message = pipe.recv()
            except (EOFError, OSError):
                return
            if isinstance(message, Stop):
                stopped.add(message.ticket)
            else:
                questions.put(message)

    threading.Thread(target=listen, daemon=True).start()
    engine = load(Library(folder))
    warming = _warm(engine)
    while True:
        while questions.empty() and next(warming, False):
            pass
        _answer(pipe, engine, questions.get(), stopped)


def _answer(pipe: Pipe, engine: "Engine", question: Question, stopped: set[int]) -> None:
    def cancelled() -> bool:
        return question.ticket in stopped

    with _reported(lambda failure: pipe.send((question.ticket, failure))):
        for event in engine.ask(question.text, question.options, question.history, cancelled):
            pipe.send((question.ticket, event))


def _warm(engine: "Engine") -> Iterator[bool]:
    # A failure is left to the first question, which meets it again and can show it.
    with _reported(lambda _failure: None):
        chinese = [book.language == "zh" for book in engine.library.books()]
        for language in sorted({"zh" if is_chinese else "en" for is_chinese in chinese}):
            for _ in engine.agent.warm(language, engine.settings.ask_options):
                yield True


def index_books(pipe: Pipe, folder: Path, unlock: tuple[int, str] | None = None) -> None:
    """Sends None after each change, and ends when nothing is pending, which frees its memory."""
    from desktop.app.indexer import Indexer

    lower_priority()
    with _reported(pipe.send), Library(folder) as library:
        indexer = Indexer(library, model_store(), on_change=lambda: pipe.send(None))
        if unlock:
            indexer.unlock(*unlock)
        else:
            indexer.run()


def fetch_models(pipe: Pipe) -> None:
    """Sends Progress, and as text why a model could not be had."""
    store = model_store()
    # The small ones first: search gets better while the chat model is still on its way.
    for role in sorted(ROLES, key=lambda role: role == "chat"):
        with _reported(pipe.send):
            store.get_best(role, pipe.send, lambda: False, pipe.send)


@contextmanager
def _reported(send: Callable[[Failure], None]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        send(failure(error))


def failure(error: BaseException) -> Failure:
    if isinstance(error, ShuwenError):
        return Failure(str(error))
    _log.error("Unexpected error", exc_info=error)
    return Failure(f"Shuwen met an unexpected error: {type(error).__name__}: {error}")
