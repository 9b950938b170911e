"""Measures questions, and averages the measures by question type."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from desktop.agent.trace import Answer
from desktop.evaluation.questions import Question
from desktop.evaluation.scoring import is_right, points_found, within
from desktop.index.results import SearchResult

HITS = 60
"""Enough hits to hold 12,000 characters."""


@dataclass(frozen=True)
class Measure:
    name: str
    amount: float
    out_of: float = 1
    is_share: bool = True


@dataclass(frozen=True)
class Outcome:
    question: Question
    measures: tuple[Measure, ...]


def measure_search(question: Question, result: SearchResult) -> Outcome:
    texts = [hit.passage.text for hit in result.hits]
    measures = []
    if points := len(question.points):
        measures += [Measure(f"R@{k}", points_found(question, texts[:k]) / points) for k in (1, 5)]
        measures += [
            Measure(f"within {limit}", points_found(question, within(texts, limit)), points)
            for limit in (3000, 12000)
        ]
    measures += [Measure("weak", result.weak), Measure("ms", result.ms, is_share=False)]
    return Outcome(question, tuple(measures))


def measure_answer(question: Question, answer: Answer) -> Outcome:
    usage = answer.usage
    measures = []
    if question.answers or question.type == "unanswerable":
        measures.append(Measure("right", is_right(question, answer)))
    if points := len(question.points):
        found = points_found(question, [item.text for item in answer.evidence])
        measures += [Measure("complete", found == points), Measure("points", found, points)]
    measures.append(Measure("refused", answer.status == "not_found"))
    costs = {
        "calls": usage.calls,
        "read": usage.prompt_tokens - usage.cached_tokens,
        "written": usage.output_tokens,
        "seconds": usage.ms / 1000,
    }
    measures += [Measure(name, amount, is_share=False) for name, amount in costs.items()]
    return Outcome(question, tuple(measures))


def summarise(outcomes: Iterable[Outcome]) -> dict[str, dict[str, float]]:
    """For each type and for "all": the number of questions and each mean. Shares are in percent."""
    groups: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.question.type].append(outcome)
    groups["all"] = [outcome for group in groups.values() for outcome in group]
    return {name: _means(group) for name, group in groups.items()}


def _means(outcomes: list[Outcome]) -> dict[str, float]:
    by_name: dict[str, list[Measure]] = defaultdict(list)
    for outcome in outcomes:
        for measure in outcome.measures:
            by_name[measure.name].append(measure)
    means: dict[str, float] = {"questions": len(outcomes)}
    for name, own in by_name.items():
        mean = sum(m.amount for m in own) / sum(m.out_of for m in own)
        means[name] = round(100 * mean if own[0].is_share else mean, 1)
    return means
