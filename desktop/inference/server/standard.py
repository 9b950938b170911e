"""OpenAI's chat API, as Ollama, LM Studio and others serve it.

It has no prefill, grammar, logits or tokenizer. Its tool calls are structured, and are turned into
the text that drivers read, and back.
"""

import json
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from http import HTTPStatus
from typing import Any

from desktop.errors import ShuwenError
from desktop.inference.chat import Capabilities, Completion, Request, room_for
from desktop.inference.server.config import USUAL_CONTEXT
from desktop.inference.server.inert import inert, inert_messages
from desktop.inference.server.link import Link, Patience, Refused
from desktop.language import weight
from desktop.parsing import parse_json
from desktop.timing import Stopwatch

_WEIGHT_PER_TOKEN = 3
"""It errs on the safe side for prose: English has about 4, and Chinese 3 to 5."""
_TOKENS_PER_MESSAGE = 8
_THINKING_TOKENS = 1536
"""Beyond the reply's own, since not every server can be told that its model should not think."""
_CALL = re.compile(r"\n?<tool_call>(.*?)</tool_call>", re.DOTALL)
_THOUGHT = re.compile(r"\A\s*<think>(.*?)(?:</think>|\Z)\s*", re.DOTALL)


class StandardChat:
    def __init__(self, link: Link, context: int | None = None) -> None:
        self._link = link
        self.spec = link.server.spec
        self.capabilities = Capabilities(
            context=context or link.server.context or USUAL_CONTEXT,
            grammar=False,
            saved_prefixes=False,
            template_tools=True,
            prefill=False,
        )
        self._takes_extras = True

    def count(self, request: Request) -> int:
        """An estimate. A completion has the server's own counts, if it gives them."""
        texts = [json.dumps(request.tools), *(message.content for message in request.messages)]
        return sum(_tokens(text) + _TOKENS_PER_MESSAGE for text in texts)

    def warm(self, request: Request) -> None:
        """The server keeps its own cache."""

    def stream(
        self, request: Request, cancelled: Callable[[], bool]
    ) -> Generator[str, None, Completion]:
        link, prompt_tokens = self._link, self.count(request)
        room = room_for(request, prompt_tokens, self.capabilities.context)
        most = min(room + _THINKING_TOKENS, self.capabilities.context - prompt_tokens)
        reply, text = _Reply(shows_thinking=bool(request.tools)), ""
        watch, waited = Stopwatch(), 0.0
        patience: Patience | None = None
        with closing(self._events(request, most, cancelled)) as events, link.understanding():
            for event in events:
                waited = waited or watch.ms
                before = reply.pieces
                reply.add(event)
                if patience is None or reply.pieces > before:
                    patience = Patience(link.server.timeout)
                elif patience.is_out():
                    raise ShuwenError(
                        "thinks_too_long", host=link.server.host, seconds=f"{link.server.timeout:g}"
                    )
                if (now := reply.text()) != text and now.startswith(text):
                    yield now[len(text) :]
                    text = now
                if reply.pieces > room:
                    reply.finish = "length"
                    break
            if not reply.finish:
                raise link.dropped()
            if reply.finish == "length" and not (reply.pieces or reply.calls):
                raise ShuwenError("only_thought", host=link.server.host)
            if rest := reply.text(finished=True)[len(text) :]:
                yield rest
            usage, text = reply.usage, text + rest
            details = usage.get("prompt_tokens_details") or {}
            return Completion(
                text=text,
                prompt_tokens=int(usage.get("prompt_tokens") or prompt_tokens),
                cached_tokens=int(details.get("cached_tokens") or 0),
                output_tokens=int(usage.get("completion_tokens") or _tokens(text)),
                ending="length" if reply.finish in ("length", "content_filter") else "end",
                reading_seconds=waited / 1000,
            )

    def _events(
        self, request: Request, most: int, cancelled: Callable[[], bool]
    ) -> Generator[Any, None, None]:
        link, sampling = self._link, self.spec.sampling
        path = f"{link.base}/chat/completions"
        body: dict[str, object] = {
            "model": link.server.model,
            "messages": list(_messages(request)),
            "max_tokens": most,
            "temperature": 0 if request.greedy else sampling.temperature,
            "top_p": sampling.top_p,
            "stream": True,
        }
        body |= {"tools": request.tools} if request.tools else {}
        extras: dict[str, object] = {"stream_options": {"include_usage": True}}
        if request.tools and request.tool_choice != "auto":
            extras["tool_choice"] = request.tool_choice
        if not request.think:
            extras["reasoning_effort"] = "none"
            extras["chat_template_kwargs"] = {"enable_thinking": False}
        if self._takes_extras:
            try:
                yield from link.events(path, body | extras, cancelled)
                return
            except Refused as error:
                if error.status not in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
                    raise
                self._takes_extras = False
        yield from link.events(path, body, cancelled)


class _Reply:
    """Gathers the events of a stream."""

    def __init__(self, shows_thinking: bool) -> None:
        self._shows_thinking = shows_thinking
        self._reasoning = self._content = ""
        self.calls: dict[tuple[object, object], dict[str, str]] = {}
        self.pieces = 0
        """Of the reply proper. A server sends about a token at a time."""
        self.finish = ""
        self.usage: dict[str, Any] = {}

    def add(self, event: Any) -> None:
        self.usage = event.get("usage") or self.usage
        for choice in (event.get("choices") or [])[:1]:
            delta = choice.get("delta") or {}
            if not self._content:
                self._reasoning += delta.get("reasoning_content") or delta.get("reasoning") or ""
            if piece := delta.get("content"):
                self._content += piece
                self.pieces += bool(self._parts()[1])
            for part in delta.get("tool_calls") or ():
                self._add_to_call(part)
                self.pieces += 1
            self.finish = choice.get("finish_reason") or self.finish

    def text(self, finished: bool = False) -> str:
        """It only ever grows at its end."""
        thinking, said = self._parts()
        if thinking and self._shows_thinking:
            # Some of a closing tag may have come, and would have to be taken back.
            shown = thinking if said or finished else thinking[: -len("</think>")]
            said = f"<think>{shown}" + f"</think>\n{said}" * bool(said or finished)
        calls = self.calls.values() if finished else ()
        return said + "".join(map(_call_text, calls))

    def _parts(self) -> tuple[str, str]:
        if "<think>".startswith(self._content.lstrip()):
            return self._reasoning, ""
        inline = _THOUGHT.match(self._content)
        thinking = self._reasoning + (inline[1] if inline else "")
        return thinking, self._content[inline.end() if inline else 0 :].lstrip()

    def _add_to_call(self, part: Any) -> None:
        function = part.get("function") or {}
        # Some versions of Ollama give every call the index 0, but each has its own id.
        same_index = [key for key in self.calls if key[0] == part.get("index")]
        key = (part.get("index"), part.get("id"))
        key = same_index[-1] if same_index and not part.get("id") else key
        call = self.calls.setdefault(key, {"name": "", "arguments": ""})
        arguments = function.get("arguments") or ""
        call["name"] = function.get("name") or call["name"]
        call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)


def _call_text(call: dict[str, str]) -> str:
    """Arguments that are not valid stay as they are, for the driver to refuse."""
    name, arguments = json.dumps(call["name"]), call["arguments"].strip() or "{}"
    body = f'{{"name": {name}, "arguments": {arguments}}}'.replace("<", "\\u003c")
    return f"\n<tool_call>{body}</tool_call>"


def _messages(request: Request) -> Iterator[dict[str, object]]:
    """The API wants one result for each call, and no result without one."""
    messages, unanswered = inert_messages(request), list[str]()
    for at, message in enumerate(messages):
        if message.role == "tool" and unanswered:
            yield {"role": "tool", "content": message.content, "tool_call_id": unanswered.pop(0)}
        elif message.role == "assistant":
            later = [other.role == "tool" for other in messages[at + 1 :]]
            text = _THOUGHT.sub("", request.messages[at].content)
            calls = list(_calls(text))[: [*later, False].index(False)]
            unanswered = [f"call{at:03}{number:02}" for number in range(len(calls))]
            structured = [
                {"id": id_, "type": "function", "function": call}
                for id_, call in zip(unanswered, calls, strict=True)
            ]
            said = {"role": "assistant", "content": inert(_CALL.sub("", text) if calls else text)}
            yield {**said, "tool_calls": structured} if calls else {**said}
        else:
            role = "user" if message.role == "tool" else message.role
            yield {"role": role, "content": message.content}


def _calls(text: str) -> Iterator[dict[str, str]]:
    """Up to the first that cannot be read, since results are matched to them in order."""
    for body in _CALL.findall(text):
        try:
            call = parse_json(body)
            name, arguments = str(call["name"]), dict(call["arguments"])
        except (ValueError, LookupError, TypeError):
            return
        yield {"name": name, "arguments": inert(json.dumps(arguments, ensure_ascii=False))}


def _tokens(text: str) -> int:
    """Most vocabularies have a token for each digit."""
    digits = sum(map(str.isdigit, text))
    return digits + -(-(weight(text) - digits) // _WEIGHT_PER_TOKEN)
