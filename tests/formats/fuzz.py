"""Feeds damaged files to the parsers of binary formats.

    python -m tests.formats.fuzz SECONDS_FOR_EACH [PARSER ...]

A case fails if it hangs, or raises anything but a refusal that a reader chose to make.
"""

import faulthandler
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from desktop.formats import FormatError, read
from tests.formats.builders.kindle import HUFFMAN, database, kf8_records, mobi
from tests.formats.builders.office import biff, xls
from tests.formats.samples import ENGLISH, SIMPLIFIED, assert_well_formed

_HANG_SECONDS = 60
_EXTREMES = (
    b"\0",
    b"\xff",
    b"\x7f",
    b"\x80",
    b"\0\0\0\0",
    b"\xff\xff\xff\xff",
    b"\x7f\xff\xff\xff",
)
_HTML = (
    "<html><guide><reference type=toc filepos=0000000060 /></guide><body>"
    f"<a filepos=0000000120>One</a><mbp:pagebreak/><h1>One</h1><p>{ENGLISH}</p><p>{SIMPLIFIED}</p>"
).encode()
_KF8 = kf8_records({"One": f"<p>{ENGLISH}</p><p>end</p>", "二": f"<p>{SIMPLIFIED}</p><p>完</p>"})
_RTF = (
    rb"{\rtf1\ansi\ansicpg936\deff0\deflang1033\uc1{\fonttbl{\f0\fcharset134 A;}{\f1\cpg1251 B;}"
    rb"{\f2\fcharset2 C;}}{\stylesheet{\s1\outlinelevel0 heading 1;}}{\info{\upr{\title ?}"
    rb"{\*\ud{\title \u28193?}}}{\author Ann}}{\header head\par}\pard\s1 One\par\pard\ls1"
    rb"{\listtext\f2\'b7\tab}\'b6\'c9{\f1\'e4\'e0}\u-10240?\u-8398?{\footnote note\par}\par"
    rb"{\pict\bin4 {{}}}{\field{\*\fldinst x}{\fldrslt y}}{\v h}{\deleted d}\pard\intbl a\cell b"
    rb"\nestcell\cell\row\pard{\shp{\*\shpinst{\shptxt box}}}\plain\line end\}\par}"
)
_CELLS = {(0, 0): "Name", (0, 1): "Price", (1, 0): "渡船", (1, 1): 1.5, (2, 0): "Tea", (2, 1): 2.0}

SEEDS = {
    "kindle": [
        mobi(_HTML),
        mobi(_HTML, HUFFMAN, contents=[("One", 113, 0), ("Two", 130, 1)]),
        mobi(_HTML, newer=_KF8),
        database(_KF8),
    ],
    "rtf": [_RTF],
    "xls": [xls(_CELLS), xls(_CELLS, biff(0x42, b"\xb0\x04") + biff(0xE0, bytes(20)))],
}


def damage(seed: bytes, chance: random.Random) -> bytes:
    data = bytearray(seed)
    used = len(seed.rstrip(b"\0"))
    for _ in range(chance.choice((1, 1, 2, 4, 16))):
        at, other, length = chance.randrange(used), chance.randrange(used), chance.randrange(1, 40)
        match chance.randrange(12):
            case 0:
                del data[at : at + chance.choice((length, len(data)))]
            case 1:
                data[at:at] = seed[other : other + length] * chance.choice((1, 1, 300))
            case 2 | 3:
                data[at : at + length] = seed[other : other + length]
            case 4 | 5 | 6:
                extreme = chance.choice(_EXTREMES)
                data[at : at + len(extreme)] = extreme
            case _:
                data[at : at + 1] = chance.randbytes(1)
    return bytes(data)


def try_case(parser: str, number: int, folder: Path) -> str:
    """The outcome: "read", or the cause of the refusal. The same number gives the same case."""
    chance = random.Random(number)
    path = folder / f"case-{parser}"
    path.write_bytes(damage(chance.choice(SEEDS[parser]), chance))
    try:
        assert_well_formed(read(path))
    except FormatError as error:
        is_unforeseen = error.__cause__ and type(error.__cause__).__name__ in error.message
        if is_unforeseen or isinstance(error.__cause__, MemoryError):
            raise AssertionError(f"{parser} case {number}: {error}") from error
        return error.cause
    return "read"


def main(seconds: float, parsers: list[str]) -> int:
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        print(f"After an abort or a hang, the case is in {folder}.", flush=True)
        for parser in parsers:
            outcomes: Counter[str] = Counter()
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True)
                try:
                    outcomes[try_case(parser, outcomes.total(), Path(folder))] += 1
                except AssertionError as error:
                    print(f"Case {outcomes.total()} failed: {error}", flush=True)
                    outcomes["failed"] += 1
            print(f"{parser}: {outcomes.total():,} cases, {dict(outcomes)}", flush=True)
            failures += outcomes["failed"]
    faulthandler.cancel_dump_traceback_later()
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]), sys.argv[2:] or list(SEEDS)))
