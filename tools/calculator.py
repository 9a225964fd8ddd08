"""Exact arithmetic."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Context as Precision
from typing import Any

from tools.arithmetic.evaluation import Number, as_decimal, evaluate
from tools.arithmetic.syntax import MAX_LENGTH, parse, parses, plain
from tools.arithmetic.wording import expression_in
from tools.runtime.context import Context
from tools.runtime.request import Request
from tools.runtime.result import Result
from tools.runtime.tool import tool
from tools.runtime.views import Part, Text

SHOWN_DIGITS = 15
SHOWN_FRACTION = 30
LARGEST_FLOAT = 10**300
BASES = {"hex": hex, "bin": bin, "oct": oct}
DATE = re.compile(r"\d{4}([-/])\d\d?\1\d\d?")


@dataclass(frozen=True)
class Calculation(Result):
    """`text` is the value in full, with `=` or `≈` before each form of it."""

    expression: str
    value: int | float
    exact: bool
    text: str

    def view(self, context: Context) -> Iterable[Part]:
        yield Text(f"`{self.expression}` {self.text}", "lead")


def is_arithmetic(text: str) -> bool:
    """Whether a message is nothing but arithmetic in symbols."""
    if len(text) > MAX_LENGTH or "\n" in text.strip():
        return False
    expression = _bare(text)
    operates = re.search(r"[\d)%!] ?(?:[-+*/^(!&|<>]|mod|xor)|[a-z]\d*\(", expression)
    return bool(operates) and not DATE.fullmatch(expression) and parses(expression)


def _bare(text: str) -> str:
    return plain(text).strip("`").rstrip("=?。 ")


def read(request: Request) -> dict[str, Any]:
    # Arithmetic can look like code, and so be missing from the prose.
    text = request.text if request.blocks else request.prose
    if len(text) > MAX_LENGTH:
        return {"expression": text}
    expression = expression_in(text, request.focus.value)
    # Mistyped symbols get the parser's message, not a model's guess.
    if not expression and re.fullmatch(r"[^a-zA-Z\u3400-\u9fff]*\d[\W\d]*", text):
        expression = _bare(text)
    return {"expression": expression} if expression else {}


@tool(read=read, command="calc")
def calculate(context: Context, expression: str) -> Calculation:
    """Evaluate arithmetic exactly.

    expression: numbers and signs, such as (2 + 3) * 4
    """
    symbols = _bare(expression)
    if not parses(symbols):
        symbols = expression_in(expression, context.focus.value) or symbols
    tree = parse(symbols)
    number = evaluate(tree)
    forms = _forms(number)
    context.focus.value = forms[0][2:]
    if tree.symbol in BASES:
        forms = [f"= {BASES[tree.symbol](number.value.numerator)}"]
    whole = number.value.denominator == 1 or abs(number.value) > LARGEST_FLOAT
    value = round(number.value) if whole else float(number.value)
    return Calculation(symbols, value, number.exact, " ".join(forms))


def _forms(number: Number) -> list[str]:
    """The exact form where there is a readable one, and a rounded decimal where that differs."""
    value = number.value
    if number.exact and value.denominator == 1:
        return [f"= {value}"]
    decimal = as_decimal(value)
    if number.exact and decimal == value:
        return [f"= {decimal:f}"]
    rounded = decimal.normalize(Precision(SHOWN_DIGITS))
    near = f"≈ {rounded:f}" if abs(rounded.adjusted()) < SHOWN_DIGITS else f"≈ {rounded:e}"
    return [f"= {value}", near] if number.exact and len(str(value)) < SHOWN_FRACTION else [near]
