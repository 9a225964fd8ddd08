"""Which name was meant."""

import difflib
import re
from collections.abc import Iterable

from tools.sandbox.imports import one_slip_apart

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]")


def likeness(typed: str, known: str) -> float:
    """From 0 to 1. Case, underscores and swapped letters count for little."""
    one, other = (word.lower().replace("_", "").replace(" ", "") for word in (typed, known))
    if one == other:
        return 1.0
    ratio = difflib.SequenceMatcher(None, one, other).ratio()
    if sorted(one) == sorted(other):
        return max(ratio, 0.9 if ratio > 0.6 else 0)
    short, long = sorted((one, other), key=len)
    if is_misspelling(typed, known) or (
        len(short) >= 3 and (long.startswith(short) or long.endswith(short))
    ):
        return max(ratio, 0.7)
    return ratio


def near_misses(typed: str, known: Iterable[str], cutoff: float = 0.66) -> list[str]:
    """The three likeliest of `known`; of equally likely ones, the earlier."""
    scores = {word: likeness(typed, word) for word in known if word != typed}
    close = (word for word, score in scores.items() if score >= cutoff)
    return sorted(close, key=lambda word: -scores[word])[:3]


def words_of(name: str) -> list[str]:
    return [word.lower() for word in WORD.findall(name)]


def is_misspelling(typed: str, meant: str) -> bool:
    """The same words, one of them mistyped or shortened: `totl`, but not `max_x` for `min_x`."""
    ours, theirs = words_of(typed), words_of(meant)
    if "".join(ours) == "".join(theirs):
        return True
    if len(ours) != len(theirs):
        return _same_word("".join(ours), "".join(theirs), shortened=False)
    differing = [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]]
    return len(differing) == 1 and _same_word(*differing[0], shortened=True)


def _same_word(one: str, other: str, *, shortened: bool) -> bool:
    short, long = sorted((one, other), key=len)
    if re.findall(r"\d", one) != re.findall(r"\d", other) or short.isdigit() or len(long) < 3:
        return False
    if sorted(one) == sorted(other):
        return one_slip_apart(one, other) or (one[0] == other[0] and len(one) > 4)
    # Another first letter, or any other letter in a short word, tends to make another word.
    if len(short) < 2 or one[0] != other[0] or len(short) == len(long) == 3:
        return False
    if one_slip_apart(one, other) or (len(long) - len(short) == 1 and long.startswith(short)):
        return True
    if re.sub(r"(.)\1", r"\1", one) == re.sub(r"(.)\1", r"\1", other):
        return True
    skeleton = not re.search("[aeiou]", short[1:]) and re.match(".*".join(short), long)
    return shortened and len(short) >= 3 and bool(skeleton or long.startswith(short))
