"""Everything said to a user or a model, in English and Chinese.

The key `snippets.saved` is the table `[saved]` in `phrases/snippets.toml`. Its `en` and `zh`
entries are `str.format` templates.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

Locale = Literal["en", "zh"]

PHRASES = Path(__file__).parent / "phrases"
HAN = re.compile("[\u3400-\u9fff]")


@cache
def phrases_of(area: str) -> dict[str, dict[Locale, str]]:
    return tomllib.loads((PHRASES / f"{area}.toml").read_text(encoding="utf-8"))


class Phrase:
    """Words whose language is chosen later, by whoever shows them. Values may be phrases too."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key = key
        self.values = values

    def render(self, locale: Locale) -> str:
        area, name = self.key.split(".", 1)
        values = {
            field: value.render(locale) if isinstance(value, Phrase) else value
            for field, value in self.values.items()
        }
        return phrases_of(area)[name][locale].format(**values)

    def __repr__(self) -> str:
        return f"Phrase({self.key!r}, {self.values!r})"


class Problem(Exception):
    """An expected failure. Its phrase names the cause and the next step."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.phrase = Phrase(key, **values)
        super().__init__(self.phrase.render("en"))
