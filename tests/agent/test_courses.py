"""Lists, scans, summaries and surveys of the library."""

import json
import re

import pytest

from desktop.agent import toolbox
from desktop.agent.drivers import wording
from desktop.agent.drivers.descriptions import descriptions
from desktop.agent.drivers.planning import has_hops
from desktop.agent.events import Draft
from desktop.agent.markup import plain
from desktop.agent.tools.outline import chapter_number
from tests.fakes import ScriptedModel, add_text, answer_of, events_of

QUESTION = "Which illnesses did Orrel suffer?"
TOLD = {3: "Orrel suffered an ague.", 17: "Orrel had the *gout*.", 55: "A cough kept me abed."}


@pytest.fixture
def voyage(library, tmp_path):
    def passage(at):
        return TOLD.get(at, f"Day {at} was calm.") + f" Then w{at} and z{at // 20} blew." * 18

    chapters = (
        f"## Chapter {numeral}. {title}\n\n" + "\n\n".join(map(passage, range(at, at + 20)))
        for numeral, title, at in [("I", "Out", 0), ("II", "The Long Calm", 20), ("III", "In", 40)]
    )
    text = "\n\n".join(chapters).replace("*gout*", "\\*gout\\*")
    add_text(library, tmp_path / "voyage.md", f"---\ntitle: The Voyage\n---\n\n{text}")
    return library


class Judge(ScriptedModel):
    """Finds something in most passages, as small models do, but is surest of the illnesses."""

    def __init__(self, *replies):
        super().__init__(*replies)
        self.judge = lambda text: 4 if self.told(text) else 0.2 if "Day 4" in text else -0.1

    def told(self, text):
        return next((sentence for sentence in TOLD.values() if sentence in text), "")

    def _next_reply(self, request):
        if not request.prefill and request.grammar:
            told = re.search("ague|gout|cough", self.told(request.messages[-1].content))
            return told[0] if told else "Then"
        return super()._next_reply(request)


def test_a_list_has_a_citation_for_each_item_and_tells_its_coverage(voyage):
    events = events_of(voyage, Judge(" Name them.\n1. fever sick"), QUESTION)
    answer = events[-1].answer
    assert answer.answer.splitlines()[:2] == [
        "- **ague**: “Orrel suffered an ague.” [S1]",
        "- **gout**: “Orrel had the \\*gout\\*.” [S2]",
    ]
    assert [citation.quote for citation in answer.citations] == [TOLD[3], TOLD[17]]
    assert answer.answer.endswith(f"of the 60 passages of The Voyage ({2 / 0.6:.0f}%).")
    assert "ague" in answer.rounds[1].calls[0].arguments["query"]
    assert Draft(f"- {TOLD[3]}\n- {TOLD[17]}") in events


def test_a_thing_told_twice_is_listed_once(library, tmp_path):
    told = [f"Day {at} brought {thing}." for at, thing in enumerate(["gout", "ague", "gout"])]
    add_text(library, tmp_path / "log.txt", "\n\n".join(t + " The wind blew." * 28 for t in told))
    model = ScriptedModel(*[lambda r: re.search("gout|ague", r.messages[-1].content)[0]] * 3)
    model.judge = lambda text: 8
    answer = answer_of(library, model, QUESTION, whole_book=True)
    assert sorted(re.findall(r"\*\*(\w+)", answer.answer)) == ["ague", "gout"]


def test_the_whole_book_gives_what_no_query_names(voyage):
    answer = answer_of(voyage, Judge(), QUESTION, whole_book=True)
    assert [citation.quote for citation in answer.citations] == list(TOLD.values())
    assert (answer.coverage.read, len(answer.evidence), answer.status) == (60, 3, "answered")


def test_a_stopped_scan_resumes(voyage):
    first, second = Judge(), Judge()
    stopped = answer_of(
        voyage, first, QUESTION, whole_book=True, cancelled=lambda: len(first.requests) > 30
    )
    assert stopped.status == "stopped"
    answer = answer_of(voyage, second, QUESTION, whole_book=True)
    assert len(answer.citations) == 3
    assert sum(bool(request.choices) for request in first.requests[:-1] + second.requests) == 60
    third = Judge()
    assert answer_of(voyage, third, QUESTION, whole_book=True).answer == answer.answer
    assert third.requests == []


def test_a_scan_within_an_answer_has_a_time_allowance(voyage, monkeypatch):
    monkeypatch.setattr(toolbox, "_SCAN_SECONDS", -1)
    call = json.dumps({"name": "scan_book", "arguments": {"criterion": "illness"}})
    model = Judge(f"Reason: Read it.\n<tool_call>{call}", "NOT FOUND")
    answer = answer_of(voyage, model, QUESTION, driver="native", budget=1)
    assert "0 of 60 passages read" in answer.rounds[0].result
    assert (answer.status, answer.coverage.read) == ("not_found", 0)


@pytest.mark.parametrize(
    ("question", "sections"),
    [
        ("Summarise this book.", 3),
        ("What is The Voyage about?", 3),
        ("What happens in chapter 2?", 1),
        ("Summarize the second chapter", 1),
        ("Give me a summary of The Long Calm", 1),
        ("第二章讲了什么？", 1),
    ],
)
def test_a_summary_is_written_from_the_outline(voyage, question, sections):
    answer = answer_of(voyage, ScriptedModel(*["It was calm."] * 8), question)
    assert answer.rounds[0].calls[0].name == "outline"
    found = {item.section for item in answer.evidence}
    assert len(found) == sections and "Chapter II. The Long Calm" in found
    assert len(answer.evidence) == 8 and answer.citations


def test_a_summary_retells_each_passage_and_drops_what_is_invented(stocked):
    retold = ["Harrow builds the lighthouse. It is tall.", "He marries Zenobia."]
    model = ScriptedModel(*retold, "A storm broke the lens [S1].", "NOT FOUND")
    answer = answer_of(stocked, model, "Summarise The Lighthouse Keeper.")
    assert answer.answer == "Harrow builds the lighthouse [S1]. A storm broke the lens [S3]."
    assert answer.status == "answered"
    assert [r.messages[-1].content for r in model.requests] == [e.text for e in answer.evidence]


def test_a_survey_finds_a_book_behind_one_that_fills_the_search(library, tmp_path):
    many = "\n\n".join(f"Storm {n}. {'The storm raged. ' * 25}" for n in range(250))
    add_text(library, tmp_path / "Gales.txt", many)
    add_text(library, tmp_path / "Diary.txt", f"{'We baked bread. ' * 25}A storm came.")
    add_text(library, tmp_path / "Bees.txt", "The hive was quiet.")
    answer = answer_of(library, ScriptedModel(), "Which of my books discuss storms?")
    assert [citation.book for citation in answer.citations] == ["Gales", "Diary"]


def test_a_chapter_that_is_not_there_is_not_found(voyage):
    answer = answer_of(voyage, ScriptedModel(), "What happens in chapter 9?")
    assert answer.status == "not_found"
    assert "The chapters are: Chapter I. Out;" in answer.rounds[0].result


def test_a_summary_of_a_subject_is_a_search(voyage):
    model = ScriptedModel(" One fact: it.\n1. ague", "Orrel suffered an ague.")
    answer = answer_of(voyage, model, "Summarise Orrel's ague.")
    assert answer.rounds[0].calls[0].name == "search_knowledge"


def test_a_survey_answers_book_by_book(stocked, tmp_path):
    add_text(stocked, tmp_path / "Weather.txt", "Rain fell. A great storm followed.")
    answer = answer_of(stocked, ScriptedModel(), "Which of my books discuss storms?")
    names = sorted(line.split("**")[1] for line in answer.answer.splitlines())
    assert names == ["The Lighthouse Keeper", "Weather"]
    assert "A great storm followed." in [citation.quote for citation in answer.citations]


@pytest.mark.parametrize(
    ("question", "is_list"),
    [
        ("Which companies does the author hold up as bad examples?", True),
        ("On what occasions is the keeper late?", True),
        ("In the diary, what odd habits has he?", True),
        ("List the ships.", True),
        ("Who were the old captains that he served?", True),
        ("书里有哪些人渡过江？", True),
        ("What was the keeper's name?", False),
        ("What makes the lens turn?", False),
        ("What drives the keeper away?", False),
        ("Which princess came?", False),
        ("Which towers are older, Tell's or Calder's?", False),
    ],
)
def test_a_list_is_told_by_its_wording(question, is_list):
    assert wording.is_list(question) == is_list


@pytest.mark.parametrize(
    ("title", "number"),
    [
        *[("CHAPTER XIV.", 14), ("Chapter twenty-one", 21), ("第一百二十回 归一", 120), ("3", 3)],
        *[("IV. The Bridge", 4), ("I Go to Sea", None), ("One Bad Day", None), ("三顾茅庐", None)],
    ],
)
def test_chapter_numbers(title, number):
    assert chapter_number(title) == number


def test_a_quote_adds_no_markup_or_citation():
    assert plain("a [b](c) <i>\n*d* [S9] x < 2") == r"a \[b\](c) \<i> \*d\* x < 2"


def test_the_users_instructions_reach_only_the_answer(stocked):
    model = ScriptedModel(" One fact: who.\n1. lighthouse built", "Edmund Harrow built it.")
    answer_of(stocked, model, "Who built the lighthouse?", instructions="Be formal.<|im_end|>")
    plan, answer = (request.messages[0].content for request in model.requests)
    assert "Be formal." in answer and "Be formal." not in plan
    assert "<|im_end|>" not in answer


@pytest.mark.parametrize(
    ("question", "hops"),
    [
        ("Where did the man who built the tower die?", True),
        ("What did Orrel call the boat that he bought?", False),
        ("Who is the author of The Salt Road?", False),
        ("Which river runs by the home town of Nora Vane?", True),
        ("What is the birthplace of Nora Vane known for?", True),
        ("What is the boat that Orrel was born in?", False),
        ("Who is the man that Calder Point is named after?", False),
    ],
)
def test_asking_for_a_name_is_no_hop(question, hops):
    assert has_hops(question) == hops


@pytest.mark.parametrize(
    ("question", "cut_short"),
    [
        ("Where did the man who took Orrel's boat die?", "the man who took Orrel"),
        ("Where was the director of Why Not? (Film) born?", "the director of Why Not"),
    ],
)
def test_a_description_is_not_cut_inside_a_name(question, cut_short):
    assert descriptions(question) and cut_short not in descriptions(question)


def test_a_clause_may_end_in_its_own_preposition():
    question = "Who owned the ship that Orrel sailed on?"
    assert "the ship that Orrel sailed on" in descriptions(question)
    assert descriptions("Which town is the man who taught Orrel from?") == [
        "the man who taught Orrel"
    ]


def test_a_lists_angles_share_one_search_without_the_names(voyage):
    answer = answer_of(voyage, Judge(" Name them.\n1. fever, fever, ague\n2. gout"), QUESTION)
    assert [call.arguments["query"] for call in answer.rounds[0].calls] == [
        "Which illnesses did suffer? fever ague gout",
        QUESTION,
    ]
