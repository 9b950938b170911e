"""Search at 4,000, 40,000 and 400,000 passages, against a flat LanceDB scan.

    python benchmarks/scale.py LIBRARY QUESTIONS.jsonl FOLDER

LIBRARY is fully indexed. Its books' passages are drawn at random into books of 1,333, and their
vectors get noise that leaves a cosine of 0.9 to the original. The libraries are kept in FOLDER.
"""

import multiprocessing
import os
import statistics
import sys
from itertools import accumulate
from pathlib import Path
from time import perf_counter

import numpy as np
import psutil

from desktop.app.library.library import EMBEDDER_KEY, Library
from desktop.app.models.engine import Engine
from desktop.evaluation.questions import read_questions
from desktop.formats.document import Document
from desktop.index.book.chunking import Chunk
from desktop.index.search.searcher import Searcher
from desktop.index.search.vectors import VectorStore
from desktop.index.store.catalog import Origin
from desktop.index.store.identity import Identity

BOOKS = (3, 30, 300)
PER_BOOK, PER_CHAPTER, NOISE = 1333, 50, 0.48


def build(source: Library, folder: Path, books: int) -> None:
    os.environ.setdefault("LANCEDB_LOG", "error")
    import lancedb

    connection = lancedb.connect(source.folder / "vectors")
    stored = connection.open_table(connection.list_tables().tables[0]).to_arrow().sort_by("id")
    ids = stored["id"].to_numpy()
    vectors = stored["vector"].combine_chunks().values.to_numpy().reshape(len(ids), -1)
    passages = source.content.passages(ids.tolist())
    terms = dict(source.db.rows("SELECT id, body FROM terms"))
    random, originals = np.random.default_rng(0), source.books()
    with Library(folder) as library:
        library.db.set_meta(EMBEDDER_KEY, source.db.meta(EMBEDDER_KEY))
        store = VectorStore(folder, source.db.meta(EMBEDDER_KEY))
        for number in range(books):
            original = originals[number * 2 % len(originals)]
            drawn = random.choice(source.content.passage_ids(original.id), PER_BOOK).tolist()
            texts = [passages[id_].text for id_ in drawn]
            starts = [0, *accumulate(len(text) + 2 for text in texts)]
            chunks = [
                Chunk(starts[at], starts[at + 1] - 2, str(at // PER_CHAPTER), None, "", terms[id_])
                for at, id_ in enumerate(drawn)
            ]
            book, _ = Identity(library.db, lambda _: None).admit(
                Origin(Path(f"{number}.txt"), str(number), None)
            )
            document = Document("\n\n".join(texts), f"Volume {number}", language=original.language)
            library.content.replace(book, document, chunks)
            library.pending.finish(book, "read")
            rows = vectors[ids.searchsorted(drawn)]
            rows = rows + NOISE * unit(random.standard_normal(rows.shape, np.float32))
            store.add(book, list(library.content.passage_ids(book)), [""] * PER_BOOK, unit(rows))
            if number % 30 == 29:
                store.maintain()
        store.maintain()


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def measure(folder: Path, queries: list[str]) -> None:
    with Library(folder) as library:
        embedder = Engine(library).embedder()
        vectors = [embedder.embed_query(query) for query in queries]
        before = psutil.Process().memory_info().rss
        searcher = Searcher(library.db, embedder)
        searcher.warm()
        results = [searcher.search(query) for query in queries]
        one_book = [searcher.search(query, books=[2]).ms for query in queries]
        memory = psutil.Process().memory_info().rss - before
        store, flat, kept = VectorStore(folder, embedder.name), [], []
        for vector in vectors:
            start = perf_counter()
            exact = store.nearest(vector, None, 10, exact=True)
            flat.append((perf_counter() - start) * 1000)
            kept.append(len(exact.keys() & list(store.nearest(vector, None, 200))[:10]) / 10)
        times = sorted(result.ms for result in results)
        ours, scan = statistics.median(times), statistics.median(flat)
        print(
            f"{library.db.value('SELECT count(*) FROM passages'):,} passages: hybrid {ours:.0f} ms "
            f"(90th percentile {times[len(times) * 9 // 10]:.0f}), flat scan {scan:.0f} ms, ratio "
            f"{ours / scan:.2f}; top 10 kept {statistics.mean(kept):.1%}; one book "
            f"{statistics.median(one_book):.0f} ms; {memory / 1e6:.0f} MB beyond the model"
        )
        stages = [stage for result in results for stage in result.stages]
        for name in dict.fromkeys(stage.name for stage in stages):
            mean = sum(stage.ms for stage in stages if stage.name == name) / len(results)
            print(f"  {name} {mean:.1f} ms", end="")
        print(flush=True)


def main() -> None:
    source, questions, folder = map(Path, sys.argv[1:])
    queries = [question.question for question in read_questions(questions)]
    for books in BOOKS:
        target = folder / f"{books}-books"
        if not target.exists():
            with Library(source) as library:
                build(library, target, books)
        # A process of its own, so that memory is measured from a clean start.
        child = multiprocessing.get_context("spawn").Process(target=measure, args=(target, queries))
        child.start()
        child.join()


if __name__ == "__main__":
    main()
