"""Made home.zip, a data folder with a library of format 1: python -m tests.format1.make

Once a format is released its ZIP file is never made again. The next format gets its own.
"""

import os
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from desktop.index.collections import Scope
from tests.formats.pdf_builder import pdf, prose

from desktop.app.evaluation.question_sets import OwnQuestions
from desktop.app.library.library import Library
from desktop.app.library.vectorizer import Vectorizer
from desktop.app.system.settings import Settings
from desktop.evaluation.questions import Question
from tests.fakes import (
    BOOKS,
    HashEmbedder,
    ScriptedModel,
    add_text,
    answer_of,
    read_queued,
    searching,
)
from tests.ui.fakes import full_answer


def fill(library, sources):
    for name, text in BOOKS.items():
        add_text(library, sources / name, text)
    add_text(
        library,
        sources / "harvest.csv",
        "Fruit,Kilos,Picked\nPear,120,2024-09-01\nPlum,45.5,2024-08-15\n",
    )
    pages = [prose("The ferry leaves at dawn."), prose("The ferryman is called Osric Vane.")]
    (sources / "ferry.pdf").write_bytes(pdf(pages))
    list(library.add([sources / "ferry.pdf"]))
    read_queued(library)
    removed = add_text(library, sources / "removed.txt", "A heron stood in the reeds.")
    embedder = HashEmbedder()
    Vectorizer(library).run(lambda: embedder)
    library.remove(removed.id)
    (sources / "queued.txt").write_text("An otter swam past.")
    list(library.add([sources / "queued.txt"]))

    library.catalog.rename(2, "Notes from an Orchard", "Silas Wren")
    library.catalog.tag(1, ["sea", "灯塔"])
    library.catalog.keep_position(1, 40)
    shelf = library.collections.create("Lighthouses", [1, 3])
    model = ScriptedModel(searching("灯塔 建造"), "是陆青山建造的[S1]。")
    conversation = library.save_turn(None, full_answer(library), Scope(collection=shelf))
    library.save_turn(
        conversation, answer_of(library, model, "望海灯塔是谁建造的？", driver="native")
    )
    OwnQuestions(library).add(Question("Who built it?", lang="en", answers=("Edmund Harrow",)))
    library.db.change("UPDATE books SET source = '/books/' || file")
    library.db.scrub()


def main():
    with TemporaryDirectory() as name:
        home = Path(name).resolve() / "home"
        os.environ["SHUWEN_HOME"] = str(home)
        Settings(
            budget=4, instructions="请简短。", theme="dark", language="zh", context=4096
        ).save()
        with Library(home / "library") as library:
            fill(library, Path(name))
        with zipfile.ZipFile(
            Path(__file__).with_name("home.zip"), "w", zipfile.ZIP_DEFLATED
        ) as zipped:
            for file in sorted([home / "settings.json", *library.folder.rglob("*")]):
                if file.is_file() and file.suffix != ".lock":
                    assert Path(name).name.encode() not in file.read_bytes(), file
                    zipped.write(file, file.relative_to(home))


if __name__ == "__main__":
    main()
