"""What happens during a turn. The page, the terminal and the stored history all read these."""

from dataclasses import dataclass
from typing import Any, Literal

from tools.runtime.views import Part

Chooser = Literal["user", "parser", "encoder", "model", "tool"]


@dataclass(frozen=True)
class ToolCall:
    id: str
    parent: str | None
    name: str
    arguments: dict[str, Any]
    chosen_by: Chooser
    type: Literal["tool_call"] = "tool_call"


@dataclass(frozen=True)
class ToolResult:
    id: str
    ok: bool
    data: dict[str, Any]
    seconds: float
    type: Literal["tool_result"] = "tool_result"


@dataclass(frozen=True)
class Stage:
    """The step `id` entered `state`; `label` says so in the user's language."""

    id: str | None
    state: str
    label: str
    type: Literal["stage"] = "stage"


@dataclass(frozen=True)
class Shown:
    """A finished part of the answer."""

    part: Part
    type: Literal["shown"] = "shown"


@dataclass(frozen=True)
class Prose:
    """The next piece of the model's own Markdown."""

    delta: str
    type: Literal["text"] = "text"


@dataclass(frozen=True)
class Question:
    """The next message answers it. Sending a choice's text picks that choice."""

    text: str
    choices: tuple[str, ...] = ()
    type: Literal["question"] = "question"


@dataclass(frozen=True)
class Exchange:
    """One request to the model, in debug mode."""

    parent: str | None
    prompt: str
    reply: str
    prompt_tokens: int
    reply_tokens: int
    seconds: float
    type: Literal["exchange"] = "exchange"


@dataclass(frozen=True)
class Done:
    """Ends every turn. `answer` is all that was shown, as Markdown."""

    answer: str
    model: str | None
    outcome: Literal["answered", "failed", "stopped"] = "answered"
    prompt_tokens: int = 0
    reply_tokens: int = 0
    type: Literal["done"] = "done"


Event = ToolCall | ToolResult | Stage | Shown | Prose | Question | Exchange | Done
