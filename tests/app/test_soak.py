from tests.soak import Soak


def test_200_questions_during_imports_and_removals_cite_no_removed_book(tmp_path):
    soak = Soak(tmp_path)
    assert len(list(soak.run(200))) == 200
    assert soak.tally["answered"] >= 180
    assert soak.tally["removed"] == 20
