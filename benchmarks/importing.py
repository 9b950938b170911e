"""How soon a dropped book is searchable by keyword, and how that grows with its size.

    python benchmarks/importing.py [FOLDER OF BOOKS]

Each figure runs from the window's call to add a file until a search finds the book, so it includes
starting the workers. No model is loaded.
"""

import os
import statistics
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path
from time import perf_counter

from peak import PeakMemory

from desktop.app import Shuwen
from desktop.app.workers.notices import BooksChanged, Notice
from desktop.app.workers.service import Backend, Service

RUNS = 3
TEXTS = {"war-and-peace.txt": "natasha", "三国演义.txt": "华雄"}
PDF = "art-of-public-speaking.pdf"


def drop(path: Path, term: str) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the workers."""
    # Not at the top, since each worker imports this script, and the app's workers import neither.
    from desktop.index.search.searcher import Searcher
    from desktop.index.text.terms import query_terms

    read = threading.Event()

    def notify(notice: Notice) -> None:
        if isinstance(notice, BooksChanged) and any(b.revision or b.error for b in notice.books):
            read.set()

    with (
        tempfile.TemporaryDirectory() as folder,
        Shuwen(folder) as shuwen,
        closing(Service(shuwen, notify, Backend())) as service,
        PeakMemory(own=False) as memory,
    ):
        query_terms(term)  # The model worker loads the dictionary ahead of any search.
        service.start()
        start = perf_counter()
        service.add([path])
        read.wait()
        if not Searcher(shuwen.library.db).search(term, "keyword").hits:
            raise SystemExit(f"{path.name} is not searchable.")
        return perf_counter() - start, memory.resident / 1e6


def extract_bare(path: Path) -> float:
    import pypdfium2

    start = perf_counter()
    with closing(pypdfium2.PdfDocument(path)) as document:
        for page in document:
            page.get_textpage().get_text_range()
    return perf_counter() - start


def main() -> None:
    books = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared" / "books"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SHUWEN_MODELS"] = scratch
        for name, term in TEXTS.items():
            seconds, memory = map(
                statistics.median,
                zip(*(drop(books / name, term) for _ in range(RUNS)), strict=True),
            )
            (large := Path(scratch, name)).write_bytes((books / name).read_bytes() * 10)
            large_seconds, large_memory = drop(large, term)
            print(
                f"{name}: {seconds:.1f} s, {memory:.0f} MB. Ten times the size: "
                f"{large_seconds / seconds:.1f} times the time, "
                f"{large_memory / memory:.1f} times the memory"
            )
        pairs = [(drop(books / PDF, "speaker")[0], extract_bare(books / PDF)) for _ in range(RUNS)]
        ours, bare = map(statistics.median, zip(*pairs, strict=True))
        print(f"{PDF}: {ours:.1f} s, bare pypdfium2 {bare:.1f} s: ratio {ours / bare:.2f}")


if __name__ == "__main__":
    main()
