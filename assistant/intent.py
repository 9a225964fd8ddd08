"""Decides what a message asks for: which tools, in which order, and on whose word."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from assistant.conversation import Conversation
from assistant.message import Message
from assistant.routing.examples import FOLLOW_UP, Remark
from tools.runtime.events import Chooser
from tools.runtime.request import Request
from tools.runtime.tool import Tool

if TYPE_CHECKING:
    from assistant.routing.router import Guess, Router

ANALYZE, CALCULATE, EXPLAIN = "analyze_code_error", "calculate", "explain_code"

# Scores run from about 0 to about 1.
TOSS_UP = 0.02
CLOSE = 0.15
SURE = 0.55
SURE_WITHOUT_JOINT = 0.8
QUOTED_ERROR_BONUS = 0.6
MAX_CLAUSES = 6

JOINT = re.compile(
    r"(?P<word>[,;.?!]?\s+(?:and then|and also|and|then|also|after that|afterwards|&),?\s+"
    r"|[，,。；？！ ]*(?:然后再?|接着|之后再?|顺便|顺手|并且?|另外|最后再?|还有|完了|(?<![不别])再(?!见)|(?<=[完好])后))"
    r"|[,;.?!]\s+|[，。；？！\n]",
    re.I,
)


@dataclass(frozen=True)
class Intent:
    """`label` is a tool's name or a `Remark`. A `rival` tool came close, or level if `toss_up`."""

    label: str
    request: Request
    chosen_by: Chooser = "encoder"
    rival: str = ""
    toss_up: bool = False
    score: float = 1.0


def request_from(message: Message, conversation: Conversation) -> Request:
    return Request(
        message.text, message.prose, message.blocks, message.error, focus=conversation.focus
    )


@dataclass(frozen=True)
class Interpreter:
    router: "Router"
    tools: Mapping[str, Tool[object]]
    conversation: Conversation

    def intents(self, message: Message, expected: str = "") -> list[Intent]:
        """`expected` is the tool that asked for something in the last turn, if one did."""
        request = request_from(message, self.conversation)
        whole = self._choose(request, self.router.guess([message.prose])[0], message.inline)
        clauses = self._clauses(message, request) if not message.error else []
        if clauses:
            return clauses
        if expected in self.tools and _supplies(whole, self.tools[expected], self.tools):
            return [Intent(expected, whole.request)]
        return [whole]

    def _choose(
        self, request: Request, guess: "Guess", inline: bool, clause: bool = False
    ) -> Intent:
        scores = self._scores(request, guess, inline)
        if not clause:
            del scores[Remark.DETAIL]
        label, second, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
        margin = scores[label] - scores[second]
        rival = second if margin < CLOSE and {label, second} <= self.tools.keys() else ""
        fresh = guess.scores.get(label, 0)
        follows_up = (
            bool(self.conversation.focus.tool or request.block) and scores[label] - fresh > fresh
        )
        request = replace(request, spans=guess.spans, follows_up=follows_up)
        return Intent(
            label, request, "encoder", rival, bool(rival) and margin < TOSS_UP, scores[label]
        )

    def _scores(self, request: Request, guess: "Guess", inline: bool) -> dict[str, float]:
        """The encoder's scores, corrected for what the message and the conversation hold."""
        focus = self.conversation.focus
        scores = {label: s for label, s in guess.scores.items() if not label.endswith(FOLLOW_UP)}
        for label, score in guess.scores.items():
            if label.endswith(FOLLOW_UP):
                name = label.removesuffix(FOLLOW_UP)
                about_code = name in self.tools and self.tools[name].pasted
                has_subject = request.block if about_code else self.conversation.history
                scores[name] = scores.get(name, 0) + score * (1 if has_subject else 0.5)
        again = scores.pop(Remark.AGAIN)
        repeats = focus.tool in self.tools
        scores[focus.tool if repeats else Remark.QUESTION] += max(again, 0)
        if request.error:
            scores[ANALYZE] += QUOTED_ERROR_BONUS
        if request.blocks:
            # Pasted code is meant for a tool that takes code, and a question is about that code.
            scores[EXPLAIN] += max(scores[Remark.QUESTION], 0) * 0.3
            for label in scores:
                if label in self.tools and not self.tools[label].pasted:
                    scores[label] *= 0.5 if inline else 0.2
                elif label not in self.tools and label not in (Remark.DETAIL, Remark.NO):
                    scores[label] *= 0.7 if inline else 0.3
        return scores

    def _clauses(self, message: Message, request: Request) -> list[Intent]:
        """One intent for each clause that is clearly a request; other clauses join a neighbour."""
        prose = message.prose
        joints = list(JOINT.finditer(prose, 0, 400))
        if not 0 < len(joints) < 2 * MAX_CLAUSES:
            return []
        starts, ends = [0, *(j.end() for j in joints)], [*(j.start() for j in joints), len(prose)]
        texts = [prose[start:end] for start, end in zip(starts, ends, strict=True)]
        openers: list[tuple[int, Intent]] = []
        joined = False
        for index, (text, guess) in enumerate(zip(texts, self.router.guess(texts), strict=True)):
            joined |= bool(index and joints[index - 1]["word"])
            intent = self._choose(replace(request, text=text, prose=text), guess, True, clause=True)
            needed = SURE if joined or not openers else SURE_WITHOUT_JOINT
            if text.strip() and intent.label in self.tools and intent.score >= needed:
                if not openers or self._is_new(intent, openers[-1][1]):
                    openers.append((index, intent))
                joined = False
        if len(openers) < 2:
            return []
        firsts = [0, *(index for index, _ in openers[1:])]
        lasts = [index - 1 for index in firsts[1:]] + [len(texts) - 1]
        texts = [prose[starts[a] : ends[b]] for a, b in zip(firsts, lasts, strict=True)]
        return [
            replace(
                intent,
                toss_up=False,
                request=replace(
                    intent.request,
                    text=text,
                    prose=text,
                    spans=guess.spans,
                    # Later clauses work on the result of the one before.
                    blocks=() if number else request.blocks,
                ),
            )
            for number, ((_, intent), text, guess) in enumerate(
                zip(openers, texts, self.router.guess(texts), strict=True)
            )
        ][:MAX_CLAUSES]

    def _is_new(self, intent: Intent, last: Intent) -> bool:
        """A clause that asks the same tool for the same thing only restates the one before."""
        if intent.label != last.label:
            return not (intent.request.follows_up and not self.tools[intent.label].pasted)
        tool = self.tools[intent.label]
        if tool.pasted or not tool.read or intent.request.follows_up:
            return False
        arguments = [tool.read(each.request) for each in (intent, last)]
        return all(a and not tool.missing(a) for a in arguments) and arguments[0] != arguments[1]


def _supplies(intent: Intent, asker: Tool[object], tools: Mapping[str, Tool[object]]) -> bool:
    """Whether the message is what `asker` asked for, rather than a change of mind."""
    if intent.request.blocks:
        return bool(asker.pasted) and (intent.label not in tools or intent.score < SURE)
    wants_words = set(asker.missing({})) - set(asker.pasted)
    return bool(wants_words) and intent.label != Remark.NO and intent.score < SURE_WITHOUT_JOINT


def command_of(text: str, tools: Sequence[Tool[object]]) -> tuple[str, str] | None:
    """The label and the rest of a slash command. A path such as `/usr/bin/env` is not one."""
    typed = re.match(r"\s*[/／]([A-Za-z_-]+)(?:[ \t]*\r?\n|[ \t]+|$)", text)
    if not typed:
        return None
    word = typed[1].lower()
    labels = {name: tool.name for tool in tools for name in (tool.name, tool.command)}
    return (labels | {"ask": Remark.QUESTION}).get(word, Remark.HELP), text[typed.end() :]
