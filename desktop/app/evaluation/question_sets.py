"""The library's own question set, and the saved runs of any set. Both are files in the library."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from desktop.agent.options import checked_question
from desktop.app.library.library import EVALUATION_FOLDER, Library
from desktop.app.reading import export
from desktop.errors import ShuwenError
from desktop.evaluation.questions import Point, Question, read_lines, read_questions
from desktop.evaluation.results import Results
from desktop.index.sentences import sentences
from desktop.language import question_language, weight

_SHORTEST_QUOTE = 24
"""In weight. A shorter sentence could be found anywhere."""


class OwnQuestions:
    """The user may edit the file too, so a change leaves the other lines as they are."""

    def __init__(self, library: Library) -> None:
        self.file = library.folder / EVALUATION_FOLDER / "questions.jsonl"

    def all(self) -> list[Question]:
        return [question for _, question in self._lines()]

    def accepted(self) -> list[Question]:
        if not self._lines():
            raise ShuwenError("This library has no questions yet. Save or draft some first.")
        return read_questions(self.file)

    def add(self, question: Question) -> Question:
        """It takes the place of one with the same words, unless it is a draft."""
        with self._changing() as lines:
            same = [old for _, old in lines if old.question == question.question]
            if same and not question.accepted:
                return same[0]
            last = max((q.id for _, q in lines if isinstance(q.id, int)), default=0)
            question = replace(question, id=same[0].id if same else last + 1)
            lines[:] = [*(line for line in lines if line[1] not in same), _line(question)]
        return question

    def change(self, old: Question, new: Question | None) -> None:
        """None removes it."""
        with self._changing() as lines:
            at = next((n for n, (_, question) in enumerate(lines) if question == old), None)
            if at is None:
                raise ShuwenError("This question is no longer in the set.")
            lines[at : at + 1] = [_line(new)] if new else []

    def find(self, id_: str) -> Question:
        for question in self.all():
            if str(question.id) == id_:
                return question
        raise ShuwenError(f"There is no question {id_}. See `shuwen questions list`.")

    def _lines(self) -> list[tuple[str, Question]]:
        return read_lines(self.file) if self.file.exists() else []

    @contextmanager
    def _changing(self) -> Iterator[list[tuple[str, Question]]]:
        from filelock import FileLock

        with _writing(self.file), FileLock(self.file.with_suffix(".lock")):
            lines = self._lines()
            yield lines
            export.write(self.file, "".join(f"{text}\n" for text, _ in lines))


def from_chat(
    text: str, kind: str, answers: Sequence[str], passages: Sequence[tuple[str, str]]
) -> Question:
    """`passages` are the file and the quote of each that the user confirmed."""
    text = checked_question(text)
    if kind == "unanswerable":
        answers, passages = (), ()
    return Question(
        text,
        type=kind,
        lang=question_language(text),
        answers=tuple(answers),
        points=tuple(_point(quote) for _, quote in passages),
        books=tuple(dict.fromkeys(file for file, _ in passages)),
        origin="chat",
    )


def questions_of(library: Library, file: Path | None) -> list[Question]:
    return read_questions(file) if file else OwnQuestions(library).accepted()


def run_file(library: Library, file: Path | None) -> Path:
    name = hashlib.sha256(os.fsencode(file)).hexdigest()[:12] if file else "own"
    with _writing(path := library.folder / EVALUATION_FOLDER / f"run-{name}.jsonl"):
        return path


def last_results(library: Library, file: Path | None) -> Results:
    from desktop.app.evaluation.runs import saved_results

    own = OwnQuestions(library)
    questions = read_questions(file) if file else [q for q in own.all() if q.accepted]
    return saved_results(questions, run_file(library, file)) if questions else Results()


def forget_run(library: Library, file: Path | None) -> None:
    with _writing(path := run_file(library, file)):
        path.unlink(missing_ok=True)


def _point(quote: str) -> Point:
    """The model is shown single sentences of a passage, so any one of them finds the point."""
    parts = (quote[start:end] for start, end in sentences(quote))
    return Point(tuple(part for part in parts if weight(part) >= _SHORTEST_QUOTE) or (quote,))


def _line(question: Question) -> tuple[str, Question]:
    return json.dumps(asdict(question), ensure_ascii=False), question


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(exist_ok=True)
        yield
    except OSError as error:
        raise ShuwenError(f"{path.name} cannot be saved: {error.strerror}.") from error
