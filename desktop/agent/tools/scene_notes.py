"""Where the notes of a studied book lead a scan."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from desktop.index.book.summaries import NOTE_REACH, SummaryStore
from desktop.index.records import Book, Passage
from desktop.index.search.searcher import Searcher
from desktop.index.text.sentence_rank import SentenceRanker
from desktop.index.text.sentences import Span, sentences
from desktop.language import for_model

_MOST_RANKED = 400
_MOST_FOLLOWED = 60
_MOST_HITS = 80
_RANK_DAMPING = 10
_HEAD_START = 3
"""This is added to each rank, so that a scene's second passage is not far behind its first."""


class SceneNotes:
    def __init__(self, searcher: Searcher, book: Book, criterion: str) -> None:
        self._content, self._criterion = searcher.content, criterion
        reranker = searcher.reranker
        self._reranker = reranker if reranker and reranker.reads(book.language) else None
        self._language = book.language
        self._scene: dict[int, int] = {}
        noted = defaultdict(list)
        self.covered = 0
        for scene in SummaryStore(searcher.db, book).all("scene"):
            ids = self._content.passages_in(book.id, scene.start, scene.end)
            self._scene |= dict.fromkeys(ids, scene.start)
            self.covered += round(len(ids) * scene.read / (scene.end - scene.start))
            for note in scene.statements:
                own = self._content.passages_in(book.id, note.start, note.end).start
                noted[own].append(note.text)
        self.notes = {id_: " ".join(texts) for id_, texts in noted.items()}

    def likeliest(self, order: Iterable[int]) -> list[int]:
        """Keep the passages that have notes. The reranker orders the first few hundred anew."""
        ids = [id_ for id_ in order if id_ in self.notes]
        if not (self._reranker and ids):
            return ids
        ranked = ids[:_MOST_RANKED]
        logits = self._reranker.score(self._criterion, [self.notes[id_] for id_ in ranked])
        scores = dict(zip(ranked, logits, strict=True))
        return [*sorted(ranked, key=lambda id_: -scores[id_]), *ids[_MOST_RANKED:]]

    def as_noted(self, passage: Passage) -> Passage:
        return replace(passage, text=self.notes[passage.id])

    def behind(self, picked: Sequence[Passage]) -> dict[Passage, Passage]:
        """Map the passage that best tells of the criterion around each note to the note's own.

        They are best first. A note sums up several passages, and is tied to the one with its words.
        """
        if self._reranker is None:
            return {passage: passage for passage in picked}
        best: list[tuple[float, Passage, Passage]] = []
        for own in picked[:_MOST_FOLLOWED]:
            around = self._content.passages(
                range(own.id - NOTE_REACH, own.id + NOTE_REACH + 1)
            ).values()
            near = [passage for passage in around if passage.book.id == own.book.id] or [own]
            texts = [f"{self.notes[own.id]} {passage.text}" for passage in near]
            logits = self._reranker.score(self._criterion, texts)
            best.append((max(logits), near[logits.index(max(logits))], own))
        return {passage: own for _, passage, own in sorted(best, key=lambda each: -each[0])}

    def excerpts(
        self, hits: Sequence[Passage], finds: Mapping[Passage, Passage]
    ) -> dict[Passage, Span]:
        """Choose excerpts of a search's hits and of what is `behind` the notes, likeliest first.

        The search, the model's picks and the reranker each have a vote, since each alone brings
        much that is beside the point, and a small model lists whatever it is shown.
        """
        votes = [hits[:_MOST_HITS], [*finds]]
        noted = {p: self.notes[own.id] for p, own in finds.items()}
        spans = {p: self._excerpt(p, noted.get(p, "")) for vote in votes for p in vote}
        if self._reranker and spans:
            texts = [
                for_model(f"{noted.get(p, '')} {text_of(p, span)}".strip(), self._language)
                for p, span in spans.items()
            ]
            logits = dict(zip(spans, self._reranker.score(self._criterion, texts), strict=True))
            votes.append(sorted(spans, key=lambda passage: -logits[passage]))
        worth: dict[Passage, float] = defaultdict(float)
        for vote in votes:
            for rank, passage in enumerate(vote, _RANK_DAMPING):
                worth[passage] += 1 / rank
        return {p: spans[p] for p in self._spread(sorted(worth, key=lambda p: -worth[p]))}

    def _excerpt(self, passage: Passage, note: str) -> Span:
        """Take the sentence with most of the criterion's or the note's words, and the one before.

        With none of those words it was found by its meaning, and is given whole.
        """
        spans = sentences(passage.text)
        ranker = SentenceRanker([passage.text[slice(*span)] for span in spans])
        for words in (self._criterion, note):
            if any(scores := ranker.scores(words)):
                at = scores.index(max(scores))
                return passage.start + spans[max(0, at - 1)][0], passage.start + spans[at][1]
        return passage.start, passage.end

    def _spread(self, passages: Sequence[Passage]) -> list[Passage]:
        """Each one from a scene doubles the rank of its next, as a list needs a case only once."""
        taken: Counter[int] = Counter()
        ranks = {}
        for rank, passage in enumerate(passages, _HEAD_START):
            scene = self._scene.get(passage.id, -passage.id)
            ranks[passage] = rank * 2 ** taken[scene]
            taken[scene] += 1
        return sorted(ranks, key=lambda passage: ranks[passage])


def text_of(passage: Passage, span: Span) -> str:
    return passage.text[span[0] - passage.start : span[1] - passage.start]
