"""How well a model makes tool calls. The calls are checked and never run."""

import time
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from assistant.models.calls import request_calls
from tools.runtime.context import Context
from tools.runtime.model import Call, Reply, Said
from tools.runtime.tool import Tool
from tools.runtime.translations import HAN


@dataclass(frozen=True)
class Score:
    """`replies` has one for each attempt."""

    text: str
    call: Call | None
    right_tool: bool
    right: bool
    replies: list[Reply]
    seconds: float


def score_calls(context: Context, tools: Mapping[str, Tool[Any]]) -> Iterator[Score]:
    trials = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for case in trials["case"]:
        text = case["text"]
        pasted = {label: paste for label, paste in trials["pasted"].items() if label in text}
        # In the order of their names, so that the right one is not always first.
        offered = [tools[name] for name in sorted([case["tool"], case["rival"]])]
        own = replace(context, locale="zh" if HAN.search(text) else "en", replies=[])
        started = time.monotonic()
        reply = request_calls(own, [Said("user", text)], offered, pasted, required=True)
        call = next(iter(reply.calls), None)
        given = call.arguments if call else {}
        right_tool = call is not None and call.name == case["tool"]
        right = right_tool and all(
            _plain(pasted.get(wanted, wanted)) in _plain(given.get(name, ""))
            for name, wanted in case["arguments"].items()
        )
        yield Score(text, call, right_tool, right, own.replies, time.monotonic() - started)


def _plain(value: object) -> str:
    return "".join(str(value).casefold().split())
