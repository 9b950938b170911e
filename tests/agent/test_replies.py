import pytest

from desktop.agent.drivers.replies import parse
from desktop.agent.trace import Call


@pytest.mark.parametrize(
    "calls",
    [
        '<tool_call>\n{"name": "a", "arguments": {"q": "甲"}}\n</tool_call>\n'
        '<tool_call>\n{"name": "b", "arguments": "{\\"q\\": \\"2\\"}"}',
        "<tool_call>\n<function=a>\n<parameter=q>\n甲\n</parameter>\n</function>\n</tool_call>\n"
        "<tool_call><function=b><parameter=q>2</parameter></function></tool_call>",
        '<tool_call>[{"name": "a", "arguments": {"q": "甲"}}, '
        '{"name": "b", "arguments": {"q": "2"}}]</tool_call>',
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
