"""The file that keeps the answers of a run, so that the run can resume."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from desktop.agent.options import AskOptions
from desktop.agent.trace import Answer
from desktop.errors import ShuwenError
from desktop.evaluation.questions import Question
from desktop.evaluation.report import score
from desktop.evaluation.results import FLOWS, Results


@dataclass(frozen=True)
class _Saved:
    question: str
    options: AskOptions
    model: str
    answer: Answer


_LINES = TypeAdapter(_Saved)
_HEADER = b'{"shuwen_run": 1}'
Key = tuple[str, AskOptions, str]


class SavedRun:
    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._append(b"")  # A file that cannot be written is better reported before any work.
        data = file.read_bytes() if file else b""
        if not data:
            self._append(_HEADER)
        elif not data.startswith(_HEADER):
            raise ShuwenError("no_saved_run", file=file)
        self.answers = {(s.question, s.options, s.model): s.answer for s in _parsed(data)}

    def keep(self, key: Key, answer: Answer) -> None:
        self.answers[key] = answer
        self._append(b"\n" + _LINES.dump_json(_Saved(*key, answer)))

    def _append(self, data: bytes) -> None:
        if self._file is None:
            return
        try:
            with self._file.open("ab") as file:
                file.write(data)
        except OSError as error:
            raise ShuwenError("cannot_write", name=self._file, cause=error) from error


def saved_results(questions: Sequence[Question], file: Path) -> Results:
    """Return what the file holds for the model and the settings of its latest answer."""
    try:
        lines = list(_parsed(file.read_bytes()))
    except OSError:
        lines = []
    if not lines:
        return Results(tuple(questions))

    def conditions(saved: _Saved) -> object:
        return saved.model, replace(saved.options, flow="agent", books=None)

    alike = (saved for saved in lines if conditions(saved) == conditions(lines[-1]))
    answers = {(saved.question, saved.options.flow): saved.answer for saved in alike}
    trials = [
        score(number, flow, question, answers[question.question, flow])
        for number, question in enumerate(questions)
        for flow in FLOWS
        if (question.question, flow) in answers
    ]
    return Results(tuple(questions), lines[-1].model, lines[-1].options.budget, trials)


def _parsed(data: bytes) -> Iterator[_Saved]:
    for line in data.splitlines():
        with suppress(ValidationError):  # A kill may have cut a line short.
            yield _LINES.validate_json(line)
