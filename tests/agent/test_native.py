"""The loop's guards, through the driver that leaves the model most room to misbehave."""

import json

import pytest

from desktop.agent.events import Draft, RoundUpdated
from desktop.agent.inquiry import Exchange
from tests.fakes import ScriptedModel, add_text, answer_of, events_of

WHO = "Who built the lighthouse?"
BUILT = "Edmund Harrow built it [S1]."


def call(name="search_knowledge", **arguments):
    return f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments})}\n</tool_call>"


def searching(*queries):
    return "Reason: I should look.\n" + "\n".join(call(query=query) for query in queries)


def ask(library, *replies, question=WHO, **options):
    return answer_of(library, ScriptedModel(*replies), question, driver="native", **options)


def test_a_search_then_a_cited_answer(stocked):
    answer = ask(stocked, searching("lighthouse built"), BUILT)
    assert (answer.status, answer.answer) == ("answered", BUILT)
    (citation,) = answer.citations
    assert citation.quote == "The lighthouse at Skerry Point was built by Edmund Harrow in 1841."
    assert stocked.text(stocked.find("keeper.md"))[citation.start : citation.end] == citation.quote
    first, last = answer.rounds
    assert first.thinking == "I should look."
    assert first.execution[0].stages[0].name == "keyword"
    assert first.result.endswith("Calls left: 5.")
    assert [m.content for m in last.input if not m.reused][-1] == first.result
    assert all(item.text in first.result and item.call == 1 for item in answer.evidence)


def test_several_calls_in_one_round(stocked):
    reply = "The tower has 112 steps [S1]. Silas Wren planted the wall [S3]."
    answer = ask(stocked, searching("tower steps", "pear wall"), reply)
    assert len(answer.rounds[0].calls) == answer.usage.calls == 2
    assert [*dict.fromkeys((item.file, item.call) for item in answer.evidence)] == [
        ("keeper.md", 1),
        ("orchard.md", 2),
    ]
    assert answer.answer == reply


def test_a_call_with_no_reason_is_asked_for_one(stocked):
    answer = ask(
        stocked, searching("lighthouse"), call(query="Harrow died"), "I need his end.", BUILT
    )
    assert [round_.thinking for round_ in answer.rounds] == [
        "I should look.",
        "I need his end.",
        "",
    ]
    assert answer.rounds[1].calls[0].arguments == {"query": "Harrow died"}


def test_an_answer_before_any_search_is_set_aside(stocked):
    model = ScriptedModel("<think>I know this.</think>Napoleon built it.", BUILT, thinking=True)
    events = events_of(stocked, model, WHO, driver="native")
    answer = events[-1].answer
    assert answer.rounds[0].calls[0].arguments == {"query": WHO}
    assert answer.answer == BUILT
    assert not any("Napoleon" in event.text for event in events if isinstance(event, Draft))


def test_the_answer_is_forced_after_six_calls(stocked):
    queries = ["lighthouse", "mason", "storm", "drowned", "pear", "bees"]
    model = ScriptedModel(*map(searching, queries), BUILT)
    answer = answer_of(stocked, model, WHO, driver="native")
    assert answer.usage.calls == 6
    assert answer.rounds[5].result.endswith("No calls are left. Answer now.")
    assert answer.rounds[6].outcome == "answered: no calls were left"
    assert model.requests[-1].prefill == "Answer:"


def test_calls_past_the_budget_are_not_run(stocked):
    answer = ask(
        stocked, searching("lighthouse", "pear", "bees"), searching("storm"), BUILT, budget=2
    )
    assert answer.usage.calls == sum(len(round_.calls) for round_ in answer.rounds) == 2
    assert answer.answer == BUILT


def test_a_repeated_call_is_not_run_and_a_second_ends_the_search(stocked):
    again = [searching("lighthouse built", "Built, lighthouse?"), searching("lighthouse built")]
    answer = ask(stocked, *again, BUILT)
    refused = [done.refused for round_ in answer.rounds for done in round_.execution]
    assert refused == ["", "repeated", "repeated"]
    assert "made this call before" in answer.rounds[0].result
    assert answer.rounds[-1].outcome == "answered: the model kept repeating a call"


def test_a_model_that_only_repeats_itself_goes_on_stepwise(stocked):
    answer = ask(stocked, searching("storm"), searching("storm"), " One fact: who.", BUILT)
    assert "only repeated itself" in answer.rounds[2].thinking
    assert answer.rounds[2].calls[0].arguments == {"query": WHO}
    assert answer.answer == "Edmund Harrow built it [S2]."


def test_a_reason_is_no_part_of_the_answer(stocked):
    assert ask(stocked, searching("lighthouse"), f"{BUILT}\nReason: S1 says so.").answer == BUILT


def test_evidence_is_never_sent_twice(stocked):
    answer = ask(stocked, searching("lighthouse"), searching("tower steps"), BUILT)
    assert answer.rounds[1].result.startswith("Nothing new: the best matches are S1")
    assert {item.call for item in answer.evidence} == {1}


def test_the_time_limit_forces_the_answer(stocked):
    answer = ask(stocked, searching("lighthouse"), BUILT, seconds=1e-6)
    assert answer.rounds[-1].outcome == "answered: time was up"


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (call("browse", url="x"), "no tool browse"),
        (call(), "query: Field required"),
        (call(query="x", mode="fuzzy"), "mode: Input should be"),
        (call(query="x", top=99), "top: Extra inputs"),
        (call(query="x", book="Ulysses"), 'no book "Ulysses"'),
        (call("read_context", source="S9"), "no passage S9"),
        ("<tool_call>{'name': oops</tool_call>", "not valid"),
    ],
)
def test_a_mistake_goes_back_as_a_result(stocked, bad, told):
    answer = ask(stocked, f"Reason: Try.\n{bad}", searching("lighthouse"), BUILT)
    assert told in answer.rounds[0].result
    assert answer.status == "answered"


def test_the_model_cannot_leave_the_users_scope(stocked):
    outside = "Reason: Look.\n" + call(query="pear", book="Orchard Notes")
    scope = (stocked.find("keeper.md").id,)
    answer = ask(stocked, outside, searching("lighthouse pear"), BUILT, books=scope)
    assert {item.file for item in answer.evidence} == {"keeper.md"}


def test_invalid_calls_go_on_stepwise(stocked):
    bad = "Reason: Try.\n" + call("browse")
    answer = ask(stocked, bad, bad, f" One fact: the builder.\n1. {WHO}", BUILT)
    assert "step by step" in answer.rounds[2].thinking
    assert answer.answer == BUILT


def test_giving_up_early_goes_on_stepwise(stocked):
    answer = ask(stocked, searching("zebra"), "NOT FOUND", f" One fact: who.\n1. {WHO}", BUILT)
    assert answer.answer == BUILT


def test_read_context_brings_the_next_passage(stocked):
    reading = "Reason: What came of it?\n" + call("read_context", source="S1", direction="after")
    answer = ask(
        stocked, searching("storm"), reading, "Nobody drowned [S2].", question="And the storm?"
    )
    assert answer.evidence[1].text.endswith("Nobody drowned that night.")
    assert [citation.id for citation in answer.citations] == ["S2"]


@pytest.mark.parametrize(
    "stray",
    [
        '{"name": "search_knowledge", "arguments": {"query": "x"}}',
        '```json\n{"name": "search_knowledge", "arguments": {}}\n```',
        'search_knowledge(query="Harrow")',
    ],
)
def test_a_call_in_another_format_is_neither_run_nor_shown(stocked, stray):
    events = events_of(
        stocked, ScriptedModel(searching("lighthouse"), stray, BUILT), WHO, driver="native"
    )
    assert events[-1].answer.rounds[1].execution[0].refused
    assert all(BUILT.startswith(event.text) for event in events if isinstance(event, Draft))


def test_a_call_inside_thinking_is_not_run(stocked):
    first = f"<think>Maybe {call(query='pear')}, no.</think>\n{call(query='lighthouse')}"
    answer = answer_of(stocked, ScriptedModel(first, BUILT, thinking=True), WHO, driver="native")
    assert [c.arguments["query"] for c in answer.rounds[0].calls] == ["lighthouse"]
    assert answer.rounds[0].thinking.startswith("Maybe")


def test_more_evidence_than_the_window_is_fitted(library, tmp_path):
    words = ["amber", "basalt", "cobalt", "dolomite", "emery", "flint"]
    text = "\n\n".join(f"The {word} seam {n} is deep. " * 14 for word in words for n in range(8))
    add_text(library, tmp_path / "rocks.txt", text)

    def greedy(request):
        if request.prefill == "Answer:" or not request.tools:
            return "The amber seam is deep [S1]."
        return searching(words.pop(0))

    model = ScriptedModel(*[greedy] * 9, context=1500)
    answer = events_of(library, model, "How is the amber seam?", driver="native")[-1].answer
    assert answer.status == "answered"
    assert 1 < answer.usage.calls < 6
    assert max(map(model.count, model.requests)) < 1500 - 200


def test_earlier_answers_are_context_but_not_evidence(stocked):
    model = ScriptedModel(searching("Harrow died"), "He died in Lisbon [S1]. He loved Paris [S7].")
    history = [Exchange(WHO, "Edmund Harrow, who loved Paris [S7].")]
    answer = answer_of(stocked, model, "and where did he die?", history=history, driver="native")
    assert [m.content for m in model.requests[0].messages[1:3]] == [
        WHO,
        "Edmund Harrow, who loved Paris.",
    ]
    assert (answer.status, answer.unsupported) == ("partial", ("He loved Paris.",))


def test_stop_keeps_the_trace_so_far(stocked):
    model = ScriptedModel(searching("lighthouse"), BUILT)
    events = events_of(stocked, model, WHO, driver="native", cancelled=lambda: not model.replies)
    assert events[-1].answer.status == "stopped"
    assert events[-1].answer.rounds[0].result


def test_the_trace_and_the_answer_arrive_in_pieces(stocked):
    events = events_of(stocked, ScriptedModel(searching("lighthouse"), BUILT), WHO, driver="native")
    assert len({event.text for event in events if isinstance(event, Draft)}) > 5
    assert len({e.round.thinking for e in events if isinstance(e, RoundUpdated)}) > 3


def test_chinese_two_hops(stocked):
    model = ScriptedModel(
        "理由：先找建造者。\n" + call(query="灯塔 建造"),
        "理由：再查他的去处。\n" + call(query="陆青山 病逝"),
        "灯塔是陆青山建造的【S1】。他病逝于澳门。[S2]",
    )
    answer = answer_of(stocked, model, "建造灯塔的人死在哪里？", driver="native")
    assert answer.answer == "灯塔是陆青山建造的[S1]。他病逝于澳门[S2]。"
    assert [round_.thinking for round_ in answer.rounds[:2]] == ["先找建造者。", "再查他的去处。"]
    assert answer.citations[1].quote == "陆青山晚年病逝于澳门。"
    assert "用中文" in model.requests[0].messages[0].content
    assert answer.rounds[0].result.endswith("还可调用 5 次。")


def test_chinese_refusal(stocked):
    answer = ask(
        stocked,
        "理由：查一查。\n" + call(query="灯塔 颜色"),
        "未找到",
        question="灯塔是什么颜色？",
        budget=1,
    )
    assert (answer.status, answer.answer) == ("not_found", "在你的书里没有找到答案。")
