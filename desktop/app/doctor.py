"""Checks the machine, the models and the library."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import psutil

from desktop.app import machine
from desktop.app.library import Library
from desktop.app.models import EMBEDDER_KEY, embedder_for, missing_embedder
from desktop.index.vectors import VectorStore, VectorStoreError
from desktop.inference.catalog import ROLES
from desktop.inference.store import ModelStore


@dataclass(frozen=True)
class Check:
    subject: str
    verdict: Literal["ok", "note", "fault"]
    detail: str


def examine(library: Library, store: ModelStore) -> Iterator[Check]:
    memory = f"{psutil.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB of memory"
    yield _check("machine", machine.processor_fault() or machine.sqlite_fault(), memory)
    window = machine.window_fault()
    yield Check("window", "note" if window else "ok", window or "can open")
    for role in ROLES:
        model = store.active(role)
        fault = None if model else "None is installed. Run `shuwen models get`."
        yield _check(f"{role} model", fault, model.spec.name if model else "")
    damage = library.db.value("PRAGMA quick_check(1)")
    books = library.books()
    yield _check(
        "library", None if damage == "ok" else damage, f"{len(books)} books in {library.folder}"
    )
    for book in books:
        if book.error:
            yield Check(book.file, "note", book.error)
    if pending := sum(book.status not in ("ready", "failed") for book in books):
        yield Check("jobs", "note", f"{pending} books are not fully indexed. Run `shuwen index`.")
    if library.db.meta(EMBEDDER_KEY):
        yield _check("vectors", _vector_fault(library, store), "match the passages")


def _vector_fault(library: Library, store: ModelStore) -> str | None:
    model = embedder_for(library, store)
    if model is None:
        return missing_embedder(library)
    vectors = VectorStore(library.folder, model.spec.name)
    try:
        for book in library.books():
            if book.status == "ready" and vectors.ids(book.id) != {
                *library.content.passage_ids(book.id)
            }:
                return f"Some of {book.file} are missing. Run `shuwen index --rebuild`."
    except VectorStoreError as error:
        return f"{error} Run `shuwen index --rebuild`."
    return None


def _check(subject: str, fault: str | None, fine: str) -> Check:
    return Check(subject, "fault", fault) if fault else Check(subject, "ok", fine)
