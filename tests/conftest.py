import os
import threading
from pathlib import Path

import platformdirs
import pytest

from desktop.app.library.library import Library
from desktop.app.models.choice import model_store
from desktop.app.system.settings import Settings
from desktop.inference.catalog import load_catalog
from tests.fakes import BOOKS, add_text
from tests.inference.mock_server import mock_server
from tests.models.hub import Hub

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

MODELS = (
    "SmolLM2-135M-Instruct",
    "paraphrase-multilingual-MiniLM-L12-v2",
    "ms-marco-MiniLM-L6-v2",
)


@pytest.fixture(scope="session")
def real_models_folder():
    """Kept between runs, so that the test models are downloaded once."""
    default = platformdirs.user_cache_path("shuwen", appauthor=False) / "test-models"
    return Path(os.environ.get("SHUWEN_TEST_MODELS") or default)


@pytest.fixture
def real_models(real_models_folder, monkeypatch):
    """The smallest real model of each role is in use."""
    monkeypatch.setenv("SHUWEN_MODELS", str(real_models_folder))
    Settings(threads=1).save()  # llama.cpp's threads spin while another test holds a core.
    for name in MODELS:
        model_store().get(name, lambda _progress: None, lambda: False)
        model_store().use(name)


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    """One for the run, since jieba takes a second to fill its cache."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture(autouse=True)
def own_folders(monkeypatch, tmp_path_factory, shared_home, real_models_folder):
    """No test sees the user's library, models or settings."""
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("SHUWEN_HOME", str(shared_home))
    monkeypatch.setenv("SHUWEN_LIBRARY", str(folder / "library"))
    monkeypatch.setenv("SHUWEN_MODELS", str(folder / "models"))
    load_catalog()  # Cached before the folder in which a user may also keep GGUF files is moved.
    monkeypatch.setattr("desktop.bundled.MODELS", folder / "bundled")
    monkeypatch.setattr("desktop.app.system.machine.on_battery", lambda: False)
    monkeypatch.setattr("desktop.app.system.native.TRIALS", {})  # They take seconds each.
    monkeypatch.setattr("desktop.inference.server.config.USUAL_PORTS", ())
    yield
    for name in ("settings.json", "settings.damaged.json", "server.json", "window.ini"):
        (shared_home / name).unlink(missing_ok=True)


@pytest.fixture
def hub(monkeypatch):
    with Hub() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        monkeypatch.setenv("HF_ENDPOINT", server.url + "/")
        monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "3600")  # A stall lasts until it is released.
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("desktop.inference.download.transfer.RETRY_PAUSES", (0, 0))
        yield server
        server.released.set()
        server.shutdown()
        thread.join()


@pytest.fixture
def chat_server():
    with mock_server() as server:
        yield server


@pytest.fixture
def library():
    with Library() as opened:
        yield opened


@pytest.fixture
def stocked(library, tmp_path):
    """A library with two English books and a Chinese one, searchable by keyword."""
    for name, text in BOOKS.items():
        add_text(library, tmp_path / name, text)
    return library
