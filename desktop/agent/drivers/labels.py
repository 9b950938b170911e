"""Takes apart a native turn, whole or in part, by the labels that the prompts give its lines."""

from dataclasses import dataclass

from desktop.agent.evidence.marks import has_marks, ids_in
from desktop.agent.prompts import REFUSAL, Prompts

_MOST_SOURCES = 2


@dataclass(frozen=True)
class Labelled:
    reason: str
    sources: str
    text: str
    """Empty while it may still be the start of a label."""

    @property
    def answer(self) -> str:
        """The text, which gets the marks of its sources if it has none itself.

        A weak model may list all that it was shown. The check then finds the source.
        """
        if REFUSAL in self.sources:
            return REFUSAL
        ids = ids_in(self.sources)
        marks = "".join(f"[{id_}]" for id_ in ids) if len(ids) <= _MOST_SOURCES else ""
        if not (marks and self.text) or has_marks(self.text) or REFUSAL in self.text:
            return self.text
        return self.text + ("\n\n" if "\n" in self.text else " ") + marks


def labelled(prompts: Prompts, text: str) -> Labelled:
    labels = [prompts.text(key) for key in ("reason", "source", "answer")]
    lines = []
    for label in labels[:2]:
        line = ""
        if text.startswith(label):
            line, _, text = text.removeprefix(label).partition("\n")
            # A server's model may put it all on one line.
            line, answer_label, rest = line.partition(labels[2])
            text = f"{answer_label}{rest}\n{text}".strip()
        lines.append(line.strip())
    is_label = any(label.startswith(text) for label in labels)
    return Labelled(lines[0], lines[1], "" if is_label else text.removeprefix(labels[2]).strip())
