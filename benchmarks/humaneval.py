"""The 164 problems of OpenAI's HumanEval (MIT), from the `human-eval` package."""

from dataclasses import dataclass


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


def problems() -> list[Task]:
    from human_eval.data import read_problems

    return [Task(**row) for row in read_problems().values()]
