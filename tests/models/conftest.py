from pathlib import Path

import pytest

from desktop.inference.store import ModelStore


@pytest.fixture
def store(tmp_path: Path) -> ModelStore:
    return ModelStore(tmp_path / "模型 models")
