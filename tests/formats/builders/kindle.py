"""Writes small MOBI and KF8 books."""

import struct
from collections.abc import Mapping, Sequence
from itertools import accumulate

NONE, PALMDOC, HUFFMAN = 1, 2, 0x4448
COVER = b"\xff\xd8 cover"
_RECORD_SIZE = 256
_ABSENT = 0xFFFFFFFF


def database(records: Sequence[bytes], kind: bytes = b"BOOKMOBI") -> bytes:
    starts = accumulate(map(len, records[:-1]), initial=78 + 8 * len(records))
    listing = b"".join(struct.pack(">II", start, 0) for start in starts)
    return bytes(60) + kind + struct.pack(">8xH", len(records)) + listing + b"".join(records)


def mobi(
    html: bytes,
    compression: int = PALMDOC,
    contents: Sequence[tuple[str, int, int]] = (),
    newer: Sequence[bytes] = (),
    code_page: int = 65001,
    encryption: int = 0,
) -> bytes:
    """`contents` holds labels with their positions and depths. `newer` is a KF8 half."""
    records, fields = _text(html, compression)
    count = -(-len(html) // _RECORD_SIZE)
    if contents:
        fields[0xF4] = 1 + len(records)
        records += _contents([(label, {1: [at], 4: [depth]}) for label, at, depth in contents])
    fields |= {0x1C: code_page, 0x24: 6, 0x6C: 1 + len(records)}
    records += [COVER, b"BOUNDARY"]
    extra = {201: bytes(4)} | ({121: struct.pack(">I", 1 + len(records))} if newer else {})
    return database([_header(compression, count, fields, extra, encryption), *records, *newer])


def kf8_records(chapters: Mapping[str, str]) -> list[bytes]:
    """Each chapter is a skeleton with two fragments, and a style sheet follows the last."""
    opening, closing = b"<html><head><title>x</title></head><body><div>", b"</div></body></html>"
    text, skeletons, fragments, contents = b"", [], [], []
    for label, body in chapters.items():
        cut = body.encode().index(b"</p>") + 4
        place = len(text) + len(opening)
        skeletons.append((b"SKEL", {1: [2], 6: [len(text), len(opening + closing)]}))
        contents.append((label, {4: [0], 6: [len(fragments), 0]}))
        fragments.append((b"%010d" % place, {6: [0, cut]}))
        fragments.append((b"%010d" % (place + cut), {6: [cut, len(body.encode()) - cut]}))
        text += opening + closing + body.encode()
    text += b"p { color: red }"
    records, fields = _text(text, PALMDOC)
    count = len(records)
    for offset, index in (
        (0xFC, _index(skeletons)),
        (0xF8, _index(fragments)),
        (0xF4, _contents(contents)),
    ):
        fields[offset] = 1 + len(records)
        records += index
    return [_header(PALMDOC, count, fields | {0x1C: 65001, 0x24: 8}, {}), *records]


def _header(
    compression: int, count: int, fields: dict[int, int], extra: dict[int, bytes], encryption=0
) -> bytes:
    extra = {100: b"Ann Lee", 524: b"en"} | extra
    items = b"".join(struct.pack(">II", key, 8 + len(v)) + v for key, v in extra.items())
    exth = b"EXTH" + struct.pack(">II", 12 + len(items), len(extra)) + items
    fixed = bytearray(struct.pack(">H6xHHH2x", compression, count, _RECORD_SIZE, encryption))
    fixed += b"MOBI" + struct.pack(">I", 0xF8) + struct.pack(">I", _ABSENT) * 60
    name = b"The Ferry"
    fields |= {0x54: len(fixed + exth), 0x58: len(name), 0x80: 0x40, 0xF0: 3}
    for offset, value in fields.items():
        struct.pack_into(">I", fixed, offset, value)
    return bytes(fixed) + exth + name


def _text(text: bytes, compression: int) -> tuple[list[bytes], dict[int, int]]:
    pack = {NONE: bytes, PALMDOC: _palmdoc, HUFFMAN: _huffman}[compression]
    trailers = b"\xe4\x01" + b"xx\x83"
    starts = range(0, len(text), _RECORD_SIZE)
    records = [pack(text[start : start + _RECORD_SIZE]) + trailers for start in starts]
    if compression == HUFFMAN:
        return [*records, *_huffman_tables()], {0x70: 1 + len(records)}
    return records, {}


def _palmdoc(data: bytes) -> bytes:
    packed, at = b"", 0
    while at < len(data):
        earlier = data.rfind(data[at : at + 5], 0, at + 4) if at + 5 <= len(data) else -1
        if earlier >= 0:
            piece, length = struct.pack(">H", 0x8000 | (at - earlier) << 3 | 2), 5
        elif data[at] == 0x20 and b"@" <= data[at + 1 : at + 2] <= b"\x7f":
            piece, length = bytes([data[at + 1] | 0x80]), 2
        else:
            piece, length = b"\x01" * (not 9 <= data[at] < 0x80) + data[at : at + 1], 1
        packed, at = packed + piece, at + length
    return packed


def _huffman(data: bytes) -> bytes:
    """The code 1 stands for "the ", and ten bits that count down from 0111111111 for a byte."""
    parts = ("".join(f"{511 - byte:010b}" for byte in part) for part in data.split(b"the "))
    return _packed_bits("1".join(parts))


def _packed_bits(bits: str) -> bytes:
    size = -(-len(bits) // 8)
    return int(bits.ljust(8 * size, "0"), 2).to_bytes(size, "big")


def _huffman_tables() -> list[bytes]:
    by_byte = struct.pack(">I", 9) * 128 + struct.pack(">I", 1 << 8 | 0x81) * 128
    by_length = struct.pack(">II", 256, 0) * 9 + struct.pack(">II", 0, 512) + bytes(8 * 22)
    the = _packed_bits("".join(f"{511 - byte:010b}" for byte in b"the "))
    phrases = [struct.pack(">H", len(the)) + the] + [bytes([0x80, 1, byte]) for byte in range(256)]
    records = [b"HUFF" + struct.pack(">III8x", 24, 24, 24 + 1024) + by_byte + by_length]
    for start in range(0, len(phrases), 128):
        part = phrases[start : start + 128]
        offsets = accumulate(map(len, part[:-1]), initial=2 * len(part))
        head = b"CDIC" + struct.pack(f">III{len(part)}H", 16, len(phrases), 7, *offsets)
        records.append(head + b"".join(part))
    return records


def _contents(entries: Sequence[tuple[str, dict[int, list[int]]]]) -> list[bytes]:
    labels = [_varint(len(label.encode())) + label.encode() for label, _ in entries]
    offsets = accumulate(map(len, labels[:-1]), initial=0)
    listed = [(b"0", tags | {3: [at]}) for (_, tags), at in zip(entries, offsets, strict=True)]
    return [*_index(listed), b"".join(labels)]


def _index(entries: Sequence[tuple[bytes, dict[int, list[int]]]]) -> list[bytes]:
    tags = entries[0][1]
    table = b"".join(bytes([tag, len(tags[tag]), 1 << n, 0]) for n, tag in enumerate(tags))
    tagx = b"TAGX" + struct.pack(">II", 16 + len(table), 1) + table + b"\0\0\0\1"
    control = bytes([(1 << len(tags)) - 1])
    bodies = [
        bytes([len(key)]) + key + control + b"".join(_varint(v) for vs in own.values() for v in vs)
        for key, own in entries
    ]
    *starts, end = accumulate(map(len, bodies), initial=28)
    listing = b"IDXT" + struct.pack(f">{len(starts)}H", *starts)
    return [
        b"INDX" + struct.pack(">I12xII", 28, 0, 1) + tagx,
        b"INDX" + struct.pack(">I12xII", 28, end, len(starts)) + b"".join(bodies) + listing,
    ]


def _varint(value: int) -> bytes:
    return bytes([value >> 14 & 0x7F, value >> 7 & 0x7F, value & 0x7F | 0x80])
