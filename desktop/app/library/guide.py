"""A scratch library that holds the bundled guide."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from desktop.app.library.indexing import Indexing
from desktop.app.library.library import Library
from desktop.bundled import GUIDE
from desktop.errors import ShuwenError


@contextmanager
def guide_library() -> Iterator[Path]:
    """Its folder. It is searchable by keyword, and its vectors are pending."""
    with TemporaryDirectory(prefix="shuwen-", ignore_cleanup_errors=True) as folder:
        with Library(Path(folder)) as library:
            for added in Indexing(library, lambda: None).add(GUIDE):
                if added.error:
                    raise ShuwenError("about_file", name=added.path, fault=added.error)
        yield Path(folder)
