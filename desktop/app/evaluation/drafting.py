"""Drafts questions about a book, from passages taken at random."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress

from desktop.agent.options import searchable
from desktop.app.evaluation.question_sets import OwnQuestions
from desktop.app.models.engine import Engine
from desktop.app.system import locks
from desktop.app.window.jobs import Drafted
from desktop.errors import Cancelled, ShuwenError
from desktop.evaluation.drafting import draft, quotable
from desktop.evaluation.scoring import is_found

_TRIES_EACH = 4


def draft_questions(
    engine: Engine, book_id: int, count: int, cancelled: Callable[[], bool]
) -> Iterator[Drafted | None]:
    """One for each passage tried, and None where the model was interrupted."""
    library = engine.library
    (book,) = searchable(library.books(), [book_id])
    model = engine.chat_model()
    known = model.spec.languages
    if book.language in ("zh", "ja") and known and "zh" not in known:
        raise ShuwenError(f"{model.spec.name} cannot read the language of this book.")
    own = OwnQuestions(library).all()
    asked = {question.question for question in own}
    taken = [point for question in own for point in question.points]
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
        yield Drafted(question, kept, tried)
