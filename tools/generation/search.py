"""The `generate` state: drawing samples until one will do or the time is spent."""

import itertools
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from tools.generation.choosing import Contest
from tools.generation.prompts import prompts_for
from tools.generation.sampling import greedy, samples, varied
from tools.generation.task import Kind
from tools.runtime.context import Context
from tools.runtime.model import Prompt
from tools.runtime.result import Result
from tools.runtime.translations import Problem
from tools.runtime.views import Check

MOST_AT_ONCE = 8
SAMPLED = 2
# The share of the budget that may go on bettering code that already works.
POLISHING = 0.25


@dataclass(frozen=True)
class Written(Result):
    code: str
    check: Check
    samples: int


def search(context: Context, contest: Contest, deadline: float) -> Written:
    """The two likeliest answers are tried alone, then many at once.

    On a CPU a batch pays only from about four samples, and delays each of them.
    """
    info = context.model.info
    prompts = prompts_for(contest.task, info)
    slots = min(info.slots, MOST_AT_ONCE)
    # The likeliest answer is the one that the user has just turned down.
    fresh = [] if contest.task.kind is Kind.ANOTHER else prompts
    is_first = not contest.drawn
    if is_first:
        _draw(context, contest, [itertools.islice(_lanes(prompts, fresh, 1)[0], 1)], math.inf)
    shows_slip = is_first and contest.best and not contest.best.works
    if not contest.settled and not shows_slip and contest.drawn == 1:
        _draw(context, contest, [map(greedy, fresh[1:2])], deadline)
    if not contest.settled and not shows_slip:
        _draw(context, contest, _lanes(prompts, fresh[2:], slots), deadline)
    if not (best := contest.best):
        key = "workflow.unchanged" if contest.task.base else "workflow.no_code"
        raise Problem(key, samples=contest.drawn)
    return Written(best.code, best.verdict.check, contest.drawn)


def _lanes(
    prompts: Sequence[Prompt], untried: Sequence[Prompt], count: int
) -> list[Iterator[Prompt]]:
    """Each wording's likeliest answer, and then samples from the two best wordings.

    A lane samples from one prompt for a while, so that its slot need not read it again.
    """
    lanes: list[Iterator[Prompt]] = []
    for at in range(count):
        own = prompts[:SAMPLED] if count < SAMPLED else [prompts[at % min(SAMPLED, len(prompts))]]
        runs = (it for it in itertools.cycle(own) for _ in range(4))
        lanes.append(itertools.chain(map(greedy, untried[at::count]), map(varied, runs)))
    return lanes


def _draw(
    context: Context, contest: Contest, lanes: Sequence[Iterator[Prompt]], deadline: float
) -> None:
    """The first round has no deadline, and leaves its slips for analysis to show."""
    limit = deadline

    def note_progress() -> None:
        nonlocal limit
        if contest.best and contest.best.works:
            limit = min(limit, time.monotonic() + context.services.budget * POLISHING)

    note_progress()
    with closing(samples(context, contest.task, lanes, lambda: limit)) as drawn:
        for code in drawn:
            contest.enter(code, mend=deadline < math.inf)
            if contest.settled:
                break
            note_progress()
