"""Asks the bundled questions of the bundled guide, with both drivers, in a scratch library."""

from collections.abc import Callable, Generator

from desktop.agent.agent import Agent
from desktop.agent.events import final_answer
from desktop.agent.options import AskOptions
from desktop.agent.trace import Answer
from desktop.app.library.guide import guide_library
from desktop.app.library.library import Library
from desktop.app.models.engine import Engine
from desktop.app.system import locks
from desktop.errors import ShuwenError
from desktop.evaluation.model_check import CHECK_QUESTIONS, ModelCheck
from desktop.evaluation.questions import Question, read_questions
from desktop.evaluation.report import measure_answer
from desktop.inference.catalog import DRIVERS


def check_model(
    engine: Engine, cancelled: Callable[[], bool]
) -> Generator[ModelCheck | None, None, None]:
    """The state at the start and after each answer, and None where one was interrupted."""
    spec, everything = engine.chat_model().spec, read_questions(CHECK_QUESTIONS)
    questions = [q for q in everything if not spec.languages or q.lang in spec.languages]
    if not questions:
        raise ShuwenError("knows_neither_language", name=spec.name)
    skipped = tuple(sorted({q.lang for q in everything if q not in questions}))
    state = ModelCheck(spec.name, len(questions) * len(DRIVERS), skipped)
    yield state
    with guide_library() as folder, Library(folder) as library:
        agent = engine.agent_for(library)
        for driver in DRIVERS:
            for question in questions:
                options = AskOptions(driver=driver, books=(library.find(question.books[0]).id,))
                while not (answer := _ask(engine, agent, question, options, cancelled)):
                    yield None
                state = state.counting(driver, measure_answer(question, answer))
                yield state


def _ask(
    engine: Engine,
    agent: Agent,
    question: Question,
    options: AskOptions,
    cancelled: Callable[[], bool],
) -> Answer | None:
    with locks.answering(engine.library.folder):
        if any(cancelled() for _ in agent.warm(question.lang, options)):
            return None
        answer = final_answer(agent.ask(question.question, options, (), cancelled))
    return None if answer.status == "stopped" else answer
