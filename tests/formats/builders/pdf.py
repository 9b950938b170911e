"""Writes small PDF files, with each piece of text exactly where a test wants it."""

import hashlib
import textwrap
from collections.abc import Sequence

PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"

_PADDING = bytes.fromhex("28BF4E5E4E758A4164004E56FFFA01082E2E00B6D0683E802F0CA9FE6453697A")
_FILE_ID = b"0123456789abcdef"
_PERMISSIONS = -64


def text(words: str, x: float, y: float, size: float = 10, turn: str = "1 0 0 1") -> str:
    """`y` runs down from the top. ASCII is 0.6 em wide a character, anything else 1 em."""
    font, encoding = ("/A", "ascii") if words.isascii() else ("/U", "utf-16-be")
    code = words.encode(encoding, "surrogatepass").hex()
    return f"BT {font} {size} Tf {turn} {x} {792 - y} Tm <{code}> Tj ET\n"


def song(words: str, x: float, y: float, size: float) -> str:
    """Chinese that can be seen: the other fonts have no glyphs, but this one is the system's."""
    return f"BT /S {size} Tf {x} {792 - y} Td <{words.encode('utf-16-be').hex()}> Tj ET\n"


def lone_han(character: str, x: float, y: float) -> str:
    """One of U+4E41 to U+4E5A, in a Latin glyph: PDFium drops a lone character that has none."""
    return f"BT /H 10 Tf {x} {792 - y} Td <{ord(character) - 0x4E00:02x}> Tj ET\n"


def column(lines: Sequence[str], x: float = 72, y: float = 100) -> list[str]:
    return [text(line, x, y + 12 * index) for index, line in enumerate(lines)]


def prose(words: str, x: float = 72, y: float = 100, width: int = 70) -> str:
    return "".join(column(textwrap.wrap(words, width), x, y))


def pdf(
    pages: Sequence[str],
    outline: Sequence[tuple[str, int]] = (),
    info: str = "",
    password: str | None = None,
    annotations: Sequence[str] = (),
    catalog: str = "",
) -> bytes:
    """`outline` holds titles with their page numbers. An empty password is an owner's only.

    `annotations` are the entries of each, and lie on every page.
    """
    first_page = 12
    first_mark = first_page + 2 * len(pages)
    kids = " ".join(f"{first_page + 2 * index} 0 R" for index in range(len(pages)))
    owner, user, key = _keys(password or "")
    first_note = first_mark + len(outline)
    notes = " ".join(f"{first_note + index} 0 R" for index in range(len(annotations)))
    form = f"/AcroForm << /Fields [{notes}] >>" if annotations else ""
    objects: list[str | bytes] = [
        f"<< /Type /Catalog /Pages 2 0 R /Outlines 6 0 R {form} {catalog} >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 612 792]"
        " /Resources << /Font << /A 3 0 R /U 4 0 R /H 9 0 R /S 11 0 R >> >> >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
        "<< /Type /Font /Subtype /Type0 /BaseFont /Wide /Encoding /Identity-H"
        " /ToUnicode 5 0 R"
        " /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Wide /DW 1000"
        " /CIDToGIDMap /Identity"
        " /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>] >>",
        _unicode_map(),
        f"<< /First {first_mark} 0 R >>" if outline else "<< >>",
        f"<< {info} >>",
        f"<< /Filter /Standard /V 1 /R 2 /P {_PERMISSIONS} /O <{owner.hex()}> /U <{user.hex()}> >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode 10 0 R >>",
        b"begincmap 1 beginbfrange <41> <5a> <4e41> endbfrange",
        "<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H"
        " /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light"
        " /FontDescriptor << /FontName /STSong-Light /Flags 6 >>"
        " /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 4 >> >>] >>",
    ]
    for content in pages:
        entries = f"/Contents {len(objects) + 2} 0 R /Annots [{notes}]"
        objects += [f"<< /Type /Page /Parent 2 0 R {entries} >>"]
        objects += [content.encode()]
    for index, (title, page) in enumerate(outline):
        following = f"/Next {first_mark + index + 1} 0 R" if index + 1 < len(outline) else ""
        target = f"[{first_page + 2 * (page - 1)} 0 R /Fit]"
        objects.append(f"<< /Title ({title}) /Parent 6 0 R /Dest {target} {following} >>")
    objects += [f"<< /Type /Annot {entries} >>" for entries in annotations]
    return _file(objects, key if password is not None else None)


def _unicode_map() -> bytes:
    ranges = "".join(
        f"1 beginbfrange <{high:02x}00> <{high:02x}ff> <{high:02x}00> endbfrange\n"
        for high in range(256)
    )
    return f"begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange\n{ranges}".encode()


def _file(objects: list[str | bytes], key: bytes | None) -> bytes:
    data = bytearray(b"%PDF-1.4\n")
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, start=1):
        table += f"{len(data):010} 00000 n \n"
        if isinstance(body, bytes):
            if key:
                body = _rc4(_md5(key + number.to_bytes(5, "little"))[:10], body)
            body = f"<< /Length {len(body)} >>\nstream\n{body.decode('latin-1')}\nendstream"
        data += f"{number} 0 obj\n{body}\nendobj\n".encode("latin-1")
    encryption = f"/Encrypt 8 0 R /ID [<{_FILE_ID.hex()}> <{_FILE_ID.hex()}>]" if key else ""
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 7 0 R {encryption} >>\n"
    return bytes(data) + f"{table}{trailer}startxref\n{len(data)}\n%%EOF\n".encode()


def _keys(password: str) -> tuple[bytes, bytes, bytes]:
    """Revision 2 of the standard security handler."""
    padded = (password.encode() + _PADDING)[:32]
    owner = _rc4(_md5((b"owner" + _PADDING)[:32])[:5], padded)
    key = _md5(padded + owner + _PERMISSIONS.to_bytes(4, "little", signed=True) + _FILE_ID)[:5]
    return owner, _rc4(key, _PADDING), key


def _md5(data: bytes) -> bytes:
    return hashlib.md5(data, usedforsecurity=False).digest()


def _rc4(key: bytes, data: bytes) -> bytes:
    state, j = list(range(256)), 0
    for i in range(256):
        j = (j + state[i] + key[i % len(key)]) % 256
        state[i], state[j] = state[j], state[i]
    result, j = bytearray(), 0
    for count, byte in enumerate(data, start=1):
        i = count % 256
        j = (j + state[i]) % 256
        state[i], state[j] = state[j], state[i]
        result.append(byte ^ state[(state[i] + state[j]) % 256])
    return bytes(result)
