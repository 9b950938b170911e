"""What is learnt from a chat template, with templates in the manner of SmolLM3's and Llama's."""

from datetime import datetime

import pytest

from desktop.inference.chat import Message, Request
from desktop.inference.prompt import PromptBuilder
from tests.grammars import byte_vocabulary

TURNS = "{% for message in messages %}{{ message.content }}{% endfor %}"
TOOLS = "{% for tool in tools or [] %}{{ tool | string }}{% endfor %}"


@pytest.mark.parametrize(
    ("template", "learnt"),
    [
        (f"{TOOLS} Call in <tool_call>. {TURNS}", (True, "json")),
        (f"{TOOLS} Call in <tool_call><function=name>. {TURNS}", (True, "xml")),
        (f"{TOOLS} Reply with a name and parameters. {TURNS}", (False, "json")),
        (TURNS, (False, "json")),
    ],
)
def test_the_templates_own_tool_prompt_is_used_only_for_a_format_that_is_parsed(template, learnt):
    prompts = PromptBuilder(byte_vocabulary(), template)
    assert (prompts.describes_tools, prompts.call_format) == learnt


def test_the_date_in_a_prompt_changes_only_with_the_year():
    vocabulary = byte_vocabulary()
    prompts = PromptBuilder(vocabulary, "{{ strftime_now('%Y-%m-%d') }}" + TURNS)
    tokens = prompts.build(Request((Message("user", "?"),))).tokens
    assert f"{datetime.now().year}-01-01?".encode() in b"".join(map(vocabulary.piece, tokens))
