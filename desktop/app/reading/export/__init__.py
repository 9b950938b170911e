"""Answers and notes as files. Text from a book, a model or the user stays text in each."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from desktop.agent.trace import Answer
from desktop.app.library.library import Library
from desktop.app.reading.export.blocks import Block, ExportWriter, without_controls
from desktop.app.reading.export.markdown import as_markdown
from desktop.app.reading.export.table import as_csv
from desktop.app.reading.note_record import Note
from desktop.app.system.files import write_whole
from desktop.errors import ShuwenError
from desktop.formats.epub.folder import is_epub_folder

DOCUMENTS = {".md": "Markdown", ".docx": "Word"}
NOTE_FILES = DOCUMENTS | {".csv": "CSV"}


class Exports:
    def __init__(self, library: Library) -> None:
        self._library = library

    def conversation(
        self, path: Path, title: str, answers: Sequence[Answer], language: str
    ) -> None:
        _require_ending(path, DOCUMENTS)
        authors = self._library.catalog.authors()
        self.write(
            path, _document(path, ExportWriter(language).conversation(title, answers, authors))
        )

    def notes(self, path: Path, listed: Sequence[Note], language: str) -> None:
        _require_ending(path, NOTE_FILES)
        writer, is_csv = ExportWriter(language), path.suffix.lower() == ".csv"
        self.write(
            path, as_csv(listed, writer) if is_csv else _document(path, writer.notebook(listed))
        )

    def write(self, path: Path, content: str | bytes) -> None:
        """Every export goes through here, so that none can overwrite a book or the library."""
        self.require_free(path)
        write_whole(path, without_controls(content) if isinstance(content, str) else content)

    def require_free(self, path: Path) -> None:
        """Raise if the path is a book's file or is in the library, under whatever name or link."""
        target = Path(os.path.realpath(path))
        if any(_is_same(folder, self._library.folder) for folder in target.parents):
            raise ShuwenError("export_into_library", name=path.name)
        # An EPUB may be a folder.
        places = [target] if os.path.lexists(target) else []
        places += [folder for folder in target.parents if is_epub_folder(folder)]
        if any(
            _is_same(place, source)
            for place in places
            for source in self._library.catalog.sources()
        ):
            raise ShuwenError("export_over_book", name=path.name)


def plain_text(answer: Answer, authors: Mapping[int, str], language: str) -> str:
    return ExportWriter(language).plain(answer, authors)


def note_text(note: Note, language: str) -> str:
    return ExportWriter(language).plain_note(note)


def trace_json(answer: Answer) -> str:
    return json.dumps(asdict(answer), ensure_ascii=False, indent=2) + "\n"


def _is_same(first: Path, second: Path) -> bool:
    with suppress(OSError):
        return first.samefile(second)
    return False


def _require_ending(path: Path, known: Mapping[str, str]) -> None:
    if path.suffix.lower() not in known:
        raise ShuwenError("unknown_ending", name=path.name or path, known=", ".join(known))


def _document(path: Path, blocks: Sequence[Block]) -> str | bytes:
    if path.suffix.lower() == ".md":
        return as_markdown(blocks)
    from desktop.app.reading.export.word import as_word  # python-docx is slow to import.

    return as_word(blocks)
