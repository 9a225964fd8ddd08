"""English for the words of a Chinese request. Small models learnt their code from English."""

import re
import tomllib
from functools import cache
from pathlib import Path

from tools.checking.literals import STRING, plain_punctuation
from tools.runtime.translations import HAN

# With less of it glossed, a request may have lost a word that matters.
MOSTLY = 0.75


@cache
def _glossary() -> tuple[dict[str, str], re.Pattern[str]]:
    words = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    longest_first = "|".join(sorted(words, key=len, reverse=True))
    return words, re.compile(rf"({STRING})|{longest_first}|{HAN.pattern}|[。、！？]")


def in_english(text: str) -> str:
    """Word for word, leaving out unknown words. Quoted strings and English stay as they are."""
    if not HAN.search(text):
        return text
    words, pattern = _glossary()
    glossary = words | {"。": ".", "、": ","}
    glossed = pattern.sub(
        lambda found: found[1] or f" {glossary.get(found[0], '')} ", plain_punctuation(text)
    )
    tidied = re.sub(rf"({STRING})| +(?=[ ,.\n])", lambda found: found[1] or "", glossed)
    return tidied.strip()


def is_mostly_known(text: str) -> bool:
    words, pattern = _glossary()
    pieces = [it[0] for it in pattern.finditer(text) if not it[1] and HAN.search(it[0])]
    return sum(len(it) for it in pieces if it in words) >= MOSTLY * sum(map(len, pieces))


def in_both(text: str) -> str:
    """The user's own words, which lose nothing for a model that reads them, and then the gloss."""
    chinese = "\n".join(filter(HAN.search, text.splitlines()))
    return f"{text}\n({in_english(chinese)})" if chinese else text
