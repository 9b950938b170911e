"""What it costs to append a line to a long book with many notes.

    python benchmarks/editing.py TEXT_FILE

The book is the file ten times over, with each paragraph numbered so that none has a twin.
"""

import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from desktop.app import Shuwen
from desktop.app.library import importer
from desktop.index.work.keeping import replace_text
from desktop.timing import Stopwatch

COPIES, NOTES, NOTE_LENGTH = 10, 20_000, 60


def read(shuwen: Shuwen, path: Path, name: str) -> None:
    """The library is locked while the text is replaced."""

    def timed(*arguments: object) -> None:
        locked = Stopwatch()
        replace_text(*arguments)  # type: ignore[arg-type]
        print(f"{name}: locked for {locked.ms / 1000:.1f} s")

    watch = Stopwatch()
    with patch.object(importer, "replace_text", timed):
        list(shuwen.library.add([path]))
        importer.Importer(shuwen.library).run()
    print(f"{name}: {watch.ms / 1000:.1f} s in all")


def main() -> None:
    paragraphs = Path(sys.argv[1]).read_text("utf-8").split("\n\n") * COPIES
    source = "\n\n".join(f"{paragraph} ({n})" for n, paragraph in enumerate(paragraphs))
    with tempfile.TemporaryDirectory() as folder, Shuwen(Path(folder) / "library") as shuwen:
        (path := Path(folder) / "long.txt").write_text(source, "utf-8")
        read(shuwen, path, "first import")
        step = len(shuwen.text(1)) // NOTES
        with shuwen.library.db.writing():
            for start in range(0, step * NOTES, step):
                shuwen.notes.add(1, start, start + NOTE_LENGTH)
        path.write_text(f"{source}\n\nOne more line.", "utf-8")
        read(shuwen, path, "appending")
        print(f"lost notes: {sum(note.lost for note in shuwen.notes.list())}")


if __name__ == "__main__":
    main()
