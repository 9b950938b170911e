"""`shuwen mcp` in a process of its own, with the SDK's client."""

import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

from desktop.app.reading.notes import Notes
from desktop.index.people.finding import find_people
from tests.fakes import add_text

DOCS = (Path(__file__).parents[2] / "docs" / "mcp.md").read_text("utf-8")
CONFIGURED = json.loads(re.search(r"```json(.*?)```", DOCS, re.DOTALL)[1])["mcpServers"]["shuwen"]
HARVEST = "Fruit,Year,Crates\npear,1790,12\napple,1790,30\npear,1791,8\n"


class Session:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content.get("result", result.structured_content)

    async def mistake(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text


async def tools_are_the_documented_ones(session):
    tools = (await session.client.list_tools()).tools
    offered = {tool.name: ", ".join(tool.input_schema["properties"]) for tool in tools}
    assert offered == dict(re.findall(r"^\| `(\w+)\((.*?)\)`", DOCS, re.MULTILINE))
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)


async def hits_lead_to_their_context(session, library):
    for query, nearby in (("mason", "112 steps"), ("石匠", "台阶")):
        hit = (await session.call("search_knowledge", query=query))[0]
        text = library.text(library.find(hit["file"]))
        assert query in hit["text"] == text[hit["start"] : hit["end"]]
        span = {"book": hit["book_id"], "start": hit["start"], "end": hit["end"]}
        around = await session.call("read_context", **span)
        assert nearby in around["text"] == text[around["start"] : around["end"]]
        alone = await session.call("read_context", **span, before=0, after=0)
        assert alone["text"] == hit["text"]
    assert await session.call("search_knowledge", query="mason", book="Orchard Notes") == []


async def an_outline_leads_to_its_chapters(session):
    outline = await session.call("outline", book="The Lighthouse Keeper")
    titles = [chapter["title"] for chapter in outline["chapters"]]
    assert titles == ["The Light", "The Builder", "The Storm", "Afterwards"]
    storm = outline["chapters"][2]
    (passage,) = (await session.call("outline", book=1, chapter=3))["passages"]
    assert storm["number"] == 3
    assert storm["start"] == passage["start"] < passage["end"] <= storm["end"]
    assert "furniture" in passage["text"]


async def words_are_counted_and_chapters_read(session, library):
    found = await session.call("find_text", text="edmund  HARROW", top=1)
    (first,) = found["matches"]
    assert (found["count"], first["text"], first["section"]) == (3, "Edmund Harrow", "The Light")
    assert library.content.text(first["book_id"], first["start"], first["end"]) == first["text"]
    page = await session.call("read_section", book=1, section="The Builder")
    (passage,) = page["passages"]
    assert (passage["section"], page["next_start"]) == ("The Builder", None)
    assert passage["text"].endswith("died in Lisbon.")


async def tables_are_listed_and_queried(session):
    harvest, catalog = await session.call("list_tables")
    assert (harvest["columns"][2], catalog["name"]) == (
        {"name": "Crates", "type": "integer"},
        "library",
    )
    plan = {"table": harvest["name"], "column": "Crates", "aggregate": "sum"}
    assert "sum of Crates\n20\n" in await session.call("query_data", **plan, where=["Fruit = pear"])
    after = {"column": "Year", "where": ["Fruit = apple"], "row": "after"}
    assert "Year\n1791\n" in await session.call("query_data", table=harvest["name"], **after)
    pears = [{"column": "Fruit", "op": "=", "value": "pear"}]
    assert "sum of Crates\n20\n" in await session.call("query_data", **plan, where=pears)
    quoted = ["Fruit = x'; DROP TABLE books; --"]
    assert "0 rows" in await session.call("query_data", **plan, where=quoted)


async def mistakes_are_named(session):
    for tool, arguments, told in [
        ("search_knowledge", {"query": " "}, "empty"),
        ("search_knowledge", {"query": "x", "top": 0}, "top"),
        ("search_knowledge", {"query": "x", "mode": "vector"}, "No embedding model"),
        ("read_context", {"book": "Emma", "start": 0, "end": 1}, 'no book "Emma"'),
        ("read_context", {"book": 1, "start": 9, "end": 1}, "before start"),
        ("read_context", {"book": 1, "start": 9000, "end": 9001}, "past the end"),
        ("outline", {"book": 1, "chapter": "Whales"}, "The book has 4 chapters"),
        ("query_data", {"table": "library", "column": "price"}, "The columns are"),
        ("query_data", {"table": "library", "filter": "x"}, "no argument filter"),
    ]:
        assert told in await session.mistake(tool, **arguments)


async def a_reading_limit_holds(session):
    for tool, arguments in [
        ("search_knowledge", {"query": "Harrow lens"}),
        ("find_text", {"text": "Harrow"}),
        ("read_context", {"start": 0, "end": 9}),
        ("outline", {}),
        ("read_section", {}),
        ("read_summary", {}),
    ]:
        result = repr(await session.call(tool, book=1, up_to=95, **arguments))
        assert "The Light" in result and "Builder" not in result and "mason" not in result, tool
    assert "exactly one book" in await session.mistake("find_text", text="Harrow", up_to=95)


async def changes_are_seen(session, library, folder):
    Notes(library).add("灯塔.md", 0, 9, "像一座燈塔")
    Notes(library).add("keeper.md", 0, 9)
    found = await session.call("search_notes", query="一座灯塔")
    assert (found["count"], found["notes"][0]["text"]) == (1, "像一座燈塔")
    library.remove(1)
    added = add_text(library, folder / "guild.txt", "Every mason paid the guild a shilling.")
    assert [book["id"] for book in await session.call("list_books")] == [2, 3, 4, added.id]
    hits = await session.call("search_knowledge", query="mason")
    assert [hit["file"] for hit in hits] == ["guild.txt"]
    assert "no book" in await session.mistake("read_context", book=1, start=0, end=9)


def test_a_session(stocked, tmp_path):
    """One story, because starting the server is what takes the time."""
    add_text(stocked, tmp_path / "harvest.csv", HARVEST)
    find_people(stocked.db, stocked.find("灯塔.md"))  # They are kept, and nothing else is written.
    server = StdioServerParameters(
        command=sys.executable, args=CONFIGURED["args"], env=dict(os.environ)
    )

    async def converse():
        async with Client(server) as client:
            session, unchanged = Session(client), stocked.db.value("PRAGMA data_version")
            await tools_are_the_documented_ones(session)
            await hits_lead_to_their_context(session, stocked)
            await an_outline_leads_to_its_chapters(session)
            await words_are_counted_and_chapters_read(session, stocked)
            await tables_are_listed_and_queried(session)
            await mistakes_are_named(session)
            await a_reading_limit_holds(session)
            assert stocked.db.value("PRAGMA data_version") == unchanged
            await changes_are_seen(session, stocked, tmp_path)

    asyncio.run(converse())


def test_stdout_is_all_protocol_and_no_chat_model_is_loaded(stocked):
    code = """
import os
from desktop.app.models.engine import Engine
from desktop.cli.main import main

def noisy(*arguments, search=Engine.search, **options):
    os.write(1, b"a native library's chatter")
    print("a Python library's chatter")
    return search(*arguments, **options)

Engine.search = noisy
Engine._chat = property(lambda self: os._exit(9))
main()
"""
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    search = {"name": "search_knowledge", "arguments": {"query": "石匠"}}
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", code, "mcp"], stdin=pipe, stdout=pipe) as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())["result"] if "id" in message else None

        assert send(id=1, method="initialize", params=hello)["serverInfo"]["name"] == "shuwen"
        send(method="notifications/initialized")
        assert "陆青山" in send(id=2, method="tools/call", params=search)["content"][0]["text"]
        assert (server.communicate()[0], server.returncode) == (b"", 0)
