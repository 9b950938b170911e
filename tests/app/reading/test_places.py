"""The reader's place, bookmarks, marks and pictures, as the library keeps them."""

import base64
import io

from PIL import Image

from desktop.app import Shuwen
from desktop.app.library.backup import restore_backup
from desktop.index.records import Bookmark
from tests.fakes import add_text

LINES = "".join(
    f"The tide turned for the {n}th time, and the keeper wrote it down.\n\n" for n in range(99)
)


def test_the_place_and_bookmarks_stay_at_their_words_when_the_text_changes(library, tmp_path):
    book = add_text(library, tmp_path / "log.txt", LINES)
    here, marked, lost = (LINES.index(f"for the {n}th") for n in (40, 70, 90))
    library.catalog.keep_position(book.id, here, here + 500)
    for start in (marked, lost):
        library.places.add_bookmark(book.id, Bookmark(start, "for the"))

    changed = "A new preface.\n\n" * 50 + LINES.replace("90th", "last")
    text = library.text(add_text(library, tmp_path / "log.txt", changed))
    assert library.catalog.position(book.id) == text.index("for the 40th")
    assert library.catalog.seen(book.id) == text.index("for the 40th") + 500
    kept, lost = library.places.bookmarks(book.id)
    assert (kept.start, kept.lost) == (text.index("for the 70th"), False)
    assert (lost.start, lost.lost) == (text.index("for the last"), True)


def test_a_backup_holds_them_and_a_purge_can_leave_none(library, tmp_path):
    Image.new("RGB", (90, 60), "teal").save(png := io.BytesIO(), "PNG")
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    page = f'<h1>Log</h1><p>A <em>calm</em> night.</p><p><img src="{source}"></p><p>Dawn.</p>'
    book = add_text(library, tmp_path / "log.html", page)
    library.catalog.keep_position(book.id, 2, 999)
    library.places.add_bookmark(book.id, Bookmark(5, "A calm"))
    with Shuwen(library.folder) as shuwen:
        backup = shuwen.backup(tmp_path / "backup.zip")
        shuwen.remove(book.id)
        shuwen.purge(erase_notes=True)
    for table in ("marks", "pictures", "bookmarks"):
        assert not library.db.rows(f"SELECT * FROM {table}")

    restore_backup(tmp_path / "restored", backup)
    with Shuwen(tmp_path / "restored") as shuwen:
        content, places = shuwen.library.content, shuwen.library.places
        emphasis, picture = content.marks(book.id)
        assert shuwen.text(book.id)[emphasis.start : emphasis.end] == "calm"
        assert content.picture(book.id, picture.target) == png.getvalue()
        assert places.bookmarks(book.id) == [Bookmark(5, "A calm")]
        assert places.read_so_far()[book.id].share == 1
