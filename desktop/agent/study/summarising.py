"""Has a model read a book: a note for each scene, then each chapter's summary, then the book's.

Each is stored as it is made, and none is made twice, so the work resumes wherever it was cut off.
A step whose reply is not in the form asked for is skipped, and tried again by the next study.
"""

import re
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace

from desktop.agent.drivers.grammars import numbered_lines
from desktop.agent.drivers.tasks import has_room
from desktop.agent.study.writing import prompts_of, written
from desktop.agent.verify.checks import Grounds, fault_of
from desktop.errors import ShuwenError
from desktop.index.book.contents import clipped
from desktop.index.book.sampling import representatives
from desktop.index.book.scenes import SCENE_PASSAGES, scenes
from desktop.index.book.stored_text import Content
from desktop.index.book.summaries import Kind, Statement, StoredSummary, SummaryStore
from desktop.index.records import Book, Section
from desktop.index.store.database import Database
from desktop.index.text.sentence_rank import SentenceRanker
from desktop.index.text.sentences import Span
from desktop.index.text.terms import content_words, index_terms
from desktop.inference.chat import ChatModel, ContextOverflow, Request
from desktop.language import for_model, weight
from desktop.sequences import even_runs
from desktop.timing import Stopwatch

Steps = Generator[None, None, StoredSummary | None]
"""It yields after each summary that it had to make, and returns None if the model failed at it."""

QUICK_SHARE = 5
"""A quick study reads one passage in so many."""
_FEWEST_READ = 4
_LEAST_CUT = 120
"""A scene that a limit cuts needs this weight, or a model writes from memory."""
_SENTENCES: dict[Kind, int] = {"scene": 5, "chapter": 5, "book": 10}
_WEIGHT_A_SENTENCE = 500
_TOKENS_A_SENTENCE = {"en": 50, "zh": 70}
_NUMBERED = re.compile(r"^\W*(\d{1,2})[.、)]\s+(\S(?:.*\S)?)", re.MULTILINE)
_LOOP = re.compile(r"(，[^，\d]+)\1{2,}")
"""A small model may write one clause over and over."""
_MOST_AT_ONCE = 9000
_MOST_FAILURES = 5
"""A model that has failed at so many steps, and has managed none, is given up."""


class _BadReply(Exception):
    """The model refused, was cut off, or wrote something other than the numbered lines."""


class Summariser:
    def __init__(
        self,
        db: Database,
        book: Book,
        chapters: Sequence[Section],
        model: ChatModel,
        cancelled: Callable[[], bool],
        as_drafts: bool = False,
    ) -> None:
        self._db, self._content = db, Content(db)
        self._book = book
        self._chapters = chapters
        self._model = model
        self._cancelled = cancelled
        self._store = SummaryStore(db, book, as_drafts)
        self._failures = 0
        self._prompts = prompts_of(book.language)

    def of(self, start: int, end: int, quick: bool, deepen: bool = False) -> Steps:
        """With `deepen`, what was only read quickly is read again in full."""
        parts = clipped(self._chapters, start, end)
        made = []
        for part in parts:
            made.append((yield from self._chapter(part, quick, deepen)))
        if len(parts) == 1 or not (summaries := [*filter(None, made)]):
            return made[0]
        span, is_whole = (parts[0].start, parts[-1].end), parts == self._chapters
        stored, fields = self._store.get("book", *span), _totals(made)
        if stored and (stored.read, stored.skipped) == fields:
            return stored
        notes = [s for d in self._store.all("scene") if d.end <= span[1] for s in d.statements]
        # In a short book the scenes' own notes fit, and they have the details.
        is_short = is_whole and _weight(notes) <= _MOST_AT_ONCE
        sources = notes if is_short else [s for each in summaries for s in each.statements]
        return (
            yield from self._keep("book", span, is_whole, lambda: self._of_book(sources), *fields)
        )

    def _chapter(self, part: Section, quick: bool, deepen: bool) -> Steps:
        span = part.start, part.end
        stored = self._store.get("chapter", *span)
        if stored and not (stored.skipped or (deepen and stored.is_quick)):
            return stored
        notes = []
        for scene in self._scenes(part, quick, deepen):
            cut = max(scene[0], part.start), min(scene[1], part.end)
            if cut[0] < cut[1]:
                notes.append((yield from self._scene(cut, cut == scene, quick, deepen)))
        statements = [s for note in filter(None, notes) for s in note.statements]
        read, skipped = _totals(notes)
        # Quick scenes that are still in place may be more than the full ones have replaced.
        if not any(notes) or (stored and skipped and read <= stored.read):
            return stored
        merged = self._of_book if len(self._chapters) == 1 else self._merged

        def write() -> Sequence[Statement]:
            return merged(statements) if len(notes) > 1 else statements

        made = yield from self._keep("chapter", span, part in self._chapters, write, read, skipped)
        return made or stored

    def _scenes(self, part: Section, quick: bool, deepen: bool) -> Iterator[Span]:
        """Cut the part's whole chapter. A scene that has its notes keeps its span."""
        whole = next(c for c in self._chapters if c.start <= part.start < c.end)
        noted = self._store.full_scenes() if deepen else self._store.all("scene")
        kept = [(d.start, d.end) for d in noted if whole.start <= d.start and d.end <= whole.end]
        size, at = SCENE_PASSAGES * (QUICK_SHARE if quick else 1), whole.start
        for start, end in [*kept, (whole.end, whole.end)]:
            if at < start:
                yield from scenes(self._db, self._book, (at, start), size)
            if start < end:
                yield start, end
            at = end

    def _scene(self, span: Span, is_whole: bool, quick: bool, deepen: bool) -> Steps:
        length, stored = span[1] - span[0], self._store.get("scene", *span)
        if stored and not (deepen and stored.is_quick):
            return stored
        ids = self._content.passages_in(self._book.id, *span)
        chosen = self._representative(ids) if quick and ids else ids
        passages = []
        with self._db.snapshot():
            self._store.require_book()
            for passage in self._content.passages(chosen).values():
                start, end = max(span[0], passage.start), min(span[1], passage.end)
                text = passage.text[start - passage.start : end - passage.start]
                text = for_model(text, self._book.language)
                passages.append(Statement(text, start, end, is_sound=True))
        read = length if len(chosen) == len(ids) else sum(len(each.text) for each in passages)
        if not is_whole and _weight(passages) < _LEAST_CUT:
            passages = []
        return (yield from self._keep("scene", span, is_whole, lambda: self._noted(passages), read))

    def _representative(self, ids: range) -> Sequence[int]:
        """From each stretch, the passage with most of the words that are peculiar to it."""
        count = min(len(ids), max(_FEWEST_READ, -(-len(ids) // QUICK_SHARE)))
        return [id_ for id_, _ in representatives(self._db, even_runs(ids, count))]

    def _noted(self, passages: Sequence[Statement]) -> list[Statement]:
        if not passages:
            return []
        count = min(_SENTENCES["scene"], len(passages), 1 + _weight(passages) // _WEIGHT_A_SENTENCE)
        request = self._request("scene", passages, count)
        if not has_room(self._model, request):
            return [s for half in _halves(passages) for s in self._noted(half)]
        return self._written(request, passages, count)

    def _of_book(self, sources: Sequence[Statement]) -> list[Statement]:
        """Merge one stretch at a time. Given ten, a small model loses the ending."""
        if len(sources) <= _SENTENCES["book"]:
            return [*sources]
        runs = even_runs(range(len(sources)), min(_SENTENCES["book"], len(sources) // 2))
        return [s for run in runs for s in self._merged(sources[run.start : run.stop], most=1)]

    def _merged(
        self, sources: Sequence[Statement], most: int = _SENTENCES["chapter"]
    ) -> list[Statement]:
        if len(sources) <= most:
            return [*sources]
        count = min(most, len(sources) // 2)
        request = self._request("merge", sources, count)
        if _weight(sources) > _MOST_AT_ONCE or not has_room(self._model, request):
            shorter = [s for half in _halves(sources) for s in self._merged(half)]
            return self._merged(shorter, most) if len(shorter) < len(sources) else shorter
        return self._written(request, sources, count)

    def _request(self, task: str, sources: Sequence[Statement], count: int) -> Request:
        """Ask for a line on each of so many stretches.

        Asked to sum up the whole, a small model copies its beginning and never reaches the end.
        """
        prompts, runs = self._prompts, even_runs(range(len(sources)), count)
        parts = [f"{n}. {_joined([sources[at] for at in run])}" for n, run in enumerate(runs, 1)]
        content = "\n\n".join([*parts, prompts.text(f"{task}_ask", n=count)])
        return replace(
            prompts.request(task, content),
            grammar=numbered_lines(count),
            max_tokens=(count + 1) * _TOKENS_A_SENTENCE[prompts.language],
            greedy=True,
        )

    def _written(
        self, request: Request, sources: Sequence[Statement], count: int
    ) -> list[Statement]:
        text, is_cut = written(self._model, request, self._cancelled)
        lines = _NUMBERED.findall(text)
        if count == 1 and not lines and not fault_of(text, Grounds([_joined(sources)])):
            # With no grammar, a model may leave the number off a single line.
            lines = [(1, " ".join(text.split()))] if text else []
        # Held to the grammar, a model is cut off only in a line that runs on, and would be again.
        if is_cut:
            lines = lines[:-1] if self._model.capabilities.grammar else []
        if not lines or (2 * len(lines) < count and not is_cut):
            raise _BadReply
        runs = dict(enumerate(even_runs(range(len(sources)), count), 1))
        fable = set(content_words(self._prompts.text("fable"))) - set(index_terms(_joined(sources)))
        known = _joined([source for source in sources if source.is_sound])
        statements: dict[str, Statement] = {}
        for number, written_line in lines:
            line = _LOOP.sub(r"\1", written_line)
            if fable.intersection(index_terms(line)):
                continue
            run = runs.get(int(number), range(len(sources)))
            near = sources[max(0, run.start - 1) : run.stop + 1]
            statements[line] = statements.get(line) or self._traced(line, near, known)
        return [*statements.values()]

    def _traced(self, sentence: str, sources: Sequence[Statement], known: str) -> Statement:
        """Give the sentence the span of the source that is most like it, and check it."""
        scores = SentenceRanker([source.text for source in sources]).scores(sentence)
        closest = sources[scores.index(max(scores))]
        # A marked note confirms nothing.
        grounds = Grounds([source.text for source in sources if source.is_sound], [known])
        is_sound = closest.is_sound and not fault_of(sentence, grounds)
        return replace(closest, text=sentence, is_sound=is_sound)

    def _keep(
        self,
        kind: Kind,
        span: Span,
        is_whole: bool,
        write: Callable[[], Sequence[Statement]],
        read: int,
        skipped: int = 0,
    ) -> Steps:
        """Have the model `write` the statements, and store them unless it fails."""
        name, watch, summary = self._model.spec.name, Stopwatch(), None
        try:
            statements, seconds = (*write(),), round(watch.ms / 1000, 1)
            summary = StoredSummary(kind, *span, statements, read, is_whole, name, seconds, skipped)
            self._store.put(summary)
        except _BadReply:
            self._failures += 1
            if self._failures >= _MOST_FAILURES and not self._store.all("scene"):
                raise ShuwenError("no_usable_notes", name=name) from None
        yield
        return summary


def _totals(summaries: Sequence[StoredSummary | None]) -> tuple[int, int]:
    """Return how much was read for these, and how many steps failed, counting the missing ones."""
    made = [*filter(None, summaries)]
    return sum(d.read for d in made), sum(d.skipped for d in made) + len(summaries) - len(made)


def _joined(statements: Sequence[Statement]) -> str:
    return " ".join(word for statement in statements for word in statement.text.split())


def _weight(statements: Sequence[Statement]) -> int:
    return sum(weight(statement.text) for statement in statements)


def _halves(items: Sequence[Statement]) -> tuple[Sequence[Statement], Sequence[Statement]]:
    if len(items) < 2:
        raise ContextOverflow("window_too_small")
    return items[: len(items) // 2], items[len(items) // 2 :]
