"""Takes removed books off the disk."""

import shutil

from desktop.app.library import scratch
from desktop.app.library.importer import CHECKPOINTS_FOLDER
from desktop.app.library.intake import FILES_FOLDER
from desktop.app.library.library import Library
from desktop.app.system import locks, machine
from desktop.errors import ShuwenError
from desktop.index.search.vectors import VectorStore, delete_vectors
from desktop.index.work.keeping import purge_removed


def purge(library: Library, erase_notes: bool = False) -> int:
    """Return how many books were purged. The earlier files of changed books are freed too.

    Each step after the first works from what is left, so a purge that was cut off can be rerun.
    """
    db, catalog = library.db, library.catalog
    with locks.no_backup(library.folder), locks.exclusive(library.folder):
        scratch.sweep(library.folder)
        count = purge_removed(db, erase_notes)
        kept = [book_id for book_id, _, _ in catalog.everything()]
        hashes = {catalog.origin(book_id).sha256[:16] for book_id in kept}
        try:
            for folder in (FILES_FOLDER, CHECKPOINTS_FOLDER):
                for entry in (library.folder / folder).glob("*/"):
                    if entry.name not in hashes:
                        shutil.rmtree(entry)
        except OSError as error:
            raise ShuwenError("cannot_purge", cause=error) from error
        db.scrub()
        if machine.vector_store_fault():  # LanceDB cannot run, and the vectors must not stay.
            library.pending.queue_embedding()
            delete_vectors(library.folder)
        elif stamp := library.embedder:
            VectorStore(library.folder, stamp).keep_only(kept)
    return count
