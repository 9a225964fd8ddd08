"""Runs each contender in a process of its own, one after another, on the same cases.

    python -m benchmarks.compare [--cases 10] [--chart FILE]

The GRANULE_* variables choose the backend and model. Peak memory is that of the process and its
children, so it leaves out a server that Granule did not start.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from benchmarks.compare.contenders import CONTENDERS
from benchmarks.compare.measure import run_contender
from benchmarks.compare.tasks import TASKS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=10, help="for each task, drawn at random")
    parser.add_argument("--agent-cases", type=int, help="fewer for the two slowest contenders")
    parser.add_argument("--no-agents", action="store_true", help="leave those two out")
    parser.add_argument("--chart", help="a picture file to write")
    options = parser.parse_args()
    print("| Task | Contender | Right | Median s | 95th s | Tokens | Peak MB |", flush=True)
    rows = []
    for name in CONTENDERS:
        is_agent = name in ("every tool", "smolagents")
        if is_agent and options.no_agents:
            continue
        count = is_agent and options.agent_cases
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            rows += process.submit(run_contender, name, count or options.cases).result()
    medians = {(row["task"], row["contender"]): row["median"] for row in rows}
    for task in TASKS:
        ratio = medians[task, "plain chat"] / medians[task, "Granule"]
        print(f"{task}: {ratio:.1f} times as fast as plain chat ({rows[0]['model']})")
    if options.chart:
        from benchmarks.compare.chart import draw

        draw(rows, f"Assistants on {rows[0]['model']}", options.chart)


if __name__ == "__main__":
    main()
