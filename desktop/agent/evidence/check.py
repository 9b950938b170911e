"""The check of an answer. It marks a claim or gives it its source, and never rewords one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field

from desktop.agent.evidence.claims import Claim, claims_in
from desktop.agent.evidence.ledger import Ledger
from desktop.agent.evidence.marks import ids_in, normalised, with_mark
from desktop.agent.evidence.quotations import quotations_in
from desktop.agent.evidence.support import Source, Support, leading
from desktop.agent.trace import Citation, Evidence, Place, Ruling
from desktop.errors import Cancelled
from desktop.index.search import Searcher
from desktop.index.sentences import Span
from desktop.index.terms import content_words, index_terms
from desktop.inference.encoders import ClaimChecker
from desktop.language import text_language
from desktop.phrases import Phrase


@dataclass(frozen=True)
class Checked:
    text: str
    citations: tuple[Citation, ...] = ()
    unsupported: tuple[str, ...] = ()
    has_remarks: bool = False
    """Some sentence has no id and no source, such as a caveat. It is the model's own."""
    elsewhere: Mapping[str, str] = field(default_factory=dict)
    """For an unsupported sentence that only has the wrong id, the id of what bears it out."""
    rulings: tuple[Ruling, ...] = ()


class Check:
    def __init__(
        self, ledger: Ledger, searcher: Searcher, checker: ClaimChecker | None, question: str
    ) -> None:
        self._ledger = ledger
        self._has_checker = checker is not None
        self._support = Support(searcher, checker, question)

    def of(
        self, draft: str, claims_evidence: bool, cancelled: Callable[[], bool] = lambda: False
    ) -> Checked:
        """A draft that claims none, such as a greeting, has nothing marked."""
        items, support = self._ledger.items, self._support
        text = normalised(draft, {id_: id_ for id_ in items}).strip()
        cited = [items[id_] for id_ in dict.fromkeys(ids_in(text))]
        spans: dict[Evidence, list[Span]] = {item: [] for item in cited}
        sound: list[str] = []
        failed: list[Claim] = []
        added: dict[Span, list[str]] = {}
        found: dict[Claim, list[Source]] = {}
        for claim in claims_in(text):
            if cancelled():
                raise Cancelled
            named = support.ranked(claim.statement, [items[id_] for id_ in claim.ids])
            sources = self._sources(claim, named, cited, sound)
            if not claims_evidence:
                sources = [source for source in sources if _may_reword(claim, source)]
            found[claim] = sources
            sound += [claim.statement] * bool(sources)
            failed += [claim] * (not sources and claims_evidence)
            for source in leading([*sources, *named]):
                if source.evidence not in cited:
                    added.setdefault(claim.span, []).append(source.evidence.id)
                spans.setdefault(source.evidence, []).append(source.span)
        as_written = claims_in(normalised(draft, {id_: id_ for id_ in ids_in(draft)}))
        with_ids = {claim.statement for claim in as_written if claim.ids}
        faults = {c: self._fault(c, c.statement in with_ids, not spans) for c in failed}
        faulty = [claim for claim in failed if faults[claim]]
        unsupported = tuple(text[slice(*claim.span)] for claim in faulty)
        elsewhere = {
            sentence: source.evidence.id
            for sentence, claim in zip(unsupported, faulty, strict=True)
            if claim.ids and not self._is_made_up(claim)
            for source in self._outside(claim, [items[id_] for id_ in claim.ids])
        }
        rulings = tuple(
            _ruling(claim, sources, faults.get(claim, ""), elsewhere.get(text[slice(*claim.span)]))
            for claim, sources in found.items()
            if sources or claims_evidence
        )
        for (start, end), ids in reversed(added.items()):
            text = text[:start] + with_mark(text[start:end], *ids) + text[end:]
        citations = tuple(cite(self._ledger, item, own) for item, own in spans.items())
        has_remarks = self._has_checker and faulty != failed
        return Checked(text, citations, unsupported, has_remarks, elsewhere, rulings)

    def _sources(
        self, claim: Claim, named: Sequence[Source], cited: Sequence[Evidence], sound: Sequence[str]
    ) -> list[Source]:
        """Those that bear it out."""
        support, statement = self._support, claim.statement
        if self._is_made_up(claim):
            return []
        if claim.ids or not self._has_checker:
            return support.bearing_out(statement, named, sound)
        # A model may give one mark for a whole paragraph, or forget its marks.
        if sources := support.bearing_out(statement, support.ranked(statement, cited), sound):
            return sources
        return self._outside(claim, cited)

    def _outside(self, claim: Claim, cited: Sequence[Evidence]) -> list[Source]:
        others = [item for item in self._ledger.items.values() if item not in cited]
        ranked = self._support.ranked(claim.statement, others)
        return self._support.bearing_out(claim.statement, ranked, (), named=False)

    def _is_made_up(self, claim: Claim) -> bool:
        return self._misquotes(claim) or self._invents_names(claim)

    def _invents_names(self, claim: Claim) -> bool:
        return self._support.invents_names(claim.statement, [*self._ledger.items.values()])

    def _misquotes(self, claim: Claim) -> bool:
        items = self._ledger.items
        quoted = [claim.statement] if claim.is_block_quote else [*quotations_in(claim.statement)]
        return self._support.misquotes(quoted, [items[id_] for id_ in claim.ids or items])

    def _fault(self, claim: Claim, had_id: bool, is_alone: bool) -> str:
        """Of one with no source. With no id either, it may be a caveat beside the answer."""
        if self._misquotes(claim):
            return Phrase("ruled_misquoted")
        if claim.ids and self._invents_names(claim):
            return Phrase("ruled_stranger")
        if claim.ids:
            return Phrase("ruled_not_entailed", ids=", ".join(claim.ids))
        if had_id:
            return Phrase("ruled_unknown_id")
        if not self._has_checker:
            return ""
        if is_alone:
            return Phrase("ruled_no_source")
        adds_names = self._support.adds_names(claim.statement, [*self._ledger.items.values()])
        return Phrase("ruled_new_names") if adds_names else ""


def _ruling(claim: Claim, sources: Sequence[Source], fault: str, other: str | None) -> Ruling:
    if sources:
        why = sources[0].why if claim.ids else Phrase("ruled_id_added", why=sources[0].why)
        return Ruling(claim.statement, "cited", why)
    if other:
        fault = Phrase("ruled_miscited", ids=", ".join(claim.ids), other=other)
    return Ruling(claim.statement, "marked" if fault else "own", fault or Phrase("ruled_own"))


def _may_reword(claim: Claim, source: Source) -> bool:
    """A checker finds that "Hello" follows from almost anything."""
    is_translated = text_language(claim.statement) != text_language(source.text)
    return is_translated or not set(index_terms(source.text)).isdisjoint(
        content_words(claim.statement)
    )


def cite(ledger: Ledger, item: Evidence, spans: Sequence[Span] = ()) -> Citation:
    """Of its text from the first of the spans to the last, or with none of all of it."""
    place = {key: value for key, value in asdict(item).items() if key in Place.__annotations__}
    if not (spans and item.end):
        return Citation(**place, quote=item.text)
    span = min(spans)[0], max(end for _, end in spans)
    start, end = item.start + span[0], item.start + span[1]
    place |= {"start": start, "end": end, "page": ledger.page_at(item, start)}
    return Citation(**place, quote=item.text[slice(*span)])
