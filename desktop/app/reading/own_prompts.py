"""What the user likes to ask about a selection. They are in the library, so a backup has them."""

from desktop.agent.options import checked_question
from desktop.app.library.library import Library
from desktop.errors import ShuwenError

_KEY = "prompts"
_MOST = 20


def own_prompts(library: Library) -> list[str]:
    return library.db.meta(_KEY).splitlines()


def checked_prompts(text: str) -> list[str]:
    """One from each line that is not blank."""
    prompts = [*dict.fromkeys(checked_question(line) for line in text.splitlines() if line.strip())]
    if len(prompts) > _MOST:
        raise ShuwenError("too_many_prompts", most=_MOST)
    return prompts


def keep_prompts(library: Library, text: str) -> list[str]:
    library.db.set_meta(_KEY, "\n".join(checked_prompts(text)))
    return own_prompts(library)
