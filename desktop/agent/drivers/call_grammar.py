"""GBNF rules that hold calls to their tools' schemas, in the model's own format."""

from collections.abc import Mapping, Sequence
from typing import Any

from desktop.agent.drivers.grammars import literal
from desktop.agent.tools.base import Tool
from desktop.inference.calls import JSON_CALLS, CallFormat

_IN_JSON = r'[^"\\\x00-\x1F'
"""A class that is left open, so that more can be ruled out."""
_TYPES = {"integer": "[0-9]{1,9}", "boolean": '("true" | "false")'}
_MOST_ITEMS = 4


def call_rules(
    tools: Sequence[Tool], known: Mapping[str, Sequence[str]], form: CallFormat = JSON_CALLS
) -> str:
    """The rule `call`. `known` has, for some arguments, the only values that they can take."""
    char = _IN_JSON if form.escapes else rf"[^<{form.text[1][:1]}\x00-\x1F"
    letter = rf'({char}] | "\\" ["\\])' if form.escapes else f"{char}]"
    before, after = map(literal, form.text)
    rules = [
        f"string ::= {before} {letter}{{1,240}} {after}",
        rf'item ::= "\"" {_IN_JSON}]{{1,120}} "\""',
    ]
    for at, tool in enumerate(tools):
        values = {
            name: _value(known.get(name), field, form) for name, field in tool.properties.items()
        }
        rules.append(f"tool{at} ::= {literal(tool.name)} {_arguments(tool, values, form)}")
    any_tool = " | ".join(f"tool{at}" for at in range(len(tools)))
    return "\n".join([f"call ::= {literal(form.opening)} ({any_tool})", *rules])


def _value(choices: Sequence[str] | None, field: Mapping[str, Any], form: CallFormat) -> str:
    if choices := choices or field.get("enum"):
        return f"({' | '.join(literal(form.value(choice)) for choice in choices)})"
    if field["type"] == "string":
        return "string"
    items = f'"[" (item (", " item){{0,{_MOST_ITEMS - 1}}})? "]"'
    before, after = map(literal, form.other)
    return f"{before} {items if field['type'] == 'array' else _TYPES[field['type']]} {after}"


def _arguments(tool: Tool, values: Mapping[str, str], form: CallFormat) -> str:
    """The required ones come first, and the rest in any order.

    Held to an order, a model that has passed the argument that it wants writes another instead.
    """
    pairs = {name: f"{literal(name)} {value}" for name, value in values.items()}
    between = literal(form.between)
    optional = [pair for name, pair in pairs.items() if name not in tool.required]
    one_more = f"({' | '.join(optional)})"
    first = f" {between} ".join(pairs[name] for name in pairs if name in tool.required)
    rest = f" ({between} {one_more}){{0,{len(optional)}}}" if optional else ""
    named = f"{literal(form.named)} {first or one_more}{rest} {literal(form.closing)}"
    return f"({named})" if tool.required else f"({named} | {literal(form.bare)})"
