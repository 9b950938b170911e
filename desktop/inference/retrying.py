"""Waiting before a hub or a server is asked again."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from desktop.errors import Cancelled
from desktop.inference.progress import POLL_SECONDS


def asked_pause(headers: Mapping[str, str]) -> float:
    """The seconds in Retry-After, which may be a date. Otherwise 0."""
    said = headers.get("Retry-After", "").strip()
    with suppress(ValueError, OverflowError):
        return float(said) if said.isdecimal() else _until(said)
    return 0


def _until(date: str) -> float:
    return max(0, parsedate_to_datetime(date).timestamp() - time.time())


def pause(seconds: float, cancelled: Callable[[], bool]) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        if cancelled():
            raise Cancelled
        time.sleep(POLL_SECONDS)
