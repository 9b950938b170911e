"""HTTP to the user's server. It follows no redirect and uses no proxy, so text goes nowhere else.

The client is asynchronous, since only that one can hang up while the server is still silent.
"""

import asyncio
import json
import queue
import ssl
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from http import HTTPStatus
from itertools import takewhile
from typing import Any
from urllib.parse import urlsplit

import httpx2

from desktop.errors import Cancelled, ShuwenError
from desktop.inference.retrying import asked_pause, pause
from desktop.inference.server.config import Server
from desktop.parsing import parse_json

_CONNECTING = httpx2.Timeout(None, connect=10)
_LOOK_UP_SECONDS = 30
"""For a request that runs no model."""
_TICK_SECONDS = 0.1
_LONGEST_GAP = 10
_LONGEST_EVENT = 16 << 20
_QUOTED = 300
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_LONGEST_PAUSE = 60

RETRY_PAUSES = (2.0, 8.0, 20.0)
"""Seconds before a busy server is asked again, unless it names more."""


class Refused(ShuwenError):
    """The server answered with an HTTP error."""

    status = 200
    said = ""
    pause: float = 0
    """The seconds after which it may be asked again."""


class MalformedReply(ShuwenError):
    """What came back is not what the API describes."""


class SilenceTimer:
    """Counts no long gap between two looks, so that a laptop's sleep is not taken for silence."""

    def __init__(self, seconds: float) -> None:
        self._left = seconds
        self._looked = time.monotonic()

    def is_out(self) -> bool:
        before, self._looked = self._looked, time.monotonic()
        self._left -= min(self._looked - before, _LONGEST_GAP)
        return self._left < 0


class ServerLink:
    def __init__(self, server: Server, key: str) -> None:
        self.server = server
        self._key = key
        self._url = urlsplit(server.address)
        self.base = self._url.path
        self.root = self.base.removesuffix("/v1")
        """Where llama-server has its own API."""

    def json(self, path: str, body: Mapping[str, object] | None = None) -> Any:
        """A look-up, which has to be quick."""
        timeout = min(self.server.timeout, _LOOK_UP_SECONDS)
        return self._parsed("".join(self._received(path, body, lambda: False, timeout)))

    def events(
        self, path: str, body: Mapping[str, object], cancelled: Callable[[], bool]
    ) -> Generator[Any, None, None]:
        """The server-sent events of a stream. Whether it ended too soon is the caller's to see."""
        for seconds in (*RETRY_PAUSES, None):
            try:
                with closing(self._received(path, body, cancelled, self.server.timeout)) as texts:
                    yield from map(self._parsed, takewhile(lambda t: t.strip() != "[DONE]", texts))
                return
            except Refused as error:
                if error.status not in _BUSY or seconds is None or error.pause > _LONGEST_PAUSE:
                    raise
                pause(max(seconds, error.pause), cancelled)

    @contextmanager
    def understanding(self) -> Iterator[None]:
        """Around code that takes a reply apart."""
        try:
            yield
        except (AttributeError, LookupError, TypeError, ValueError):
            raise self.malformed() from None

    def malformed(self) -> MalformedReply:
        return MalformedReply("server_strange", host=self.server.host)

    def dropped(self) -> ShuwenError:
        return ShuwenError("server_broke_off", host=self.server.host)

    def _parsed(self, data: str) -> Any:
        with self.understanding():
            value = parse_json(data)
            json.dumps(value, ensure_ascii=False).encode()  # A lone surrogate is no text.
            if value.get("error"):
                said = self._said(data)
                raise Refused("server_error", host=self.server.host, said=said)
        return value

    def _received(
        self,
        path: str,
        body: Mapping[str, object] | None,
        cancelled: Callable[[], bool],
        timeout: float,
    ) -> Generator[str, None, None]:
        texts: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        talk = asyncio.run_coroutine_threadsafe(self._talk(path, body, texts.put), _loop())
        talk.add_done_callback(lambda _: texts.put(None))
        silence, host = SilenceTimer(timeout), self.server.host
        try:
            while not cancelled():
                if silence.is_out():
                    raise ShuwenError("server_silent", host=host, seconds=f"{timeout:g}")
                with suppress(queue.Empty):
                    if (text := texts.get(timeout=_TICK_SECONDS)) is None:
                        return talk.result()
                    yield text
                    silence = SilenceTimer(timeout)
            raise Cancelled
        finally:
            talk.cancel()

    async def _talk(
        self, path: str, body: Mapping[str, object] | None, give: Callable[[str], None]
    ) -> None:
        """Gives the data of each event, or all of a reply that is no stream."""
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
        address, host = f"{self._url.scheme}://{self.server.host}{path}", self.server.host
        try:
            async with (
                httpx2.AsyncClient(verify=_trust(), trust_env=False, timeout=_CONNECTING) as client,
                client.stream(method, address, content=content, headers=headers) as response,
            ):
                if response.is_success and "event-stream" in response.headers.get(
                    "Content-Type", ""
                ):
                    async for event in httpx2.EventSource(response, _LONGEST_EVENT):
                        if event.data:
                            give(event.data)
                    return
                await response.aread()
                if not response.is_success:
                    raise self._refusal(response)
                give(response.text)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.InvalidURL) as error:
            code = "server_not_secure" if _is_about_tls(error) else "server_unreachable"
            raise ShuwenError(code, host=host) from None
        except httpx2.HTTPError:
            raise self.dropped() from None

    def _refusal(self, response: httpx2.Response) -> Refused:
        host, status, said = self.server.host, response.status_code, self._said(response.text)
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            error = Refused("key_refused" if self._key else "key_needed", host=host)
        else:
            error = Refused("server_error", host=host, said=f"HTTP {status} {said}".strip())
        error.status, error.said, error.pause = status, said, asked_pause(response.headers)
        return error

    def _said(self, data: str) -> str:
        """The server's own words. Some servers repeat the key in them."""
        with suppress(AttributeError, ValueError, LookupError):
            error = parse_json(data)
            error = error.get("error") or error
            is_record = isinstance(error, dict)
            said = str((error.get("message") or error["detail"]) if is_record else error)
            said = said.replace(self._key, "***") if self._key else said
            return " ".join(said.encode("utf-8", "replace").decode().split())[:_QUOTED]
        return ""


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="server", daemon=True).start()
    return loop


_trust = cache(httpx2.create_ssl_context)


def _is_about_tls(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, ssl.SSLError) or _is_about_tls(error.__context__)
    )
