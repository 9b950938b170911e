"""Answers as files. Text from a book or a model stays text in whatever opens them."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from desktop.agent.describe import place_text
from desktop.agent.trace import Answer
from desktop.errors import ShuwenError

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&!$]|(?<=\w):(?=//)|(?<=www)\.")
_LINKING = re.compile(r"(?<=\])[(:]|(?<=!)\[|(?<=\w):(?=//)|(?<=www)\.")
_ANGLE = re.compile(r"(\\\\)|\\?<")
_FENCE = re.compile(r"^ {0,3}(`{3,}|~{3,})", re.MULTILINE)


def markdown(title: str, answers: Sequence[Answer], sources: str, unsupported: str) -> str:
    """`sources` and `unsupported` are the headings of those two lists, in the user's language."""
    blocks = [f"# {_literal(title)}"]
    for answer in answers:
        blocks += [f"## {_literal(answer.question)}", _inert(answer.answer)]
        if answer.notice not in answer.answer:
            blocks.append(_literal(answer.notice))
        if answer.unsupported:
            blocks.append(f"**{unsupported}**")
            blocks.append("\n".join(f"- {_literal(text)}" for text in answer.unsupported))
        if answer.citations:
            blocks.append(f"**{sources}**")
        for citation in answer.citations:
            lines = filter(str.strip, citation.quote.splitlines())
            quote = "  \n".join(f"  > {_literal(line)}" for line in lines)
            blocks.append(f"- [{citation.id}] {_literal(place_text(citation))}\n{quote}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def plain_text(answer: Answer) -> str:
    sources = "\n".join(f"[{c.id}] {place_text(c)}" for c in answer.citations)
    return f"{answer.answer}\n\n{sources}".strip()


def trace_json(answer: Answer) -> str:
    return json.dumps(asdict(answer), ensure_ascii=False, indent=2) + "\n"


def write(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.part")
    try:
        try:
            draft.write_text(text, "utf-8", newline="\n")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ShuwenError("cannot_save", name=path.name, cause=error.strerror) from error


def _literal(text: str) -> str:
    """On one line, with nothing that Markdown would act on."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _inert(text: str) -> str:
    """Emphasis, lists and tables still work. Tags, links and images do not."""
    # A fence that a model left open would swallow the rest of the file.
    text = _FENCE.sub(lambda fence: "".join(f"\\{char}" for char in fence[1]), text)
    return _LINKING.sub(r"\\\g<0>", _ANGLE.sub(lambda found: found[1] or "&lt;", text))
