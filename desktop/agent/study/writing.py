"""One reply of a model, outside the loop."""

from collections.abc import Callable
from dataclasses import replace

from desktop.agent.drivers.replies import parse
from desktop.agent.evidence.marks import without_marks
from desktop.agent.prompts import Prompts, prompts_for
from desktop.inference.chat import ChatModel, Request
from desktop.sequences import result_of


def prompts_of(language: str) -> Prompts:
    """The English prompts ask for the text's language, so they serve every book but Chinese."""
    return prompts_for("zh" if language == "zh" else "en")


def written(model: ChatModel, request: Request, cancelled: Callable[[], bool]) -> tuple[str, bool]:
    """Return its text, and whether it was cut off."""
    if not model.capabilities.grammar:
        request = replace(request, grammar=None)
    completion = result_of(model.stream(request, cancelled))
    return without_marks(parse(completion.text).text), completion.ending == "length"
