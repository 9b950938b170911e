from tests.formats.builders.office import pptx, shape
from tests.formats.samples import outline, paragraphs, read_bytes


def test_slides_in_the_order_of_the_show_with_titles_first_and_notes_last(tmp_path):
    slides = {
        "slide9.xml": shape("Sail.") + shape("Out", "title") + shape("1", "sldNum"),
        "slide1.xml": shape("Home", "title"),
    }
    book = read_bytes(
        tmp_path, "a.pptx", pptx(slides, notes=shape("Smile.") + shape("1", "sldNum"))
    )
    assert paragraphs(book) == ["Out", "Sail.", "Smile.", "Home", "Smile."]
    assert outline(book) == [(1, "Out"), (1, "Home")] and book.title == "Out"
    assert [(page.number, page.start) for page in book.pages] == [
        (1, 0),
        (2, book.text.index("Home")),
    ]


def test_a_missing_slide_is_reported(tmp_path):
    book = read_bytes(tmp_path, "a.pptx", pptx({"a.xml": None, "b.xml": shape("Sail.")}))
    assert book.text == "Sail." and book.pages[0].number == 2 and "slide 1" in book.warnings[0]
