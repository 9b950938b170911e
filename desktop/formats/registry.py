"""The formats that Shuwen knows. A format with a `reader` is read; any other is refused by name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    """`reader` names a module of this package with `read(path, options) -> Draft`."""

    label: str
    suffixes: tuple[str, ...]
    reader: str | None = None
    advice: str = ""


FORMATS = {
    "text": Format("a text file", (".txt", ".text"), "plain"),
    "markdown": Format("a Markdown file", (".md", ".markdown"), "markdown"),
    "html": Format("a web page", (".html", ".htm", ".xhtml"), "html"),
    "epub": Format("an EPUB book", (".epub",), "epub"),
    "pdf": Format("a PDF file", (".pdf",), "pdf"),
    "docx": Format("a Word document", (".docx", ".docm"), "docx"),
    "doc": Format("a Word 97-2003 document", (".doc",), "doc"),
    "pptx": Format("a PowerPoint presentation", (".pptx", ".ppsx"), "pptx"),
    "odt": Format("an OpenDocument text", (".odt",), "odt"),
    "rtf": Format("an RTF document", (".rtf",), "rtf"),
    "fb2": Format("a FictionBook", (".fb2", ".fb2.zip"), "fb2"),
    "mobi": Format("a Kindle book", (".mobi", ".azw", ".azw3", ".prc"), "kindle"),
    "csv": Format("a CSV or TSV table", (".csv", ".tsv"), "tables.delimited"),
    "xlsx": Format("an Excel workbook", (".xlsx", ".xlsm"), "tables.workbook"),
    "xls": Format("an Excel 97-2003 workbook", (".xls",), "tables.workbook"),
    "xlsb": Format("a binary Excel workbook", (".xlsb",), advice="Save it as XLSX."),
    "ods": Format("an OpenDocument spreadsheet", (".ods",), advice="Save it as XLSX."),
    "ppt": Format("a PowerPoint 97-2003 presentation", (".ppt",), advice="Save it as PPTX."),
    "odp": Format("an OpenDocument presentation", (".odp",), advice="Save it as PPTX."),
    "kfx": Format("a Kindle book in KFX or Topaz form", (".kfx",), advice="Convert it to EPUB."),
    "djvu": Format("a DjVu scan", (".djvu",)),
    "mhtml": Format("a web archive", (".mht", ".mhtml"), advice="Save the page as HTML."),
    "xml": Format("an XML file", ()),
    "archive": Format("an archive", (), advice="Unpack it and add the books inside."),
    "image": Format("an image", ()),
}

SUFFIXES = frozenset(suffix for f in FORMATS.values() if f.reader for suffix in f.suffixes)
"""To be matched against the end of a name in lower case: ".fb2.zip" has two parts."""
