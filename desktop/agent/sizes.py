"""How much a model is given to read, and may write, by its window and its measured speed."""

from dataclasses import dataclass

from desktop.inference.chat import Completion

WEIGHT_PER_TOKEN = 4
"""This holds for English. Chinese may cost half as much again, so windows count tokens."""
_READING_SECONDS = 10
_LEAST_TOKENS, _MOST_TOKENS = 750, 6000
"""These bound a round's results. With fewer tokens, the evidence is too often missing."""
_SHORTEST_ANSWER, _LONGEST_ANSWER = 320, 4096


@dataclass
class Sizes:
    window: int
    is_patient: bool = False
    """The user has said that time does not matter."""
    _tokens_read: int = 0
    _seconds: float = 0

    def measure(self, completion: Completion) -> None:
        if completion.reading_seconds:
            self._tokens_read += completion.prompt_tokens - completion.cached_tokens
            self._seconds += completion.reading_seconds

    def result(self, calls: int = 1) -> int:
        """The weight of text for each of a round's calls. Each further call adds half as much."""
        quick: float = _MOST_TOKENS
        if self._seconds and not self.is_patient:
            quick = _READING_SECONDS * self._tokens_read / self._seconds
        # In whole steps, so that the noise in a speed does not change an answer.
        steps = max(1, int(quick) // _LEAST_TOKENS)
        tokens = min(steps * _LEAST_TOKENS * (calls + 1) // 2, _MOST_TOKENS, self.window // 4)
        return tokens * WEIGHT_PER_TOKEN // calls

    @property
    def answer(self) -> int:
        """Return the most tokens that an answer may have."""
        return min(max(self.window // 8, _SHORTEST_ANSWER), _LONGEST_ANSWER)

    @property
    def history(self) -> int:
        return self.window // 6 * WEIGHT_PER_TOKEN
