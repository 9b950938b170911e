"""Parses a model's reply, whole or in part, into thinking, text and tool calls."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from desktop.agent.toolbox import UNREADABLE
from desktop.agent.tools import TOOLS
from desktop.agent.trace import Call
from desktop.inference.calls import JSON_CALLS, CallFormat
from desktop.parsing import shallow

_THINKING = re.compile(r"<think>(.*?)(?:</think>|\Z)|\A((?:(?!<think>).)*?)</think>", re.DOTALL)
_TAGGED = re.compile(r"<tool_call>(.*?)(?=</tool_call>|<tool_call>|\Z)", re.DOTALL)
_FUNCTION = re.compile(r"<function=([^>\n]+)>(.*?)</function>", re.DOTALL)
_PARAMETER = re.compile(r"<parameter=([^>\n]+)>(.*?)</parameter>", re.DOTALL)
_TOOL_SYNTAX = re.compile(
    r"""</?tool_(?:call|response)|<function[=\s]|\[TOOL_CALLS\]"""
    r"""|(?:```\w*\s*)?(?:\[\s*)?\{\s*["'](?:name|function|tool|arguments|query)["']"""
    rf"""|(?:```\w*\s*)?\b(?:{"|".join(TOOLS)})[({{]"""
)
_MAY_BECOME_SYNTAX = re.compile(r"""(?:`+\w*\s*)?(?:\[\s*)?(?:\{\s*["']?|</?)?(?:\b[a-z_]+)?\Z""")


@dataclass(frozen=True)
class ParsedReply:
    thinking: str
    text: str
    calls: tuple[Call, ...]


def parse(reply: str, finished: bool = True, form: CallFormat = JSON_CALLS) -> ParsedReply:
    """Tool syntax inside thinking is not a call, and none ever stays in the text."""
    thoughts = [inside or unopened for inside, unopened in _THINKING.findall(reply)]
    rest = _THINKING.sub("", reply)
    start = len(rest.partition(form.opening)[0])
    if syntax := _TOOL_SYNTAX.search(rest):
        start = min(start, syntax.start())
    text, written = rest[:start], rest[start:]
    if not finished:
        begun = (form.opening[:size] for size in range(len(form.opening), -1, -1))
        text = _MAY_BECOME_SYNTAX.sub("", text.removesuffix(next(filter(text.endswith, begun))))
    calls = [Call(*call) for call in form.read(written)] if form != JSON_CALLS else []
    calls = calls or [call for body in _TAGGED.findall(rest) for call in _calls(body.strip())]
    if written and not calls:
        calls = [Call(UNREADABLE, {"text": written})]
    return ParsedReply("\n".join(thoughts).strip(), text.strip(), tuple(calls))


def _calls(body: str) -> Iterator[Call]:
    if functions := _FUNCTION.findall(body) if body.startswith("<") else []:
        for name, inside in functions:  # Qwen3.5
            arguments = {key.strip(): value.strip() for key, value in _PARAMETER.findall(inside)}
            yield Call(name.strip(), arguments)
        return
    value = _json(body)
    for item in value if isinstance(value, list) and value else [value]:  # SmolLM2 makes a list.
        fields = item if isinstance(item, dict) else {}
        name, given = fields.get("name"), fields.get("arguments", fields.get("parameters", {}))
        given = _json(given) if isinstance(given, str) else given
        if isinstance(given, dict) and isinstance(name, str):
            yield Call(name, given)
        else:
            yield Call(UNREADABLE, {"text": body})


def _json(text: str) -> object:
    try:
        value: object = shallow(json.JSONDecoder(strict=False).raw_decode(text)[0])
        json.dumps(value, ensure_ascii=False).encode()  # An escaped lone surrogate is no text.
    except (ValueError, RecursionError):
        return None
    return value
