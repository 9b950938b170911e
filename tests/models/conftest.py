import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

from desktop import bundled
from desktop.inference import download
from desktop.inference.catalog import load_catalog
from desktop.inference.store import ModelStore
from tests.models.hub import Hub


@pytest.fixture
def store(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> ModelStore:
    # The catalog is read and cached first; a developer's own files in models/ must stay unseen.
    load_catalog()
    monkeypatch.setattr(bundled, "MODELS", tmp_path / "bundled")
    return ModelStore(tmp_path / "模型 models")


@pytest.fixture
def hub(monkeypatch: pytest.MonkeyPatch) -> Iterator[Hub]:
    with Hub() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        monkeypatch.setenv("HF_ENDPOINT", server.url + "/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "RETRY_PAUSES", (0, 0))
        yield server
        server.released.set()
        server.shutdown()
        thread.join()
