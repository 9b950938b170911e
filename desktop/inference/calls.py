"""How a model spells a tool call: as fixed pieces around the name, the keys and the values."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from desktop.parsing import parse_json


@dataclass(frozen=True)
class CallFormat:
    """A call is `opening` name `named` key value (`between` key value)* `closing`."""

    opening: str
    named: str
    text: tuple[str, str]
    """What stands before and after a value that is text."""
    other: tuple[str, str]
    """These pieces go around any other value, which is written as JSON."""
    between: str
    closing: str
    bare: str
    """What follows the name in a call with no arguments."""

    @property
    def escapes(self) -> bool:
        return self.text[1] == '"'

    @property
    def is_tagged(self) -> bool:
        """Only such calls are known to stand several in a turn, each on a line of its own."""
        return self.opening.startswith("<tool_call>")

    def value(self, value: object) -> str:
        spelled = json.dumps(value, ensure_ascii=False)
        if not isinstance(value, str):
            return spelled.join(self.other)
        return (spelled[1:-1] if self.escapes else value).join(self.text)

    def spelled(self, name: str, arguments: Mapping[str, object]) -> str:
        pairs = self.between.join(key + self.value(value) for key, value in arguments.items())
        return self.opening + name + (self.named + pairs + self.closing if pairs else self.bare)

    def read(self, reply: str) -> Iterator[tuple[str, dict[str, object]]]:
        e = re.escape
        letter = r'(?:\\.|[^"\\])' if self.escapes else "."
        pair = re.compile(
            rf"(\w+)(?:{e(self.text[0])}({letter}*?){e(self.text[1])}"
            rf"|{e(self.other[0])}(.*?){e(self.other[1])})"
            rf"(?:({e(self.closing)})|{e(self.between)}(?=\w+(?:{e(self.text[0])}|{e(self.other[0])})))",
            re.DOTALL,
        )
        for head in re.finditer(
            rf"{e(self.opening)}(\w+)(?:({e(self.bare)})|{e(self.named)})", reply
        ):
            at, is_whole, arguments = head.end(), bool(head[2]), dict[str, object]()
            with suppress(ValueError):
                while not is_whole and (found := pair.match(reply, at)):
                    key, text, other, closing = found.groups()
                    as_json = f'"{text}"' if other is None else other
                    is_plain = other is None and not self.escapes
                    arguments[key] = text if is_plain else parse_json(as_json)
                    at, is_whole = found.end(), closing is not None
                if is_whole:
                    yield head[1], arguments


JSON_CALLS = CallFormat(
    opening='<tool_call>\n{"name": "',
    named='", "arguments": {"',
    text=('": "', '"'),
    other=('": ', ""),
    between=', "',
    closing="}}\n</tool_call>",
    bare='", "arguments": {}}\n</tool_call>',
)
"""That of Qwen3, Hermes and SmolLM3, and of Shuwen's own tool prompt."""

SAMPLE_NAME = "shuwen_probe"
SAMPLE_ARGUMENTS = {"shuwen_a": "shuwen_x", "shuwen_b": 7771, "shuwen_c": "shuwen_y"}
"""These are in order, since some templates sort them."""


def learnt_format(sample: str, bare: str) -> CallFormat | None:
    """Learn it from the sample call as a template wrote it, with its arguments and without."""
    words = [SAMPLE_NAME, *(str(word) for pair in SAMPLE_ARGUMENTS.items() for word in pair)]
    found = re.fullmatch("(.+)".join(["", *words, ""]), sample, re.DOTALL)
    if not found or any(sample.count(word) > 1 for word in words):
        return None
    opening, named, before_text, after_text, before_other, after_other, _, last = found.groups()
    endings = (after_other[at:] for at in range(len(after_other) + 1))
    between = next(filter(after_text.endswith, endings))
    text = (before_text, after_text.removesuffix(between))
    other = (before_other, after_other.removesuffix(between))
    closing, after_name = last.removeprefix(text[1]), bare.partition(SAMPLE_NAME)[2]
    form = CallFormat(opening, named, text, other, between, closing, after_name)
    # A grammar must be able to keep a text from running into what ends it.
    ends_text = (text[1] or between).lstrip().startswith(("<", '"', "'"))
    is_exact = (sample, bare) == (
        form.spelled(SAMPLE_NAME, SAMPLE_ARGUMENTS),
        form.spelled(SAMPLE_NAME, {}),
    )
    return form if is_exact and ends_text and between and closing and after_name else None
