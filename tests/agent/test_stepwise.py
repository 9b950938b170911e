"""The stepwise driver, the fixed flow, and the reply when no model can answer."""

import tomllib

import pytest

from desktop.agent.events import Draft
from desktop.agent.inquiry import Exchange
from desktop.bundled import RESOURCES
from desktop.errors import ShuwenError
from tests.fakes import FlatReranker, ScriptedModel, add_text, answer_of, events_of

CHAIN = " First find the builder.\n1. Who built the lighthouse?\n2. Where did #1 die?"
WHERE = "Where did the builder of the lighthouse die?"
BOTH = " Separate facts: each date.\n1. Lighthouse built when?\n2. When was the pear wall planted?"
OLDER = "Which is older, the lighthouse or the pear wall?"


def ask(library, question, *replies, **options):
    return answer_of(library, ScriptedModel(*replies), question, **options)


def queries(answer):
    return [[call.arguments.get("query") for call in round_.calls] for round_ in answer.rounds]


def test_a_simple_question_costs_one_search(stocked):
    plan = " One fact: the count.\n1. How many steps has the tower?"
    answer = ask(stocked, "How many steps has the tower?", plan, "It has 112 steps.")
    assert (answer.answer, answer.usage.calls) == ("It has 112 steps [S1].", 1)
    assert answer.citations[0].quote == "Its tower has 112 steps."


def test_a_finding_is_filled_into_the_next_call(stocked):
    answer = ask(stocked, WHERE, CHAIN, "Edmund Harrow", "Edmund Harrow died in Lisbon [S3].")
    assert queries(answer) == [["Who built the lighthouse?"], ["Where did Edmund Harrow die?"], []]
    assert answer.rounds[0].thinking == "First find the builder."
    assert answer.rounds[1].thinking == "Who built the lighthouse? → Edmund Harrow [S1]"
    assert {citation.quote for citation in answer.citations} == {
        "Edmund Harrow died in Lisbon.",
        "The lighthouse at Skerry Point was built by Edmund Harrow in 1841.",
    }


@pytest.mark.parametrize(
    ("step", "searched"),
    [
        ("Who built the lighthouse? (Answer: Edmund Harrow)", "Who built the lighthouse?"),
        (
            "Where did the builder of the lighthouse perish?",
            "What is the builder of the lighthouse?",
        ),
    ],
)
def test_a_first_step_asks_for_the_name_alone(stocked, step, searched):
    plan = f" First find the builder of the lighthouse.\n1. {step}"
    answer = ask(stocked, WHERE, plan, "Edmund Harrow", "Edmund Harrow died in Lisbon [S3].")
    assert queries(answer) == [[searched], ["Where did Edmund Harrow die?"], []]


def test_a_finding_that_is_not_in_the_evidence_is_refused(stocked):
    answer = ask(stocked, WHERE, CHAIN, "Nora Vane", " Nothing more.\nstop")
    assert (answer.status, answer.usage.calls) == ("not_found", 1)


def test_repeating_a_finding_does_not_support_an_invention(stocked):
    answer = ask(stocked, WHERE, CHAIN, "Edmund Harrow", "Edmund Harrow perished aboard ship.")
    assert answer.status == "not_found"


def test_steps_that_lead_to_one_passage_are_answered_together(stocked):
    plan = " Separate facts: both.\n1. Who planted the pear wall?\n2. Pear wall year?"
    answer = ask(stocked, "Who planted the pears, and when?", plan, "Silas Wren, in 1790.")
    assert answer.answer == "Silas Wren, in 1790 [S1]."


def test_separate_steps_share_a_round(stocked):
    answer = ask(stocked, OLDER, BOTH, "1841", "1790")
    assert len(queries(answer)[0]) == 2
    assert answer.answer.startswith("The pear wall: 1790 [S")
    assert {citation.file for citation in answer.citations} == {"keeper.md", "orchard.md"}


def test_the_model_combines_what_the_program_cannot_compare(stocked):
    question = "Are the lighthouse and the pear wall of the same year?"
    answer = ask(stocked, question, BOTH, "1841", "1790", "No, they are of 1841 and 1790.")
    assert answer.answer.startswith("No, they are of 1841 and 1790 [S")


def test_half_a_comparison_says_what_is_missing(stocked):
    answer = ask(stocked, OLDER, BOTH, "1841", "unknown", " No lead.\nstop")
    assert answer.status == "partial"
    assert answer.answer.endswith("Not found in your books: When was the pear wall planted?")


def test_a_second_try_may_read_on(library, tmp_path):
    filler = ["The gulls cried over the grey water. " * 11] * 2
    paragraphs = ["The storm came at dusk. " + filler[0], "Nobody drowned. " + filler[1]]
    add_text(library, tmp_path / "log.txt", "\n\n".join(paragraphs))
    question = "Was the storm deadly?"
    replies = [f" One fact: deaths.\n1. {question}", "NOT FOUND", " It may follow.\nread: S1 after"]
    model = ScriptedModel(*replies, "Nobody drowned.")
    events = events_of(library, model, question, reranker=FlatReranker(9))
    answer = events[-1].answer
    assert '"read: " "S1"' in model.requests[2].grammar
    assert (answer.rounds[1].calls[0].name, answer.rounds[1].thinking) == (
        "read_context",
        "It may follow.",
    )
    assert answer.answer == "Nobody drowned [S2]."
    assert not any("NOT" in event.text for event in events if isinstance(event, Draft))


def test_a_second_try_is_no_second_guess_at_the_same_passage(library, tmp_path):
    filler = "The gulls cried over the grey water. " * 11
    add_text(
        library, tmp_path / "log.txt", f"The storm came at dusk. {filler}\n\nAll slept. {filler}"
    )
    question = "When did the storm end?"
    replies = [f" One fact: its end.\n1. {question}", "NOT FOUND", " Next.\nread: S1 after"]
    model = ScriptedModel(*replies, "At dusk.")
    answer = events_of(library, model, question, reranker=FlatReranker(9))[-1].answer
    assert answer.status == "not_found"
    assert "Set aside as a guess: At dusk." in answer.rounds[-1].thinking


def test_reading_on_is_not_offered_at_the_end_of_a_section(stocked):
    model = ScriptedModel(" One fact: deaths.\n1. storm", "NOT FOUND", " No lead.\nstop")
    answer_of(stocked, model, "Was the storm deadly?")
    assert "read: " not in model.requests[2].grammar


def test_a_close_match_ends_a_chain_with_a_finding(stocked):
    answer = ask(stocked, WHERE, CHAIN, "Edmund Harrow", "Lisbon", reranker=FlatReranker(5))
    assert answer.answer == "Lisbon [S2] (by way of Edmund Harrow [S1])."
    assert answer.citations[0].quote == "Edmund Harrow died in Lisbon."


def test_someone_with_no_name_is_asked_about_as_a_whole(stocked):
    question = "What did the man who kept a light in the storm burn?"
    plan = " First find the man who kept a light in the storm.\n1. Who kept a light in the storm?"
    answer = ask(stocked, question, plan, "unknown", "His furniture.")
    assert (queries(answer)[1], answer.answer) == ([question], "His furniture [S1].")


def test_a_finding_is_not_split_like_a_description(library, tmp_path):
    text = "Ilsa's father was Odo, Duke of Senn. Odo was the son of Hugh."
    add_text(library, tmp_path / "dukes.txt", text)
    plan = " First find Ilsa's father.\n1. Who is the father of Ilsa?"
    answer = ask(library, "Who is Ilsa's paternal grandfather?", plan, "Odo, Duke of Senn", "Hugh.")
    assert queries(answer)[1] == ["Who is Odo, Duke of Senn's father?"]


def test_not_found_after_other_words_fail_too(stocked):
    answer = ask(
        stocked,
        "Who tamed the zebra?",
        " One fact: who.\n1. zebra tamer",
        " Other words.\nsearch: quagga",
    )
    assert (answer.status, answer.citations) == ("not_found", ())
    assert queries(answer) == [["zebra tamer"], ["quagga"], []]


def test_an_invented_answer_is_not_found(stocked):
    plan = " One fact: who.\n1. Who painted the lighthouse?"
    assert (
        ask(stocked, "Who painted the lighthouse?", plan, "It was Claude Monet [S1].").status
        == "not_found"
    )


@pytest.mark.parametrize(
    "reply",
    [
        "The painter of the lighthouse is not mentioned in the passage [S1].",
        "The painter of the lighthouse is not specified.",
        "The provided passages do not say who painted it. It was built by Edmund Harrow [S1].",
        "The passages do not have the information about the lighthouse.",
        "There is no mention of a painter of the lighthouse.",
        "Sorry, I could not find that.",
        "The painter of the lighthouse is unknown [S1].",
        "I am not sure how to answer that, but here is the lighthouse [S1].",
    ],
)
def test_a_refusal_in_the_models_own_words_is_not_found(stocked, reply):
    plan = " One fact: who.\n1. Who painted the lighthouse?"
    answer = ask(stocked, "Who painted the lighthouse?", plan, reply, budget=1)
    assert (answer.status, answer.citations) == ("not_found", ())


@pytest.mark.parametrize(
    "reply",
    [
        "Edmund Harrow built it. The cost of the lighthouse is not stated in the passages [S1].",
        "Edmund Harrow built it, but the book does not say at what cost.",
    ],
)
def test_an_answer_that_admits_a_gap_is_partial(stocked, reply):
    answer = ask(stocked, "Who built the lighthouse?", " One fact: who.\n1. lighthouse", reply)
    assert (answer.status, answer.unsupported, answer.answer.count("[S1]")) == ("partial", (), 1)


def test_the_budget_holds(stocked):
    answer = ask(stocked, WHERE, CHAIN, "Edmund Harrow", budget=1)
    assert (answer.usage.calls, answer.status) == (1, "not_found")


def test_steps_that_only_pad_the_question_are_dropped(stocked):
    plan = " First find who.\n1. Who built the lighthouse?\n2. What is the name of #1?"
    assert ask(stocked, "Who built the lighthouse?", plan, "Edmund Harrow.").usage.calls == 1


def test_a_follow_up_is_rewritten_from_the_history(stocked):
    model = ScriptedModel(" One fact: the place.\n1. Where did Edmund Harrow die?", "In Lisbon.")
    history = [Exchange("Who built the lighthouse?", "Edmund Harrow [S1].")]
    answer = answer_of(stocked, model, "and where did he die?", history=history)
    assert "Earlier answer: Edmund Harrow." in model.requests[0].messages[-1].content
    assert model.requests[1].messages[-1].content.endswith("Where did Edmund Harrow die?")
    assert answer.citations[0].quote == "Edmund Harrow died in Lisbon."


def test_chinese_two_hops(stocked):
    plan = "先要找到建造者。\n1. 灯塔是谁建造的？\n2. #1病逝于哪里？"
    answer = ask(stocked, "建造灯塔的人死在哪里？", plan, "陆青山", "陆青山病逝于澳门。")
    assert queries(answer)[1] == ["陆青山病逝于哪里？"]
    assert answer.rounds[0].thinking == "先要找到建造者。"
    assert answer.status == "answered"
    assert "陆青山晚年病逝于澳门。" in [citation.quote for citation in answer.citations]


def test_chinese_refusal(stocked):
    answer = ask(
        stocked,
        "灯塔是什么颜色？",
        "只需一个事实：颜色。\n1. 灯塔的颜色",
        "未找到",
        "没有线索。\nstop",
    )
    assert (answer.status, answer.answer) == ("not_found", "在你的书里没有找到答案。")


def test_a_chinese_answer_cites_an_english_book(stocked):
    answer = ask(
        stocked,
        "最老的蜂箱里有多少蜜蜂？",
        "只需一个事实：数目。\n1. bees in the hive",
        "有三万只蜜蜂[S1]。",
    )
    assert (answer.status, answer.citations[0].file) == ("answered", "orchard.md")


def test_the_fixed_flow_searches_once_for_each_query(stocked):
    rewrite = " Two dates.\n1. lighthouse built\n2. pear wall planted"
    answer = ask(stocked, OLDER, rewrite, "The pear wall, planted in 1790.", flow="fixed")
    assert queries(answer) == [["lighthouse built", "pear wall planted"], []]
    assert answer.rounds[0].thinking == "Two dates."
    assert answer.citations[0].file == "orchard.md"


def test_with_no_model_the_reply_is_the_best_passages(stocked):
    answer = answer_of(stocked, None, "Who built the lighthouse?")
    assert answer.status == "partial"
    assert answer.answer.startswith("No chat model is installed yet.")
    assert "Edmund Harrow in 1841" in answer.citations[0].quote


def test_an_english_model_is_not_asked_in_chinese(stocked):
    answer = answer_of(stocked, ScriptedModel(languages=("en",)), "灯塔是谁建造的？")
    assert answer.answer.startswith("对话模型 Scripted 不懂中文。")
    assert "陆青山" in answer.citations[0].quote


def test_an_english_model_is_not_shown_chinese(stocked):
    model = ScriptedModel(" One fact: who.\n1. 陆青山", " No lead.\nstop", languages=("en",))
    answer = answer_of(stocked, model, "Who is 陆青山?")
    assert answer.evidence == ()
    assert "cannot read Chinese" in answer.notice


@pytest.mark.parametrize(
    ("question", "told"),
    [("  \n", "empty"), ("？", "empty"), ("why " * 9000, "too long")],
    ids=range(3),
)
def test_a_bad_question_is_refused(stocked, question, told):
    with pytest.raises(ShuwenError, match=told):
        answer_of(stocked, None, question)


def test_an_empty_library_is_named(library, tmp_path):
    with pytest.raises(ShuwenError, match="library is empty"):
        answer_of(library, None, "Why?")
    add_text(library, tmp_path / "empty.txt", "")
    with pytest.raises(ShuwenError, match="no readable book"):
        answer_of(library, None, "Why?")


def test_both_languages_have_every_prompt():
    en, zh = (
        tomllib.loads((RESOURCES / f"prompts/{name}.toml").read_text("utf-8"))
        for name in ("en", "zh")
    )
    assert (en.keys(), en["text"].keys()) == (zh.keys(), zh["text"].keys())


@pytest.mark.parametrize(
    ("second", "status"), [("He died in Lisbon.", "answered"), ("In Lisbon, Spain.", "not_found")]
)
def test_a_name_that_the_evidence_lacks_gets_one_rewrite(stocked, second, status):
    model = ScriptedModel(" One fact: the place.", "He died in Lisbon, Portugal.", second)
    assert answer_of(stocked, model, "Where did Edmund Harrow die?").status == status
    assert "do not have: Portugal." in model.requests[-1].messages[-1].content


def test_the_second_step_keeps_the_words_of_the_question(stocked):
    plan = " First find the builder of the lighthouse.\n1. Who built the lighthouse?"
    answer = ask(stocked, WHERE, plan, "Edmund Harrow", "In Lisbon.")
    assert queries(answer)[1] == ["Where did Edmund Harrow die?"]


def test_a_step_that_still_has_a_hop_is_split(stocked, tmp_path):
    add_text(stocked, tmp_path / "towns.txt", "The mayor of Lisbon is Rui Prado.")
    question = "Who is the mayor of the city where the builder of the lighthouse died?"
    replies = [
        " First find the builder of the lighthouse.\n1. Who built the lighthouse?",
        "Edmund Harrow",
        " First find the city where Edmund Harrow died.\n1. Where did Edmund Harrow die?",
        "Lisbon",
        "Rui Prado.",
    ]
    answer = ask(stocked, question, *replies)
    assert queries(answer)[1:3] == [
        ["Where did Edmund Harrow die?"],
        ["Who is the mayor of Lisbon?"],
    ]
    assert answer.citations[0].file == "towns.txt"


def test_a_bilingual_model_searches_in_the_books_language(stocked):
    replies = [
        " One fact: who.",
        " The book is in Chinese.\n1. 灯塔是谁建造的",
        "Lu Qingshan [S1].",
    ]
    answer = ask(stocked, "Who built the lighthouse?", *replies, books=(3,))
    assert queries(answer)[0] == ["灯塔是谁建造的"]
    assert answer.citations[0].file == "灯塔.md"


def test_a_number_that_the_model_keeps_misreading_is_quoted(stocked):
    question = "How many bees live in the oldest hive?"
    answer = ask(stocked, question, " One fact: the count.", "There are 13,000.", "NOT FOUND")
    assert answer.answer == "“Thirty thousand bees live in the oldest hive.” [S1]"
