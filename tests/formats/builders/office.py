"""Writes small Word, PowerPoint, OpenDocument and Excel files."""

import struct
from collections.abc import Mapping, Sequence
from xml.sax.saxutils import escape

from tests.formats.builders.epub import zipped

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT_WORD = "http://purl.oclc.org/ooxml/wordprocessingml/main"
_SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_OTHERS = f'xmlns:r="{_RELATIONS}" xmlns:mc="urn:mc" xmlns:a="urn:a" xmlns:m="urn:m"'
_CORE = (
    '<core xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{}</dc:title>'
    "<dc:creator>Ann Lee</dc:creator></core>"
)


def _links(*links: tuple[str, str]) -> str:
    """A link's id is its target."""
    items = (
        f'<Relationship Id="{to}" Type="{_RELATIONS}/{kind}" Target="{to}"/>' for kind, to in links
    )
    return f"<Relationships>{''.join(items)}</Relationships>"


def _package(main: str, members: Mapping[str, str], title: str = "") -> bytes:
    links = _links(("officeDocument", main), ("core-properties", "docProps/core.xml"))
    return zipped({"_rels/.rels": links, "docProps/core.xml": _CORE.format(title), **members})


def run(text: str, properties: str = "") -> str:
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content: str, style: str = "", properties: str = "") -> str:
    runs = content if content.startswith("<") else run(content)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def docx(body: str, title: str = "", namespace: str = WORD, **parts: str) -> bytes:
    """`parts` are by the kind of their link, such as styles or footnotes."""
    wrapped = {
        f"word/{kind}.xml": f'<w:{kind} xmlns:w="{namespace}" {_OTHERS}>{content}</w:{kind}>'
        for kind, content in {"document": f"<w:body>{body}</w:body>", **parts}.items()
    }
    links = _links(*((kind, f"{kind}.xml") for kind in parts))
    return _package("word/document.xml", wrapped | {"word/_rels/document.xml.rels": links}, title)


def shape(text: str, role: str = "body") -> str:
    return (
        f'<sp><nvSpPr><nvPr><ph type="{role}"/></nvPr></nvSpPr>'
        f"<txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></txBody></sp>"
    )


def pptx(slides: Mapping[str, str | None], notes: str = "") -> bytes:
    """A slide that is None is listed but missing. Every slide has the same notes."""
    listing = "".join(f'<sldId id="1" r:id="{name}"/>' for name in slides)
    members = {
        "ppt/presentation.xml": f"<presentation {_OTHERS}><sldIdLst>{listing}</sldIdLst>"
        "</presentation>",
        "ppt/_rels/presentation.xml.rels": _links(*(("slide", name) for name in slides)),
        "ppt/notes.xml": f"<notes {_OTHERS}>{notes}</notes>",
    }
    for name, content in slides.items():
        if content is not None:
            members[f"ppt/{name}"] = f"<sld {_OTHERS}>{content}</sld>"
            members[f"ppt/_rels/{name}.rels"] = _links(("notesSlide", "notes.xml"))
    return _package("ppt/presentation.xml", members)


def odt(body: str, styles: str = "", **members: str) -> bytes:
    names = ("office", "text", "table", "draw", "style")
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in names)
    content = (
        f"<office:document-content {spaces}>{styles}"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    meta = (
        "<meta><title>The Ferry</title><initial-creator>Ann</initial-creator>"
        "<creator>Bo</creator></meta>"
    )
    return zipped({"content.xml": content, "meta.xml": meta, **members})


def sheet(rows: Sequence[Sequence[object]], after: str = "") -> str:
    """A tuple is a number with its style: 1 shows a date, 2 pads to five digits, and the
    others are a percentage, struck out, in dollars and in kilograms.
    """

    def cell(value: object, place: str) -> str:
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        number, style = value if isinstance(value, tuple) else (value, 0)
        return "" if value is None else f'<c r="{place}" s="{style}"><v>{number}</v></c>'

    lines = (
        f'<row r="{n}">{"".join(cell(v, f"{chr(65 + i)}{n}") for i, v in enumerate(row))}</row>'
        for n, row in enumerate(rows, start=1)
    )
    return f"<sheetData>{''.join(lines)}</sheetData>{after}"


def xlsx(sheets: Mapping[str, str], strings: Sequence[str] = ()) -> bytes:
    files = {f"worksheets/sheet{n}.xml": name for n, name in enumerate(sheets, start=1)}
    listing = "".join(f'<sheet name="{name}" r:id="{file}"/>' for file, name in files.items())
    members = {
        "xl/workbook.xml": f'<workbook xmlns="{_SHEET}" {_OTHERS}>'
        f"<sheets>{listing}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _links(
            ("styles", "styles.xml"), *(("worksheet", file) for file in files)
        ),
        "xl/styles.xml": '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/>'
        '<numFmt numFmtId="165" formatCode="[$$-409]#,##0.00_);[Red](#,##0.00)"/>'
        '<numFmt numFmtId="166" formatCode="0.0&quot; kg&quot;"/></numFmts>'
        "<fonts><font/><font><strike/></font></fonts>"
        '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="10"/>'
        '<xf fontId="1"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs></styleSheet>',
        "xl/sharedStrings.xml": f"<sst>{''.join(map(_shared_string, strings))}</sst>",
    }
    for file, name in files.items():
        members[f"xl/{file}"] = f'<worksheet xmlns="{_SHEET}">{sheets[name]}</worksheet>'
    return _package("xl/workbook.xml", members)


def _shared_string(text: str) -> str:
    return f"<si>{text}</si>" if text.startswith("<") else f"<si><t>{text}</t></si>"


def biff(kind: int, data: bytes = b"") -> bytes:
    return struct.pack("<HH", kind, len(data)) + data


def xls(cells: Mapping[tuple[int, int], str | float], more: bytes = b"") -> bytes:
    """One sheet, by row and column. `more` are records for the workbook as a whole."""
    opening = biff(0x809, struct.pack("<HH12x", 0x600, 5)) + more
    name = b"\x04\x00Data"
    start = len(opening) + 10 + len(name) + 4
    stream = opening + biff(0x85, struct.pack("<IH", start, 0) + name) + biff(0x0A)
    stream += biff(0x809, struct.pack("<HH12x", 0x600, 0x10))
    for (row, column), value in cells.items():
        place = struct.pack("<HHH", row, column, 0)
        if isinstance(value, str):
            text = struct.pack("<HB", len(value), 1) + value.encode("utf-16-le")
            stream += biff(0x204, place + text)
        else:
            stream += biff(0x203, place + struct.pack("<d", value))
    return compound("Workbook", stream + biff(0x0A))


def compound(name: str, stream: bytes) -> bytes:
    """An Office 97 container of one stream: a sector of links, one of names, then the data."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    count = max(8, -(-len(stream) // 512))
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0
    )
    links = struct.pack(f"<{count + 2}I", 0xFFFFFFFD, end, *range(3, count + 2), end)

    def entry(title: str, kind: int, first_child: int, start: int, size: int) -> bytes:
        fields = (2 * len(title) + 2, kind, 1, free, free, first_child, start, size)
        return struct.pack("<64sHBBIII36xIQ", title.encode("utf-16-le"), *fields)

    names = entry("Root Entry", 5, 1, end, 0) + entry(name, 2, free, 2, 512 * count)
    sectors = (header.ljust(512, b"\xff"), links.ljust(512, b"\xff"), names.ljust(512, b"\0"))
    return b"".join(sectors) + stream.ljust(512 * count, b"\0")
