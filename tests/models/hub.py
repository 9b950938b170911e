"""A model hub on the loopback interface, with the faults that real ones have."""

import hashlib
import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from desktop.inference.catalog import load_catalog


@dataclass(frozen=True)
class Fault:
    """What goes wrong with one request for a file."""

    status: int | None = None
    cut_after: int | None = None
    silently: bool = False
    """The cut response has no length, so that it seems complete."""
    stall: bool = False
    corrupt: bool = False
    ignore_range: bool = False
    retry_after: str = ""


class Hub(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos: dict[str, dict[str, bytes]] = {}
        self.faults: list[Fault] = []
        self.listing_faults: list[Fault] = []
        self.login_page = False
        self.requests = 0
        self.downloads: list[tuple[str, int]] = []
        """Each request for a file: its name and the byte to start from."""
        self.stalled = threading.Event()
        self.released = threading.Event()

    def publish(self, model: str, files: dict[str, bytes]) -> None:
        self.repos[next(spec.repo for spec in load_catalog() if spec.name == model)] = files


def _entry(path: str, content: bytes) -> dict[str, object]:
    blob = hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
    entry = {"type": "file", "path": path, "size": len(content), "oid": blob}
    if path.endswith((".gguf", ".safetensors")):
        entry |= {"oid": "0" * 40, "lfs": {"oid": hashlib.sha256(content).hexdigest()}}
    return entry


class _Handler(BaseHTTPRequestHandler):
    server: Hub

    def do_GET(self) -> None:
        self.server.requests += 1
        path = self.path.removeprefix("/api/models")
        _, owner, name, kind, rest = path.split("/", 4)
        files = self.server.repos.get(f"{owner}/{name}")
        with suppress(ConnectionError):
            if self.server.login_page:
                self._send(200, b"<html>Sign in to use this network</html>")
            elif files is None:
                self._send(403, b"")
            elif kind == "tree" and self.server.listing_faults:
                fault = self.server.listing_faults.pop(0)
                self._send(fault.status or 200, b"[{}]", fault)
            elif kind == "tree":
                self._send(200, json.dumps([_entry(*file) for file in files.items()]).encode())
            else:
                self._send_file(rest.removeprefix("main/"), files)

    def _send_file(self, name: str, files: dict[str, bytes]) -> None:
        fault = self.server.faults.pop(0) if self.server.faults else Fault()
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        self.server.downloads.append((name, start))
        start = 0 if fault.ignore_range else start
        body = files[name][start:]
        if fault.corrupt:
            body = body[:-1] + bytes([body[-1] ^ 1])
        self._send(fault.status or (206 if start else 200), body, fault, start)

    def _send(self, status: int, body: bytes, fault: Fault | None = None, start: int = 0) -> None:
        fault = fault or Fault()
        self.send_response(status)
        if start:
            size = start + len(body)
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        if fault.retry_after:
            self.send_header("Retry-After", fault.retry_after)
        if not fault.silently:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: fault.cut_after])
        if fault.stall:
            self.server.stalled.set()
            self.server.released.wait()
            self.wfile.write(body[fault.cut_after :])

    def log_message(self, format: str, *args: object) -> None:
        """Keeps the requests out of the test output."""
