"""Compares a converted model with its original: `python -m tests.models.compare_logits DIR GGUF`.

Prints, for the unquantised and the quantised file, the share of positions with the same likeliest
next token, and the mean KL divergence from the original.
"""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import torch
from llama_cpp import Llama
from transformers import AutoModelForCausalLM, AutoTokenizer

from desktop.inference.download.convert import write_gguf
from desktop.inference.identify import identify

MESSAGES = [
    {"role": "user", "content": "Who printed Poor Richard's Almanack in 1732?\n\n(书问)"},
    {
        "role": "assistant",
        "content": "Benjamin Franklin printed it in Philadelphia. He was born in Boston in 1706, "
        "learned the trade from his brother James, and later founded a library, a fire company "
        "and a university. He is also known for his experiments with electricity.",
    },
]


def measure(path: Path, tokens: list[int], expected: torch.Tensor) -> dict[str, float]:
    with closing(Llama(str(path), n_ctx=256, logits_all=True, verbose=False)) as model:
        model.eval(tokens)
        found = torch.tensor(model.scores[: len(tokens)]).log_softmax(-1)
    return {
        "agreement": (found.argmax(-1) == expected.argmax(-1)).float().mean().item(),
        "divergence": (expected.exp() * (expected - found)).sum(-1).mean().item(),
    }


def compare(original: Path, quantised: Path) -> dict[str, object]:
    tokenizer = AutoTokenizer.from_pretrained(original)
    text = tokenizer.apply_chat_template(MESSAGES, tokenize=False)
    tokens = tokenizer.encode(text)
    with torch.no_grad():
        model = AutoModelForCausalLM.from_pretrained(original, dtype=torch.float32)
        expected = model(torch.tensor([tokens])).logits[0].log_softmax(-1)
    with closing(Llama(str(quantised), vocab_only=True, verbose=False)) as vocabulary:
        same_tokens = vocabulary.tokenize(text.encode(), special=True) == tokens
    with tempfile.TemporaryDirectory() as folder:
        unquantised = Path(folder) / "unquantised.gguf"
        write_gguf(identify(quantised), original, unquantised, lambda _: None)
        return {
            "positions": len(tokens),
            "same_tokens": same_tokens,
            "unquantised": measure(unquantised, tokens, expected),
            "quantised": measure(quantised, tokens, expected),
        }


if __name__ == "__main__":
    print(json.dumps(compare(Path(sys.argv[1]), Path(sys.argv[2]))))
