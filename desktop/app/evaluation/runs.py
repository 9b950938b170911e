"""Answers the questions of a set, and keeps the answers so that a run can resume."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import TypeAdapter, ValidationError

from desktop.agent.events import Finished
from desktop.agent.options import AskOptions
from desktop.agent.trace import Answer
from desktop.app.system.settings import Settings
from desktop.errors import ShuwenError
from desktop.evaluation.questions import Question
from desktop.evaluation.report import score
from desktop.evaluation.results import FLOWS, Results, Trial
from desktop.language import question_language

if TYPE_CHECKING:
    from desktop.app.models.engine import Engine


@dataclass(frozen=True)
class _Saved:
    question: str
    options: AskOptions
    model: str
    answer: Answer


_LINES = TypeAdapter(_Saved)
_HEADER = b'{"shuwen_run": 1}'


class EvaluationRun:
    def __init__(self, engine: "Engine", file: Path | None = None) -> None:
        self._engine = engine
        self._file = file
        self._saved: dict[tuple[str, AskOptions, str], Answer] = {}
        if file:
            self._load(file)

    def answer(
        self, question: Question, options: AskOptions, cancelled: Callable[[], bool] = lambda: False
    ) -> Answer:
        """One that was stopped is not kept."""
        engine = self._engine
        if question.type in ("table", "summary") and question.books:
            books = tuple(engine.library.find(name).id for name in question.books)
            options = replace(options, books=books)
        key = (question.question, options, engine.chat_name)
        if key not in self._saved:
            for _ in engine.agent().warm(question_language(question.question), options):
                if cancelled():
                    return Answer(question.question, "", "stopped")
            events = engine.ask(question.question, options, (), cancelled)
            answer = [event for event in events if isinstance(event, Finished)][-1].answer
            if answer.status == "stopped":
                return answer
            self._saved[key] = answer
            self._append(b"\n" + _LINES.dump_json(_Saved(*key, answer)))
        return self._saved[key]

    def _load(self, file: Path) -> None:
        self._append(b"")  # A file that cannot be written is better reported before any work.
        data = file.read_bytes()
        if not data:
            self._append(_HEADER)
        elif not data.startswith(_HEADER):
            raise ShuwenError(f"{file} is not a saved run. Give another file.")
        for saved in _parsed(data):
            self._saved[saved.question, saved.options, saved.model] = saved.answer

    def _append(self, data: bytes) -> None:
        if self._file is None:
            return
        try:
            with self._file.open("ab") as file:
                file.write(data)
        except OSError as error:
            raise ShuwenError(f"{self._file} cannot be written: {error}") from error


def compare_flows(
    engine: "Engine", questions: Sequence[Question], file: Path, cancelled: Callable[[], bool]
) -> Iterator[Results | Trial | None]:
    """The empty results, then each answer as it is scored, and None where one was interrupted."""
    # The driver is named, so that answers saved under the other one are not taken for its own.
    options = replace(Settings.load().ask_options, driver=engine.chat_driver)
    run = EvaluationRun(engine, file)
    yield Results(tuple(questions), engine.chat_name, options.budget)
    for number, question in enumerate(questions):
        for flow in FLOWS:
            asked = replace(options, flow=flow)
            while (answer := run.answer(question, asked, cancelled)).status == "stopped":
                yield None
            yield score(number, flow, question, answer)


def saved_results(questions: Sequence[Question], file: Path) -> Results:
    """What the file holds for the model and the settings of its latest answer."""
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
