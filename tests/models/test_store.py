import json
import pickle
import subprocess
import sys
from pathlib import Path
from typing import get_args

import gguf
import pytest

from desktop import bundled
from desktop.errors import ShuwenError
from desktop.inference import gguf_file, identify
from desktop.inference.catalog import DRIVERS, ROLES, Source, Tier, load_catalog
from desktop.inference.store import ModelStore, Progress
from tests.models.samples import encoder_files, write_folder, write_gguf

QWEN, SMOL = "Qwen3-4B-Instruct-2507", "SmolLM2-1.7B-Instruct"


def install(store: ModelStore, *names: str) -> None:
    for name in names:
        write_gguf(store.folder / f"{name}-Q4_K_M.gguf")


def names(models) -> list[str]:
    return [model.spec.name for model in models]


def test_catalog_entries_are_complete():
    catalog = load_catalog()
    assert len({spec.name for spec in catalog}) == len(catalog)
    for spec in catalog:
        assert spec.role in ROLES and spec.driver in DRIVERS
        assert spec.tier in get_args(Tier) and spec.source in get_args(Source)
        assert spec.size and spec.languages and spec.repo and spec.licence != "unknown"
        assert spec.file.endswith(".gguf") == (spec.role == "chat")


def test_candidates_are_the_recommended_model_then_its_fallbacks(store):
    assert [spec.name for spec in store.candidates("chat")] == [
        QWEN,
        "Qwen3-1.7B",
        "SmolLM3-3B",
        SMOL,
    ]
    for role in ("embed", "rerank"):
        assert [spec.tier for spec in store.candidates(role)] == ["recommended", "fallback"]


def test_listing_imports_no_model_or_network_library(store):
    install(store, QWEN)
    write_folder(store.folder / "e5-small-v2", encoder_files())
    program = (
        "import sys, pathlib; from desktop.inference.store import ModelStore\n"
        "assert len(ModelStore(pathlib.Path(sys.argv[1])).installed()) >= 2\n"
        "print(*sys.modules)"
    )
    command = [sys.executable, "-c", program, str(store.folder)]
    modules = subprocess.check_output(command, text=True, cwd=Path(__file__).parents[2]).split()
    heavy = {"torch", "llama_cpp", "gguf", "huggingface_hub", "requests", "httpx2"}
    assert heavy.isdisjoint(modules)


def test_what_crosses_processes_can_be_pickled(store):
    install(store, QWEN)
    values = (store.active("chat"), Progress(QWEN, "verifying", 1, 2))
    assert pickle.loads(pickle.dumps(values)) == values


def test_missing_folder_is_empty_and_is_not_created(store):
    assert store.installed() == []
    assert store.active("chat") is None
    assert not store.folder.exists()


def test_files_dropped_in_are_found_best_first(store):
    install(store, "SmolLM2-135M-Instruct", SMOL)
    write_gguf(store.folder / "mine.GGUF")
    write_gguf(bundled.MODELS / f"{QWEN}-Q4_K_M.gguf")
    write_gguf(store.folder / "._mine.gguf")
    (store.folder / "broken.gguf").write_bytes(b"GGUF")
    assert names(store.installed("chat")) == [QWEN, SMOL, "mine", "SmolLM2-135M-Instruct"]
    assert store.installed("embed") == []


def test_choice_and_driver_outlive_the_process(store):
    install(store, QWEN, SMOL)
    assert store.active("chat").spec.name == QWEN
    chosen = store.use(SMOL.lower(), "native")
    assert (chosen.spec.name, chosen.spec.driver) == (SMOL, "native")
    assert ModelStore(store.folder).active("chat") == chosen
    assert store.use(SMOL).spec.driver == "native"
    chosen.path.unlink()
    assert store.active("chat").spec.name == QWEN


@pytest.mark.parametrize("damage", ["", "{", "[]", '{"active": 3}'])
def test_damaged_choices_leave_the_models_usable(store, damage):
    install(store, QWEN, SMOL)
    (store.folder / "choices.json").write_text(damage)
    assert store.active("chat").spec.name == QWEN
    store.use(SMOL)
    assert store.active("chat").spec.name == SMOL


def test_use_refuses_what_makes_no_sense(store):
    write_folder(store.folder / "e5-small-v2", encoder_files())
    with pytest.raises(ShuwenError, match="Installed: e5-small-v2"):
        store.use(QWEN)
    with pytest.raises(ShuwenError, match="Only a chat model"):
        store.use("e5-small-v2", "native")


def test_added_file_stays_where_it_is(store, tmp_path, monkeypatch):
    metadata = {"general.languages": ["en-US", "fr"], "llama.context_length": 2048}
    path = write_gguf(tmp_path / "下载" / "mine.gguf", metadata=metadata)
    monkeypatch.chdir(path.parent)
    model = store.add(Path("mine.gguf"))
    assert model.path == path
    assert (model.spec.languages, model.spec.context) == (("en", "fr"), 2048)
    assert (model.spec.driver, model.spec.thinking) == ("stepwise", False)
    assert store.add(path) == model
    assert ModelStore(store.folder).installed() == [model]


@pytest.mark.parametrize(
    ("file", "metadata"),
    [(f"{QWEN}-UD-Q6_K_XL.gguf", {}), ("renamed.gguf", {"general.name": QWEN})],
)
def test_another_copy_of_a_known_model_gets_its_settings(store, tmp_path, file, metadata):
    spec = store.add(write_gguf(tmp_path / file, metadata=metadata)).spec
    assert (spec.name, spec.driver, spec.languages) == (Path(file).stem, "native", ("en", "zh"))


@pytest.mark.parametrize(
    ("architecture", "listed", "languages"),
    [("qwen2", ["en"], ("en", "zh")), ("llama", ["multilingual", "en"], ()), ("llama", None, ())],
)
def test_languages_from_metadata(store, tmp_path, architecture, listed, languages):
    metadata = {"general.languages": listed} if listed else {}
    path = write_gguf(tmp_path / "mine.gguf", architecture, metadata=metadata)
    assert store.add(path).spec.languages == languages


@pytest.mark.parametrize(("billions", "driver"), [(3.2, "stepwise"), (3.88, "native")])
def test_driver_is_native_from_4b(store, tmp_path, monkeypatch, billions, driver):
    header = gguf_file.GgufHeader({"tokenizer.chat_template": "x"}, int(billions * 1e9), 0)
    monkeypatch.setattr(identify, "read_header", lambda _: header)
    assert store.add(write_gguf(tmp_path / "mine.gguf")).spec.driver == driver


def test_model_that_cannot_stop_thinking_is_marked(store, tmp_path):
    template = "{% if add_generation_prompt %}<think>{% endif %}"
    assert store.add(write_gguf(tmp_path / "mine.gguf", template=template)).spec.thinking


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a GGUF"),
        (b"<html>Not found</html>", "not a GGUF"),
        (b"GGUF\1\0\0\0", "version of GGUF"),
        (b"GGUF\3\0\0\0" + b"\xff" * 64, "damaged"),
        (b"GGUF\3\0\0\0" + b"\xff" * 16 + bytes(4096), "damaged"),
    ],
    ids=["empty", "page", "old", "noise", "zeros"],
)
def test_add_refuses_what_is_no_gguf(store, tmp_path, content, message):
    (tmp_path / "bad.gguf").write_bytes(content)
    with pytest.raises(ShuwenError, match=message):
        store.add(tmp_path / "bad.gguf")
    assert store.installed() == []


def test_file_cut_anywhere_is_refused(tmp_path):
    whole = write_gguf(tmp_path / "whole.gguf").read_bytes()
    for length in [*range(4, len(whole), 97), len(whole) - 1]:
        (tmp_path / "cut.gguf").write_bytes(whole[:length])
        with pytest.raises(ShuwenError, match="cut short"):
            gguf_file.read_header(tmp_path / "cut.gguf")


def test_block_sizes_agree_with_the_gguf_package():
    assert gguf_file.BLOCKS.items() <= gguf.GGML_QUANT_SIZES.items()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"template": ""}, "not a chat model"),
        ({"metadata": {"llama.pooling_type": 3}}, "not a chat model"),
        ({"metadata": {"general.type": "adapter"}}, "not a chat model"),
        ({"metadata": {"split.count": 2}}, "split model"),
    ],
)
def test_add_refuses_a_gguf_that_cannot_chat(store, tmp_path, options, message):
    with pytest.raises(ShuwenError, match=message):
        store.add(write_gguf(tmp_path / "other.gguf", **options))


def test_add_names_a_missing_file_and_a_wrong_role(store, tmp_path):
    with pytest.raises(ShuwenError, match="does not exist"):
        store.add(tmp_path / "gone.gguf")
    with pytest.raises(ShuwenError, match="a chat model, not an embedding model"):
        store.add(write_gguf(tmp_path / "mine.gguf"), "embed")


def test_added_folders_get_their_role_and_prefixes(store, tmp_path):
    prompts = json.dumps({"prompts": {"query": "Q: ", "document": "D: "}}).encode()
    files = encoder_files() | {"config_sentence_transformers.json": prompts}
    spec = store.add(write_folder(tmp_path / "embedder", files)).spec
    assert (spec.role, spec.query_prefix, spec.passage_prefix) == ("embed", "Q: ", "D: ")
    reranker = write_folder(tmp_path / "ranker", encoder_files("BertForSequenceClassification"))
    assert store.add(reranker) == store.active("rerank")
    config = {"architectures": ["BertForSequenceClassification"], "id2label": {"0": "ENTAILMENT"}}
    files = encoder_files() | {"config.json": json.dumps(config).encode()}
    write_folder(store.folder / "judge", files)
    assert store.installed("rerank") == [store.active("rerank")]
    assert "You can delete it" in store.faults()[0]


def test_plain_transformers_folder_needs_its_role(store, tmp_path):
    folder = write_folder(tmp_path / "bert", encoder_files())
    (folder / "modules.json").unlink()
    with pytest.raises(ShuwenError, match="embed or rerank"):
        store.add(folder)
    assert store.add(folder, "embed") == store.active("embed")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": b""}, "not a model folder"),
        (encoder_files() | {"config.json": b"{"}, "damaged"),
        (encoder_files() | {"model.safetensors": encoder_files()["model.safetensors"][:-1]}, "cut"),
    ],
)
def test_add_refuses_a_broken_folder(store, tmp_path, files, message):
    with pytest.raises(ShuwenError, match=message):
        store.add(write_folder(tmp_path / "folder", files))
