"""Cuts prose at its commas, stops and joining words. Which pieces are requests is decided later."""

import re
from dataclasses import dataclass

MAX_CLAUSES = 12
LONGEST = 400

JOINING_WORD = (
    r"[,;.?!]?\s+(?:and then|and also|and|then|also|after that|afterwards|&),?\s+",
    r"[，,。；？！ ]*(?:然后再?|接着|顺便|顺手|并且?|另外|最后再|还有|完了)",
    r"[，,。；？！ ]*(?:(?<![不别])再(?!见)|(?<=[完好])后|[之以]后再?(?![还要备]))",
    r"(?<=[写跑行理改化存])完(?![成整全美善])[，, 了后再]*",
)
JOINT = re.compile(rf"(?P<word>{'|'.join(JOINING_WORD)})|[,;.?!]\s+|[，。；？！\n]", re.I)


@dataclass(frozen=True)
class Clause:
    """`joined` means that a word such as "then" ties it to the clause before."""

    start: int
    end: int
    joined: bool


def clauses_of(prose: str) -> list[Clause]:
    """Empty where there is only one, or too many for a list of requests."""
    if len(prose) > LONGEST:
        return []
    clauses, start, joined = [], 0, False
    for joint in JOINT.finditer(f"{prose}\n"):
        if prose[start : joint.start()].strip():
            clauses.append(Clause(start, joint.start(), joined))
            joined = False
        start, joined = joint.end(), joined or bool(joint["word"])
    return clauses if 1 < len(clauses) <= MAX_CLAUSES else []
