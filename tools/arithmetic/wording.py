"""Finding the expression in a sentence. Where a number or a word is in doubt, there is none."""

import re
import tomllib
from functools import cache
from pathlib import Path

from tools.arithmetic.numerals import ORDINALS, with_digits
from tools.arithmetic.stories import story_expression
from tools.arithmetic.syntax import BINDING, FUNCTIONS, NUMBER, parses, plain

SO_FAR = "@"
NAMES = "|".join(FUNCTIONS)
OPERAND = rf"(?<![\d.])(?:(?:{NAMES})?\((?:[^()]|\([^()]*\))*\)|(?:{NUMBER})%?|@|\bpi\b)"
SEPARATOR = r"(?:,? and |, ?| ?[、和与跟] ?| )"
MACROS = {
    "{N}": f"({OPERAND})",
    "{L}": rf"((?<![\d.])-?(?:{NUMBER})(?:{SEPARATOR}-?(?:{NUMBER}))+)(?!\.?\d)",
    "{U}": r" ?(?:[a-z]+ |[^\x00-\x7f]{1,2}? ?)?",
}

STEP = re.compile(
    r"\b(?:and )?then\b|\band (?=(?:multiply|divide|subtract|double|halve|square|add)\b)"
    r"|, (?=(?:all )?(?:times|divided?|multipl\w+|squared)\b|[乘除])|再|然后|之后|最后|的结果"
)
PRONOUN = re.compile(
    r"\b(?:that|it|this|(?:the|that|this) (?:last |previous )?(?:result|answer|total|number))"
    r"\b(?!')|\bans\b|这个数|结果"
)
SYMBOL = re.compile(
    rf"(?<![a-z\d.])(?:{NUMBER})|\b(?:{NAMES})(?=\()|\b(?:pi|mod|xor)\b|\be(?= ?\^)|//|<<|>>"
    r"|(?<![a-z])-|-(?![a-z])|[+*/^%!()@&|]|(?<=[\d)]), ?(?=[^()]*\))",
    re.A,
)
ACTIVE = re.compile(r"\d|\bpi\b|\(@|@ ?!")
# Dropping one of these as chatter would change the answer.
WEIGHTY = re.compile(
    r"\b(?:[b-hj-ln-rv-z]|percent\w*|root|power|half|twice|log\w*|sin\w?|cos\w*|tan|average|mean"
    r"|remainder|interest|median|reciprocal|inverse|digits?|derivative|third|quarter|per"
    r"|each|off|discount|prime|factors?|divisible|seconds?|minutes?|hours?|[kmgt]b|[kc]m|kg)\b"
    r"|[每余根倍折幂]|平均|分之|倒数|利息|利率|方程|位数|中位|小时|分钟|秒|公里|厘米|进制",
    re.A,
)
ROUNDING = re.compile(
    r",? ?(?:(?:and )?round\w* (?:\w+ )?)?to (\d+) (?:decimals?(?: places?)?|dp|places)"
    r"|,? ?(?:结果)?(?:保留|精确到)(?:小数点后)? ?(\d+) ?位(?:小数)?"
)
BASES = {"hex": "hex(?:adecimal)?|16 ?进制", "bin": "binary|2 ?进制", "oct": "octal|8 ?进制"}
QUESTION = re.compile(
    r"\b(?:what(?:'?s| is)|calculate|compute|how much is|work out)\b|算下?|[是等得]于?(?:多少|几)"
)


@cache
def _rules(table: str) -> list[tuple[re.Pattern[str], str]]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [
        (re.compile(re.sub(r"\{[NLU]\}", lambda macro: MACROS[macro[0]], pattern), re.A), result)
        for pattern, result in tables[table]
    ]


def _rewrite(text: str, table: str) -> str:
    for pattern, result in _rules(table):
        text = pattern.sub(result, text)
    return " ".join(text.split())


def expression_in(sentence: str, previous: str = "") -> str:
    """The arithmetic that is asked for, in symbols. "Times 3" builds on `previous`."""
    text = with_digits(_rewrite(plain(sentence), "idioms"))
    powers = rf"(?<=the )({'|'.join(ORDINALS)})(?= (?:power|root)\b|\W*$)"
    text = re.sub(powers, lambda word: str(ORDINALS[word[0]]), text)
    wrapper = "{}"
    if rounding := ROUNDING.search(text):
        text, wrapper = text.replace(rounding[0], " "), f"round({{}}, {rounding[1] or rounding[2]})"
    for function, name in BASES.items():
        target = rf"\b(?:in|to|into|as) (?:{name})\W*$|[成为到换转的用] ?(?:{name})(?! ?[\da-f])"
        text, count = re.subn(target, " ", text)
        wrapper = f"{function}({wrapper})" if count else wrapper
    if wrapper != "{}" and not re.search(r"\d|pi", text):
        return wrapper.format(previous) if previous else ""
    found = _in_steps(text, previous) or story_expression(text) or _after_chatter(text)
    # A bare number means that the operation was missed, unless its base is the question.
    if wrapper == "{}" and re.fullmatch(r"[\d.()%-]*", found) and not re.search(r"[\d)%]-", found):
        return ""
    return wrapper.format(found) if found and SO_FAR not in found else ""


def _in_steps(text: str, previous: str) -> str:
    """Each step applies to all that came before it: "add 1 and 2, then double it"."""
    expression = ""
    for step in STEP.split(text):
        so_far = expression or previous
        readings = [PRONOUN.sub(SO_FAR, step), step] if so_far else [step]
        rewritten = [_rewrite(reading, "rules") for reading in readings]
        if not (ACTIVE.search(rewritten[0]) or WEIGHTY.search(rewritten[0])):
            continue
        usable = (
            found
            for found in map(_symbols, rewritten)
            if found and (so_far if SO_FAR in found else not expression)
        )
        if not (found := next(usable, "")):
            return ""
        expression = found.replace(SO_FAR, _operand(so_far))
    return expression


def _symbols(text: str) -> str:
    """The text without its chatter, if what is left is one whole expression."""
    text = re.sub(r"(?<![\d)@ ])!+|!{2,}|\([^\d()@]*\)|(?<=[a-z] )- (?=[a-z])", " ", text)
    tokens, between = SYMBOL.findall(text), SYMBOL.split(text)
    if not tokens or WEIGHTY.search(re.sub(r"\w+'\w+", "", " ".join(between))):
        return ""
    if any(len(re.findall(r"[a-z]+|\w", words)) > 3 for words in between[1:-1]):
        return ""
    signed = tokens[0] == "-" and len(tokens) > 2 and not between[1]
    if tokens[0] in (*BINDING, "!") and not signed:
        tokens.insert(0, SO_FAR)
    expression = _join(tokens)
    # "200 plus 15%" is meant as on a till.
    expression = re.sub(r"^([\d.]+|@) ([+-]) ([\d.]+%)$", r"\1 * (1 \2 \3)", expression)
    if re.search(r"[\d)@%!] (?!mod|xor)[\w(@.]", expression) and any(map(str.strip, between[1:-1])):
        return ""
    return expression if parses(expression.replace(SO_FAR, "1")) else ""


def _join(tokens: list[str]) -> str:
    text = " ".join(token.strip() for token in tokens)
    text = re.sub(r"(^|[(,*/^+-] )- ", r"\1-", text)
    text = re.sub(r"(?<=\() | (?=[)!%,^])|(?<=\^) ", "", text)
    text = re.sub(rf"\b({NAMES}) \(", r"\1(", text)
    # The numbers of a list may have been joined by words or spaces.
    lists = r"\b(?:mean|sum|gcd|lcm)\([^()]*\)"
    return re.sub(lists, lambda call: re.sub(r"(?<=\d) (?=\d)", ", ", call[0]), text)


def _operand(expression: str) -> str:
    return expression if re.fullmatch(OPERAND, expression) else f"({expression})"


def _after_chatter(text: str) -> str:
    """A closing question that stands alone, as in "it's 3 am, what is 12 * 4?"."""
    *chatter, last = re.split(r"[,.;:!?。] ?(?=\D)", text.rstrip("?!.。 "))
    bare, asked = QUESTION.subn(" ", last)
    bare = _rewrite(bare, "rules").strip("= ")
    stands_alone = asked or not re.search(r"\d", "".join(chatter))
    return _symbols(bare) if stands_alone and parses(bare) else ""
