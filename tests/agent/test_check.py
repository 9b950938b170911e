"""The claim check, with a stand-in for the checker. tests/test_real_models.py has the real one."""

from dataclasses import replace

import pytest

from desktop.agent.evidence.check import Check
from desktop.agent.evidence.ledger import Ledger
from desktop.agent.evidence.numbers import numbers
from desktop.index.search import Searcher
from desktop.phrases import Phrase
from tests.fakes import WordChecker

BUILT = "The lighthouse at Skerry Point was built by Edmund Harrow in 1841."


class Always:
    def __init__(self, verdict):
        self.entails = lambda _premise, _hypothesis: verdict


@pytest.fixture
def check(stocked):
    """S1 to S4 are the keeper's sections, S5 and S6 the orchard's, and S7 and S8 are Chinese."""
    ledger = Ledger(stocked.content)
    ledger.cover(stocked.content.passages(range(20)).values(), call=1)

    def checked(draft, checker=WordChecker(), question="Tell me."):  # noqa: B008
        return Check(ledger, Searcher(stocked.db), checker, question).of(draft, True)

    return checked


def test_ids_stay_where_the_model_put_them_and_the_sentence_is_found(check):
    draft = "Harrow [S2] built the lighthouse in 1841 [S1]. He died in Lisbon. [S2]"
    checked = check(draft, Always(True))
    assert (checked.text, checked.unsupported) == (draft, ())
    assert checked.citations[1].quote == BUILT
    assert checked.citations[0].quote.endswith("Edmund Harrow died in Lisbon.")


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("(S1)", "[S1]"), ("【S1】", "[S1]"), ("[S1, S2]", "[S1][S2]"), ("[S1 and 2]", "[S1][S2]"),
        ("[S1-S3]", "[S1][S2][S3]"), ("[S1][S99]", "[S1]"),
    ],
)  # fmt: skip
def test_marks_get_one_form_and_name_only_real_evidence(check, written, stored):
    assert check(f"Harrow built it {written}.").text == f"Harrow built it {stored}."


@pytest.mark.parametrize("bullet", ["- ", "1. ", ""])
def test_an_id_that_opens_a_line_belongs_to_that_line(check, bullet):
    draft = f"{bullet}[S1] Harrow built it.\n{bullet}[S5] Silas Wren planted the wall."
    checked = check(draft)
    assert (checked.text, checked.unsupported) == (draft, ())
    assert [ruling.why for ruling in checked.rulings] == [
        Phrase("ruled_entailed", ids=id_) for id_ in ("S1", "S5")
    ]


def test_a_claim_that_its_source_lacks_is_marked_and_keeps_its_id(check):
    checked = check("Harrow built it [S1]. Silas Wren planted the pear wall [S1].")
    assert checked.unsupported == ("Silas Wren planted the pear wall [S1].",)
    assert [citation.id for citation in checked.citations] == ["S1"]


def test_a_claim_without_an_id_gets_only_a_source_that_bears_it_out(check):
    assert check("Silas Wren planted the wall.").text == "Silas Wren planted the wall [S5]."
    assert check("陆青山病逝于澳门。").text == "陆青山病逝于澳门[S8]。"
    invented = check("Harrow planted the wall.")
    assert (invented.citations, invented.unsupported) == ((), ("Harrow planted the wall.",))


@pytest.mark.parametrize(
    ("gists", "draft", "marked"),
    [
        (("Ada rows", "Bram sails"), "Ada rows, Bram sails.", "Ada rows, Bram sails [S1][S2]."),
        (("老周划船", "小李扬帆"), "老周划船，小李扬帆。", "老周划船，小李扬帆[S1][S2]。"),
    ],
)
def test_a_claim_that_draws_on_two_notes_gets_both_ids(stocked, gists, draft, marked):
    ledger = Ledger(stocked.content)
    ledger.cover(stocked.content.passages(range(3)).values(), call=1)
    for (id_, item), gist in zip([*ledger.items.items()], gists, strict=True):
        ledger.items[id_] = replace(item, gist=gist, is_gist_sound=True)
    checked = Check(ledger, Searcher(stocked.db), WordChecker(), "Tell me.").of(draft, True)
    assert checked.text in (marked, marked.replace("[S1][S2]", "[S2][S1]"))


def test_the_question_is_no_evidence(check):
    assert check("Harrow painted it red [S1].", question="Why did Harrow paint it red?").unsupported
    assert not check(
        "The architect built it [S1].", question="What did the architect do?"
    ).unsupported


def test_one_mark_serves_a_paragraph(check):
    draft = "Harrow was born in Dunmore. He died in Lisbon [S2]."
    checked = check(draft)
    assert (checked.text, checked.unsupported, checked.has_remarks) == (draft, (), False)


@pytest.mark.parametrize(
    ("draft", "passages", "is_sound"),
    [
        ("It was built by Evelyn Waugh [S1].", 1, False),
        ("It was built by Evelyn Waugh.", 1, False),
        ("Its builder saw Lisbon [S1].", 1, True),
        ("The Harrows built it, as Quill asks [S1].", 1, True),
        ("Chief Architect: Harrow [S1].", 1, True),
        ("It was built by Lu Qingshan [S1].", 20, True),
    ],
)
def test_a_name_must_be_in_the_book_whatever_the_checker_says(stocked, draft, passages, is_sound):
    ledger = Ledger(stocked.content)
    ledger.cover(stocked.content.passages(range(passages + 1)).values(), call=1)
    check = Check(ledger, Searcher(stocked.db), Always(True), "Who built it, asks Quill?")
    checked = check.of(draft, True)
    assert checked.unsupported == (draft,) * (not is_sound)
    assert is_sound or checked.rulings[0].why.code in ("ruled_stranger", "ruled_no_source")


def test_a_caveat_is_no_fault_but_a_new_name_or_figure_is(check):
    caveat = check("The book does not say that Harrow drowned at sea. He died in Lisbon [S2].")
    assert (caveat.unsupported, caveat.has_remarks) == ((), True)
    for invented in ("He loved Paris.", "He won a prize in 1903."):
        assert check(f"Harrow died in Lisbon [S2]. {invented}").unsupported == (invented,)


@pytest.mark.parametrize(
    "draft",
    [
        "## Builder\n\n**In short**\n\nTwo facts:\n\n1. Harrow built it [S1].\n2. He died [S2].",
        "| Harrow | died |\n|---|---|\n| Edmund | in Lisbon [S2] |\n| Edmund | mason [S2] |",
        "> A storm broke the great lens\n> in November\n\n[S3]",
        "Harrow built it [S1]. Shall I go on?",
    ],
    ids=["headings", "table", "verse", "question"],
)
def test_an_answer_keeps_its_form(check, draft):
    checked = check(draft)
    assert (checked.text, checked.unsupported, checked.has_remarks) == (draft, (), False)


@pytest.mark.parametrize("checker", [Always(True), None], ids=["checker", "none"])
@pytest.mark.parametrize(
    ("draft", "is_sound"),
    [
        ("It says “burned his furniture to keep a light” [S3].", True),
        ('It says "The keeper burned ... a light." [S3]', True),
        ("It says “in November. The keeper burned” [S3].", True),
        ("In “The Storm”, it says “Nobody drowned” [S3].", True),
        ("书里说“守塔人烧了家具”[S3]。", True),
        ("书里说“少年時學做石匠”[S8]。", True),
        ("It says “burned all his furniture” [S3].", False),
        ("> The keeper burned his chairs [S3]", False),
        ("书里说“少年时学做木匠”[S8]。", False),
    ],
)
def test_a_quotation_must_be_in_the_book(check, checker, draft, is_sound):
    assert (not check(draft, checker).unsupported) == is_sound


@pytest.mark.parametrize(
    ("draft", "is_sound"),
    [
        ("The wall of 1790 [S5] is 51 years older than the lighthouse of 1841 [S1].", True),
        ("The wall of 1790 [S5] is 61 years older than the lighthouse of 1841 [S1].", False),
        ("墙是一七九〇年种的 [S5]，塔是一八四一年建造的 [S7]，相差五十一年。", True),
    ],
)
def test_arithmetic_on_cited_numbers_is_no_fault(check, draft, is_sound):
    assert (not check(draft, Always(False)).unsupported) == is_sound


def test_words_that_look_like_numbers_are_left_to_the_checker(check):
    assert not check("百姓十分感激陆青山，千万不要忘记他[S7]。", Always(True)).unsupported


def test_without_a_checker_only_ids_and_quotations_are_checked(check):
    checked = check("Harrow planted pears [S1]. He sang [S99].", None)
    assert checked.text == "Harrow planted pears [S1]. He sang."
    assert checked.unsupported == ("He sang.",)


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
    ("sentence", "outcome", "why"),
    [
        (f"{BUILT[:-1]} [S1].", "cited", "its words stand in S1"),
        ("Harrow died in Lisbon [S2].", "cited", "it follows from S2"),
        ("Silas Wren planted the wall.", "cited", "the model gave it no id, but"),
        ("Silas Wren planted the pear wall [S1].", "marked", "S1, which it cites, but from S5"),
        ("Harrow planted pears [S1].", "marked", "does not follow from S1"),
        ("Harrow planted pears [S99].", "marked", "an id that no tool returned"),
        ("He said “a light for all the ships at sea” [S1].", "marked", "not in the book"),
        ("He sailed to Zanzibar.", "marked", "a name or a figure"),
        ("More is not said.", "own", "the model's own remark"),
    ],
)
def test_each_sentence_gets_its_reason(check, sentence, outcome, why):
    _, ruling = check(f"Harrow built it [S1]. {sentence}").rulings
    assert (ruling.outcome, why in ruling.why) == (outcome, True), ruling.why
