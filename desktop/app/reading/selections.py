"""Checks what a reader asks about a span of a book."""

from dataclasses import replace

from desktop.agent.options import LONGEST_SELECTION, Selection, checked_question
from desktop.app.library.library import Library, with_text
from desktop.app.system.settings import Settings
from desktop.errors import ShuwenError
from desktop.index.store.limit import Limit
from desktop.language import cjk_count, question_language, weight

_LONGEST_LANGUAGE = 40


def checked_selection(library: Library, selection: Selection, limit: Limit | None) -> Selection:
    """It is cut at the reading limit, and gets its language."""
    book, start, end = with_text(library.find(selection.book)), selection.start, selection.end
    length = library.content.length(book.id)
    if not 0 <= start < end <= length:
        raise ShuwenError(
            "selection_outside", start=start, end=end, title=book.title, length=length
        )
    if limit and (end := min(end, limit.end)) <= start:
        raise ShuwenError("selection_unread")
    words = library.content.text(book.id, start, min(end, start + LONGEST_SELECTION + 1))
    if not words.strip():
        raise ShuwenError("selection_empty")
    if weight(words) > LONGEST_SELECTION:
        raise ShuwenError(
            "selection_too_long", letters=LONGEST_SELECTION, characters=LONGEST_SELECTION // 3
        )
    prompt = selection.prompt and checked_question(selection.prompt)
    target = " ".join(selection.translate.split())[:_LONGEST_LANGUAGE]
    if target.casefold().partition("-")[0] in ("zh", "chinese") or cjk_count(target):
        target, language = target if cjk_count(target) else "zh", "zh"
    elif target or prompt:
        language = "en" if target else question_language(prompt)
    else:
        wanted = (selection.language, Settings.load().language, book.language, "en")
        language = next(each for each in wanted if each in ("en", "zh"))
    return replace(selection, end=end, translate=target, prompt=prompt, language=language)
