"""The chat model against a bare llama-cpp-python loop, its prefixes, and how fast it stops.

    python benchmarks/inference.py

It uses the active chat model. Run it on an idle machine.
"""

import os
import statistics
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from time import perf_counter
from unittest.mock import patch

from desktop.agent.agent import Agent
from desktop.agent.options import AskOptions
from desktop.app.library.importer import Importer
from desktop.app.library.library import Library
from desktop.app.models.choice import model_store
from desktop.app.system.settings import Settings
from desktop.bundled import GUIDE
from desktop.errors import Cancelled
from desktop.index.search.searcher import Searcher
from desktop.inference.chat import Message, Request
from desktop.inference.local.llama import LlamaChat
from desktop.inference.local.llama_context import LlamaContext

RUNS, WRITTEN, PROMPT_CHARACTERS = 7, 32, 1100
QUESTIONS = [
    ("How many tool calls may the agent make?", AskOptions(driver="stepwise")),
    ("Which languages does the model that is recommended know?", AskOptions(driver="stepwise")),
    ("Which key removes a book?", AskOptions(flow="fixed")),
    ("What colour is a citation's highlight?", AskOptions(driver="stepwise")),
]


def request_for(run: int, times: int = 1) -> Request:
    """No two share a prefix, so that nothing is cached."""
    text = GUIDE[0].read_text("utf-8")[:PROMPT_CHARACTERS] * times
    messages = (Message("system", f"{run}. Repeat the text."), Message("user", text))
    return Request(messages, max_tokens=WRITTEN + 1, greedy=True, grammar="root ::= [^~]{400,}")


def speeds(prompt_tokens: int, stream: Callable[[], Iterator[object]]) -> tuple[float, float]:
    """Tokens read and written a second. `stream` gives an iterator with an item for each token."""
    start, times = perf_counter(), []
    for _ in stream():
        times.append(perf_counter())
        if len(times) > WRITTEN:
            break
    return prompt_tokens / (times[0] - start), (len(times) - 1) / (times[-1] - times[0])


def compare(chat: LlamaChat, path: Path) -> None:
    from llama_cpp import Llama

    cores = os.cpu_count()
    size = chat.capabilities.context
    with closing(
        Llama(str(path), n_ctx=size, n_threads=cores, n_threads_batch=cores, verbose=False)
    ) as bare:
        list(zip(range(2), bare.generate([1, 2, 3]), strict=False))  # Pages the weights in.
        pairs = []
        for run in range(RUNS):
            request = request_for(run)
            tokens = chat._prompts.build(request).tokens
            bare.reset()
            pairs.append(
                (
                    speeds(len(tokens), lambda r=request: chat.stream(r, lambda: False)),
                    speeds(len(tokens), lambda t=tokens: bare.generate(t, temp=0)),
                )
            )
    for at, name in enumerate(("reading", "writing")):
        ours, theirs = (statistics.median(pair[side][at] for pair in pairs) for side in (0, 1))
        ratios = ", ".join(f"{a[at] / b[at]:.2f}" for a, b in pairs)
        print(
            f"{name}: {ours:.1f} tokens/s, bare {theirs:.1f}: ratio {ours / theirs:.2f} ({ratios})"
        )


def stop_while_reading(chat: LlamaChat) -> None:
    stopped: list[float] = []
    threading.Timer(2, lambda: stopped.append(perf_counter())).start()
    with suppress(Cancelled):
        next(chat.stream(request_for(RUNS, times=4), lambda: bool(stopped)))
    print(f"stop while a prompt is read: {perf_counter() - stopped[0]:.2f} s")


def count_prefix_reads(chat: LlamaChat, folder: Path) -> None:
    """Watches what llama.cpp is really given, from an empty store of prefixes."""
    prefixes: Counter[tuple[int, ...]] = Counter()
    states: list[tuple[int, list[int]]] = []
    prepare, decode = LlamaContext.prepare, LlamaContext._decode

    def preparing(
        context: LlamaContext, prompt: Sequence[int], fixed: int, stop: Callable[[], bool]
    ) -> int:
        prefixes[tuple(prompt[:fixed])] += 1
        return prepare(context, prompt, fixed, stop)

    def decoding(context: LlamaContext, tokens: Sequence[int]) -> None:
        start = len(context.tokens)
        decode(context, tokens)
        states.append((start, list(context.tokens)))

    with (
        Library(folder) as library,
        patch.object(LlamaContext, "prepare", preparing),
        patch.object(LlamaContext, "_decode", decoding),
    ):
        list(library.add(GUIDE[:1]))
        Importer(library).run()
        for question, options in QUESTIONS:
            list(Agent(Searcher(library.db), chat).ask(question, options))
    for prefix, uses in prefixes.items():
        reads = sum(
            at < len(prefix) and tuple(held[: len(prefix)]) == prefix for at, held in states
        )
        print(f"fixed prefix of {len(prefix)} tokens: used {uses} times, read {reads}")


def main() -> None:
    model = model_store().active("chat")
    if model is None:
        raise SystemExit("No chat model is installed. Run `shuwen models get`.")
    print(f"{model.spec.name}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        options = {"context": model.spec.context, "threads": Settings().thread_count, "gpu": False}
        with closing(LlamaChat(model, prefixes=Path(folder, "prefixes"), **options)) as chat:
            compare(chat, model.path)
            stop_while_reading(chat)
            count_prefix_reads(chat, Path(folder, "library"))


if __name__ == "__main__":
    main()
