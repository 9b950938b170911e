"""A first pass over an XLSX file, for its size and for what calamine does not report."""

import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from desktop.formats import limits
from desktop.formats.archive import Archive
from desktop.formats.markup import child, find_all
from desktop.formats.ooxml import Package, paths, relationship_id
from desktop.formats.options import ReadOptions
from desktop.formats.tables.extent import check_xlsx_sheet, string_lengths, xlsx_cells
from desktop.phrases import Phrase

_STYLE = re.compile(rb"""\bs=["'](\d{1,9})""")
_NOT_A_NUMBER = re.compile(rb"""\bt=["'](?!n["'])""")
_PADDING = re.compile(r"0{2,30}")
_LONGEST_FORMULA = 10_000
_UNCALCULATED = re.compile(rb"(?:</f>|<f\b[^<>]*+(?<=/)>)(?:<v ?/>|<v></v>)?</c>")


@dataclass(frozen=True)
class Survey:
    """`shown` has, by sheet, row and column, the numbers that a format such as 00000 pads."""

    shown: dict[str, dict[tuple[int, int], str]] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()


def survey(path: Path, options: ReadOptions) -> Survey:
    with zipfile.ZipFile(path) as file:
        archive = Archive(file)
        parts = [name for name in archive.names() if name.lower().endswith((".xml", ".rels"))]
        limits.check_size(
            sum(map(archive.size, parts)), limits.WORKBOOK_BYTES, "size_of_unpacked_file"
        )
        package = Package(archive)
        main = package.main_path("xl/workbook.xml")
        links = package.links(main)
        strings = next(iter(paths(links, "sharedStrings")), "xl/sharedStrings.xml")
        lengths = string_lengths(_read(archive, strings))
        widths = _padded_styles(package, paths(links, "styles"))
        sheets = {
            sheet.get("name", ""): links[relationship_id(sheet)].path
            for sheet in find_all(package.xml(main), "sheet")
            if relationship_id(sheet) in links
        }
        limits.check_size(sum(map(archive.size, sheets.values())), limits.WORKBOOK_BYTES)
        shown, warnings = {}, []
        for index, (name, part) in enumerate(sheets.items()):
            report = options.part(index, len(sheets)).report
            data = _read(archive, part)
            check_xlsx_sheet(data, lengths, report)
            shown[name] = _padded_cells(data, widths, report) if widths else {}
            if _has_uncalculated(data):
                warnings.append(Phrase("sheet_uncalculated", name=name))
    return Survey(shown, tuple(warnings))


def _read(archive: Archive, name: str) -> bytes:
    return archive.read(name, limits.WORKBOOK_BYTES) if archive.size(name) else b""


def _has_uncalculated(sheet: bytes) -> bool:
    """Libraries write formulas and leave the sums to Excel. An empty text is a true result."""
    for match in _UNCALCULATED.finditer(sheet):
        start = sheet.rfind(b"<c ", max(0, match.start() - _LONGEST_FORMULA), match.start())
        if start >= 0 and b't="str"' not in sheet[start : match.start()]:
            return True
    return False


def _padded_styles(package: Package, style_parts: list[str]) -> dict[int, int]:
    """The number of digits that each such style shows."""
    if not style_parts:
        return {}
    root = package.xml(style_parts[0])
    widths = {
        spec.get("numFmtId"): len(code)
        for spec in find_all(root, "numfmt")
        if _PADDING.fullmatch(code := spec.get("formatCode", ""))
    }
    styles = child(root, "cellxfs")
    formats = [] if styles is None else [style.get("numFmtId") for style in styles]
    return {index: widths[key] for index, key in enumerate(formats) if key in widths}


def _padded_cells(
    sheet: bytes, widths: dict[int, int], report: Callable[[float], None]
) -> dict[tuple[int, int], str]:
    return {
        (row, column): value.decode().zfill(widths[int(style[1])])
        for row, column, attributes, value in xlsx_cells(sheet, report)
        if value and (style := _STYLE.search(attributes)) and int(style[1]) in widths
        if not _NOT_A_NUMBER.search(attributes)
    }
