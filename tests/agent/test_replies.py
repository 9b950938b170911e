import pytest

from desktop.agent.drivers.replies import parse
from desktop.agent.toolbox import UNREADABLE
from desktop.agent.trace import Call
from desktop.inference.calls import CallFormat


@pytest.mark.parametrize(
    "calls",
    [
        '<tool_call>\n{"name": "a", "arguments": {"q": "甲"}}\n</tool_call>\n'
        '<tool_call>\n{"name": "b", "arguments": "{\\"q\\": \\"2\\"}"}',
        "<tool_call>\n<function=a>\n<parameter=q>\n甲\n</parameter>\n</function>\n</tool_call>\n"
        "<tool_call><function=b><parameter=q>2</parameter></function></tool_call>",
        '<tool_call>[{"name": "a", "arguments": {"q": "甲"}}, '
        '{"name": "b", "parameters": {"q": "2"}}]</tool_call>',
    ],
    ids=["qwen3", "qwen3.5", "smollm2"],
)
@pytest.mark.parametrize("thinking", ["<think>\nHm.\n</think>\n\n", "Hm.\n</think>\n\n"])
def test_each_call_format_is_parsed_and_never_leaks_while_it_streams(thinking, calls):
    reply = f"{thinking}Why.\n{calls}"
    parsed = parse(reply)
    assert (parsed.thinking, parsed.text) == ("Hm.", "Why.")
    assert parsed.calls == (Call("a", {"q": "甲"}), Call("b", {"q": "2"}))
    for size in range(len(thinking), len(reply)):
        assert "Why.".startswith(parse(reply[:size], finished=False).text)


def test_a_tools_name_in_a_sentence_is_no_call():
    assert parse("He drew the outline (in chalk).").text == "He drew the outline (in chalk)."


@pytest.mark.parametrize("quote", ['"', "<q>"])
def test_a_learnt_format_is_read_whole_or_not_at_all_and_never_leaks(quote):
    form = CallFormat("<|call>", "{", (f":{quote}", quote), (":", ""), ",", "}<call|>", "{}<call|>")
    arguments = {"a": '甲 "b",c:d} \\', "b": ["x,y", "z"], "c": True}
    reply = f"Why.\n{form.spelled('f', arguments)}"
    assert parse(reply, form=form).calls == (Call("f", arguments),)
    assert parse(reply[:-1], form=form).calls[0].name == UNREADABLE
    for size in range(len(reply)):
        assert "Why.".startswith(parse(reply[:size], finished=False, form=form).text)
