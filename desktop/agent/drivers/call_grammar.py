"""GBNF rules that hold calls to their tools' schemas, in the model's own format."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from desktop.agent.drivers.grammars import literal, unlike
from desktop.agent.tools.base import Tool
from desktop.inference.chat import CallFormat

_CHARACTER = {"json": r'[^"\\\x00-\x1F', "xml": r"[^<\x00-\x1F"}
"""A class that is left open, so that more can be ruled out."""
_TYPES = {"string": "string", "integer": "[0-9]{1,9}", "boolean": '("true" | "false")'}
_MOST_ITEMS = 4
_PLAIN = re.compile(r'[^"\\<]{1,100}')


def call_rules(
    tools: Sequence[Tool],
    known: Mapping[str, Sequence[str]],
    asked: Sequence[str] = (),
    form: CallFormat = "json",
) -> str:
    """The rule `call`. `known` has, for some arguments, the only values that they can take.

    A query must differ from those `asked`, or add a word: told to try again, a model repeats it.
    """
    char, quote = _CHARACTER[form], r'"\""' if form == "json" else ""
    letter = rf'({char}] | "\\" ["\\])' if form == "json" else f"{char}]"
    plain = (query for query in asked if _PLAIN.fullmatch(query))
    opening = unlike(plain, char, r'" " [^ "<\\\x00-\x1F]') if asked else letter
    rules = [
        f"string ::= {quote} {letter}{{1,240}} {quote}",
        f"query ::= {quote} {opening} {letter}{{0,240}} {quote}",
        rf'item ::= "\"" {_CHARACTER["json"]}]{{1,120}} "\""',
    ]
    for at, tool in enumerate(tools):
        values = {
            name: name if name == "query" else _value(known.get(name), field, form)
            for name, field in tool.properties.items()
        }
        rules.append(f"tool{at} ::= {(_json if form == 'json' else _xml)(tool, values)}")
    any_tool = " | ".join(f"tool{at}" for at in range(len(tools)))
    return "\n".join([rf'call ::= "<tool_call>\n" ({any_tool}) "\n</tool_call>"', *rules])


def _value(choices: Sequence[str] | None, field: Mapping[str, Any], form: CallFormat) -> str:
    if choices := choices or field.get("enum"):
        spelled = (json.dumps(c, ensure_ascii=False) if form == "json" else c for c in choices)
        return f"({' | '.join(map(literal, spelled))})"
    if field["type"] == "array":
        return f'"[" (item (", " item){{0,{_MOST_ITEMS - 1}}})? "]"'
    return _TYPES[field["type"]]


def _json(tool: Tool, values: Mapping[str, str]) -> str:
    """Arguments come in the schema's order, in which the required ones are first."""
    pairs = [f"{literal(json.dumps(name) + ': ')} {value}" for name, value in values.items()]
    later = [
        f'(", " {pair})' + "?" * (name not in tool.required)
        for name, pair in zip(values, pairs, strict=True)
    ]
    openings = [" ".join([pair, *later[at + 1 :]]) for at, pair in enumerate(pairs)]
    arguments = openings[0] if tool.required else f"({' | '.join(openings)})?"
    opening = literal(f'{{"name": "{tool.name}", "arguments": {{')
    return f'{opening} {arguments} "}}}}"'


def _xml(tool: Tool, values: Mapping[str, str]) -> str:
    parameters = (
        rf'("<parameter={name}>\n" {value} "\n</parameter>\n")' + "?" * (name not in tool.required)
        for name, value in values.items()
    )
    return rf'"<function={tool.name}>\n" {" ".join(parameters)} "</function>"'
