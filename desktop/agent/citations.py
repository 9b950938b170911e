"""The citation check: ties each sentence of an answer to the sentences that support it."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from desktop.agent.evidence import Ledger
from desktop.agent.refusals import is_denial, opening_clause
from desktop.agent.support import Claim
from desktop.agent.trace import Citation, Evidence
from desktop.index.sentence_rank import SentenceRanker
from desktop.index.sentences import Span, sentences
from desktop.index.terms import content_words
from desktop.language import text_language

_MARK = r"[ \t]*[\[【(（]\s*[SsD]\d+(?:\s*(?:[,，、;&-]|and)\s*[SsD]?\d+)*\s*[\]】)）]"
_MARKS = re.compile(rf"{_MARK}(?:(?:[,，、]|,? and){_MARK})*")
_ENDING = re.compile(r"[.!?。！？]?\Z")
_MOST_SOURCES = 3
_CITED_FACTOR = 1.3
"""The model's own citation is a hint: small models often name the wrong passage."""


@dataclass(frozen=True)
class Checked:
    text: str
    citations: tuple[Citation, ...] = ()
    unsupported: tuple[str, ...] = ()
    incomplete: bool = False
    """The answer itself says that something was not found."""
    slips: tuple[str, ...] = ()
    """Names and numbers that the evidence lacks, in sentences that it otherwise bears out."""


@dataclass(frozen=True)
class _Source:
    evidence: Evidence
    span: Span

    @property
    def text(self) -> str:
        return self.evidence.text[slice(*self.span)]


def without_marks(text: str) -> str:
    return _MARKS.sub("", text)


def check(draft: str, question: str, ledger: Ledger, given: str = "") -> Checked:
    """The draft with the marks that hold. A mark can only name evidence in the ledger.

    `given` holds the findings of earlier steps: to repeat one does not make a sentence supported.
    """
    sources = [
        _Source(item, span) for item in ledger.items.values() for span in sentences(item.text)
    ]
    ranker = SentenceRanker([source.text for source in sources])
    text, unsupported, incomplete = "", [], False
    slips: list[str] = []
    spans: dict[str, list[Span]] = {}
    for gap, sentence, cited in _sentences(draft):
        text += gap
        incomplete |= is_denial(sentence)
        is_claim = re.search(r"\w", sentence) and not sentence.endswith((":", "："))
        if not is_claim or is_denial(opening_clause(sentence)):
            text += sentence
            continue
        chosen = _align(sentence, question, cited, sources, ranker)
        translated = _translated(sentence, cited, ledger)
        chosen = [
            source for source in chosen if source.evidence.id in cited or not translated
        ] + translated
        context = " ".join(_surroundings(source.evidence, ledger) for source in chosen)
        claim = Claim.of(sentence, f"{question} {given}")
        if not (chosen and claim.is_supported_by(context, bool(translated))):
            slips += _as_written(claim.slips(context), sentence) if chosen else []
            chosen = []
            unsupported.append(sentence)
        for source in chosen:
            spans.setdefault(source.evidence.id, []).append(source.span)
        text += _marked(sentence, [*dict.fromkeys(source.evidence.id for source in chosen)])
    citations = (
        cite(ledger, id_, (min(own)[0], max(end for _, end in own))) for id_, own in spans.items()
    )
    return Checked(text, tuple(citations), tuple(unsupported), incomplete, tuple(slips))


def cite(ledger: Ledger, id_: str, span: Span) -> Citation:
    item = ledger.items[id_]
    place = {key: value for key, value in asdict(item).items() if key not in ("text", "call")}
    if id_.startswith("D"):
        return Citation(**place, quote=item.text)
    start, end = item.start + span[0], item.start + span[1]
    place |= {"start": start, "end": end, "page": ledger.page_at(item, start)}
    return Citation(**place, quote=item.text[slice(*span)])


def _as_written(stems: list[str], sentence: str) -> list[str]:
    words = {stem: word for word in sentence.split() for stem in content_words(word)}
    return [words.get(stem, stem).strip(".,;:") for stem in stems]


def _sentences(draft: str) -> Iterator[tuple[str, str, set[str]]]:
    """Each sentence without marks, after the white space before it, with the ids it names."""
    plain, marks, at = "", [], 0
    for match in _MARKS.finditer(draft):
        plain += draft[at : match.start()]
        ids = re.findall(r"(D?)(\d+)", match[0])
        marks += [(len(plain), f"{letter or 'S'}{number}") for letter, number in ids]
        at = match.end()
    plain += draft[at:]
    spans, end_before = sentences(plain), None
    for index, (start, end) in enumerate(spans):
        # A mark after a full stop belongs to the sentence before it.
        low = start if index else -1
        high = spans[index + 1][0] if index + 1 < len(spans) else len(plain)
        gap = plain[end_before:start] if index else ""
        yield gap, plain[start:end], {id_ for offset, id_ in marks if low < offset <= high}
        end_before = end


def _align(
    sentence: str, question: str, cited: set[str], sources: list[_Source], ranker: SentenceRanker
) -> list[_Source]:
    """The best source sentence, then those that hold what it leaves out."""
    claim = Claim.of(sentence, question)
    scores = ranker.scores(f"{sentence} {question}")
    found = [claim.found_in(source.text) for source in sources]
    missing: set[str | float] = {*claim.words, *claim.numbers}
    vital: set[str | float] = {*claim.names, *claim.numbers}
    chosen: list[_Source] = []

    def worth(at: int) -> float:
        new = found[at] & missing
        # One common word in an otherwise unrelated sentence is chance.
        adds = new & vital or (new and len(found[at]) > 1)
        if not (adds if chosen else new or scores[at]):
            return 0
        hint = _CITED_FACTOR if sources[at].evidence.id in cited else 1
        return hint * (scores[at] + 1) * (1 + len(new) + 2 * len(new & vital))

    while sources and len(chosen) < _MOST_SOURCES:
        best = max(range(len(sources)), key=worth)
        if not worth(best):
            break
        chosen.append(sources[best])
        missing -= found[best]
    # The earlier hops of a chain say nothing new, but they tell how the answer got its name.
    for id_ in sorted(cited - {source.evidence.id for source in chosen}):
        naming = [at for at, s in enumerate(sources) if s.evidence.id == id_ and found[at] & vital]
        chosen += [sources[max(naming, key=scores.__getitem__)]] if naming else []
    return chosen


def _translated(sentence: str, cited: set[str], ledger: Ledger) -> list[_Source]:
    """Cited evidence in another language, where words cannot be compared and the id must do."""
    if all(word.isdigit() for word in content_words(sentence)):
        return []
    return [
        _Source(item, (0, len(item.text)))
        for id_, item in ledger.items.items()
        if id_ in cited and text_language(item.text) != text_language(sentence)
    ]


def _surroundings(item: Evidence, ledger: Ledger) -> str:
    """The evidence with what tells who "I" and "he" are."""
    return f"{item.book}\n{ledger.author(item)}\n{item.section}\n{item.text}"


def _marked(sentence: str, ids: list[str]) -> str:
    if not ids:
        return sentence
    marks = "".join(f"[{id_}]" for id_ in ids)
    space = " " if text_language(sentence) == "en" else ""
    return _ENDING.sub(lambda end: f"{space}{marks}{end[0]}", sentence, count=1)
