"""Arithmetic in symbols, parsed into a tree."""

import re
import unicodedata
from dataclasses import dataclass

from tools.runtime.translations import Problem

MAX_LENGTH = 1000
MAX_DEPTH = 100

NUMBER = r"0x[\da-f]+|0b[01]+|0o[0-7]+|(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?"
TOKEN = re.compile(rf"{NUMBER}|log(?:2|10)(?=\()|[a-z]+|//|<<|>>|\S", re.A)
CONSTANTS = ("pi", "e")
FUNCTIONS = (
    *("sqrt", "cbrt", "abs", "round", "floor", "ceil", "factorial", "exp", "ln", "log", "log2"),
    *("log10", "sin", "cos", "tan", "min", "max", "sum", "mean", "gcd", "lcm", "pow", "comb"),
    *("hex", "bin", "oct"),
)
BINDING = {"|": 1, "xor": 2, "&": 3, "<<": 4, ">>": 4, "+": 5, "-": 5}
BINDING |= {"*": 6, "/": 6, "//": 6, "mod": 6, "^": 8}
SIGN_BINDING = 7

SIGNS = str.maketrans({"×": "*", "✕": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "π": "pi"})
SPELLINGS = (
    (r"\*\*", "^"),
    (r"(?<=[\d)])(?<!\b0)( ?)x( ?)(?=[\d(])|(?<=\d) x (?=[\d(-])", r"\1*\2"),
    (r"(?<=\d)_(?=\d)", ""),
    (rf"√ ?({NUMBER})", r"sqrt(\1)"),
    ("√", "sqrt"),
    (r"(?<=[\d)]) ?% ?(?=[\d(])", " mod "),
    (r"\bmath\.", ""),
)


@dataclass(frozen=True)
class Node:
    """An operator or function with its operands; without any, a number or constant."""

    symbol: str
    operands: tuple["Node", ...] = ()


def plain(text: str) -> str:
    """The same text with one spelling for each sign, and no thousands separators."""
    if len(text) > MAX_LENGTH:
        raise Problem("calculator.too_long", limit=MAX_LENGTH)
    # Folding would join these to the digits beside them.
    text = re.sub("⁻?[⁰¹²³⁴-⁹]+", r"^\g<0>", text.replace("，", ", "))
    text = re.sub(r"(\d*)([¼-¾⅐-⅞])", lambda it: f"({it[1] or 0} + {it[2]})", text)
    text = unicodedata.normalize("NFKC", text).lower().replace("⁄", "/").translate(SIGNS)
    text = " ".join(text.split())
    for pattern, spelling in SPELLINGS:
        text = re.sub(pattern, spelling, text, flags=re.A)
    if re.search(r"(min|max|sum|mean|gcd|lcm|pow|comb|round|log)\([^ ]*\)", text):
        return text
    grouped = r"(?<![\d.])(?<!\d,)\d{1,3}(?:,\d{3})+(?!,?\d)"
    return re.sub(grouped, lambda it: it[0].replace(",", ""), text)


def parse(expression: str) -> Node:
    parser = _Parser(expression)
    tree = parser.expression()
    parser.expect("")
    return tree


def parses(expression: str) -> bool:
    try:
        parse(expression)
    except Problem:
        return False
    return True


class _Parser:
    def __init__(self, expression: str) -> None:
        self._tokens = ["", *reversed(TOKEN.findall(expression))]

    def expression(self, floor: int = 0, depth: int = 0) -> Node:
        if depth > MAX_DEPTH:
            raise Problem("calculator.too_deep", limit=MAX_DEPTH)
        left = self._operand(depth + 1)
        while True:
            ahead = self._tokens[-1]
            symbol = "*" if ahead in ("(", *CONSTANTS) else ahead
            if symbol in ("!", "%"):
                left = Node(self._tokens.pop(), (left,))
            elif (binding := BINDING.get(symbol, 0)) > floor:
                self._accept(symbol)
                # Powers group from the right.
                right = self.expression(binding - (symbol == "^"), depth + 1)
                left = Node(symbol, (left, right))
            else:
                return left

    def _operand(self, depth: int) -> Node:
        token = self._tokens[-1]
        if token in ("+", "-"):
            return Node(self._tokens.pop(), (Node("0"), self.expression(SIGN_BINDING, depth)))
        if token in CONSTANTS or re.fullmatch(NUMBER, token, re.A):
            return Node(self._tokens.pop())
        function = self._tokens.pop() if token in FUNCTIONS else ""
        self.expect("(")
        operands = [self.expression(0, depth)]
        while function and self._accept(","):
            operands.append(self.expression(0, depth))
        self.expect(")")
        return Node(function, tuple(operands)) if function else operands[0]

    def _accept(self, token: str) -> bool:
        if found := self._tokens[-1] == token:
            self._tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self._accept(token):
            found = self._tokens[-1]
            raise Problem(
                "calculator.unexpected" if found else "calculator.unfinished", found=found
            )
