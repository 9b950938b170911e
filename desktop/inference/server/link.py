"""HTTP to the user's server. It follows no redirect and uses no proxy, so text goes nowhere else.

It is written on http.client, since Stop has to shut the socket while the server is still silent.
"""

import http.client
import json
import queue
import socket
import ssl
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from desktop.errors import Cancelled, ShuwenError
from desktop.inference.server.config import Server
from desktop.parsing import parse_json

_CONNECT_SECONDS = 10
_LOOK_UP_SECONDS = 30
"""For a request that runs no model."""
_TICK_SECONDS = 0.1
_LONGEST_GAP = 10
_LONGEST_LINE = 16 << 20
_ERROR_BYTES = 20_000
_QUOTED = 300


class Refused(ShuwenError):
    """The server answered with an HTTP error."""

    status = 200


class Strange(ShuwenError):
    """What came back is not what the API describes."""


class Patience:
    """Counts no long gap between two looks, so that a laptop's sleep is not taken for silence."""

    def __init__(self, seconds: float) -> None:
        self._left = seconds
        self._looked = time.monotonic()

    def is_out(self) -> bool:
        before, self._looked = self._looked, time.monotonic()
        self._left -= min(self._looked - before, _LONGEST_GAP)
        return self._left < 0


class Link:
    def __init__(self, server: Server, key: str) -> None:
        self.server = server
        self._key = key
        self._url = urlsplit(server.address)
        self.base = self._url.path
        self.root = self.base.removesuffix("/v1")
        """Where llama-server has its own API."""

    def json(
        self,
        path: str,
        body: Mapping[str, object] | None = None,
        cancelled: Callable[[], bool] | None = None,
    ) -> Any:
        """Without `cancelled`, it is a look-up, which has to be quick."""
        timeout = self.server.timeout if cancelled else min(self.server.timeout, _LOOK_UP_SECONDS)
        data = b"".join(self._lines(path, body, cancelled or (lambda: False), timeout))
        return self._parsed(data)

    def events(
        self, path: str, body: Mapping[str, object], cancelled: Callable[[], bool]
    ) -> Generator[Any, None, None]:
        """The server-sent events of a stream. Whether it ended too soon is the caller's to see."""
        is_stream, other = False, b""
        with closing(self._lines(path, body, cancelled, self.server.timeout)) as lines:
            for line in lines:
                field, _, data = line.partition(b":")
                if field not in (b"data", b"error"):
                    other = (other + line)[:_ERROR_BYTES] if field.strip() else other
                    continue
                is_stream = True
                if data.strip() == b"[DONE]" or not line.endswith(b"\n"):
                    return
                yield self._parsed(data if field == b"data" else b'{"error":%b}' % data)
        if other and not is_stream:
            self._parsed(other)
            raise self.strange()

    @contextmanager
    def understanding(self) -> Iterator[None]:
        """Around code that takes a reply apart."""
        try:
            yield
        except (AttributeError, LookupError, TypeError, ValueError):
            raise self.strange() from None

    def strange(self) -> Strange:
        return Strange("server_strange", host=self.server.host)

    def dropped(self) -> ShuwenError:
        return ShuwenError("server_broke_off", host=self.server.host)

    def _parsed(self, data: bytes) -> Any:
        with self.understanding():
            value = parse_json(data)
            json.dumps(value, ensure_ascii=False).encode()  # A lone surrogate is no text.
            if value.get("error"):
                said = self._said(data)
                raise Refused("server_error", host=self.server.host, said=said)
        return value

    def _lines(
        self,
        path: str,
        body: Mapping[str, object] | None,
        cancelled: Callable[[], bool],
        timeout: float,
    ) -> Generator[bytes, None, None]:
        exchange = _Exchange()
        threading.Thread(target=self._talk, args=(exchange, path, body), daemon=True).start()
        with closing(exchange):
            patience = Patience(timeout)
            while not cancelled():
                if patience.is_out():
                    raise ShuwenError(
                        "server_silent", host=self.server.host, seconds=f"{timeout:g}"
                    )
                try:
                    line = exchange.lines.get(timeout=_TICK_SECONDS)
                except queue.Empty:
                    continue
                if isinstance(line, Exception):
                    raise line
                if not line:
                    return
                yield line
                if line.startswith(b"data"):  # Anything else may be a keep-alive.
                    patience = Patience(timeout)
            raise Cancelled

    def _talk(self, exchange: "_Exchange", path: str, body: Mapping[str, object] | None) -> None:
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        data = None if body is None else json.dumps(body).encode()
        try:
            with closing(self._connect()) as connection:
                exchange.attach(connection.sock)
                connection.request("GET" if data is None else "POST", path, data, headers)
                with connection.getresponse() as response:
                    if response.status != http.client.OK:
                        raise self._refusal(response.status, response.read(_ERROR_BYTES))
                    while line := response.readline(_LONGEST_LINE):
                        exchange.lines.put(line)
            exchange.lines.put(b"")
        except (OSError, http.client.IncompleteRead):
            exchange.lines.put(self.dropped())
        except http.client.HTTPException:
            exchange.lines.put(self.strange())
        except Exception as error:
            exchange.lines.put(error)

    def _connect(self) -> http.client.HTTPConnection:
        host = self.server.host
        connection = http.client.HTTPConnection(host, timeout=_CONNECT_SECONDS)
        if self._url.scheme == "https":
            import certifi

            trust = ssl.create_default_context()
            trust.load_verify_locations(certifi.where())  # On macOS, Python may come with none.
            connection = http.client.HTTPSConnection(host, timeout=_CONNECT_SECONDS, context=trust)
        try:
            connection.connect()
        except OSError as error:
            connection.close()
            if isinstance(error, ssl.SSLError):
                raise ShuwenError("server_not_secure", host=host) from None
            raise ShuwenError("server_unreachable", host=host) from None
        connection.sock.settimeout(None)
        return connection

    def _refusal(self, status: int, data: bytes) -> Refused:
        host = self.server.host
        if status in (http.client.UNAUTHORIZED, http.client.FORBIDDEN):
            error = Refused("key_refused" if self._key else "key_needed", host=host)
        else:
            said = f"HTTP {status} {self._said(data)}".strip()
            error = Refused("server_error", host=host, said=said)
        error.status = status
        return error

    def _said(self, data: bytes) -> str:
        """The server's own words. Some servers repeat the key in them."""
        with suppress(ValueError, LookupError, TypeError):
            error = parse_json(data)["error"]
            said = str(error["message"] if isinstance(error, dict) else error)
            said = said.replace(self._key, "***") if self._key else said
            return " ".join(said.encode("utf-8", "replace").decode().split())[:_QUOTED]
        return ""


class _Exchange:
    """What the thread that reads a reply shares with the one that waits for it."""

    def __init__(self) -> None:
        self.lines: queue.SimpleQueue[bytes | Exception] = queue.SimpleQueue()
        self._socket: socket.socket | None = None
        self._closed = False

    def attach(self, connected: socket.socket) -> None:
        self._socket = connected
        if self._closed:
            raise Cancelled

    def close(self) -> None:
        """The server sees its client leave, and stops working."""
        self._closed = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
