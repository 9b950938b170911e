"""Answers the questions of a set, and keeps the answers so that a run can resume."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from desktop.agent.options import AskOptions
from desktop.agent.trace import Answer
from desktop.app.engine import Engine
from desktop.errors import ShuwenError
from desktop.evaluation.questions import Question
from desktop.language import question_language


@dataclass(frozen=True)
class _Saved:
    question: str
    options: AskOptions
    model: str
    answer: Answer


_LINES = TypeAdapter(_Saved)
_HEADER = b'{"shuwen_run": 1}'


class EvaluationRun:
    def __init__(self, engine: Engine, file: Path | None = None) -> None:
        self._engine = engine
        self._file = file
        self._saved: dict[tuple[str, AskOptions, str], Answer] = {}
        if file:
            self._load(file)

    def answer(self, question: Question, options: AskOptions) -> Answer:
        engine = self._engine
        if question.type == "table" and question.books:
            tables = tuple(engine.library.find(name).id for name in question.books)
            options = replace(options, books=tables)
        key = (question.question, options, engine.chat_name)
        if key not in self._saved:
            for _ in engine.agent().warm(question_language(question.question), options):
                pass
            self._saved[key] = engine.answer(question.question, options)
            self._append(b"\n" + _LINES.dump_json(_Saved(*key, self._saved[key])))
        return self._saved[key]

    def _load(self, file: Path) -> None:
        self._append(b"")  # A file that cannot be written is better reported before any work.
        data = file.read_bytes()
        if not data:
            self._append(_HEADER)
        elif not data.startswith(_HEADER):
            raise ShuwenError(f"{file} is not a saved run. Give another file.")
        for line in data.splitlines():
            with suppress(ValidationError):  # A kill may have cut a line short.
                saved = _LINES.validate_json(line)
                self._saved[saved.question, saved.options, saved.model] = saved.answer

    def _append(self, data: bytes) -> None:
        if self._file is None:
            return
        try:
            with self._file.open("ab") as file:
                file.write(data)
        except OSError as error:
            raise ShuwenError(f"{self._file} cannot be written: {error}") from error
