"""Finding the values that a request wants some code run with."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tools.checking.literals import LONGEST, group_end, plain_punctuation, value_end
from tools.checking.outline import definitions

NAMED = re.compile(
    r"(?<![\w.])([A-Za-z_]\w*) ?(?:=|等于|设为|设成|改成|改为|换成|取|为|是|set to |equal to ) ?",
    re.A,
)
CUE = re.compile(
    r"(?:\b(?:with|on|for|using|try|about|inputs?|pass|passing|given|and)\b(?: the \w+| input)?"
    r"|传入?|输入|参数|代入|试试|试一?下|跑一?下|换成|改成|用|拿)[是为:]? ?`?",
    re.I | re.A,
)
SEPARATOR = re.compile(r"`? ?(?:,? ?and\b|[,;、和与])? ?`?", re.A)
# "for 3 seconds" and "跑一下 2 遍" give no value.
UNIT = re.compile(r" ?(?:(?:times?|seconds?|more|s)\b|[次遍秒下个])")


@dataclass(frozen=True)
class Value:
    """`name` is empty where the user gave none; `end` is where it ends in the words."""

    name: str
    source: str
    end: int


def find_inputs(words: str, code: str, language: str) -> str:
    """The part of a request that holds calls or values; empty if none does."""
    words = plain_punctuation(words[:LONGEST])
    if calls := list(calls_in(words, code, language)):
        return ", ".join(calls)
    starts = [it.start() for it in NAMED.finditer(words)] + [it.end() for it in CUE.finditer(words)]
    for start in sorted(starts):
        values = list(values_in(words, start))
        if values and not UNIT.match(words, values[-1].end):
            return words[start : values[-1].end].strip()
    return ""


def calls_in(words: str, code: str, language: str) -> Iterator[str]:
    """Calls of what the code defines, each with any methods called on its result."""
    defined = {it.name for it in definitions(code, language)}
    end = 0
    for found in re.finditer(r"(?<![\w$.])(?:new )?([\w$]+)(?:\.\w+)* ?(?=\()", words, re.A):
        if (
            found.start() >= end
            and found[1] in defined
            and (close := group_end(words, found.end()))
        ):
            end = close
            while (chained := re.compile(r"(?:\.\w+)*(?=[(\[])", re.A).match(words, end)) and (
                close := group_end(words, chained.end())
            ):
                end = close
            yield words[found.start() : end]


def values_in(words: str, start: int = 0) -> Iterator[Value]:
    """The values that follow one another from `start`."""
    while True:
        gap = SEPARATOR.match(words, start)
        begin = gap.end() if gap else start
        named = NAMED.match(words, begin)
        at = named.end() if named else begin
        if not (end := value_end(words, at)):
            return
        yield Value(named[1] if named else "", words[at:end], end)
        start = end
