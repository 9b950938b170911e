"""Whether a sentence of an answer is borne out by some text, judged by its words."""

import re
from dataclasses import dataclass

from desktop.agent.numbers import numbers, possible_numbers
from desktop.index.terms import content_words, fold, index_terms
from desktop.language import cjk_count

_NAME = re.compile(r"(?<=[\w,;] )[A-Z][\w'’-]+")
_LIST_NUMBER = re.compile(r"^\s*\d{1,2}[.)、]\s*")
_LEAST_SHARE = 1 / 3
"""Of the words that a claim adds to the question. A fair paraphrase keeps more than this."""
_SMALLEST_CHECKED = 3
"""One and two are mostly not counts: "no one", "the first", 一起."""


@dataclass(frozen=True)
class Claim:
    """What a sentence says that its question did not."""

    words: frozenset[str]
    names: frozenset[str]
    numbers: frozenset[float]

    @classmethod
    def of(cls, sentence: str, question: str) -> "Claim":
        sentence = _LIST_NUMBER.sub("", sentence)
        asked = {*index_terms(question), *content_words(question)}
        stated = numbers(sentence) - possible_numbers(question)
        return cls(
            frozenset(
                word for word in content_words(sentence) if word not in asked and not numbers(word)
            ),
            frozenset(content_words(" ".join(_NAME.findall(sentence)))) - asked,
            frozenset(number for number in stated if number >= _SMALLEST_CHECKED or number % 1),
        )

    def found_in(self, text: str) -> set[str | float]:
        terms, folded = set(index_terms(text)), fold(text)
        words = {word for word in self.words if word in terms or _shares_characters(word, folded)}
        return {*words, *(self.numbers & possible_numbers(text))}

    def slips(self, text: str) -> list[str]:
        """The names and numbers that the text lacks, if it has half of the claim's words."""
        found = self.found_in(text)
        lacking = [
            *sorted(self.names - set(index_terms(text))),
            *(f"{number:.15g}" for number in sorted(self.numbers - found)),
        ]
        return lacking if 2 * len(self.words & found) >= len(self.words) else []

    def is_supported_by(self, text: str, translated: bool = False) -> bool:
        """In a translation only the numbers can be compared."""
        found = self.found_in(text)
        if not self.numbers <= found:
            return False
        if translated:
            return True
        if not self.names <= set(index_terms(text)):
            return False
        return bool(self.names or self.numbers) or len(found) >= _LEAST_SHARE * len(self.words)


def _shares_characters(word: str, text: str) -> bool:
    # Modern Chinese says in two characters what a classical text says in one of them.
    return bool(cjk_count(word)) and 2 * sum(char in text for char in word) >= len(word)
