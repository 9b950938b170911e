"""Measures a model on this machine."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from desktop.bundled import GUIDE
from desktop.errors import ShuwenError
from desktop.inference.chat import ChatModel, Message, Request
from desktop.inference.store import InstalledModel
from desktop.timing import Stopwatch

if TYPE_CHECKING:
    from desktop.inference.encoders.models import Embedder, Reranker

_PROMPT_LENGTH = 1200
_WRITTEN_TOKENS = 40
_PASSAGES = 24
_PASSAGE_LENGTH = 450


@dataclass(frozen=True)
class Speed:
    """A chat model's speed is in tokens a second, and an encoder's in passages."""

    reading: float
    writing: float | None = None


Measure = Callable[[InstalledModel], Speed]
"""Runs in a worker, so it must be a module's own function."""


def measure(model: InstalledModel) -> Speed:
    from desktop.app.system import machine
    from desktop.app.system.settings import LEAST_CONTEXT, Settings
    from desktop.inference.encoders.models import LocalEmbedder, LocalReranker

    if fault := machine.chat_fault() if model.spec.role == "chat" else machine.embedding_fault():
        raise ShuwenError(fault)
    if model.spec.role == "embed":
        return embedder_speed(LocalEmbedder(model))
    if model.spec.role == "rerank":
        return reranker_speed(LocalReranker(model))
    from desktop.inference.local.llama import LlamaChat

    settings = Settings.load()
    with TemporaryDirectory() as prefixes:
        chat = LlamaChat(
            model,
            context=LEAST_CONTEXT,
            threads=settings.thread_count,
            gpu=settings.gpu,
            prefixes=Path(prefixes),
        )
        try:
            return chat_speed(chat)
        finally:
            chat.close()


def chat_speed(model: ChatModel) -> Speed:
    # The first request pays for reading the weights from the disk.
    for _ in model.stream(Request((Message("user", "Hello"),), max_tokens=1), lambda: False):
        pass
    prompt = f"Retell this at length:\n{_sample()[:_PROMPT_LENGTH]}"
    request = Request((Message("user", prompt),), max_tokens=_WRITTEN_TOKENS)
    watch, first = Stopwatch(), 0.0
    stream = model.stream(request, lambda: False)
    try:
        while True:
            if next(stream) and not first:
                first = watch.ms
    except StopIteration as end:
        done = end.value
    first = first or watch.ms
    return Speed(
        _rate(done.prompt_tokens - done.cached_tokens, first),
        _rate(max(0, done.output_tokens - 1), watch.ms - first),
    )


def embedder_speed(model: "Embedder") -> Speed:
    return _passage_speed(model.embed_passages)


def reranker_speed(model: "Reranker") -> Speed:
    return _passage_speed(lambda passages: model.score("How are books added?", passages))


def _passage_speed(run: Callable[[list[str]], object]) -> Speed:
    text = _sample()
    step = (len(text) - _PASSAGE_LENGTH) // _PASSAGES
    passages = [text[at * step :][:_PASSAGE_LENGTH] for at in range(_PASSAGES)]
    run(passages[:2])
    watch = Stopwatch()
    run(passages)
    return Speed(_rate(len(passages), watch.ms))


def _sample() -> str:
    return GUIDE[0].read_text("utf-8")


def _rate(count: int, ms: float) -> float:
    return 1000 * count / max(ms, 1e-3)
