"""Making a prompt fit the context, and keeping what was pasted into it plain text."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace

from tools.runtime.model import Prompt, Said

# Few backends lend their tokenizer. Each match is about one token, erring towards too many.
TOKEN = re.compile(
    rb" ?[A-Z]?[a-z]{1,5}| ?[A-Z]{1,2}|\n? {2,16}| ?[!-/:-@\[-`{-~]|[\xe3-\xef].|.", re.S
)
MESSAGE_TOKENS = 8
TEMPLATE_TOKENS = 48
TOOL_TEMPLATE_TOKENS = 128
GAP = "\n[...]\n"

JOINER = "\u2060"
SPECIAL = re.compile(
    r"<(?=[|｜][^<>\s]{1,60}>|/?(?:s|bos|eos|think|tools|tool_call|tool_response|documents"
    r"|start_of_turn|end_of_turn)>)|\[(?=/?(?:INST|TOOL_CALLS|SYSTEM_PROMPT)\])"
)


def count_tokens(text: str) -> int:
    return len(TOKEN.findall(text.encode(errors="replace")))


def prompt_tokens(prompt: Prompt) -> int:
    tools = TOOL_TEMPLATE_TOKENS + count_tokens(json.dumps(prompt.tools)) if prompt.tools else 0
    beside = count_tokens(prompt.prefill + (prompt.suffix or ""))
    return TEMPLATE_TOKENS + tools + beside + sum(map(_size, prompt.messages))


def as_text(prompt: Prompt) -> Prompt:
    """Templates escape nothing, so an invisible `JOINER` splits would-be control tokens."""
    messages = [replace(said, content=_split(said.content)) for said in prompt.messages]
    return replace(prompt, messages=messages, prefill=_split(prompt.prefill))


def with_gap(prompt: Prompt) -> Prompt:
    """Granite fills in the middle when a user's turn holds its three markers."""
    if prompt.suffix is None:
        return prompt
    *earlier, last = prompt.messages
    marked = f"<|fim_prefix|>{last.content}<|fim_suffix|>{_split(prompt.suffix)}<|fim_middle|>"
    return replace(prompt, messages=[*earlier, replace(last, content=marked)], suffix=None)


def fit(prompt: Prompt, context_tokens: int) -> Prompt:
    """Leave room for the reply: drop the oldest exchanges, then the middle of the longest texts.

    The instructions, the last question and the tool results after it are never dropped.
    """
    reply_tokens = min(prompt.max_tokens, context_tokens // 2)
    prefill = _shorten(prompt.prefill, context_tokens // 4)
    frame = replace(prompt, messages=(), prefill=prefill, max_tokens=reply_tokens)
    room = context_tokens - reply_tokens - prompt_tokens(frame)
    sizes = [_size(said) for said in prompt.messages]
    questions = [at for at, said in enumerate(prompt.messages) if said.role == "user"]
    excess, start = sum(sizes) - room, 0
    overflows = excess > 0
    for at, said in enumerate(prompt.messages):
        if not questions or (said.role == "user" and (excess <= 0 or at == questions[-1])):
            break
        if said.role != "system" and overflows:
            excess, start = excess - sizes[at], at + 1
    kept = [s for at, s in enumerate(prompt.messages) if at >= start or s.role == "system"]
    if excess > 0:
        share = _fair_share([count_tokens(said.content) for said in kept], excess)
        kept = [replace(said, content=_shorten(said.content, share)) for said in kept]
    return replace(frame, messages=kept)


def _split(text: str) -> str:
    # A lone surrogate, which a paste can hold, cannot be sent as UTF-8.
    return SPECIAL.sub(rf"\g<0>{JOINER}", text.encode(errors="replace").decode())


def _size(said: Said) -> int:
    return MESSAGE_TOKENS + count_tokens(said.content + "".join(map(str, said.calls)))


def _fair_share(sizes: list[int], excess: int) -> int:
    """The greatest size that, as a cap on all of `sizes`, takes `excess` off their sum."""
    room = sum(sizes) - excess
    for left, size in zip(range(len(sizes), 0, -1), sorted(sizes), strict=True):
        if size * left > room:
            return room // left
        room -= size
    return max(sizes, default=0)


def _shorten(text: str, tokens: int) -> str:
    """Keep both ends: a request is made at one or the other, and so is an error."""
    if count_tokens(text) <= tokens:
        return text
    pieces = TOKEN.findall(text.encode(errors="replace"))
    half = max(0, tokens - count_tokens(GAP) - 2) // 2
    return _join(pieces[:half]) + GAP + _join(pieces[len(pieces) - half :])


def _join(pieces: Iterable[bytes]) -> str:
    # The cut may fall inside a character.
    return b"".join(pieces).decode(errors="ignore")
