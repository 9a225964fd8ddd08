"""The one way that a tool's request leaves the machine."""

import re
import string
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import quote

from pydantic import BaseModel, ValidationError

from tools.runtime.context import Context
from tools.runtime.translations import Problem

if TYPE_CHECKING:
    import httpx

Shape = TypeVar("Shape", bound=BaseModel)

TIMEOUT_SECONDS = 8.0
MAX_WORDS_LENGTH = 120
# Besides syntax, a path or a long unbroken token, which may be a key.
CODE = re.compile(
    r"[\n{}\[\];`\\]|\w\([ -~]*\)|[\w)] ?[-+=!<>]?=|[=-]>|\w_\w|://|\w@\w|/\w+/|\w{30}",
    re.A,
)


def sendable(words: str, service: str) -> str:
    """The words, if they are a short name or topic. Code and long text never leave."""
    words = words.strip()
    if not words:
        raise Problem("web.nothing", service=service)
    if len(words) > MAX_WORDS_LENGTH or CODE.search(words):
        raise Problem("web.not_sent", service=service, limit=MAX_WORDS_LENGTH)
    return words


def fetch(
    context: Context, service: str, url: str, query: Mapping[str, str | float], shape: type[Shape]
) -> Shape:
    """GET a JSON reply of the given shape, or raise the `Problem` that says why not."""
    import httpx

    context.cancel.check()
    contact = context.services.contact
    agent = f"Granule/0.1 ({contact})" if contact else "Granule/0.1"
    headers = {"User-Agent": quote(agent, safe=string.punctuation + " ")}
    try:
        response = httpx.get(url, params=query, headers=headers, timeout=TIMEOUT_SECONDS)
    except httpx.TimeoutException as error:
        raise Problem("web.timeout", service=service) from error
    # httpx raises the last two for a proxy setting that it cannot use, such as SOCKS.
    except (httpx.HTTPError, httpx.InvalidURL, ImportError, ValueError) as error:
        raise Problem("web.unreachable", service=service, error=error) from error
    context.cancel.check()
    _check_status(response, service)
    try:
        return shape.model_validate_json(response.content)
    except ValidationError as error:
        raise Problem("web.unreadable", service=service) from error


def _check_status(response: "httpx.Response", service: str) -> None:
    if response.status_code == 429:
        wait = response.headers.get("Retry-After", "")
        raise Problem("web.rate_limited", service=service, seconds=wait if wait.isdigit() else 60)
    if not response.is_success:
        raise Problem("web.refused", service=service, status=response.status_code)
