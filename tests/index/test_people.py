import json
from pathlib import Path

import opencc
import pytest

from desktop.app import Shuwen, ShuwenError
from desktop.index.people import families
from desktop.index.people.finding import find_names
from desktop.index.people.names import NameUsage
from tests.casts import CHINESE, ENGLISH, REVEALED
from tests.cli.test_cli import run
from tests.fakes import add_text

BOOKS = Path(__file__).parents[2].parent / "shared" / "books"


@pytest.fixture
def shuwen(tmp_path):
    with Shuwen() as opened:
        add_text(opened.library, tmp_path / "quay.md", ENGLISH)
        add_text(opened.library, tmp_path / "river.md", CHINESE)
        yield opened


def names(people):
    return {person.name: set(person.aliases) for person in people}


def test_english_names_are_joined_and_places_left_out(shuwen):
    people = shuwen.people("quay.md")
    assert names(people) == {
        "Rosalind": {"Miss Rosalind Harrow", "Rosie"},
        "Mr. Harrow": set(),
        "Mrs. Harrow": set(),
        "Captain Tarn": {"Tarn", "Captain Jonas Tarn"},
        "Quill": {"Ezra Quill"},
    }
    text = shuwen.text("quay.md")
    assert people[0].mentions == text.count("Rosalind") + text.count("Rosie")
    assert people[0].first == text.index("Miss Rosalind")


@pytest.mark.parametrize("script", ["t2s", "s2t"])
def test_chinese_names_are_joined_and_places_left_out(library, tmp_path, script):
    convert = opencc.OpenCC(script).convert
    add_text(library, tmp_path / "river.md", convert(CHINESE))
    with Shuwen() as shuwen:
        found = names(shuwen.people("river.md"))
    assert found == {convert("陆青山"): {convert("子岳")}, convert("沈舟"): {"舟"}}


def grouped(**counts):
    """A negative count is a woman's, and one that ends in 1 is only ever spoken."""
    usages = [
        NameUsage(
            name.replace("_", " "), abs(n), 0, n // 3, abs(n) * (abs(n) % 10 == 1), frozenset([0])
        )
        for name, n in counts.items()
    ]
    return {frozenset(n.replace(" ", "_") for n in group) for group in families.group(usages)}


def test_a_family_is_kept_apart():
    sister = {"Elizabeth": -600, "Elizabeth_Bennet": -6, "Miss_Elizabeth_Bennet": -4}
    nicknames = {"Lizzy": -91, "Miss_Eliza": -11, "Eliza": -11}
    darcy = {"Mr_Darcy": 270, "Darcy": 100, "Fitzwilliam_Darcy": 2}
    others = [
        {"Jane": -280, "Miss_Jane_Bennet": -2},
        {"Mary": -38, "Mary_Bennet": 2},
        {"Mr_Bennet": 89, "Bennet": 4},
        {"Mrs_Bennet": -150},
        {"Miss_Darcy": -39},
        {"Georgiana": -16, "Georgiana_Darcy": 2},
        {"John_Dashwood": 30, "Mr_John_Dashwood": 8},
        {"Mrs_John_Dashwood": -20},
    ]
    people = [sister | nicknames, darcy, *others]
    assert grouped(**{k: v for each in people for k, v in each.items()}) == {
        *map(frozenset, people)
    }


def test_a_short_name_that_the_narrator_uses_is_somebody_else():
    assert len(grouped(Pauline=-200, Paul=40, Annabel=-90, Anna=-30)) == 4


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    "text", ["", "A", "Mr. ", "Mr. Dr. I\nQ.", "曰", "，字", "他说道，字迹潦草。" * 3]
)
def test_a_text_without_people_has_none(text, language):
    assert find_names(text, language) == ([], [])


@pytest.mark.parametrize("book", ["quay.md", "river.md"])
def test_nothing_shows_from_beyond_the_limit(shuwen, book):
    text = shuwen.text(book)
    for limit in range(0, len(text), len(text) // 40):
        read = text[:limit]
        people = shuwen.people(book, limit)
        for person in people:
            assert all(name in read for name in person.names)
            assert person.mentions <= sum(map(read.count, person.names))
        for person in people[:2]:
            profile = shuwen.cast.profile(book, person.name, limit)
            who = shuwen.cast.who(book, person.first, person.first + 1, limit)
            assert who.person == person and len(profile.mentions) == person.mentions
            assert {each.name for each in profile.companions} < names(people).keys()
            for line in (*profile.mentions, *profile.sentences, *who.sentences):
                assert "".join(line.text.split()) in "".join(read.split()) and line.section in read
        assert shuwen.cast.who(book, limit, limit + 5, limit) is None


def test_an_identity_is_kept_back_until_the_book_tells_it(shuwen):
    told = shuwen.text("river.md").index(REVEALED)
    assert {"子岳", "陆青山"} < names(shuwen.people("river.md", told)).keys()
    assert names(shuwen.people("river.md", told + len(REVEALED)))["陆青山"] == {"子岳"}
    shuwen.cast.hide("river.md", "子岳", up_to=told)
    assert names(shuwen.people("river.md", told)).keys() == {"陆青山", "沈舟"}


def test_who_is_this_gives_the_books_own_sentences(shuwen):
    text = shuwen.text("quay.md")
    at = text.rindex("Rosie")
    unread = shuwen.cast.who("quay.md", at, at + 5)
    assert unread.person.names == ("Rosie",) and unread.sentences[0].text.startswith("“Come here")
    shuwen.cast.find("quay.md")
    who = shuwen.cast.who("quay.md", at + 2, at + 2)
    assert who.person.name == "Rosalind"
    assert who.sentences[0].text == "Miss Rosalind Harrow, a girl of twenty, came down."
    assert who.sentences[-1].end in range(at - 60, at)
    assert all(text[line.start : line.end] == line.text for line in who.sentences)
    assert shuwen.cast.who("quay.md", 0, 500).person.name == "Mr. Harrow"
    assert shuwen.cast.who("quay.md", -5, 0) is shuwen.cast.who("quay.md", 10**9, 10**9) is None


def test_nobody_first_appears_in_the_contents_or_a_licence(shuwen, tmp_path):
    licence = "\n\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n\nWrite to Dr. Newby."
    front = "---\ntitle: Mr. Harrow\n---\n\nMr. Harrow\n\n# Contents\n\nMr. Harrow Is Late\n\n"
    book = add_text(shuwen.library, tmp_path / "bound.md", front + ENGLISH + licence)
    firsts = {person.name: person.first for person in shuwen.people(book.id)}
    assert firsts["Mr. Harrow"] == shuwen.text(book.id).index("Mr. Harrow went")
    assert "Dr. Newby" not in firsts


def test_a_plays_speakers_are_its_people():
    play = "ACT I.\n\n" + "ORSOLA.\nWho goes there?\n\nBRANDT: A friend.\n\n" * 5
    assert {mention.name for mention in find_names(play, "en")[0]} == {"Orsola", "Brandt"}


def test_companions_are_those_who_stand_near(shuwen):
    shuwen.cast.find("quay.md")
    assert shuwen.cast.profile("quay.md", "Ezra Quill").companions[0].name == "Captain Tarn"


def test_corrections_outlive_a_new_text_and_a_purge_unless_erased(shuwen, tmp_path):
    cast, before = shuwen.cast, names(shuwen.people("quay.md"))
    cast.merge("quay.md", "Quill", "Captain Tarn")
    cast.split("quay.md", "Rosie")
    cast.hide("quay.md", "Mr. Harrow")
    book = add_text(shuwen.library, tmp_path / "quay.md", "A preface.\n\n" + ENGLISH)
    assert not cast.is_found(book.id) and cast.people(book.id) == []
    after = names(people := shuwen.people(book.id))
    assert after.keys() == {"Rosalind", "Rosie", "Mrs. Harrow", "Quill"}
    assert "Tarn" in after["Quill"] and people[0].first == shuwen.text(book.id).index("Miss")
    assert names(cast.people(book.id, hidden=True)).keys() == {"Mr. Harrow"}
    cast.split(book.id, "Captain Tarn")
    assert names(shuwen.people(book.id))["Captain Tarn"] == before["Captain Tarn"]
    cast.reset(book.id)
    assert names(shuwen.people(book.id)) == before

    cast.hide(book.id, "Quill")
    shuwen.people("river.md")
    for each in shuwen.books():
        shuwen.remove(each.id)
    shuwen.purge()
    rows = shuwen.library.db.rows
    for table in ("people_found", "mentions", "other_names"):
        assert rows(f"SELECT * FROM {table}") == []
    assert rows("SELECT * FROM people_choices")
    shuwen.purge(erase_notes=True)
    assert rows("SELECT * FROM people_choices") == []


def test_the_command(shuwen):
    first = json.loads(run("people", "river.md", "--json").stdout)[0]
    assert first.keys() == {"name", "aliases", "mentions", "first"}
    assert "Quill" not in run("people", "quay.md", "--up-to", 400).stdout
    assert "Quill" not in run("people", "quay.md", "--hide", "Quill").stdout
    assert "Quill (" in run("people", "quay.md", "--unhide", "Quill").stdout
    assert "girl of twenty" in run("people", "quay.md", "--name", "Rosie").stdout
    for arguments, cause in (
        (["--hide", "Ahab"], "Nobody in"),
        (["--merge", "Rosie", "Rosalind"], "one person already"),
        (["--split", "Mr. Harrow"], "no other name"),
    ):
        assert cause in run("people", "quay.md", *arguments, status=1).stderr
    with pytest.raises(ShuwenError, match="-1"):
        shuwen.people("quay.md", -1)


@pytest.mark.skipif(not BOOKS.exists(), reason="The real books are not here.")
def test_a_real_novel(library):
    with Shuwen() as shuwen:
        shuwen.add(BOOKS / "三国演义.txt", keyword_only=True)
        leading = names(shuwen.people(1)[:20])
    assert {"云长", "关公"} < leading["关羽"] and "孔明" in leading["诸葛亮"]
    assert {"刘备", "曹操", "张飞", "赵云", "孙权", "周瑜", "吕布", "司马懿"} < leading.keys()


def test_who_keeps_speaking_is_a_person_whatever_the_dictionary_says():
    lines = [
        "{0}说：“走吧。”",
        "{0}笑道：“好。”",
        "船家把绳子递给{0}。",
        "{0}的帽子掉了。",
        "{0}问道：“几时？”",
    ]
    people = ["伊凡", "陆长江", "司马光明"]
    text = "\n".join(line.format(name) for line in lines * 2 for name in people)
    assert {mention.name for mention in find_names(text, "zh")[0]} == {*people}


@pytest.mark.parametrize(
    ("counts", "groups"),
    [
        ({"Mr. Dale": 90, "Mr. John Dale": 30, "John Dale": 9}, 2),
        ({"Mr. Dale": 90, "Mr. John Dale": 12, "John Dale": 60}, 1),
        ({"Mrs. Dale": 40, "Mrs. John Dale": 8, "John": 20}, 3),
        ({"Mr. Dale": 90, "Sir Hugh Dale": 9}, 2),
        ({"Miss Dale": 40, "Edith Dale": 9, "Edith": 20}, 1),
    ],
)
def test_relatives_stay_apart_and_one_persons_names_do_not(counts, groups):
    def sex(name):
        return -1 if "Mrs" in name or "Miss" in name or "Edith" in name else 1

    usages = [NameUsage(n, c, 0, c * sex(n), 0, frozenset({0})) for n, c in counts.items()]
    assert len(families.group(usages)) == groups
