"""Has a model read a book: a note for each scene, then each chapter's summary, then the book's.

Each is stored as it is made, and none is made twice, so the work resumes wherever it was cut off.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from desktop.agent.drivers.grammars import numbered_lines
from desktop.agent.drivers.tasks import has_room
from desktop.agent.evidence.claims import claims_in
from desktop.agent.evidence.support import has_new_names
from desktop.agent.study.writing import prompts_of, written
from desktop.errors import Cancelled, ShuwenError
from desktop.index.content import Content
from desktop.index.database import Database
from desktop.index.digests import Digest, Digests, Kind, Statement
from desktop.index.outlines import representatives
from desktop.index.records import Book
from desktop.index.scenes import SCENE_PASSAGES, Chapter, scenes, within
from desktop.index.sentence_rank import SentenceRanker
from desktop.index.sentences import Span, sentences
from desktop.inference.chat import ChatModel, ContextOverflow, Request
from desktop.inference.encoders import ClaimChecker
from desktop.language import weight
from desktop.sequences import even_runs
from desktop.timing import Stopwatch

Making = Generator[None, None, Digest]
"""Yields after each digest that it had to make."""

QUICK_SHARE = 5
"""A quick study reads one passage in so many."""
_FEWEST_READ = 4
_LEAST_CUT = 120
"""Of a scene that a limit cuts. Given little but a heading, a model writes from memory."""
_SENTENCES: dict[Kind, int] = {"scene": 4, "chapter": 5, "book": 10}
_WEIGHT_A_SENTENCE = 500
_TOKENS_A_SENTENCE = {"en": 50, "zh": 70}
_LONGEST_PREMISE = 1100
_MOST_AT_ONCE = 9000
"""The weight of notes that are merged in one step."""


class Summariser:
    def __init__(
        self,
        db: Database,
        book: Book,
        chapters: Sequence[Chapter],
        model: ChatModel,
        checker: ClaimChecker | None,
        cancelled: Callable[[], bool],
    ) -> None:
        self._db, self._content = db, Content(db)
        self._book = book
        self._chapters = chapters
        self._model = model
        self._cancelled = cancelled
        self._digests = Digests(db, book)
        self._checker = checker
        self._prompts = prompts_of(book.language)

    def of(self, start: int, end: int, quick: bool, deepen: bool = False) -> Making:
        """With `deepen`, what was only read quickly is read again in full."""
        parts = within(self._chapters, start, end)
        summaries = []
        for part in parts:
            summaries.append((yield from self._chapter(part, quick, deepen)))
        if len(parts) == 1:
            return summaries[0]
        span, read = (parts[0].start, parts[-1].end), sum(each.read for each in summaries)
        if (stored := self._digests.get("book", *span)) and stored.read == read:
            return stored
        watch = Stopwatch()
        notes = [s for d in self._digests.all("scene") if d.end <= span[1] for s in d.statements]
        # In a short book the scenes' own notes fit, and they have the details.
        is_short = parts == self._chapters and _weight(notes) <= _MOST_AT_ONCE
        sources = notes if is_short else [s for each in summaries for s in each.statements]
        statements = self._merged("book", sources)
        return (
            yield from self._keep("book", span, statements, read, parts == self._chapters, watch)
        )

    def _chapter(self, part: Chapter, quick: bool, deepen: bool) -> Making:
        span = part.start, part.end
        stored = self._digests.get("chapter", *span)
        if stored and not (deepen and stored.read < part.end - part.start):
            return stored
        whole = next(c for c in self._chapters if c.start <= part.start < c.end)
        size = SCENE_PASSAGES * (QUICK_SHARE if quick else 1)
        notes = []
        for scene in scenes(self._db, self._book, (whole.start, whole.end), size):
            cut = max(scene[0], part.start), min(scene[1], part.end)
            if cut[0] < cut[1]:
                notes.append((yield from self._scene(cut, cut == scene, quick)))
        watch, statements = Stopwatch(), [s for note in notes for s in note.statements]
        if len(notes) > 1:
            statements = self._merged("book" if len(self._chapters) == 1 else "chapter", statements)
        read = sum(note.read for note in notes)
        return (yield from self._keep("chapter", span, statements, read, part.is_whole, watch))

    def _scene(self, span: Span, is_whole: bool, quick: bool) -> Making:
        length, stored = span[1] - span[0], self._digests.get("scene", *span)
        if stored and (quick or stored.read == length):
            return stored
        watch, ids = Stopwatch(), self._content.passages_in(self._book.id, *span)
        chosen = self._telling(ids) if quick else ids
        passages = []
        for passage in self._content.passages(chosen).values():
            start, end = max(span[0], passage.start), min(span[1], passage.end)
            text = passage.text[start - passage.start : end - passage.start]
            passages.append(Statement(text, start, end, is_sound=True))
        read = length if len(chosen) == len(ids) else sum(len(each.text) for each in passages)
        is_scrap = not is_whole and _weight(passages) < _LEAST_CUT
        statements = [] if is_scrap else self._noted(passages)
        return (yield from self._keep("scene", span, statements, read, is_whole, watch))

    def _telling(self, ids: range) -> Sequence[int]:
        """From each stretch, the passage with most of the words that are peculiar to it."""
        count = min(len(ids), max(_FEWEST_READ, -(-len(ids) // QUICK_SHARE)))
        return [id_ for id_, _ in representatives(self._db, even_runs(ids, count))]

    def _noted(self, passages: Sequence[Statement]) -> list[Statement]:
        if not passages:
            return []
        text = "\n".join(item.text.replace("\n\n", "\n") for item in passages)
        count = min(_SENTENCES["scene"], 1 + weight(text) // _WEIGHT_A_SENTENCE)
        request = self._request("scene", text, count)
        if not has_room(self._model, request):
            return [s for half in _halves(passages) for s in self._noted(half)]
        return [self._traced(sentence, passages) for sentence in self._sentences(request)]

    def _merged(self, kind: Kind, sources: Sequence[Statement]) -> list[Statement]:
        """Each new statement takes the span of the old one that it came from."""
        if len(sources) <= _SENTENCES[kind]:
            return [*sources]
        count = min(_SENTENCES[kind], len(sources) // 2)
        # Asked for a summary of them all, a small model copies the first notes and never ends.
        cuts = even_runs(range(len(sources)), count)
        runs = (" ".join(sources[at].text for at in cut) for cut in cuts)
        text = "\n".join(f"{number}. {run}" for number, run in enumerate(runs, 1))
        request = replace(self._request("merge", text, count), grammar=numbered_lines(count))
        if _weight(sources) > _MOST_AT_ONCE or not has_room(self._model, request):
            shorter = [s for half in _halves(sources) for s in self._merged(kind, half)]
            return self._merged(kind, shorter) if len(shorter) < len(sources) else shorter
        return [self._traced(sentence, sources) for sentence in self._sentences(request)]

    def _traced(self, sentence: str, sources: Sequence[Statement]) -> Statement:
        """With the span of the source that is most like it, and through the claim check.

        A sentence of a summary may draw on one sentence or on a long stretch, and the checker
        loses a short one in a long premise. So it is tried with a narrow premise, then wider ones.
        """
        if self._cancelled():
            raise Cancelled
        scores = SentenceRanker([source.text for source in sources]).scores(sentence)
        order = sorted(range(len(sources)), key=lambda at: -scores[at])
        doubted = replace(sources[order[0]], text=sentence, is_sound=False)
        # The model was shown nothing else, so another name is from its memory, or made up.
        if has_new_names(sentence, " ".join(source.text for source in sources)):
            return doubted
        premises = {_closest(sources[order[0]].text, sentence): order[0]}
        for group in _groups(order, sources):
            premises.setdefault(" ".join(sources[at].text for at in sorted(group)), group[0])
        for premise, at in premises.items():
            if self._checker is None or self._checker.entails(" ".join(premise.split()), sentence):
                return replace(sources[at], text=sentence)
        return doubted

    def _request(self, task: str, text: str, count: int) -> Request:
        prompts = self._prompts
        request = prompts.request(task, f"{text}\n\n{prompts.text(f'{task}_ask', n=count)}")
        most = (count + 1) * _TOKENS_A_SENTENCE[prompts.language]
        return replace(request, max_tokens=most, greedy=True)

    def _sentences(self, request: Request) -> list[str]:
        text, is_cut = written(self._model, request, self._cancelled)
        said = [*dict.fromkeys(claim.statement for claim in claims_in(text))]
        if not said:
            raise ShuwenError("reply_empty")
        return said[:-1] if is_cut and len(said) > 1 else said

    def _keep(
        self,
        kind: Kind,
        span: Span,
        statements: Sequence[Statement],
        read: int,
        is_whole: bool,
        watch: Stopwatch,
    ) -> Making:
        name, seconds = self._model.spec.name, round(watch.ms / 1000, 1)
        digest = Digest(kind, *span, (*statements,), read, is_whole, name, seconds)
        self._digests.put(digest)
        yield
        return digest


def _closest(text: str, statement: str) -> str:
    """The two of its sentences that are most like the statement."""
    own = [text[start:end] for start, end in sentences(text)]
    scores = SentenceRanker(own).scores(statement)
    return " ".join(
        own[at] for at in sorted(sorted(range(len(own)), key=lambda at: -scores[at])[:2])
    )


def _groups(order: Sequence[int], sources: Sequence[Statement]) -> Iterator[tuple[int, ...]]:
    """Groups of sources by their places, each led by its likeliest."""
    near = [[at, *(n for n in order if abs(n - at) == 1)] for at in order[:2]]
    for group in (*near, order[:3]):
        weights = accumulate(weight(sources[at].text) for at in group)
        yield (*group[: max(1, sum(total <= _LONGEST_PREMISE for total in weights))],)


def _weight(statements: Sequence[Statement]) -> int:
    return sum(weight(statement.text) for statement in statements)


def _halves(items: Sequence[Statement]) -> tuple[Sequence[Statement], Sequence[Statement]]:
    if len(items) < 2:
        raise ContextOverflow("window_too_small")
    return items[: len(items) // 2], items[len(items) // 2 :]
