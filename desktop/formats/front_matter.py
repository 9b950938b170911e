"""The YAML or TOML block that may open a Markdown file."""

import re

from desktop.formats.metadata import Metadata

_BLOCK = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?P<body>.{0,10000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S
)
_ENTRY = re.compile(r"^([\w-]+)[ \t]*[:=](.*(?:\n[ \t-].*)*)", re.MULTILINE)


def split_front_matter(text: str) -> tuple[Metadata, str]:
    """Reads only three flat fields, so front matter that is not valid YAML does no harm."""
    block = _BLOCK.match(text)
    if not block or not _is_settings(block["body"]):
        return Metadata(), text
    fields = {key.lower(): value for key, value in _ENTRY.findall(block["body"])}
    header = Metadata(
        title=" ".join(_values(fields.get("title", ""))),
        author=", ".join(_values(fields.get("author") or fields.get("authors", ""))),
        language="".join(_values(fields.get("lang") or fields.get("language", ""))),
    )
    prose = (
        " ".join(_values(fields.get(key, ""))) for key in ("description", "abstract", "summary")
    )
    return header, "\n\n".join([*filter(None, prose), text[block.end() :]])


def _is_settings(body: str) -> bool:
    """Prose between two horizontal rules is not front matter."""
    rest = _ENTRY.sub("", body).splitlines()
    return bool(_ENTRY.search(body)) and all(not line.strip() or line[0] in "#[ " for line in rest)


def _values(raw: str) -> list[str]:
    raw = raw.strip()
    items = raw[1:-1].split(",") if raw[:1] + raw[-1:] == "[]" else raw.lstrip("|>").splitlines()
    values = (re.sub(r"^-\s*(name:\s*)?", "", item.strip()).strip("\"'") for item in items)
    return [value for value in values if value]
