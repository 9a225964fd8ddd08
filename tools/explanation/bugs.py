"""Likely bugs in Python, as ruff finds them."""

import json
from dataclasses import dataclass

from ruff import find_ruff_bin

from tools.formatting.programs import pipe
from tools.runtime.translations import Phrase, phrases_of


@dataclass(frozen=True)
class Bug:
    line: int
    rule: str
    reason: Phrase


def likely_bugs(code: str) -> list[Bug]:
    """A rule is checked if it has a phrase, `bugs.RULE`."""
    select = ",".join(phrases_of("bugs"))
    options = ["--isolated", "--no-cache", "--output-format=json", f"--select={select}"]
    done = pipe([find_ruff_bin(), "check", *options, "-"], code)
    found = [(it["location"]["row"], it["code"]) for it in json.loads(done.stdout or "[]")]
    return [
        Bug(line, rule, Phrase(f"bugs.{rule}"))
        for line, rule in found
        if rule in phrases_of("bugs")
    ]
