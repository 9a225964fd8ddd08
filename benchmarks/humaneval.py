"""New code through the real workflow, scored by tests that it never sees.

    python -m benchmarks.humaneval [--every 4] [--budget 20] [--log FILE]
    python -m benchmarks.humaneval --everyday [FILE]

With `--log`, each result is appended to the file, and a second run goes on where the first ended.
"""

import argparse
import json
import statistics
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from assistant.settings import Settings
from benchmarks.suites import CASES, rows, started
from tools.runtime.context import Context, Services
from tools.runtime.execution import Outcome, Program
from tools.runtime.translations import Problem
from tools.workflow import generate_code

EVERYDAY = CASES / "generation.jsonl"


@dataclass(frozen=True)
class Task:
    """`prompt + canonical_solution` is the reference program."""

    task_id: str
    prompt: str
    entry_point: str
    canonical_solution: str
    test: str

    def with_tests(self, code: str) -> str:
        """A program that ends without error only if `code` passes the hidden tests."""
        return f"{code}\n\n{self.test}\n\ncheck({self.entry_point})\n"


@dataclass(frozen=True)
class Case:
    """`examples` restates those in `text` as asserts, to catch a `passed` that is false."""

    id: str
    text: str
    test: str
    examples: str = ""


@dataclass(frozen=True)
class Score:
    id: str
    right: bool
    false_pass: bool
    check: str
    samples: int
    seconds: float
    code: str


def problems() -> list[Task]:
    """The 164 problems of OpenAI's HumanEval (MIT), from the `human-eval` package."""
    from human_eval.data import read_problems

    return [Task(**row) for row in read_problems().values()]


def score(case: Case, services: Services) -> Score:
    context = Context(services)
    began = time.monotonic()
    try:
        result = context.call(generate_code, requirement=case.text, language="python")
        code, check, samples = result.code, str(result.check), result.samples
    except Problem as problem:
        if problem.phrase.key != "workflow.no_code":
            raise
        code, check, samples = "", "none", len(context.replies)
    seconds = time.monotonic() - began

    def holds(tests: str) -> bool:
        run = context.run(Program(f"{code}\n{tests}\nprint('reached')", seconds=10))
        return run.outcome is Outcome.OK and run.stdout.endswith("reached\n")

    right = holds(case.examples + case.test)
    false_pass = check == "passed" and not right and not holds(case.examples)
    return Score(case.id, right, false_pass, check, samples, seconds, code)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--everyday",
        nargs="?",
        type=Path,
        const=EVERYDAY,
        help="a file of everyday requests instead",
    )
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only each Nth problem")
    parser.add_argument("--start", type=int, default=0, help="the first problem's number")
    parser.add_argument("--budget", type=float, default=Settings().budget)
    parser.add_argument("--model", default="")
    parser.add_argument("--backend", default="embedded")
    parser.add_argument("--log", type=Path)
    options = parser.parse_args()

    if options.everyday:
        cases = [
            Case(row["id"], row["text"], row["test"], row["examples"])
            for row in rows(options.everyday)
        ]
    else:
        cases = [Case(it.task_id, it.prompt, it.with_tests("")) for it in problems()]
    cases = cases[options.start :: options.every]
    logged = rows(options.log) if options.log and options.log.exists() else []
    scores = {row["id"]: Score(**row) for row in logged}

    with started(model=options.model, backend=options.backend, budget=options.budget) as assistant:
        context = Context(assistant.services)
        name = f"{context.model.info.name}, {context.sandbox.name}, budget {options.budget:g} s"
        for case in cases:
            if case.id in scores:
                continue
            it = scores[case.id] = score(case, assistant.services)
            mark = "right" if it.right else "wrong"
            print(it.id, mark, it.check, f"{it.samples} samples {it.seconds:.1f} s", flush=True)
            if options.log:
                with options.log.open("a", encoding="utf-8") as log:
                    print(json.dumps(asdict(it)), file=log)
    done = [scores[case.id] for case in cases]
    print(
        f"{sum(it.right for it in done)} of {len(done)} right;",
        f"{sum(it.check == 'passed' for it in done)} passed their examples;",
        f"{sum(it.false_pass for it in done)} false passes;" * bool(options.everyday),
        f"median {statistics.median(it.seconds for it in done):.1f} s ({name})",
    )


if __name__ == "__main__":
    main()
