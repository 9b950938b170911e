"""The log file, which can be attached to a bug report: it holds no book text and no question.

Any message may quote them, an exception's included. So the file gets only what the source code
says: a log call's template and numbers, and an exception's type and the places that it passed.
"""

import logging
import os
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from desktop import paths

FILE_BYTES = 500_000
OLDER_FILES = 2
_FRAMES = 40

_log = logging.getLogger(__name__)


def log_file() -> Path:
    return paths.data_folder() / "logs" / "shuwen.log"


def start_logging() -> None:
    """Once in each process. Warnings also go to stderr."""
    _provide_streams()
    console = logging.StreamHandler()
    console.setLevel(logging.WARNING)
    console.setFormatter(_ConsoleFormatter())
    file = _SharedFile(log_file(), "a", FILE_BYTES, OLDER_FILES, "utf-8", delay=True)
    file.setFormatter(_FileFormatter())
    logging.basicConfig(handlers=[console, file])
    logging.getLogger("desktop").setLevel(logging.INFO)
    sys.excepthook = _uncaught


def _provide_streams() -> None:
    """Under pythonw, which the Windows shortcut starts, there are none, and libraries need them."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115


class _SharedFile(RotatingFileHandler):
    """Closed between records, so that any of Shuwen's processes can rotate it."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
            super().emit(record)
            stream, self.stream = self.stream, None
            if stream:
                stream.close()

    def handleError(self, record: logging.LogRecord) -> None:
        """A full or read-only disk must not bury the message that says so."""


class _ConsoleFormatter(logging.Formatter):
    """A desktop may keep a program's stderr in the system's log."""

    def format(self, record: logging.LogRecord) -> str:
        return record.getMessage() + _causes(record)


class _FileFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        said = ""
        if record.name.startswith("desktop."):
            numbers = tuple(a if isinstance(a, int | float) else "…" for a in record.args or ())
            said = f" {record.msg % numbers if numbers else record.msg}"
        when = f"{self.formatTime(record)} [{record.process}]"
        return f"{when} {record.levelname} {record.name}:{record.lineno}{said}{_causes(record)}"


def _causes(record: logging.LogRecord) -> str:
    errors: list[BaseException] = []
    error = record.exc_info[1] if record.exc_info else None
    while error is not None and error not in errors:
        errors.append(error)
        error = error.__cause__ or error.__context__
    return "".join(map(_places, errors))


def _places(error: BaseException) -> str:
    """A file is named without the folders above its own, which may hold the user's name."""
    frames = [
        f"\n    {'/'.join(Path(frame.f_code.co_filename).parts[-2:])}:{line} {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return f"\n  {type(error).__qualname__}{''.join(frames[-_FRAMES:])}"


def _uncaught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    _log.info("A command ended with an unexpected error", exc_info=error)
    sys.__excepthook__(kind, error, trace)
