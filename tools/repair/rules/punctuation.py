"""Brackets, quotes, commas and characters that only look right."""

import itertools
import keyword
import re
import unicodedata
from collections.abc import Iterator

from tools.repair.fault import Fault
from tools.repair.registry import BOTH, rule
from tools.repair.source import Source
from tools.repair.spelling import near_misses

SYNTAX = r"^(Syntax|Indentation|Tab)Error"
CLOSERS = {"(": ")", "[": "]", "{": "}"}
CURLY = {"“": '"', "”": '"', "‘": "'", "’": "'"}
LOOKALIKES = {
    **dict(zip("。、【】《》–—−×÷", ".,[]<>---*/", strict=True)),
    **{"≤": "<=", "≥": ">=", "≠": "!=", "\u200b": "", "\ufeff": ""},
}
JAVASCRIPT_KEYWORDS = ["function", "return", "const", "let", "while", "else", "class", "await"]


@rule("characters", SYNTAX, BOTH, rank=0)
def lookalike_characters(fault: Fault, _: re.Match[str]) -> Iterator[str]:
    source = fault.source
    # Quotes go first, because the text between them is to stay as it is.
    while opening := re.search("[“”‘’]", source.masked):
        quote, start = CURLY[opening[0]], opening.start()
        closers = '[“”"]' if quote == '"' else r"[‘’'](?![a-z])"
        rest = source.code[start + 1 :].partition("\n")[0]
        places = [start]
        if closing := re.search(closers, rest):
            places.append(start + 1 + closing.start())
        elif (stray := source.masked.rfind(quote, 0, start)) < 0 or "\n" in source.code[
            stray:start
        ]:
            break
        source = Source(source.splice(*((at, at + 1, quote) for at in places)), source.language)
    splices = []
    for found in re.finditer(r"[^\x00-\x7f\w]|[０-９]", source.masked):
        plain = LOOKALIKES.get(found[0], unicodedata.normalize("NFKC", found[0]))
        spaced = plain == "," and not source.code[found.end() : found.end() + 1].isspace()
        splices.append((*found.span(), plain + " " * spaced))
    yield source.splice(*splices)


@rule("quote", SYNTAX, BOTH, rank=0)
def quote_inside_string(fault: Fault, _: re.Match[str]) -> Iterator[str]:
    source = fault.source
    start, line = source.starts[fault.line - 1], source.lines[fault.line - 1]
    if not re.search(r"""\0["']\w""", source.bare(fault.line)):
        return
    for quote, other in ("'\"", "\"'"):
        places = [start + it.start() for it in re.finditer(rf"(?<!\\){quote}", line)][:12]
        inner_counts = (1, 2, 3, 4) if quote == "'" and re.search(r"\w'\w", line) else (2, 4)
        for inner in inner_counts:
            for first, last in zip(places, places[inner + 1 :], strict=False):
                text = source.code[first + 1 : last]
                if re.search(rf"{quote}\s*[+,]\s.*{quote}|^\s*[+,)]", text):
                    continue
                escaped = quote + text.replace(quote, "\\" + quote) + quote
                yield source.splice(
                    (first, last + 1, escaped if other in text else other + text + other)
                )


@rule("quote", SYNTAX, BOTH)
def unclosed_string(fault: Fault, _: re.Match[str]) -> Iterator[str]:
    source = fault.source
    for line in sorted(source.numbers, key=lambda n: n != fault.line):
        if not re.search(r"""["']""", re.sub(r"""(["'])\0*\1""", "", source.bare(line))):
            continue
        start, text = source.starts[line - 1], source.lines[line - 1].rstrip()
        quotes = list(re.finditer("[\"']", text))[:12]
        for one, other in itertools.pairwise(quotes):
            if one[0] != other[0]:
                yield source.splice((start + other.start(), start + other.end(), one[0]))
        # A string most likely ends where code resumes: before an operator, or the last brackets.
        joins = r"(?<= )(?= \+ )|(?<!  )(?=\+ )|(?=, [\w.]+(?:[,(\[]|\)$))"
        ends = r"""(?=, *["'])|(?=: ["'\d\[{])|(?=[)\]}]+[:;,]?$)|(?<![)\]};])$"""
        for pattern in (joins, ends, r"(?=[,:;)\]}])|$|(?<=[(\[ ])(?=\w)"):
            for place in re.finditer(pattern, text):
                for quote in dict.fromkeys(it[0] for it in quotes):
                    yield source.splice((start + place.start(), start + place.start(), quote))
        return


def unbalanced(source: Source) -> tuple[list[int], int | None]:
    """The brackets still open at the first closer that does not fit, and where that one is."""
    opened: list[int] = []
    for found in re.finditer(r"[()\[\]{}]", source.masked):
        if found[0] in CLOSERS:
            opened.append(found.start())
        elif opened and CLOSERS[source.code[opened[-1]]] == found[0]:
            opened.pop()
        else:
            return opened, found.start()
    return opened, None


@rule("bracket", SYNTAX, BOTH)
def wrong_or_extra_closer(fault: Fault, _: re.Match[str]) -> Iterator[str]:
    source = fault.source
    opened, stray = unbalanced(source)
    if stray is None:
        return
    if opened:
        yield source.splice((stray, stray + 1, CLOSERS[source.code[opened[-1]]]))
    closer, line = source.code[stray], source.line_at(stray)
    start = source.starts[line - 1]
    opener = next(it for it in CLOSERS if CLOSERS[it] == closer)
    if value := re.search(r"(?:= |return )(?=[^()]*(?:,|[-+] .*\) [*/]))", source.bare(line)):
        yield source.splice((start + value.end(), start + value.end(), opener))
    if source.bare(line).strip() == closer:
        yield source.splice((start, source.starts[line], ""))
    for at in range(stray, start - 1, -1):
        if source.masked[at] == closer:
            yield source.splice((at, at + 1, ""))
    for place in re.finditer(r"(?<=\w) |(?<== )|$", source.bare(line)):
        spaced = " " if opener == "{" else ""
        yield source.splice((start + place.start(), start + place.end(), spaced + opener))
    if closer == "}":
        for end in (source.end(n) for n in reversed(source.numbers) if n < line):
            if source.masked[:end].endswith((")", "else", "=>")):
                yield source.splice((end, end, " {"))


@rule("bracket", SYNTAX, BOTH)
def unclosed_bracket(fault: Fault, _: re.Match[str]) -> Iterator[str]:
    source = fault.source
    opened, stray = unbalanced(source)
    if not opened:
        return
    closer, first = CLOSERS[source.code[opened[-1]]], source.line_at(opened[-1])
    if source.end(first) == opened[-1] + 1:
        # The next closer may have been taken for that of an inner block, which the layout reveals.
        for line in (n for n in source.numbers if n >= first):
            after, last = source.block(line).stop, source.bare(line)[-1]
            following = next((source.bare(n) for n in source.numbers if n >= after), "")
            if last in CLOSERS and not following.startswith(source.indent(line) + CLOSERS[last]):
                for ending in ("", ");", ","):
                    closing = CLOSERS[last] + ending
                    yield source.splice(source.added(after, source.indent(line), closing))
    end = source.end(source.block(first)[-1]) if stray is None else stray
    places = re.compile(r"""(?<=[\w)\]}"'])(?=[\s,:;)\[\]}.]|$)""")
    ends = [it.start() for it in places.finditer(source.masked, opened[-1], end)]
    # In `(a + b / 2` the bracket has a purpose only if it closes before the division.
    grouping = re.compile(r"(?<![\w)\]])\([^()\n,]+ [-+] [\w.\[\]]+(?= [*/%])")
    key = re.compile(r"""(?<=[\w\]])\[(?:["']\0*["']|\d+)(?!:)""")
    for likely in (grouping, key):
        if inside := likely.match(source.masked, opened[-1]):
            ends.append(inside.end())
    for at in [*reversed(ends[-40:]), opened[-1] + 1]:
        yield source.splice((at, at, closer))
    yield source.splice((opened[-1], opened[-1] + 1, ""))


@rule("keyword", SYNTAX, BOTH)
def misspelt_keyword(fault: Fault, _: re.Match[str]) -> Iterator[str]:
    source = fault.source
    known = keyword.kwlist if source.language == "python" else JAVASCRIPT_KEYWORDS
    start = source.starts[fault.line - 1]
    for word in re.finditer(r"(?<![.\w])[A-Za-z]{2,}(?=[ :])", source.bare(fault.line)):
        for meant in near_misses(word[0], known) if word[0] not in known else ():
            yield source.splice((start + word.start(), start + word.end(), meant))


@rule("keyword", SYNTAX, rank=2)
def keyword_as_variable(fault: Fault, _: re.Match[str]) -> Iterator[str]:
    source = fault.source
    for word in re.findall(r"\b(\w+)(?= ?=[^=]|[,)]| in )", source.bare(fault.line)):
        if keyword.iskeyword(word) and word.islower():
            yield source.rename(word, f"{word}_")


@rule("comma", SYNTAX + r"|'(tuple|list)' object is not callable|indices.*not tuple", BOTH, rank=2)
def missing_comma(fault: Fault, _: re.Match[str]) -> Iterator[str]:
    source = fault.source
    gap = re.compile(r"""(?<=[\w"')\]}])(?=\s+[\w"'(\[{])|(?<=["'])(?=\w)""")
    last = min(fault.line + 1, len(source.lines))
    for found in gap.finditer(source.masked, source.starts[max(fault.line - 2, 0)]):
        at = found.start()
        if at > source.end(last):
            return
        opened = unbalanced(Source(source.code[:at], source.language))[0]
        if opened and not re.search(r"\b(const|let|var|return|new|not|in)$", source.masked[:at]):
            padded = re.search(r""" ["']$""", source.code[:at]) or re.match(
                r""" ["'] """, source.code[at:]
            )
            for joint in (" +", ",") if padded else (",", ":"):
                yield source.splice((at, at, joint))


@rule("bracket", r"^SyntaxError: f-string", rank=0)
def unclosed_field(fault: Fault, _: re.Match[str]) -> Iterator[str]:
    source = fault.source
    start, line = source.starts[fault.line - 1], source.lines[fault.line - 1]
    for field in re.finditer(
        r"\{[\w.]++(?:\([\w, ]*\)|\[[^]]*\]|:[<>^,.\d]+[a-z%]?)*+(\)?)(?!\})", line
    ):
        yield source.splice((start + field.start(1), start + field.end(1), "}"))


@rule("quote", r"unterminated triple-quoted", rank=0)
def unclosed_docstring(fault: Fault, _: re.Match[str]) -> Iterator[str]:
    source = fault.source
    for opening in re.finditer(r"""("{3}|'{3})(.+?)["']{0,2}$""", source.code, re.M):
        if opening[1] not in opening[0][3:]:
            yield source.splice((opening.end(2), opening.end(), opening[1]))
