"""Gives a book's passages their vectors, a batch at a time."""

import hashlib
from collections.abc import Callable, Iterator

import numpy as np

from desktop.index.book.stored_text import Content
from desktop.index.records import Passage
from desktop.index.search.vectors import VectorStore
from desktop.inference.encoders.models import Embedder, Vectors

_PER_WRITE = 256
"""Each write makes a LanceDB version; a kill loses at most this many vectors."""
_PER_STEP = 32
"""The indexer can give way to an answer only between steps."""
_SHORT_HEADING = 40


def passage_text(passage: Passage) -> str:
    """Return what the embedder and the reranker read. A short heading tells who "he" is."""
    heading = passage.heading
    if not heading or len(heading) > _SHORT_HEADING or heading in passage.text[: 2 * len(heading)]:
        return passage.text
    return f"{heading}: {passage.text}"


def embed_book(
    book: int,
    content: Content,
    store: VectorStore,
    embedder: Embedder,
    give_way: Callable[[], None],
) -> Iterator[float]:
    """Add whichever vectors the store lacks, and yield the share done after each write."""
    current = content.passage_ids(book)
    missing = sorted(set(current) - store.ids(book))
    known = store.outdated(book, current)
    for at in range(0, len(missing), _PER_WRITE):
        passages = content.passages(missing[at : at + _PER_WRITE])
        if not passages:
            return
        texts = [passage_text(passage) for passage in passages.values()]
        new = sorted(
            {text for text in texts if _digest(text) not in known}, key=lambda t: (len(t), t)
        )
        vectors: dict[str, Vectors] = {}
        for step in range(0, len(new), _PER_STEP):
            give_way()
            batch = new[step : step + _PER_STEP]
            vectors.update(zip(batch, embedder.embed_passages(batch), strict=True))
        rows = np.array([vectors.get(text, known.get(_digest(text))) for text in texts])
        store.add(book, list(passages), [_digest(text) for text in texts], rows)
        yield 1 - (len(missing) - at - len(passages)) / len(current)
    store.drop_outdated(book, current)


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
