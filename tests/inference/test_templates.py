"""Every chat template in llama-cpp-python's source archive, under the native driver."""

from dataclasses import replace

import pytest

from desktop.agent.trace import Answer
from desktop.errors import ShuwenError
from desktop.inference.calls import JSON_CALLS
from desktop.inference.chat import Capabilities
from desktop.inference.prompt import PromptBuilder
from desktop.inference.template import MARK
from tests.fakes import ScriptedModel, calling, events_of
from tests.grammars import byte_vocabulary

NOT_FOR_CHAT = ("-tts", "translategemma-4b-it")
CALLS = [
    ("search_knowledge", {"query": "灯塔 lighthouse built"}),
    (
        "query_data",
        {"table": "library", "where": ["a = b", "c > 1"], "descending": True, "limit": 2},
    ),
    ("outline", {}),
]
ANSWER = "It was built by Edmund Harrow [S1]."


class Letters:
    """A token is a character. llama.cpp itself says which of the template's marks end a turn."""

    def __init__(self, source):
        real = byte_vocabulary(tuple(sorted({*MARK.findall(source)} - {"<s>", "</s>", "<unk>"})))
        self.added, self.stops = [], real.stops
        self.bos, self.eos, self.adds_bos = real.bos, real.eos, False

    def encode(self, text):
        return [*map(ord, text)]


class Templated(ScriptedModel):
    """Makes CALLS in the format that was learnt, within the grammar, and then answers."""

    def __init__(self, source):
        self.builder, self.prompts = PromptBuilder(Letters(source), source), []
        form = self.builder.call_format
        turns = [calling(form.spelled(*call)) for call in CALLS]
        super().__init__(*turns, ANSWER, context=32_000)
        self.capabilities = Capabilities(32_000, True, False, self.builder.describes_tools, form)

    def stream(self, request, cancelled):
        prompt = self.builder.build(request)
        self.prompts.append("".join(map(chr, prompt.tokens)))
        completion = yield from super().stream(request, cancelled)
        written = completion.text.removeprefix(prompt.opening)
        return replace(completion, transcript=(*prompt.tokens, *map(ord, written)))


@pytest.fixture(scope="module")
def sources(llama_files):
    return {path.stem: path.read_text("utf-8") for path in sorted(llama_files.glob("*.jinja"))}


def converse(library, source):
    model = Templated(source)
    history = [Answer("Where is it?", "By the sea.", "answered")]
    events = events_of(library, model, "Who built the lighthouse?", history, driver="native")
    return model, events[-1].answer


def test_each_template_carries_calls_and_their_results(stocked, sources):
    own_format = []
    chatting = {name: text for name, text in sources.items() if not name.endswith(NOT_FOR_CHAT)}
    for name, source in chatting.items():
        model, answer = converse(stocked, source)
        made = [(c.name, c.arguments) for round_ in answer.rounds for c in round_.calls]
        assert [call for call, _ in made] == [call for call, _ in CALLS], name
        assert (made[0], answer.answer) == (CALLS[0], ANSWER), name
        assert made[1][1]["where"] in (["a = b", "c > 1"], '["a = b", "c > 1"]'), name
        for needed in ("You answer questions", "read_context", "By the sea.", "Who built the"):
            assert needed in model.prompts[0], name
        for before, after in zip(model.prompts, model.prompts[1:], strict=False):
            assert after.startswith(before), name
            assert after.count("Question: Who built the lighthouse?") == 1, name
        assert "Harrow" in model.prompts[1].removeprefix(model.prompts[0]), name
        assert "shuwen" not in model.prompts[-1], name
        own_format += [name] * model.builder.describes_tools
    # docs/models.md gives these counts.
    assert (len(sources), len(chatting), len(own_format)) == (82, 77, 48)


@pytest.mark.parametrize(
    ("name", "call", "before_result"),
    [
        (
            "Qwen-Qwen3-0.6B",
            '<tool_call>\n{"name": "search_knowledge", "arguments": {"query": "%s"}}\n</tool_call>',
            "<|im_end|>\n<|im_start|>user\n<tool_response>\n",
        ),
        (
            "meta-llama-Llama-3.1-8B-Instruct",
            '{"name": "search_knowledge", "parameters": {"query": "%s"}}',
            '<|eot_id|><|start_header_id|>ipython<|end_header_id|>\n\n"',
        ),
        (
            "Mistral-Small-3.2-24B-Instruct-2506",
            '[TOOL_CALLS]search_knowledge[CALL_ID]call00000[ARGS]{"query": "%s"}',
            "</s>[TOOL_RESULTS]call00000[TOOL_CONTENT]",
        ),
        (
            "google-gemma-4-31B-it",
            '<|tool_call>call:search_knowledge{query:<|"|>%s<|"|>}<tool_call|>',
            '<|tool_response>response:search_knowledge{value:<|"|>',
        ),
        (
            "openai-gpt-oss-120b",
            'functions.search_knowledge<|channel|>commentary json<|message|>{"query": "%s"}',
            "<|call|><|start|>functions.search_knowledge to=assistant<|channel|>commentary",
        ),
        (
            "GLM-4.7-Flash",
            "<tool_call>search_knowledge<arg_key>query</arg_key><arg_value>%s</arg_value></tool_call>",
            "<|observation|><tool_response>",
        ),
        (
            "deepseek-ai-DeepSeek-V4",
            '"true">%s</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>',
            "<｜end▁of▁sentence｜><｜User｜><tool_result>",
        ),
        (
            "NousResearch-Hermes-3-Llama-3.1-8B-tool_use",
            '"arguments": {"query": "%s"}}\n</tool_call>',
            "<|im_end|>\n<|im_start|>tool\n<tool_response>\n",
        ),
    ],
    ids=lambda value: value[:12],
)
def test_a_call_and_its_result_stand_as_the_model_knows_them(
    stocked, sources, name, call, before_result
):
    model, _ = converse(stocked, sources[name])
    assert call % CALLS[0][1]["query"] + before_result in model.prompts[1]


@pytest.mark.parametrize("name", ["google-gemma-2-2b-it", "microsoft-Phi-3.5-mini-instruct"])
def test_a_template_without_tools_gets_shuwens_own_prompt(stocked, sources, name):
    model, _ = converse(stocked, sources[name])
    assert model.builder.call_format == JSON_CALLS
    assert "You have these tools" in model.prompts[0]


def test_a_model_with_channels_is_led_into_the_one_for_answers(stocked, sources):
    model, _ = converse(stocked, sources["openai-gpt-oss-120b"])
    assert all(p.endswith("assistant<|channel|>final<|message|>") for p in model.prompts)


def test_a_template_for_speech_or_translation_is_refused_with_its_cause(sources):
    for source in (text for name, text in sources.items() if name.endswith(NOT_FOR_CHAT)):
        with pytest.raises(ShuwenError, match="chat template cannot be used"):
            PromptBuilder(Letters(source), source)
