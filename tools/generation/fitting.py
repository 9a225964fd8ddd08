"""The last resort: editing the failed samples, thousands of ways, until one meets the examples."""

import time
from collections.abc import Iterator, Mapping, Sequence

from tools.checking.literals import CONSTANTS
from tools.checking.observations import SAME_IN_JAVASCRIPT, is_value
from tools.checking.verdict import bind
from tools.generation.choosing import Contest
from tools.generation.edits import edits_of, empty_arguments
from tools.generation.task import Task
from tools.repair import can_repair
from tools.repair.fuel import fuelled
from tools.repair.source import Source
from tools.runtime.execution import Program, Runner
from tools.runtime.request import Example

# Among so many edits, some meet a few examples by luck, the more so the shorter their results.
LEAST_EVIDENCE = 6
MOST_LINES = 200
BATCH = 100
BATCH_SECONDS = 0.25
PRELUDE = {
    "python": "def holds(code, test):\n    exec(code, names := {})\n    return eval(test, names)",
    "javascript": "",
}


def can_fit(task: Task) -> bool:
    # An edit may answer for an empty argument directly, so such an example proves nothing.
    telling = [it for it in _values(task.examples) if not empty_arguments(it)]
    evidence = sum(_evidence(it.expected) for it in telling)
    return can_repair("", task.language) and evidence >= LEAST_EVIDENCE


def fit(contest: Contest, deadline: float) -> bool:
    """Enter the likeliest edit that passes; of equally likely ones, the shortest."""
    task, runner = contest.task, contest.runner
    if not runner or not can_fit(task):
        return False
    samples, room = [], MOST_LINES
    for candidate in contest.ranking:
        if (room := room - candidate.code.replace(task.signature.stub, "").count("\n")) >= 0:
            samples.append(candidate.code)
    edited: list[tuple[int, str, str]] = []
    for sample, edits in edits_of(samples, task):
        test = _test(_values(bind(task.examples, sample, task.language)), task.language)
        edited += ((weight, code, test) for weight, code in edits)
    edited.sort(key=lambda it: (-it[0], len(it[1])))
    tests = {code: test for _, code, test in edited}
    for code in _sifted(tests, task.language, runner, deadline):
        if contest.admits(code) and (candidate := contest.add(code)).works:
            candidate.fitted = True
            return True
    return False


def _values(examples: Sequence[Example]) -> list[Example]:
    return [it for it in examples if is_value(it.expected)]


def _evidence(expected: str) -> int:
    """Roughly how many bits it takes to guess."""
    return 1 if expected.lower() in CONSTANTS else 1 + len(expected.strip("'\"[]()"))


def _sifted(tests: Mapping[str, str], language: str, runner: Runner, until: float) -> Iterator[str]:
    """The codes whose test holds. One run tries many, so each is still to be judged."""
    codes, done = list(tests), 0
    while done < len(codes) and time.monotonic() < until:
        batch = codes[done : done + BATCH]
        probes = [_probe(fuelled(Source(it, language)), tests[it], language) for it in batch]
        run = runner(Program(PRELUDE[language], language, probes, BATCH_SECONDS))
        held = (it.value.lower() == "true" for it in run.probed)
        yield from (code for code, holds in zip(batch, held, strict=False) if holds)
        # An edit that ran out of time ends its batch. A run that was killed does not say which.
        done += min(len(run.probed) + 1, BATCH) if run.probed else BATCH


def _test(examples: Sequence[Example], language: str) -> str:
    if language == "python":
        return " and ".join(f"({it.call}) == ({it.expected})" for it in examples)
    return " && ".join(f"{SAME_IN_JAVASCRIPT}({it.call}, {it.expected})" for it in examples)


def _probe(code: str, test: str, language: str) -> str:
    if language == "python":
        return f"holds({code!r}, {test!r})"
    return f"(() => {{ {code}\n return {test}; }})()"
