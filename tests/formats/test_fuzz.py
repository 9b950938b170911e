import pytest

from tests.formats.fuzz import SEEDS, try_case
from tests.formats.samples import read_bytes


@pytest.mark.parametrize("parser", SEEDS)
def test_damaged_files_are_read_or_refused(tmp_path, parser):
    assert all(not read_bytes(tmp_path, "seed", seed).warnings for seed in SEEDS[parser])
    outcomes = {try_case(parser, number, tmp_path) for number in range(400)}
    assert "read" in outcomes and len(outcomes) > 1
