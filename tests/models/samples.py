"""Tiny model files, written with the libraries that write the real ones."""

import json
from collections.abc import Mapping
from pathlib import Path

import gguf
import numpy as np
import safetensors.numpy

TEMPLATE = "{% for message in messages %}{{ message.content }}{% endfor %}"


def write_gguf(
    path: Path,
    architecture: str = "llama",
    template: str = TEMPLATE,
    metadata: Mapping[str, str | int | list[str]] | None = None,
    weights: int = 1024,
) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_token_list([f"token{number}" for number in range(600)])
    writer.add_token_types([1] * 600)
    if template:
        writer.add_chat_template(template)
    for key, value in (metadata or {}).items():
        writer.add_key_value(key, value, gguf.GGUFValueType.get_type(value))
    writer.add_tensor("token_embd.weight", np.arange(weights, dtype=np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def encoder_files(architecture: str = "BertModel") -> dict[str, bytes]:
    return {
        "config.json": json.dumps({"architectures": [architecture]}).encode(),
        "modules.json": b"[]",
        "1_Pooling/config.json": b"{}",
        "model.safetensors": safetensors.numpy.save({"weight": np.ones(64, np.float32)}),
    }


def write_folder(folder: Path, files: Mapping[str, bytes]) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def bfloat16_file(shapes: Mapping[str, tuple[int, ...]]) -> bytes:
    header, data = {}, b""
    for name, shape in shapes.items():
        values = np.random.default_rng(len(data)).standard_normal(shape, np.float32)
        bits = (values.view(np.uint32) >> 16).astype(np.uint16).tobytes()
        offsets = [len(data), len(data) + len(bits)]
        header[f"model.{name}.weight"] = {"dtype": "BF16", "shape": shape, "data_offsets": offsets}
        data += bits
    index = json.dumps(header).encode()
    return len(index).to_bytes(8, "little") + index + data


def llama_files(model_type: str = "llama") -> dict[str, bytes]:
    """A one-layer model with random weights, in SmolLM2's layout or in that of "smollm3"."""
    width = 256
    vocabulary = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<tool_call>", "a", "b", "ab"]
    shapes = {"embed_tokens": (len(vocabulary), width), "norm": (width,)}
    shapes |= {f"layers.0.{name}_layernorm": (width,) for name in ("input", "post_attention")}
    shapes |= {f"layers.0.self_attn.{name}_proj": (width, width) for name in "qkvo"}
    shapes |= {f"layers.0.mlp.{name}_proj": (width, width) for name in ("gate", "up", "down")}
    ids = {token: number for number, token in enumerate(vocabulary)}
    documents = {
        "config.json": {
            "model_type": model_type,
            "vocab_size": len(vocabulary),
            "max_position_embeddings": 64,
            "hidden_size": width,
            "intermediate_size": width,
            "num_hidden_layers": 1,
            "num_attention_heads": 4,
            "num_key_value_heads": 4,
            "rms_norm_eps": 1e-5,
            "rope_theta": 10000,
            "bos_token_id": 1,
            "eos_token_id": 2,
            "pad_token_id": 2,
        },
        "tokenizer.json": {
            "added_tokens": [
                {"id": ids[token], "content": token, "special": token != "<tool_call>"}
                for token in vocabulary[:4]
            ],
            "model": {"vocab": ids, "merges": ["a b"]},
        },
        "tokenizer_config.json": {"unk_token": vocabulary[0], "chat_template": TEMPLATE},
    }
    files = {name: json.dumps(document).encode() for name, document in documents.items()}
    if model_type == "llama":
        return files | {"model.safetensors": bfloat16_file(shapes)}
    tensors = list(shapes.items())
    return files | {
        "tokenizer_config.json": b"{}",
        "chat_template.jinja": TEMPLATE.encode(),
        "model-00001-of-00002.safetensors": bfloat16_file(dict(tensors[:5])),
        "model-00002-of-00002.safetensors": bfloat16_file(dict(tensors[5:])),
    }
