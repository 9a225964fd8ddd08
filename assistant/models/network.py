"""Connecting to servers, on this machine or elsewhere."""

import ipaddress
import ssl
from collections.abc import AsyncIterator
from typing import Any

import httpx

from tools.runtime.certificates import trusted

CONNECT_SECONDS = 10.0


def is_loopback(url: str) -> bool:
    host = httpx.URL(url).host
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    # OLLAMA_HOST=0.0.0.0 is how a server is opened to others; its own clients still reach it there.
    return address.is_loopback or address.is_unspecified


def public_address(url: str) -> str:
    """`url` without the credentials that it may hold, fit to show."""
    return str(httpx.URL(url).copy_with(userinfo=b"", query=None)).rstrip("/")


def client_options(url: str) -> dict[str, Any]:
    """How to connect to a model server. Its silences are timed by `ServedModel`."""
    options: dict[str, Any] = {
        "timeout": httpx.Timeout(None, connect=CONNECT_SECONDS),
        "trust_env": not is_loopback(url),
        # A connection kept from before a server's restart would fail the next request.
        "limits": httpx.Limits(max_keepalive_connections=0),
    }
    if is_loopback(url) and url.startswith("http:"):
        # Loading the certificates takes longer than the request, and nothing here needs them.
        options["verify"] = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    else:
        options["verify"] = trusted()
    return options


async def _split_at_newlines_only(response: httpx.Response) -> None:
    """httpx also ends a line at U+0085 and U+2028, which may stand inside a JSON string."""

    async def lines() -> AsyncIterator[str]:
        rest = ""
        async for text in response.aiter_text():
            *whole, rest = (rest + text).split("\n")
            for line in whole:
                yield line
        if rest:
            yield rest

    response.aiter_lines = lines  # type: ignore[method-assign]


JSON_LINES = {"response": [_split_at_newlines_only]}
