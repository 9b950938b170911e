"""What is learnt from a chat template, with templates in the manner of SmolLM3's and Llama's."""

from datetime import datetime

import pytest

from desktop.errors import ShuwenError
from desktop.inference.calls import JSON_CALLS
from desktop.inference.chat import Message, Request
from desktop.inference.prompt import PromptBuilder
from tests.grammars import byte_vocabulary

TURNS = "{% for message in messages %}{{ message.content }}{% endfor %}"
TOOLS = "{% for tool in tools or [] %}{{ tool | string }}{% endfor %}"
WRITES_CALLS = (
    "{% for m in messages %}{{ m.content }}{% for c in m.tool_calls %}"
    "[CALL]{{ c.function.name }}{{ c.function.arguments | tojson }}{% endfor %}</s>{% endfor %}"
)
DROPS_RESULTS = TURNS.replace("in messages", "in messages if message.role != 'tool'")


@pytest.mark.parametrize(
    ("template", "opening"),
    [
        (f"{TOOLS} Call in <tool_call>. {TURNS}", JSON_CALLS.opening),
        (f"{TOOLS} {WRITES_CALLS}", "[CALL]"),
        (f"{TOOLS} Call in <tool_call>. {DROPS_RESULTS}", None),
        (f"{TOOLS} Reply with a name and parameters. {TURNS}", None),
        (f"{{{{ tools[0].missing.field if tools }}}} <tool_call> {TURNS}", None),
        (WRITES_CALLS, None),
    ],
)
def test_the_templates_own_format_is_used_only_if_a_call_and_its_result_come_through(
    template, opening
):
    prompts = PromptBuilder(byte_vocabulary(), template)
    assert prompts.describes_tools == bool(opening)
    assert prompts.call_format.opening == (opening or JSON_CALLS.opening)


@pytest.mark.parametrize("template", ["{% if", "{{ 1 / 0 }}", "{{ messages[0].content }}"])
def test_a_template_that_holds_no_conversation_is_refused(template):
    with pytest.raises(ShuwenError, match="chat template"):
        PromptBuilder(byte_vocabulary(), template)


def test_the_date_in_a_prompt_changes_only_with_the_year():
    vocabulary = byte_vocabulary()
    prompts = PromptBuilder(vocabulary, "{{ strftime_now('%Y-%m-%d') }}" + TURNS)
    tokens = prompts.build(Request((Message("user", "?"),))).tokens
    assert f"{datetime.now().year}-01-01?".encode() in b"".join(map(vocabulary.piece, tokens))
