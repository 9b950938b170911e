"""Whether evidence bears a claim out, and with which of its sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

from desktop.agent.evidence.numbers import follows_from, numbers, possible_numbers
from desktop.agent.evidence.quotations import letters, stands_in
from desktop.agent.trace import Evidence
from desktop.index.search import Searcher
from desktop.index.sentence_rank import SentenceRanker
from desktop.index.sentences import Span, sentences
from desktop.index.terms import content_words, index_terms, units
from desktop.inference.encoders import ClaimChecker
from desktop.language import text_language, weight
from desktop.phrases import Phrase

_PLACES = 2
"""Of the evidence, that are tried for a claim. Each costs the checker some tenths of a second."""
_NEIGHBOURS = 2
_JOINED = 3
_LONGEST_PREMISE = 1000
_SHORTEST_COPY = 30
_MOST_RERANKED = 48
_MOST_OPERANDS = 12
"""Of more numbers than this, nearly any other could be made."""
_NAME_OR_FIGURE = re.compile(r"(?<=[\w,;] )[A-Z][a-z]+|(?<![A-Z\d])\d+")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]+\b(?![\w ]*:)")
"""Before a colon, a word with a capital may be a label."""
_FIGURE = re.compile(r"\d+(?:[,.]\d+)*")


@dataclass(frozen=True)
class Source:
    evidence: Evidence
    span: Span
    """In the evidence's text."""
    why: str = ""
    """How it was found to bear a claim out."""

    @property
    def text(self) -> str:
        return self.evidence.text[slice(*self.span)]


class Support:
    def __init__(self, searcher: Searcher, checker: ClaimChecker | None, question: str) -> None:
        self._searcher = searcher
        self._checker = checker
        self._question = question
        self._books: dict[int, str] = {}

    def ranked(self, statement: str, items: Sequence[Evidence]) -> list[Source]:
        """The sentences of the evidence, the one most like the statement first."""
        sources = [source for item in items for source in _sentences(item)]
        ranker = SentenceRanker([f"{source.evidence.gist} {source.text}" for source in sources])
        # What the statement adds to the question counts twice.
        added = set(content_words(statement)) - set(content_words(self._question))
        both = zip(ranker.scores(statement), ranker.scores(" ".join(added)), strict=True)
        scores = dict(zip(sources, map(sum, both), strict=True))
        matching = sorted(filter(scores.get, sources), key=lambda source: -scores[source])
        matched = {source.evidence for source in matching}
        return matching + self._by_meaning(statement, [e for e in items if e not in matched])

    def _by_meaning(self, statement: str, items: Sequence[Evidence]) -> list[Source]:
        """For evidence that shares no word with the statement, as in a translation."""
        sources = [source for item in items for source in _sentences(item)]
        reranker = self._searcher.reranker
        if reranker is None or not 0 < len(sources) <= _MOST_RERANKED:
            return [Source(item, (0, len(item.text))) for item in items]
        logits = reranker.score(f"{self._question} {statement}", [s.text for s in sources])
        return [sources[at] for at in sorted(range(len(sources)), key=lambda at: -logits[at])]

    def misquotes(self, quotations: Sequence[str], items: Sequence[Evidence]) -> bool:
        """A title or the question's own words may be quoted too, and a translation cannot be."""
        near = letters(" ".join([self._question, *map(_with_heading, items)]))
        languages = {text_language(item.text) for item in items}
        return any(
            text_language(quotation) in languages
            and not stands_in(quotation, near)
            and not any(stands_in(quotation, self._book(item.book_id)) for item in items)
            for quotation in quotations
        )

    def invents_names(self, statement: str, items: Sequence[Evidence]) -> bool:
        """Whether it has a name that is nowhere in their books. The checker overlooks that.

        A name from a book in Chinese is spelled anew, so it cannot be looked for.
        """
        names = _NAME.findall(statement)
        if not names or self._checker is None:
            return False
        if {text_language(item.text) for item in items} != {"en"}:
            return False
        books, authors = {item.book_id for item in items}, self._searcher.catalog.authors()
        known = [self._question, *map(_with_heading, items), *(authors.get(b, "") for b in books)]
        near = letters(" ".join(known))

        def begins_a_word(start: str) -> bool:
            return f" {start}" in near or any(f" {start}" in self._book(b) for b in books if b)

        return not all(
            any(map(begins_a_word, [*units(name), *content_words(name)])) for name in names
        )

    def bearing_out(
        self,
        statement: str,
        ranked: Sequence[Source],
        established: Sequence[str],
        named: bool = True,
    ) -> list[Source]:
        """The sources that do, or none. `established` are the answer's sound claims so far.

        Evidence that the answer has not `named` counts only if one place of it is enough.
        """
        best = leading(ranked)
        if not best or self._checker is None:
            return _because("ruled_unchecked", best)
        if weight(statement) >= _SHORTEST_COPY:
            copied = (s for s in best if stands_in(statement, letters(s.evidence.text)))
            if source := next(copied, None):
                return _because("ruled_copied", [source])
        counted = best if named else [source for source in best if not source.evidence.end][-1:]
        if counted and self._is_computed(statement, counted, established):
            return _because("ruled_computed", counted)
        # The question names whom the book calls "he" or "I". But it is no evidence itself.
        entails = self._checker.entails
        helps = self._question and not entails(self._question, statement)
        leads = [f"{self._question} ", ""] if helps else [""]
        for sources, premise in _premises(ranked, established, joined=named):
            if any(entails(lead + premise, statement) for lead in leads):
                return _because("ruled_entailed", sources)
        return []

    def adds_names(self, statement: str, items: Sequence[Evidence]) -> bool:
        """Whether it has a name or a figure that neither the evidence nor the question has."""
        return has_new_names(statement, " ".join([self._question, *map(_with_heading, items)]))

    def _is_computed(
        self, statement: str, best: Sequence[Source], established: Sequence[str]
    ) -> bool:
        """A checker can neither do sums nor read rows, so there the figures are compared."""
        said = " ".join([self._question, *established])
        given = " ".join([said, *(source.evidence.text for source in best)])
        # One is seldom a count: "no one", 一起.
        stated, known = numbers(statement) - {1}, possible_numbers(given)
        if any(not source.evidence.end for source in best):
            stated = numbers(" ".join(_FIGURE.findall(statement)))
            if stated <= known:
                words = set(content_words(statement)) - set(content_words(self._question))
                words -= {word for source in best for word in content_words(source.evidence.book)}
                is_shown = words.intersection(index_terms(given)) and not has_new_names(
                    statement, given
                )
                return bool(stated or is_shown)
        nearby = numbers(" ".join([said, *(source.text for source in best)]))
        operands = (stated & known) | (nearby if len(nearby) <= _MOST_OPERANDS else set())
        new = stated - known
        return bool(new) and all(follows_from(number, operands) for number in new)

    def _book(self, book_id: int) -> str:
        if book_id not in self._books:
            self._books[book_id] = letters(self._searcher.content.text(book_id))
        return self._books[book_id]


def has_new_names(statement: str, known: str) -> bool:
    named = content_words(" ".join(_NAME_OR_FIGURE.findall(statement)))
    return not set(named) <= set(index_terms(known))


def leading(ranked: Sequence[Source]) -> list[Source]:
    """The best sentence of each piece of evidence."""
    best: dict[str, Source] = {}
    for source in ranked:
        best.setdefault(source.evidence.id, source)
    return [*best.values()]


def _because(code: str, sources: Sequence[Source]) -> list[Source]:
    why = Phrase(code, ids=", ".join(source.evidence.id for source in sources))
    return [replace(source, why=why) for source in sources]


def _sentences(item: Evidence) -> list[Source]:
    """The rows of a result make sense only together, and a gist is of all its text."""
    spans = sentences(item.text) if item.end and not item.gist else [(0, len(item.text))]
    return [Source(item, span) for span in spans]


def _with_heading(item: Evidence) -> str:
    return f"{item.book} {item.section} {item.gist} {item.text}"


def _premises(
    ranked: Sequence[Source], established: Sequence[str], joined: bool
) -> Iterator[tuple[list[Source], str]]:
    """The likeliest places one by one, and then the best of each piece of evidence together."""
    # A sound gist has been checked against its text, and is what the model has read.
    if noted := [source for source in leading(ranked)[:_JOINED] if source.evidence.is_gist_sound]:
        for sources in dict.fromkeys([(noted[0],), (*noted,)]):
            yield [*sources], " ".join(source.evidence.gist for source in sources)
    tried: list[Source] = []
    for source in ranked:
        is_within = (
            wide.evidence == source.evidence and wide.span[0] <= source.span[0] < wide.span[1]
            for wide in tried
        )
        if len(tried) < _PLACES and not any(is_within):
            tried.append(_widened(source))
            yield [source], " ".join(tried[-1].text.split())
    best = leading(ranked)[:_JOINED]
    if joined and (len(best) > 1 or established):
        texts = [*established[-_JOINED:], *(source.text for source in best)]
        yield best, " ".join(" ".join(texts).split())


def _widened(source: Source) -> Source:
    """With some sentences on either side. A checker was trained on short premises."""
    text, (start, end) = source.evidence.text, source.span
    spans = sentences(text)
    starts = [first for first, _ in reversed(spans) if first < start]
    ends = [last for _, last in spans if last > end]
    for first, last in islice(zip_longest(starts, ends), _NEIGHBOURS):
        if first is not None and weight(text[first:end]) <= _LONGEST_PREMISE:
            start = first
        if last is not None and weight(text[start:last]) <= _LONGEST_PREMISE:
            end = last
    return Source(source.evidence, (start, end))
