"""Whether a result from a used sandbox process must be confirmed in a new one."""

import re
from collections.abc import Sequence

from tools.runtime.request import Example

REACHES_OUT = re.compile(
    r"\b(?:import|open|eval|exec|getattr|globals|locals|vars)\b|__(?!(?:init|name|main)__)"
)


def is_self_contained(code: str, language: str, examples: Sequence[Example]) -> bool:
    """It uses only its own names and Python's built-ins, which are restored after each run.

    Modules and files are not, so other code may owe its result to what ran before it.
    """
    texts = [code, *(f"{it.call} {it.expected}" for it in examples)]
    return language == "python" and not any(map(REACHES_OUT.search, texts))
