"""What a chat remembers between turns."""

from typing import Any

from pydantic import BaseModel, Field

from tools.runtime.model import Said
from tools.runtime.request import Focus
from tools.runtime.result import Choice
from tools.runtime.translations import Locale

# The model rereads its history for each answer, so only a little of it is kept. Bytes follow the
# cost in tokens more closely than characters do, of which a Chinese one costs several times more.
MESSAGE_BYTES = 700
HISTORY_BYTES = 2400
FRAME_BYTES = 20


class OpenRequest(BaseModel):
    """A call that waits for an argument, and the words that asked for it."""

    tool: str
    arguments: dict[str, Any]
    prose: str


class Conversation(BaseModel):
    """`asks_for` is the outside service that picking one of `choices` would allow."""

    focus: Focus = Field(default_factory=Focus)
    history: list[Said] = []
    locale: Locale | None = None
    open_request: OpenRequest | None = None
    choices: list[Choice] = []
    asks_for: str = ""
    allowed: set[str] = set()

    def record(self, text: str, answer: str) -> None:
        self.history += [Said("user", _clip(text)), Said("assistant", _clip(answer))]
        if self._size() > HISTORY_BYTES:
            # Dropping half at once keeps the prompt's start unchanged, and cached, for longer.
            while len(self.history) > 2 and self._size() > HISTORY_BYTES // 2:
                del self.history[:2]

    def _size(self) -> int:
        return sum(FRAME_BYTES + len(said.content.encode()) for said in self.history)


def _clip(text: str) -> str:
    start = text.encode(errors="replace")[:MESSAGE_BYTES].decode(errors="ignore")
    return text if start == text else f"{start}…"
