"""Looks at processes, any of which may end between two looks."""

import time
from contextlib import suppress

import psutil

_PATIENCE_SECONDS = 120


def workers(parent=None):
    """Of this process, or of the one with that id."""

    def is_worker(child):
        with suppress(psutil.Error):
            return "spawn_main" in " ".join(child.cmdline())

    return list(filter(is_worker, psutil.Process(parent).children()))


def still_running(processes):
    """After time to end. One that has ended stays a zombie where nothing adopts orphans."""

    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (running := list(filter(runs, processes))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return running
