"""The formats that Shuwen knows. A format with a `reader` is read; any other is refused by name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    """`reader` names a module of this package with `read(path, options) -> RawDocument`.

    `label` and `advice` are the codes of phrases.
    """

    label: str
    suffixes: tuple[str, ...]
    reader: str | None = None
    advice: str = ""


FORMATS = {
    "text": Format("a_text_file", (".txt", ".text"), "text.reader"),
    "markdown": Format("a_markdown_file", (".md", ".markdown"), "markdown.reader"),
    "html": Format("a_web_page", (".html", ".htm", ".xhtml"), "html.reader"),
    "epub": Format("an_epub", (".epub",), "epub.reader"),
    "pdf": Format("a_pdf", (".pdf",), "pdf.reader"),
    "docx": Format("a_docx", (".docx", ".docm"), "office.docx.reader"),
    "doc": Format("a_doc", (".doc",), "office.doc"),
    "pptx": Format("a_pptx", (".pptx", ".ppsx"), "office.pptx"),
    "odt": Format("an_odt", (".odt",), "office.odt.reader"),
    "rtf": Format("an_rtf", (".rtf",), "office.rtf.reader"),
    "fb2": Format("an_fb2", (".fb2", ".fb2.zip"), "fb2"),
    "mobi": Format("a_kindle_book", (".mobi", ".azw", ".azw3", ".prc"), "kindle.reader"),
    "csv": Format("a_csv", (".csv", ".tsv"), "tables.delimited"),
    "xlsx": Format("an_xlsx", (".xlsx", ".xlsm"), "tables.workbook"),
    "xls": Format("an_xls", (".xls",), "tables.workbook"),
    "xlsb": Format("an_xlsb", (".xlsb",), advice="save_as_xlsx"),
    "ods": Format("an_ods", (".ods",), advice="save_as_xlsx"),
    "ppt": Format("a_ppt", (".ppt",), advice="save_as_pptx"),
    "odp": Format("an_odp", (".odp",), advice="save_as_pptx"),
    "kfx": Format("a_kfx", (".kfx",), advice="convert_to_epub"),
    "djvu": Format("a_djvu", (".djvu",)),
    "mhtml": Format("a_web_archive", (".mht", ".mhtml"), "html.mhtml"),
    "xml": Format("an_xml_file", ()),
    "archive": Format("an_archive", (), advice="unpack_archive"),
    "image": Format("an_image", ()),
}

SUFFIXES = frozenset(suffix for f in FORMATS.values() if f.reader for suffix in f.suffixes)
"""Match these against the end of a name in lower case: ".fb2.zip" has two parts."""
