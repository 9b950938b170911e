"""Answers and notes as files. Text from a book, a model or the user stays text in each."""

import errno
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from desktop.agent.trace import Answer
from desktop.app.reading.export.blocks import Block, Composer
from desktop.app.reading.export.markdown import as_markdown
from desktop.app.reading.export.table import as_csv
from desktop.app.reading.note import Note
from desktop.errors import ShuwenError

DOCUMENTS = {".md": "Markdown", ".docx": "Word"}
"""By their endings."""
NOTE_FILES = DOCUMENTS | {".csv": "CSV"}


def conversation(
    path: Path, title: str, answers: Sequence[Answer], authors: Mapping[int, str], language: str
) -> None:
    _require_ending(path, DOCUMENTS)
    _write_document(path, Composer(language).conversation(title, answers, authors))


def notes(path: Path, listed: Sequence[Note], language: str) -> None:
    _require_ending(path, NOTE_FILES)
    if path.suffix.lower() == ".csv":
        write(path, as_csv(listed, Composer(language)))
    else:
        _write_document(path, Composer(language).notebook(listed))


def plain_text(answer: Answer, authors: Mapping[int, str], language: str) -> str:
    return Composer(language).plain(answer, authors)


def note_text(note: Note, language: str) -> str:
    return Composer(language).plain_note(note)


def trace_json(answer: Answer) -> str:
    return json.dumps(asdict(answer), ensure_ascii=False, indent=2) + "\n"


def write(path: Path, content: str | bytes) -> None:
    """A file that is there stays whole until the new one is."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".shuwen-{os.urandom(4).hex()}.part"
    try:
        # Renaming would replace even a file that the user has made read-only.
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        try:
            with draft.open("xb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ShuwenError("cannot_save", name=path.name or path, cause=error.strerror) from error


def _require_ending(path: Path, known: Mapping[str, str]) -> None:
    if path.suffix.lower() not in known:
        raise ShuwenError("unknown_ending", name=path.name or path, known=", ".join(known))


def _write_document(path: Path, blocks: Sequence[Block]) -> None:
    if path.suffix.lower() == ".md":
        write(path, as_markdown(blocks))
    else:
        from desktop.app.reading.export.word import as_word  # python-docx is slow to import.

        write(path, as_word(blocks))
