"""With real models, in a network namespace that has no route."""

import json
import re
import socket
from pathlib import Path

import pytest

from tests.cli.test_cli import run
from tests.fakes import BOOKS
from tests.namespaces import run_unshared

pytestmark = pytest.mark.real_models


def attempts():
    """The kernel's count of packets without a route: of every process, and of native code too."""
    names, values = Path("/proc/net/snmp").read_text().splitlines()[:2]
    count = int(dict(zip(names.split(), values.split(), strict=True))["OutNoRoutes"])
    six = Path("/proc/net/snmp6")
    found = re.findall(r"Ip6OutNoRoutes\s+(\d+)", six.read_text() if six.exists() else "")
    return count + sum(map(int, found))


def use_offline(books):
    with socket.create_server(("", 0)) as own, socket.socket() as client:
        assert client.connect_ex(("127.0.0.1", own.getsockname()[1]))
    before = attempts()
    assert before, "the kernel does not count an attempt"
    run("add", books)
    hits = json.loads(run("search", "bees", "--mode", "vector", "--json").stdout)["hits"]
    answer = json.loads(run("ask", "How many steps has the tower?", "--json", "--budget", 1).stdout)
    assert hits[0]["section"] == "Bees"
    assert "112 steps" in answer["evidence"][0]["text"]
    assert answer["usage"]["output_tokens"] > 0
    print(attempts() - before)


def test_import_search_and_ask_attempt_no_connection(real_models, tmp_path):
    for name, text in BOOKS.items():
        (tmp_path / name).write_text(text, "utf-8")
    assert run_unshared("net", use_offline, tmp_path).strip() == "0"
