import pytest

from desktop.app.library.vectorizer import Vectorizer
from desktop.index.search.searcher import Searcher
from tests.fakes import HashEmbedder, add_text, found_files


class LengthReranker:
    name = "longest first"

    def reads(self, language):
        return language == "en"

    def score(self, query, passages):
        return [float(len(passage)) for passage in passages]


@pytest.fixture
def embedder(stocked):
    embedder = HashEmbedder(synonyms={"beacon": "lighthous", "灯塔": "lighthous", "蜜蜂": "bee"})
    Vectorizer(stocked).run(lambda: embedder)
    return embedder


def test_vectors_find_what_keywords_miss(stocked, embedder):
    searcher = Searcher(stocked.db, embedder)
    assert not searcher.search("beacon", "keyword").hits
    assert searcher.search("蜜蜂").hits[0].passage.section == "Bees"
    assert len(searcher.search("beacon", "vector", top=7).hits) == 7


def test_every_stage_is_traced(stocked, embedder):
    result = Searcher(stocked.db, embedder, LengthReranker()).search("Harrow", top=1)
    stages = {stage.name: stage for stage in result.stages}
    assert [*stages] == ["keyword", "vector", "fusion", "sift", "rerank", "follow names"]
    assert stages["rerank"].candidates[1].dropped == "below the top 1"


def test_the_reranker_reorders_only_what_it_can_read(stocked):
    searcher = Searcher(stocked.db, None, LengthReranker())
    assert Searcher(stocked.db).search("Harrow").hits[0].passage.section == "The Builder"
    assert searcher.search("Harrow").hits[0].passage.section == "The Light"
    assert searcher.search("陆青山").stages[-2].note.startswith("skipped")


@pytest.mark.parametrize("mode", ["keyword", "vector", "hybrid"])
def test_scope_and_removal_hold_in_every_mode(stocked, embedder, mode):
    searcher = Searcher(stocked.db, embedder)
    keeper, orchard, _ = stocked.books()

    def files(**options):
        return {
            hit.passage.book.file for hit in searcher.search("pear mason", mode, 20, **options).hits
        }

    assert files(books=[orchard.id]) == {"orchard.md"}
    stocked.remove(keeper.id)
    assert "keeper.md" not in files()
    assert files(books=[keeper.id]) == set()
    stocked.catalog.restore(keeper.id)
    assert "keeper.md" in files()


@pytest.mark.parametrize(
    "query", ['pear" OR "', "pear NEAR(", "heading: pear*", "pear'); DROP TABLE books;--", "pear\0"]
)
def test_a_query_is_never_syntax(stocked, query):
    assert found_files(stocked, query) == ["orchard.md"]


def test_traditional_characters_find_simplified(stocked):
    assert found_files(stocked, "燈塔的台階") == ["灯塔.md"]


def test_a_named_book_is_preferred(stocked, tmp_path):
    add_text(stocked, tmp_path / "other.txt", "A storm came. The storm went, and a storm came.")
    assert found_files(stocked, "storm")[0] == "other.txt"
    assert found_files(stocked, "Agnes Quill's storm")[0] == "keeper.md"
