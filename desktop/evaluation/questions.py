"""Question sets: one JSON object a line."""

from dataclasses import dataclass
from pathlib import Path

from desktop.agent.options import checked_question
from desktop.errors import ShuwenError


@dataclass(frozen=True)
class Point:
    """One piece of the evidence that a question needs."""

    quotes: tuple[str, ...] = ()
    passages: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Question:
    question: str
    id: str | int = ""
    type: str = "single"
    lang: str = ""
    answers: tuple[str, ...] = ()
    points: tuple[Point, ...] = ()
    books: tuple[str, ...] = ()
    accepted: bool = True
    """False for a draft, which no run counts."""
    origin: str = ""
    """ "chat" for one that the user saved, "model-labelled" for one that a model wrote."""


def read_questions(path: Path) -> list[Question]:
    """Those that count. It is an error if there are none."""
    questions = [question for _, question in read_lines(path)]
    if not questions:
        raise ShuwenError(f"{path} holds no question.")
    if not any(question.accepted for question in questions):
        raise ShuwenError("The set holds only drafts. Accept some first.")
    return [question for question in questions if question.accepted]


def read_lines(path: Path) -> list[tuple[str, Question]]:
    """Each line that is not blank, with its question."""
    from pydantic import TypeAdapter, ValidationError  # Too slow for the window's own thread.

    adapter = TypeAdapter(Question)
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise ShuwenError(f"{path} cannot be read as UTF-8 text: {error}") from error
    read = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            read.append((line, question := adapter.validate_json(line)))
            checked_question(question.question)
        except ShuwenError as error:
            raise ShuwenError(f"{path}, line {number}: {error}") from error
        except ValidationError as error:
            fault = error.errors()[0]
            field = ".".join(map(str, fault["loc"]))
            raise ShuwenError(f"{path}, line {number}: {field} {fault['msg']}") from error
    return read
