"""Mending Python and JavaScript: by rule, then by searching small edits, then by the model."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tools.repair.bench import SYNTAX_ERRORS, Attempt, Bench
from tools.repair.intent import Option, options
from tools.repair.sampling import by_model
from tools.repair.search import by_search
from tools.repair.slips import by_rule
from tools.repair.source import with_line_ends, with_line_feeds
from tools.runtime.context import Context
from tools.runtime.execution import Runner
from tools.runtime.request import Example
from tools.runtime.translations import Phrase, Problem

LONGEST = 60_000
SLIP_SECONDS = 2.0


@dataclass(frozen=True)
class Repair:
    """A fix, the options where the intent is unclear, or neither. `obstacle` stopped the model."""

    fixed: Attempt | None = None
    options: Sequence[Option] = ()
    obstacle: Phrase | None = None


def can_repair(code: str, language: str) -> bool:
    return language in ("python", "javascript") and len(code) <= LONGEST


def repair(context: Context, bench: Bench, broken: Attempt) -> Repair:
    """Screen candidates on `bench`. The caller confirms the result in a fresh process."""
    readings = by_rule(bench, broken)
    if readings.fix or context.depth > 1:
        return Repair(readings.fix)
    if readings.possible:
        return Repair(options=[*map(Option.of, readings.possible), *options(bench, broken)])
    best = readings.furthest
    # Edits of unproven worth are dropped, unless they are what made the code parse.
    starts = list({it.code: it for it in (broken, best)}.values())
    starts = [it for it in starts if it.crash.error_type not in SYNTAX_ERRORS]
    judged = bench.can_judge(broken.code)
    for start in starts:
        ways = options(bench, start)
        if settled := next((it for it in ways if it.stated), None):
            return Repair(settled.attempt)
        if judged and (found := by_search(_share(bench, 0.4), start)):
            return Repair(found)
        if judged and len(ways) == 1:
            return Repair(ways[0].attempt)
        if ways:
            return Repair(options=ways)
    if not bench.runner:
        return Repair()
    context.enter("model", context.say("repair.asking"))
    try:
        return Repair(by_model(context, bench, starts[0] if starts else broken))
    except Problem as problem:
        return Repair(obstacle=problem.phrase)


def mend_slips(
    code: str, language: str, examples: Sequence[Example], runner: Runner | None
) -> str | None:
    """Failing code that a model wrote, mended by rule; None if it works or no rule mends it."""
    if not can_repair(code, language):
        return None
    deadline = time.monotonic() + SLIP_SECONDS
    bench = Bench(language, runner, examples, users_code=False, seconds=1, deadline=deadline)
    broken = bench.attempt(with_line_feeds(code))
    if broken.works:
        return None
    fix = by_rule(bench, broken).fix
    return with_line_ends(code, fix.code) if fix else None


def _share(bench: Bench, part: float) -> Bench:
    now = time.monotonic()
    return replace(bench, deadline=now + (bench.deadline - now) * part)
