"""What a sure answer costs, against the bare model reading 750 tokens and writing 30.

    python benchmarks/answering.py LIBRARY QUESTION...

It uses the active chat model. Run it on an idle machine.
"""

import sys
from statistics import median

from desktop.agent.events import final_answer
from desktop.app import Shuwen
from desktop.bundled import GUIDE
from desktop.inference.chat import ChatModel, Message, Request
from desktop.sequences import result_of
from desktop.timing import Stopwatch

READ, WRITTEN = 750, 30


def bare_seconds(model: ChatModel, run: int) -> float:
    """No two runs share a prefix, so that nothing is cached."""
    words = f"{run}. Repeat this. {GUIDE[0].read_text('utf-8')}".split(" ")

    def request() -> Request:
        messages = (Message("system", f"Run {run}."), Message("user", " ".join(words)))
        return Request(messages, max_tokens=WRITTEN, greedy=True, grammar="root ::= [^~]{400,}")

    while model.count(request()) > READ:
        words.pop()
    watch = Stopwatch()
    written = result_of(model.stream(request(), lambda: False))
    unread = written.reading_seconds * written.cached_tokens / (READ - written.cached_tokens)
    return watch.ms / 1000 + unread


def main() -> None:
    library, *questions = sys.argv[1:]
    with Shuwen(library) as shuwen:
        bare = [bare_seconds(shuwen.engine.chat_model(), 0)]
        answers = [final_answer(shuwen.ask(each, warming=lambda: None)) for each in questions]
        bare.append(bare_seconds(shuwen.engine.chat_model(), 1))
    print(f"bare: {bare[0]:.1f} s before, {bare[1]:.1f} s after")
    for answer in answers:
        seconds = answer.usage.ms / 1000
        print(f"{answer.confidence}: {seconds:.1f} s, {seconds / median(bare):.2f} times")


if __name__ == "__main__":
    main()
