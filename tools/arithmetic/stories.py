"""Word problems of one step: two quantities, and words that say how they combine."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tools.arithmetic.numerals import DIGITS

WORD = r" ?(?:个(?=月|小时|星期))?([a-z]+|小时|分钟|毫秒|字节|公里|星期|厘米|[^\x00-\x7f])"
QUANTITY = re.compile(rf"(?<![a-z\d.])({DIGITS}%?)(?=(?:{WORD})?)")
ASKED = re.compile(rf"(?:how many|多少|几){WORD}")
# A rate is written "5 dollars per day", "5 dollars each" or "每天 5 元".
RATE_AFTER = re.compile(
    r"^ ?(?:[a-z]+ ?){0,2}?(?:(?:\b(?:per|an?|every) |/ ?)([a-z]+)|\beach\b|\bapiece\b)"
    rf"|^ ?[元块]?钱?[每/]{WORD}"
)
RATE_BEFORE = re.compile(
    rf"(?:每{WORD}|\b(?:each|every) ?([a-z]*)|\b([a-z]+s) of(?= $)|单价|时速|\bat)[^\d,.]{{0,14}}$"
)

JOINERS = "and|then|plus|和|、|"


@dataclass(frozen=True)
class Quantity:
    """`per` is set for a rate: the unit that it is for, or empty where that goes unsaid."""

    number: str
    unit: str
    per: str | None


@cache
def _known() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def story_expression(text: str) -> str:
    """The expression for a story whose numbers are digits; empty unless its words settle it."""
    # "一台 45 元" and "45 元一台" are rates, and "一天" alone is one day.
    if len(QUANTITY.findall(text)) > 2:
        if re.search(r"(?<![\d.])1个?[年月周天]多少", text):
            return ""  # It may ask for a total or for a rate.
        text = re.sub(r"(?<![\d.])1(?=[^\x00-\x7f])", "每", text)
    text = re.sub(r"(?<=\d) ?(?:percent|per cent)\b", "%", re.sub(r"100分之([\d.]+)", r"\1%", text))
    text = re.sub(r"\b(in|for|is) an? (?=(?:minute|hour|day|week|year)\b)", r"\1 1 ", text)
    cues = {name for name, pattern in _known()["cues"].items() if re.search(pattern, text, re.A)}
    asked = found[1] if (found := ASKED.search(text)) else ""
    quantities = list(_quantities(text))
    if "harder" in cues or re.search(r"\d ?[-+*/^=:] ?\d", text):
        return ""
    match quantities:
        case [only] if only.per is None:
            return f"{only.number}{factor}" if (factor := _factor(only.unit, asked)) else ""
        case [first, second] if "%" in first.number + second.number:
            return _percentage(first.number, second.number, cues)
        case [first, second] if (first.per is None) != (second.per is None):
            rate, amount = (second, first) if first.per is None else (first, second)
            return "" if "rest" in cues else _at_rate(rate, amount, asked)
        case [first, second] if first.per is None:
            return _combined(first, second, cues, text)
        case [_, _, _, *_] if "whole" in cues and cues <= {"whole", "gain"}:
            units = {it.unit for it in quantities if not re.fullmatch(JOINERS, it.unit)}
            if len(units) <= 1 and all(
                it.per is None and "%" not in it.number for it in quantities
            ):
                return " + ".join(it.number for it in quantities)
    return ""


def _quantities(text: str) -> Iterator[Quantity]:
    for found in QUANTITY.finditer(text):
        after = RATE_AFTER.search(text[found.end() :])
        rate = after or RATE_BEFORE.search(text[: found.start()])
        per = "".join(filter(None, rate.groups())) if rate else None
        yield Quantity(found[1], found[2] or "", per)


def _same(unit: str, other: str) -> bool:
    return bool(unit) and unit.rstrip("es") == other.rstrip("es")


def _factor(unit: str, target: str) -> str:
    """What turns an amount of one unit into another of the same measure, such as ` * 60`."""
    for sizes in _known()["measures"]:
        old, new = (
            next((size for name, size in sizes.items() if re.fullmatch(name, word)), 0)
            for word in (unit, target)
        )
        if old and new and old != new:
            return f" * {old // new}" if old > new else f" / {new // old}"
    return ""


def _is_measure(unit: str) -> bool:
    return any(re.fullmatch(name, unit) for sizes in _known()["measures"] for name in sizes)


def _percentage(first: str, second: str, cues: set[str]) -> str:
    amount, share = (second, first) if "%" in first else (first, second)
    if "%" in amount:
        return ""
    if "fall" in cues or "rest" in cues:
        return f"{amount} * (1 - {share})"
    if "rise" in cues or {"part", "whole"} <= cues:
        return f"{amount} * (1 + {share})"
    return f"{amount} * {share}" if "part" in cues else ""


def _at_rate(rate: Quantity, amount: Quantity, asked: str) -> str:
    per = rate.per or ""
    if _same(per, asked) or _same(rate.unit, amount.unit) or _factor(amount.unit, rate.unit):
        return (
            f"{amount.number}{_factor(amount.unit, rate.unit)} / {rate.number}{_factor(per, asked)}"
        )
    factor = _factor(amount.unit, per)
    if _is_measure(per) and not (factor or _same(per, amount.unit)) and _is_measure(amount.unit):
        return ""
    return f"{rate.number} * {amount.number}{factor}{_factor(rate.unit, asked)}"


def _combined(first: Quantity, second: Quantity, cues: set[str], text: str) -> str:
    a, b = first.number, second.number
    if re.search(r"(from|从) ?\d", text) and re.search(
        "percent|%|100分之|百分比|[涨增降跌]幅|率", text
    ):
        return f"abs({b} - {a}) / {a} * 100"
    if _factor(first.unit, second.unit) or re.search("percent|%|分之|百分比|率", text):
        return ""
    if _is_measure(first.unit) and second.unit in ("times", "次", "遍") and cues <= {"whole"}:
        return f"{a} * {b}"
    larger, smaller = sorted((a, b), key=float, reverse=True)
    if cues & {"share", "each"}:
        heads = r"人|个|people|persons?|friends?|of|ways?|us"
        backwards = re.fullmatch(heads, first.unit) and not re.fullmatch(heads, second.unit)
        if "rest" in cues:
            return ""
        return f"{b} / {a}" if backwards and float(a) < float(b) else f"{a} / {b}"
    if "rest" in cues or "loss" in cues:
        return f"{larger} - {smaller}" if "rest" in cues or "gain" not in cues else ""
    if "gain" in cues or ("whole" in cues and (_same(first.unit, second.unit) or " and " in text)):
        return f"{a} + {b}"
    return ""
