"""A first pass over an XLSX file, for its size and for what calamine does not report."""

import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from desktop.formats import limits
from desktop.formats.core.archive import Archive
from desktop.formats.core.clean import clean
from desktop.formats.core.markup import Element, child, children, find_all, number, parse_xml
from desktop.formats.core.runs import Run, look_of, shown
from desktop.formats.core.symbols import in_font
from desktop.formats.office.ooxml import OfficePackage, paths, relationship_id
from desktop.formats.options import ReadOptions
from desktop.formats.tables.extent import SHARED, check_xlsx_sheet, split_strings, xlsx_cells
from desktop.formats.tables.styles import BUILT_IN, Style, style_of
from desktop.phrases import Phrase

_STYLE = re.compile(rb"""\bs=["'](\d{1,9})""")
_RICH = re.compile(rb"vertAlign|strike|val=.(?:Symbol|Wingdings)")
_INLINE = re.compile(rb"\s*<is>((?:[^<]++|<(?!/?(?:is|c)\b))*+)</is>")
_LONGEST_FORMULA = 10_000
_UNCALCULATED = re.compile(rb"(?:</f>|<f\b[^<>]*+(?<=/)>)(?:<v ?/>|<v></v>)?</c>")


@dataclass(frozen=True)
class Survey:
    """This has the styles that matter, and text with exponents, by sheet, row and column."""

    styles: dict[str, dict[tuple[int, int], Style]] = field(default_factory=dict)
    texts: dict[str, dict[tuple[int, int], str]] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()


def survey(path: Path, options: ReadOptions) -> Survey:
    with zipfile.ZipFile(path) as file:
        archive = Archive(file)
        parts = [name for name in archive.names() if name.lower().endswith((".xml", ".rels"))]
        limits.check_size(
            sum(map(archive.size, parts)), limits.WORKBOOK_BYTES, "size_of_unpacked_file"
        )
        package = OfficePackage(archive)
        main = package.main_path("xl/workbook.xml")
        links = package.links(main)
        strings = next(iter(paths(links, "sharedStrings")), "xl/sharedStrings.xml")
        shared = split_strings(archive.read_if_present(strings, limits.WORKBOOK_BYTES))
        lengths = list(map(len, shared))
        rich = {n: _rich_text(text) for n, text in enumerate(shared) if _RICH.search(text)}
        styles = _styles(package, paths(links, "styles"))
        sheets = {
            sheet.get("name", ""): links[relationship_id(sheet)].path
            for sheet in find_all(package.xml(main), "sheet")
            if relationship_id(sheet) in links
        }
        limits.check_size(sum(map(archive.size, sheets.values())), limits.WORKBOOK_BYTES)
        found, warnings = Survey(), []
        for index, (name, part) in enumerate(sheets.items()):
            report = options.part(index, len(sheets)).report
            data = archive.read_if_present(part, limits.WORKBOOK_BYTES)
            check_xlsx_sheet(data, lengths, report)
            if styles:
                found.styles[name] = dict(_styled_cells(data, styles, report))
            if rich or _RICH.search(data):
                found.texts[name] = dict(_rich_cells(data, rich, report))
            if _has_uncalculated(data):
                warnings.append(Phrase("sheet_uncalculated", name=name))
    return replace(found, warnings=tuple(warnings))


def _has_uncalculated(sheet: bytes) -> bool:
    """Libraries write formulas and leave the sums to Excel. An empty text is a true result."""
    for match in _UNCALCULATED.finditer(sheet):
        start = sheet.rfind(b"<c ", max(0, match.start() - _LONGEST_FORMULA), match.start())
        if start >= 0 and b't="str"' not in sheet[start : match.start()]:
            return True
    return False


def _styles(package: OfficePackage, style_parts: list[str]) -> dict[int, Style]:
    if not style_parts:
        return {}
    root = package.xml(style_parts[0])
    own = find_all(root, "numfmt")
    codes = BUILT_IN | {number(spec, "numFmtId"): spec.get("formatCode", "") for spec in own}
    fonts, formats = child(root, "fonts"), child(root, "cellxfs")
    struck = {n for n, font in enumerate(() if fonts is None else fonts) if _is_struck(font)}
    found = (
        style_of(codes.get(number(xf, "numFmtId"), ""), number(xf, "fontId") in struck)
        for xf in (() if formats is None else formats)
    )
    return {index: style for index, style in enumerate(found) if style}


def _is_struck(font: Element | None) -> bool:
    strike = child(font, "strike")
    return strike is not None and strike.get("val") not in ("0", "false")


def _styled_cells(
    sheet: bytes, styles: dict[int, Style], report: Callable[[float], None]
) -> Iterator[tuple[tuple[int, int], Style]]:
    for row, column, attributes, _, _ in xlsx_cells(sheet, report):
        if (index := _STYLE.search(attributes)) and (style := styles.get(int(index[1]))):
            yield (row, column), style


def _rich_cells(
    sheet: bytes, shared: dict[int, str], report: Callable[[float], None]
) -> Iterator[tuple[tuple[int, int], str]]:
    for row, column, attributes, value, offset in xlsx_cells(sheet, report):
        if value and SHARED.search(attributes):
            text = shared.get(int(value))
        else:
            inline = _INLINE.match(sheet, offset)
            text = _rich_text(inline[1]) if inline and _RICH.search(inline[1]) else None
        if text:
            yield (row, column), text


def _rich_text(source: bytes) -> str:
    """Return "" for text with no runs, which may hold the word "strike" like any other."""
    runs = []
    for run in children(parse_xml(f"<si>{source.decode('utf-8', 'replace')}"), "r"):
        font = child(run, "rpr")
        place, name = (_setting(child(font, key)) for key in ("vertalign", "rfont"))
        look = look_of(
            raised=place == "superscript", lowered=place == "subscript", struck=_is_struck(font)
        )
        runs += [Run(in_font(text.text or "", name), look) for text in children(run, "t")]
    return clean(shown(runs).text)


def _setting(element: Element | None) -> str:
    return "" if element is None else element.get("val", "")
