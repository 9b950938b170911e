"""The prompts and fixed sentences of one language, from resources/prompts."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from desktop import bundled
from desktop.inference.chat import Message, Request


@dataclass(frozen=True)
class Prompts:
    language: str
    _data: dict[str, Any]

    def text(self, key: str, **values: object) -> str:
        template: str = self._data["text"][key]
        return template.format(**values)

    def request(self, task: str, content: str) -> Request:
        """The task's instruction and worked examples, which never change, and then `content`."""
        fixed = [Message("system", self._data[task]["system"].strip())]
        for example in self._data[task].get("example", []):
            fixed.append(Message("user", example["user"].strip()))
            fixed.append(Message("assistant", example["assistant"].strip()))
        return Request((*fixed, Message("user", content)), fixed=len(fixed))


@cache
def prompts_for(language: str) -> Prompts:
    with (bundled.RESOURCES / "prompts" / f"{language}.toml").open("rb") as file:
        return Prompts(language, tomllib.load(file))
