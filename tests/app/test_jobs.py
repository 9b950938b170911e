"""Pausing a book, and the time that its job has left."""

from dataclasses import replace

from desktop.app.library.importer import Importer
from desktop.app.workers.time_estimates import TimeEstimator
from tests.fakes import InProcessParser, read_queued


def test_pausing_ends_the_reading_of_a_book_and_keeps_its_job(library, tmp_path, monkeypatch):
    class PausedMidway(InProcessParser):
        def parse(self, path, options, progress):
            library.pending.pause(1)
            progress(0.5)
            return super().parse(path, options, progress)

    monkeypatch.setattr("desktop.app.library.importer._REPORT_SECONDS", -1)
    for name in ("a", "b"):
        (tmp_path / f"{name}.txt").write_text(f"The book {name}.")
    list(library.add([tmp_path]))
    Importer(library, parser=PausedMidway()).run()
    assert [(bool(b.revision), b.paused) for b in library.books()] == [(False, True), (True, False)]
    library.pending.resume(1)
    read_queued(library)
    assert library.find("a").status == "searchable"


def test_the_time_left_follows_the_pace_and_forgets_a_long_wait(stocked):
    pace = TimeEstimator()

    def left(progress, now):
        return pace.seconds_left([replace(stocked.books()[0], progress=progress)], now)

    assert left(0.25, 0) == {}
    assert left(0.5, 10) == {1: 20}
    assert left(0.625, 5000) == {}
    assert left(0.75, 5010) == {1: 20}
