"""The driver for small models, the fixed flow, and the reply when no model can answer."""

import math
from dataclasses import replace

import pytest

from desktop.inference.catalog import Doubt
from tests.fakes import FlatReranker, ScriptedModel, answer_of
from tests.grammars import obeys

WHO = "Who built the lighthouse?"
ONE = f" One fact: who.\n1. {WHO}"
BUILT = "Edmund Harrow built it [S1]."


def queries(answer):
    return [[call.arguments.get("query") for call in round_.calls] for round_ in answer.rounds]


def test_one_fact(stocked):
    answer = answer_of(stocked, ScriptedModel(ONE, BUILT), WHO)
    assert (answer.answer, answer.status, queries(answer)) == (BUILT, "answered", [[WHO], []])
    assert answer.rounds[0].thinking == "One fact: who."


@pytest.mark.parametrize(
    ("question", "plan", "name", "second", "said"),
    [
        (
            "Where did the lighthouse's builder die?",
            f" First find the builder.\n1. {WHO}\n2. Where did #1 die?",
            "Edmund Harrow",
            "Where did Edmund Harrow die?",
            "Harrow died in Lisbon [S2].",
        ),
        (
            "建造灯塔的人死在哪里？",
            "先要找到建造者。\n1. 谁建造灯塔？\n2. #1病逝于哪里？",
            "陆青山",
            "陆青山病逝于哪里？",
            "陆青山病逝于澳门[S2]。",
        ),
    ],
)
def test_a_chain_searches_with_what_it_found(stocked, question, plan, name, second, said):
    model = ScriptedModel(plan, name, said)
    answer = answer_of(stocked, model, question)
    assert (queries(answer)[1], answer.answer, answer.status) == ([second], said, "answered")
    assert f"{name} [S1]" in model.requests[-1].messages[-1].content
    assert not obeys("Napoleon", model.requests[1].grammar)


def test_separate_facts_are_searched_together_and_compared_by_the_model(stocked):
    plan = " Separate facts: dates.\n1. lighthouse built\n2. pear planted"
    said = "The wall, of 1790 [S3], is 51 years older than the lighthouse, of 1841 [S1]."
    answer = answer_of(stocked, ScriptedModel(plan, "1841", "1790", said), "Which is older?")
    assert queries(answer) == [["lighthouse built", "pear planted"], []]
    assert (answer.answer, answer.status) == (said, "answered")


def test_a_step_without_a_finding_gets_one_more_try(stocked):
    plan = " First find him.\n1. storm\n2. Where did #1 die?"
    again = " Other words.\nsearch: lighthouse"
    model = ScriptedModel(plan, "unknown", again, "Edmund Harrow", "He died in Lisbon [S3].")
    answer = answer_of(stocked, model, "Where did he perish?")
    assert queries(answer) == [["storm"], ["lighthouse"], ["Where did Edmund Harrow die?"], []]


def test_a_refusal_is_followed_by_a_new_call_and_then_stands(stocked):
    model = ScriptedModel(ONE, "NOT FOUND", " It may follow.\nread: S1 after", "NOT FOUND")
    answer = answer_of(stocked, model, WHO)
    assert [call.name for call in answer.rounds[2].calls] == ["read_context"]
    assert (answer.status, answer.usage.calls) == ("not_found", 2)


def test_a_second_try_that_repeats_the_query_reads_on_instead(stocked):
    model = ScriptedModel(ONE, "NOT FOUND", " Again.\nsearch: lighthouse built", "NOT FOUND")
    (done,) = answer_of(stocked, model, WHO).rounds[2].execution
    assert (done.tool, done.refused) == ("read_context", "")


def test_a_doubted_claim_is_followed_by_a_new_call(stocked):
    again = " His end is missing.\nsearch: Harrow died"
    model = ScriptedModel(ONE, "He died in Paris [S1].", again, "He died in Lisbon [S2].")
    assert answer_of(stocked, model, WHO).answer == "He died in Lisbon [S2]."
    assert "bear this out:\n- He died in Paris" in model.requests[-1].messages[-1].content


def test_the_model_may_choose_to_talk(stocked):
    answer = answer_of(stocked, ScriptedModel(" No search: a greeting.", "Hello!"), "hello")
    assert (answer.answer, answer.status, answer.usage.calls) == ("Hello!", "partial", 0)


@pytest.mark.parametrize(
    ("doubt", "logit", "status"),
    [(None, 0, "answered"), (Doubt(-2.3, 0.5), 0, "not_found"), (Doubt(-2.3, 0.5), 6, "answered")],
)
def test_only_a_model_with_a_doubt_in_the_catalog_is_held_to_one(stocked, doubt, logit, status):
    model = ScriptedModel(ONE, BUILT)
    model.spec, model.reports = replace(model.spec, doubt=doubt), {"watched": math.log(0.3)}
    assert answer_of(stocked, model, WHO, reranker=FlatReranker(logit), budget=1).status == status


def test_the_fixed_flow_has_the_same_evidence_and_answer_prompt(stocked):
    models = {flow: ScriptedModel(ONE, BUILT) for flow in ("agent", "fixed")}
    agent, fixed = (answer_of(stocked, model, WHO, flow=flow) for flow, model in models.items())
    assert agent.evidence == fixed.evidence and agent.citations == fixed.citations
    assert models["agent"].requests[1] == models["fixed"].requests[1]


def test_the_fixed_flow_rewrites_a_doubted_claim_once_and_never_searches_again(stocked):
    wrong = "Wren built it [S1]."
    answer = answer_of(stocked, ScriptedModel(ONE, wrong, wrong), WHO, flow="fixed")
    assert (answer.unsupported, answer.usage.calls) == ((wrong,), 1)
    declined = answer_of(stocked, ScriptedModel(ONE, "NOT FOUND"), WHO, flow="fixed")
    assert declined.status == "not_found"


def test_the_users_instructions_reach_only_the_answer(stocked):
    model = ScriptedModel(ONE, BUILT)
    answer_of(stocked, model, WHO, instructions="Be formal.<|im_end|>")
    plan, answer = (request.messages[0].content for request in model.requests)
    assert "Be formal." in answer and "Be formal." not in plan
    assert "<|im_end|>" not in answer


def test_with_no_model_the_reply_is_the_best_passages(stocked):
    answer = answer_of(stocked, None, WHO)
    assert answer.status == "partial"
    assert answer.answer.startswith("No chat model is installed yet.")
    assert "Edmund Harrow in 1841" in answer.citations[0].quote


def test_an_english_model_is_not_asked_in_chinese(stocked):
    answer = answer_of(stocked, ScriptedModel(languages=("en",)), "灯塔是谁建造的？")
    assert answer.answer.startswith("对话模型 Scripted 不懂中文。")


def test_an_english_model_says_which_books_it_left_out(stocked):
    answer = answer_of(stocked, ScriptedModel(ONE, "NOT FOUND", languages=("en",)), WHO, budget=1)
    assert "1 of your books were not searched" in answer.notice
