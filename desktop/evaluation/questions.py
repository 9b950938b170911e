"""Question sets: one JSON object a line."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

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


def read_questions(path: Path) -> list[Question]:
    adapter = TypeAdapter(Question)
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise ShuwenError(f"{path} cannot be read as UTF-8 text: {error}") from error
    questions = []
    for number, line in enumerate(lines, 1):
        try:
            questions += [adapter.validate_json(line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            field = ".".join(map(str, fault["loc"]))
            raise ShuwenError(f"{path}, line {number}: {field} {fault['msg']}") from error
    if not questions:
        raise ShuwenError(f"{path} holds no question.")
    return questions
