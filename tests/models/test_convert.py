import json
import subprocess
import sys
from pathlib import Path

import gguf
import psutil
import pytest

from desktop.errors import Cancelled
from desktop.inference import gguf_file
from desktop.inference.download import transfer
from desktop.inference.progress import Reporter
from desktop.inference.store import ModelStore, ModelUnavailable, Progress
from tests.models.samples import TEMPLATE, llama_files

NAME = "SmolLM2-135M-Instruct"


def test_safetensors_become_a_quantised_gguf_and_nothing_else_is_left(store, hub):
    hub.publish(NAME, llama_files())
    seen: list[Progress] = []
    model = store.get(NAME, seen.append, lambda: False)
    header = gguf_file.read_header(model.path)
    assert header.number("general.file_type") == gguf.LlamaFileType.MOSTLY_Q4_K_M
    assert header.text("tokenizer.chat_template") == TEMPLATE
    assert header.metadata["tokenizer.ggml.add_bos_token"] is False
    assert (seen[-1].stage, seen[-1].done) == ("converting", seen[-1].total)
    files = [path for path in store.folder.rglob("*") if path.is_file() and path.suffix != ".lock"]
    assert files == [model.path]


def test_smollm3_is_converted_from_its_shards_and_its_template_file(store, hub):
    hub.publish("SmolLM3-3B", llama_files("smollm3"))
    written = gguf.GGUFReader(store.get("SmolLM3-3B", lambda _: None, lambda: False).path)
    fields = {name: field.contents() for name, field in written.fields.items()}
    assert (fields["general.architecture"], len(written.tensors)) == ("smollm3", 11)
    assert fields["tokenizer.ggml.pre"] == "llama-bpe"
    assert fields["tokenizer.chat_template"] == TEMPLATE
    assert fields["tokenizer.ggml.token_type"][2:5] == [
        gguf.TokenType.CONTROL, gguf.TokenType.USER_DEFINED, gguf.TokenType.NORMAL,
    ]  # fmt: skip


def test_cancelled_conversion_stops_its_process_and_keeps_the_download(store, hub):
    hub.publish(NAME, llama_files())
    before = set(psutil.Process().children())
    with pytest.raises(Cancelled):
        store.get(NAME, lambda _: None, lambda: bool(set(psutil.Process().children()) - before))
    assert set(psutil.Process().children()) <= before
    assert store.installed() == []
    assert store.get(NAME, lambda _: None, lambda: False).spec.name == NAME
    assert len(hub.downloads) == len(llama_files())


def test_llama_cpp_is_given_no_path_that_a_code_page_could_garble(store, hub, monkeypatch):
    hub.publish(NAME, llama_files())
    commands, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda c, **k: commands.append(c) or start(c, **k))
    assert not str(store.get(NAME, lambda _: None, lambda: False).path).isascii()
    assert [path.isascii() for path in commands[0][-2:]] == [True, True]


def test_without_llama_cpp_nothing_is_downloaded_to_be_converted(store, hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "llama_cpp", None)
    with pytest.raises(ModelUnavailable, match="not installed"):
        store.get(NAME, lambda _: None, lambda: False)
    assert hub.requests == 0


def test_failed_quantising_gives_its_cause(store, hub):
    files = llama_files()
    # The last weights of the file become NaN, which llama.cpp refuses.
    files["model.safetensors"] = files["model.safetensors"][:-4] + b"\xff" * 4
    hub.publish(NAME, files)
    with pytest.raises(ModelUnavailable, match=r"quantising it failed.*invalid data"):
        store.get(NAME, lambda _: None, lambda: False)
    assert store.installed() == []


@pytest.mark.real_models
def test_converted_model_agrees_with_the_original(real_models_folder: Path):
    model = ModelStore(real_models_folder).get(NAME, lambda _: None, lambda: False)
    original = real_models_folder / ".originals" / NAME
    if not (original / "verified").exists():
        reporter = Reporter(NAME, lambda _: None, lambda: False)
        files = transfer.list_files(model.spec.repo, reporter)
        wanted = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
        transfer.download([file for file in files if file.path in wanted], original, reporter)
        (original / "verified").touch()
    # In a process of its own, so that torch and llama.cpp stay out of the other tests' process.
    command = [sys.executable, "-m", "tests.models.compare_logits", str(original), str(model.path)]
    result = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))
    assert result["same_tokens"]
    assert result["unquantised"]["divergence"] < 0.005
    assert result["unquantised"]["agreement"] > 0.95
    assert result["quantised"]["divergence"] < 0.2
    assert result["quantised"]["agreement"] > 0.7
