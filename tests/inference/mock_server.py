"""An OpenAI-compatible server on loopback, which gives scripted replies and records requests."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-lantern-4471"
STREAM = "text/event-stream"


def chunk(finish=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": finish}]}


def says(text, **first):
    """A reply, a word at a time."""
    usage = {"prompt_tokens": 50, "completion_tokens": 7}
    usage["prompt_tokens_details"] = {"cached_tokens": 20}
    words = [chunk(content=text[at : at + 4]) for at in range(0, len(text), 4)]
    return [chunk(**first), *words, chunk("stop"), {"choices": [], "usage": usage}]


def calls(*queries, reason=""):
    """Searches, whose arguments come in two pieces."""
    events = [chunk(content=reason)]
    for index, query in enumerate(queries):
        arguments = json.dumps({"query": query})
        first = {"name": "search_knowledge", "arguments": arguments[:5]}
        events.append(chunk(tool_calls=[{"index": index, "id": f"c{index}", "function": first}]))
        events.append(
            chunk(tool_calls=[{"index": index, "function": {"arguments": arguments[5:]}}])
        )
    return [*events, chunk("tool_calls")]


def fails(status, body, *kind, **headers):
    return lambda handler: handler.send(status, body, *kind, **headers)


def stalls(handler):
    """Says nothing, until the client leaves."""
    handler.server.stalling.set()
    with suppress(OSError):
        handler.rfile.read(1)
    handler.server.left.set()


def trickles(line):
    """Sends this line again and again, until the client leaves."""

    def reply(handler):
        with suppress(OSError):
            handler.send(200, "", STREAM)
            for _ in range(6000):
                handler.wfile.write(f"{line}\n\n".encode())
                time.sleep(0.02)

    return reply


def drops(handler):
    """In the middle of a chunked stream."""
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n")
    handler.wfile.write(f"Content-Type: {STREAM}\r\n\r\n".encode())
    event = f"data: {json.dumps(chunk(content='The light'))}\n\n".encode()
    handler.wfile.write(b"%x\r\n%b\r\n40\r\ndata: {" % (len(event), event))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self._is_allowed():
            return
        if self.path in self.server.pages:
            self.send(200, self.server.pages[self.path])
        elif self.path == "/v1/models":
            self.send(200, {"data": [{"id": name} for name in self.server.models]})
        else:
            self.send(404, "404 page not found")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self._is_allowed():
            return
        if self.path in self.server.pages:
            self.send(200, self.server.pages[self.path])
            return
        self.server.requests.append(body)
        reply = self.server.replies.pop(0)
        if callable(reply):
            reply(self)
        else:
            self.send(200, "".join(f"data: {json.dumps(event)}\n\n" for event in reply), STREAM)

    def send(self, status, body, kind="application/json", retry_after=None):
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Location", f"{self.server.url}/elsewhere")
            self.send_header("Content-Type", kind)
            if retry_after:
                self.send_header("Retry-After", retry_after)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_arguments):
        pass

    def _is_allowed(self):
        given = self.headers.get("Authorization")
        self.server.keys.append(given)
        if self.server.key and given != f"Bearer {self.server.key}":
            self.send(401, {"error": {"message": f"Wrong key: {given}"}})
            return False
        return True


@contextmanager
def mock_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.models, server.key = ["big"], ""
        server.pages = {}
        server.replies, server.requests, server.keys = [], [], []
        server.stalling, server.left = threading.Event(), threading.Event()
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
