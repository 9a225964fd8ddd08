"""The `generate` state: drawing samples until one will do or the time is spent."""

import itertools
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from tools.generation.choosing import Contest
from tools.generation.prompts import CHARACTERS_PER_TOKEN, prompts_for
from tools.generation.sampling import greedy, samples, varied
from tools.generation.task import Kind
from tools.runtime.context import Context
from tools.runtime.model import ModelInfo, Prompt
from tools.runtime.result import Result
from tools.runtime.translations import Problem
from tools.runtime.views import Check

MOST_AT_ONCE = 8
SAMPLED = 3
BRIEF_TOKENS = 140
# The share of the budget that is kept for sampling in parallel.
TOGETHER = 0.65
# The share of the budget that may go on bettering code that already works.
POLISHING = 0.25


@dataclass(frozen=True)
class Written(Result):
    code: str
    check: Check
    samples: int


def search(context: Context, contest: Contest, deadline: float) -> Written:
    """The likeliest answers are tried alone, then many at once.

    On a CPU a batch pays only from about four samples, and delays each of them.
    """
    info = context.model.info
    wordings = prompts_for(contest.task, info)
    # The likeliest answer is the one that the user has just turned down.
    likeliest = varied if contest.task.kind is Kind.ANOTHER else greedy
    untried = [[likeliest(it) for it in prompts] for prompts in wordings]
    first = untried[0].pop(0)
    if is_first := not contest.drawn:
        _draw(context, contest, [iter([first])], math.inf)
    # A slip in the first sample is left for analysis to show.
    if not is_first or not contest.best or contest.best.works:
        _draw_alone(context, contest, untried, deadline)
        if not contest.settled:
            _draw(context, contest, _lanes(contest, wordings, untried, info), deadline)
    if not (best := contest.best):
        key = "workflow.unchanged" if contest.task.base else "workflow.no_code"
        raise Problem(key, samples=contest.drawn)
    return Written(best.code, best.verdict.check, contest.drawn)


def _draw_alone(
    context: Context, contest: Contest, untried: Sequence[list[Prompt]], deadline: float
) -> None:
    """The next prompt of each of the two best wordings, which is taken out of `untried`."""
    crowded = deadline - context.services.budget * TOGETHER
    for prompts in filter(None, untried[:2]):
        if contest.settled or time.monotonic() > crowded:
            return
        prompt = prompts.pop(0)
        # It would only be written again.
        if prompts is untried[0] and context.replies[-1].text.startswith(prompt.prefill):
            continue
        _draw(context, contest, [iter([prompt])], deadline)


def _briefer(wordings: list[list[Prompt]], contest: Contest, can_start: bool) -> list[list[Prompt]]:
    """A function far longer than the likeliest ones is rambling, and holds its lane for nothing."""
    task = contest.task
    # Where its answer is not started for it, a model writes the header and docstring too.
    if not (task.is_function and contest.candidates and can_start):
        return wordings
    longest = max(len(it.code) for it in contest.candidates.values()) - len(task.signature.stub)
    room = max(BRIEF_TOKENS, int(longest / CHARACTERS_PER_TOKEN))
    return [[replace(it, max_tokens=min(it.max_tokens, room)) for it in own] for own in wordings]


def _lanes(
    contest: Contest, wordings: list[list[Prompt]], untried: list[list[Prompt]], info: ModelInfo
) -> list[Iterator[Prompt]]:
    """The untried prompts, and then samples from the best wordings.

    A lane stays with one wording for as long as it can, so that its slot need not read it again.
    Spare lanes take the wording that is quickest to read.
    """
    best = _briefer(wordings[:SAMPLED], contest, info.supports_prefill)
    shortest = min(best, key=lambda own: len(own[0].messages[-1].content + own[0].prefill))
    count = min(info.slots, MOST_AT_ONCE)
    lanes: list[Iterator[Prompt]] = []
    for at in range(count):
        own = best[at::count] or [shortest]
        runs = (varied(it, contest.sameness) for each in itertools.cycle(own) for it in each * 2)
        lanes.append(itertools.chain(*untried[at::count], runs))
    return lanes


def _draw(
    context: Context, contest: Contest, lanes: Sequence[Iterator[Prompt]], deadline: float
) -> None:
    """The first round has no deadline, and its slips are not mended."""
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
