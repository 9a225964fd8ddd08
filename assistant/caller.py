"""Makes one turn's tool calls, the program's and the model's, and asks the user's leave."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from assistant.conversation import Conversation
from assistant.upgrade import offer_larger_model
from tools.runtime.context import Context
from tools.runtime.events import Chooser, Prose, Question
from tools.runtime.model import Call, Said
from tools.runtime.request import Request
from tools.runtime.result import Choice, Offer, Result, Value
from tools.runtime.tool import Tool
from tools.runtime.translations import Problem
from tools.runtime.views import Text

MAX_CALLS = 6
RESULT_CHARACTERS = 600


@dataclass
class Caller:
    """Once `halted`, by a question, a failure or the limit, the turn makes no more calls."""

    tools: Mapping[str, Tool[object]]
    conversation: Conversation
    context: Context
    calls: list[Call] = field(default_factory=list)
    halted: bool = False
    failed: bool = False

    def ask(self, offer: Offer, *, halt: bool = True) -> None:
        self.halted |= halt
        self.conversation.choices = list(offer.choices)
        self.context.emit(Question(offer.text, tuple(choice.label for choice in offer.choices)))

    def call(self, call: Call, chosen_by: Chooser) -> dict[str, Any]:
        """Returns the result's data, for a model to read."""
        tool, context, focus = self.tools[call.name], self.context, self.conversation.focus
        call = self._as_guess(call) if chosen_by == "model" else call
        if context.services.web == "ask" and tool.service not in {"", *self.conversation.allowed}:
            self._ask_leave(tool, call)
            return {}
        self.calls.append(call)
        self.halted = len(self.calls) == MAX_CALLS
        replies = len(context.replies)
        try:
            value = context.call(tool, chosen_by, **call.arguments)
        except Problem as problem:
            context.show(Text(problem.phrase.render(context.locale), "warning"))
            offer_larger_model(context, tool.name, problem)
            self.failed = True
            # Later clauses would work on this one's code; unrelated ones may go on.
            self.halted |= bool(tool.pasted)
            return {"error": str(problem)}
        finally:
            focus.tool, focus.arguments = call.name, call.arguments
        result = value if isinstance(value, Result) else Value(value)
        if offer := result.offer(context):
            self.ask(offer, halt=False)
        elif len(context.replies) > replies:
            offer_larger_model(context, tool.name, result)
        return result.data("en")

    def let_model_call(
        self, request: Request, tools: Sequence[Tool[object]], *, required: bool
    ) -> bool:
        """Make the model's calls, handing it each result. False if nothing came of it.

        Unless a call is `required`, the model may answer in its own words instead.
        """
        from assistant.models.calls import request_calls

        blocks = request.blocks or ([request.block] if request.block else [])
        pasted = {f"code_{number}": block.code for number, block in enumerate(blocks, 1)}
        pasted |= {"error_1": request.error} if request.error else {}
        recalled = self.conversation.history if request.follows_up or not required else []
        messages = [*recalled, Said("user", request.prose if required else request.text)]
        called = False
        while not self.halted:
            must = required and not called
            reply = request_calls(self.context, messages, tools, pasted, required=must)
            calls = [call for call in reply.calls if self._as_guess(call) not in self.calls]
            calls = [call for call in calls if not required or self._is_grounded(call, messages)]
            if not calls:
                if reply.text and not required:
                    self.context.emit(Prose(reply.text))
                    return True
                break
            called = True
            messages.append(Said("assistant", "", tuple(calls)))
            for call in calls:
                if not self.halted:
                    data = json.dumps(self.call(call, "model"), ensure_ascii=False)
                    messages.append(Said("tool", data[:RESULT_CHARACTERS], tool_name=call.name))
            # A model that was never taught tools has nothing to add to the one call it was led to.
            if required and not self.context.model.info.supports_tools:
                break
        return called

    def _as_guess(self, call: Call) -> Call:
        return Call(call.name, {**call.arguments, **(self.tools[call.name].if_guessed or {})})

    def _is_grounded(self, call: Call, messages: Sequence[Said]) -> bool:
        """Asked for an argument that nobody gave, a small model invents one."""
        said = " ".join(m.content for m in messages if m.role != "assistant").casefold()
        tool = self.tools[call.name]
        needed = [call.arguments[name] for name in tool.missing({}) if name not in tool.pasted]
        words = re.findall(r"\w+", " ".join(map(str, needed)).casefold())
        # Only the user's own words go to an outside service; a local tool may get a paraphrase.
        enough = all if tool.service else any
        return not words or enough(word in said for word in words)

    def _ask_leave(self, tool: Tool[object], call: Call) -> None:
        say = self.context.say
        sent = tool.missing({}) or call.arguments
        query = ", ".join(str(call.arguments.get(name)) for name in sent)
        choices = [Choice(say("chat.allow"), call), Choice(say("chat.deny"))]
        self.conversation.asks_for = tool.service
        self.ask(Offer(say("chat.permission", service=tool.service, query=query), choices))
