"""One contender's run through every task."""

import random
import statistics
import time
from dataclasses import replace

from benchmarks.compare.contenders import CONTENDERS
from benchmarks.compare.tasks import TASKS
from benchmarks.suites import PAUSE, PeakMemory, started
from tools.runtime.context import Context
from tools.runtime.loading import Loader


class Counting:
    """A model that counts the tokens read and written, however it is reached."""

    def __init__(self, model):
        self.model, self.info, self.close, self.tokens = model, model.info, model.close, 0

    def complete(self, *arguments):
        reply = self.model.complete(*arguments)
        self.tokens += reply.prompt_tokens + reply.reply_tokens
        return reply

    def sample(self, *arguments):
        for reply in self.model.sample(*arguments):
            self.tokens += reply.prompt_tokens + reply.reply_tokens
            yield reply


def run_contender(name, count):
    rows = []
    with started(only_model=name == "plain chat") as assistant:
        model = Counting(Context(assistant.services).model)
        services = replace(assistant.services, model=Loader(lambda report: model))
        assistant = replace(assistant, services=services)
        for task, jobs in TASKS.items():
            jobs = list(jobs())
            random.Random(0).shuffle(jobs)
            jobs = jobs[:count]
            model.tokens, answers, times = 0, [], []
            with PeakMemory() as memory:
                for job in jobs:
                    time.sleep(PAUSE)
                    began = time.monotonic()
                    answers.append(CONTENDERS[name](assistant, job.messages))
                    times.append(time.monotonic() - began)
            judge = Context(services).run
            right = sum(job.is_right(a, judge) for job, a in zip(jobs, answers, strict=True))
            row = {"task": task, "contender": name, "right": right, "cases": len(jobs)}
            row |= {"median": statistics.median(times), "tokens": model.tokens // len(jobs)}
            row |= {"p95": statistics.quantiles(times, n=20, method="inclusive")[-1]}
            rows.append(row | {"megabytes": memory.megabytes, "model": model.info.name})
            print(LINE.format(**rows[-1]), flush=True)
    return rows


LINE = (
    "| {task} | {contender} | {right}/{cases} | {median:.3f} | {p95:.2f} | {tokens} | {megabytes} |"
)
