"""Downloads files from a model hub: resumed, verified, and cancelled at once.

huggingface_hub's own download starts again from zero after an interruption, cannot be cancelled
and checks no hash, so the two requests that are needed are made here.
"""

import hashlib
import os
import queue
import re
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests

from desktop.inference.download.hubs import Hub, RemoteFile, hub_for
from desktop.inference.progress import POLL_SECONDS, HubUnreachable, ModelUnavailable, Reporter
from desktop.inference.retrying import asked_pause, pause
from desktop.phrases import Phrase

T = TypeVar("T")

_CHUNK = 1 << 16
_HASH_CHUNK = 1 << 22
_CONNECT_SECONDS = 10
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)

_LONGEST_PAUSE = 300
"""Hugging Face counts requests in windows of five minutes."""

RETRY_PAUSES = (0.5, 2.0, 5.0, 10.0)
"""Seconds before each new attempt, for as long as attempts bring no new byte."""
_PAUSES_WHEN_UNREACHABLE = 2
"""A hub that has not answered once is likelier blocked, or the computer offline."""


def list_files(repo: str, reporter: Reporter, hub: Hub | None = None) -> list[RemoteFile]:
    hub = hub or hub_for("hub")
    address = hub.listing(repo)

    def listing() -> Generator[Any]:
        with _get(address) as response:
            yield response.json()

    pauses = iter(RETRY_PAUSES)
    for attempt in count():
        try:
            (answer,) = _cancellable(listing(), reporter)
            break
        except requests.JSONDecodeError as error:
            raise _no_hub(address) from error
        except requests.RequestException as error:
            if error.response is None and attempt >= _PAUSES_WHEN_UNREACHABLE:
                raise HubUnreachable(_cause(error, address)) from error
            if not (_may_pass(error) and _waited(error, pauses, reporter)):
                raise ModelUnavailable(_cause(error, address)) from error
    try:
        return hub.files(repo, answer)
    except (KeyError, TypeError, ValueError) as error:
        raise _no_hub(address) from error


def bytes_missing(files: Sequence[RemoteFile], folder: Path) -> int:
    return sum(max(file.size - _size(folder / file.path), 0) for file in files)


def download(files: Sequence[RemoteFile], folder: Path, reporter: Reporter) -> None:
    """Completes the files in `folder`, keeping what an earlier attempt left, and verifies them."""
    total = sum(file.size for file in files)
    done = 0

    def report_download(more: int) -> None:
        reporter.report("downloading", done + more, total)

    def report_check(more: int) -> None:
        reporter.report("verifying", done + more, total)

    for file in files:
        _complete(file, folder / file.path, report_download, reporter)
        done += file.size
    done = 0
    for file in files:
        path = folder / file.path
        if not _verified(file, path, report_check):
            _complete(file, path, report_download, reporter)
            if not _verified(file, path, report_check):
                raise ModelUnavailable("wrong_checksum", name=file.path)
        done += file.size


def _complete(
    file: RemoteFile, target: Path, report: Callable[[int], None], reporter: Reporter
) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.touch()
    furthest = _size(target)
    report(min(furthest, file.size))
    pauses = iter(RETRY_PAUSES)
    while _size(target) < file.size:
        fault = None
        try:
            _append(file, target, report, reporter)
        except requests.RequestException as error:
            if not _may_pass(fault := error):
                raise ModelUnavailable(_cause(error, file.address)) from error
        if _size(target) > furthest:
            furthest, pauses = _size(target), iter(RETRY_PAUSES)
        elif not _waited(fault, pauses, reporter):
            cause = _cause(fault, file.address) if fault else Phrase("download_cut")
            raise ModelUnavailable("download_resumes", cause=cause)


def _may_pass(error: requests.RequestException) -> bool:
    if error.response is None:
        return not isinstance(error, ValueError)
    return error.response.status_code in _PASSING_STATUSES


def _waited(
    error: requests.RequestException | None, pauses: Iterator[float], reporter: Reporter
) -> bool:
    """False if it is time to give up."""
    seconds = next(pauses, None)
    asked = asked_pause(error.response.headers) if error and error.response is not None else 0
    if seconds is None or asked > _LONGEST_PAUSE:
        return False
    pause(max(seconds, asked), reporter.cancelled)
    return True


def _append(
    file: RemoteFile, target: Path, report: Callable[[int], None], reporter: Reporter
) -> None:
    start = _size(target)

    def chunks() -> Generator[tuple[int, bytes]]:
        with _get(file.address, start) as response:
            # Some mirrors ignore the range, and ModelScope honours it with the status 200.
            position = start if response.status_code == requests.codes.partial_content else 0
            if stated := re.match(r"bytes[ =](\d+)-", response.headers.get("Content-Range", "")):
                position = int(stated[1])
            for chunk in response.iter_content(_CHUNK):
                yield position, chunk
                position += len(chunk)

    with target.open("r+b") as out, closing(_cancellable(chunks(), reporter)) as received:
        for position, chunk in received:
            out.seek(position)
            out.write(chunk)
            if out.tell() > file.size:
                return
            report(out.tell())


def _verified(file: RemoteFile, path: Path, report: Callable[[int], None]) -> bool:
    """A file that differs from the hub's is deleted."""
    is_sha256 = len(file.digest) == 64
    digest = hashlib.sha256() if is_sha256 else hashlib.sha1(b"blob %d\0" % file.size)
    with path.open("rb") as stream:
        while chunk := stream.read(_HASH_CHUNK):
            digest.update(chunk)
            report(min(stream.tell(), file.size))
    if _size(path) != file.size or digest.hexdigest() != file.digest:
        path.unlink()
    return path.exists()


def _get(address: str, start: int = 0) -> requests.Response:
    # A range counts the bytes as sent, so they must not be compressed.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    silence = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    timeout = (_CONNECT_SECONDS, (int(silence) if silence.isdecimal() else 0) or 30)
    response = requests.get(address, headers=headers, stream=True, timeout=timeout)
    if not response.ok:
        response.close()
        response.raise_for_status()
    return response


def _host(address: str) -> str:
    return urlsplit(address).hostname or address


def _no_hub(address: str) -> ModelUnavailable:
    return ModelUnavailable("not_a_hub", host=_host(address))


def _cause(error: requests.RequestException, address: str) -> str:
    if error.response is not None:
        return Phrase(
            "hub_answered",
            host=_host(address),
            status=error.response.status_code,
            reason=error.response.reason,
        )
    if isinstance(error, requests.exceptions.SSLError):
        return Phrase("hub_not_secure", host=_host(address))
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return Phrase("download_cut")
    if isinstance(error, ValueError):
        return Phrase("hub_address", address=address)
    return Phrase("hub_unreachable", host=_host(address))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _cancellable(items: Generator[T], reporter: Reporter) -> Generator[T]:
    """Draws `items` in a thread, because a read from a silent server cannot be interrupted."""
    passed: queue.Queue[tuple[T] | Exception | None] = queue.Queue(maxsize=64)
    abandoned = threading.Event()

    def put(message: tuple[T] | Exception | None) -> bool:
        while not abandoned.is_set():
            with suppress(queue.Full):
                passed.put(message, timeout=POLL_SECONDS)
                return True
        return False

    def draw() -> None:
        try:
            with closing(items):
                if all(put((item,)) for item in items):
                    put(None)
        except Exception as error:
            put(error)

    threading.Thread(target=draw, name="download", daemon=True).start()
    try:
        while True:
            reporter.check()
            try:
                message = passed.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            if message is None:
                return
            if isinstance(message, Exception):
                raise message
            yield message[0]
    finally:
        abandoned.set()
