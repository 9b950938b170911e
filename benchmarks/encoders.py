"""Embedding a book against a plain SentenceTransformer.encode, and the reranker's time.

    python benchmarks/encoders.py BOOK QUESTIONS.jsonl

Recall is R@5 by vector alone, of the questions' points in that book.
"""

import statistics
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
from sentence_transformers import SentenceTransformer

from desktop.app.library.importer import Importer
from desktop.app.library.library import Library
from desktop.app.library.vectorizer import Vectorizer
from desktop.app.models.choice import model_store
from desktop.app.models.engine import Engine
from desktop.evaluation.questions import read_questions
from desktop.evaluation.scoring import points_found
from desktop.index.search.embedding import passage_text

RERANKED_QUESTIONS = 40


def main() -> None:
    questions = [question for question in read_questions(Path(sys.argv[2])) if question.points]
    model = model_store().active("embed")
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder)) as library:
        (added,) = library.add([Path(sys.argv[1])])
        Importer(library).run()
        passages = [*library.content.passages(library.content.passage_ids(added.book_id)).values()]
        engine = Engine(library)
        embedder = engine.embedder()
        import lancedb  # noqa: F401  Imports are left out of both times.

        start = perf_counter()
        Vectorizer(library).run(engine.embedder)
        ours = len(passages) / (perf_counter() - start)

        plain = SentenceTransformer(str(model.path), device="cpu")
        texts = [model.spec.passage_prefix + passage_text(passage) for passage in passages]
        start = perf_counter()
        vectors = plain.encode(texts, normalize_embeddings=True)
        theirs = len(passages) / (perf_counter() - start)
        print(
            f"{embedder.name} in {embedder.precision}: {ours:.1f} passages/s, plain {theirs:.1f}: "
            f"ratio {ours / theirs:.2f}"
        )

        asked = plain.encode([model.spec.query_prefix + q.question for q in questions])
        nearest = [[passages[at] for at in np.argsort(-vectors @ query)[:5]] for query in asked]
        found = [[h.passage for h in engine.search(q.question, "vector").hits] for q in questions]
        for name, lists in (("R@5", found), ("plain R@5", nearest)):
            shares = (
                points_found(question, [hit.text for hit in hits]) / len(question.points)
                for question, hits in zip(questions, lists, strict=True)
            )
            print(f"{name}: {statistics.mean(shares):.1%}")

        # Asked backwards, the questions leave the reranker unsure, so it uses all its allowance.
        hard = [" ".join(q.question.split()[::-2]) for q in questions[:RERANKED_QUESTIONS]]
        stages = [s for query in hard for s in engine.search(query).stages if s.name == "rerank"]
        times = [stage.ms for stage in stages]
        print(
            f"rerank: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms, for "
            f"a median of {statistics.median(stage.count for stage in stages):.0f} passages"
        )


if __name__ == "__main__":
    main()
