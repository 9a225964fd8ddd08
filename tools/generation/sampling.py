"""Drawing samples from the model, several at once where it has the slots."""

import random
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace

from tools.generation.drafts import Draft, code_in
from tools.generation.task import Task
from tools.runtime.cancel import Cancel
from tools.runtime.context import Context
from tools.runtime.model import Prompt

TEMPERATURE = 0.8
# A lane that starts holds the others up while its prompt is read, so the rest join one by one.
FIRST_LANES = 4


def greedy(prompt: Prompt) -> Prompt:
    return replace(prompt, temperature=0.0)


def varied(prompt: Prompt, sameness: float = 0) -> Prompt:
    """`sameness` is the share of samples so far that repeated another."""
    temperature = round(TEMPERATURE + sameness / 2, 2)
    return replace(prompt, temperature=temperature, seed=random.randrange(2**31))


def samples(
    context: Context, task: Task, lanes: Sequence[Iterator[Prompt]], deadline: Callable[[], float]
) -> Generator[str | None, None, None]:
    """The code of each reply as it ends, `None` for one without. Closing this stops the model.

    Each lane sends its prompts one after another, beside the other lanes.
    """
    inner = replace(context, cancel=Cancel())
    running: dict[Future[str | None], Iterator[Prompt]] = {}
    waiting = iter(lanes[FIRST_LANES:])

    def draw(prompt: Prompt) -> str | None:
        return code_in(inner.ask(prompt, Draft(task)), task)

    def advance(lane: Iterator[Prompt]) -> None:
        if prompt := next(lane, None):
            running[pool.submit(draw, prompt)] = lane

    with ThreadPoolExecutor(len(lanes)) as pool, context.cancel.interrupting(inner.cancel.set):
        try:
            for lane in lanes[:FIRST_LANES] if deadline() > time.monotonic() else ():
                advance(lane)
            while running and (left := deadline() - time.monotonic()) > 0:
                for future in wait(running, min(left, 60), FIRST_COMPLETED).done:
                    code = future.result()
                    context.cancel.check()
                    advance(running.pop(future))
                    yield code
                    advance(next(waiting, iter(())))
        finally:
            inner.cancel.set()
