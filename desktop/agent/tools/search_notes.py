"""The tool that searches what the user has highlighted, and what they wrote about it."""

from typing import Annotated

from pydantic import Field

from desktop.agent.markup import plain
from desktop.agent.tools.base import Context, Found, tool
from desktop.agent.trace import Evidence
from desktop.index.results import Stage
from desktop.index.text.sentence_rank import SentenceRanker
from desktop.index.work.notes import Marked, NoteStore
from desktop.language import question_language, weight
from desktop.phrases import Phrase, translated
from desktop.timing import Stopwatch

_OPENING = 40


@tool(order=8, is_useful=lambda db, books: NoteStore(db).has_highlights(books))
def search_notes(
    context: Context, query: Annotated[str, Field(max_length=2000)] = "", book: str | int = ""
) -> Found:
    """Search what the user has highlighted or noted."""
    watch, books = Stopwatch(), context.searchable(book)
    notes = NoteStore(context.searcher.db).highlights(each.id for each in books)
    scores = SentenceRanker([f"{note.quote}\n{note.text}" for note in notes]).scores(query)
    matching = [notes[at] for at in sorted(range(len(notes)), key=lambda at: -scores[at])]
    matching = matching[: sum(score > 0 for score in scores)]
    # The user may have put it in other words, which the model can tell and BM25 cannot.
    offered = matching or notes
    most, left = context.allowance // 3, context.allowance
    passages: list[Evidence] = []
    shown: list[Marked] = []
    for note in offered:
        quote = _within(note.quote, most)
        left -= weight(quote) + weight(_line(note, most))
        if left < 0 and shown:
            break
        if passage := context.searcher.content.passage_at(note.book_id or 0, note.start):
            span = note.start, note.start + len(quote)
            passages += context.ledger.cover_span(passage, span, context.call)
            shown.append(note)
    stages = (Stage("notes", len(offered), watch.ms),)
    if not shown:
        return Found((), stages)
    # As a result of its own, the user's words are cited apart from the book's.
    language = question_language(" ".join([query, *(note.text or note.quote for note in shown)]))
    heading = Phrase("highlights_shown", shown=len(shown), all=len(notes))
    lines = [translated(heading, language), *(_line(note, most, language) for note in shown)]
    only = next((each for each in books if {each.id} == {n.book_id for n in shown}), None)
    name = translated(Phrase("your_notes"), language)
    result = context.ledger.add_result(only, name, "\n".join(filter(None, lines)), context.call)
    return Found((result, *dict.fromkeys(passages)), stages, form="account")


def _line(note: Marked, most: int, language: str = "en") -> str:
    """A note is put on one line with no marks, so that it cannot pass for a passage or a turn."""
    if not note.text.strip():
        return ""
    beside, text = plain(_cut(note.quote, _OPENING)), plain(_cut(note.text, most))
    return translated(Phrase("user_wrote", beside=beside, text=text), language)


def _within(text: str, room: int) -> str:
    return text if weight(text) <= room else text[: len(text) * room // weight(text)]


def _cut(text: str, room: int) -> str:
    return _within(text, room) + ("…" if weight(text) > room else "")
