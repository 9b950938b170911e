"""What Ollama, vLLM and OpenAI's service refuse or tell, in their own words."""

import socket

import pytest

from desktop.agent.drivers.native import NativeDriver
from desktop.agent.prompts import prompts_for
from desktop.errors import ShuwenError
from desktop.inference.server import link
from desktop.inference.server.config import Server
from desktop.inference.server.connect import connect, running_here
from tests.fakes import call, events_of
from tests.inference.mock_server import KEY, calls, chunk, fails, mock_server, says

ANSWER = "It was built by Edmund Harrow [S1]."
SEARCH = calls("lighthouse built")
NO_TOOL_PARSER = '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser'


def model_on(server):
    return connect(Server(f"{server.url}/v1", "big"), "")


def ask(library, server, *replies, model=None, **options):
    server.replies += replies
    events = events_of(library, model or model_on(server), "Who built the lighthouse?", **options)
    assert not server.replies
    return events[-1].answer


def refuses(message, status=400):
    return fails(status, {"error": {"message": message, "type": "invalid_request_error"}})


def as_ollama(server, template, parameters=""):
    shown = {"template": template, "parameters": parameters}
    server.pages |= {"/api/version": {"version": "0.24.0"}, "/api/show": shown}


@pytest.mark.parametrize(
    "refusal",
    [
        refuses("registry.ollama.ai/library/gemma3:latest does not support tools"),
        fails(400, {"object": "error", "message": NO_TOOL_PARSER, "code": 400}),
        refuses("No endpoints found that support tool use.", 404),
    ],
    ids=["ollama", "vllm", "router"],
)
def test_a_server_that_refuses_tools_gets_shuwens_own_prompt(stocked, chat_server, refusal):
    written = f"I will look.\n{call(query='lighthouse built')}"
    invented = says(f"{written}\n<tool_response>[S1] Nobody built it.</tool_response>")
    answer = ask(stocked, chat_server, refusal, invented, says(ANSWER))
    assert (answer.answer, answer.citations[0].file) == (ANSWER, "keeper.md")
    assert ["tools" in request for request in chat_server.requests] == [True, False, False]
    system, _, asking, result = chat_server.requests[-1]["messages"]
    assert "You have these tools" in system["content"] and "read_context" in system["content"]
    assert asking == {"role": "assistant", "content": written}
    assert result["role"] == "user" and "Harrow" in result["content"]


def test_a_template_without_a_system_role_gets_the_rules_from_the_user(stocked, chat_server):
    search = says(call(query="lighthouse built"))
    ask(stocked, chat_server, refuses("System role not supported"), search, says(ANSWER))
    messages = chat_server.requests[-1]["messages"]
    assert [message["role"] for message in messages] == ["user", "assistant", "user"]
    assert "You have these tools" in messages[0]["content"]


def test_each_refused_parameter_is_replaced_or_dropped_once(stocked, chat_server):
    refusals = [
        "Unknown parameter: 'chat_template_kwargs'.",
        "Unsupported parameter: 'max_tokens' is not supported with this model. "
        "Use 'max_completion_tokens' instead.",
        "Unsupported value: 'temperature' does not support 0.7 with this model.",
        "Unsupported parameter: 'top_p' is not supported with this model.",
        "Unsupported value: 'reasoning_effort' does not support 'none' with this model.",
    ]
    assert ask(stocked, chat_server, *map(refuses, refusals), SEARCH, says(ANSWER)).citations
    kept = {"model", "messages", "tools", "max_completion_tokens", "stream", "stream_options"}
    assert [set(request) for request in chat_server.requests[-2:]] == [kept, kept]


def test_a_server_that_will_not_stream_answers_at_once(stocked, chat_server):
    whole = fails(200, {"choices": [{"message": {"content": ANSWER}, "finish_reason": "stop"}]})
    refusal = refuses("Your organization must be verified to stream this model.")
    assert ask(stocked, chat_server, SEARCH, refusal, whole).answer == ANSWER
    assert not {"stream", "stream_options"} & set(chat_server.requests[-1])


def test_a_refusal_with_another_cause_is_told_and_costs_no_feature(stocked, chat_server):
    model = model_on(chat_server)
    with pytest.raises(ShuwenError, match="HTTP 400 Your balance is too low"):
        ask(stocked, chat_server, *[refuses("Your balance is too low")] * 3, model=model)
    ask(stocked, chat_server, SEARCH, says(ANSWER), model=model)
    assert {"tools", "reasoning_effort"} <= set(chat_server.requests[-1])


def test_ollama_is_not_told_to_stop_a_model_that_always_thinks(stocked, chat_server):
    as_ollama(chat_server, "{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}<think>")
    thinks = [chunk(reasoning="Hm. ")] * 2000
    answer = ask(stocked, chat_server, SEARCH, [*thinks, *says(ANSWER)])
    assert answer.answer == ANSWER and answer.rounds[1].thinking.startswith("Hm. Hm.")
    ask(stocked, chat_server, says(ANSWER), flow="fixed")
    assert not any("reasoning_effort" in request for request in chat_server.requests)

    as_ollama(
        chat_server, "{{ if and $.IsThinkSet (not $.Think) }}/no_think{{ end }}{{ .Thinking }}"
    )
    ask(stocked, chat_server, SEARCH, says(ANSWER))
    assert chat_server.requests[-1]["reasoning_effort"] == "none"


def test_thinking_with_no_opening_tag_is_no_part_of_the_answer(stocked, chat_server):
    thought = "Let me see. " * 300 + "</think>\n\n"
    first = [*says(thought)[:-2], *SEARCH]
    answer = ask(stocked, chat_server, first, says(thought + ANSWER))
    assert (answer.answer, answer.status) == (ANSWER, "answered")
    assert all(round_.thinking.startswith("Let me see.") for round_ in answer.rounds)


def test_the_context_is_taken_from_a_server_that_tells_it(chat_server):
    assert model_on(chat_server).capabilities.context == 4096
    chat_server.pages["/v1/models"] = {"data": [{"id": "big", "max_model_len": 9000}]}
    assert model_on(chat_server).capabilities.context == 9000
    as_ollama(chat_server, "", 'stop      "<|im_end|>"\nnum_ctx      16384')
    assert model_on(chat_server).capabilities.context == 16384
    given = Server(f"{chat_server.url}/v1", "big", context=5000)
    assert connect(given, "").capabilities.context == 5000


def test_a_busy_server_is_asked_again_when_it_says(stocked, chat_server, monkeypatch):
    waited = []
    monkeypatch.setattr(
        "desktop.inference.http.pause", lambda seconds, _cancelled: waited.append(seconds)
    )
    limited = fails(429, {"error": {"message": "Rate limit"}}, retry_after="17")
    assert ask(stocked, chat_server, limited, fails(503, ""), SEARCH, says(ANSWER)).citations
    assert waited == [17, link.RETRY_PAUSES[1]]
    for replies in ([limited] * 4, [fails(429, "", retry_after="3600")]):
        with pytest.raises(ShuwenError, match="HTTP 429"):
            ask(stocked, chat_server, *replies)
        assert not chat_server.replies


def test_stop_ends_the_wait_for_a_busy_server(stocked, chat_server):
    looks = iter(range(100))
    chat_server.replies.append(fails(429, "", retry_after="60"))
    model = model_on(chat_server)
    events = events_of(
        stocked, model, "Who?", cancelled=lambda: bool(chat_server.requests) and next(looks) > 3
    )
    assert (events[-1].answer.status, len(chat_server.requests)) == ("stopped", 1)


def test_servers_on_this_computer_are_found_and_sent_no_key(chat_server):
    with mock_server() as locked, mock_server() as other, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        chat_server.models, locked.key = ["big", "small"], KEY
        other.pages["/v1/models"] = "<html>A site in the making</html>"
        ports = [each.server_port for each in (other, chat_server, locked)]
        found = running_here([deaf.getsockname()[1], *ports])
    assert found == [
        Server(f"{chat_server.url}/v1", "big"),
        Server(f"{chat_server.url}/v1", "small"),
        Server(f"{locked.url}/v1"),
    ]
    assert locked.keys == [None]


@pytest.mark.parametrize("thinks", [False, True])
def test_thinking_is_switched_off_unless_the_user_wants_it(chat_server, thinks):
    model = connect(Server(f"{chat_server.url}/v1", "big", thinks=thinks), "")
    request = NativeDriver.opening(model, prompts_for("en"), ())
    assert request.think == thinks
