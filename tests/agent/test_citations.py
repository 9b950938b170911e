import pytest

from desktop.agent.citations import check
from desktop.agent.drivers.replies import parse
from desktop.agent.evidence import Ledger, trim
from desktop.agent.numbers import numbers
from desktop.agent.trace import Call
from desktop.index.search import Searcher


@pytest.fixture
def ledger(stocked):
    """S1 is the lighthouse, S2 its builder, S3 the bees."""
    ledger, searcher = Ledger(stocked.content), Searcher(stocked.db)
    for query in ("Skerry", "mason", "bees"):
        passage = searcher.search(query).hits[0].passage
        ledger.admit(passage, (0, len(passage.text)), 1)
    return ledger


@pytest.mark.parametrize(
    ("draft", "checked"),
    [
        ("He died in Lisbon [S2].", "He died in Lisbon [S2]."),
        ("He died in Lisbon.", "He died in Lisbon [S2]."),
        ("He died in Lisbon [S9].", "He died in Lisbon [S2]."),
        ("He died in Lisbon. (S3)", "He died in Lisbon [S2]."),
        ("He died in Lisbon [S2, S3].", "He died in Lisbon [S2]."),
        ("He died in Lisbon [S1], [S2], and [S3].", "He died in Lisbon [S2]."),
        ("There are 30,000 bees.", "There are 30,000 bees [S3]."),
        (
            "Facts:\n1. It has 112 steps\n2. He was a mason",
            "Facts:\n1. It has 112 steps [S1]\n2. He was a mason [S2]",
        ),
    ],
)
def test_marks_name_the_evidence_that_holds_the_claim(ledger, draft, checked):
    result = check(draft, "Tell me about Harrow.", ledger)
    assert (result.text, result.unsupported) == (checked, ())
    assert all(f"[{citation.id}]" in checked for citation in result.citations)


@pytest.mark.parametrize(
    "claim",
    [
        "He died in Madrid.",
        "Madrid is where he died.",
        "The tower has 211 steps.",
        "He enjoyed collecting rare stamps.",
        "有四万只蜜蜂。",
    ],
)
def test_a_claim_that_the_evidence_lacks_gets_no_citation(ledger, claim):
    result = check(f"{claim} [S1][S2][S3]", "Where did he die?", ledger)
    assert (result.citations, result.unsupported) == ((), (claim,))


def test_the_sentence_with_the_new_fact_is_cited_beside_the_one_with_the_name(ledger):
    question = "What was the end of the man who built the lighthouse at Skerry Point?"
    cited = check("Edmund Harrow died.", question, ledger).citations
    assert "Edmund Harrow died in Lisbon." in [citation.quote for citation in cited]


def test_a_misquote_still_lands_on_the_sentence(ledger):
    (citation,) = check('It says "he was trained to be a mason".', "His trade?", ledger).citations
    assert citation.quote == "He trained as a mason."


def test_only_the_unseen_part_of_a_passage_is_new_evidence(stocked):
    ledger, passage = Ledger(stocked.content), Searcher(stocked.db).search("mason").hits[0].passage
    at = passage.text.index("He trained")
    ledger.admit(passage, (at, at + len("He trained as a mason.")), 1)
    rest = ledger.admit(passage, (0, len(passage.text)), 2)
    assert [item.text[-10:] for item in rest] == ["n Dunmore.", "in Lisbon."]


def test_later_hits_are_cut_to_their_best_sentences(stocked):
    passages = [Searcher(stocked.db).search(q).hits[0].passage for q in ("bees", "pear", "mason")]
    spans = list(trim("trained mason", passages))
    assert spans[0] == (0, len(passages[0].text))
    assert passages[2].text[slice(*spans[2])] == "He trained as a mason."


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("三万", 30000), ("3万", 30000), ("30,000", 30000), ("thirty thousand", 30000),
        ("three-and-twenty", 23), ("一八四一", 1841), ("一百一十二", 112), ("十七", 17),
        ("two hundred and five", 205), ("1.5 million", 1.5e6), ("１２", 12),
    ],
)  # fmt: skip
def test_numbers(text, value):
    assert numbers(text) == {value}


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
