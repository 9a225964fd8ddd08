"""What every backend shares: a prompt is fitted, sent, and its streamed reply collected."""

import time
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Literal

from assistant.models.failures import Overflow, explained
from assistant.models.fitting import JOINER, as_text, fit, prompt_tokens
from assistant.models.streaming import relay
from tools.runtime.cancel import Cancel
from tools.runtime.model import Call, Listener, ModelInfo, Prompt, Reply
from tools.runtime.translations import Phrase, Problem

PATIENCE = 60.0
SLOWEST_READING = 25  # tokens a second
SLOWEST_WRITING = 5
STUCK_AFTER = 20  # equal pieces in a row


@dataclass(frozen=True)
class Piece:
    """Part of a streamed reply. A stream is whole only if one of its pieces has an `end`."""

    text: str = ""
    calls: tuple[Call, ...] = ()
    end: Literal["stop", "length"] | None = None
    sent: str = ""
    prompt_tokens: int = 0
    reply_tokens: int = 0


class ServedModel(ABC):
    """`server` names the server in messages, and `revive` says how to get it back."""

    def __init__(self, info: ModelInfo, server: Phrase, revive: Phrase) -> None:
        self.info = info
        self._names = {"server": server, "revive": revive, "model": info.name}
        self._last_heard = 0.0

    @abstractmethod
    def stream(self, prompt: Prompt) -> AsyncGenerator[Piece, None]: ...

    def close(self) -> None:  # noqa: B027
        """No connection outlives its request, so only a backend with a process has work here."""

    def complete(self, prompt: Prompt, cancel: Cancel, listen: Listener | None = None) -> Reply:
        if not self.info.supports_prefill or prompt.tools:
            prompt = replace(prompt, prefill="")
        try:
            return self._complete(prompt, self.info.context_tokens, cancel, listen)
        except Overflow:
            # Tokens are estimated, and a server may not have told the size of its context.
            return self._complete(prompt, self.info.context_tokens // 2, cancel, listen)

    def pieces(self, prompt: Prompt, cancel: Cancel) -> Generator[Piece, None, None]:
        patience = PATIENCE + prompt_tokens(prompt) / SLOWEST_READING
        if prompt.tools:
            # A server holds a call back until all of it is written.
            patience += prompt.max_tokens / SLOWEST_WRITING
        asked = time.monotonic()

        def is_overdue() -> bool:
            # A server that is answering someone else has queued this request, not hung.
            return time.monotonic() > max(asked, self._last_heard) + patience

        with closing(relay(self.stream(prompt), cancel, is_overdue)) as pieces:
            for piece in pieces:
                if not piece.sent:
                    self._last_heard = time.monotonic()
                yield piece

    def _complete(
        self, prompt: Prompt, context_tokens: int, cancel: Cancel, listen: Listener | None
    ) -> Reply:
        plain = as_text(prompt)
        fitted = fit(plain, context_tokens)
        heard: list[Piece] = []
        start = prompt.prefill
        try:
            with explained(**self._names), closing(self.pieces(fitted, cancel)) as pieces:
                for piece in pieces:
                    heard.append(replace(piece, text=piece.text.replace(JOINER, "")))
                    # The prefill waits for the server's first word, so a retry never repeats it.
                    if listen and (piece.text or piece.end):
                        deltas, start = filter(None, (start, heard[-1].text)), ""
                        if any(map(listen, deltas)):
                            heard.append(Piece(end="stop"))
                            break
            if not any(piece.end for piece in heard):
                raise Problem("models.broke_off", **self._names)
        except Problem as problem:
            texts = [piece.text.strip() for piece in heard if piece.text]
            # Ollama abandons a model that repeats itself, though the server is well.
            stuck = len(texts) >= STUCK_AFTER and len(set(texts[-STUCK_AFTER:])) == 1
            if not (stuck or (texts and isinstance(problem, Overflow))):
                raise
            heard.append(Piece(end="length"))
        return Reply(
            text=prompt.prefill + "".join(piece.text for piece in heard),
            calls=tuple(call for piece in heard for call in piece.calls),
            cut_off=any(piece.end == "length" for piece in heard),
            trimmed=(fitted.messages, fitted.prefill) != (plain.messages, plain.prefill),
            sent="".join(piece.sent for piece in heard),
            prompt_tokens=max(piece.prompt_tokens for piece in heard) or prompt_tokens(fitted),
            reply_tokens=max(piece.reply_tokens for piece in heard)
            or sum(bool(piece.text) for piece in heard),
        )


def noting(earlier: Phrase | None, later: Phrase) -> Phrase:
    return Phrase("models.both", first=earlier, second=later) if earlier else later
