"""How often a broken program is mended, and how often a wrong fix is offered.

Run as `python -m benchmarks.fixes [FILE...]`. A fix is right if it prints what the case expects.
The cases in cases/fixes*.jsonl are model-written.
"""

import argparse
import statistics
import time
from pathlib import Path

from benchmarks.suites import CASES, rows, started
from tools.analyze import analyze_code_error
from tools.runtime.context import Context
from tools.runtime.execution import Program
from tools.runtime.views import Diff


def measure(services, case):
    """The case's mark, the seconds it took and the change that was offered."""
    context, began = Context(services), time.monotonic()
    arguments = {"error_message": case["traceback"], "code_snippet": case["code"]}
    fixed = context.call(analyze_code_error, **arguments).fixed_code
    seconds = time.monotonic() - began
    if not fixed:
        return "none", seconds, ""
    printed = context.run(Program(fixed, case.get("language", "python"))).stdout
    mark = "right" if printed == case["expected_stdout"] else "wrong"
    return mark, seconds, Diff.between(case["code"], fixed, "main").patch


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(CASES.glob("fixes*.jsonl")))
    parser.add_argument(
        "--backend", default="auto", help="none measures the rules and search alone"
    )
    parser.add_argument("--only", nargs="*", metavar="ID", help="run just these cases")
    args = parser.parse_args()
    cases = [case for path in args.files for case in rows(path)]
    marks, times = [], []
    with started(backend=args.backend) as assistant:
        services = assistant.services
        name = "no model" if args.backend == "none" else Context(services).model.info.name
        for case in (it for it in cases if not args.only or it["id"] in args.only):
            mark, seconds, patch = measure(services, case)
            marks.append(mark)
            times.append(seconds)
            if mark != "right":
                print(
                    f"{case['id']} {case['kind']}: {mark}, {seconds:.1f} s\n{patch}",
                    end="",
                    flush=True,
                )
    counts = ", ".join(f"{it} {marks.count(it)}" for it in ("right", "wrong", "none"))
    speed = f"median {statistics.median(times):.2f} s, most {max(times):.1f} s"
    print(f"Of {len(marks)}: {counts}; {speed} ({name})")


if __name__ == "__main__":
    main()
