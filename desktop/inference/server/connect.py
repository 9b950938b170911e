"""Finds out what a server offers. None of this sends it any text of the user's."""

from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from desktop.errors import ShuwenError
from desktop.inference.chat import ChatModel
from desktop.inference.server.config import Server
from desktop.inference.server.link import Link, Refused, Strange
from desktop.inference.server.standard import StandardChat

_LISTED = 12
_CHANNELS = "<|channel"
"""A model whose template has these writes a format that only the server can read."""


def verified(server: Server, key: str) -> Server:
    """With its model named, if it has just one. Raises if the server or the model is not there."""
    link = Link(server, key)
    with link.understanding():
        names = [str(model["id"]) for model in link.json(f"{link.base}/models")["data"] or ()]
    if not names:
        raise ShuwenError("server_has_no_model", host=server.host)
    if not server.model and len(names) == 1:
        server = replace(server, model=names[0])
    if not {server.model, f"{server.model}:latest"}.intersection(names):
        listed = ", ".join(names[:_LISTED] + ["…"] * (len(names) > _LISTED))
        raise ShuwenError("server_model_needed", names=listed)
    _properties(Link(server, key))  # llama-server lists its models without a key.
    return server


def connect(server: Server, key: str, has_llama_cpp: bool = True) -> ChatModel:
    """llama-server's own API is used where llama.cpp can be loaded, which renders the prompts."""
    link = Link(server, key)
    properties = _properties(link)
    if properties is None:
        return StandardChat(link)
    template, context = properties["chat_template"], properties["n_ctx"]
    if has_llama_cpp and "messages" in template and _CHANNELS not in template:
        from desktop.inference.server.llama_server import LlamaServerChat

        with suppress(ShuwenError):  # The server has a template engine of its own.
            return LlamaServerChat(link, properties)
    return StandardChat(link, context)


def _properties(link: Link) -> dict[str, Any] | None:
    """None unless it is a llama-server."""
    try:
        found = link.json(f"{link.root}/props?{urlencode({'model': link.server.model})}")
        context = int(found["default_generation_settings"]["n_ctx"])
        return {**found, "n_ctx": context, "chat_template": str(found["chat_template"])}
    except Refused as error:
        if error.status == HTTPStatus.UNAUTHORIZED:
            raise
    except (Strange, LookupError, TypeError, ValueError):
        pass
    return None
