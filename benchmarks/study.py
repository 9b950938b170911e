"""What a study costs, against the bare model reading the text once, and how much is confirmed.

python benchmarks/study.py LIBRARY BOOK [--quick] [--section NUMBER]

The bare time is the text's tokens at the speed at which the model read its prompts in this run.
"""

import argparse
from collections.abc import Callable, Generator
from time import perf_counter

from desktop.app import Shuwen
from desktop.index.book.summaries import KINDS, SummaryStore
from desktop.inference.chat import Completion, Message, Request


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library")
    parser.add_argument("book")
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--section", type=int)
    given = parser.parse_args()
    with Shuwen(given.library) as shuwen:
        model, completions = shuwen.engine.chat_model(), list[Completion]()
        stream = model.stream

        def watched(request: Request, stop: Callable[[], bool]) -> Generator[str, None, Completion]:
            completions.append((yield from stream(request, stop)))
            return completions[-1]

        model.stream = watched
        subject, began = shuwen.studies.subject(given.book, given.section), perf_counter()
        summary = shuwen.summary(given.book, section=given.section, quick=given.quick)
        seconds = perf_counter() - began
        if not completions:
            raise SystemExit("That has been studied already.")
        text = shuwen.text(given.book)[slice(*subject.span)]
        read = sum(each.prompt_tokens - each.cached_tokens for each in completions)
        speed = read / sum(each.reading_seconds for each in completions)
        bare = model.count(Request((Message("user", text),))) / speed
        print(f"{seconds:.0f} s; bare {bare:.0f} s at {speed:.0f} tokens/s; {seconds / bare:.2f}")
        print(f"{summary.coverage:.0%} of {len(text):,} characters read")
        for kind in KINDS:
            summaries = SummaryStore(shuwen.library.db, subject.book).all(kind)
            sound = [statement.is_sound for each in summaries for statement in each.statements]
            print(f"{kind}: {sum(sound)} of {len(sound)} statements confirmed")


if __name__ == "__main__":
    main()
