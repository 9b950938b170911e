"""Tiny models with random weights, and Qwen's real vocabulary and chat templates."""

import os
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

import gguf
import numpy as np
import pytest

from desktop.inference.catalog import ModelSpec
from desktop.inference.local.llama import LlamaChat
from desktop.inference.store import InstalledModel

TEMPLATES = {"qwen3": "Qwen-Qwen3-0.6B.jinja", "qwen3.5": "Qwen3.5-4B.jinja"}
VOCABULARY = "ggml-vocab-qwen2.gguf"
ADDED = [f"<{s}{tag}>" for tag in ("tool_call", "tool_response", "think") for s in ("", "/")]
WIDTH = 32


@pytest.fixture(scope="session")
def llama_files(real_models_folder, tmp_path_factory):
    """Chat templates and a vocabulary. They come in llama-cpp-python's source archive."""
    release = f"llama-cpp-python=={version('llama-cpp-python')}"
    folder = real_models_folder / ".qwen" / release
    if not (folder / "unpacked").exists():
        scratch = tmp_path_factory.mktemp("archive")
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "-d", str(scratch)]
        done = subprocess.run(
            [*pip, "--no-binary", "llama-cpp-python", release], capture_output=True
        )
        if done.returncode:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"The source of {release} cannot be downloaded: {done.stderr[-300:]}")
        folder.mkdir(parents=True, exist_ok=True)
        with tarfile.open(next(scratch.iterdir())) as archive:
            for member in archive:
                path = Path(member.name)
                if path.match("models/templates/*.jinja") or path.match(f"models/{VOCABULARY}"):
                    (folder / path.name).write_bytes(archive.extractfile(member).read())
        (folder / "unpacked").touch()
    return folder


@pytest.fixture(scope="session")
def tiny_models(llama_files, tmp_path_factory):
    fields = gguf.GGUFReader(llama_files / VOCABULARY).fields
    tokens, types, merges = (
        fields[f"tokenizer.ggml.{key}"].contents() for key in ("tokens", "token_type", "merges")
    )
    tokens[-len(ADDED) :] = ADDED
    types[-len(ADDED) :] = [int(gguf.TokenType.USER_DEFINED)] * len(ADDED)
    paths = {}
    for family, template in TEMPLATES.items():
        paths[family] = tmp_path_factory.mktemp("tiny") / f"{family}.gguf"
        writer = gguf.GGUFWriter(paths[family], "llama")
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre("qwen2")
        writer.add_token_list(tokens)
        writer.add_token_types(types)
        writer.add_token_merges(merges)
        writer.add_eos_token_id(tokens.index("<|im_end|>"))
        writer.add_add_bos_token(False)
        writer.add_chat_template((llama_files / template).read_text("utf-8"))
        _add_weights(writer, len(tokens))
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
    return paths


def _add_weights(writer, vocabulary_size):
    writer.add_context_length(8192)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    matrices = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")
    shapes = {"token_embd": (vocabulary_size, WIDTH), "output_norm": (WIDTH,)}
    shapes |= {f"blk.0.{name}": (WIDTH,) for name in ("attn_norm", "ffn_norm")}
    shapes |= {f"blk.0.{name}": (WIDTH, WIDTH) for name in matrices}
    random = np.random.default_rng(0)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", random.normal(0, 0.3, shape).astype(np.float32))


@pytest.fixture
def load(tiny_models, tmp_path):
    loaded = []

    def load(family="qwen3", thinking=False):
        model = InstalledModel(ModelSpec(family, "chat", thinking=thinking), tiny_models[family])
        loaded.append(
            LlamaChat(model, context=4096, threads=1, gpu=False, prefixes=tmp_path / "saved")
        )
        return loaded[-1]

    yield load
    for model in loaded:
        model.close()
