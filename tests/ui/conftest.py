"""The real window, with its real worker processes. Only the models are scripted."""

import pytest
from PySide6.QtCore import QEvent

from desktop.app.workers.service import Backend
from desktop.ui.shell import Shell
from tests.processes import workers
from tests.ui import fakes
from tests.ui.driving import User


def pytest_collection_modifyitems(items):
    for item in items:
        if "qapp" in item.fixturenames:
            item.add_marker(pytest.mark.qt_log_ignore("This plugin does not support"))


@pytest.fixture
def start(qtbot, qapp, library, monkeypatch):
    """Opens the window, and gives its user. Called again, it is a restart."""
    running = []

    def quit_():
        while running:
            running.pop().close()
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def start(engine=fakes.engine_without_vectors):
        quit_()
        running.append(shell := Shell(qapp, Backend(engine, fakes.measure)))
        shell.open(library.folder)
        user = User(qtbot, shell, monkeypatch)
        user.wait(shell.window.isActiveWindow)
        user.wait_for_the_service()
        return user

    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr("desktop.ui.common.banners._UNDO_MS", 3_600_000)
    yield start
    quit_()
    assert not workers()
