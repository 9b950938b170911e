"""Made home.zip, a data folder with a library of format 2.

It was run once, in a checkout of fb59a47, as `python -m tests.format2.make`. It is never run again.
"""

import os
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from desktop.index.digests import Digest, Digests
from desktop.index.places import Bookmark

from desktop.app import Shuwen
from desktop.app.system.settings import Settings
from desktop.index.people.grouping import Choice
from desktop.index.people.store import PeopleStore
from tests.agent.test_study import chapter
from tests.fakes import BOOKS, NotingModel, add_text
from tests.ui.fakes import full_answer

TIDES = "---\ntitle: Tides\n---\n\n" + "\n\n".join(chapter(n, 4) for n in ("Ada", "Bram", "Cleo"))


def mark(shuwen, book, words, text=""):
    start = shuwen.text(book).index(words)
    return shuwen.notes.add(book, start, start + len(words), text)


def fill(shuwen, sources):
    library = shuwen.library
    for name, text in {"tides.md": TIDES, **BOOKS}.items():
        add_text(library, sources / name, text)
    shuwen.engine.chat_model, shuwen.engine.checker = NotingModel, None
    shuwen.summary("tides.md")
    text = shuwen.text("tides.md")
    mark(shuwen, "tides.md", "Bram rowed out on day 2.", "His third day")
    place = text.index("Bram rowed out on day 1")
    library.catalog.keep_position(1, place, place + 300)
    library.catalog.keep_to_read(1, True)
    library.places.add_bookmark(1, Bookmark(text.index("Ada rowed out on day 3"), "Ada rowed"))
    PeopleStore(library.db).choose(1, [Choice("hide", "Cleo", "")])

    answer = full_answer(library)
    library.save_turn(None, answer)
    shuwen.notes.save(answer)
    mark(shuwen, "keeper.md", "Nobody drowned that night.", "Lost since")
    add_text(
        library, sources / "keeper.md", BOOKS["keeper.md"].replace("Nobody drowned", "All fled")
    )
    mark(shuwen, "orchard.md", "Thirty thousand bees", "Purged since")
    shuwen.remove("orchard.md")
    shuwen.purge()
    # This is what removing a book during its study left behind.
    length = len(shuwen.text("灯塔.md"))
    for kind in ("scene", "chapter"):
        Digests(library.db, library.find("灯塔.md")).put(
            Digest(kind, 0, length, (), length, True, "M", 1)
        )
    library.db.change("UPDATE books SET source = '/books/' || file")
    library.db.scrub()


def main():
    with TemporaryDirectory() as name:
        home = Path(name).resolve() / "home"
        os.environ["SHUWEN_HOME"] = str(home)
        Settings(budget=4, study_when_idle=True).save()
        with Shuwen(home / "library") as shuwen:
            fill(shuwen, Path(name))
        target = Path(__file__).with_name("home.zip")
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as zipped:
            for file in sorted([home / "settings.json", *(home / "library").rglob("*")]):
                if file.is_file() and file.suffix != ".lock":
                    assert Path(name).name.encode() not in file.read_bytes(), file
                    zipped.write(file, file.relative_to(home))


if __name__ == "__main__":
    main()
