"""A request cut down to what the function should do: no greeting, signature or examples."""

import re

from tools.checking.examples import without_examples
from tools.generation.glossary import in_both, in_english, is_mostly_known

CUT = "\0"
ASKING = re.compile(
    r"(?:\W|\b(?:hey|hi|can|could|you|u|please|pls|i|we|need|want|me|it|write|make|do|implement"
    r"|create|give|an?|using|in|python|function|helper|def|called|named)\b)*+",
    re.I,
)
AFTER_NAME = r"[\s,.:`]*+(?:(?:function|helper|that|which|to|for|should) )*"
BETWEEN = r"[\s,.:;`]|\b(?:and|so|that|like|e\.g|for example|such as|examples?|python)\b"
AROUND_CUT = re.compile(rf"(?:{BETWEEN}){{0,20}}{CUT}(?:{BETWEEN}|{CUT})*+", re.I)


def summary_of(requirement: str, name: str) -> str:
    """Where the request says no more than the function's name, that name's words."""
    words = without_examples(requirement, CUT)
    words = in_english(words) if is_mostly_known(words) else in_both(words)
    signature = rf"(?<!\w)`?{re.escape(name)}\([^()\n]{{0,200}}\){AFTER_NAME}"
    before, *after = re.split(signature, words, maxsplit=1)
    words = "".join(after) if ASKING.fullmatch(before) else "".join([before, *after])
    words = AROUND_CUT.sub(". ", words).strip(" \n,.:?")
    if ASKING.fullmatch(words):
        words = name.replace("_", " ").strip()
    return f"{words[:1].upper()}{words[1:]}."
