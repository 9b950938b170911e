"""The formats that Shuwen knows. A format with a `reader` is read; any other is refused by name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    """`reader` names a module of this package with `read(path, options) -> Draft`."""

    label: str
    suffixes: tuple[str, ...]
    reader: str | None = None
    advice: str = ""


_AS_PDF = "Save it as PDF and add that."
_AS_EPUB = "Convert it to EPUB, with Calibre for example, and add that."

FORMATS = {
    "text": Format("a text file", (".txt", ".text"), "plain"),
    "markdown": Format("a Markdown file", (".md", ".markdown"), "markdown"),
    "html": Format("a web page", (".html", ".htm", ".xhtml"), "html"),
    "epub": Format("an EPUB book", (".epub",), "epub"),
    "pdf": Format("a PDF file", (".pdf",), "pdf"),
    "docx": Format("a Word document", (".docx",), advice=_AS_PDF),
    "doc": Format("a Word 97-2003 document", (".doc",), advice=_AS_PDF),
    "pptx": Format("a PowerPoint presentation", (".pptx",), advice=_AS_PDF),
    "ppt": Format("a PowerPoint 97-2003 presentation", (".ppt",), advice=_AS_PDF),
    "xlsx": Format("an Excel workbook", (".xlsx",), advice=_AS_PDF),
    "xls": Format("an Excel 97-2003 workbook", (".xls",), advice=_AS_PDF),
    "csv": Format("a CSV or TSV table", (".csv", ".tsv"), advice=_AS_PDF),
    "odt": Format("an OpenDocument file", (".odt",), advice=_AS_PDF),
    "rtf": Format("an RTF document", (".rtf",), advice=_AS_PDF),
    "fb2": Format("a FictionBook", (".fb2",), advice=_AS_EPUB),
    "mobi": Format("a Kindle book", (".mobi", ".azw", ".azw3"), advice=_AS_EPUB),
    "djvu": Format("a DjVu scan", (".djvu",)),
    "mhtml": Format("a web archive", (".mht", ".mhtml"), advice="Save the page as HTML."),
    "xml": Format("an XML file", ()),
    "archive": Format("an archive", (), advice="Unpack it and add the books inside."),
    "image": Format("an image", ()),
}

SUFFIXES = frozenset(suffix for f in FORMATS.values() if f.reader for suffix in f.suffixes)
