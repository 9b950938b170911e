"""The chat model, run by llama.cpp."""

import codecs
import zlib
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal

import numpy as np

from desktop.errors import Cancelled, ShuwenError
from desktop.inference.chat import Capabilities, Completion, Request, room_for
from desktop.inference.llama_context import LlamaContext
from desktop.inference.prompt import PromptBuilder
from desktop.inference.sampling import Sampler
from desktop.inference.store import InstalledModel


class LlamaChat:
    def __init__(
        self, model: InstalledModel, *, context: int, threads: int, gpu: bool, prefixes: Path
    ) -> None:
        self.spec = model.spec
        self._context = LlamaContext(model.path, context, threads, gpu, prefixes)
        try:
            if not self._context.template:
                raise ShuwenError(f"{model.path.name} has no chat template: it is no chat model.")
            self._prompts = PromptBuilder(self._context.vocabulary, self._context.template)
        except ShuwenError:
            self.close()
            raise
        self.capabilities = Capabilities(
            context=self._context.size,
            grammar=True,
            saved_prefixes=True,
            template_tools=self._prompts.describes_tools,
        )

    def count(self, request: Request) -> int:
        return len(self._prompts.build(request).tokens)

    def warm(self, request: Request) -> None:
        tokens = self._prompts.fixed_tokens(request)
        if len(tokens) < self._context.size:
            self._context.warm(tokens)

    def stream(
        self, request: Request, cancelled: Callable[[], bool]
    ) -> Generator[str, None, Completion]:
        prompt = self._prompts.build(request)
        room = room_for(request, len(prompt.tokens), self._context.size)
        cached = self._context.prepare(prompt.tokens, prompt.fixed, cancelled)
        vocabulary = self._context.vocabulary
        logits = self._chances(request.choices or [request.watched] * bool(request.watched))
        if request.choices:
            return Completion("", len(prompt.tokens), cached, 0, logits=logits)
        if prompt.opening:
            yield prompt.opening
        # Seeded by the prompt, so that an answer can be reproduced from its trace.
        seed = zlib.crc32(repr(prompt.tokens).encode())
        sampling = None if request.greedy else self.spec.sampling
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        text, sent, output = "", 0, list[int]()
        ending: Literal["end", "stop", "length"] = "length"
        with closing(Sampler(vocabulary, sampling, request.grammar, seed)) as sampler:
            while len(output) < room:
                if cancelled():
                    raise Cancelled
                if output:
                    self._context.append(output[-1])
                token = sampler.pick(self._context.logits())
                if vocabulary.ends_turn(token):
                    ending = "end"
                    break
                output.append(token)
                text += decoder.decode(vocabulary.piece(token))
                if stops := [at for stop in request.stop if (at := text.find(stop)) >= 0]:
                    text, ending = text[: min(stops)], "stop"
                    break
                if (safe := len(text) - _held_back(text, request.stop)) > sent:
                    yield text[sent:safe]
                    sent = safe
        if text[sent:]:
            yield text[sent:]
        return Completion(
            text=prompt.opening + text,
            prompt_tokens=len(prompt.tokens),
            cached_tokens=cached,
            output_tokens=len(output),
            ending=ending,
            transcript=(*prompt.tokens, *output),
            logits=logits,
        )

    def close(self) -> None:
        self._context.close()

    def _chances(self, openings: Sequence[str]) -> tuple[float, ...]:
        if not openings:
            return ()
        firsts = [self._context.vocabulary.encode(opening)[0] for opening in openings]
        every = self._context.logits()
        return tuple((every[firsts] - np.logaddexp.reduce(every)).tolist())


def _held_back(text: str, stops: Sequence[str]) -> int:
    """The length of the text's tail that may yet grow into a stop."""
    sizes = (size for stop in stops for size in range(1, len(stop)) if text.endswith(stop[:size]))
    return max(sizes, default=0)
