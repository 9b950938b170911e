"""Long work for the chat model, done step by step. The window makes these, and the model worker
runs them, so each imports what it needs only when it runs."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from desktop.app.library.library import Library

if TYPE_CHECKING:
    from desktop.app.models.engine import Engine
    from desktop.evaluation.model_check import ModelCheck
    from desktop.evaluation.questions import Question

MOST_DRAFTS = 100


class Job:
    def steps(
        self, engine: "Engine", cancelled: Callable[[], bool]
    ) -> Generator[object, None, None]:
        """A step that `cancelled` interrupts yields None, and is done again if the job goes on."""
        raise NotImplementedError

    def keep(self, library: Library, step: object) -> None:
        """Store a step, in the process that ordered the job."""


@dataclass(frozen=True)
class Evaluate(Job):
    file: Path | None
    """None for the library's own questions."""

    def steps(
        self, engine: "Engine", cancelled: Callable[[], bool]
    ) -> Generator[object, None, None]:
        from desktop.agent.options import searchable
        from desktop.app.evaluation.question_sets import questions_of, run_file
        from desktop.app.evaluation.runs import compare_flows

        library = engine.library
        searchable(library.books(), None)
        questions = questions_of(library, self.file)
        yield from compare_flows(engine, questions, run_file(library, self.file), cancelled)


class Check(Job):
    def steps(
        self, engine: "Engine", cancelled: Callable[[], bool]
    ) -> Generator["ModelCheck | None", None, None]:
        from desktop.app.evaluation.checking import check_model

        yield from check_model(engine, cancelled)


@dataclass(frozen=True)
class Drafted:
    question: "Question | None"
    """None if the draft failed its checks."""
    kept: int
    tried: int


@dataclass(frozen=True)
class Draft(Job):
    book_id: int
    count: int

    def steps(
        self, engine: "Engine", cancelled: Callable[[], bool]
    ) -> Generator[Drafted | None, None, None]:
        from desktop.app.evaluation.drafting import draft_questions

        yield from draft_questions(engine, self.book_id, self.count, cancelled)

    def keep(self, library: Library, step: object) -> None:
        from desktop.app.evaluation.question_sets import OwnQuestions

        if isinstance(step, Drafted) and step.question:
            OwnQuestions(library).add(step.question)
