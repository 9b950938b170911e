"""Whether a text obeys a grammar, told by llama.cpp itself with a vocabulary of single bytes."""

from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import gguf
import numpy as np

from desktop.inference.local.llama_context import load_model
from desktop.inference.local.sampling import Sampler
from desktop.inference.local.vocabulary import Vocabulary

SPECIAL = ["<unk>", "<s>", "</s>"]


@cache
def byte_vocabulary(marks=()):
    with TemporaryDirectory() as folder:
        writer = gguf.GGUFWriter(path := Path(folder) / "bytes.gguf", "llama")
        writer.add_tokenizer_model("llama")
        writer.add_token_list([*SPECIAL, *(f"<0x{byte:02X}>" for byte in range(256)), *marks])
        writer.add_token_types([2, 3, 3] + [int(gguf.TokenType.BYTE)] * 256 + [3] * len(marks))
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.close()
        return Vocabulary(load_model(path, vocabulary_only=True))


def obeys(text, grammar):
    vocabulary = byte_vocabulary()
    tokens = [*(len(SPECIAL) + byte for byte in text.encode()), SPECIAL.index("</s>")]
    with closing(Sampler(vocabulary, None, grammar, 0)) as sampler:
        return all(sampler.pick(np.eye(1, vocabulary.size, t, np.float32)[0]) == t for t in tokens)
