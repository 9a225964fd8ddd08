"""Answers one message: settles open questions, finds the arguments and calls the tools."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from assistant.conversation import Conversation, OpenRequest
from assistant.intent import ANALYZE, SURE_WITHOUT_JOINT, Intent, Interpreter, request_from
from assistant.message import Message
from assistant.routing.examples import Remark
from tools.runtime.context import Context
from tools.runtime.events import Chooser, Prose, Question
from tools.runtime.loading import Loader
from tools.runtime.model import Call, Prompt, Said
from tools.runtime.request import Request
from tools.runtime.result import Choice, Offer, Result, Value
from tools.runtime.tool import Tool
from tools.runtime.translations import Locale, Phrase, Problem, phrases_of
from tools.runtime.views import Table, Text

if TYPE_CHECKING:
    from assistant.routing.router import Router

MAX_CALLS = 6
RESULT_CHARACTERS = 600
SMALL_TALK_TOKENS = 80


def tool_label(tool: Tool[object], locale: Locale) -> str:
    built_in = tool.name in phrases_of("tools")
    return Phrase(f"tools.{tool.name}").render(locale) if built_in else tool.name


@dataclass
class Dialogue:
    tools: Mapping[str, Tool[object]]
    router: "Loader[Router]"
    conversation: Conversation
    context: Context
    model_routes: bool = False
    calls: list[Call] = field(default_factory=list)
    halted: bool = False
    failed: bool = False

    def respond(self, message: Message, label: str = "") -> None:
        """`label` is the tool or `Remark` that the user picked, if they did."""
        before = self.conversation.model_copy()
        self.conversation.open_request, self.conversation.choices = None, []
        self.conversation.asks_for = ""
        request = request_from(message, self.conversation)
        if not label and (choice := self._picked(message, before.choices)):
            self._follow(choice, before.asks_for)
            return
        if self.model_routes and not label:
            self._note(request)
            self._let_model_call(request, list(self.tools.values()), required=False)
            return
        intents = [self._forced(label, message)] if label else self._intents(message, before)
        # Readers see the focus as it was, to tell "this error, that code" from a fresh start.
        for intent in intents:
            if not self.halted:
                self._carry_out(intent, before.open_request)

    @property
    def _interpreter(self) -> Interpreter:
        self.context.services.encoder.get(self.context.cancel)  # Says so if it is downloading.
        return Interpreter(self.router.get(self.context.cancel), self.tools, self.conversation)

    def _picked(self, message: Message, choices: Sequence[Choice]) -> Choice | None:
        typed = message.text.strip().casefold()
        if exact := next((c for c in choices if c.label.casefold() == typed), None):
            return exact
        # "Yes" is taken only where there is just one thing to say yes to.
        actions = [choice for choice in choices if choice.call]
        if len(actions) == 1 < len(choices) and message.prose == message.text.strip():
            label = self._interpreter.intents(message)[0].label
            return {Remark.YES.value: actions[0], Remark.NO.value: Choice("")}.get(label)
        return None

    def _follow(self, choice: Choice, service: str) -> None:
        if choice.call:
            self.conversation.allowed |= {service} - {""}
            self._call(choice.call, "user")
        else:
            self.context.show(Text(self.context.say("chat.dropped")))

    def _forced(self, label: str, message: Message) -> Intent:
        request = request_from(message, self.conversation)
        tool = self.tools.get(label)
        if tool and self.router.value and message.prose:
            request = replace(request, spans=self.router.value.guess([message.prose])[0].spans)
        return Intent(label, request, "user")

    def _intents(self, message: Message, before: Conversation) -> list[Intent]:
        request, focus, waiting = (
            request_from(message, self.conversation),
            before.focus,
            before.open_request,
        )
        if message.error and not (message.inline and self.router.value):
            return [Intent(ANALYZE, request, "parser")]
        expected = waiting.tool if waiting else ""
        if focus.tool == ANALYZE and message.blocks and not focus.arguments.get("code_snippet"):
            expected = expected or ANALYZE
        if not message.prose:
            return [Intent(expected, request, "parser")]
        if not self.router.value and self._is_arithmetic(message):
            return [Intent("calculate", request, "parser")]
        try:
            intents = self._interpreter.intents(message)
        except Problem:
            if self.context.services.model.status.state != "ready":
                raise
            return [Intent(Remark.QUESTION, request)]
        first = intents[0]
        if expected in self.tools and len(intents) == 1 and self._supplies(first, expected):
            return [replace(first, label=expected, rival="", toss_up=False)]
        return intents

    def _is_arithmetic(self, message: Message) -> bool:
        from tools.calculator import is_arithmetic

        return is_arithmetic(message.text)

    def _supplies(self, intent: Intent, expected: str) -> bool:
        """Whether the message is what was asked for, rather than a change of mind."""
        if intent.label == Remark.NO and not intent.request.blocks:
            return False
        if self.tools[expected].pasted and intent.request.blocks:
            return intent.label not in self.tools or intent.score < 0.5
        if intent.label == Remark.SMALL_TALK or intent.label == Remark.YES:
            return intent.score < SURE_WITHOUT_JOINT and not self.tools[expected].pasted
        wants_words = expected == "generate_code" or not self.tools[expected].pasted
        return wants_words and intent.score < SURE_WITHOUT_JOINT

    def _carry_out(self, intent: Intent, waiting: OpenRequest | None) -> None:
        request = intent.request
        tool = self.tools.get(intent.label)
        if tool is None:
            self._note(request)
            self._reply(intent, waiting)
            return
        arguments = self._read(tool, request)
        if waiting and waiting.tool == tool.name:
            arguments = waiting.arguments | arguments
            if waiting.missing in tool.missing(arguments):
                pasted = waiting.missing in tool.pasted
                arguments[waiting.missing] = "" if pasted else request.text.strip()
        if intent.chosen_by == "user" and request.prose:
            # After a command, whatever follows is its argument: `/run 1+1`, `/weather Oslo`.
            for name in tool.missing(arguments)[:1]:
                if name in tool.pasted or (tool.read is None and len(tool.missing({})) == 1):
                    arguments[name] = request.text
        options = self._options([tool, self.tools[intent.rival]], request) if intent.toss_up else []
        self._note(request)
        missing = tool.missing(arguments)
        if len(options) > 1:
            self._ask(Offer(self.context.say("chat.which"), options))
        elif not missing and (tool.read or not self._has_own_arguments(tool)):
            self._call(Call(tool.name, arguments), intent.chosen_by)
        else:
            self._complete(intent, tool, arguments)

    def _has_own_arguments(self, tool: Tool[object]) -> bool:
        """Without a reader, an optional argument may be in words that only the model can find."""
        return len(tool.parameters.model_fields) > len(tool.missing({}))

    def _read(self, tool: Tool[object], request: Request) -> dict[str, Any]:
        if tool.read:
            return tool.read(request)
        found = {name: request.span(name) for name in tool.parameters.model_fields}
        found |= {name: request.block.code for name in tool.pasted if request.block}
        try:
            return tool.validate(found)
        except Problem:
            return {name: found[name] for name in tool.pasted}

    def _complete(self, intent: Intent, tool: Tool[object], arguments: dict[str, Any]) -> None:
        """Let the model fill in what the reader could not, or else ask the user."""
        missing = tool.missing(arguments)
        if intent.request.prose and not set(missing) & set(tool.pasted):
            offered = [tool, *([self.tools[intent.rival]] if intent.rival else [])]
            try:
                if self._let_model_call(intent.request, offered, required=True):
                    return
            except Problem:
                if self.calls:
                    raise
        if not missing:
            self._call(Call(tool.name, arguments), intent.chosen_by)
            return
        name = missing[0]
        self.conversation.open_request = OpenRequest(
            tool=tool.name, arguments=arguments, missing=name
        )
        key = f"needs_{name}" if f"needs_{name}" in phrases_of("chat") else "needs"
        self._ask(Offer(self.context.say(f"chat.{key}", name=name, tool=tool.name), ()))

    def _let_model_call(
        self, request: Request, tools: Sequence[Tool[object]], required: bool
    ) -> bool:
        """Make the model's calls, handing each result back to it. False if it made none."""
        from assistant.models.calls import request_calls

        blocks = request.blocks or ([request.block] if request.block else [])
        pasted = {f"code_{number}": block.code for number, block in enumerate(blocks, 1)}
        pasted |= {"error_1": request.error} if request.error else {}
        recalled = self.conversation.history if request.follows_up or not required else []
        messages = [*recalled, Said("user", request.prose if required else request.text)]
        already = len(self.calls)
        while not self.halted:
            first = len(self.calls) == already
            reply = request_calls(
                self.context, messages, tools, pasted, required=required and first
            )
            calls = [c for c in reply.calls if c not in self.calls and self._grounded(c, messages)]
            if not calls:
                if not required and reply.text:
                    self.context.emit(Prose(reply.text))
                elif not required and first:
                    self._reply(Intent(Remark.QUESTION, request), None)
                break
            messages.append(Said("assistant", "", tuple(calls)))
            for call in calls:
                if not self.halted:
                    outcome = json.dumps(self._call(call, "model"), ensure_ascii=False)
                    messages.append(Said("tool", outcome[:RESULT_CHARACTERS], tool_name=call.name))
            if required and not self.context.model.info.supports_tools:
                break
        return self.halted or len(self.calls) > already

    def _grounded(self, call: Call, messages: Sequence[Said]) -> bool:
        """A model may not invent what is sent to an outside service, or what a sum is made of."""
        if self.model_routes:
            return True
        said = " ".join(m.content for m in messages if m.role != "assistant").casefold()
        values = [str(value).casefold() for value in call.arguments.values()]
        if self.tools[call.name].service:
            return all(word in said for value in values for word in re.findall(r"\w+", value))
        return True

    def _call(self, call: Call, chosen_by: Chooser) -> dict[str, Any]:
        tool, focus = self.tools[call.name], self.conversation.focus
        asks = tool.service and self.context.services.web == "ask"
        if asks and tool.service not in self.conversation.allowed:
            query = ", ".join(str(value) for value in call.arguments.values() if value)
            text = self.context.say("chat.permission", service=tool.service, query=query)
            yes, no = self.context.say("chat.allow"), self.context.say("chat.deny")
            self.conversation.asks_for = tool.service
            self._ask(Offer(text, [Choice(yes, call), Choice(no)]))
            return {}
        self.calls.append(call)
        self.halted = len(self.calls) == MAX_CALLS
        try:
            value = self.context.call(tool, chosen_by, **call.arguments)
        except Problem as problem:
            # A request that cannot be met does not hold up unrelated ones in the same message.
            self.context.show(Text(problem.phrase.render(self.context.locale), "warning"))
            self.failed = True
            self.halted |= bool(tool.pasted)
            return {"error": str(problem)}
        finally:
            focus.tool, focus.arguments = call.name, call.arguments
        result = value if isinstance(value, Result) else Value(value)
        if offer := result.offer(self.context):
            self._ask(offer, halts=False)
        return result.data("en")

    def _ask(self, offer: Offer, halts: bool = True) -> None:
        self.halted |= halts
        self.conversation.choices = list(offer.choices)
        self.context.emit(Question(offer.text, tuple(choice.label for choice in offer.choices)))

    def _options(self, tools: Sequence[Tool[object]], request: Request) -> list[Choice]:
        """A choice for each of `tools` that could be called as things stand."""
        calls = [(tool, self._read(tool, request)) for tool in tools]
        return [
            Choice(tool_label(tool, self.context.locale), Call(tool.name, arguments))
            for tool, arguments in calls
            if not tool.missing(arguments)
        ]

    def _note(self, request: Request) -> None:
        focus = self.conversation.focus
        if request.blocks:
            focus.block = request.blocks[0]
        focus.error = request.error or focus.error

    def _reply(self, intent: Intent, waiting: OpenRequest | None) -> None:
        request, say = intent.request, self.context.say
        if not intent.label and request.blocks:
            takers = [
                t for t in self.tools.values() if t.pasted and "requirement" not in t.missing({})
            ]
            self._ask(Offer(say("chat.what_with"), self._options(takers, request)))
        elif intent.label in (Remark.HELP, "") or not request.text.strip():
            rows = [
                (f"/{t.command or t.name}", tool_label(t, self.context.locale))
                for t in self.tools.values()
            ]
            rows.append(("/ask", say("tools.question")))
            self.context.show(
                Text(say("chat.help")), Table((say("chat.command"), say("chat.does")), tuple(rows))
            )
        elif intent.label == Remark.NO and not request.blocks:
            self.context.show(Text(say("chat.dropped")))
        else:
            brief = intent.label in (Remark.SMALL_TALK, Remark.YES)
            self.conversation.open_request = waiting if brief else None
            messages = [
                Said("system", say("chat.system")),
                *self.conversation.history,
                Said("user", request.text),
            ]
            prompt = Prompt(messages)
            self.context.narrate(
                replace(prompt, max_tokens=SMALL_TALK_TOKENS, stop=["\n\n"]) if brief else prompt
            )
