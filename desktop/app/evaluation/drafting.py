"""Drafts questions about a book, from passages taken at random."""

import random
from collections.abc import Callable, Generator
from contextlib import suppress

from desktop.app.evaluation.question_sets import Drafted, OwnQuestions
from desktop.app.models.engine import Engine
from desktop.app.system import locks
from desktop.errors import Cancelled
from desktop.evaluation.drafting import draft, quotable
from desktop.evaluation.scoring import is_found

_TRIES_EACH = 4


def draft_questions(
    engine: Engine, book_id: int, count: int, cancelled: Callable[[], bool]
) -> Generator[Drafted | None, None, None]:
    """Yield a draft for each passage tried, and None where the model was interrupted."""
    library = engine.library
    (book,) = library.searchable([book_id])
    model = engine.reader_of(book)
    own = OwnQuestions(library)
    asked = {question.question for question in own.all()}
    taken = [point for question in own.all() for point in question.points]
    ids = library.content.passage_ids(book_id)
    tried = kept = 0
    for id_ in random.sample(ids, len(ids)):
        if kept == count or tried == _TRIES_EACH * count:
            return
        passage = library.content.passages([id_]).get(id_)
        if not (passage and quotable(passage)) or any(is_found(p, [passage.text]) for p in taken):
            continue
        while True:
            with suppress(Cancelled), locks.answering(library.folder):
                question = draft(model, passage, cancelled)
                break
            yield None
        if question and question.question in asked:
            question = None
        asked |= {question.question} if question else set()
        tried, kept = tried + 1, kept + bool(question)
        yield Drafted(question and own.add(question), kept, tried)
