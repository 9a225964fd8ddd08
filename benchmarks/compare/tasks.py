"""The five kinds of work, and how an answer to each is judged, whoever gave it."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.suites import is_explained, suite
from tools.runtime.execution import Outcome, Program


@dataclass(frozen=True)
class Answer:
    """`code` is what the assistant offers as its code, and `text` what it says."""

    text: str
    code: str = ""

    @classmethod
    def from_markdown(cls, text):
        """Its longest fenced block counts as the code, so a usage example does not hide it."""
        blocks = re.findall(r"```[\w+]*\n(.*?)(?:```|\Z)", text, re.S)
        return cls(text, max(blocks, key=len, default=text))


@dataclass(frozen=True)
class Job:
    messages: list[str]
    is_right: Callable[[Answer, Callable], bool]


def diagnosis():
    for case in suite("tracebacks"):
        yield Job([case["text"]], lambda answer, run, case=case: is_explained(case, answer.text))


def repair():
    for case in suite("unseen-fixes"):

        def is_right(answer, run, case=case):
            return run(Program(answer.code)).stdout == case["expected_stdout"]

        yield Job([f"Fix this.\n```python\n{case['code']}```\n{case['traceback']}"], is_right)


def generation():
    for case in suite("unseen-generation"):

        def is_right(answer, run, case=case):
            tested = run(
                Program(f"{answer.code}\n{case['examples']}\n{case['test']}\nprint('end')")
            )
            return tested.outcome is Outcome.OK and tested.stdout.endswith("end\n")

        yield Job([case["text"]], is_right)


def sums():
    for case in suite("routing"):
        if "value" in case["args"]:

            def is_right(answer, run, value=case["args"]["value"]):
                numbers = re.findall(
                    r"-?\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", answer.text)
                )
                return any(math.isclose(float(n), value, rel_tol=1e-4) for n in numbers)

            yield Job([case["text"]], is_right)


def snippets():
    """Save code, then ask for it back. An assistant with no library has it in its history."""
    for case in suite("routing"):
        if case["tool"] == "save_snippet" and (code := case["args"].get("code")):
            word = max(re.findall(r"[A-Za-z_]\w+", code), key=len)
            messages = [case["text"], f"Find the snippet I saved that has {word} in it."]
            yield Job(messages, lambda answer, run, code=code: code.strip() in answer.text)


TASKS = {task.__name__: task for task in (diagnosis, repair, generation, sums, snippets)}
