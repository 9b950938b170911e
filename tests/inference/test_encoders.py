from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from desktop.inference.encoders.models import share_vocabulary


class Loaded:
    """As transformers wraps one."""

    def __init__(self, *words):
        vocabulary = {word: number for number, word in enumerate(words)}
        self.backend_tokenizer = Tokenizer(WordLevel(vocabulary, unk_token=words[0]))


def test_only_equal_vocabularies_become_one():
    first, twin, other = loaded = Loaded("a", "b"), Loaded("a", "b"), Loaded("a", "c", "b")
    for each in loaded:
        share_vocabulary(each)
    assert [each.backend_tokenizer.encode("b").ids for each in loaded] == [[1], [1], [2]]
    first.backend_tokenizer.model.unk_token = "b"
    assert [each.backend_tokenizer.model.unk_token for each in (twin, other)] == ["b", "a"]
