"""The loop's guards, through the driver that leaves the model most room to misbehave."""

import pytest

from desktop.agent.drivers.circling import circle_start, is_circling
from desktop.agent.events import Draft, RoundUpdated
from tests.fakes import (
    ScriptedModel,
    add_text,
    answer_of,
    answering,
    call,
    calling,
    events_of,
    searching,
)
from tests.grammars import obeys

WHO = "Who built the lighthouse?"
BUILT = "Edmund Harrow built it [S1]."
WRONG = "Silas Wren built it [S1]."


def run(library, *replies, question=WHO, grammar=True, **options):
    """Plain text is an answer."""
    turns = (answering(reply) if isinstance(reply, str) else reply for reply in replies)
    model = ScriptedModel(*turns, grammar=grammar)
    return answer_of(library, model, question, driver="native", **options), model.requests


def ask(library, *replies, **options):
    return run(library, *replies, **options)[0]


def test_a_search_then_a_cited_answer(stocked):
    answer = ask(stocked, searching("lighthouse built"), BUILT)
    assert (answer.status, answer.answer, answer.notice) == ("answered", BUILT, "")
    (citation,) = answer.citations
    assert citation.quote == "The lighthouse at Skerry Point was built by Edmund Harrow in 1841."
    assert stocked.text(stocked.find("keeper.md"))[citation.start : citation.end] == citation.quote
    first, last = answer.rounds
    assert (first.thinking, last.thinking) == ("I should look.", "I have it.")
    assert first.execution[0].stages[0].name == "keyword"
    assert [m.content for m in last.input if not m.reused][-1].startswith(first.result)


def test_several_calls_in_one_round(stocked):
    reply = "The tower has 112 steps [S1]. Silas Wren planted the wall [S3]."
    answer = ask(stocked, searching("tower", "pear"), reply)
    assert len(answer.rounds[0].calls) == answer.usage.calls == 2
    assert {(e.file, e.call) for e in answer.evidence} == {("keeper.md", 1), ("orchard.md", 2)}
    assert (answer.answer, answer.status) == (reply, "answered")


@pytest.mark.parametrize(
    "turn",
    [
        call(query="x"),
        " I know it.\nAnswer: Napoleon built it.",
        " Look.\n" + call("browse", url="x"),
        " Look.\n" + call(top=3),
        " Look.\n" + call(query="x", book="Ulysses"),
        " Look.\n" + call("read_context", source="S9"),
        " Look.\n" + call(query="x") + "\n<tool_response>Napoleon built it.",
    ],
    ids=["no reason", "from memory", "tool", "argument", "book", "id", "invented result"],
)
def test_the_grammar_rules_out(stocked, turn):
    _, requests = run(stocked, searching("lighthouse"), BUILT)
    assert obeys(" Look.\n" + call(query='the "x"', book="Orchard Notes"), requests[0].grammar)
    assert not obeys(turn, requests[0].grammar)


def test_an_answer_can_hold_only_real_ids_and_a_few_at_a_time(stocked):
    grammar = run(stocked, searching("lighthouse"), BUILT)[1][1].grammar
    assert obeys(" So.\nSource: [S1]\nAnswer: # [Sir] Harrow [S1][S1].\n\n| a [S1] |", grammar)
    assert not obeys(" So.\nSource: [S1]\nAnswer: Harrow [S77].", grammar)
    assert not obeys(" So.\nSource: [S1]\nAnswer: Harrow" + " [S1]" * 5, grammar)


def test_after_a_call_an_answer_names_its_source_or_is_the_refusal(stocked):
    answer, requests = run(stocked, searching("lighthouse"), "Harrow built it.")
    assert answer.answer == "Harrow built it. [S1]"
    assert not obeys(" So.\nAnswer: The passage does not say.", requests[1].grammar)


def test_a_list_of_all_that_was_shown_adds_no_unrelated_source(stocked):
    turn = " So.\nSource: [S1][S2][S3]\nAnswer: Harrow died in Lisbon."
    answer = ask(stocked, searching("lighthouse mason storm"), lambda _request: turn)
    assert (answer.answer, answer.status) == ("Harrow died in Lisbon [S2].", "answered")


def test_a_server_model_may_put_its_labels_on_one_line(stocked):
    answer = ask(stocked, searching("lighthouse"), f"Reason: S1. Answer: {BUILT}", grammar=False)
    assert (answer.answer, answer.rounds[1].thinking) == (BUILT, "S1.")


@pytest.mark.parametrize("first", ["NOT FOUND", WRONG])
def test_after_a_refusal_or_a_doubted_claim_the_next_turn_is_a_new_call(stocked, first):
    answer, requests = run(stocked, searching("lighthouse"), first, searching("mason"), BUILT)
    assert (answer.answer, answer.status) == (BUILT, "answered")
    assert answer.rounds[1].outcome.startswith("sent back")
    forced = requests[2]
    assert forced.tool_choice == "required"
    assert (WRONG in forced.messages[-1].content) == (first == WRONG)
    assert not obeys(f" It.\nAnswer: {BUILT}", forced.grammar)
    assert not obeys(" It.\n" + call(query="lighthouse"), forced.grammar)
    assert not obeys(" It.\n" + call("scan_book", criterion="x"), forced.grammar)
    assert obeys(" It.\n" + call(query="lighthouse keeper"), forced.grammar)


def test_once_the_model_has_tried_again_its_refusal_stands(stocked):
    answer = ask(stocked, searching("lighthouse"), "NOT FOUND", searching("mason"), "NOT FOUND")
    assert (answer.status, answer.usage.calls, answer.citations) == ("not_found", 2, ())


def test_a_claim_goes_back_once_and_is_then_marked(stocked):
    answer = ask(stocked, searching("lighthouse"), WRONG, searching("mason"), WRONG)
    assert (answer.answer, answer.status, answer.unsupported) == (WRONG, "partial", (WRONG,))


@pytest.mark.parametrize("then", ["NOT FOUND", WRONG])
def test_a_right_claim_with_the_wrong_id_is_marked_at_worst(stocked, then):
    miscited = "Harrow died in Lisbon [S1]."
    replies = searching("lighthouse mason"), miscited, searching("storm"), then
    answer, requests = run(stocked, *replies)
    assert "But [S2] states it" in requests[2].messages[-1].content
    assert (answer.answer, answer.unsupported) == (miscited, (miscited,))


def test_with_no_calls_left_a_doubted_claim_is_rewritten(stocked):
    assert ask(stocked, searching("lighthouse"), WRONG, BUILT, budget=1).answer == BUILT


def test_a_server_model_that_will_not_call_again_is_not_asked_a_third_time(stocked):
    answer = ask(stocked, searching("lighthouse"), "NOT FOUND", "NOT FOUND", grammar=False)
    assert (answer.status, len(answer.rounds)) == ("not_found", 3)


def test_an_id_before_any_search_sends_the_answer_back(stocked):
    assert ask(stocked, WRONG, searching("lighthouse"), BUILT, grammar=False).answer == BUILT


def test_without_a_checker_the_answer_says_so(stocked):
    answer = ask(stocked, searching("lighthouse"), WRONG, checker=None)
    assert answer.status == "answered" and "only ids and quotations" in answer.notice


def test_an_answer_is_as_long_as_the_window_allows_and_says_if_it_was_cut(stocked):
    model = ScriptedModel(searching("lighthouse"), answering(BUILT), context=32_000)
    model.reports = {"ending": "length"}
    answer = answer_of(stocked, model, WHO, driver="native")
    assert model.requests[1].max_tokens == 4000
    assert (answer.answer, answer.status) == (BUILT, "partial") and "cut off" in answer.notice
    assert answer.is_cut


STEPS = "The tower has many steps [S1]."


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        (f"{BUILT} {BUILT} {BUILT} Edmund", BUILT),
        (f"{BUILT} {STEPS} " * 3, f"{BUILT} {STEPS}"),
        (f"1. {BUILT}\n2. {BUILT}\n3. {BUILT}", f"1. {BUILT}"),
        ("灯塔是他建的[S1]。" * 4, "灯塔是他建的[S1]。"),
    ],
)
def test_an_answer_ends_where_it_begins_to_go_round(stocked, written, kept):
    answer, requests = run(stocked, searching("lighthouse"), written, seconds=1e-6)
    assert (answer.answer, answer.is_cut) == (kept, True)
    assert any(requests[-1].until(written[:end]) for end in range(len(written)))


@pytest.mark.parametrize(
    "sentence", ["The lighthouse was built by Edmund Harrow. ", "这座灯塔是陆青山亲手建造的。"]
)
def test_an_answer_with_no_ids_may_go_round_too(sentence):
    assert not is_circling(sentence * 2) and is_circling(sentence * 3)
    assert circle_start(sentence * 9) == len(sentence)


@pytest.mark.parametrize(
    "written",
    [
        f"{BUILT} {STEPS} {BUILT}",
        "Was it lit? No. Was it manned? No. Was it sold? No.",
        "".join(f"## {book}\nThis book does not say who built it.\n" for book in "ABCD"),
        "He sang:\n\n" + "> Row, boys, row, for the tide is on the turn.\n" * 3 + "\n[S1]",
        f"<think>{BUILT} {BUILT} {BUILT}",
    ],
)
def test_a_second_telling_a_refrain_and_thinking_may_go_on(written):
    assert not any(is_circling(written[:end]) for end in range(len(written) + 1))


def test_a_doubted_answer_is_not_written_again_if_there_is_no_time_to(stocked, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("desktop.timing.perf_counter", lambda: now[0])

    def slowly(request):
        now[0] += 100
        return answering(WRONG)(request)

    answer = ask(stocked, searching("lighthouse"), slowly, seconds=180)
    assert (len(answer.rounds), answer.unsupported) == (2, (WRONG,))
    again = searching("built"), BUILT
    assert ask(stocked, searching("lighthouse"), slowly, *again, seconds=210).answer == BUILT


def test_the_answer_is_forced_after_six_calls(stocked):
    queries = ["lighthouse", "mason", "storm", "drowned", "pear", "bees"]
    answer, requests = run(stocked, *map(searching, queries), BUILT)
    assert answer.usage.calls == 6
    assert answer.rounds[6].outcome == "answered: no calls were left"
    assert requests[-1].messages[-1].content.endswith("No calls are left. Answer now.")
    assert (requests[-1].prefill, requests[-1].tool_choice) == ("Answer:", "none")


def test_calls_past_the_budget_are_not_run(stocked):
    replies = searching("lighthouse", "pear", "bees"), searching("storm"), BUILT
    answer = ask(stocked, *replies, budget=2, grammar=False)
    assert answer.usage.calls == sum(len(round_.calls) for round_ in answer.rounds) == 2
    assert answer.answer == BUILT


def test_a_repeated_call_is_not_run_and_a_second_ends_the_search(stocked):
    again = [searching("lighthouse built", "Built, lighthouse?"), searching("lighthouse built")]
    answer = ask(stocked, *again, BUILT, grammar=False)
    refused = [done.refused for round_ in answer.rounds for done in round_.execution]
    assert refused == ["", "repeated", "repeated"]
    assert "made this call before" in answer.rounds[0].result
    assert answer.rounds[-1].outcome == "answered: the model kept repeating a call"


def test_evidence_is_never_sent_twice(stocked):
    answer = ask(stocked, searching("lighthouse"), searching("tower steps"), BUILT)
    assert answer.rounds[1].result.startswith("Nothing new: the best matches are S1")
    assert {item.call for item in answer.evidence} == {1}


def test_the_time_limit_forces_the_answer(stocked):
    answer = ask(stocked, searching("lighthouse"), WRONG, seconds=1e-6)
    assert (answer.rounds[-1].outcome, answer.unsupported) == ("answered: time was up", (WRONG,))


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (call("browse", url="x"), "no tool browse"),
        (call(), "query: Field required"),
        (call(query="x", top=99), "top: Extra inputs"),
        (call(query="x", book="Ulysses"), 'no book "Ulysses"'),
        (call("read_context", source="S9"), "no passage S9"),
        (call("read_context", source="S9", direction="up"), "direction: Input should be"),
        (call("read_section", book="Orchard Notes", start=9999), "past the end"),
        (call(query="x").replace('"x"', "[" * 500 + "]" * 500), "not valid"),
        ("<tool_call>{'name': oops</tool_call>", "not valid"),
    ],
)
def test_a_mistake_goes_back_as_a_result(stocked, bad, told):
    answer = ask(stocked, calling(bad), searching("lighthouse"), BUILT, grammar=False)
    assert told in answer.rounds[0].result
    assert answer.status == "answered"


def test_the_model_cannot_leave_the_users_scope(stocked):
    outside = calling(call(query="pear", book="Orchard Notes"), call("find_text", text="pear"))
    scope = (stocked.find("keeper.md").id,)
    answer = ask(stocked, outside, searching("lighthouse pear"), BUILT, books=scope, grammar=False)
    assert {item.file for item in answer.evidence} == {"keeper.md"}


@pytest.mark.parametrize(
    "stray",
    [
        '{"name": "search_knowledge", "arguments": {"query": "x"}}',
        '```json\n{"name": "search_knowledge", "arguments": {}}\n```',
        'search_knowledge(query="Harrow")',
    ],
)
def test_a_call_in_another_format_is_neither_run_nor_shown(stocked, stray):
    model = ScriptedModel(calling(call(query="lighthouse")), stray, BUILT, grammar=False)
    events = events_of(stocked, model, WHO, driver="native")
    assert events[-1].answer.rounds[1].execution[0].refused
    drafts = [event.text for event in events if isinstance(event, Draft)]
    assert not any("{" in text or "(" in text for text in drafts)


def test_a_call_inside_thinking_is_not_run(stocked):
    first = f"<think>Maybe {call(query='pear')}, no.</think>\n{call(query='lighthouse')}"
    model = ScriptedModel(first, f"<think>So.</think>\n\n{BUILT}", thinking=True)
    answer = answer_of(stocked, model, WHO, driver="native")
    assert [c.arguments["query"] for c in answer.rounds[0].calls] == ["lighthouse"]
    assert answer.rounds[0].thinking.startswith("Maybe")


def test_more_evidence_than_the_window_is_fitted(library, tmp_path):
    words = ["amber", "basalt", "cobalt", "dolomite", "emery", "flint"]
    text = "\n\n".join(f"The {word} seam {n} is deep. " * 14 for word in words for n in range(8))
    add_text(library, tmp_path / "rocks.txt", text)

    def greedy(request):
        if request.prefill == "Answer:" or not request.tools:
            return "The amber seam is deep [S1]."
        return searching(words.pop(0))(request)

    model = ScriptedModel(*[greedy] * 9, context=3000)
    answer = events_of(library, model, "How is the amber seam?", driver="native")[-1].answer
    assert answer.status == "answered"
    assert 1 < answer.usage.calls < 6
    assert max(map(model.count, model.requests)) < 3000 - 320


def test_stop_keeps_the_trace_so_far(stocked):
    model = ScriptedModel(searching("lighthouse"), answering(BUILT))
    events = events_of(stocked, model, WHO, driver="native", cancelled=lambda: not model.replies)
    assert events[-1].answer.status == "stopped"
    assert events[-1].answer.rounds[0].result


def test_the_trace_and_the_answer_arrive_in_pieces(stocked):
    model = ScriptedModel(searching("lighthouse"), answering(BUILT))
    events = events_of(stocked, model, WHO, driver="native")
    drafts = {event.text for event in events if isinstance(event, Draft)}
    assert len(drafts) > 5 and all(map(BUILT.startswith, drafts))
    assert len({e.round.thinking for e in events if isinstance(e, RoundUpdated)}) > 3


def test_chinese_two_hops(stocked):
    said = "灯塔是陆青山建造的【S1】。他病逝于澳门。[S2]"
    replies = searching("灯塔 建造"), searching("陆青山 病逝"), said
    answer, requests = run(stocked, *replies, question="建造灯塔的人死在哪里？")
    assert answer.answer == "灯塔是陆青山建造的[S1]。他病逝于澳门。[S2]"
    assert answer.citations[1].quote == "陆青山晚年病逝于澳门。"
    assert "用中文" in requests[0].messages[0].content


def test_chinese_refusal(stocked):
    answer = ask(
        stocked, searching("灯塔 颜色"), "NOT FOUND", question="灯塔是什么颜色？", budget=1
    )
    assert (answer.status, answer.answer) == ("not_found", "在你的书里没有找到答案。")
