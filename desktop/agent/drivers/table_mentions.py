"""The conditions on a table that a question's words can mean."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from desktop.agent.numbers import numbers
from desktop.agent.tools.query_data import spelled
from desktop.formats.document import Value
from desktop.index.table_queries import Condition, Neighbour, Operator, leading_number
from desktop.index.terms import UNIT, content_words, fold
from desktop.language import cjk_count

_LONGEST_PHRASE = 8
_MOST_NUMBERS = 4
_NEGATION = re.compile(
    r"\b(?:not|no|none|never|without|besides|except|other than)\b|n't|[没沒]有|不是|除了", re.I
)
_COMPARISONS: dict[Operator, str] = {
    ">=": r"\b(?:at least|or (?:more|higher|later|above|over)|since|between|from)\b|至少|以上",
    "<=": r"\b(?:at most|or (?:less|fewer|lower|earlier)|up to|top|between|until)\b|至多|以下|不超",
    ">": r"\b(?:(?:more|greater|higher|larger|longer|older)\b.*than|over|above|after|exceed\w*)\b"
    r"|超[过過]|[大高多][于於]|[之以][后後]",
    "<": r"\b(?:(?:less|fewer|lower|smaller|shorter|younger)\b.*than|under|below|above|before)\b"
    r"|\b(?:previous|prior) to\b|不到|[小低少][于於]|[之以]前",
}
_BOUND = re.compile(
    r"(?:\b(?:than|over|above|under|below|at least|at most|up to|exceed\w*) \W?"
    r"|超[过過]|[大高多小低少][于於]|至[少多]|不到) ?(\d[\d.,]*)",
    re.IGNORECASE,
)
_NEXT_TO: dict[Neighbour, str] = {
    "before": r"\b(?:before|above|(?:previous|prior) to|ahead of|preced(?:es|ed|ing))\b(.*)"
    r"|(.*)[的之](?:前|上)(?:一|面)",
    "after": r"\b(?:after|below|behind|under|follow(?:s|ed|ing))\b(.*)"
    r"|(.*)[的之](?:[后後]|下)(?:一|面)",
}


@dataclass(frozen=True)
class Mention:
    condition: Condition
    words: frozenset[str]
    is_whole: bool
    """All of a cell's words are in the question, which is seldom chance."""


def mentioned(question: str, columns: Mapping[str, Sequence[Value]]) -> list[Mention]:
    """Cells whose words are all in the question, and phrases of it that are parts of cells."""
    phrases = _phrases(question)
    found = [m for name, cells in columns.items() for m in _in(name, cells, question, phrases)]
    in_names = {word for name in columns for word in content_words(name)}
    # The 11 of "above 11" is no day of a date.
    bounds = set(content_words(" ".join(_BOUND.findall(question))))
    # "New York" makes "York" no mention, and a word that names a column is seldom a value.
    return [
        mention
        for mention in dict.fromkeys(found)
        if not any(mention.words < other.words for other in found)
        and (mention.is_whole or mention.words - in_names - bounds)
    ]


def neighbour(question: str, mentions: Sequence[Mention]) -> tuple[Neighbour, Condition] | None:
    """For "who came after Lund?", the way and the row. Before a number is a comparison."""
    for way, words in _NEXT_TO.items():
        if match := re.search(words, question, re.IGNORECASE):
            named = set(content_words(match[1] or match[2] or ""))
            for mention in sorted(mentions, key=lambda mention: not mention.is_whole):
                if mention.words <= named and not all(word.isdigit() for word in mention.words):
                    return way, mention.condition
    return None


def variations(question: str, mentions: Sequence[Mention]) -> Iterator[Condition]:
    """Either of the values of one column, and the opposite of a value."""
    by_column: dict[str, list[Condition]] = {}
    for condition in (mention.condition for mention in mentions):
        by_column.setdefault(condition.column, []).append(condition)
        if condition.op == "=" and _NEGATION.search(question):
            yield Condition(condition.column, "!=", condition.values)
    for name, own in by_column.items():
        if len(own) > 1:
            op: Operator = "=" if all(c.op == "=" for c in own) else "contains"
            yield Condition(name, op, tuple(dict.fromkeys(c.values[0] for c in own)))


def comparisons(question: str, columns: Mapping[str, Sequence[Value]]) -> Iterator[Condition]:
    """Tests of these columns against the question's numbers. A date counts as its year."""
    plain = re.sub(r"\b(?:first|one of|which one)\b", " ", question, flags=re.IGNORECASE)
    stated = sorted(numbers(plain))[:_MOST_NUMBERS] or [0.0] * bool(_NEGATION.search(question))
    ops = [op for op, words in _COMPARISONS.items() if re.search(words, question, re.IGNORECASE)]
    asked = set(content_words(question))
    for name, cells in columns.items():
        held = {number for cell in cells if (number := leading_number(cell)) is not None}
        is_named = bool(asked.intersection(content_words(name)))
        equal = [spelled(n) for n in stated if n in held or (is_named and not ops and n)]
        yield from (Condition(name, "=", (value,)) for value in equal)
        if len(equal) > 1:
            yield Condition(name, "=", tuple(equal))
        for number in stated:
            if is_named or (held and min(held) <= number <= max(held)):
                yield from (Condition(name, op, (spelled(number),)) for op in ops)


def _in(
    name: str, cells: Sequence[Value], question: str, phrases: Sequence[str]
) -> Iterator[Mention]:
    texts = {spelled(cell): _bounded(cell) for cell in cells if isinstance(cell, str)}
    joined, asked, told = "\n".join(texts.values()), set(content_words(question)), set()
    for phrase in (phrase for phrase in phrases if _bounded(phrase) in joined):
        holders = [text for text, own in texts.items() if _bounded(phrase) in own]
        same = [text for text in holders if texts[text] == _bounded(phrase)]
        words = frozenset(content_words(phrase))
        told.add(words)
        # "Tell" does not mean "New Tell", but it does mean "@ Tell" and "Tell (home)".
        others = [text for text in holders if text not in same]
        is_other_name = all(re.search(rf"\w {re.escape(fold(phrase))}", fold(t)) for t in others)
        if len(holders) == 1 or (len(same) == 1 and is_other_name):
            condition = Condition(name, "=", (*(same or holders),))
        elif fold(phrase) in fold(holders[0]):
            condition = Condition(name, "contains", (phrase,))
        else:
            condition = Condition(name, "=", tuple(same or holders[:1]))
        yield Mention(condition, words, bool(same))
    for text in (text for text in texts if len(text) <= len(question)):
        words = frozenset(content_words(text))
        if words and words <= asked and words not in told:
            yield Mention(Condition(name, "=", (text,)), words, True)


def _phrases(question: str) -> list[str]:
    """Runs of the question's words that begin and end with one that carries meaning."""
    words = list(UNIT.finditer(question))
    meaningful = [bool(content_words(word[0])) for word in words]
    runs = (
        question[words[first].start() : words[last].end()]
        for first in range(len(words))
        for last in range(first, min(len(words), first + _LONGEST_PHRASE))
        if meaningful[first] and meaningful[last]
    )
    return [run for run in dict.fromkeys(runs) if len(run) > 1]


def _bounded(text: str) -> str:
    words = UNIT.findall(fold(text))
    return "".join(words) if cjk_count(text) else f" {' '.join(words)} "
